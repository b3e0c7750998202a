package metric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// leastCurvature is a floor on curvature, so that a ridge or a flat axis grows at most a thousandfold in one fit.
// Differences of gradients do not resolve much less, and the next fit goes on from there.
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
	// Wide takes twice as many too, a standard deviation apart, and so is not misled by a cusp at the centre.
	Wide
)

// FitCurvature rescales so that the log density's second derivatives at the centre are about
// those of a standard normal.
func (m *Metric) FitCurvature(rng *rand.Rand, probe Probe) Curvature {
	dense, n := m.Dense(), m.Dimension()
	p := m.newProber(probe)
	m.lowRank = lowRank{}
	p.evaluateCentre()
	rest := n - dense
	restChange := 1.0
	if rest > 0 {
		restChange = p.fitScales(rng)
		p.fitLowRank(rng)
		p.evaluateCentre()
	}
	if dense == 0 {
		return Curvature{restChange, true}
	}

	c := correction{scales: slices.Repeat([]float64{1}, rest), slopes: matrix(dense, rest)}
	// For each dense coordinate: its axis, −H times that axis, and its curvature while the others are held still.
	axes := matrix(dense, n)
	products := matrix(dense, n)
	conditional := make([]float64, dense)
	for k, axis := range axes {
		axis[k] = 1
		p.hessianProduct(products[k], axis)
		conditional[k] = math.Abs(products[k][k])
		if rest > 0 {
			p.alignWithRidge(axis, products[k])
			copy(c.slopes[k], axis[dense:])
		}
	}
	along := func(k, l int) float64 {
		return (vector.Dot(axes[k], products[l]) + vector.Dot(axes[l], products[k])) / 2
	}
	scales := make([]float64, dense)
	scaled := mat.NewSymDense(dense, nil)
	for k := range scales {
		own := along(k, k)
		size := p.damped(k, max(math.Abs(own), leastCurvature*conditional[k]))
		scales[k] = 1 / math.Sqrt(size)
		scaled.SetSym(k, k, math.Copysign(1, own))
		for l := range k {
			scaled.SetSym(k, l, along(k, l)*scales[k]*scales[l])
		}
	}
	factor, least := eigenPower(scaled, -0.5, leastCurvature)
	factor.Apply(func(k, _ int, v float64) float64 { return v * scales[k] }, factor)
	c.factor = factor
	return Curvature{max(m.compose(c), restChange), least > 0}
}

// NewDiagonal is New with each coordinate scaled by its own curvature over about a standard deviation. That misses the
// ridges, but cannot be far wrong, as a full fit can be where the density has cusps or is not concave.
func NewDiagonal(target Target, centre []float64, blocks []int, rng *rand.Rand) *Metric {
	// Rescaling stops once no scale changes by a factor of steady. The warm-up refines whatever is left.
	const mostRounds, steady = 8, 2
	m := New(target, centre, blocks)
	diagonal := New(target, centre, append(slices.Repeat([]int{1}, m.Dense()), blocks...))
	p := diagonal.newProber(Wide)
	p.evaluateCentre()
	for range mostRounds {
		if p.fitScales(rng) < steady {
			break
		}
	}
	for k, column := range m.columns {
		column[k] = diagonal.scales[k]
	}
	copy(m.scales, diagonal.scales[m.Dense():])
	return m
}

// prober takes differences of gradients about the centre.
type prober struct {
	*Metric
	probe              Probe
	density            float64
	gradient, u, moved []float64
}

func (m *Metric) newProber(probe Probe) *prober {
	n := m.Dimension()
	return &prober{Metric: m, probe: probe, gradient: make([]float64, n), u: make([]float64, n), moved: make([]float64, n)}
}

func (p *prober) evaluateCentre() {
	clear(p.u)
	p.density = p.Gradient(p.u, p.gradient)
}

