package compare

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// ratio is the distribution of arm ÷ control, for positive arms.
type ratio struct {
	pair
	armShape, controlShape float64 // each density is the power shape − 1 of a small value

	// The mean of 1/control, which holds for a shape above 1, and its variance over its
	// squared mean, which holds for a shape above 2.
	inverseMean, inverseVariation float64

	logBulk landmark // roughly the mean and SD of the ratio's log
	inside  func(r float64) evaluation
}

func (r *ratio) evaluate(x float64) evaluation {
	switch {
	case x <= 0:
		return evaluation{upper: 1}
	case math.IsInf(x, 1):
		return evaluation{lower: 1}
	}
	return r.inside(x).completed()
}

// Support is the positive half-line.
func (r *ratio) Support() dist.Support { return dist.Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (r *ratio) LogDensity(x float64) float64 {
	if x == 0 && r.armShape < 1 {
		return math.Inf(1)
	}
	return special.Log(r.evaluate(x).density)
}

// Tails returns P(R ≤ x) and P(R > x).
func (r *ratio) Tails(x float64) (lower, upper float64) {
	c := r.evaluate(x)
	return c.lower, c.upper
}

// Quantile inverts the lower tail.
func (r *ratio) Quantile(p float64) float64 { return r.atScore(special.NormalInverse(p, 1-p)) }

// UpperQuantile inverts the upper tail.
func (r *ratio) UpperQuantile(q float64) float64 { return r.atScore(special.NormalInverse(1-q, q)) }

func (r *ratio) atScore(z float64) float64 {
	if math.IsInf(z, 0) || (z == 0 && r.arm == r.control) {
		return math.Exp(z)
	}
	return findScore(z, math.Exp(r.logBulk.centre+z*r.logBulk.width), 0, r.evaluate)
}

// Mean is E[arm]·E[1/control].
func (r *ratio) Mean() float64 {
	if r.controlShape <= 1 {
		return math.Inf(1)
	}
	return r.arm.Mean() * r.inverseMean
}

// SD uses the rule that independent factors with squared coefficients of variation v and w
// have a product with v + w + vw, in which nothing cancels.
func (r *ratio) SD() float64 {
	if r.controlShape <= 2 {
		return math.Inf(1)
	}
	relative := r.arm.SD() / r.arm.Mean()
	v, w := relative*relative, r.inverseVariation
	return r.Mean() * math.Sqrt(v+w+v*w)
}

// Rand draws one value.
func (r *ratio) Rand(rng *rand.Rand) float64 {
	x, y := r.draw(rng)
	return r.divide(rng, x, y)
}

// divide is x/y for two draws. If both underflowed, the log of each lies below the same
// bound by an exponential variable whose rate is its shape.
func (r *ratio) divide(rng *rand.Rand, x, y float64) float64 {
	if x == 0 && y == 0 {
		return math.Exp(rng.ExpFloat64()/r.controlShape - rng.ExpFloat64()/r.armShape)
	}
	return x / y
}
