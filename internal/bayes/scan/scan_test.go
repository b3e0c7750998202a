package scan

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/density/densitytest"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

// garch is v[t] = omega + alpha·y[t−1]² + beta·v[t−1] from v[0] = 1, with y[t] = sin t.
func garch(n int, omega, alpha, beta *ir.Expr) *ir.Expr {
	state := ir.Placeholder(n)
	var rest Piece
	var squares []float64
	for t := 1; t < n; t++ {
		rest.Targets = append(rest.Targets, int32(t))
		rest.Rank = append(rest.Rank, t)
		squares = append(squares, math.Pow(math.Sin(float64(t-1)), 2))
	}
	rest.Value = omega.Add(alpha.Mul(ir.Column(squares))).Add(beta.Mul(state.Slice(0, n-1)))
	return Of(state, []Piece{rest, {[]int32{0}, ir.Number(1), []int{0}}})
}

func TestGARCH(t *testing.T) {
	want := 1.0
	for i, got := range garch(30, ir.Number(0.1), ir.Number(0.2), ir.Number(0.7)).Values[:30] {
		if !irtest.Near(got, want, 1e-14) {
			t.Errorf("element %d is %v, want %v", i, got, want)
		}
		want = 0.1 + 0.2*math.Pow(math.Sin(float64(i)), 2) + 0.7*want
	}
	densitytest.CheckGradient(t, garch(30, ir.Input(0, 1), ir.Input(1, 1), ir.Input(2, 1)), []float64{0.1, 0.2, 0.7})
}

func TestMutualRecursion(t *testing.T) {
	// u is elements 0 to 2 and v is 3 to 5. The first u reads a v that is not yet assigned, and the last v is assigned twice.
	build := func(x *ir.Expr) *ir.Expr {
		state := ir.Placeholder(7)
		return Of(state, []Piece{
			{[]int32{0, 1, 2}, ir.Sin.Of(state.Slice(3, 3).Gather([]int32{0, 0, 1})).Add(x), []int{0, 2, 4}},
			{[]int32{3, 4, 5}, state.Slice(0, 3).Mul(x).Add(state.Slice(0, 1)), []int{1, 3, 5}},
			{[]int32{5}, state.Slice(5, 1).Square(), []int{6}},
		})
	}
	x, want, previous := []float64{0.3, -0.8, 1.1}, make([]float64, 7), 0.0
	for i := range x {
		want[i] = math.Sin(previous) + x[i]
		want[3+i] = want[i]*x[i] + want[0]
		previous = want[3+i]
	}
	want[5] *= want[5]
	near := func(a, b float64) bool { return irtest.Near(a, b, 1e-14) }
	if got := build(ir.Column(x)).Values; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
	densitytest.CheckGradient(t, build(ir.Input(0, 3)), x)
}

func TestStateReadWhole(t *testing.T) {
	for _, targets := range [][]int32{{0, 0}, {1, 0}} {
		state := ir.Placeholder(int(targets[0]) + 1)
		if got := Of(state, []Piece{{targets, state.Plus(1), []int{0, 1}}}); got.Values[0] != 2 {
			t.Errorf("targets %v give %v", targets, got.Values)
		}
	}
}

func BenchmarkGARCH1000(b *testing.B) {
	evaluator := densitytest.EvaluatorOf(b, garch(1000, ir.Input(0, 1), ir.Input(1, 1), ir.Input(2, 1)), []float64{0.1, 0.2, 0.7})
	for b.Loop() {
		evaluator.Run()
	}
}
