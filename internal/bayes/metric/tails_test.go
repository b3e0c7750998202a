package metric

import (
	"math"
	"testing"
)

// lastHasATail is independent standard normals, but for the last, of which a share is that many times as wide.
type lastHasATail struct{ share, width float64 }

func (l lastHasATail) Gradient(x, _ []float64) (density float64) {
	for _, other := range x[:len(x)-1] {
		density -= other * other / 2
	}
	last := x[len(x)-1]
	return density + math.Log((1-l.share)*math.Exp(-last*last/2)+l.share/l.width*math.Exp(-last*last/(2*l.width*l.width)))
}

func TestFarVarianceIsThatOfAWideComponent(t *testing.T) {
	for _, target := range []lastHasATail{{0, 1}, {0.01, 15}, {0.002, 100}} {
		for _, blocks := range [][]int{nil, {2}} {
			got, want := New(target, make([]float64, 3), blocks).FarVariance(), target.share*target.width*target.width
			if !(math.Abs(got-want) <= 0.1*want) {
				t.Errorf("%+v with blocks %v: %v, want %v", target, blocks, got, want)
			}
		}
	}
}
