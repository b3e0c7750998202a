package dist

import "bayesd/internal/bayes/ir"

// ExponentialFamily has one parameter, the rate b of the density b·e^(−bx). It is a [Gamma] of
// shape 1, whose tails have closed forms.
var ExponentialFamily = &Family{
	Bounds: fromZero,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		return p[0].Log().Sub(p[0].Mul(x))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		if upper {
			return p[0].Mul(x.Mul(isPositive.Of(x))).Neg()
		}
		return logTailOfPositive(x, p[0].Log().Neg(), upper, ir.LogInvCloglog.Of)
	},
	New: func(p []float64) Distribution { return Gamma{Shape: 1, Rate: p[0]} },
}

func init() {
	rate := Argument{Name: "rate", Aliases: []string{"lambda"}, Domain: Positive}
	register(Form{Name: "Exponential", Aliases: []string{"dexp"}, Arguments: []Argument{rate}, Family: ExponentialFamily})
}
