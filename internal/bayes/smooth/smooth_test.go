package smooth

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/ir"
)

const testLength, testPeriod = 0.9, 1.3

var closedForms = []func(r float64) float64{
	SquaredExponential: func(r float64) float64 { return math.Exp(-r * r / 2) },
	Matern12:           func(r float64) float64 { return math.Exp(-r) },
	Matern32:           func(r float64) float64 { return (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r) },
	Matern52:           func(r float64) float64 { return (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r) },
	Periodic: func(r float64) float64 {
		return math.Exp(-2 * math.Pow(math.Sin(math.Pi*r*testLength/testPeriod)/testLength, 2))
	},
}

// scattered points lie far from 0, as dates do.
func scattered(dimensions, n int, extent float64) [][]float64 {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	points := newRows(dimensions, n)
	for _, x := range points {
		for i := range x {
			x[i] = 20_000 + extent*rng.Float64()
		}
	}
	return points
}

func expect(t *testing.T, kind Kind, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("kind %d: %s is %g, want %g", kind, name, got, want)
	}
}

// gram is W L Lᵀ Wᵀ.
func gram(b *Basis, n int) *mat.Dense {
	entries := b.Factor(ir.Number(testLength), ir.Number(testPeriod)).Values
	l, w := mat.NewDense(b.Size, b.Size, nil), mat.NewDense(n, b.Size, nil)
	for i := range b.Size {
		entries = entries[copy(l.RawRowView(i)[:i+1], entries):]
	}
	for i := range n {
		if b.Index == nil {
			w.Set(i, i, 1)
		}
		for k, index := range b.Index {
			w.RawRowView(i)[index[i]] += b.Weight[k][i]
		}
	}
	var product mat.Dense
	product.Product(w, l, l.T(), w.T())
	return &product
}

func TestCovariance(t *testing.T) {
	const n = 110
	flat := append(scattered(1, n, 3), make([]float64, n))
	for _, c := range []struct {
		kind              Kind
		points            [][]float64
		period, tolerance float64
	}{
		{SquaredExponential, scattered(2, n, 2), 0, 3e-3}, {SquaredExponential, scattered(3, n, 0.5), 0, 1e-3},
		{SquaredExponential, flat, 0, 1e-6}, {Matern12, flat, 0, 0.04}, {Matern32, flat, 0, 1e-4}, {Matern52, flat, 0, 1e-5},
		{Periodic, flat[:1], 0, 1e-3}, {Periodic, scattered(1, n, 50), testPeriod, 1e-4},
	} {
		for most, tolerance := range map[int]float64{n: 2e-8, 100: c.tolerance} {
			b := NewBasis(c.kind, c.points, c.period, most)
			if b.Size > most || b.IsExact() != (most == n) {
				t.Fatalf("%d knots of at most %d, exact: %t", b.Size, most, b.IsExact())
			}
			got := gram(b, n)
			for i := range n {
				for j := range n {
					r := math.Sqrt(squaredDistance(c.points, i, j)) / testLength
					expect(t, c.kind, "covariance", got.At(i, j), closedForms[c.kind](r), tolerance)
				}
			}
			expect(t, c.kind, "omitted variance", b.OmittedVariance(testLength, testPeriod), 0, tolerance)
		}
	}
}

func TestOmittedVarianceMidwayBetweenTwoKnots(t *testing.T) {
	got := NewBasis(Matern12, [][]float64{{0, 1, 2}}, 0, 2).OmittedVariance(1, 0)
	expect(t, Matern12, "omitted variance", got, (1.5-2*math.Exp(-1)+math.Exp(-2)/2)/3, 1e-12)
}

func TestFactorGradient(t *testing.T) {
	for kind := range Spline {
		for _, most := range []int{1, 5, 12} {
			l := NewBasis(kind, scattered(1, 12, 9), 0, most).Factor(ir.Input(0, 1), ir.Input(1, 1))
			program, err := density.Compile(t.Context(), 2, []density.Term{{Expr: l, Rows: l.Len}}, nil)
			if err != nil {
				t.Fatal(err)
			}
			e := program.NewEvaluator()
			at := func(length, period float64) float64 {
				e.Inputs[0], e.Inputs[1] = length, period
				return e.Run()
			}
			const h = 1e-6
			slopes := []float64{(at(0.3+h, 1.3) - at(0.3-h, 1.3)) / (2 * h), (at(0.3, 1.3+h) - at(0.3, 1.3-h)) / (2 * h)}
			at(0.3, 1.3)
			for k, want := range slopes {
				expect(t, kind, "slope", e.Gradient[k], want, 1e-4*(1+math.Abs(want)))
			}
		}
	}
}

func TestSplineIsCentredAndScaled(t *testing.T) {
	for _, n := range []int{1, 2, 3, 401} {
		x := make([]float64, n)
		for i := range x {
			x[i] = 20_000 + 7*float64(i)
		}
		covariance := gram(NewBasis(Spline, [][]float64{x}, 0, 10), n)
		expect(t, Spline, "variance of the mean", mat.Sum(covariance)/float64(n*n), 0, 1e-12)
		if n > 3 {
			expect(t, Spline, "mean square", mat.Trace(covariance)/float64(n), 1+25, 0.2)
		}
	}
}

