package infer

import (
	"context"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/summary"
)

// drawPrior gives independent draws, and a closed form for each parameter whose prior stands alone.
func (j job) drawPrior(ctx context.Context) (*Result, error) {
	draws := j.newDraws()
	marginals, err := ancestral.DrawPrior(j.design, draws, summary.NewRand(j.settings.Seed, streamIndependent))
	if err != nil {
		return nil, err
	}
	return j.summarised(ctx, Result{Method: Exact, Draws: draws, Diagnostics: Diagnostics{Converged: true}}, marginals)
}

// solve answers a conjugate model in closed form.
func (j job) solve(ctx context.Context) (*Result, error) {
	solution, warnings, err := posterior.Solve(j.design)
	if err != nil {
		return nil, err
	}
	draws := j.newDraws()
	rng := summary.NewRand(j.settings.Seed, streamIndependent)
	q := j.design.First(j.design.Model.With(graph.Parameter)[0])
	for i := range draws[q] {
		draws[q][i] = solution.Rand(rng)
	}
	r := Result{Method: Exact, Draws: draws, Diagnostics: Diagnostics{Converged: true}, Warnings: warnings}
	return j.summarised(ctx, r, map[int]dist.Distribution{q: solution})
}
