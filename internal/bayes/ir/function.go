package ir

import (
	"math"
	"slices"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Function is a function of several numbers, applied row by row.
type Function struct {
	Name string
	// At returns the value at args, and sets each slopes[k] for which wanted[k] to the partial
	// derivative. It must not allocate, and must leave args as it found them.
	At func(args, slopes []float64, wanted []bool) float64
	// Kernel, if not nil, is At for whole columns, where that is faster. Each argument is as long as value, or single.
	// It sets all the slopes, by argument and then row. scratch is ScratchPerSlope times as long as they are.
	Kernel func(value, slopes, scratch []float64, args [][]float64)
}

// ScratchPerSlope sizes the scratch memory of a Function's Kernel.
const ScratchPerSlope = 2

// Of is f(args...).
func (f *Function) Of(args ...*Expr) *Expr {
	if slices.ContainsFunc(args, func(arg *Expr) bool { return !arg.IsConstant() }) {
		return &Expr{Op: OpCall, Len: length(args...), Args: args, Function: f, bounds: unbounded}
	}
	if f.Kernel != nil && slices.ContainsFunc(args, func(arg *Expr) bool { return arg.isDraws }) {
		return f.ofDraws(args)
	}
	values := make([]float64, length(args...))
	row := make([]float64, len(args))
	slopes := make([]float64, len(args))
	wanted := make([]bool, len(args))
	for i := range values {
		for k, arg := range args {
			row[k] = arg.At(i)
		}
		values[i] = f.At(row, slopes, wanted)
	}
	return Column(values)
}

// slopeOfRoot replaces the infinite slope of a root at 0 by 0. In a row of sqrt(k * t) whose t is 0, the base is 0
// whatever k is, and the chain rule would give ∞ × 0. A base that does depend on the parameters is exactly 0 with
// probability 0, so no sampler is misled.
func slopeOfRoot(base, slope float64) float64 {
	if base == 0 && math.IsInf(slope, 0) {
		return 0
	}
	return slope
}

func sqrtAt(x float64) (value, slope float64) {
	value, slope = vector.SqrtAt(x)
	return value, slopeOfRoot(x, slope)
}

func sqrtColumn(value, slope, x []float64) {
	vector.Sqrt(value, slope, x)
	for i, root := range value {
		slope[i] = slopeOfRoot(root, slope[i])
	}
}

var power = &Function{Name: "power", At: func(args, slopes []float64, wanted []bool) float64 {
	base, exponent := args[0], args[1]
	value := math.Pow(base, exponent)
	if wanted[0] {
		slopes[0] = slopeOfRoot(base, Times(exponent, math.Pow(base, exponent-1)))
	}
	if wanted[1] {
		slopes[1] = slopeOfRoot(base, Times(value, math.Log(base)))
	}
	return value
}}

// Max is the greater of two expressions, row by row.
func (e *Expr) Max(other *Expr) *Expr {
	result := greater.Of(e, other)
	a, b := e.valueBounds(), other.valueBounds()
	result.bounds = bounds{max(a.lower, b.lower), max(a.upper, b.upper)}
	return result
}

// Min is the lesser of two expressions, row by row.
func (e *Expr) Min(other *Expr) *Expr { return e.Neg().Max(other.Neg()).Neg() }

var greater = &Function{Name: "max", At: func(args, slopes []float64, _ []bool) float64 {
	slopes[0], slopes[1] = 1, 0
	if args[1] > args[0] {
		slopes[0], slopes[1] = 0, 1
	}
	return max(args[0], args[1])
}}

// Select is its second argument where its first is not 0, and its third elsewhere. It is NaN where the first is.
var Select = &Function{Name: "select", At: func(args, slopes []float64, _ []bool) float64 {
	clear(slopes)
	chosen := 1
	switch {
	case math.IsNaN(args[0]):
		return args[0]
	case args[0] == 0:
		chosen = 2
	}
	slopes[chosen] = 1
	return args[chosen]
}}

// LogRising is log Γ(x+d) − log Γ(x), the log of a rising factorial. As two terms it would cancel at a huge x.
var LogRising = &Function{Name: "log_rising", At: func(args, slopes []float64, wanted []bool) float64 {
	x, d := args[0], args[1]
	value, slope := special.LogGammaRatioAndSlope(x, d)
	slopes[0] = slope
	if wanted[1] {
		_, slopes[1] = special.LogGammaAndDigamma(x + d)
	}
	return value
}}
