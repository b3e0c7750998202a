package dist

import (
	"math"
	"math/rand/v2"
)

// Lomax is the Pareto distribution of the second kind with shape a and scale b: an
// exponential time whose rate is Gamma(a, b).
//
//	P(X > x) = (1 + x/b)⁻ᵃ,  x ≥ 0.
type Lomax struct {
	Shape, Scale float64
}

// Support is the positive half-line.
func (d Lomax) Support() Support { return Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Lomax) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return math.Log(d.Shape/d.Scale) - (d.Shape+1)*math.Log1p(x/d.Scale)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Lomax) Tails(x float64) (lower, upper float64) {
	hazard := d.Shape * math.Log1p(max(x, 0)/d.Scale)
	return -math.Expm1(-hazard), math.Exp(-hazard)
}

// Quantile inverts the lower tail.
func (d Lomax) Quantile(p float64) float64 { return d.atHazard(-math.Log1p(-p)) }

// UpperQuantile inverts the upper tail.
func (d Lomax) UpperQuantile(q float64) float64 { return d.atHazard(0 - math.Log(q)) }

// atHazard is the x with −log P(X > x) = hazard.
func (d Lomax) atHazard(hazard float64) float64 { return d.Scale * math.Expm1(hazard/d.Shape) }

// Mean is b/(a−1), and infinite for a ≤ 1.
func (d Lomax) Mean() float64 {
	if d.Shape <= 1 {
		return math.Inf(1)
	}
	return d.Scale / (d.Shape - 1)
}

// SD is the mean times √(a/(a−2)), and infinite for a ≤ 2.
func (d Lomax) SD() float64 {
	if d.Shape <= 2 {
		return math.Inf(1)
	}
	return d.Mean() * math.Sqrt(d.Shape/(d.Shape-2))
}

// Mode is 0.
func (d Lomax) Mode() float64 { return 0 }

// Rand draws one value.
func (d Lomax) Rand(rng *rand.Rand) float64 { return d.atHazard(rng.ExpFloat64()) }

func (d Lomax) highestDensity(level float64) (lower, upper float64) {
	return 0, d.Quantile(level)
}
