package metric

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

// logExponentials is the logs of two standard exponentials, seen as the first and their sum. Its mass is 1.
func logExponentials(x, gradient []float64) float64 {
	a, b := x[0], x[1]-x[0]
	gradient[0], gradient[1] = math.Exp(b)-math.Exp(a), 1-math.Exp(b)
	return a - math.Exp(a) + b - math.Exp(b)
}

func skewed(t *testing.T) *Metric {
	t.Helper()
	m, rng := New(function(logExponentials), []float64{0, 0}, nil), rand.New(rand.NewPCG(1, 1))
	m.FitCurvature(rng, Precise)
	m.FitSkews([]Transform{{Coordinate: 0}, {Coordinate: 1}})
	if len(m.skews) != 2 {
		t.Fatalf("%d skews", len(m.skews))
	}
	return m
}

func TestSkewsKeepTheMassAndTheMoments(t *testing.T) {
	const reach, step, euler = 25, 0.1, 0.5772156649015329
	m, gradient := skewed(t), make([]float64, 2)
	var mass, mean float64
	for i := range int(2 * reach / step) {
		for j := range int(2 * reach / step) {
			u := []float64{float64(i)*step - reach, float64(j)*step - reach}
			weight := math.Exp(m.Gradient(u, gradient)) * step * step
			mass, mean = mass+weight, mean+weight*m.Position(u)[1]
		}
	}
	// The curvature's factor has determinant 1 here, to six digits.
	if !(math.Abs(mass-1) < 1e-4 && math.Abs(mean+2*euler) < 1e-3) {
		t.Errorf("the mass is %v and the mean %v, want 1 and %v", mass, mean, -2*euler)
	}
}

func TestTheGradientThroughSkews(t *testing.T) {
	m, got, scratch := skewed(t), make([]float64, 2), make([]float64, 2)
	for _, u := range [][]float64{{0, 0}, {1.5, -0.5}, {-2, 1}, {-1, -3}} {
		m.Gradient(u, got)
		want := fd.Gradient(nil, func(u []float64) float64 { return m.Gradient(u, scratch) }, u, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("at %v: %v, want %v", u, got, want)
		}
	}
}

// Twenty means with unit errors have a sum of squares of 40. Under a flat prior on τ, the rest is by differences.
func TestThePooledFallIsThatOfEqualNormalGroups(t *testing.T) {
	const groups, squares = 20, 40
	logDensity := func(x float64) float64 {
		variance := 1 + math.Exp(2*x)
		return x - groups*math.Log(variance)/2 - squares/(2*variance)
	}
	mode := 0.0
	curvature := func() float64 { return fd.Derivative(logDensity, mode, &fd.Settings{Formula: fd.Central2nd}) }
	for range 10 {
		mode -= fd.Derivative(logDensity, mode, &fd.Settings{Formula: fd.Central}) / curvature()
	}
	sd := 1 / math.Sqrt(-curvature())
	for _, distance := range []float64{-1, -3, -10} {
		if got, want := pooledFall(groups, sd, distance), logDensity(mode)-logDensity(mode+distance*sd); !(math.Abs(got-want) < 1e-4) {
			t.Errorf("at %v: %v, want %v", distance, got, want)
		}
	}
}

// Without a skew the density falls by 2 at 3 to the left and by 16 at 3 to the right. A normal's falls by 4.5.
func TestASkewEvensOutTheTails(t *testing.T) {
	m := New(function(func(x, gradient []float64) float64 {
		gradient[0] = 1 - math.Exp(x[0])
		return x[0] - math.Exp(x[0])
	}), []float64{0}, nil)
	m.FitSkews([]Transform{{Coordinate: 0}})
	at := func(u float64) float64 { return m.Gradient([]float64{u}, []float64{0}) }
	if left, right := at(0)-at(-3), at(0)-at(3); !(left > 3 && right < 7) {
		t.Errorf("the density falls by %v and %v", left, right)
	}
}