// fitScales rescales the coordinates that are not dense, and returns the greatest factor. It moves a whole block at
// once, with random signs. That gives each coordinate's own curvature, exactly unless those of one block interact.
func (p *prober) fitScales(rng *rand.Rand) (change float64) {
	// Each further probe averages out more of the interactions within a block, and costs more gradients.
	const probes = 2
	n := p.Dimension()
	curvatures := make([]float64, n)
	direction := make([]float64, n)
	product := make([]float64, n)
	from := p.Dense()
	for _, size := range p.blocks {
		for range probes {
			for j := from; j < from+size; j++ {
				direction[j] = float64(2*rng.IntN(2) - 1)
			}
			p.hessianProduct(product, direction)
			vector.AddProduct(curvatures, product, direction)
		}
		for j := from; j < from+size; j++ {
			curvatures[j] = p.damped(j, math.Abs(curvatures[j])/probes)
			direction[j] = 0
		}
		from += size
	}
	change = 1
	for j, curvature := range curvatures[p.Dense():] {
		if scale := 1 / math.Sqrt(curvature); scale > 0 {
			p.scales[j] *= scale
			p.gradient[p.Dense()+j] *= scale
			change = max(change, scale, 1/scale)
		}
	}
	return change
}

// alignWithRidge tilts a dense axis so that the other coordinates follow it along the ridge, and updates product,
// which is −H·axis, to match. That is a linear system in the other coordinates' curvature, solved by conjugate
// gradients until what is left to gain is a small part of the axis's own curvature.
func (p *prober) alignWithRidge(axis, product []float64) {
	// Both values trade gradients spent here against correlation that is left for the warm-up to learn.
	const mostSteps, leastGain = 8, 0.1
	dense := p.Dense()
	move, moveProduct := make([]float64, len(axis)), make([]float64, len(axis))
	lastGain := math.Inf(1)
	for step := range mostSteps {
		gain := vector.Dot(product[dense:], product[dense:])
		if gain == 0 || !special.IsFinite(gain) || step > 0 && gain < leastGain*math.Abs(vector.Dot(axis, product)) {
			return
		}
		vector.Combine(move[dense:], 0, []float64{gain / lastGain, -1}, [][]float64{move[dense:], product[dense:]})
		length := norm(move)
		vector.Combine(moveProduct, 0, []float64{1 / length}, [][]float64{move})
		p.hessianProduct(moveProduct, slices.Clone(moveProduct))
		distance := gain / vector.Dot(move, moveProduct)
		if !(distance > 0 && special.IsFinite(distance)) {
			return
		}
		vector.AddScaled(axis, distance/length, move)
		vector.AddScaled(product, distance, moveProduct)
		lastGain = gain
	}
}

// damped raises a curvature where the density is steep but straight, as it is far above a scale's
// mode, so that a Newton step along that axis promises no more than the density has to gain.
func (p *prober) damped(axis int, curvature float64) float64 {
	floor := p.gradient[axis] / (2 + 2*math.Abs(p.density)) * p.gradient[axis]
	return cmp.Or(max(curvature, floor), leastCurvature)
}

// hessianProduct sets result to −H·direction, where H is the Hessian of the log density. The step shrinks until the
// density is nearly quadratic over it, which may take a while before the first fit: a slope on salaries moves in units
// of 1e-5.
func (p *prober) hessianProduct(result, direction []float64) {
	// Each attempt divides the step by 8, so together they span 36 orders of magnitude.
	const attempts = 40
	step := 1e-3
	tolerated := 1e-5 * (vector.Dot(direction, direction) + math.Abs(p.density))
	if p.probe == Wide {
		step = 1
		tolerated = 10 * vector.Dot(direction, direction)
	}
	isQuadratic := func(result []float64, step float64) bool {
		if !p.difference(result, direction, step) {
			return false
		}
		return math.Abs(vector.Dot(result, direction))*step*step <= tolerated
	}
	for range attempts {
		if isQuadratic(result, step) {
			if p.probe != Quick && isQuadratic(p.moved, -step) {
				vector.Combine(result, 0, []float64{0.5, 0.5}, [][]float64{result, p.moved})
			}
			return
		}
		step /= -8 // the density may be finite only on the other side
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
	return IsFinite(density, result)
}
