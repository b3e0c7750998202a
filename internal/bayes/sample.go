package bayes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/nuts"
	"bayesd/internal/budget"
	"bayesd/internal/parallel"
)

// firstTry suits a posterior that its normal approximation describes fairly.
var firstTry = nuts.Settings{WarmUp: 160, Thin: 1, Accept: 0.8, MaxDepth: 10, Impatient: true}

// waryDepth holds where trajectories would be as long as they may be, and lead nowhere.
const waryDepth = 6

const maxTries = 5

// The budgets are in gradients. They are smaller where those cost more, and do not depend on the clock, so that the same request
// always gets the same answer.

// samplingGradients is the budget within which a further try is made.
func samplingGradients(p *model.Posterior) int {
	const fewest, most, operations = 250_000, 4_000_000, 6e10
	return min(max(int(operations/float64(p.Cost())), fewest), most)
}

// searchGradients is the budget of a wide search for modes, and of one for endless ridges.
func searchGradients(p *model.Posterior) int {
	const fewest, most, operations = 4000, 100_000, 1e9
	return min(max(int(operations/float64(p.Cost())), fewest), most)
}

// sample runs NUTS, and tries again as an expert would until the verdict is good or the budget is spent.
func (r *Result) sample(ctx context.Context) error {
	posterior, err := r.bound.Posterior(model.ForSampling)
	if err != nil {
		return err
	}
	survey, err := newSurvey(ctx, posterior, r.Settings.Chains, r.Settings.Seed)
	if err != nil {
		return err
	}
	improper, err := survey.impropriety()
	if err != nil {
		return err
	}
	settings := firstTry
	settings.Draws = r.Settings.Draws
	if improper.isFound() {
		settings.MaxDepth, settings.Impatient = waryDepth, false
	}
	for try := 1; ; try++ {
		before := survey.gradients()
		stats, err := r.runChains(ctx, survey, settings, try)
		if err != nil {
			return err
		}
		v := r.judge(stats, survey, improper)
		r.Diagnostics = v.diagnostics(settings, try)
		next, growth := v.remedy(settings)
		total := survey.gradients()
		if growth == 0 || try == maxTries || float64(total)+growth*float64(total-before) > float64(samplingGradients(posterior)) {
			r.Warnings = v.warnings()
			if !v.chainsDisagree() {
				r.Warnings = append(r.Warnings, r.pileUps(survey.supports)...)
			}
			return nil
		}
		settings = next
	}
}

// runChains fills the draws and summarises them. After the first try the chains go on from where they are.
func (r *Result) runChains(ctx context.Context, survey *survey, settings nuts.Settings, try int) ([]nuts.Stats, error) {
	const gradientsPerIteration = 7
	iterations := r.Settings.Chains * settings.Iterations()
	expected := max(iterations*gradientsPerIteration, r.Diagnostics.GradientEvaluations)
	if err := cmp.Or(budget.Spend(ctx, 8*iterations, "its draws"), admitGradients(ctx, survey.posterior, expected)); err != nil {
		return nil, err
	}
	progressOf(ctx).setPhase("sampling")
	stats := make([]nuts.Stats, r.Settings.Chains)
	err := parallel.For(ctx, len(stats), func(i int) (err error) {
		if try == 1 {
			if err := survey.start(i); err != nil {
				return err
			}
		}
		c := survey.chains[i]
		stats[i], err = c.sample(settings, nuts.Observer{
			Keep: func(draw int, x []float64) { c.Store(x, r.Draws, i*settings.Draws+draw) },
			Tick: progressOf(ctx).chain(try, i, settings.WarmUp, settings.Iterations()),
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return stats, r.summarise(ctx, nil)
}

// remedy is what to try next, and about how many times the gradients it will take. That is 0 if there is
// nothing to mend, or nothing that could.
func (v verdict) remedy(last nuts.Settings) (next nuts.Settings, growth float64) {
	const longWarmUp = 600
	isHopeless := v.improper.isFound() || slices.ContainsFunc(v.survey.chains, func(c *chain) bool { return c.timesLost > 1 })
	if v.converged() || isHopeless {
		return last, 0
	}
	next = last
	if v.isShort() || v.ebfmi < leastEBFMI || v.isSaturated() {
		next.WarmUp = longWarmUp
	}
	if v.divergences > 0 && last.Accept < 0.99 && (!v.chainsDisagree() || last.WarmUp < longWarmUp) {
		next.Accept = 1 - (1-last.Accept)/4
	}
	if v.hasEnoughDraws() && v.isShort() && !v.chainsDisagree() {
		next.Thin *= int(min(max(math.Ceil(2*leastESS/v.leastESS()), 2), 4))
	}
	if next == last {
		return last, 0
	}
	// The error in energy goes as the square of the step, and the rejections as that error.
	return next, float64(next.Iterations()) / float64(last.Iterations()) * math.Sqrt((1-last.Accept)/(1-next.Accept))
}
