package infer

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/fault"
)

// warnings has one for each way in which the verdict is bad, with the quantity to look at and, where it is known, the cause.
func (v verdict) warnings() []fault.Warning {
	if v.improper.exactFit != nil {
		return []fault.Warning{exactFit(v.improper.exactFit)} // all else follows from it
	}
	var warnings []fault.Warning
	warn := func(code, format string, args ...any) { warnings = append(warnings, fault.Warn(code, format, args...)) }
	least := v.bulk
	if v.tail.value < least.value {
		least = v.tail
	}
	if drifting := v.driftingFlatPriors(); drifting != nil {
		warnings = append(warnings, v.improperPosterior(drifting))
	}
	if other := v.unsampledMode(); other != nil {
		warnings = append(warnings, v.severalModes(*other, "the draws do not give each its due"))
	}
	switch {
	case !v.hasEnoughDraws() && v.isShort():
		warn("low_ess", "%d draws are too few to vouch for %s; ask for at least %d in all", v.settings.Total(), v.name(least), 4*leastESS)
	case v.chainsDisagree():
		warn("high_rhat", "the chains disagree about %s (R-hat %.3g), so the summaries do not describe the posterior; %s",
			v.name(v.rhat), v.rhat.value, v.cause(v.rhat))
	case v.isUnmixed:
		warn("high_rhat", "the chains have not mixed for %s (R-hat %.4g, above %g); %s",
			v.name(v.rhat), v.rhat.value, GreatestRHat, v.cause(v.rhat))
	case least.value < leastESS:
		warn("low_ess", "%s has %.0f effective draws, and needs %d; %s", v.name(least), least.value, leastESS, v.cause(least))
	case v.isShort():
		warn("monte_carlo_error", "the mean of %s is uncertain by %.2g of its sd, since its tails are heavy; "+
			"ask for more draws, or go by its median", v.name(v.monteCarlo), v.monteCarlo.value)
	}
	if v.divergences > 0 {
		suspect, end := v.divergesNear()
		warn("divergences", "%d of %d iterations diverged, mostly where %s is %s, so the draws may miss part of the posterior; "+
			"it narrows sharply or ends there, so use a link if an argument leaves its range, "+
			"or rule such values out if they are implausible",
			v.divergences, v.iterations, suspect, end)
	}
	if v.ebfmi < leastEBFMI {
		warn("low_ebfmi", "the sampler explores the tails slowly (E-BFMI %.2g, below %g), most of all for %s; %s",
			v.ebfmi, leastEBFMI, v.name(least), v.cause(least))
	}
	if v.isSaturated() {
		warn("max_tree_depth", "%d of %d trajectories were cut short, most of all along %s; %s",
			v.saturated, v.iterations, v.name(least), v.cause(least))
	}
	return warnings
}

func (j job) improperPosterior(flat []posterior.Support) fault.Warning {
	const named = 5
	var names []string
	for _, s := range flat[:min(len(flat), named)] {
		names = append(names, j.quoted(s.Quantity))
	}
	return fault.Warn("improper_posterior", "the posterior seems improper: the data do not pin down %s, whose prior is flat. "+
		"A predictor may separate the outcomes perfectly, two terms may do the same job, as two intercepts do, "+
		"or the likelihood may level off far from where the chains went; give each a proper prior, or drop the spare term",
		fault.List(names, "or"))
}

func exactFit(collapse *posterior.Collapse) fault.Warning {
	where := ""
	if collapse.Row > 0 {
		where = fmt.Sprintf(" in row %d and the others that share its scale", collapse.Row)
	}
	return fault.Warn("exact_fit", "the model fits %s exactly%s, with no error left over, "+
		"so the scale falls towards 0 without end and there is no posterior; if those values were computed from the predictors, "+
		"or never vary, use the ones that were measured, and otherwise give the scale as a number",
		fault.Quote(collapse.Outcome), where)
}

func (j job) severalModes(other rival, consequence string) fault.Warning {
	name := j.quoted(other.quantity)
	return fault.Warn("several_modes", "the posterior has a mode with %s near %.3g and another, with about %.2g%% of the mass, "+
		"near %.3g, and %s; if only one is meant, as where a sign is arbitrary, give %[1]s a prior that picks it, "+
		"and otherwise fit each apart with a bounded prior",
		name, other.bestAt, 100*other.massShare, other.at, consequence)
}

// unsampledMode is a mode that the draws missed, or in which some chains stayed apart from the others. A chain in a true mode
// moves freely there. Where trajectories are cut short, the modes are more likely places at which climbs stalled on a thin ridge.
func (v verdict) unsampledMode() *rival {
	switch {
	case v.improper.isFound() || v.isSaturated():
		return nil
	case v.missed != nil || !v.isUnmixed:
		return v.missed
	}
	for _, other := range v.search.rivals() {
		if v.summary[other.quantity].RHat > GreatestRHat {
			return &other
		}
	}
	return nil
}

