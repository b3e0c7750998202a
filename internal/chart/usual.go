package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
)

// MostSizes bounds the sizes of past periods for which the usual range is worked out. The others are interpolated.
const MostSizes = 16

// usualRange is the edges of a band that holds an ordinary past period of each one's size.
func (periods Periods) usualRange(level float64) (lower, upper plotter.XYs, isExact bool) {
	const mostSteps = 400
	all := periods.History.Sizes
	sizes := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(all))), func(size float64) bool { return size == 0 })
	knots := make([]float64, min(len(sizes), MostSizes))
	lows, highs := make([]float64, len(knots)), make([]float64, len(knots))
	for k := range knots {
		knots[k] = sizes[k*(len(sizes)-1)/max(len(knots)-1, 1)]
		count := periods.Alert.Ordinary(knots[k])
		lows[k], highs[k] = count.Quantile((1-level)/2)/knots[k], count.UpperQuantile((1-level)/2)/knots[k]
	}
	stride := (len(all) + mostSteps - 1) / mostSteps
	for i := 0; i < len(all); i += stride {
		if all[i] == 0 {
			continue
		}
		for _, x := range []float64{float64(i) + 0.5, float64(min(i+stride, len(all))) + 0.5} {
			lower = append(lower, plotter.XY{X: x, Y: atSize(all[i], knots, lows)})
			upper = append(upper, plotter.XY{X: x, Y: atSize(all[i], knots, highs)})
		}
	}
	return lower, upper, len(knots) == len(sizes) && (stride == 1 || len(sizes) == 1)
}

// atSize interpolates in 1 ÷ √size, as sampling noise goes. The knots span the size.
func atSize(size float64, knots, values []float64) float64 {
	k, isKnot := slices.BinarySearch(knots, size)
	if isKnot {
		return values[k]
	}
	noise := func(size float64) float64 { return 1 / math.Sqrt(size) }
	share := (noise(knots[k-1]) - noise(size)) / (noise(knots[k-1]) - noise(knots[k]))
	return values[k-1] + share*(values[k]-values[k-1])
}
