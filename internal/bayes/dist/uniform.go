package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Uniform is the distribution whose density is constant from Lower to Upper.
type Uniform struct {
	Lower, Upper float64
}

// Support is the interval itself.
func (d Uniform) Support() Support { return Support{Lower: d.Lower, Upper: d.Upper} }

// LogDensity is the log density at x.
func (d Uniform) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return -math.Log(d.width())
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Uniform) Tails(x float64) (lower, upper float64) {
	x = min(max(x, d.Lower), d.Upper)
	return (x - d.Lower) / d.width(), (d.Upper - x) / d.width()
}

// Quantile inverts the lower tail.
func (d Uniform) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Uniform) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Uniform) invert(lower, upper float64) float64 {
	if lower <= upper {
		return d.Lower + lower*d.width()
	}
	return d.Upper - upper*d.width()
}

// Mean is the midpoint.
func (d Uniform) Mean() float64 { return d.Quantile(0.5) }

// SD is the width over √12.
func (d Uniform) SD() float64 { return d.width() / math.Sqrt(12) }

// Mode is NaN, since the density is flat.
func (d Uniform) Mode() float64 { return math.NaN() }

// Rand draws one value.
func (d Uniform) Rand(rng *rand.Rand) float64 { return d.Quantile(rng.Float64()) }

func (d Uniform) highestDensity(level float64) (lower, upper float64) {
	return equalTailed(d, level)
}

func (d Uniform) width() float64 { return d.Upper - d.Lower }

// UniformFamily has the parameters lower and upper, which are themselves its Bounds.
var UniformFamily = &Family{
	Bounds: func(p []*ir.Expr) (lower, upper *ir.Expr) { return p[0], p[1] },
	LogDensity: func(_ *ir.Expr, p []*ir.Expr) *ir.Expr {
		return p[1].Sub(p[0]).Log().Neg()
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		length := x.Sub(p[0])
		if upper {
			length = p[1].Sub(x)
		}
		return logLowerUniform.Of(length.Div(p[1].Sub(p[0])))
	},
	New: func(p []float64) Distribution { return Uniform{Lower: p[0], Upper: p[1]} },
}

var logLowerUniform = &ir.Unary{Name: "log_uniform_cdf", At: func(u float64) (float64, float64) {
	if u <= 0 || u >= 1 {
		return logCertainty(u >= 1), 0
	}
	return special.Log(u), 1 / u
}}

func init() {
	register(Form{
		Name: "Uniform", Aliases: []string{"dunif", "Unif"}, Family: UniformFamily,
		Arguments: []Argument{{Name: "lower", Aliases: []string{"min"}}, {Name: "upper", Aliases: []string{"max"}}},
	})
}
