package infer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/hmc"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/budget"
	"bayesd/internal/parallel"
)

// firstNUTS has Stan's acceptance and depth. The warm-up is far shorter than Stan's 1,000, since the metric starts from the
// curvature at the mode.
var firstNUTS = hmc.Settings{WarmUp: 160, Thin: 1, Accept: 0.8, MaxDepth: 10, StopIfStalled: true}

// turnsIn gives the settings that are tried before that, on a nearly normal posterior. A rejection wastes a whole turn, and in few
// dimensions rejections gather in a tail, where they hold the chain. In many they fall evenly, and longer steps pay. Both values were the
// best of those tried, over 30 small models and 3 large ones.
func turnsIn(dimensions int) hmc.Settings {
	const many = 1000
	turns := hmc.Settings{WarmUp: 160, Thin: 1, Accept: 0.95, StopIfStalled: true, Turns: true}
	if dimensions >= many {
		turns.Accept = 0.88
	}
	return turns
}

// waryDepth holds where trajectories would be as long as they may be, and lead nowhere. It costs a sixteenth of the full depth.
const waryDepth = 6

// maxTries lets NUTS follow the turns, the acceptance rise to its greatest, and the thinning grow after that.
const maxTries = 7

// sample runs the chains, and tries again as an expert would until the verdict is good or the budget is spent.
func (j job) sample(ctx context.Context) (*Result, error) {
	target, err := posterior.Compile(j.design, posterior.ForSampling)
	if err != nil {
		return nil, err
	}
	for {
		r, finer, err := j.sampleFrom(ctx, target)
		if finer == nil {
			return r, err
		}
		target = finer
	}
}

// sampleFrom gives a finer posterior in place of a result if it finds that a GP needs one.
func (j job) sampleFrom(ctx context.Context, target *posterior.Posterior) (*Result, *posterior.Posterior, error) {
	search, err := newModeSearch(ctx, target, j.settings.Chains, j.settings.Seed)
	if err != nil {
		return nil, nil, err
	}
	if _, finer, err := search.checkGrids(nil); finer != nil || err != nil {
		return nil, finer, err
	}
	if err := search.checkSolverAtMode(); err != nil {
		return nil, nil, err
	}
	r, err := j.sampleModes(ctx, search)
	if err != nil {
		return nil, nil, err
	}
	if !r.Diagnostics.Converged && r.Diagnostics.Divergences > 0 {
		if err := search.checkSolverAtDraws(); err != nil {
			return nil, nil, err
		}
	}
	coarse, finer, err := search.checkGrids(search.chains[0].kept)
	if coarse != nil {
		r.Diagnostics.Converged = false
		r.Warnings = append(r.Warnings, coarseGrid(coarse))
	}
	return r, finer, err
}

func (j job) sampleModes(ctx context.Context, search *modeSearch) (*Result, error) {
	improper, err := search.impropriety()
	if err != nil {
		return nil, err
	}
	next := attempt{Settings: j.withDraws(firstNUTS), number: 1, startsAtModes: true}
	if !improper.isFound() && search.isNearlyNormal() {
		next.Settings = j.withDraws(turnsIn(search.posterior.Dimension))
	}
	if improper.isFound() {
		next.MaxDepth = waryDepth
		next.StopIfStalled = false
	}
	draws := j.newDraws()
	for {
		before := search.gradients()
		stats, err := j.runChains(ctx, search, next, draws)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(stats, func(s hmc.Stats) bool { return s.Turns }) && next.Turns {
			next.Settings = j.withDraws(firstNUTS)
		}
		table, err := j.summarise(ctx, draws, nil)
		if err != nil {
			return nil, err
		}
		v := verdict{job: j, search: search, improper: improper, draws: draws, summary: table}.judged(stats)

		remedy, growth := v.remedy(next.Settings)
		spent := search.gradients()
		isAffordable := float64(spent)+growth*float64(spent-before) <= float64(samplingGradients(search.posterior))
		if growth == 0 || next.number == maxTries || !isAffordable {
			warnings := slices.Concat(v.warnings(), v.pileUps(), undefinedQuantities(table))
			return &Result{Method: NUTS, Draws: draws, Summary: table, Diagnostics: v.diagnostics(next), Warnings: warnings}, nil
		}
		next = attempt{Settings: remedy, number: next.number + 1, leastGradients: spent, startsAtModes: next.Turns && !remedy.Turns}
	}
}

