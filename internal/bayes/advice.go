package bayes

import (
	"math"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/fault"
)

// warnings has one for each way in which the verdict is bad, with the quantity to look at and what to change.
func (v verdict) warnings() []fault.Warning {
	var warnings []fault.Warning
	warn := func(code, format string, args ...any) { warnings = append(warnings, fault.Warn(code, format, args...)) }
	least := v.bulk
	if v.tail.value < least.value {
		least = v.tail
	}
	if drifting := v.driftingFlatPriors(); drifting != nil {
		warn("improper_posterior", "the posterior seems improper: the data do not pin down %s, whose prior is flat. A predictor may separate the outcomes perfectly, "+
			"two terms may do the same job, as two intercepts do, or the likelihood may level off; give each a proper prior, or drop the spare term", fault.List(drifting, "or"))
	}
	switch {
	case v.Settings.Chains*v.Settings.Draws < 3*leastESS/2 && v.isShort():
		warn("low_ess", "%d draws are too few to vouch for %s; ask for at least %d in all", v.Settings.Chains*v.Settings.Draws, v.name(least), 4*leastESS)
	case v.isLost():
		warn("high_rhat", "the chains disagree about %s (R-hat %.3g), so the posterior has several modes or a ridge, and the summaries do not describe it; "+
			"give %[1]s a prior that picks one, such as a positive one where its sign is arbitrary", v.name(v.rhat), v.rhat.value)
	case v.unmixed:
		warn("high_rhat", "the chains have not mixed for %s (R-hat %.4g, above %g); ask for more draws, or tighten its prior", v.name(v.rhat), v.rhat.value, GreatestRHat)
	case least.value < leastESS:
		warn("low_ess", "%s has %.0f effective draws, and needs %d; ask for more draws, or tighten its prior", v.name(least), least.value, leastESS)
	case v.isShort():
		warn("monte_carlo_error", "the mean of %s is uncertain by %.2g of its sd; ask for more draws, or give it a prior with lighter tails", v.name(v.monteCarlo), v.monteCarlo.value)
	}
	if v.divergences > 0 {
		suspect, end := v.divergesNear()
		warn("divergences", "%d of %d iterations diverged, mostly where %s is %s, so the draws may miss part of the posterior; "+
			"give it a prior that rules out implausible values there, or use a link if an argument leaves its range", v.divergences, v.iterations, suspect, end)
	}
	if v.ebfmi < leastEBFMI {
		warn("low_ebfmi", "the sampler explores the tails slowly (E-BFMI %.2g, below %g), most of all for %s; give it, or the scale above it, a prior with lighter tails",
			v.ebfmi, leastEBFMI, v.name(least))
	}
	if v.isSaturated() {
		warn("max_tree_depth", "%d of %d trajectories were cut short, so the posterior is long and curved, most of all along %s; tighten its prior, or remove a term that does the same job",
			v.saturated, v.iterations, v.name(least))
	}
	return warnings
}

func (v verdict) name(w worst) string { return fault.Quote(v.Quantities[w.quantity].Name) }

// driftingFlatPriors names the first few parameters that have a flat prior, and are endless or on which the chains disagree.
func (v verdict) driftingFlatPriors() []string {
	const named, drifting = 5, 1.05
	var names []string
	for _, s := range v.supports {
		disagree := !(v.Summary[s.Quantity].RHat < drifting) && v.Settings.Draws >= leastESS/4
		if s.Improper && len(names) < named && (disagree || slices.ContainsFunc(v.endless, func(e model.Support) bool { return e.Quantity == s.Quantity })) {
			names = append(names, fault.Quote(v.Quantities[s.Quantity].Name))
		}
	}
	return names
}

// divergesNear finds the parameter whose values are most extreme where trajectories diverged.
func (v verdict) divergesNear() (name, end string) {
	const mostParameters = 64
	count := 0
	for _, stats := range v.stats {
		count += len(stats.DivergedAt)
	}
	places, stored := v.NewDraws(count), 0
	for i, stats := range v.stats {
		for _, x := range stats.DivergedAt {
			v.chains[i].Store(x, places, stored)
			stored++
		}
	}
	lean, suspect := 0.0, v.supports[0].Quantity
	for _, s := range v.supports[:min(len(v.supports), mostParameters)] {
		sorted, sum := slices.Sorted(slices.Values(v.Draws[s.Quantity])), 0.0
		for _, place := range places[s.Quantity] {
			rank, _ := slices.BinarySearch(sorted, place)
			sum += float64(rank)/float64(len(sorted)) - 0.5
		}
		if math.Abs(sum) > math.Abs(lean) {
			lean, suspect = sum, s.Quantity
		}
	}
	if end = "high"; lean < 0 {
		end = "low"
	}
	return fault.Quote(v.Quantities[suspect].Name), end
}

// pileUps warns of each parameter whose posterior is about as dense at a bound of its prior as anywhere.
func (r *Result) pileUps(supports []model.Support) []fault.Warning {
	// A normal that is cut at its mode has 4.8% of its mass within a tenth of an sd of the cut.
	const near, piled = 0.1, 0.04
	var warnings []fault.Warning
	warned := map[*model.Variable]bool{}
	for _, s := range supports {
		quantity, draws := r.Quantities[s.Quantity], r.Draws[s.Quantity]
		check := func(chosen bool, bound float64, side string) {
			if !chosen || warned[quantity.Variable] || len(r.Observations) == 0 {
				return
			}
			within := 0
			for _, x := range draws {
				if math.Abs(x-bound) <= near*r.Summary[s.Quantity].SD {
					within++
				}
			}
			if float64(within) > piled*float64(len(draws)) {
				warned[quantity.Variable] = true
				warnings = append(warnings, fault.Warn("prior_bound",
					"the posterior of %s is piled against its prior's %s bound, %s, so the bound and not the data decides it; widen the prior, or check the data's units",
					fault.Quote(quantity.Name), side, fault.Number(bound)))
			}
		}
		check(s.ChosenLower, s.Lower, "lower")
		check(s.ChosenUpper, s.Upper, "upper")
	}
	return warnings
}
