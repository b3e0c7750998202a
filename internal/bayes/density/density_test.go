package density

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

// The inputs of generated expressions: a few scalars, and then a vector with an element for each group.
const (
	scalars = 4
	groups  = 5
	inputs  = scalars + groups
)

// generator makes expressions with the structure that the rewrites look for: repeated rows, zero weights,
// linear parts, squares, gathers and shared subexpressions.
type generator struct {
	*rand.Rand
	rows int
	made []*ir.Expr
}

func (g *generator) column(distinct int) *ir.Expr {
	values := make([]float64, g.rows)
	for i := range values {
		values[i] = g.NormFloat64()
		if distinct > 0 {
			values[i] = float64(g.IntN(distinct))
		}
	}
	return ir.Column(values)
}

func (g *generator) scalar() *ir.Expr {
	if g.IntN(4) == 0 {
		return ir.Input(scalars, groups).Gather([]int32{g.Int32N(groups)})
	}
	return ir.Input(g.IntN(scalars), 1)
}

func (g *generator) effects() *ir.Expr {
	vector := ir.Input(scalars, groups)
	switch g.IntN(4) {
	case 0:
		vector = vector.Mul(g.scalar()).Add(g.scalar()).Scatter([]int32{1, 0, 1, 3, 4}, groups)
	case 1:
		vector = ir.Concat(g.scalar(), ir.Number(0.5), vector.Gather([]int32{4, 0, 0})).Exp()
	}
	return vector.Gather(g.index(groups - 1)) // the last has no rows
}

func (g *generator) index(elements int32) []int32 {
	index := make([]int32, g.rows)
	for i := range index {
		index[i] = g.Int32N(elements)
	}
	return index
}

func (g *generator) linear() *ir.Expr {
	sum := g.column(g.IntN(3))
	for range 1 + g.IntN(3) {
		sum = sum.Add(g.scalar().Mul(g.column(g.IntN(3))))
	}
	if g.IntN(2) == 0 {
		sum = sum.Sub(g.effects())
	}
	if g.IntN(3) == 0 { // a crossed factor, or slopes by group
		sum = sum.Add(g.effects().Mul(g.column(g.IntN(2))).Mul(g.scalar()))
	}
	return sum
}

func (g *generator) expression(depth int) *ir.Expr {
	choices := []func() *ir.Expr{
		g.scalar, g.effects, g.linear,
		func() *ir.Expr { return g.column(g.IntN(4)) },
		func() *ir.Expr { return g.linear().Square().Mul(g.column(3)) },
		func() *ir.Expr {
			return ir.LogRising.Of(g.scalar().Exp(), g.column(1+g.IntN(9))).Mul(g.column(0))
		},
		func() *ir.Expr { return g.linear().Square().Mul(g.scalar()) },
	}
	if len(g.made) > 0 {
		choices = append(choices, func() *ir.Expr { return g.made[g.IntN(len(g.made))] })
	}
	if depth > 0 {
		inner := func() *ir.Expr { return g.expression(depth - 1) }
		choices = append(choices[len(choices)-3:],
			func() *ir.Expr { return inner().Add(inner()) },
			func() *ir.Expr { return inner().Sub(inner()) },
			func() *ir.Expr { return inner().Mul(inner()) },
			func() *ir.Expr { return inner().Mul(g.column(2)) },
			func() *ir.Expr { return inner().Div(inner().Square().Plus(1)) },
			func() *ir.Expr { return ir.Softplus.Of(inner()) },
			func() *ir.Expr { return ir.Sin.Of(inner()).Exp() },
			func() *ir.Expr { return ir.InvLogit.Of(inner()).Log() },
			func() *ir.Expr { return inner().Square().Plus(1).Pow(ir.Cos.Of(inner())) },
		)
	}
	e := choices[g.IntN(len(choices))]()
	g.made = append(g.made, e)
	return e
}

func compile(t testing.TB, count int, terms ...Term) *Program {
	t.Helper()
	p, err := Compile(t.Context(), count, terms, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRewritesKeepValueAndGradient(t *testing.T) {
	for seed := range uint64(600) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), rows: []int{1, 2, groups, 40, 40, tileRows + 1}[seed%6]}
		if g.rows > tileRows && seed > 150 {
			continue
		}
		terms := []Term{{g.expression(g.IntN(4)), g.rows}, {g.expression(g.IntN(2)), g.rows}}
		e := compile(t, inputs, terms...).NewEvaluator()
		for range 2 { // a second run must not see the first
			for i := range e.Inputs {
				e.Inputs[i] = g.NormFloat64() / 2
			}
			want, wantGradient, size := 0.0, make([]float64, inputs), 1.0
			for _, term := range terms {
				for row := range term.Rows {
					value := irtest.Value(term.Expr, row, e.Inputs)
					want, size = want+value, size+math.Abs(value)
					for i, slope := range irtest.Gradient(term.Expr, row, e.Inputs) {
						wantGradient[i], size = wantGradient[i]+slope, size+math.Abs(slope)
					}
				}
			}
			if got := e.Run(); !(math.Abs(got-want) <= 1e-11*size) {
				t.Fatalf("seed %d: density %v, want %v", seed, got, want)
			}
			for i, want := range wantGradient {
				if !(math.Abs(e.Gradient[i]-want) <= 1e-11*size) {
					t.Fatalf("seed %d: gradient %v, want %v", seed, e.Gradient, wantGradient)
				}
			}
		}
		if allocations := testing.AllocsPerRun(2, func() { e.Run() }); allocations > 0 {
			t.Fatalf("seed %d: a gradient allocates %v times", seed, allocations)
		}
	}
}

