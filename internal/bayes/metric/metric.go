// Package metric takes a log density, and gives a change of variables under which it looks like a standard normal, so
// that optimisers and samplers need no scaling of their own. It does the job of a mass matrix.
//
// The change is x = centre + F u, where F has an arrow's shape: a few leading coordinates, the dense ones, may move
// every other, and each of the rest moves only itself. With every coordinate dense that is a dense metric. In a
// multilevel model the population's parameters are dense and the groups' effects are not, which captures their
// correlations with the population at a cost linear in the number of groups.
//
//   - metric.go has the change of variables, and the gradient through it.
//   - curvature.go fits F to the second derivatives at a point, before any sampling.
//   - lowrank.go stretches a few directions among the coordinates that are not dense.
//   - shear.go adds a nonlinear step, which straightens ridges that a log or logit transform has curved.
//   - skew.go adds another, which evens out the two tails of a bounded parameter's coordinate.
//   - tails.go measures how far the tails still are from a normal's.
//   - draws.go refits F to draws and their gradients, during the warm-up.
package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Target is a log density.
type Target interface {
	// Gradient returns the log density at x and fills gradient. Any value that is not finite
	// means that x is impossible.
	Gradient(x, gradient []float64) float64
}

// Metric is a target seen through the change of variables. It is a Target of u.
type Metric struct {
	// Target may be replaced by another of the same coordinates.
	Target Target
	// Centre is the x at which u is 0. The owner may move it.
	Centre []float64
	// Auxiliary is how many of the last blocks are no part of the model, and so are left out of the low-rank
	// correction.
	Auxiliary int

	columns [][]float64 // F's, for the dense coordinates
	scales  []float64   // F's diagonal, for the rest
	blocks  []int
	lowRank lowRank
	skews   []skew
	shears  []shear
	x, g    []float64
}

// New starts from the identity at centre. The last coordinates form blocks of the given sizes, within each of
// which they hardly interact, as the elements of one vector of effects do not. Those before are dense.
func New(target Target, centre []float64, blocks []int) *Metric {
	n := len(centre)
	dense := n
	for _, size := range blocks {
		dense -= size
	}
	m := &Metric{Target: target, Centre: slices.Clone(centre), blocks: blocks}
	m.x, m.g = make([]float64, n), make([]float64, n)
	m.columns = matrix(dense, n)
	m.scales = slices.Repeat([]float64{1}, n-dense)
	for k, column := range m.columns {
		column[k] = 1
	}
	return m
}

// CopyFor is a copy of m for another target, without its auxiliary blocks, its skews and its shears.
func (m *Metric) CopyFor(target Target) *Metric {
	blocks := m.blocks[:len(m.blocks)-m.Auxiliary]
	dimension := m.Dense()
	for _, size := range blocks {
		dimension += size
	}
	copied := New(target, m.Centre[:dimension], blocks)
	copied.lowRank = m.lowRank
	copy(copied.scales, m.scales)
	for k, column := range copied.columns {
		copy(column, m.columns[k])
	}
	return copied
}

// SD is the standard deviation of a coordinate of x, if u is a standard normal.
func (m *Metric) SD(coordinate int) float64 {
	variance := 0.0
	if j := coordinate - m.Dense(); j >= 0 {
		variance = m.scales[j] * m.scales[j]
	}
	for _, column := range m.columns {
		variance += column[coordinate] * column[coordinate]
	}
	return math.Sqrt(variance)
}

// ridge is the u of length 1 that moves a dense coordinate furthest. The others follow it as they do on average.
func (m *Metric) ridge(coordinate int) []float64 {
	u, sd := make([]float64, m.Dimension()), m.SD(coordinate)
	for k, column := range m.columns {
		u[k] = column[coordinate] / sd
	}
	return u
}

// matrix returns count slices of the given length, in one allocation.
func matrix(count, length int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, count*length), max(length, 1)))
}

// Dimension is the length of x and of u.
func (m *Metric) Dimension() int { return len(m.Centre) }

// Dense is the number of dense coordinates.
func (m *Metric) Dense() int { return len(m.columns) }

// apply sets x to F u.
func (m *Metric) apply(x, u []float64) {
	dense := m.Dense()
	vector.Combine(x, 0, u[:dense], m.columns)
	if len(m.scales) > 0 {
		vector.AddProduct(x[dense:], m.scales, u[dense:])
		m.lowRank.add(x[dense:], u[dense:])
	}
}

// Position is the x at u. It is valid until the next call of any method.
func (m *Metric) Position(u []float64) []float64 {
	m.apply(m.x, u)
	vector.AddScaled(m.x, 1, m.Centre)
	for i := range m.skews {
		m.skews[i].apply(m.x)
	}
	for i := range m.shears {
		m.shears[i].apply(m.x)
	}
	return m.x
}

