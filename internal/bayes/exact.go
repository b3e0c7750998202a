package bayes

import (
	"context"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
)

// solve answers a conjugate model in closed form, and a model with nothing to fit by simulation.
func (r *Result) solve(ctx context.Context) error {
	r.Diagnostics.Converged = true
	marginals := map[int]dist.Distribution{}
	for q, quantity := range r.Quantities {
		if quantity.Role != model.Parameter {
			continue
		}
		posterior, warnings, err := r.bound.Exact()
		if err != nil {
			return err
		}
		r.Warnings, marginals[q] = warnings, posterior
		rng := summary.NewRand(r.Settings.Seed, streamIndependent)
		for i := range r.Draws[q] {
			r.Draws[q][i] = posterior.Rand(rng)
		}
	}
	return r.summarise(ctx, marginals)
}
