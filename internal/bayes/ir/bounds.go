package ir

import "math"

// bounds is a closed range that an expression is known to stay in.
type bounds struct{ lower, upper float64 }

var (
	unbounded   = bounds{math.Inf(-1), math.Inf(1)}
	nonNegative = bounds{0, math.Inf(1)}
	unit        = bounds{0, 1}
)

func (e *Expr) valueBounds() bounds {
	if !e.IsConstant() {
		return e.bounds
	}
	span := bounds{math.Inf(1), math.Inf(-1)}
	for _, x := range e.Values {
		if x < span.lower {
			span.lower = x
		}
		if x > span.upper {
			span.upper = x
		}
	}
	return span
}

func (a bounds) plus(b bounds) bounds { return bounds{a.lower + b.lower, a.upper + b.upper} }

func (a bounds) times(b bounds) bounds {
	p, q, r, s := Times(a.lower, b.lower), Times(a.lower, b.upper), Times(a.upper, b.lower), Times(a.upper, b.upper)
	return bounds{min(p, q, r, s), max(p, q, r, s)}
}

// NonNegative reports whether e is known never to be below zero.
func (e *Expr) NonNegative() bool { return e.valueBounds().lower >= 0 }

// Require is the log of the indicator that e ≥ 0: a term that is 0 or −∞.
func (e *Expr) Require() *Expr {
	if e.NonNegative() {
		return Number(0)
	}
	return require.Of(e)
}

var require = &Unary{Name: "require", bounds: unbounded, At: func(x float64) (float64, float64) {
	if x >= 0 {
		return 0, 0
	}
	return math.Inf(-1), 0
}}
