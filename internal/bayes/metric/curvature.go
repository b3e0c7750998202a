package metric

import (
	"cmp"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// leastCurvature bounds how fast a ridge, or an axis with no curvature, may grow in one fit: a thousandfold.
// Differences of
// gradients do not resolve much less, and the next fit goes on from there.
const leastCurvature = 1e-6

// Curvature is what FitCurvature found.
type Curvature struct {
	// Change is the greatest factor by which an axis grew or shrank.
	Change float64
	// Concave reports whether the log density curves down in every dense direction.
	Concave bool
}

// Probe is how second derivatives are measured, by differences of gradients.
type Probe uint8

const (
	// Quick takes one or two gradients for each dense coordinate, and two for each block.
	Quick Probe = iota
	// Precise takes twice as many, for six digits.
	Precise
	// Wide takes twice as many too, a standard deviation apart, and so sees through cusps.
	Wide
)

// FitCurvature rescales so that the log density's second derivatives at the centre are about
// those of a standard normal.
func (m *Metric) FitCurvature(rng *rand.Rand, probe Probe) Curvature {
	dense, n := m.Dense(), m.Dimension()
	p := prober{Metric: m, probe: probe, gradient: make([]float64, n), u: make([]float64, n), moved: make([]float64, n)}
	p.density = m.Gradient(p.u, p.gradient)
	rest := p.restCurvatures(rng)
	c := correction{scales: make([]float64, len(rest)), slopes: matrix(dense, len(rest))}
	for j, curvature := range rest {
		c.scales[j] = 1 / math.Sqrt(curvature)
	}
	if dense == 0 {
		return Curvature{m.compose(c), true}
	}

	axes, bends, unaided := matrix(dense, n), matrix(dense, n), make([]float64, dense)
	for k, axis := range axes {
		axis[k] = 1
		p.bend(bends[k], axis)
		if unaided[k] = math.Abs(bends[k][k]); len(rest) > 0 {
			p.follow(axis, bends[k], rest)
			copy(c.slopes[k], axis[dense:])
		}
	}
	along := func(k, l int) float64 { return (vector.Dot(axes[k], bends[l]) + vector.Dot(axes[l], bends[k])) / 2 }
	scales, scaled := make([]float64, dense), mat.NewSymDense(dense, nil)
	for k := range scales {
		own := along(k, k)
		size := p.damped(k, max(math.Abs(own), leastCurvature*unaided[k]))
		scales[k] = 1 / math.Sqrt(size)
		scaled.SetSym(k, k, math.Copysign(1, own))
		for l := range k {
			scaled.SetSym(k, l, along(k, l)*scales[k]*scales[l])
		}
	}
	factor, least := eigenPower(scaled, -0.5, leastCurvature)
	factor.Apply(func(k, _ int, v float64) float64 { return v * scales[k] }, factor)
	c.factor = factor
	return Curvature{m.compose(c), least > 0}
}

// prober takes differences of gradients about the centre.
type prober struct {
	*Metric
	probe              Probe
	density            float64
	gradient, u, moved []float64
}

// restCurvatures moves a whole block at once, with random signs. That gives each coordinate's own
// curvature, exactly unless those of one block interact.
func (p *prober) restCurvatures(rng *rand.Rand) []float64 {
	const probes = 2
	n := p.Dimension()
	curvatures, direction, bend := make([]float64, n), make([]float64, n), make([]float64, n)
	from := p.Dense()
	for _, size := range p.blocks {
		for range probes {
			for j := from; j < from+size; j++ {
				direction[j] = float64(2*rng.IntN(2) - 1)
			}
			p.bend(bend, direction)
			vector.AddProduct(curvatures, bend, direction)
		}
		for j := from; j < from+size; j++ {
			curvatures[j], direction[j] = p.damped(j, math.Abs(curvatures[j])/probes), 0
		}
		from += size
	}
	return curvatures[p.Dense():]
}

// follow tilts a dense axis so that the rest follow it along the ridge, and updates its bend to match. Each
// would follow by its own curvature alone, but together they may overshoot, so the whole move is scaled to suit.
func (p *prober) follow(axis, bend, rest []float64) {
	dense := p.Dense()
	move, moveBend := make([]float64, len(axis)), make([]float64, len(axis))
	for j, curvature := range rest {
		move[dense+j] = -bend[dense+j] / curvature
	}
	length := math.Sqrt(vector.Dot(move, move))
	if length == 0 || !special.IsFinite(length) {
		return
	}
	vector.Combine(move, 0, []float64{1 / length}, [][]float64{move})
	p.bend(moveBend, move)
	if distance := -vector.Dot(move, bend) / vector.Dot(move, moveBend); distance > 0 && special.IsFinite(distance) {
		vector.AddScaled(axis, distance, move)
		vector.AddScaled(bend, distance, moveBend)
	}
}

// damped raises a curvature where the density is steep but straight, as it is far above a scale's
// mode, so that a Newton step along that axis promises no more than the density has to gain.
func (p *prober) damped(axis int, curvature float64) float64 {
	return cmp.Or(max(curvature, p.gradient[axis]/(2+2*math.Abs(p.density))*p.gradient[axis]), leastCurvature)
}

// bend sets result to −H·direction. The step shrinks until the density is nearly quadratic over it,
// which may take a while before the first fit: a slope on salaries moves in units of 1e-5.
func (p *prober) bend(result, direction []float64) {
	const attempts = 40
	step, tolerated := 1e-3, 1e-5*(vector.Dot(direction, direction)+math.Abs(p.density))
	if p.probe == Wide {
		step, tolerated = 1, 10*vector.Dot(direction, direction)
	}
	isGentle := func(result []float64, step float64) bool {
		return p.difference(result, direction, step) && math.Abs(vector.Dot(result, direction))*step*step <= tolerated
	}
	for range attempts {
		if isGentle(result, step) {
			if p.probe != Quick && isGentle(p.moved, -step) {
				vector.Combine(result, 0, []float64{0.5, 0.5}, [][]float64{result, p.moved})
			}
			return
		}
		step /= -8 // the other side may be the possible one
	}
	clear(result)
}

func (p *prober) difference(result, direction []float64, step float64) bool {
	for j := range p.u {
		p.u[j] = step * direction[j]
	}
	density := p.Gradient(p.u, result)
	for j := range result {
		result[j] = (p.gradient[j] - result[j]) / step
	}
	return IsPossible(density, result)
}
