package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/special"
)

// RootInverseGamma is the distribution of a standard deviation whose square is
// [InverseGamma] with shape a and scale b:
//
//	f(x) = 2 bᵃ x⁻²ᵃ⁻¹ e^(−b/x²) / Γ(a),  x > 0.
//
// It goes by way of b/x², so it takes an x above about 1e154·√b for infinite.
type RootInverseGamma struct {
	Shape, Scale float64
}

// Support is the positive half-line.
func (d RootInverseGamma) Support() Support { return Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d RootInverseGamma) LogDensity(x float64) float64 {
	if x == 0 || d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return d.toGamma(x).logKernel(d.Shape) + math.Ln2 - special.Log(x)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d RootInverseGamma) Tails(x float64) (lower, upper float64) {
	if x <= 0 {
		return 0, 1
	}
	upper, lower = d.toGamma(x).tails(d.Shape)
	return lower, upper
}

// Quantile inverts the lower tail.
func (d RootInverseGamma) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d RootInverseGamma) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d RootInverseGamma) invert(lower, upper float64) float64 {
	return d.fromGamma(special.GammaInverse(d.Shape, upper, lower))
}

// Mean is √b Γ(a−½)/Γ(a), and infinite for a ≤ ½.
func (d RootInverseGamma) Mean() float64 {
	if d.Shape <= 0.5 {
		return math.Inf(1)
	}
	return math.Sqrt(d.Scale) * math.Exp(-special.LogGammaRatio(d.Shape-0.5, 0.5))
}

// SD is √(b/(a−1) − mean²), and infinite for a ≤ 1.
func (d RootInverseGamma) SD() float64 {
	if d.Shape <= 1 {
		return math.Inf(1)
	}
	// The two terms agree to 1 part in 4a. With m = a−1 their ratio is Γ(m+½)²/(m Γ(m)²),
	// whose log Stirling's formula gives without cancellation.
	m := d.Shape - 1
	logRatio := 2 * (special.StirlingError(m+0.5) - special.StirlingError(m) - special.Deviance(m, m+0.5, -0.5))
	return d.fromGamma(m) * math.Sqrt(-math.Expm1(logRatio))
}

// Mode is √(b/(a+½)).
func (d RootInverseGamma) Mode() float64 { return d.fromGamma(d.Shape + 0.5) }

// Rand draws one value.
func (d RootInverseGamma) Rand(rng *rand.Rand) float64 {
	return d.fromGamma(gammaVariate(rng, d.Shape))
}

func (d RootInverseGamma) highestDensity(level float64) (lower, upper float64) {
	least, greatest := heavyTailedInterval(unimodalGamma{shape: d.Shape, power: d.Shape + 0.5}, level)
	return d.fromGamma(greatest), d.fromGamma(least)
}

func (d RootInverseGamma) toGamma(x float64) gammaPoint {
	once := InverseGamma(d).toGamma(x)
	y := once.y / x
	return gammaPoint{y: y, roundoff: (math.FMA(-y, x, once.y) + once.roundoff) / x}
}

// fromGamma maps a gamma variable of rate 1 to this one.
func (d RootInverseGamma) fromGamma(y float64) float64 { return math.Sqrt(d.Scale) / math.Sqrt(y) }
