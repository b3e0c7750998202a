package chart

import (
	"math"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/pool"
	"bayesd/internal/bayes/summary"
)

// Counts that are Normal(5 n, √n) have rates within 5 ± 1.96 ÷ √n.
func TestTheUsualRangeFollowsEachPeriodsSize(t *testing.T) {
	var sizes []float64
	for i := range 3 * MostSizes {
		sizes = append(sizes, float64(1+i*7%50))
	}
	ordinary := func(size float64) dist.Distribution { return dist.Normal{Mu: 5 * size, Sigma: math.Sqrt(size)} }
	lower, upper, isExact := Periods{History: pool.Series{Sizes: sizes}, Alert: &pool.Alert{Ordinary: ordinary}}.usualRange(summary.DefaultLevel)
	if isExact || len(lower) != 2*len(sizes) {
		t.Fatalf("%d points, exact: %v", len(lower), isExact)
	}
	for i := range lower {
		reach := 1.959964 / math.Sqrt(sizes[i/2])
		if !(math.Abs(lower[i].Y-(5-reach)) <= 1e-5 && math.Abs(upper[i].Y-(5+reach)) <= 1e-5) {
			t.Errorf("at %v: %v to %v", lower[i].X, lower[i].Y, upper[i].Y)
		}
	}
}
