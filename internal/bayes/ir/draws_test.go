package ir

import (
	"math"
	"slices"
	"testing"
)

func TestArithmeticOfDrawsIsThatOfData(t *testing.T) {
	x := slices.Repeat([]float64{0, 0.1, -3, 1e300, math.Inf(1), math.NaN(), 7}, 9)
	operands := [][]float64{x, slices.Concat(x[2:], x[:2]), {0}, {0.3}, {math.Inf(-1)}, {math.NaN()}}
	for name, op := range map[string]func(a, b *Expr) *Expr{"+": (*Expr).Add, "-": (*Expr).Sub, "*": (*Expr).Mul} {
		for _, a := range operands {
			for _, b := range operands {
				got, want := op(Draws(a), Draws(b)).Values, op(Column(a), Column(b)).Values
				if slices.Compare(got, want) != 0 {
					t.Errorf("%v %s %v = %v, want %v", a, name, b, got, want)
				}
			}
		}
	}
}