func TestSplineReproducedAndLinearBeyondItsRange(t *testing.T) {
	fitted := scattered(1, 600, 1)
	s, rng := newSpline(fitted[0]), rand.New(rand.NewPCG(5, 6))
	wanted := []float64{20_000.3, 20_000.77, 20_001.5, 20_002, 20_002.5, 19_999}
	f := func(x float64) float64 {
		sum := 0.0
		for k, feature := range s.features([]float64{x}) {
			sum += feature[0] * math.Sin(float64(k*k+1))
		}
		return sum
	}
	out := make([]float64, len(wanted))
	w := NewExtender(Spline, fitted, [][]float64{wanted}, true).NewWorkspace()
	w.Draw(out, func(i int) float64 { return f(fitted[0][i]) }, 1, 0, 0, rng)
	for i, x := range wanted {
		expect(t, Spline, "value", out[i], f(x), 1e-3)
	}
	end := s.lower + s.extent
	expect(t, Spline, "slope beyond the end", f(end+1)-f(end), (f(end)-f(end-1e-5))/1e-5, 1e-2)
}

func TestDrawsAgainstDenseConditional(t *testing.T) {
	const given, drawn, draws, sd = 4, 36, 3000, 2.0
	rng := rand.New(rand.NewPCG(3, 4))
	wanted := scattered(1, drawn, 6)
	fitted := [][]float64{{20_000, 20_001.7, 20_003.3, 20_006}}
	values := []float64{1, -0.5, 0.25, -0.75}
	for kind := range Spline + 1 {
		joint := [][]float64{slices.Concat(fitted[0], wanted[0])}
		b := NewBasis(kind, joint, 0, given+drawn)
		if kind == Spline {
			b.factor = newSpline(fitted[0]).factor
		}
		k := gram(b, given+drawn)
		// A centred spline's last fitted value follows from the others.
		known := given
		if kind == Spline {
			known--
		}
		cross, prior := k.Slice(0, known, given, given+drawn), k.Slice(given, given+drawn, given, given+drawn)
		var weights, mean, conditional mat.Dense
		if err := weights.Solve(k.Slice(0, known, 0, known), cross); err != nil {
			t.Fatal(err)
		}
		mean.Mul(weights.T(), mat.NewDense(known, 1, values[:known]))
		conditional.Mul(weights.T(), cross)
		conditional.Sub(prior, &conditional)

		w := NewExtender(kind, fitted, wanted, true).NewWorkspace()
		check := func(fittedValue func(int) float64, mean, covariance mat.Matrix) {
			sample := mat.NewDense(draws, drawn, nil)
			for r := range draws {
				w.Draw(sample.RawRowView(r), fittedValue, sd, testLength, testPeriod, rng)
			}
			var got mat.SymDense
			stat.CovarianceMatrix(&got, sample, nil)
			for i := range drawn {
				margin := 5 * math.Sqrt(covariance.At(i, i)/draws)
				expect(t, kind, "mean", mat.Sum(sample.ColView(i))/draws, mean.At(i, 0), sd*margin+1e-6)
				for j := range drawn {
					tolerance := margin*math.Sqrt(2*covariance.At(j, j)) + 1e-6
					expect(t, kind, "covariance", got.At(i, j)/(sd*sd), covariance.At(i, j), tolerance)
				}
			}
		}
		check(func(i int) float64 { return values[i] }, &mean, &conditional)
		check(nil, mat.NewDense(drawn, 1, nil), prior)
	}
}

func TestManyPointsFollowTheFunction(t *testing.T) {
	fitted, wanted := scattered(1, 2000, 20), scattered(1, 700, 20)
	out, rng := make([]float64, 700), rand.New(rand.NewPCG(7, 8))
	f := func(x float64) float64 { return math.Sin(2 * math.Pi * x / 5) }
	for kind, tolerance := range []float64{0.03, 1, 0.1, 0.05, 0.03} {
		for _, isExact := range []bool{true, false} {
			w := NewExtender(Kind(kind), fitted, wanted, isExact).NewWorkspace()
			draw := func() { w.Draw(out, func(i int) float64 { return f(fitted[0][i]) }, 1, testLength, 5, rng) }
			expect(t, Kind(kind), "allocations", testing.AllocsPerRun(1, draw), 0, 0)
			for i, x := range wanted[0] {
				expect(t, Kind(kind), "value", out[i], f(x), tolerance)
			}
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for name, kind := range map[string]Kind{"squared exponential": SquaredExponential, "matern32": Matern32, "spline": Spline} {
		b.Run(name, func(b *testing.B) {
			w := NewExtender(kind, scattered(1, 1000, 10), scattered(1, 200, 12), true).NewWorkspace()
			out, rng := make([]float64, 200), rand.New(rand.NewPCG(7, 8))
			for b.Loop() {
				w.Draw(out, func(int) float64 { return 0 }, 1, 1, 0, rng)
			}
		})
	}
}
