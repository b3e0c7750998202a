package conjugate

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/fault"
)

// Tallies gives the totals of the members of a comparison or a pool, which the noun calls "arms" or "units". If their
// rows, all together or any one's, clearly vary more than the model allows, the totals count for less, and a warning
// says so.
func Tallies(members []Rows, noun string) ([]Tally, []fault.Warning) {
	var all Tally
	tallies := make([]Tally, len(members))
	for i, m := range members {
		tallies[i] = m.total
		all.Events += m.total.Events
		all.Size += m.total.Size
	}
	if !isOverdispersed(scatters(members, make([]float64, len(members)))) {
		return tallies, nil
	}
	if !members[0].areTrials || all.rate() <= 0.5 {
		return widened(members, noun)
	}
	// Rates vary by a factor, which suits only the rarer outcome.
	failures := make([]Rows, len(members))
	for i, m := range members {
		failures[i] = m.failures()
	}
	tallies, warnings := widened(failures, noun)
	for i, t := range tallies {
		tallies[i].Events = t.Size - t.Events
	}
	return tallies, warnings
}

func scatters(members []Rows, periodShares []float64) []scatter {
	all := make([]scatter, len(members))
	for i, m := range members {
		all[i] = m.scatter(periodShares[i])
	}
	return all
}

func widened(members []Rows, noun string) (tallies []Tally, warnings []fault.Warning) {
	periodShares := make([]float64, len(members))
	if sharePeriodEffects(members) {
		members, periodShares = withoutPeriodEffects(members)
		warnings = append(warnings, fault.Warn("shared_periods",
			"the rows of the %s rise and fall together, so they were taken for the same periods, "+
				"and what those have in common was "+
				"taken out; the rates are those of these periods", noun))
	}
	for _, m := range members {
		tallies = append(tallies, m.total)
	}
	all := scatters(members, periodShares)
	if !isOverdispersed(all) {
		return tallies, warnings
	}
	effects := designEffects(all)
	usual := medianRate(tallies)
	for i, m := range members {
		effects[i] = min(effects[i], m.greatestEffect(usual))
		tallies[i] = m.discounted(effects[i], all[i].modelled)
	}
	return tallies, append(warnings, fault.Warn(CodeOverdispersion,
		"the rows within the %s vary more than one rate for each would allow, so the answer has been widened to match: "+
			"each counts for less than its totals, with an interval up to %.2g times as wide",
		noun, math.Sqrt(slices.Max(effects))))
}

func isOverdispersed(members []scatter) bool {
	// A needless widening costs little, so this test fires more readily than a warning does. Together with the tests
	// of single members it stays within the 1% of false alarms that warnings promise.
	const jointFalseAlarm = 5 * falseAlarm
	var all dispersion
	for _, s := range members {
		all.statistic += s.test.statistic
		all.unit += s.test.unit
		all.variance += s.test.variance
		all.thirdMoment += s.test.thirdMoment
		if s.test.exceeds(1, falseAlarm/float64(len(members))) {
			return true
		}
	}
	return all.exceeds(1, jointFalseAlarm)
}

// designEffects gives the factor by which the variance of each member's total exceeds its model's.
//
// A member with few rows borrows from the others, as if every row's log rate varied alike. The factors allow for being
// estimates, as Student's t does, so that 95% intervals cover.
func designEffects(members []scatter) []float64 {
	// This is the most degrees of freedom that a member borrows. It is a judgement: more would steady the estimate
	// for a member with few rows, but would hide a member whose rows do vary more than the others'.
	const mostBorrowed = 8
	var weighted, weights, df, largest float64
	for _, s := range members {
		if s.df > 0 && s.excess > 0 {
			// Rows with under one event each say little of how their rates vary.
			weight := s.df * square(s.rowVariance()/(1+s.rowVariance()))
			weighted += weight * (s.observed - s.modelled) / s.excess
			weights += weight
			df += s.df
			largest = max(largest, s.rowVariance())
		}
	}
	rateVariance := max(weighted/weights, 0)

	effects := make([]float64, len(members))
	for i, s := range members {
		// A lone row may be a total of many, so it is taken for no larger than the others' rows.
		effect := 1 + rateVariance*min(s.rowVariance(), largest)
		own := s.df
		borrowed := min(max(df-s.df, 0), mostBorrowed)
		if own > 0 {
			effect = (own*s.observed/s.modelled + borrowed*effect) / (own + borrowed)
		}
		effects[i] = max(effect*studentFactor(own+borrowed), 1)
	}
	return effects
}

// studentFactor is the factor by which a variance must grow for a normal 95% interval to be as wide as Student's.
func studentFactor(df float64) float64 {
	return square(dist.StudentT{DF: max(df, 1), Scale: 1}.Quantile(0.975) / dist.Normal{Sigma: 1}.Quantile(0.975))
}

func medianRate(tallies []Tally) float64 {
	var rates []float64
	for _, t := range tallies {
		if t.Size > 0 {
			rates = append(rates, t.rate())
		}
	}
	return lowerMedian(rates)
}

// greatestEffect caps a member's design effect, so that one extreme row cannot hide what the others show. Such a row
// makes the design effect so large that the member could be at the usual rate, though all its rows are above that.
// More events should not weaken the evidence for a high rate, so the deviance from the usual rate must stay at least
// what it is with the rows winsorised.
func (r Rows) greatestEffect(usual float64) float64 {
	// Fewer rows give no usable median. A deviance of 100 is ten sds, and more evidence than that needs no
	// protecting.
	const fewestRows, mostDeviance = 5, 100
	if len(r.events) < fewestRows || !(usual > 0 && r.total.rate() > usual) {
		return math.Inf(1)
	}
	clipped := r.winsorised()
	if clipped.total.Events == r.total.Events || clipped.total.rate() <= usual {
		return math.Inf(1)
	}
	deviance := func(t Tally) float64 { return 2 * special.Deviance(t.Events, usual*t.Size, t.Events-usual*t.Size) }
	s := clipped.scatter(0)
	shown := deviance(clipped.total) / max(s.observed/s.modelled*studentFactor(s.df), 1)
	return max(deviance(r.total)/min(shown, mostDeviance), 1)
}

// discounted divides the totals by a design effect, which widens the posterior to match. But k Poisson events put the
// mean of the log rate 1/(2k) below its estimate, while rates that vary as a gamma put it 1/(2k) above. One more event
// makes up that gap, in so far as the variance is the rates', and fades out where there are no events to skew.
func (r Rows) discounted(effect, modelledVariance float64) Tally {
	variance := modelledVariance / effect
	skew := (1 - 1/effect) * variance / (variance + 1)
	t := Tally{r.total.Events/effect + skew, r.total.Size / effect}
	if r.areTrials {
		t.Size += 2 * skew // a failure too
	}
	return t
}
