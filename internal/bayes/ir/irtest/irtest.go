// Package irtest evaluates expressions as plainly as possible, for tests to compare against.
package irtest

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/ir"
)

// Value is e in the given row.
func Value(e *ir.Expr, row int, inputs []float64) float64 {
	value, _ := evaluate(e, row, inputs)
	return value
}

// Gradient is the derivative of Value in each input. As in a compiled program, a zero times
// an infinity on the way makes it NaN, unless the zero is a constant factor.
func Gradient(e *ir.Expr, row int, inputs []float64) []float64 {
	gradient := make([]float64, len(inputs))
	_, back := evaluate(e, row, inputs)
	back(1, gradient)
	return gradient
}

// Near reports whether got is within tolerance of want, relatively where want exceeds 1.
func Near(got, want, tolerance float64) bool {
	return got == want || !math.IsInf(want, 0) && math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// CheckGradient holds the gradient of e's first row to central differences. No input may be 0.
func CheckGradient(t *testing.T, name string, e *ir.Expr, inputs []float64) {
	t.Helper()
	for i, got := range Gradient(e, 0, inputs) {
		// Both sides are derivatives in the log of the input, so its units do not matter.
		const step = 1e-5
		at := func(change float64) float64 {
			moved := slices.Clone(inputs)
			moved[i] *= 1 + change
			return Value(e, 0, moved)
		}
		want := (8*(at(step)-at(-step)) - (at(2*step) - at(-2*step))) / (12 * step)
		if !Near(got*inputs[i], want, 1e-6) {
			t.Errorf("%s at %v: slope %d is %v, want %v", name, inputs, i, got, want/inputs[i])
		}
	}
}

// pullback adds to a gradient what reaches the inputs from an expression of the given weight.
type pullback func(weight float64, gradient []float64)

func evaluate(e *ir.Expr, row int, inputs []float64) (float64, pullback) {
	if e.Len == 1 {
		row = 0
	}
	switch e.Op {
	case ir.OpConstant:
		return e.Values[row], ignore
	case ir.OpInput:
		return inputs[e.Offset+row], func(weight float64, gradient []float64) { gradient[e.Offset+row] += weight }
	case ir.OpScatter:
		sum := ir.Number(0)
		for i, element := range e.Index {
			if int(element) == row {
				sum = sum.Add(e.Args[0].Gather([]int32{int32(i)}))
			}
		}
		return evaluate(sum, 0, inputs)
	case ir.OpGather:
		return evaluate(e.Args[0], int(e.Index[row]), inputs)
	case ir.OpConcat:
		parts := e.Args
		for ; row >= parts[0].Len; parts = parts[1:] {
			row -= parts[0].Len
		}
		return evaluate(parts[0], row, inputs)
	}
	args := make([]float64, len(e.Args))
	backs := make([]pullback, len(e.Args))
	for k, arg := range e.Args {
		args[k], backs[k] = evaluate(arg, row, inputs)
		if e.Op == ir.OpMul && arg.IsConstant() && args[k] == 0 {
			return 0, ignore
		}
	}
	value, slopes := apply(e, args)
	return value, func(weight float64, gradient []float64) {
		for k, back := range backs {
			back(weight*slopes[k], gradient)
		}
	}
}

func ignore(float64, []float64) {}

func apply(e *ir.Expr, args []float64) (value float64, slopes []float64) {
	switch e.Op {
	case ir.OpAdd:
		return args[0] + args[1], []float64{1, 1}
	case ir.OpMul:
		return args[0] * args[1], []float64{args[1], args[0]}
	case ir.OpUnary:
		value, slope := e.Unary.At(args[0])
		return value, []float64{slope}
	}
	slopes = make([]float64, len(args))
	wanted := make([]bool, len(args))
	for k, arg := range e.Args {
		wanted[k] = !arg.IsConstant()
	}
	return e.Function.At(args, slopes, wanted), slopes
}
