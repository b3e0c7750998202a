package smooth

import (
	"math"

	"bayesd/internal/bayes/envelope"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// sampledPoints is the most points over which OmittedVariance averages.
const sampledPoints = 128

// Basis gives f[i] = Σ Weight[k][i] × g[Index[k][i]], over k. It is immutable.
type Basis struct {
	// Size is the length of g.
	Size int
	// Index and Weight are nil if f is g.
	Index  [][]int32
	Weight [][]float64

	kind     Kind
	period   float64                // 0 unless it is known
	distance func(i, j int) float64 // between two elements of g, for a Gaussian process
	factor   []float64              // L, for a Spline
	omitted  *correlationSum        // nil if exact
}

// NewBasis represents a function at one or more distinct points. A Gaussian process at more than most points is interpolated
// from a grid of at most that many knots. period is that of a Periodic function, or 0 if it is a parameter.
func NewBasis(kind Kind, points [][]float64, period float64, most int) *Basis {
	b := &Basis{kind: kind}
	if kind == Periodic {
		b.period = period
	}
	switch n := len(points[0]); {
	case kind == Spline:
		s := newSpline(points[0])
		b.Size, b.factor = splineSize, s.factor
		b.tabulate(n, func(i int) []term { return s.stencil(points[0][i]) })
	case n <= most:
		b.Size = n
		b.distance = func(i, j int) float64 { return math.Sqrt(squaredDistance(points, i, j)) }
	default:
		g := newGrid(points, b.period, most)
		b.Size, b.distance = g.size(), g.distance
		b.tabulate(n, func(i int) []term { return g.stencil(points, i) })
		b.omitted = omittedVariance(g, points)
	}
	return b
}

// term is an entry in a row of W.
type term struct {
	index  int
	weight float64
}

// tabulate sets W from its rows, which all have the same number of terms.
func (b *Basis) tabulate(rows int, stencil func(i int) []term) {
	for range stencil(0) {
		b.Index = append(b.Index, make([]int32, rows))
		b.Weight = append(b.Weight, make([]float64, rows))
	}
	for i := range rows {
		for k, t := range stencil(i) {
			b.Index[k][i], b.Weight[k][i] = int32(t.index), t.weight
		}
	}
}

// IsExact reports whether W g has the function's own distribution, rather than an interpolation's.
func (b *Basis) IsExact() bool { return b.omitted == nil }

// Factor is L, in the shape envelope.Dense(b.Size). An argument may be nil if the kind has none, as may a period that is known.
// A Spline's L is singular: centring leaves its last column 0.
func (b *Basis) Factor(length, period *ir.Expr) *ir.Expr {
	if b.kind == Spline {
		return ir.Column(b.factor)
	}
	if period == nil {
		period = ir.Number(b.period)
	}
	shape := envelope.Dense(b.Size)
	index := make([]int32, shape.Len())
	// The diagonal has place 0 to itself, for the jitter.
	distances := distinct{values: []float64{0}}
	for i := range b.Size {
		for j := range i {
			index[shape.Index(i, j)] = distances.place(b.distance(i, j))
		}
	}
	jitters := make([]float64, len(distances.values))
	jitters[0] = jitter
	correlations := b.kind.correlation(ir.Column(distances.values), length, period).Add(ir.Column(jitters))
	return shape.Cholesky(correlations.Whole().Gather(index))
}

// OmittedVariance is the mean of Var(f − W g)/sd² over a sample of the points. It is 0 if the basis is exact.
func (b *Basis) OmittedVariance(length, period float64) float64 {
	if b.IsExact() {
		return 0
	}
	if b.period > 0 {
		period = b.period
	}
	correlations := b.kind.correlation(ir.Column(b.omitted.distances.values), ir.Number(length), ir.Number(period))
	return max(0, vector.Dot(b.omitted.weights, correlations.Values))
}

// omittedVariance is the mean of k(x, x) − 2 Σ w[a] k(x, a) + Σ w[a] w[b] k(a, b), over the knots a and b around each x.
func omittedVariance(g grid, points [][]float64) *correlationSum {
	n := len(points[0])
	count := min(n, sampledPoints)
	share := 1 / float64(count)
	sum := &correlationSum{}
	sum.add(1, 0)
	for i := range count {
		if count < n {
			// Multiples of the golden ratio, unlike even steps, cannot fall in step with the knots.
			i = int(math.Mod(float64(i+1)*math.Phi, 1) * float64(n))
		}
		stencil := g.stencil(points, i)
		for _, a := range stencil {
			sum.add(-2*share*a.weight, g.distanceFrom(points, i, a.index))
			for _, b := range stencil {
				sum.add(share*a.weight*b.weight, g.distance(a.index, b.index))
			}
		}
	}
	return sum
}

// correlationSum is a weighted sum of the correlations at some distances.
type correlationSum struct {
	distances distinct
	weights   []float64
}

func (s *correlationSum) add(weight, distance float64) {
	place := s.distances.place(distance)
	if int(place) == len(s.weights) {
		s.weights = append(s.weights, 0)
	}
	s.weights[place] += weight
}

// distinct lists numbers in the order in which they first come.
type distinct struct {
	values []float64
	places map[float64]int32
}

func (d *distinct) place(x float64) int32 {
	if d.places == nil {
		d.places = map[float64]int32{}
	}
	place, isKnown := d.places[x]
	if !isKnown {
		place = int32(len(d.values))
		d.places[x] = place
		d.values = append(d.values, x)
	}
	return place
}
