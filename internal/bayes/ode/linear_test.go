package ode

import (
	"math"
	"testing"

	"bayesd/internal/bayes/ir"
)

func TestLinearSystemsMatchClosedForms(t *testing.T) {
	times := []float64{0, 1e-6, 0.5, 3, 20, 300}
	for _, c := range []struct {
		name    string
		initial []float64
		rates   func(y exprs, time *ir.Expr) exprs
		last    func(t float64) float64 // of the states
	}{
		{"decay by 130 orders", []float64{1}, func(y exprs, _ *ir.Expr) exprs { return exprs{y[0].Neg()} },
			func(t float64) float64 { return math.Exp(-t) }},
		{"infusion", []float64{0}, func(y exprs, _ *ir.Expr) exprs { return exprs{y[0].Scale(-2).Plus(6)} },
			func(t float64) float64 { return -3 * math.Expm1(-2*t) }},
		{"oscillator", []float64{1, 0}, func(y exprs, _ *ir.Expr) exprs { return exprs{y[1].Neg(), y[0]} }, math.Sin},
		{"equal rates", []float64{1, 0, 0, 0}, func(y exprs, _ *ir.Expr) exprs {
			return exprs{y[0].Neg(), y[0].Sub(y[1]), y[1].Sub(y[2]), y[2].Sub(y[3])}
		}, func(t float64) float64 { return t * t * t / 6 * math.Exp(-t) }},
		{"stiff", []float64{1, 0}, func(y exprs, _ *ir.Expr) exprs {
			return exprs{y[0].Scale(-1e6), y[0].Scale(1e6).Sub(y[1].Scale(0.01))}
		}, func(t float64) float64 { return 1e6 / (1e6 - 0.01) * (math.Exp(-0.01*t) - math.Exp(-1e6*t)) }},
	} {
		solution, isLinear := SolveLinear(problem(c.initial, times, c.rates))
		if !isLinear {
			t.Fatalf("%s is not seen to be linear", c.name)
		}
		for i, time := range times {
			if got, want := solution[len(solution)-1].At(i), c.last(time); !(math.Abs(got-want) <= 1e-10*math.Abs(want)) {
				t.Errorf("%s at %v: %v, want %v", c.name, time, got, want)
			}
		}
	}
}

func TestOtherSystemsAreLeftToTheSolver(t *testing.T) {
	for name, rates := range map[string]func(y exprs, time *ir.Expr) exprs{
		"a square":           func(y exprs, _ *ir.Expr) exprs { return exprs{y[0].Square()} },
		"a rate that varies": func(y exprs, time *ir.Expr) exprs { return exprs{y[0].Mul(time)} },
		"a forcing":          func(y exprs, time *ir.Expr) exprs { return exprs{time.Sub(y[0])} },
	} {
		if _, isLinear := SolveLinear(problem([]float64{1}, []float64{1}, rates)); isLinear {
			t.Errorf("%s is taken for linear", name)
		}
	}
}
