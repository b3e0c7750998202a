package metric

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// slack is the few directions among the coordinates that are not dense in which the posterior is much wider than their own scales
// say. Crossed factors have one: all of one factor's effects can rise as all of the other's fall. It adds Σ movesₖ (axesₖ · u) to x.
type slack struct {
	axes, moves [][]float64
}

const (
	// mostSlack bounds the directions, each of which costs as much in a gradient as two dense coordinates.
	mostSlack = 6
	// slackCurvature is that of a direction twice as wide as the rest, which is worth its cost.
	slackCurvature = 0.25
)

// add gives the part of x that is not dense its moves.
func (s *slack) add(x, u []float64) {
	for k, axis := range s.axes {
		vector.AddScaled(x[:len(axis)], vector.Dot(axis, u), s.moves[k])
	}
}

// pullBack is the transpose of add.
func (s *slack) pullBack(gradient, xGradient []float64) {
	for k, move := range s.moves {
		vector.AddScaled(gradient[:len(move)], vector.Dot(move, xGradient), s.axes[k])
	}
}

// fitSlack finds the least curvatures among the blocks, whose scales must be fitted, by Lanczos's method (Golub and Van Loan,
// Matrix Computations, §10.1). It starts with each block moving as one, which is near the slack directions of most models.
func (p *prober) fitSlack(rng *rand.Rand) {
	const (
		mostSteps = 24
		// The method has seen all that it will once a step leaves less than this outside its basis.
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
	direction, bend := make([]float64, p.Dimension()), make([]float64, p.Dimension())
	var basis [][]float64
	projected := mat.NewSymDense(mostSteps, nil)
	for length := norm(next); len(basis) < min(mostSteps, n) && length > leastNew; length = norm(next) {
		vector.Combine(direction[dense:][:n], 0, []float64{1 / length}, [][]float64{next})
		basis = append(basis, slices.Clone(direction[dense:][:n]))
		p.bend(bend, direction)
		copy(next, bend[dense:])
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
		if curvature < leastCurvature || curvature > slackCurvature || len(p.slack.axes) == mostSlack {
			continue
		}
		axis, move := make([]float64, n), make([]float64, n)
		vector.Combine(axis, 0, mat.Col(nil, k, &vectors), basis)
		vector.Combine(move, 0, []float64{1/math.Sqrt(curvature) - 1}, [][]float64{axis})
		vector.Mul(move, move, p.scales)
		p.slack.axes = append(p.slack.axes, axis)
		p.slack.moves = append(p.slack.moves, move)
	}
}

func norm(x []float64) float64 { return math.Sqrt(vector.Dot(x, x)) }
