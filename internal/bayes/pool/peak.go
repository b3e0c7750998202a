package pool

import "math"

// peak is a local maximum of a log density, and the sd that its curvature implies.
type peak struct {
	at, height, width float64
	found             bool
}

// maximise goes uphill from start by doubling strides, then closes in by parabolas until the
// stride is at most the given share of the peak's width. NaN counts as −Inf.
func maximise(f func(float64) float64, start, stride, share float64) peak {
	const maxSteps = 100
	x := start
	height := f(start)
	wantedDrop := share * share
	for range maxSteps {
		left, right := f(x-stride), f(x+stride)
		if left > height || right > height {
			if right > height && !(left > right) {
				x, height = x+stride, right
			} else {
				x, height = x-stride, left
			}
			stride *= 2
			continue
		}
		drop := 2*height - left - right
		vertex := x + stride*(right-left)/(2*drop)
		switch {
		case math.IsInf(height, 0):
			return peak{at: x, height: height}
		case !(drop < math.Inf(1)):
			stride /= 3
		case drop < wantedDrop/1000:
			stride *= 8
		case drop <= wantedDrop:
			return peak{vertex, height + (right-left)*(right-left)/(8*drop), stride / math.Sqrt(drop), true}
		default:
			if top := f(vertex); top > height {
				x, height = vertex, top
			}
			stride *= max(0.7*math.Sqrt(wantedDrop/drop), 1.0/16)
		}
	}
	return peak{at: x, height: height}
}
