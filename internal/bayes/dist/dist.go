// Package dist takes the parameters of a probability distribution, and gives its density, tails, quantiles, moments
// and draws. Each distribution has a file, which holds up to three things:
//
//  1. A Distribution, which computes with numbers.
//  2. A Family, which gives the log density and log tails as ir expressions, for models to compile.
//  3. The Forms under which a model may name the family.
//
// The shared parts are the searches for quantiles and intervals (discrete.go, hdi.go and numerical.go), the random
// variates (variates.go), and pieces of expressions (parts.go and logtail.go).
//
// A Distribution is a small value whose fields are its parameters. Callers supply valid parameters; no method panics
// or loops for ever on invalid ones.
package dist

import (
	"math"
	"math/rand/v2"
)

// Distribution is a univariate distribution, continuous or on whole numbers.
type Distribution interface {
	Support() Support

	// LogDensity is the log of the density at x, or of the mass where the support
	// is discrete, with every constant. It is −Inf outside the support.
	LogDensity(x float64) float64

	// Tails returns P(X ≤ x) and P(X > x), each to full relative accuracy.
	Tails(x float64) (lower, upper float64)

	// Quantile is the smallest x with P(X ≤ x) ≥ p.
	Quantile(p float64) float64

	// UpperQuantile is the smallest x with P(X > x) ≤ q: Quantile(1−q) without
	// the rounding of 1−q.
	UpperQuantile(q float64) float64

	// Mean and SD are NaN or infinite where the moment does not exist.
	Mean() float64
	SD() float64

	// Mode is the boundary for a J-shaped density, the lower of two adjacent
	// whole numbers that tie, and NaN for a flat or U-shaped one.
	Mode() float64

	Rand(rng *rand.Rand) float64
}

// Support is the range of values that a distribution can take.
type Support struct {
	Lower, Upper float64
	Discrete     bool
}

// excludes reports whether x is a value that cannot occur.
func (s Support) excludes(x float64) bool {
	return x < s.Lower || x > s.Upper || math.IsInf(x, 0) || (s.Discrete && x > math.Floor(x))
}

// logDensityAtEdge is the limit at 0 of the log of coefficient·x^(shape−1), where the
// coefficient is the one that holds for shape 1.
func logDensityAtEdge(shape, coefficient float64) float64 {
	switch {
	case shape < 1:
		return math.Inf(1)
	case shape > 1:
		return math.Inf(-1)
	}
	return math.Log(coefficient)
}

// nudgeTails moves a little mass from the upper tail to the lower, to make up for the
// rounding of an argument. It does nothing where a first-order correction cannot hold.
func nudgeTails(lower, upper, mass float64) (float64, float64) {
	if math.Abs(mass) < 1e-3*min(lower, upper) {
		return lower + mass, upper - mass
	}
	return lower, upper
}
