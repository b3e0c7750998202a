package loo

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/vector"
)

// Stack returns the weights of the mixture of the models that predicts the left-out rows best (Yao, Vehtari, Simpson
// and Gelman 2018), given each model's ELPD by row and how often each counts.
// The score is concave in the weights, so it moves weight from the
// model with the least gradient to the one with the greatest, for as long as the score rises, until the gradients
// agree.
func Stack(ctx context.Context, elpds [][]float64, counts []float64) ([]float64, error) {
	// The halvings find each exchange to 1e-12 of a weight. The search stops when the gradients agree to the
	// tolerance, for each row; the limit on exchanges only bounds the time.
	const exchanges, halvings, tolerance = 500, 40, 1e-8
	rows := len(elpds[0])
	densities := make([][]float64, len(elpds))
	for row := range rows {
		best := math.Inf(-1)
		for _, elpd := range elpds {
			best = max(best, elpd[row])
		}
		for k, elpd := range elpds {
			densities[k] = append(densities[k], math.Exp(elpd[row]-best))
		}
	}
	weights := slices.Repeat([]float64{1 / float64(len(elpds))}, len(elpds))
	mixture := make([]float64, rows)
	inverse := make([]float64, rows)
	gap := make([]float64, rows)
	gradient := make([]float64, len(elpds))
	for i := 0; i < exchanges && ctx.Err() == nil; i++ {
		vector.Combine(mixture, 0, weights, densities)
		vector.Reciprocal(inverse, gap, mixture)
		floats.Mul(inverse, counts)
		vector.Dots(gradient, inverse, densities)
		to, from := floats.MaxIdx(gradient), floats.MaxIdx(weights)
		for k, g := range gradient {
			if weights[k] > 0 && g < gradient[from] {
				from = k
			}
		}
		if !(gradient[to]-gradient[from] > tolerance*floats.Sum(counts)) {
			break
		}
		floats.SubTo(gap, densities[to], densities[from])
		improves := func(moved float64) bool {
			slope := 0.0
			for row, g := range gap {
				slope += counts[row] * g / max(mixture[row]+moved*g, 0)
			}
			return slope > 0
		}
		low, high := 0.0, weights[from]
		if improves(high) {
			low = high
		}
		for j := 0; j < halvings && low < high; j++ {
			if middle := (low + high) / 2; improves(middle) {
				low = middle
			} else {
				high = middle
			}
		}
		weights[to], weights[from] = weights[to]+low, weights[from]-low
	}
	return weights, ctx.Err()
}
