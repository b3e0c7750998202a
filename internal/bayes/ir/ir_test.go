package ir_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
	"bayesd/internal/bayes/special"
)

type expr = *ir.Expr

func invLogit(x float64) float64   { return 1 / (1 + math.Exp(-x)) }
func phi(x float64) float64        { return math.Erfc(-x/math.Sqrt2) / 2 }
func invCloglog(x float64) float64 { return -math.Expm1(-math.Exp(x)) }

// unaries pairs each way to transform one expression with its plain meaning.
var unaries = []struct {
	name  string
	build func(expr) expr
	plain func(float64) float64
}{
	{"square", expr.Square, func(x float64) float64 { return x * x }},
	{"exp", expr.Exp, math.Exp},
	{"log", expr.Log, math.Log},
	{"neg", expr.Neg, func(x float64) float64 { return -x }},
	{"reciprocal", expr.Reciprocal, func(x float64) float64 { return 1 / x }},
	{"complement", expr.Complement, func(x float64) float64 { return 1 - x }},
	{"logit", expr.Logit, func(x float64) float64 { return math.Log(x / (1 - x)) }},
	{"abs", ir.Abs.Of, math.Abs},
	{"sqrt", ir.Sqrt.Of, math.Sqrt},
	{"log10", ir.Log10.Of, math.Log10},
	{"log1p", ir.Log1p.Of, math.Log1p},
	{"sin", ir.Sin.Of, math.Sin},
	{"cos", ir.Cos.Of, math.Cos},
	{"softplus", ir.Softplus.Of, func(x float64) float64 { return math.Log1p(math.Exp(x)) }},
	{"inv_logit", ir.InvLogit.Of, invLogit},
	{"inv_cloglog", ir.InvCloglog.Of, invCloglog},
	{"log_inv_cloglog", ir.LogInvCloglog.Of, func(x float64) float64 { return math.Log(invCloglog(x)) }},
	{"Phi", ir.Phi.Of, phi},
	{"log_Phi", ir.LogPhi.Of, func(x float64) float64 { return math.Log(phi(x)) }},
	{"log1m_exp", ir.Log1mExp.Of, func(x float64) float64 { return math.Log(-math.Expm1(x)) }},
	{"log_gamma", ir.LogGamma.Of, func(x float64) float64 {
		if x < 0 {
			return math.NaN()
		}
		return math.Log(math.Gamma(x))
	}},
}

var binaries = []struct {
	name  string
	build func(a, b expr) expr
	plain func(x, y float64) float64
}{
	{"+", expr.Add, func(x, y float64) float64 { return x + y }},
	{"-", expr.Sub, func(x, y float64) float64 { return x - y }},
	{"*", expr.Mul, func(x, y float64) float64 { return x * y }},
	{"/", expr.Div, func(x, y float64) float64 { return x / y }},
	{"^", expr.Pow, math.Pow},
}

var points = []float64{-30, -11, -2.5, -0.3, 0.02, 0.6, 1.7, 9.5, 30}

func TestValuesAndSlopes(t *testing.T) {
	a, b := ir.Input(0, 1), ir.Input(1, 1)
	check := func(name string, e, folded expr, want float64, inputs ...float64) {
		if !special.IsFinite(want) {
			return
		}
		got, constant := irtest.Value(e, 0, inputs), irtest.Value(folded, 0, nil)
		if !irtest.Near(got, want, 1e-13) || !irtest.Near(constant, want, 1e-13) {
			t.Errorf("%s%v = %v, or folded %v, want %v", name, inputs, got, constant, want)
		}
		irtest.CheckGradient(t, name, e, inputs)
	}
	for _, x := range points {
		for _, u := range unaries {
			check(u.name, u.build(a), u.build(ir.Number(x)), u.plain(x), x)
		}
		for _, op := range binaries {
			check(op.name, op.build(a, b), op.build(ir.Number(x), ir.Number(1.3)), op.plain(x, 1.3), x, 1.3)
		}
	}
}

// A log density may multiply a tiny value by a huge one, so kernels need relative accuracy.
func TestKernelsAgreeWithAt(t *testing.T) {
	xs := append([]float64{math.Inf(-1), -700, 0, 1e-300, 700}, points...)
	for _, u := range []*ir.Unary{ir.Exp, ir.Softplus, ir.Square, ir.Input(0, 1).Log().Unary} {
		values, slopes := make([]float64, len(xs)), make([]float64, len(xs))
		u.Column(values, slopes, xs)
		for i, x := range xs {
			value, slope := u.At(x)
			agree := func(got, want float64) bool { return got == want || math.Abs(got/want-1) < 1e-14 }
			if !math.IsNaN(value) && (!agree(values[i], value) || !agree(slopes[i], slope)) {
				t.Errorf("%s(%v) = %v, %v in a column and %v, %v alone", u.Name, x, values[i], slopes[i], value, slope)
			}
		}
	}
}

