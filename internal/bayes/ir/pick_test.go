package ir_test

import (
	"math"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

func TestPick(t *testing.T) {
	index := []float64{1, 0, 2, -1, 0.5, math.NaN()}
	options := []*ir.Expr{ir.Input(1, 1), ir.Number(7)}
	for row, x := range index {
		want, exists := map[float64]float64{0: 5, 1: 7}[x]
		for _, e := range []*ir.Expr{ir.Number(x), ir.Column(index), ir.Input(0, 1)} {
			got := irtest.Value(ir.Pick(e, options...), row, []float64{x, 5})
			if exists && got != want || !exists && !math.IsNaN(got) {
				t.Errorf("option %v is %v", x, got)
			}
		}
	}
}

func TestLogSumExpOfConstants(t *testing.T) {
	never := math.Inf(-1)
	a, b := []float64{never, never, 800, 0, math.Inf(1)}, []float64{never, 2, 800, -900, 1}
	for _, constant := range []func([]float64) *ir.Expr{ir.Column, ir.Draws} {
		got := ir.LogSumExp(constant(a), ir.Number(never), constant(b))
		for row, want := range []float64{never, 2, 800 + math.Ln2, 0, math.Inf(1)} {
			if !irtest.Near(got.At(row), want, 1e-14) {
				t.Errorf("row %d is %v, want %v", row, got.At(row), want)
			}
		}
	}
}
