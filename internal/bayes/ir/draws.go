package ir

import (
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Leaving rows out folds a few sums and products of all the draws for every row, so those use the vector kernels.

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
	if a.Len == 1 && b.isDraws && special.IsFinite(a.Values[0]) { // or a draw of zero would need Times
		return combined(0, a.Values, b.Values)
	}
	return Zip(a, b, Times)
}

func combined(constant float64, weights []float64, columns ...[]float64) *Expr {
	values := make([]float64, len(columns[0]))
	vector.Combine(values, constant, weights, columns)
	return Draws(values)
}
