package ir_test

import (
	"math"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

func TestAffineForms(t *testing.T) {
	x, b := ir.Input(0, 3), ir.Input(3, 1)
	inputs := []float64{2, 3, 5, 0.7}
	data := ir.Column([]float64{1, -2, 4, 8})
	index := []int32{2, 0, 0, 1}
	picked := x.Gather(index)
	for name, e := range map[string]*ir.Expr{
		"a line":            b.Exp().Add(picked.Mul(data).Mul(b)).Sub(picked),
		"a gathered line":   x.Mul(b).Plus(1).Gather([]int32{1, 2}).Gather([]int32{0, 0, 1, 0}).Mul(data),
		"one element":       x.Gather([]int32{1}).Mul(data),
		"no element at all": b.Mul(data),
	} {
		form, isAffine := e.AffineIn(x)
		if !isAffine {
			t.Fatalf("%s is affine", name)
		}
		for row := range e.Len {
			got := irtest.Value(form.Intercept, row, inputs)
			if form.Index != nil {
				got += irtest.Value(form.Slope, row, inputs) * inputs[form.Index[min(row, len(form.Index)-1)]]
			}
			if want := irtest.Value(e, row, inputs); !irtest.Near(got, want, 1e-14) {
				t.Errorf("%s in row %d: %v, want %v", name, row, got, want)
			}
		}
	}
	for name, e := range map[string]*ir.Expr{
		"a square":     picked.Mul(picked),
		"a function":   picked.Exp().Add(b),
		"two elements": picked.Sub(x.Gather([]int32{0, 1, 2, 2})),
	} {
		if _, isAffine := e.AffineIn(x); isAffine {
			t.Errorf("%s is not affine in one element", name)
		}
	}
}

func TestSubstitution(t *testing.T) {
	placeholder, other := ir.Input(0, 1), ir.Input(1, 1)
	e := ir.Substitution{placeholder: other.Exp()}.In(placeholder.Square().Mul(other))
	if got, want := irtest.Value(e, 0, []float64{100, 0.5}), 0.5*math.E; !irtest.Near(got, want, 1e-14) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// In a row whose data are 0 these do not depend on their parameters.
func TestAPowerOfZeroHasNoGradient(t *testing.T) {
	k, h, data := ir.Input(0, 1), ir.Input(1, 1), ir.Column([]float64{0, 2})
	for name, e := range map[string]*ir.Expr{
		"sqrt(k t)":        ir.Sqrt.Of(k.Mul(data).Exp().Plus(-1)),
		"(1 − e^(−kt))^h":  k.Mul(data).Neg().Exp().Complement().Pow(h),
		"1/(1 + (t/k)^−h)": data.Div(k).Pow(h.Neg()).Plus(1).Reciprocal(),
	} {
		if gradient := irtest.Gradient(e, 0, []float64{3, 0.4}); gradient[0] != 0 || gradient[1] != 0 {
			t.Errorf("%s: %v", name, gradient)
		}
	}
}
