package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Weibull is the distribution with shape k and scale λ whose cumulative hazard is a power:
//
//	P(X > x) = exp(−(x/λ)ᵏ),  x ≥ 0.
type Weibull struct {
	Shape, Scale float64
}

// Support is the positive half-line.
func (d Weibull) Support() Support { return Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Weibull) LogDensity(x float64) float64 {
	switch {
	case d.Support().excludes(x):
		return math.Inf(-1)
	case x == 0:
		return logDensityAtEdge(d.Shape, 1/d.Scale)
	}
	return math.Log(d.Shape/d.Scale) + (d.Shape-1)*special.Log(x/d.Scale) - d.hazard(x)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Weibull) Tails(x float64) (lower, upper float64) {
	hazard := d.hazard(max(x, 0))
	return -math.Expm1(-hazard), math.Exp(-hazard)
}

// Quantile inverts the lower tail.
func (d Weibull) Quantile(p float64) float64 { return d.atHazard(-math.Log1p(-p)) }

// UpperQuantile inverts the upper tail.
func (d Weibull) UpperQuantile(q float64) float64 { return d.atHazard(0 - special.Log(q)) }

// hazard is −log P(X > x), and atHazard its inverse.
func (d Weibull) hazard(x float64) float64 { return math.Pow(x/d.Scale, d.Shape) }

func (d Weibull) atHazard(hazard float64) float64 { return d.Scale * math.Pow(hazard, 1/d.Shape) }

// Mean is λ Γ(1 + 1/k).
func (d Weibull) Mean() float64 { return d.Scale * math.Gamma(1+1/d.Shape) }

// SD is the mean times √(Γ(1 + 2/k)/Γ(1 + 1/k)² − 1).
func (d Weibull) SD() float64 {
	step := 1 / d.Shape
	return d.Mean() * math.Sqrt(math.Expm1(special.LogGammaRatio(1+step, step)-special.LogGammaRatio(1, step)))
}

// Mode is λ (1 − 1/k)^(1/k), or 0 for k ≤ 1.
func (d Weibull) Mode() float64 { return d.atHazard(max(1-1/d.Shape, 0)) }

// Rand draws one value.
func (d Weibull) Rand(rng *rand.Rand) float64 { return d.atHazard(rng.ExpFloat64()) }

func (d Weibull) highestDensity(level float64) (lower, upper float64) {
	if d.Shape <= 1 {
		return 0, d.Quantile(level)
	}
	least, greatest := unimodalInterval(unimodalGamma{shape: 1, power: 1 - 1/d.Shape}, level)
	return d.atHazard(least), d.atHazard(greatest)
}

var weibullFamily = &Family{
	Bounds: fromZero,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		shape := p[0]
		logScale := p[1].Log()
		logX := x.Log()
		hazard := shape.Mul(logX.Sub(logScale)).Exp()
		return shape.Log().Sub(shape.Mul(logScale)).Add(shape.Plus(-1).Mul(logX)).Sub(hazard)
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logTailOfPositive(x, p[1].Log(), upper, func(offset *ir.Expr) *ir.Expr {
			logHazard := p[0].Mul(offset)
			if upper {
				return logHazard.Exp().Neg()
			}
			return ir.LogInvCloglog.Of(logHazard)
		})
	},
	New: func(p []float64) Distribution { return Weibull{Shape: p[0], Scale: p[1]} },
}

func init() {
	register(Form{Name: "Weibull", Aliases: []string{"dweibull"}, Arguments: []Argument{shapeArgument, scaleArgument}, Family: weibullFamily})
}
