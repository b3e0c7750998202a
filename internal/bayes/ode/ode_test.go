package ode

import (
	"context"
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/density/densitytest"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

type exprs = []*ir.Expr

// problem is one subject's, from time 0.
func problem(initial, times []float64, rates func(y exprs, time *ir.Expr) exprs) Problem {
	p := Problem{
		Time: ir.Placeholder(1), Subjects: 1,
		Start: func(int) float64 { return 0 }, Times: func(int) []float64 { return times },
	}
	for _, y := range initial {
		p.States = append(p.States, ir.Placeholder(1))
		p.Initial = append(p.Initial, ir.Number(y))
	}
	p.Rates = rates(p.States, p.Time)
	return p
}

func TestClosedForms(t *testing.T) {
	decay := func(y exprs, _ *ir.Expr) exprs { return exprs{y[0].Neg()} }
	times := []float64{0, 0.5, 3, 20, 50}
	for _, c := range []struct {
		name    string
		initial []float64
		rates   func(y exprs, time *ir.Expr) exprs
		last    func(t float64) float64 // of the states
	}{
		{"decay in small units", []float64{1e-40}, decay, func(t float64) float64 { return 1e-40 * math.Exp(-t) }},
		{"decay in large units", []float64{1e40}, decay, func(t float64) float64 { return 1e40 * math.Exp(-t) }},
		{"oscillator", []float64{1, 0}, func(y exprs, _ *ir.Expr) exprs { return exprs{y[1].Neg(), y[0]} }, math.Sin},
		{"forced compartments", []float64{0, 0}, func(y exprs, time *ir.Expr) exprs {
			return exprs{time.Neg().Exp().Sub(y[0]), y[0].Sub(y[1])}
		}, func(t float64) float64 { return t * t / 2 * math.Exp(-t) }},
		{"transit chain", append([]float64{1}, make([]float64, 10)...), func(y exprs, _ *ir.Expr) exprs {
			rates := exprs{y[0].Neg()}
			for i := range 10 {
				rates = append(rates, y[i].Sub(y[i+1]))
			}
			return rates
		}, func(t float64) float64 { return math.Pow(t, 10) * math.Exp(-t) / math.Gamma(11) }},
		{"late infusion", []float64{0}, func(y exprs, time *ir.Expr) exprs {
			return exprs{ir.Select.Of(time.Plus(-2).Max(ir.Number(0)), ir.Number(1), ir.Number(0)).Sub(y[0])}
		}, func(t float64) float64 { return -math.Expm1(-max(t-2, 0)) }},
		{"settling by cancellation", []float64{1, 0}, func(y exprs, _ *ir.Expr) exprs {
			return exprs{y[0].Scale(-3).Sub(y[1].Plus(-1).Scale(2)), y[0]}
		}, func(t float64) float64 { return 1 - math.Exp(-t) }},
	} {
		solution, _ := Solve(t.Context(), problem(c.initial, times, c.rates))
		for i, time := range times {
			if got, want := solution[len(solution)-1].Values[i], c.last(time); !(math.Abs(got-want) <= 2e-5*math.Abs(want)) {
				t.Errorf("%s at %v: got %v, want %v", c.name, time, got, want)
			}
		}
	}
}

func predatorAndPrey(a, b, c, d *ir.Expr) Problem {
	var times []float64
	for year := range 20 {
		times = append(times, float64(year+1))
	}
	return problem([]float64{30, 4}, times, func(y exprs, _ *ir.Expr) exprs {
		return exprs{y[0].Mul(a.Sub(b.Mul(y[1]))), y[1].Mul(d.Mul(y[0]).Sub(c))}
	})
}

func TestConservedQuantity(t *testing.T) {
	const a, b, c, d = 0.55, 0.028, 0.8, 0.024
	conserved := func(x, y float64) float64 { return d*x - c*math.Log(x) + b*y - a*math.Log(y) }
	solution, _ := Solve(t.Context(), predatorAndPrey(ir.Number(a), ir.Number(b), ir.Number(c), ir.Number(d)))
	for i := range 20 {
		got, want := conserved(solution[0].Values[i], solution[1].Values[i]), conserved(30, 4)
		if !irtest.Near(got, want, 1e-6) {
			t.Errorf("output %d has %v, want %v", i, got, want)
		}
	}
}

func TestGradient(t *testing.T) {
	x, y, time := ir.Placeholder(3), ir.Placeholder(3), ir.Placeholder(3)
	absorbed := ir.Input(0, 3).Mul(x)
	solution, _ := Solve(t.Context(), Problem{
		States: exprs{x, y}, Time: time, Subjects: 3, Initial: exprs{ir.Input(4, 3), ir.Input(7, 1)},
		Rates: exprs{ir.Sin.Of(time.Mul(ir.Input(3, 1))).Sub(absorbed), absorbed.Sub(y.Square())},
		Start: func(i int) float64 { return float64(i) },
		Times: func(i int) []float64 { return [][]float64{{0, 1, 2.5}, {}, {3, 4}}[i] },
	})
	densitytest.CheckGradient(t, ir.Concat(solution...), []float64{0.5, 1, 1.5, 2, 1, 2, 3, 0.4})
}

func TestGivingUp(t *testing.T) {
	for _, c := range []struct {
		name     string
		rate     func(y, time *ir.Expr) *ir.Expr
		failures int
	}{
		{"stiff", func(y, time *ir.Expr) *ir.Expr { return ir.Cos.Of(time).Sub(y).Scale(1e6) }, 1},
		{"blowing up", func(y, _ *ir.Expr) *ir.Expr { return y.Square() }, 1},
		{"undefined", func(_, time *ir.Expr) *ir.Expr { return ir.Sqrt.Of(time.Neg().Plus(1)) }, 0},
	} {
		rates := func(y exprs, time *ir.Expr) exprs { return exprs{c.rate(y[0], time)} }
		solution, solver := Solve(t.Context(), problem([]float64{1}, []float64{1e-4, 2, 3}, rates))
		y := solution[0].Values
		if !irtest.Near(y[0], 1, 1e-3) || !math.IsNaN(y[1]) || !math.IsNaN(y[2]) || solver.Failures() != c.failures {
			t.Errorf("%s: %v with %d failures", c.name, y, solver.Failures())
		}
	}
}

// The solution is sin(frequency × time).
func TestARationStopsOnlySolvesThatAreFarLonger(t *testing.T) {
	frequency := ir.Input(0, 1)
	solution, solver := Solve(t.Context(), problem([]float64{0}, []float64{10}, func(_ exprs, time *ir.Expr) exprs {
		return exprs{ir.Cos.Of(time.Mul(frequency)).Mul(frequency)}
	}))
	e := densitytest.EvaluatorOf(t, solution[0], []float64{1})
	solves := func(frequency float64) bool {
		e.Inputs[0] = frequency
		return irtest.Near(e.Run(), math.Sin(10*frequency), 1e-3)
	}
	solver.Ration(func() { solves(1) })
	if !solves(3) || solves(40) {
		t.Errorf("under a ration, 3 times the frequency is solved: %v, and 40 times: %v", solves(3), solves(40))
	}
	solver.Free()
	if !solves(40) {
		t.Error("40 times the frequency is not solved once the ration is over")
	}
}

// Each solution is sin(time). One subject is followed for a hundred times as long as the others.
func TestARationAllowsEachSubjectItsOwnSteps(t *testing.T) {
	const subjects, long = 50, 300
	frequency, time := ir.Input(0, 1), ir.Placeholder(subjects)
	ends := append(slices.Repeat([]float64{long / 100}, subjects-1), long)
	solution, solver := Solve(t.Context(), Problem{
		States: exprs{ir.Placeholder(subjects)}, Time: time, Subjects: subjects,
		Rates: exprs{ir.Cos.Of(time.Mul(frequency))}, Initial: exprs{ir.Number(0)},
		Start: func(int) float64 { return 0 }, Times: func(i int) []float64 { return ends[i : i+1] },
	})
	e := densitytest.EvaluatorOf(t, solution[0].Slice(subjects-1, 1), []float64{1})
	solver.Ration(func() { e.Run() })
	if got := e.Run(); !irtest.Near(got, math.Sin(long), 1e-3) {
		t.Errorf("the typical solve gives %v under its own ration, want %v", got, math.Sin(long))
	}
}

func TestEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	solution, solver := Solve(ctx, problem([]float64{1}, []float64{1}, func(y exprs, _ *ir.Expr) exprs { return y }))
	if !math.IsNaN(solution[0].Values[0]) || solver.Failures() != 0 {
		t.Errorf("%v with %d failures", solution[0].Values, solver.Failures())
	}
}

func BenchmarkPredatorAndPrey(b *testing.B) {
	solution, _ := Solve(b.Context(), predatorAndPrey(ir.Input(0, 1), ir.Input(1, 1), ir.Input(2, 1), ir.Input(3, 1)))
	evaluator := densitytest.EvaluatorOf(b, ir.Concat(solution...), []float64{0.55, 0.028, 0.8, 0.024})
	for b.Loop() {
		evaluator.Run()
	}
}
