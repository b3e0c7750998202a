package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Gamma is the gamma distribution with shape a and rate b:
//
//	f(x) = bᵃ xᵃ⁻¹ e^(−bx) / Γ(a),  x ≥ 0.
type Gamma struct {
	Shape, Rate float64
}

// Support is the positive half-line.
func (d Gamma) Support() Support { return Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Gamma) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	if x == 0 {
		return logDensityAtEdge(d.Shape, d.Rate)
	}
	return d.toGamma(x).logKernel(d.Shape) - special.Log(x)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Gamma) Tails(x float64) (lower, upper float64) { return d.toGamma(x).tails(d.Shape) }

// Quantile inverts the lower tail.
func (d Gamma) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Gamma) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Gamma) invert(lower, upper float64) float64 {
	return special.GammaInverse(d.Shape, lower, upper) / d.Rate
}

// Mean is a/b.
func (d Gamma) Mean() float64 { return d.Shape / d.Rate }

// SD is √a/b.
func (d Gamma) SD() float64 { return math.Sqrt(d.Shape) / d.Rate }

// Mode is (a−1)/b, or 0 for a ≤ 1.
func (d Gamma) Mode() float64 { return max(d.Shape-1, 0) / d.Rate }

// Rand draws one value.
func (d Gamma) Rand(rng *rand.Rand) float64 { return gammaVariate(rng, d.Shape) / d.Rate }

func (d Gamma) highestDensity(level float64) (lower, upper float64) {
	if d.Shape <= 1 {
		return 0, d.Quantile(level)
	}
	lower, upper = unimodalInterval(unimodalGamma{shape: d.Shape, power: d.Shape - 1}, level)
	return lower / d.Rate, upper / d.Rate
}

func (d Gamma) toGamma(x float64) gammaPoint {
	y := float64(d.Rate * x) // the conversion forbids fusing this product into a later sum
	return gammaPoint{y: y, roundoff: math.FMA(d.Rate, x, -y)}
}

// gammaPoint is a value y of a gamma variable Y of rate 1, with what rounding took from it
// on the way there. At a shape of 1e12 that is worth nine digits of a far tail.
type gammaPoint struct {
	y, roundoff float64
}

// logKernel is log(yᵃ e⁻ʸ / Γ(a)), the log density of log Y.
func (p gammaPoint) logKernel(a float64) float64 {
	return special.LogPoissonPeak(a) + math.Log(a) - special.Deviance(a, p.y, a-p.y-p.roundoff)
}

func (p gammaPoint) tails(a float64) (lower, upper float64) {
	lower, upper, kernel := special.GammaTailsAndKernel(a, p.y)
	return nudgeTails(lower, upper, kernel*(p.roundoff/p.y))
}

// unimodalGamma is a density that is proportional to v^power·e⁻ᵛ, where v is a monotone
// function of the variable and has a gamma distribution of rate 1.
type unimodalGamma struct {
	shape, power float64
}

func (h unimodalGamma) guess(root float64) float64 {
	// The first terms of the inverse of the deviance, in forms that stay positive.
	r := root / math.Sqrt(h.power)
	if r < 0 {
		return h.power * math.Exp(r-r*r/6)
	}
	return h.power * (1 + r + r*r/3)
}

func (h unimodalGamma) depth(v float64) (depth, slope, curvature float64) {
	return special.Deviance(h.power, v, h.power-v), v - h.power, v
}

func (h unimodalGamma) tails(v float64) (lower, upper, slope, curvatureRatio float64) {
	lower, upper, slope = special.GammaTailsAndKernel(h.shape, v)
	return lower, upper, slope, h.shape - v
}

// GammaFamily has the parameters a and b.
var GammaFamily = &Family{
	Bounds: fromZero,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		shape, rate := p[0], p[1]
		return shape.Mul(rate.Log()).Sub(ir.LogGamma.Of(shape)).Add(shape.Plus(-1).Mul(x.Log())).Sub(rate.Mul(x))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logGammaTail(p[0], p[1].Mul(x), upper)
	},
	LocationScale: func(p []*ir.Expr) (location, scale *ir.Expr) {
		return p[0].Log().Sub(p[1].Log()), ir.Sqrt.Of(p[0]).Reciprocal()
	},
	New: func(p []float64) Distribution { return Gamma{Shape: p[0], Rate: p[1]} },
}

func init() {
	rate := Argument{Name: "rate", Aliases: []string{"lambda"}, Domain: Positive}
	register(Form{Name: "Gamma", Aliases: []string{"dgamma"}, Arguments: []Argument{shapeArgument, rate}, Family: GammaFamily})
	register(Form{
		Name: "Gamma2", Aliases: []string{"dgamma2"}, Family: GammaFamily,
		Arguments: []Argument{{Name: "mean", Aliases: []string{"mu"}, Domain: Positive}, {Name: "scale", Domain: Positive}},
		Convert: func(args []*ir.Expr) []*ir.Expr {
			mean, scale := args[0], args[1]
			return []*ir.Expr{mean.Div(scale), scale.Reciprocal()}
		},
	})
}
