package bayes

import (
	"context"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
)

// drawPrior gives independent draws, and a closed form for each parameter whose prior stands alone.
func (r *Result) drawPrior(ctx context.Context) error {
	r.Diagnostics.Converged = true
	marginals, err := r.bound.DrawPrior(r.Draws, summary.NewRand(r.Settings.Seed, streamIndependent))
	if err != nil {
		return err
	}
	return r.summarise(ctx, marginals)
}

// solve answers a conjugate model in closed form, and one with no outcome by its prior.
func (r *Result) solve(ctx context.Context) error {
	if !r.IsConjugate() {
		return r.drawPrior(ctx)
	}
	r.Diagnostics.Converged = true
	rng := summary.NewRand(r.Settings.Seed, streamIndependent)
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