func TestCostDoesNotGrowWithRowsThatReduce(t *testing.T) {
	a, b := ir.Input(0, 1), ir.Input(1, 1)
	for name, build := range map[string]func(*generator) *ir.Expr{
		"least squares": func(g *generator) *ir.Expr { return g.column(0).Sub(a.Add(b.Mul(g.column(0)))).Square() },
		"least squares with effects": func(g *generator) *ir.Expr {
			return g.column(0).Sub(g.effects().Add(b.Mul(g.column(0)))).Square()
		},
		"least squares with slopes by group": func(g *generator) *ir.Expr {
			slopes := ir.Input(scalars, groups).Gather(g.index(groups))
			return g.column(0).Sub(slopes.Mul(g.column(0))).Square()
		},
		"linear": func(g *generator) *ir.Expr { return g.column(0).Mul(a.Add(b.Mul(g.column(0)))) },
		"few distinct predictors": func(g *generator) *ir.Expr {
			return g.column(0).Mul(ir.InvLogit.Of(a.Add(b.Mul(g.column(3)))).Log())
		},
	} {
		g := &generator{Rand: rand.New(rand.NewPCG(2, 2)), rows: 10_000}
		if cost := compile(t, inputs, Term{build(g), g.rows}).Cost(); cost > 100 {
			t.Errorf("%s: a gradient over %d rows takes %d operations", name, g.rows, cost)
		}
	}
}

// Residuals of ±1 on values near 1e9: expanding the squares would lose every digit.
func TestSquaresKeepTheirDigitsFarFromZero(t *testing.T) {
	const rows = 3000
	x, y := make([]float64, rows), make([]float64, rows)
	for i := range x {
		x[i] = 1e9 + float64(i)
		y[i] = 2*x[i] + float64(1-2*(i%2))
	}
	e := compile(t, 1, Term{ir.Column(y).Sub(ir.Input(0, 1).Mul(ir.Column(x))).Square(), rows}).NewEvaluator()
	e.Inputs[0] = 2
	if got := e.Run(); !(math.Abs(got-rows) <= 1e-6) {
		t.Errorf("the sum of squares is %v, want %v", got, rows)
	}
}

// Each row is u[i] + v[j] ± 1. The evaluator goes to and fro between values near 0 and near 1e9, at which the residuals are the same.
func TestCrossedSquaresKeepTheirDigitsFarFromZero(t *testing.T) {
	const rows, side = 4000, 10
	g := &generator{Rand: rand.New(rand.NewPCG(4, 4)), rows: rows}
	first, second, y := g.index(side), g.index(side), make([]float64, rows)
	for i := range y {
		y[i] = float64(first[i]+2*second[i]) + float64(1-2*(i%2))
	}
	x := g.column(0) // its slopes are 0, but it keeps the rows from being merged
	residual := ir.Column(y).Sub(ir.Input(0, side).Gather(first)).Sub(ir.Input(side, side).Gather(second))
	p := compile(t, 3*side, Term{residual.Add(ir.Input(2*side, side).Gather(first).Mul(x)).Square(), rows})
	if p.Cost() > rows/2 {
		t.Fatalf("a gradient takes %d operations", p.Cost())
	}
	e := p.NewEvaluator()
	for _, shift := range []float64{0, 1e9, 1e9 + 1, 3, -1e9} {
		for j := range side {
			e.Inputs[j], e.Inputs[side+j] = float64(j)+shift, float64(2*j)-shift
		}
		if got := e.Run(); !(math.Abs(got-rows) <= 1e-6) {
			t.Errorf("shifted by %v, the sum of squares is %v, want %v", shift, got, rows)
		}
	}
}

func TestARowOfNoWeightMayBeInfinite(t *testing.T) {
	rate := ir.Input(0, 1).Square().Mul(ir.Column([]float64{0, 2, 3}))
	for _, log := range []*ir.Expr{rate.Log(), rate.Add(ir.Input(0, 1).Mul(ir.Column([]float64{0, 1, 1}))).Log()} {
		e := compile(t, 1, Term{ir.Column([]float64{0, 1, 1}).Mul(log), 3}).NewEvaluator()
		e.Inputs[0] = 1
		got := e.Run()
		want := irtest.Value(log, 1, e.Inputs) + irtest.Value(log, 2, e.Inputs)
		if !irtest.Near(got, want, 1e-14) || math.IsNaN(e.Gradient[0]) {
			t.Errorf("density %v with gradient %v, want %v", got, e.Gradient, want)
		}
	}
}

func BenchmarkLogisticGradient(b *testing.B) {
	const rows, predictors = 3000, 4
	g := &generator{Rand: rand.New(rand.NewPCG(3, 3)), rows: rows}
	eta := ir.Input(0, 1)
	for k := range predictors {
		eta = eta.Add(ir.Input(1+k, 1).Mul(g.column(0)))
	}
	y, p := g.column(2), ir.InvLogit.Of(eta)
	e := compile(b, 1+predictors, Term{y.Mul(p.Log()).Add(y.Complement().Mul(p.Complement().Log())), rows}).NewEvaluator()
	for i := range e.Inputs {
		e.Inputs[i] = g.NormFloat64()
	}
	b.ReportAllocs()
	for b.Loop() {
		e.Run()
	}
}
