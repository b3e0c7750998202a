package dist

import (
	"math"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// The parts that the forms and expressions of several families share.

var (
	locationArgument  = Argument{Name: "location", Aliases: []string{"mu", "loc"}}
	scaleArgument     = Argument{Name: "scale", Aliases: []string{"sigma"}, Domain: Positive}
	shapeArgument     = Argument{Name: "shape", Aliases: []string{"alpha"}, Domain: Positive}
	dfArgument        = Argument{Name: "df", Aliases: []string{"nu"}, Domain: Positive}
	trialsArgument    = Argument{Name: "n", Aliases: []string{"size", "trials"}, Domain: Whole}
	countRateArgument = Argument{Name: "rate", Aliases: []string{"lambda"}, Domain: NonNegative}
	meanShareArgument = Argument{Name: "mean", Aliases: []string{"mu", "prob", "p"}, Domain: Probability}
	precisionArgument = Argument{Name: "precision", Aliases: []string{"theta", "phi", "kappa"}, Domain: Positive}
)

// prepend is a Convert that fixes a family's first parameters.
func prepend(fixed ...float64) func(args []*ir.Expr) []*ir.Expr {
	return func(args []*ir.Expr) []*ir.Expr {
		var p []*ir.Expr
		for _, value := range fixed {
			p = append(p, ir.Number(value))
		}
		return append(p, args...)
	}
}

func fromZero([]*ir.Expr) (lower, upper *ir.Expr) { return ir.Number(0), nil }

func upToTrials(p []*ir.Expr) (lower, upper *ir.Expr) { return ir.Number(0), p[0] }

// locationAndScale is the LocationScale of a family whose last two parameters are just those.
func locationAndScale(p []*ir.Expr) (location, scale *ir.Expr) {
	return p[len(p)-2], p[len(p)-1]
}

// standardise is (x − location)/scale, which is a constant when both x and the location are 0.
func standardise(x *ir.Expr, p []*ir.Expr) *ir.Expr {
	location, scale := locationAndScale(p)
	return x.Sub(location).Div(scale)
}

// mirror turns the upper tail of a symmetric variable into a lower one.
func mirror(z *ir.Expr, upper bool) *ir.Expr {
	if upper {
		return z.Neg()
	}
	return z
}

// mapConstant applies f to each row of a constant.
func mapConstant(x *ir.Expr, f func(float64) float64) *ir.Expr {
	return ir.Zip(x, x, func(x, _ float64) float64 { return f(x) })
}

func logFactorial(k *ir.Expr) *ir.Expr {
	return mapConstant(k, func(k float64) float64 {
		value, _ := math.Lgamma(k + 1)
		return value
	})
}

func logChoose(n, k *ir.Expr) *ir.Expr {
	return ir.Zip(n, k, func(n, k float64) float64 {
		if k == 0 || k == n {
			return 0
		}
		return -math.Log(k) - special.LogBeta(k, n-k+1)
	})
}
