package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
)

// DiscreteUniform gives the same probability to each of the n whole numbers from Lower to Upper, both included.
type DiscreteUniform struct {
	Lower, Upper float64
}

// Support is the whole numbers from Lower to Upper.
func (d DiscreteUniform) Support() Support {
	return Support{Lower: d.Lower, Upper: d.Upper, Discrete: true}
}

// LogDensity is log P(X = x).
func (d DiscreteUniform) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return -math.Log(d.count())
}

// Tails returns P(X ≤ x) and P(X > x).
func (d DiscreteUniform) Tails(x float64) (lower, upper float64) {
	k := min(max(math.Floor(x), d.Lower-1), d.Upper)
	return (k - d.Lower + 1) / d.count(), (d.Upper - k) / d.count()
}

// Quantile inverts the lower tail.
func (d DiscreteUniform) Quantile(p float64) float64 {
	return d.Lower + max(math.Ceil(lessRounding(p*d.count()))-1, 0)
}

// UpperQuantile inverts the upper tail.
func (d DiscreteUniform) UpperQuantile(q float64) float64 {
	return max(d.Upper+math.Ceil(lessRounding(-q*d.count())), d.Lower)
}

// lessRounding lowers x a little, so that rounding does not decide an exact tie.
func lessRounding(x float64) float64 { return x - min(math.Abs(x)*tieTolerance, 1e-3) }

// Mean is the midpoint.
func (d DiscreteUniform) Mean() float64 { return (d.Lower + d.Upper) / 2 }

// SD is √((n² − 1)/12).
func (d DiscreteUniform) SD() float64 { return math.Sqrt((d.count()*d.count() - 1) / 12) }

// Mode is NaN, since the probabilities are flat.
func (d DiscreteUniform) Mode() float64 { return math.NaN() }

// Rand draws one value.
func (d DiscreteUniform) Rand(rng *rand.Rand) float64 {
	return d.Lower + math.Floor(rng.Float64()*d.count())
}

func (d DiscreteUniform) count() float64 { return d.Upper - d.Lower + 1 }

// DiscreteUniformFamily has the constant parameters lower and upper, which are themselves its Bounds.
var DiscreteUniformFamily = &Family{
	Discrete: true,
	Bounds:   func(p []*ir.Expr) (lower, upper *ir.Expr) { return p[0], p[1] },
	LogDensity: func(_ *ir.Expr, p []*ir.Expr) *ir.Expr {
		return logPerMass.Of(wholesBetween(p[0], p[1]).Log())
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		first, last := p[0], LesserBound(mapConstant(x, math.Floor), p[1])
		if upper {
			first, last = GreaterBound(countsUpTo(x), p[0]), p[1]
		}
		return wholesBetween(first, last).Log().Add(logPerMass.Of(wholesBetween(p[0], p[1]).Log()))
	},
	New: func(p []float64) Distribution { return DiscreteUniform{Lower: p[0], Upper: p[1]} },
}

// wholesBetween is how many whole numbers there are from one to another, or 0 if they are out of order.
func wholesBetween(first, last *ir.Expr) *ir.Expr {
	return ir.Zip(first, last, func(first, last float64) float64 { return max(last-first+1, 0) })
}

func init() {
	register(Form{
		Name: "DiscreteUniform", Family: DiscreteUniformFamily,
		Arguments: []Argument{
			{Name: "lower", Aliases: []string{"min"}, Domain: Integer},
			{Name: "upper", Aliases: []string{"max"}, Domain: Integer},
		},
	})
}
