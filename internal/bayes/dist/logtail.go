package dist

import (
	"math"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// The log tails that several families share. Beyond the support each is 0 or −∞ with slopes of
// 0, so that a bound which lies there leaves a gradient finite.

// shapeSlope is the derivative of a log tail in a shape, which has no closed form. A tail bends
// over a distance of a, or of √a for a large shape; the step leaves an error near 1e-9.
func shapeSlope(a float64, logTail func(a float64) float64) float64 {
	step := max(3e-5*min(a, math.Sqrt(a)), 1e-10*a)
	before, after := a-step, a+step
	if slope := (logTail(after) - logTail(before)) / (after - before); math.Abs(slope) < math.Inf(1) {
		return slope
	}
	return 0
}

// logCertainty is the log probability of an event that is either certain or impossible.
func logCertainty(certain bool) float64 {
	if certain {
		return 0
	}
	return math.Inf(-1)
}

// logGammaTail is the log of a tail at x of Gamma(shape, 1). A shape ≤ 0 puts all the mass below x.
func logGammaTail(shape, x *ir.Expr, upper bool) *ir.Expr {
	if upper {
		return logUpperGamma.Of(shape, x)
	}
	return logLowerGamma.Of(shape, x)
}

var logLowerGamma, logUpperGamma = gammaTailFunction("log_gamma_p", false), gammaTailFunction("log_gamma_q", true)

func gammaTailFunction(name string, upper bool) *ir.Function {
	return &ir.Function{Name: name, At: func(args, slopes []float64, wanted []bool) float64 {
		a, x := args[0], args[1]
		clear(slopes[:2])
		if a <= 0 || x <= 0 {
			return logCertainty(upper == (a > 0))
		}
		value, slope := special.LogGammaTail(a, x, upper)
		slopes[1] = slope / x
		if wanted[0] {
			slopes[0] = shapeSlope(a, func(a float64) float64 {
				value, _ := special.LogGammaTail(a, x, upper)
				return value
			})
		}
		return value
	}}
}

// logBetaTail is the log of a tail of Beta(a, b) at the point whose odds are u to v. A shape ≤ 0
// puts all the mass beyond its own end.
func logBetaTail(a, b, u, v *ir.Expr, upper bool) *ir.Expr {
	if upper {
		return logLowerBeta.Of(b, a, v, u)
	}
	return logLowerBeta.Of(a, b, u, v)
}

var logLowerBeta = &ir.Function{Name: "log_beta_i", At: func(args, slopes []float64, wanted []bool) float64 {
	a, b, u, v := args[0], args[1], args[2], args[3]
	clear(slopes[:4])
	switch {
	case a <= 0 || b <= 0:
		return logCertainty(a <= 0)
	case u <= 0 || v <= 0:
		return logCertainty(v <= 0)
	}
	x, y := u/(u+v), v/(u+v)
	at := func(a, b float64) float64 {
		value, _ := special.LogBetaTail(a, b, x, y)
		return value
	}
	if wanted[0] {
		slopes[0] = shapeSlope(a, func(a float64) float64 { return at(a, b) })
	}
	if wanted[1] {
		slopes[1] = shapeSlope(b, func(b float64) float64 { return at(a, b) })
	}
	value, slope := special.LogBetaTail(a, b, x, y)
	slopes[2], slopes[3] = slope/u, -slope/v
	return value
}}

// logTailOfPositive is a log tail of a positive variable, given as a function of log x − centre.
// Rows with x ≤ 0 pass through that function as 0, and their result is then replaced.
func logTailOfPositive(x, centre *ir.Expr, upper bool, logTail func(offset *ir.Expr) *ir.Expr) *ir.Expr {
	inside := isPositive.Of(x)
	tail := logTail(logOrZero.Of(x).Sub(centre).Mul(inside)).Mul(inside)
	if upper {
		return tail
	}
	return tail.Add(logIndicator(inside))
}

var logOrZero = &ir.Unary{Name: "log_or_zero", At: func(x float64) (float64, float64) {
	if x <= 0 {
		return 0, 0
	}
	return special.Log(x), 1 / x
}}

// countsUpTo is how many of 0, 1, 2, … are at most the constant x, or less than 1 if none is.
func countsUpTo(x *ir.Expr) *ir.Expr { return mapConstant(x, math.Floor).Plus(1) }
