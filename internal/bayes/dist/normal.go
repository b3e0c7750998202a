package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/special"
)

// Normal is the normal distribution with mean μ and standard deviation σ:
//
//	f(x) = exp(−(x−μ)² / 2σ²) / (σ√(2π)).
type Normal struct {
	Mu, Sigma float64
}

// Support is the whole line.
func (d Normal) Support() Support { return Support{Lower: math.Inf(-1), Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Normal) LogDensity(x float64) float64 {
	z := (x - d.Mu) / d.Sigma
	return -0.5*z*z - math.Log(d.Sigma) - special.LogSqrt2Pi
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Normal) Tails(x float64) (lower, upper float64) {
	return special.NormalTails((x - d.Mu) / d.Sigma)
}

// Quantile inverts the lower tail.
func (d Normal) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Normal) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Normal) invert(lower, upper float64) float64 {
	return d.Mu + d.Sigma*special.NormalInverse(lower, upper)
}

// Mean is μ.
func (d Normal) Mean() float64 { return d.Mu }

// SD is σ.
func (d Normal) SD() float64 { return d.Sigma }

// Mode is μ.
func (d Normal) Mode() float64 { return d.Mu }

// Rand draws one value.
func (d Normal) Rand(rng *rand.Rand) float64 { return d.Mu + d.Sigma*rng.NormFloat64() }

func (d Normal) highestDensity(level float64) (lower, upper float64) {
	return equalTailed(d, level)
}
