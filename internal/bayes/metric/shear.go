package metric

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/vector"
)

// Transform is how a bounded parameter's value depends on its coordinate.
type Transform struct {
	Coordinate int
	// At is nil where that is not known.
	At func(x float64) (value, slope float64)
	// Groups is the number of effects of which the parameter is the scale, if they interact with others.
	Groups int
}

// shear moves the unbounded coordinates by direction × ψ(x), where x is a bounded parameter's coordinate and ψ is how
// far the parameter's curve is from its tangent at origin. Since x itself stays, the Jacobian determinant is 1.
type shear struct {
	Transform
	origin, value, slope float64
	direction            []float64
	steepness            float64 // ψ′ at the last position
}

func (b *shear) apply(x []float64) {
	value, slope := b.At(x[b.Coordinate])
	b.steepness = slope/b.slope - 1
	vector.AddScaled(x, (value-b.value)/b.slope-(x[b.Coordinate]-b.origin), b.direction)
}

// FitShears straightens ridges that are straight in a parameter's value but curved in its coordinate. For example, an
// intercept trades off linearly against a positive slope, and so along a curve against the slope's log.
//
// The centre must be a mode, the metric must be fitted to its curvature, and there must be a curve for every bounded
// coordinate. A shear is kept if it raises the density some way along its ridge. From then on the centre is a
// position before shearing.
func (m *Metric) FitShears(transforms []Transform) {
	// A shear is tried reach standard deviations to each side, where typical draws lie, and must gain leastGain in
	// log density over the two. That is a judgement: each shear that is kept adds two passes over x to every
	// gradient.
	const reach, leastGain = 1.5, 1.0
	dense := slices.DeleteFunc(slices.Clone(transforms), func(c Transform) bool { return c.Coordinate >= m.Dense() })
	if len(dense) == 0 || len(transforms) == m.Dimension() {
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
		b := shear{Transform: c, origin: m.Centre[c.Coordinate], direction: make([]float64, m.Dimension())}
		b.value, b.slope = c.At(b.origin)
		mat.Col(u[:m.Dense()], i, &ridges)
		m.apply(b.direction, u)
		for _, bounded := range transforms {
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
		m.shears = append(m.shears, b)
		if !(alongRidge() > straight+leastGain) {
			m.shears = m.shears[:len(m.shears)-1]
		}
	}
}
