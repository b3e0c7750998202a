package bayes

import (
	"context"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
)

// solve answers with independent draws, and in closed form where there is one: for the parameter of a
// conjugate model or, in a model with no outcome, for each one whose prior stands alone.
func (r *Result) solve(ctx context.Context) error {
	r.Diagnostics.Converged = true
	rng := summary.NewRand(r.Settings.Seed, streamIndependent)
	if !r.IsConjugate() {
		marginals, err := r.bound.DrawPrior(r.Draws, rng)
		if err != nil {
			return err
		}
		return r.summarise(ctx, marginals)
	}
	posterior, warnings, err := r.bound.Exact()
	if err != nil {
		return err
	}
	r.Warnings = warnings
	q := slices.IndexFunc(r.Quantities, func(q model.Quantity) bool { return q.Role == model.Parameter })
	for i := range r.Draws[q] {
		r.Draws[q][i] = posterior.Rand(rng)
	}
	return r.summarise(ctx, map[int]dist.Distribution{q: posterior})
}
