package metric

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/vector"
)

// Curve is how a bounded parameter's value depends on its coordinate.
type Curve struct {
	Coordinate int
	// At is nil where that is not known.
	At func(x float64) (value, slope float64)
}

// bend moves the unbounded coordinates by direction × ψ(x), where x is a bounded parameter's coordinate and ψ
// is how far the parameter's curve is from its tangent at origin. Since x itself stays, no volume changes.
type bend struct {
	Curve
	origin, value, slope float64
	direction            []float64
	steepness            float64 // ψ′ at the last position
}

func (b *bend) apply(x []float64) {
	value, slope := b.At(x[b.Coordinate])
	b.steepness = slope/b.slope - 1
	vector.AddScaled(x, (value-b.value)/b.slope-(x[b.Coordinate]-b.origin), b.direction)
}

// FitBends straightens ridges that are straight in a parameter's value but curved in its coordinate, as that of an
// intercept with a positive slope is in the slope's log. The centre must be a mode, the metric fitted to its
// curvature, and the curves those of every bounded coordinate. A bend is kept if it raises the density some way
// along its ridge. From then on the centre is a position before bending.
func (m *Metric) FitBends(curves []Curve) {
	const reach, leastGain = 1.5, 1.0
	dense := slices.DeleteFunc(slices.Clone(curves), func(c Curve) bool { return c.Coordinate >= m.Dense() })
	if len(dense) == 0 || len(curves) == m.Dimension() {
		return
	}
	// The shortest u that moves one bounded coordinate by 1 and no other is along that coordinate's ridge.
	rows := mat.NewDense(len(dense), m.Dense(), nil)
	for i, c := range dense {
		for k, column := range m.columns {
			rows.Set(i, k, column[c.Coordinate])
		}
	}
	var ridges mat.Dense
	if ridges.Solve(rows, mat.NewDiagDense(len(dense), slices.Repeat([]float64{1}, len(dense)))) != nil {
		return
	}
	u, gradient := make([]float64, m.Dimension()), make([]float64, m.Dimension())
	for i, c := range dense {
		if c.At == nil {
			continue
		}
		b := bend{Curve: c, origin: m.Centre[c.Coordinate], direction: make([]float64, m.Dimension())}
		b.value, b.slope = c.At(b.origin)
		mat.Col(u[:m.Dense()], i, &ridges)
		m.apply(b.direction, u)
		for _, bounded := range curves {
			b.direction[bounded.Coordinate] = 0
		}
		alongRidge := func() (sum float64) {
			for range 2 {
				vector.Combine(u, 0, []float64{-reach / mat.Norm(mat.NewVecDense(len(u), u), 2)}, [][]float64{u})
				sum += m.Gradient(u, gradient)
			}
			return sum
		}
		straight := alongRidge()
		m.bends = append(m.bends, b)
		if !(alongRidge() > straight+leastGain) {
			m.bends = m.bends[:len(m.bends)-1]
		}
	}
}
