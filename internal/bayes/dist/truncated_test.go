package dist

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/ir"
)

func TestTruncatedQuantilesAndDraws(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		name         string
		values       []float64
		lower, upper float64
	}{
		{"Normal", []float64{0, 1}, -inf, inf}, {"Normal", []float64{0, 1}, -0.5, 2}, {"Normal", []float64{0, 1}, 9, 10},
		{"Normal", []float64{0, 1}, 45, inf}, {"Normal", []float64{3, 2}, -90.02, -90}, {"Normal", []float64{0, 1}, -inf, -1000},
		{"Cauchy", []float64{0, 1}, 0, inf}, {"LogNormal", []float64{0, 0.1}, 0, 0.01},
		{"Gamma", []float64{3, 1}, 2000, inf}, {"Gamma", []float64{500, 1}, -1, 2}, {"Beta", []float64{2, 3000}, 0.5, inf},
		{"Poisson", []float64{0.01}, 1, inf}, {"Poisson", []float64{4}, 1.5, 6.5}, {"Poisson", []float64{1000}, 3000, inf},
		{"Poisson", []float64{5000}, -inf, 2000}, {"Binomial", []float64{5000, 0.5}, 4990, inf},
	} {
		in := formCase{Name: c.name, Values: c.values}.instance(t)
		logMassTo := func(x float64) float64 { return in.LogMass(ir.Number(c.lower), ir.Number(x), in.fixed).At(0) }
		share := func(x float64) float64 { return math.Exp(logMassTo(x) - logMassTo(c.upper)) }
		for _, p := range []float64{0.001, 0.3, 0.9, 0.999} {
			x := QuantileBetween(in.d, c.lower, c.upper, p)
			if before, after := neighbours(in.d, x); !(share(before) <= p+1e-6 && share(after) >= p-1e-6) {
				t.Errorf("%v: the %v quantile is %v, which has the share %v", c, p, x, share(x))
			}
		}

		const n = 1000
		rng := rand.New(rand.NewPCG(1, 2))
		median := QuantileBetween(in.d, c.lower, c.upper, 0.5)
		below := 0.0
		for range n {
			x := DrawBetween(in.d, c.lower, c.upper, rng)
			if !(c.lower <= x && x <= c.upper) || in.d.Support().excludes(x) {
				t.Fatalf("%v: drew %v", c, x)
			}
			if x <= median {
				below++
			}
		}
		if !(math.Abs(below/n-share(median)) <= 4.5*math.Sqrt(0.25/n)) {
			t.Errorf("%v: %v of the draws are at most the median, want %v", c, below/n, share(median))
		}
	}
}

func TestTruncationToNothing(t *testing.T) {
	if x := QuantileBetween(Poisson{3}, 1.2, 1.8, 0.5); !math.IsNaN(x) {
		t.Errorf("got %v", x)
	}
}
