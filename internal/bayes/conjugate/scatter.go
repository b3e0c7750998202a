package conjugate

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// Scatter is how the rows of one arm or unit vary about its own overall rate.
type Scatter struct {
	test dispersion
	// The variance of the total: as the model has it, and as the rows show it (the sandwich estimate HC2).
	modelled, observed float64
	// excess is the part of the variance that grows with the variance of the rows' own log rates, per unit of that.
	excess        float64
	squaredShares float64
}

// Scatter is that of data whose Totals have been checked.
func (c Counts) Scatter() (s Scatter) {
	events, exposure := sum(c.Counts), float64(len(c.Counts))
	if c.Exposures != nil {
		exposure = sum(c.Exposures)
	}
	for i, count := range c.Counts {
		share := c.exposure(i) / exposure
		s.add(count-events*share, events*share, share, 0, math.Inf(1))
	}
	return s
}

// Scatter is that of data whose Totals have been checked.
func (b Batches) Scatter() (s Scatter) {
	trials := sum(b.Trials)
	p := sum(b.Successes) / trials
	for i, n := range b.Trials {
		s.add(b.Successes[i]-n*p, n*p*(1-p), n/trials, p, n)
	}
	return s
}

func (s *Scatter) add(residual, variance, share, p, trials float64) {
	if !(variance > 0) {
		return
	}
	s.test.add(residual, variance, share, p, trials)
	s.modelled += variance
	s.excess += variance * variance * (1 - 1/trials)
	s.squaredShares += share * share
	if share < 1 {
		s.observed += residual * residual / (1 - share)
	}
}

// freedom is the effective number of rows (Kish 1965), less one for the rate.
func (s Scatter) freedom() float64 {
	if s.modelled == 0 {
		return 0
	}
	return max(1/s.squaredShares-1, 0)
}

// size is about the variance of a typical row.
func (s Scatter) size() float64 {
	if s.modelled == 0 {
		return 0
	}
	return s.excess / s.modelled
}

// DesignEffects gives the factor by which the variance of each member's total exceeds its model's. Dividing its events and its
// exposure by that factor widens its posterior to match. It is nil unless the rows, of all the members together or of any one,
// clearly vary more than the model allows.
//
// A member with few rows borrows from the others, as if every row's log rate varied alike. The factors allow for being estimates,
// as Student's t does, so that 95% intervals cover.
func DesignEffects(members []Scatter) []float64 {
	const mostBorrowed = 8 // degrees of freedom
	if !isOverdispersed(members) {
		return nil
	}
	var weighted, weights, freedom, largest float64
	for _, s := range members {
		if s.freedom() > 0 && s.excess > 0 {
			// Rows with under one event each say little of how their rates vary.
			weight := s.freedom() * square(s.size()/(1+s.size()))
			weighted += weight * (s.observed - s.modelled) / s.excess
			weights += weight
			freedom, largest = freedom+s.freedom(), max(largest, s.size())
		}
	}
	rateVariance := max(weighted/weights, 0)

	effects := make([]float64, len(members))
	for i, s := range members {
		// A lone row may be a total of many, so it is taken for no larger than the others' rows.
		effect := 1 + rateVariance*min(s.size(), largest)
		own, borrowed := s.freedom(), min(max(freedom-s.freedom(), 0), mostBorrowed)
		if own > 0 {
			effect = (own*s.observed/s.modelled + borrowed*effect) / (own + borrowed)
		}
		student := dist.StudentT{DF: max(own+borrowed, 1), Scale: 1}.Quantile(0.975) / dist.Normal{Sigma: 1}.Quantile(0.975)
		effects[i] = max(effect*student*student, 1)
	}
	return effects
}

func isOverdispersed(members []Scatter) bool {
	// A needless widening costs little, so this fires more readily than a warning does, though within the 1% that they promise.
	const together = 5 * falseAlarm
	var all dispersion
	for _, s := range members {
		all.statistic, all.unit = all.statistic+s.test.statistic, all.unit+s.test.unit
		all.variance, all.thirdMoment = all.variance+s.test.variance, all.thirdMoment+s.test.thirdMoment
		if s.test.exceeds(1, falseAlarm/float64(len(members))) {
			return true
		}
	}
	return all.exceeds(1, together)
}

// Widened says what DesignEffects, if there are any, did to the answer. The members are "arms" or "units".
func Widened(effects []float64, members string) []fault.Warning {
	if effects == nil {
		return nil
	}
	return []fault.Warning{fault.Warn(CodeOverdispersion,
		"the rows within the %s vary more than one rate for each would allow, so the answer has been widened to match: "+
			"each counts for less than its totals, with an interval up to %.2g times as wide", members, math.Sqrt(slices.Max(effects)))}
}
