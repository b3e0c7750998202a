package mode

import (
	"math"
	"testing"
)

// twoPeaks is a mixture of normals of sd ½ at 0 and at 8, the second with that many times the mass.
func twoPeaks(ratio float64) function {
	return func(x float64) (value, slope float64) {
		first, second := math.Exp(-2*x*x), ratio*math.Exp(-2*(x-8)*(x-8))
		return math.Log(first + second), -4 * (first*x + second*(x-8)) / (first + second)
	}
}

var wideLine = Line{Centre: 2, Radius: 6, SD: 0.5, Reach: 12}

func TestAScanFindsOtherPeaksAndNotItsOwn(t *testing.T) {
	peaks := Scan(twoPeaks(100), []float64{0.1}, wideLine, 200)
	if len(peaks) != 1 || !(math.Abs(peaks[0].Moves[0].To-8) < 0.2) || !(math.Abs(peaks[0].Gain-math.Log(100)) < 0.1) {
		t.Errorf("%+v", peaks)
	}
	if peaks := Scan(twoPeaks(0), []float64{0.1}, wideLine, 200); peaks != nil {
		t.Errorf("a normal has the peaks %+v", peaks)
	}
}

// independent has a function for each coordinate.
type independent []function

func (fs independent) Gradient(x, gradient []float64) (density float64) {
	for j, f := range fs {
		density += f.Gradient(x[j:], gradient[j:])
	}
	return density
}

func TestLinesAreScannedTogether(t *testing.T) {
	moved := func(ratios ...float64) (coordinates [4]bool) {
		var target independent
		var lines []Line
		for j, ratio := range ratios {
			line := wideLine
			line.Coordinate = j
			target, lines = append(target, twoPeaks(ratio)), append(lines, line)
		}
		for _, move := range ScanTogether(target, make([]float64, len(ratios)), lines, 400)[0].Moves {
			coordinates[move.Coordinate] = math.Abs(move.To-8) < 0.2
		}
		return coordinates
	}
	if got := moved(50, 0.02, 0, 1000); got != [4]bool{true, false, false, true} {
		t.Errorf("the coordinates with a higher peak are the first and the last, not %v", got)
	}
	if got := moved(1e-4, 0.1, 0, 1e-3); got != [4]bool{false, true, false, false} {
		t.Errorf("the second coordinate loses least, not %v", got)
	}
}
