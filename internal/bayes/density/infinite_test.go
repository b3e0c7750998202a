package density

import (
	"math"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

// checkSum holds a compiled sum of two inputs to a closed form, and its gradient to that form's central differences.
func checkSum(t *testing.T, name string, e *ir.Expr, want func(a, b float64) float64) {
	t.Helper()
	const a, b, step = 0.3, -0.8, 1e-6
	run := compile(t, 2, Term{e, e.Len}).NewEvaluator()
	copy(run.Inputs, []float64{a, b})
	if got := run.Run(); !irtest.Near(got, want(a, b), 1e-11) {
		t.Errorf("%s is %v, want %v", name, got, want(a, b))
	}
	for i, rise := range []float64{want(a+step, b) - want(a-step, b), want(a, b+step) - want(a, b-step)} {
		if math.IsInf(want(a, b), -1) {
			rise = 0
		}
		if !irtest.Near(run.Gradient[i], rise/(2*step), 1e-6) {
			t.Errorf("%s has slope %d of %v, want %v", name, i, run.Gradient[i], rise/(2*step))
		}
	}
	if allocations := testing.AllocsPerRun(2, func() { run.Run() }); allocations > 0 {
		t.Errorf("%s allocates %v times", name, allocations)
	}
}

func TestImpossibleTerms(t *testing.T) {
	a, b, never := ir.Input(0, 1), ir.Input(1, 1), math.Inf(-1)
	column := func(values ...float64) *ir.Expr { return ir.Column(values) }
	both := func(a, b float64) float64 { return math.Log(math.Exp(a) + math.Exp(b)) }
	firstBarred := a.Add(column(never, 0, 0))

	checkSum(t, "a column", ir.LogSumExp(firstBarred, b), func(a, b float64) float64 { return b + 2*both(a, b) })
	checkSum(t, "a scalar", ir.LogSumExp(a.Plus(never).Plus(1), b), func(_, b float64) float64 { return b })
	checkSum(t, "all", ir.LogSumExp(a.Plus(never), b.Plus(never)), func(_, _ float64) float64 { return never })
	checkSum(t, "a scattered column", ir.LogSumExp(firstBarred.Scatter([]int32{0, 0, 1}, 2), b),
		func(a, b float64) float64 { return b + both(a, b) })
	checkSum(t, "a scalar scattered past an element", ir.LogSumExp(a.Plus(never).Scatter([]int32{0, 0, 2}, 3), b),
		func(_, b float64) float64 { return 2*b + both(0, b) })
	checkSum(t, "a weight of 0", ir.LogSumExp(column(0, 1).Mul(a.Add(column(-1, 1)).Require()), b),
		func(_, b float64) float64 { return 2 * both(0, b) })
	checkSum(t, "an option that no row picks", ir.Pick(column(0, 2, 2), a, ir.Number(never), b),
		func(a, b float64) float64 { return a + 2*b })
}

func TestLogSumExpOfManyRowsOrArguments(t *testing.T) {
	a, b := ir.Input(0, 1), ir.Input(1, 1)
	xs := make([]float64, 2*tileRows+1)
	var terms []*ir.Expr
	for i := range xs {
		xs[i] = float64(i) / 300
		terms = append(terms, a.Scale(xs[i]).Add(b).Plus(1000))
	}
	checkSum(t, "rows", ir.LogSumExp(a.Mul(ir.Column(xs)), b, ir.Number(1)), func(a, b float64) (sum float64) {
		for _, x := range xs {
			sum += math.Log(math.Exp(a*x) + math.Exp(b) + math.E)
		}
		return sum
	})
	checkSum(t, "arguments", ir.LogSumExp(terms...), func(a, b float64) float64 {
		sum := 0.0
		for _, x := range xs {
			sum += math.Exp(a*x + b)
		}
		return 1000 + math.Log(sum)
	})
	checkSum(t, "a pick of columns", ir.Pick(ir.Column([]float64{1, 0}), a.Mul(ir.Column([]float64{2, 3})), b),
		func(a, b float64) float64 { return b + 3*a })
}
