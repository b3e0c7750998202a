package loo

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
)

// With a flat prior on the mean of n values of sd 1, a left-out value is Normal(mean of the rest, √(1 + 1/(n−1))).
func TestAgreesWithLeavingOutExactly(t *testing.T) {
	const n, draws = 10, 40_000
	rng, smoother := rand.New(rand.NewPCG(1, 1)), NewSmoother(draws)
	for _, y := range []float64{0, 1, -2.5} { // all ten have a mean of 0
		logLikelihood := make([]float64, draws)
		for i := range logLikelihood {
			logLikelihood[i] = dist.Normal{Mu: rng.NormFloat64() / math.Sqrt(n), Sigma: 1}.LogDensity(y)
		}
		got := smoother.Point(logLikelihood)
		want := Point{
			ELPD: dist.Normal{Mu: -y / (n - 1), Sigma: math.Sqrt(1 + 1.0/(n-1))}.LogDensity(y),
			LPPD: dist.Normal{Sigma: math.Sqrt(1 + 1.0/n)}.LogDensity(y), Variance: y*y/n + 0.5/n/n,
		}
		gotFigures := []float64{got.ELPD, got.LPPD, got.Variance}
		wantFigures := []float64{want.ELPD, want.LPPD, want.Variance}
		if !floats.EqualApprox(gotFigures, wantFigures, 0.015) || !(got.ParetoK <= 0.5) {
			t.Errorf("y = %v: %+v, want %+v", y, got, want)
		}
	}
}

// U^−k is Pareto with shape k.
func TestFindsTheShapeOfTheTail(t *testing.T) {
	const draws = 100_000
	rng, smoother := rand.New(rand.NewPCG(2, 2)), NewSmoother(draws)
	for _, k := range []float64{0.2, 0.6, 1.2} {
		logLikelihood := make([]float64, draws)
		for i := range logLikelihood {
			logLikelihood[i] = k * math.Log(rng.Float64())
		}
		if got := smoother.Point(logLikelihood).ParetoK; !(math.Abs(got-k) <= 3*(1+k)/math.Sqrt(3*math.Sqrt(draws))) {
			t.Errorf("k = %v, want %v", got, k)
		}
	}
}

func TestARowThatNoParameterAffects(t *testing.T) {
	logLikelihood := make([]float64, 200)
	floats.AddConst(-3, logLikelihood)
	if got := NewSmoother(200).Point(logLikelihood); got != (Point{ELPD: -3, LPPD: -3}) {
		t.Errorf("%+v", got)
	}
}

// If each row is predicted by one model alone, a model's weight is its share of the rows; one that is always worse
// gets none.
func TestStacking(t *testing.T) {
	const never = -800
	got, err := Stack(t.Context(), [][]float64{{0, 0, 0, never}, {never, never, never, 0}, {-2, -2, -2, -3}}, []float64{1, 1, 1, 1})
	if want := []float64{0.75, 0.25, 0}; err != nil || !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("%v, %v; want %v", got, err, want)
	}
}
