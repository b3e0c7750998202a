package ir

import (
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Leave-one-out cross-validation evaluates a row's log likelihood at all the draws at once, by constant folding.
// It does so for every row, so sums and products of draws use the vector kernels.

// signedSum is a ± b, for constants.
func signedSum(a *Expr, sign float64, b *Expr) *Expr {
	switch {
	case !a.isDraws && !b.isDraws:
		return Zip(a, b, func(x, y float64) float64 { return x + sign*y })
	case a.Len == 1:
		return combined(a.Values[0], []float64{sign}, b.Values)
	case b.Len == 1:
		return combined(sign*b.Values[0], []float64{1}, a.Values)
	}
	return combined(0, []float64{1, sign}, a.Values, b.Values)
}

// product is a × b, for constants.
func product(a, b *Expr) *Expr {
	if b.Len == 1 {
		a, b = b, a
	}
	// The kernel would make ∞ × 0 NaN, where Times makes it 0.
	if a.Len == 1 && b.isDraws && special.IsFinite(a.Values[0]) {
		return combined(0, a.Values, b.Values)
	}
	return Zip(a, b, Times)
}

func combined(constant float64, weights []float64, columns ...[]float64) *Expr {
	values := make([]float64, len(columns[0]))
	vector.Combine(values, constant, weights, columns)
	return Draws(values)
}

// ofDraws is f(args...), for constants, by its Kernel.
func (f *Function) ofDraws(args []*Expr) *Expr {
	columns := make([][]float64, len(args))
	for k, arg := range args {
		columns[k] = arg.Values
	}
	values := make([]float64, length(args...))
	slopes := len(values) * len(args)
	f.Kernel(values, make([]float64, slopes), make([]float64, ScratchPerSlope*slopes), columns)
	return Draws(values)
}
