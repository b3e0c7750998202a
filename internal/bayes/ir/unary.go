package ir

import (
	"cmp"
	"math"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Unary is a function of one number, with its derivative.
type Unary struct {
	Name string
	At   func(x float64) (value, slope float64)

	kernel func(value, slope, x []float64) // At for a whole column, where that is faster
	bounds bounds                          // unset, as in any Unary of another package, means unbounded
}

// Column applies u to each of x.
func (u *Unary) Column(value, slope, x []float64) {
	if u.kernel != nil {
		u.kernel(value, slope, x)
		return
	}
	for i := range value {
		value[i], slope[i] = u.At(x[i])
	}
}

// Of is u(e), with no rewriting.
func (u *Unary) Of(e *Expr) *Expr {
	if !e.IsConstant() {
		return &Expr{Op: OpUnary, Len: e.Len, Args: []*Expr{e}, Unary: u, bounds: cmp.Or(u.bounds, unbounded)}
	}
	values := make([]float64, e.Len)
	if e.isDraws {
		u.Column(values, make([]float64, e.Len), e.Values)
		result := Draws(values)
		// The value of an inverse link may have rounded to 0 or 1, so its argument is kept for Log to use.
		if u == Exp || u.bounds == unit {
			result.Unary = u
			result.Args = []*Expr{e}
		}
		return result
	}
	for i, x := range e.Values {
		values[i], _ = u.At(x)
	}
	return Column(values)
}

// The functions of one number. Prefer the methods of Expr where there are any, since those simplify.
var (
	Square = &Unary{Name: "square", bounds: nonNegative, kernel: vector.Square, At: vector.SquareAt}
	Abs    = &Unary{Name: "abs", bounds: nonNegative, At: func(x float64) (float64, float64) {
		return math.Abs(x), math.Copysign(1, x)
	}}
	Sqrt        = &Unary{Name: "sqrt", bounds: nonNegative, kernel: sqrtColumn, At: sqrtAt}
	InverseSqrt = &Unary{Name: "inverse_sqrt", bounds: nonNegative, kernel: vector.InverseSqrt, At: vector.InverseSqrtAt}
	Exp         = &Unary{Name: "exp", bounds: nonNegative, kernel: vector.Exp, At: vector.ExpAt}
	Log10       = &Unary{Name: "log10", bounds: unbounded, At: func(x float64) (float64, float64) {
		return math.Log10(x), math.Log10E / x
	}}
	Log1p = &Unary{Name: "log1p", bounds: unbounded, kernel: vector.Log1p, At: vector.Log1pAt}
	Sin   = &Unary{Name: "sin", bounds: bounds{-1, 1}, At: math.Sincos}
	Cos   = &Unary{Name: "cos", bounds: bounds{-1, 1}, At: func(x float64) (float64, float64) {
		return math.Cos(x), -math.Sin(x)
	}}
	Tanh = &Unary{Name: "tanh", bounds: bounds{-1, 1}, At: func(x float64) (float64, float64) {
		value := math.Tanh(x)
		return value, 1 - value*value
	}}
	Softplus = &Unary{Name: "softplus", bounds: nonNegative, kernel: vector.Softplus, At: vector.SoftplusAt}
	InvLogit = &Unary{Name: "inv_logit", bounds: unit, kernel: vector.InvLogit, At: vector.InvLogitAt}
	// InvCloglog is 1 − exp(−eˣ).
	InvCloglog = &Unary{Name: "inv_cloglog", bounds: unit, At: func(x float64) (float64, float64) {
		rate := math.Exp(x)
		return -math.Expm1(-rate), math.Exp(x - rate)
	}}
	// LogInvCloglog is log(1 − exp(−eˣ)), right in any tail.
	LogInvCloglog = &Unary{Name: "log_inv_cloglog", bounds: unbounded, At: func(x float64) (float64, float64) {
		if x < -40 { // the next term, −eˣ/2, is lost to rounding
			return x, 1
		}
		rate := math.Exp(x)
		value, _ := Log1mExp.At(-rate)
		return value, math.Exp(x - rate - value)
	}}
	// Phi is the standard normal distribution function, and LogPhi its log, right in any tail.
	Phi = &Unary{Name: "Phi", bounds: unit, At: func(x float64) (float64, float64) {
		lower, _ := special.NormalTails(x)
		return lower, math.Exp(-x*x/2 - special.LogSqrt2Pi)
	}}
	LogPhi = &Unary{Name: "log_Phi", bounds: unbounded, At: special.LogNormalTail}
	// Log1mExp is log(1 − eˣ) for x ≤ 0, in whichever form does not cancel (Mächler 2012).
	Log1mExp = &Unary{Name: "log1m_exp", bounds: unbounded, At: func(x float64) (float64, float64) {
		if x > -math.Ln2 {
			return math.Log(-math.Expm1(x)), -1 / math.Expm1(-x)
		}
		return math.Log1p(-math.Exp(x)), -1 / math.Expm1(-x)
	}}
	// LogGamma is log Γ(x) for x ≥ 0, and NaN below.
	LogGamma = &Unary{Name: "log_gamma", bounds: unbounded, kernel: vector.LogGamma, At: special.LogGammaAndDigamma}

	Log        = &Unary{Name: "log", bounds: unbounded, kernel: vector.Log, At: vector.LogAt}
	reciprocal = &Unary{Name: "reciprocal", bounds: unbounded, kernel: vector.Reciprocal, At: vector.ReciprocalAt}
)
