package metric

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/vector"
)

// leastCurvature bounds how fast an axis may grow in one fit: a thousandfold. Differences of
// gradients do not resolve much less, and the next fit goes on from there.
const leastCurvature = 1e-6

// Curvature is what FitCurvature found.
type Curvature struct {
	// Change is the greatest factor by which an axis grew or shrank.
	Change float64
	// Concave reports whether the log density curves down in every dense direction.
	Concave bool
}

// FitCurvature rescales so that the log density's second derivatives at the centre are about
// those of a standard normal. It takes a gradient for each dense coordinate, or two if precise,
// and two more for all the rest.
func (m *Metric) FitCurvature(rng *rand.Rand, precise bool) Curvature {
	dense, n := m.Dense(), m.Dimension()
	p := prober{Metric: m, precise: precise, gradient: make([]float64, n), u: make([]float64, n), moved: make([]float64, n)}
	p.density = m.Gradient(p.u, p.gradient)
	direction := make([]float64, n)

	// Random signs give each of the rest its own curvature, and its neighbours' in quadrature.
	rest := make([]float64, n-dense)
	if len(rest) > 0 {
		const probes = 2
		bend := make([]float64, n)
		for range probes {
			for j := range rest {
				direction[dense+j] = float64(2*rng.IntN(2) - 1)
			}
			p.bend(bend, direction)
			vector.AddProduct(rest, bend[dense:], bend[dense:])
		}
		for j := range rest {
			rest[j] = p.damped(dense+j, math.Sqrt(rest[j]/probes))
		}
	}
	c := correction{scales: make([]float64, len(rest))}
	for j, curvature := range rest {
		c.scales[j] = 1 / math.Sqrt(curvature)
	}
	if dense == 0 {
		return Curvature{m.compose(c), true}
	}

	bends := matrix(dense, n)
	for k, bend := range bends {
		clear(direction)
		direction[k] = 1
		p.bend(bend, direction)
	}
	c.slopes = matrix(dense, len(rest))
	for k, slope := range c.slopes {
		for j := range slope {
			slope[j] = -bends[k][dense+j] / rest[j]
		}
	}
	// The Schur complement is the curvature along the dense axes once the rest follow them.
	schur := func(k, l int) float64 {
		curvature := (bends[k][l] + bends[l][k]) / 2
		if len(rest) > 0 {
			curvature += vector.Dot(c.slopes[k], bends[l][dense:])
		}
		return curvature
	}
	scales, scaled := make([]float64, dense), mat.NewSymDense(dense, nil)
	for k := range scales {
		own := schur(k, k)
		size := p.damped(k, max(math.Abs(own), leastCurvature*math.Abs(bends[k][k])))
		scales[k] = 1 / math.Sqrt(size)
		scaled.SetSym(k, k, math.Copysign(1, own))
		for l := range k {
			scaled.SetSym(k, l, schur(k, l)*scales[k]*scales[l])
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
	precise            bool
	density            float64
	gradient, u, moved []float64
}

// damped raises a curvature where the density is steep but straight, as it is far above a scale's
// mode, so that a Newton step along that axis promises no more than the density has to gain.
func (p *prober) damped(axis int, curvature float64) float64 {
	return max(curvature, leastCurvature, p.gradient[axis]/(2+2*math.Abs(p.density))*p.gradient[axis])
}

// bend sets result to −H·direction. The step shrinks until the density is nearly quadratic over it,
// which may take a while before the first fit: a slope on salaries moves in units of 1e-5.
func (p *prober) bend(result, direction []float64) {
	const attempts = 40
	step := 1e-3
	for range attempts {
		if p.difference(result, direction, step) && math.Abs(vector.Dot(result, direction))*step*step <= 1e-5*(vector.Dot(direction, direction)+math.Abs(p.density)) {
			if p.precise && p.difference(p.moved, direction, -step) {
				vector.Combine(result, 0, []float64{0.5, 0.5}, [][]float64{result, p.moved})
			}
			return
		}
		step /= -10 // the other side may be the possible one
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