// cause says why a quantity mixes slowly, as far as the draws show, and what would help.
func (v verdict) cause(w worst) string {
	switch {
	case v.driftingFlatPriors() != nil:
		return "that follows from the improper posterior"
	case v.unsampledMode() != nil:
		return "that follows from the several modes"
	}
	if partner := v.ridgeWith(w.quantity); partner != "" {
		return fmt.Sprintf("it trades off against %s, and the data say little of either alone; "+
			"write the model in the combination that they do inform, or fix or drop one of the two", partner)
	}
	if scale := v.vanishingScale(w.quantity); scale != "" {
		return fmt.Sprintf("the data cannot tell %s from 0, and the posterior narrows to a funnel there; "+
			"ask for more draws or, if 0 is implausible, give it a prior that vanishes there, such as a LogNormal", scale)
	}
	if v.chainsDisagree() {
		return "they are held in different places; try another seed, or a simpler model to find the term that is the cause"
	}
	return "the sampler is slow on this posterior, so ask for more draws"
}

// mostSuspects bounds the parameters that advice looks through. Those of the population come first.
const mostSuspects = 64

func (v verdict) suspects() []posterior.Support {
	return v.search.supports[:min(len(v.search.supports), mostSuspects)]
}

// ridgeWith names a parameter whose ranks all but settle those of a quantity, if there is one.
func (v verdict) ridgeWith(quantity int) (name string) {
	strongest := 0.95
	if v.roleOf(quantity) != graph.Parameter {
		return ""
	}
	own := v.ranks(quantity, v.draws[quantity])
	for _, s := range v.suspects() {
		if s.Quantity == quantity {
			continue
		}
		correlation := math.Abs(stat.Correlation(own, v.ranks(s.Quantity, v.draws[s.Quantity]), nil))
		if correlation > strongest {
			strongest, name = correlation, v.quoted(s.Quantity)
		}
	}
	return name
}

// vanishingScale names a quantity if it is positive, and a twentieth of its draws are under a tenth of its median.
func (v verdict) vanishingScale(quantity int) string {
	const near, share = 0.1, 0.05
	isPositive := slices.ContainsFunc(v.suspects(), func(s posterior.Support) bool { return s.Quantity == quantity && s.Lower == 0 })
	if isPositive && v.ranks(quantity, []float64{near * v.summary[quantity].Median})[0] > share {
		return v.quoted(quantity)
	}
	return ""
}

// ranks gives, for each value, the share of a quantity's draws that lie below it.
func (v verdict) ranks(quantity int, values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(v.draws[quantity]))
	ranks := make([]float64, len(values))
	for i, value := range values {
		rank, _ := slices.BinarySearch(sorted, value)
		ranks[i] = float64(rank) / float64(len(sorted))
	}
	return ranks
}

func (v verdict) name(w worst) string { return v.quoted(w.quantity) }

// driftingFlatPriors lists the parameters that have a flat prior, and are endless or, with no second mode to explain it, on which
// the chains disagree.
func (v verdict) driftingFlatPriors() (flat []posterior.Support) {
	const drifting = 1.05
	if v.improper.endless != nil || v.unsampledMode() != nil || v.settings.Draws < leastESS/4 {
		return v.improper.endless
	}
	for _, s := range v.search.supports {
		if s.Improper && !(v.summary[s.Quantity].RHat < drifting) {
			flat = append(flat, s)
		}
	}
	return flat
}

// divergesNear finds the parameter whose values are most extreme where trajectories diverged.
func (v verdict) divergesNear() (name, end string) {
	count := 0
	for _, stats := range v.stats {
		count += len(stats.DivergedAt)
	}
	places := v.design.NewDraws(count)
	stored := 0
	for i, stats := range v.stats {
		for _, x := range stats.DivergedAt {
			v.search.chains[i].Store(x, places, stored, v.search.chains[i].rng)
			stored++
		}
	}
	lean, suspect := 0.0, v.suspects()[0].Quantity
	for _, s := range v.suspects() {
		tilt := stat.Mean(v.ranks(s.Quantity, places[s.Quantity]), nil) - 0.5
		if math.Abs(tilt) > math.Abs(lean) {
			lean, suspect = tilt, s.Quantity
		}
	}
	if lean < 0 {
		return v.quoted(suspect), "low"
	}
	return v.quoted(suspect), "high"
}

// pileUps warns of each parameter whose posterior is about as dense at a bound of its prior as anywhere.
func (v verdict) pileUps() (warnings []fault.Warning) {
	if v.chainsDisagree() || len(v.design.Model.Outcomes) == 0 {
		return nil
	}
	isWarnedOf := map[*graph.Variable]bool{}
	for _, s := range v.search.supports {
		variable := v.design.Quantities[s.Quantity].Variable
		check := func(isChosen bool, bound float64, side string) {
			if !isChosen || isWarnedOf[variable] || !v.isPiledAt(s.Quantity, bound) {
				return
			}
			isWarnedOf[variable] = true
			warnings = append(warnings, fault.Warn("prior_bound", "the posterior of %s is piled against its prior's %s bound, %s, "+
				"so the bound and not the data decides it; widen the prior, or check the data's units",
				v.quoted(s.Quantity), side, fault.Number(bound)))
		}
		check(s.ChosenLower, s.Lower, "lower")
		check(s.ChosenUpper, s.Upper, "upper")
	}
	return warnings
}

func (v verdict) isPiledAt(quantity int, bound float64) bool {
	// A normal that is cut at its mode has 4.8% of its mass within a tenth of an sd of the cut.
	const near, piled = 0.1, 0.04
	within := 0
	for _, x := range v.draws[quantity] {
		if math.Abs(x-bound) <= near*v.summary[quantity].SD {
			within++
		}
	}
	return float64(within) > piled*float64(v.draws.Count())
}
