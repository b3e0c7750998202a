package bayes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/nuts"
	"bayesd/internal/budget"
	"bayesd/internal/parallel"
)

// firstTry suits a posterior that its normal approximation describes fairly.
var firstTry = nuts.Settings{WarmUp: 200, Thin: 1, Accept: 0.8, MaxDepth: 10}

// waryDepth holds where priors are flat, until the chains are seen to agree: on an improper posterior
// every trajectory is as long as it may be, and leads nowhere.
const waryDepth = 6

// The budget for further tries, in gradients. It is smaller where they cost more, and does not depend on
// the clock, so that the same request always gets the same answer.
const (
	maxTries        = 5
	mostGradients   = 4_000_000
	fewestGradients = 250_000
	budgetCost      = 2e10 // gradients × operations
)

// sample runs NUTS, and tries again as an expert would until the verdict is good or the budget is spent.
func (r *Result) sample(ctx context.Context) error {
	posterior, err := r.bound.Posterior(model.ForSampling)
	if err != nil {
		return err
	}
	chains, err := climb(ctx, posterior, r.Settings.Chains, r.Settings.Seed,
		mode.Settings{Tolerance: 0.1, Rounds: 12}, mode.Settings{Tolerance: 0.1, Rounds: 12, Probe: metric.Wide})
	if err != nil {
		return err
	}
	regroup(chains)
	supports := posterior.Supports()
	settings := firstTry
	if settings.Draws = r.Settings.Draws; slices.ContainsFunc(supports, func(s model.Support) bool { return s.Improper }) {
		settings.MaxDepth = waryDepth
	}
	allowed := min(max(int(budgetCost/float64(posterior.Cost())), fewestGradients), mostGradients)
	for try := 1; ; try++ {
		const gradientsPerIteration = 7
		iterations := len(chains) * settings.Iterations()
		if err := cmp.Or(budget.Spend(ctx, 8*iterations, "its draws"), admitGradients(ctx, posterior, max(iterations*gradientsPerIteration, r.Diagnostics.GradientEvaluations))); err != nil {
			return err
		}
		progressOf(ctx).setPhase("sampling")
		stats := make([]nuts.Stats, len(chains))
		spent := r.Diagnostics.GradientEvaluations
		err := parallel.For(ctx, len(chains), func(i int) (err error) {
			c := chains[i]
			if try == 1 {
				c.metric.FitBends(c.Curves())
				c.disperse()
			}
			stats[i], err = nuts.Run(ctx, c.metric, c.rng, settings, nuts.Observer{
				Keep: func(draw int, x []float64) { c.Store(x, r.Draws, i*settings.Draws+draw) },
				Tick: progressOf(ctx).chain(try, i, settings.WarmUp, settings.Iterations()),
			})
			return err
		})
		if err == nil {
			err = r.summarise(ctx, nil)
		}
		if err != nil {
			return err
		}
		v := r.judge(stats, supports, chains)
		r.Diagnostics = v.diagnostics(settings, try)
		next, growth := v.remedy(settings)
		total := r.Diagnostics.GradientEvaluations
		if growth == 0 || try == maxTries || float64(total)+growth*float64(total-spent) > float64(allowed) {
			r.Warnings = slices.Concat(v.warnings(), r.pileUps(supports))
			return nil
		}
		settings = next
	}
}

// remedy is what to try next, and about how many times the gradients it will take. That is 0 if there is
// nothing to mend, or nothing that could.
func (v verdict) remedy(last nuts.Settings) (next nuts.Settings, growth float64) {
	const longWarmUp = 600
	next = last
	if v.isShort() || v.ebfmi < leastEBFMI || v.isSaturated() {
		next.WarmUp = longWarmUp
	}
	if !v.isLost() {
		next.MaxDepth = firstTry.MaxDepth
	}
	if v.divergences > 0 && last.Accept < 0.99 && (!v.isLost() || last.WarmUp < longWarmUp) {
		next.Accept = 1 - (1-last.Accept)/4
	}
	// No amount of thinning gives more effective draws than there are draws.
	if enough := v.Settings.Chains*v.Settings.Draws >= 3*leastESS/2; enough && v.isShort() && !v.isLost() {
		next.Thin *= int(min(max(math.Ceil(2*leastESS/v.leastESS()), 2), 4))
	}
	if v.converged() || v.endless != nil || next == last {
		return last, 0
	}
	// The error in energy goes as the square of the step, and the rejections as that error.
	return next, float64(next.Iterations()) / float64(last.Iterations()) * math.Sqrt((1-last.Accept)/(1-next.Accept))
}
