package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// InverseGamma is the distribution of 1/Y for a gamma variable Y with shape a and rate b,
// which makes b a scale:
//
//	f(x) = bᵃ x⁻ᵃ⁻¹ e^(−b/x) / Γ(a),  x > 0.
type InverseGamma struct {
	Shape, Scale float64
}

// Support is the positive half-line.
func (d InverseGamma) Support() Support { return Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d InverseGamma) LogDensity(x float64) float64 {
	if x == 0 || d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return d.toGamma(x).logKernel(d.Shape) - special.Log(x)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d InverseGamma) Tails(x float64) (lower, upper float64) {
	if x <= 0 {
		return 0, 1
	}
	upper, lower = d.toGamma(x).tails(d.Shape)
	return lower, upper
}

// Quantile inverts the lower tail.
func (d InverseGamma) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d InverseGamma) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d InverseGamma) invert(lower, upper float64) float64 {
	return d.Scale / special.GammaInverse(d.Shape, upper, lower)
}

// Mean is b/(a−1), and infinite for a ≤ 1.
func (d InverseGamma) Mean() float64 {
	if d.Shape <= 1 {
		return math.Inf(1)
	}
	return d.Scale / (d.Shape - 1)
}

// SD is the mean over √(a−2), and infinite for a ≤ 2.
func (d InverseGamma) SD() float64 {
	if d.Shape <= 2 {
		return math.Inf(1)
	}
	return d.Mean() / math.Sqrt(d.Shape-2)
}

// Mode is b/(a+1).
func (d InverseGamma) Mode() float64 { return d.Scale / (d.Shape + 1) }

// Rand draws one value.
func (d InverseGamma) Rand(rng *rand.Rand) float64 { return d.Scale / gammaVariate(rng, d.Shape) }

func (d InverseGamma) highestDensity(level float64) (lower, upper float64) {
	least, greatest := heavyTailedInterval(unimodalGamma{shape: d.Shape, power: d.Shape + 1}, level)
	return d.Scale / greatest, d.Scale / least
}

func (d InverseGamma) toGamma(x float64) gammaPoint {
	y := d.Scale / x
	return gammaPoint{y: y, roundoff: math.FMA(-y, x, d.Scale) / x}
}

// heavyTailedInterval is unimodalInterval for a density whose shape may be so small that much of
// its mass lies below the least float64. All that the interval omits is then on that side,
// where P(V ≤ v) = vᵃ/Γ(a+1), and that fixes the depth of the other end.
func heavyTailedInterval(h unimodalGamma, level float64) (least, greatest float64) {
	const logUnderflow = -700
	if h.shape < 1 {
		logLeast := (math.Log1p(-level) + special.LogGammaRatio(1, h.shape)) / h.shape
		if logLeast < logUnderflow {
			depth := h.power * (math.Log(h.power) - logLeast - 1)
			return math.Exp(logLeast), pointAtDepth(h, math.Sqrt(2*depth))
		}
	}
	return unimodalInterval(h, level)
}

// InverseGammaFamily has the parameters a and b.
var InverseGammaFamily = &Family{
	Bounds: fromZero,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		shape, scale := p[0], p[1]
		return shape.Mul(scale.Log()).Sub(ir.LogGamma.Of(shape)).Sub(shape.Plus(1).Mul(x.Log())).Sub(scale.Div(x))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logTailOfPositive(x, p[1].Log(), upper, func(offset *ir.Expr) *ir.Expr {
			return logGammaTail(p[0], offset.Neg().Exp(), !upper)
		})
	},
	LocationScale: func(p []*ir.Expr) (location, scale *ir.Expr) {
		location, scale = GammaFamily.LocationScale(p)
		return location.Neg(), scale
	},
	New: func(p []float64) Distribution { return InverseGamma{Shape: p[0], Scale: p[1]} },
}

func init() {
	register(Form{
		Name: "InvGamma", Aliases: []string{"InverseGamma", "dinvgamma"}, Family: InverseGammaFamily,
		Arguments: []Argument{shapeArgument, {Name: "scale", Aliases: []string{"beta"}, Domain: Positive}},
	})
}