func (j job) withDraws(s hmc.Settings) hmc.Settings {
	s.Draws = j.settings.Draws
	return s
}

// attempt is one run of all the chains.
type attempt struct {
	hmc.Settings
	number         int // from 1
	leastGradients int // that it is expected to take
	// Unless it startsAtModes, the chains go on from where they are.
	startsAtModes bool
}

// runChains fills the draws of the parameters.
func (j job) runChains(ctx context.Context, search *modeSearch, a attempt, draws design.Draws) ([]hmc.Stats, error) {
	const gradientsPerIteration = 7 // a trajectory of depth 3, which is usual under a good metric
	iterations := j.settings.Chains * a.Iterations()
	expected := max(iterations*gradientsPerIteration, a.leastGradients)
	if err := cmp.Or(budget.Spend(ctx, 8*iterations, "its draws"), admitGradients(ctx, search.posterior, expected)); err != nil {
		return nil, err
	}
	progress.Of(ctx).SetPhase("sampling")
	stats := make([]hmc.Stats, j.settings.Chains)
	return stats, parallel.For(ctx, len(stats), func(i int) (err error) {
		if a.startsAtModes {
			if err := search.start(i, a.Turns); err != nil {
				return err
			}
		}
		c := search.chains[i]
		observer := hmc.Observer{
			Keep: func(draw int, x []float64) {
				c.Store(x, draws, i*a.Draws+draw, c.rng)
				c.keepSome(x, draw, a.Draws)
			},
			Tick: progress.Of(ctx).Chain(a.number, i, a.WarmUp, a.Iterations()),
		}
		settings := a.Settings
		if settings.Turns {
			if stats[i], err = hmc.Run(ctx, c.metric, c.rng, settings, observer); !errors.Is(err, hmc.ErrStalled) {
				return err
			}
			settings = j.withDraws(firstNUTS)
			if err := search.start(i, false); err != nil {
				return err
			}
		}
		stats[i], err = c.sample(settings, observer)
		return err
	})
}

// remedyAfterTurns takes more of them if they were only slow, since that costs less than NUTS would.
func (v verdict) remedyAfterTurns(last hmc.Settings) (next hmc.Settings, growth float64) {
	const thin = 3
	isSound := v.divergences == 0 && v.ebfmi >= leastEBFMI && v.missed == nil
	switch {
	case v.divergences == 0 && !v.hasEnoughDraws():
		return last, 0
	case isSound && last.Thin == 1 && thin*v.leastESS() >= leastESS:
		last.Thin = thin
		return last, thin
	}
	return v.withDraws(firstNUTS), 1
}

// remedy is what to try next, and about how many times the gradients it will take. That is 0 if there is nothing to mend, or
// nothing that could.
func (v verdict) remedy(last hmc.Settings) (next hmc.Settings, growth float64) {
	const longWarmUp = 600 // which has room for the metric to be learned from the draws twice over
	isHopeless := v.improper.isFound() || slices.ContainsFunc(v.search.chains, func(c *chain) bool { return c.timesStalled > 1 })
	if v.converged() || isHopeless {
		return last, 0
	}
	if last.Turns {
		return v.remedyAfterTurns(last)
	}
	next = last
	if v.isShort() || v.ebfmi < leastEBFMI || v.isSaturated() {
		next.WarmUp = longWarmUp
	}
	if v.divergences > 0 && last.Accept < 0.99 && (!v.chainsDisagree() || last.WarmUp < longWarmUp) {
		next.Accept = 1 - (1-last.Accept)/4 // which halves the step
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
