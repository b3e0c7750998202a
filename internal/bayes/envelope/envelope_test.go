package envelope

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/ir"
)

func shapeOf(n int, first func(i int) int) *Shape {
	columns := make([]int32, n)
	for i := range columns {
		columns[i] = int32(first(i))
	}
	return New(columns)
}

func band(n, width int) *Shape { return shapeOf(n, func(i int) int { return max(0, i-width) }) }

// arrowhead is tridiagonal but for three full rows at the end.
func arrowhead(n int) *Shape {
	return shapeOf(n, func(i int) int {
		if i >= n-3 {
			return 0
		}
		return max(0, i-1)
	})
}

func shapes(n int, rng *rand.Rand) []*Shape {
	blocks := shapeOf(n, func(i int) int { return i - i%12 })
	ragged := shapeOf(n, func(i int) int { return rng.IntN(i + 1) })
	return []*Shape{Dense(n), band(n, 0), band(n, 2), arrowhead(n), blocks, ragged}
}

func normals(n int, rng *rand.Rand) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

// dominant is a matrix whose diagonal makes it positive definite.
func dominant(s *Shape, rng *rand.Rand) []float64 {
	a := normals(s.Len(), rng)
	for _, place := range s.Diagonal() {
		a[place] += 4 + 3*math.Sqrt(float64(s.Rows()))
	}
	return a
}

func unpack(s *Shape, values []float64) (lower *mat.Dense, symmetric *mat.SymDense) {
	lower, symmetric = mat.NewDense(s.Rows(), s.Rows(), nil), mat.NewSymDense(s.Rows(), nil)
	for j, column := range s.columns() {
		for _, e := range column {
			lower.Set(int(e.row), j, values[e.place])
			symmetric.SetSym(int(e.row), j, values[e.place])
		}
	}
	return lower, symmetric
}

func times(factors ...mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Product(factors...)
	return &product
}

func expectEqual(t *testing.T, name string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 1e-10) {
		t.Errorf("%s:\n%.4g\nwant\n%.4g", name, mat.Formatted(got), mat.Formatted(want))
	}
}

// weightedSum evaluates a random combination of e's rows.
func weightedSum(t testing.TB, e *ir.Expr, inputs []float64, rng *rand.Rand) *density.Evaluator {
	term := density.Term{Expr: e.Mul(ir.Column(normals(e.Len, rng))), Rows: e.Len}
	program, err := density.Compile(t.Context(), len(inputs), []density.Term{term}, nil)
	if err != nil {
		t.Fatal(err)
	}
	evaluator := program.NewEvaluator()
	copy(evaluator.Inputs, inputs)
	return evaluator
}

func expectGradient(t *testing.T, e *ir.Expr, inputs []float64, rng *rand.Rand) {
	t.Helper()
	const step = 1e-5
	evaluator := weightedSum(t, e, inputs, rng)
	if testing.AllocsPerRun(2, func() { evaluator.Run() }) != 0 {
		t.Errorf("%s allocates", e.Block.Name)
	}
	for i, got := range slices.Clone(evaluator.Gradient) {
		evaluator.Inputs[i] = inputs[i] + step
		above := evaluator.Run()
		evaluator.Inputs[i] = inputs[i] - step
		want := (above - evaluator.Run()) / (2 * step)
		evaluator.Inputs[i] = inputs[i]
		if !(math.Abs(got-want) <= 1e-5*(1+math.Abs(want))) {
			t.Fatalf("%s: slope %d is %g, want %g", e.Block.Name, i, got, want)
		}
	}
}

func TestValuesAgainstDenseAlgebra(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 4, 37} {
		for _, s := range shapes(n, rng) {
			a, x := dominant(s, rng), ir.Column(normals(n, rng))
			l := s.Cholesky(ir.Column(a))
			lower, _ := unpack(s, l.Values)
			_, symmetric := unpack(s, a)
			column := func(e *ir.Expr) mat.Matrix { return mat.NewDense(n, 1, e.Values) }
			expectEqual(t, "Cholesky", times(lower, lower.T()), symmetric)
			expectEqual(t, "Solve", times(lower, column(s.Solve(l, x))), column(x))
			expectEqual(t, "SolveTransposed", times(lower.T(), column(s.SolveTransposed(l, x))), column(x))
			expectEqual(t, "Times", column(s.Times(l, x)), times(lower, column(x)))
			expectEqual(t, "TimesTransposed", column(s.TimesTransposed(l, x)), times(lower.T(), column(x)))
			for _, inner := range shapes(n, rng) {
				g := normals(inner.Len(), rng)
				_, middle := unpack(inner, g)
				_, got := unpack(Dense(n), s.Congruence(l, inner, ir.Column(g)).Values)
				expectEqual(t, "Congruence", got, times(lower.T(), middle, lower))
			}
		}
	}
}

func TestGradients(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 4, 17} {
		for _, s := range shapes(n, rng) {
			a, l := dominant(s, rng), ir.Input(0, s.Len())
			expectGradient(t, s.Cholesky(l), a, rng)
			expectGradient(t, s.Congruence(l, s, l), a, rng)
			withVector := slices.Concat(a, normals(n, rng))
			for _, apply := range []func(l, x *ir.Expr) *ir.Expr{s.Solve, s.SolveTransposed, s.Times, s.TimesTransposed} {
				expectGradient(t, apply(l, ir.Input(s.Len(), n)), withVector, rng)
				expectGradient(t, apply(ir.Column(a), ir.Input(0, 1)), []float64{0.7}, rng)
				expectGradient(t, apply(l, ir.Number(2)), a, rng)
			}
			for _, inner := range shapes(n, rng) {
				e := s.Congruence(l, inner, ir.Input(s.Len(), inner.Len()))
				expectGradient(t, e, slices.Concat(a, normals(inner.Len(), rng)), rng)
			}
		}
	}
}

func TestIndefiniteIsNaN(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, s := range shapes(15, rng) {
		a := dominant(s, rng)
		a[s.Len()-1] = -1
		if l := s.Cholesky(ir.Column(a)).Values; !math.IsNaN(l[0]) || !math.IsNaN(l[s.Len()-1]) {
			t.Errorf("got %v", l)
		}
	}
}

func BenchmarkCholeskyCongruenceCholesky(b *testing.B) {
	const n = 94
	for name, inner := range map[string]*Shape{"diagonal": band(n, 0), "band": band(n, 3), "dense": Dense(n)} {
		b.Run(name, func(b *testing.B) {
			rng, s := rand.New(rand.NewPCG(7, 8)), Dense(n)
			e := s.Cholesky(s.Congruence(s.Cholesky(ir.Input(0, s.Len())), inner, ir.Input(s.Len(), inner.Len())))
			run(b, weightedSum(b, e, slices.Concat(dominant(s, rng), dominant(inner, rng)), rng))
		})
	}
}

func BenchmarkCholeskySolve(b *testing.B) {
	cases := map[string]*Shape{"tridiagonal": band(100_000, 1), "arrowhead": arrowhead(100_000), "dense": Dense(400)}
	for name, s := range cases {
		b.Run(name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(7, 8))
			run(b, weightedSum(b, s.Solve(s.Cholesky(ir.Input(0, s.Len())), ir.Number(1)), dominant(s, rng), rng))
		})
	}
}

func run(b *testing.B, evaluator *density.Evaluator) {
	for b.Loop() {
		if math.IsNaN(evaluator.Run()) {
			b.Fatal("not positive definite")
		}
	}
}
