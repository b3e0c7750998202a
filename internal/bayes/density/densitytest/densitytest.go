// Package densitytest runs expressions as programs, for the tests of blocks.
package densitytest

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

// EvaluatorOf compiles the sum of e's rows, each with a weight of its own.
func EvaluatorOf(t testing.TB, e *ir.Expr, inputs []float64) *density.Evaluator {
	t.Helper()
	weights := make([]float64, e.Len)
	for i := range weights {
		weights[i] = 1 + math.Sin(float64(i))/2
	}
	terms := []density.Term{{Expr: e.Mul(ir.Column(weights)), Rows: e.Len}}
	program, err := density.Compile(t.Context(), len(inputs), terms, nil)
	if err != nil {
		t.Fatal(err)
	}
	evaluator := program.NewEvaluator()
	copy(evaluator.Inputs, inputs)
	return evaluator
}

// CheckGradient holds the gradient to central differences, and a run to no allocation.
func CheckGradient(t *testing.T, e *ir.Expr, inputs []float64) {
	t.Helper()
	const step = 1e-5
	evaluator := EvaluatorOf(t, e, inputs)
	if allocations := testing.AllocsPerRun(2, func() { evaluator.Run() }); allocations != 0 {
		t.Errorf("a run allocates %v times", allocations)
	}
	for i, got := range slices.Clone(evaluator.Gradient) {
		evaluator.Inputs[i] = inputs[i] + step
		above := evaluator.Run()
		evaluator.Inputs[i] = inputs[i] - step
		below := evaluator.Run()
		evaluator.Inputs[i] = inputs[i]
		if want := (above - below) / (2 * step); !irtest.Near(got, want, 1e-5) {
			t.Errorf("slope %d is %v, want %v", i, got, want)
		}
	}
}
