// Package dist holds the probability distributions, one to a file.
//
// A distribution is a small value whose fields are its parameters. Callers supply
// valid parameters; no method panics or loops for ever on invalid ones.
package dist

import "math/rand/v2"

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