// Gradient returns the target's log density at u, and fills the gradient with respect to u.
func (m *Metric) Gradient(u, gradient []float64) float64 {
	density := m.Target.Gradient(m.Position(u), m.g)
	dense := m.Dense()
	for i := range m.shears {
		b := &m.shears[i]
		m.g[b.Coordinate] += b.steepness * vector.Dot(b.direction, m.g)
	}
	if len(m.skews) > 0 {
		jacobian := 1.0
		for i := range slices.Backward(m.skews) {
			m.skews[i].pullBack(m.g)
			jacobian *= m.skews[i].steepness
		}
		density += math.Log(jacobian)
	}
	vector.Dots(gradient[:dense], m.g, m.columns)
	if len(m.scales) > 0 {
		vector.Mul(gradient[dense:], m.scales, m.g[dense:])
		m.lowRank.pullBack(gradient[dense:], m.g[dense:])
	}
	return density
}

// Recentre makes u the origin, and so sets it to 0.
func (m *Metric) Recentre(u []float64) {
	m.apply(m.x, u)
	vector.AddScaled(m.Centre, 1, m.x)
	clear(u)
}

// LogVolume is half the log determinant of the covariance of some coordinates of x, if u is a standard normal. Those
// that are not dense count by their own scales.
func (m *Metric) LogVolume(coordinates []int) (volume float64) {
	var rows []float64
	for _, j := range coordinates {
		if j >= m.Dense() {
			volume += math.Log(m.scales[j-m.Dense()])
			continue
		}
		for _, column := range m.columns {
			rows = append(rows, column[j])
		}
	}
	if rows == nil {
		return volume
	}
	// The covariance itself would square the condition number.
	var lq mat.LQ
	var triangle mat.Dense
	lq.Factorize(mat.NewDense(len(rows)/m.Dense(), m.Dense(), rows))
	lq.LTo(&triangle)
	for k := range len(rows) / m.Dense() {
		volume += math.Log(math.Abs(triangle.At(k, k)))
	}
	return volume
}

// correction is a further change of variables of the same shape, in terms of u:
//
//	u_dense = factor·v_dense,   u_rest = slopes·u_dense + scales·v_rest.
type correction struct {
	factor *mat.Dense  // nil if no coordinate is dense
	slopes [][]float64 // by dense coordinate
	scales []float64
}

// compose applies a correction, unless it is not finite. It returns the greatest factor by which
// any axis grew or shrank.
func (m *Metric) compose(c correction) (change float64) {
	dense, n := m.Dense(), m.Dimension()
	columns := matrix(dense, n)
	u := make([]float64, n)
	change = 1
	for k, column := range columns {
		mat.Col(u[:dense], k, c.factor)
		vector.Combine(u[dense:], 0, u[:len(c.slopes)], c.slopes)
		m.apply(column, u)
		if !special.IsFinite(vector.Sum(column)) {
			return math.Inf(1)
		}
		length := math.Sqrt(vector.Dot(u[:dense], u))
		change = max(change, length, 1/length)
	}
	for _, scale := range c.scales {
		change = max(change, scale, 1/scale)
	}
	if !special.IsFinite(change) {
		return math.Inf(1)
	}
	m.columns = columns
	vector.Mul(m.scales, m.scales, c.scales)
	return change
}

// IsFinite reports whether a log density and its gradient are finite.
func IsFinite(density float64, gradient []float64) bool {
	return special.IsFinite(density) && special.IsFinite(vector.Sum(gradient))
}

// eigenPower returns V Λ^power for a symmetric matrix V Λ Vᵀ, with each eigenvalue taken as at least
// floor in size, and the least eigenvalue. The result is NaN if the matrix is not finite.
func eigenPower(symmetric mat.Symmetric, power, floor float64) (factor *mat.Dense, least float64) {
	n := symmetric.SymmetricDim()
	var eigen mat.EigenSym
	if !special.IsFinite(mat.Sum(symmetric)) || !eigen.Factorize(symmetric, true) {
		return mat.NewDense(n, n, slices.Repeat([]float64{math.NaN()}, n*n)), math.NaN()
	}
	values := eigen.Values(nil)
	least = values[0]
	for k, value := range values {
		values[k] = math.Pow(max(math.Abs(value), floor), power)
	}
	factor = new(mat.Dense)
	eigen.VectorsTo(factor)
	factor.Apply(func(_, k int, v float64) float64 { return v * values[k] }, factor)
	return factor, least
}
