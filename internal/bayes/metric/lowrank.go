package metric

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// lowRank is a correction for the few directions, among the coordinates that are not dense, in which the posterior is
// much wider than their own scales say. Crossed factors have such a direction: all of one factor's effects can rise
// as all of the other's fall. It adds Σ movesₖ (axesₖ · u) to x.
type lowRank struct {
	axes, moves [][]float64
}

const (
	// maxRank bounds the directions, each of which costs as much in a gradient as two dense coordinates.
	maxRank = 6
	// wideCurvature is the curvature of a direction twice as wide as the rest. A narrower one is judged not to be
	// worth its cost.
	wideCurvature = 0.25
)

// add gives the part of x that is not dense its moves.
func (s *lowRank) add(x, u []float64) {
	for k, axis := range s.axes {
		vector.AddScaled(x[:len(axis)], vector.Dot(axis, u), s.moves[k])
	}
}

// pullBack is the transpose of add.
func (s *lowRank) pullBack(gradient, xGradient []float64) {
	for k, move := range s.moves {
		vector.AddScaled(gradient[:len(move)], vector.Dot(move, xGradient), s.axes[k])
	}
}

// fitLowRank finds the least curvatures among the blocks, whose scales must be fitted, by Lanczos's method (Golub and
// Van Loan, Matrix Computations, §10.1). It starts with each block moving as one, which is near the wide directions of
// most models.
func (p *prober) fitLowRank(rng *rand.Rand) {
	const (
		// Each step costs a gradient or two. Extreme eigenvalues converge first, so a few times maxRank is judged
		// enough.
		mostSteps = 24
		// The basis is taken as complete once a step leaves a vector shorter than this outside it.
		leastNew = 0.02
	)
	var next []float64
	for _, size := range p.blocks[:len(p.blocks)-p.Auxiliary] {
		next = append(next, slices.Repeat([]float64{1 + rng.Float64()}, size)...)
	}
	dense := p.Dense()
	n := len(next)
	if n == 0 {
		return
	}
	direction, product := make([]float64, p.Dimension()), make([]float64, p.Dimension())
	var basis [][]float64
	projected := mat.NewSymDense(mostSteps, nil)
	for length := norm(next); len(basis) < min(mostSteps, n) && length > leastNew; length = norm(next) {
		vector.Combine(direction[dense:][:n], 0, []float64{1 / length}, [][]float64{next})
		basis = append(basis, slices.Clone(direction[dense:][:n]))
		p.hessianProduct(product, direction)
		copy(next, product[dense:])
		for k, earlier := range slices.Backward(basis) {
			overlap := vector.Dot(earlier, next)
			projected.SetSym(k, len(basis)-1, overlap)
			vector.AddScaled(next, -overlap, earlier)
		}
	}

	var eigen mat.EigenSym
	if !special.IsFinite(mat.Sum(projected)) || !eigen.Factorize(projected.SliceSym(0, len(basis)), true) {
		return
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, curvature := range eigen.Values(nil) {
		if curvature < leastCurvature || curvature > wideCurvature || len(p.lowRank.axes) == maxRank {
			continue
		}
		axis, move := make([]float64, n), make([]float64, n)
		vector.Combine(axis, 0, mat.Col(nil, k, &vectors), basis)
		vector.Combine(move, 0, []float64{1/math.Sqrt(curvature) - 1}, [][]float64{axis})
		vector.Mul(move, move, p.scales)
		p.lowRank.axes = append(p.lowRank.axes, axis)
		p.lowRank.moves = append(p.lowRank.moves, move)
	}
}

func norm(x []float64) float64 { return math.Sqrt(vector.Dot(x, x)) }
