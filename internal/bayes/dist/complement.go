package dist

import "math/rand/v2"

// Complement is the distribution of 1 − X, for an X from 0 to 1. Numbers near 0 have more digits than those near 1, so
// a probability near 1 is best worked out as its complement.
type Complement struct{ Of Distribution }

func (d Complement) Support() Support             { return d.Of.Support() }
func (d Complement) Mean() float64                { return 1 - d.Of.Mean() }
func (d Complement) SD() float64                  { return d.Of.SD() }
func (d Complement) Mode() float64                { return 1 - d.Of.Mode() }
func (d Complement) LogDensity(x float64) float64 { return d.Of.LogDensity(1 - x) }
func (d Complement) Quantile(p float64) float64   { return 1 - d.Of.UpperQuantile(p) }
func (d Complement) Rand(rng *rand.Rand) float64  { return 1 - d.Of.Rand(rng) }

func (d Complement) UpperQuantile(q float64) float64 { return 1 - d.Of.Quantile(q) }

func (d Complement) Tails(x float64) (lower, upper float64) {
	upper, lower = d.Of.Tails(1 - x)
	return lower, upper
}

func (d Complement) highestDensity(level float64) (lower, upper float64) {
	lower, upper = HDI(d.Of, level)
	return 1 - upper, 1 - lower
}