const rows = 3

// sample is a random expression with the values that plain arithmetic gives it.
type sample struct {
	expr  expr
	text  string
	plain [rows]float64
}

func generate(rng *rand.Rand, inputs [rows]float64, depth int) sample {
	if depth == 0 {
		switch k := []float64{-1, 0, 0.5, 1, 2, 2.7}[rng.IntN(6)]; rng.IntN(5) {
		case 0:
			return sample{ir.Number(k), fmt.Sprint(k), [rows]float64{k, k, k}}
		case 1:
			return sample{ir.Concat(ir.Input(1, 2), ir.Number(k)), "joined", [rows]float64{inputs[1], inputs[2], k}}
		}
		return sample{ir.Input(0, rows), "x", inputs}
	}
	s := generate(rng, inputs, depth-1)
	switch rng.IntN(8) {
	case 0:
		s = sample{s.expr.Gather([]int32{2, 0, 0}), s.text + "[2 0 0]", [rows]float64{s.plain[2], s.plain[0], s.plain[0]}}
	case 1, 2, 3:
		op := binaries[rng.IntN(len(binaries))]
		other := generate(rng, inputs, rng.IntN(depth))
		s.expr = op.build(s.expr, other.expr)
		s.text = "(" + s.text + op.name + other.text + ")"
		for i := range rows {
			s.plain[i] = op.plain(s.plain[i], other.plain[i])
			if math.IsNaN(other.plain[i]) {
				s.plain[i] = math.NaN()
			}
		}
	default:
		u := unaries[rng.IntN(len(unaries))]
		s.expr, s.text = u.build(s.expr), u.name+"("+s.text+")"
		for i := range rows {
			s.plain[i] = u.plain(s.plain[i])
		}
	}
	// Plain arithmetic is no judge once it has left a domain, or has come near to rounding to 0 or 1.
	for i, x := range s.plain {
		if size := math.Abs(x); !(size > 1e-4 && size < 1e3 && math.Abs(size-1) > 1e-4) {
			s.plain[i] = math.NaN()
		}
	}
	return s
}

func TestSimplificationsKeepValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		inputs := [rows]float64{rng.NormFloat64(), rng.Float64(), 3 * rng.Float64()}
		s := generate(rng, inputs, 1+rng.IntN(4))
		for row, want := range s.plain {
			if math.IsNaN(want) {
				continue
			}
			got := irtest.Value(s.expr, row, inputs[:])
			if !irtest.Near(got, want, 1e-8) || s.expr.NonNegative() && want < 0 {
				t.Fatalf("row %d of %s at %v is %v, want %v; NonNegative is %v",
					row, s.text, inputs, got, want, s.expr.NonNegative())
			}
		}
	}
}

func TestLogUndoesLinksWhereTheyRound(t *testing.T) {
	x := ir.Input(0, 1)
	const logPhiOfMinus50 = -1254.8313611394199
	for _, c := range []struct {
		name     string
		e        expr
		at, want float64
	}{
		{"exp", x.Exp().Scale(2), -800, math.Ln2 - 800},
		{"logit", ir.InvLogit.Of(x), -800, -800},
		{"1 − logit", ir.InvLogit.Of(x).Complement(), 800, -800},
		{"probit", ir.Phi.Of(x), -50, logPhiOfMinus50},
		{"1 − probit", ir.Phi.Of(x).Complement(), 50, logPhiOfMinus50},
		{"cloglog", ir.InvCloglog.Of(x), -800, -800},
		{"1 − cloglog", ir.InvCloglog.Of(x).Complement(), 10, -math.Exp(10)},
	} {
		if got := irtest.Value(c.e.Log(), 0, []float64{c.at}); !irtest.Near(got, c.want, 1e-14) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
		irtest.CheckGradient(t, c.name, c.e.Log(), []float64{c.at})
	}
}

func TestRequire(t *testing.T) {
	x := ir.Input(0, 1)
	if !x.Exp().Require().Is(0) {
		t.Error("a requirement that must hold was kept")
	}
	foreign := &ir.Unary{Name: "identity", At: func(x float64) (float64, float64) { return x, 1 }}
	for at, want := range map[float64]float64{-1: math.Inf(-1), 0: 0, 1: 0} {
		if got := irtest.Value(foreign.Of(x).Require(), 0, []float64{at}); got != want {
			t.Errorf("at %v: got %v, want %v", at, got, want)
		}
	}
}
