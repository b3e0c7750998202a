package conjugate

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// Tally is events over an exposure, or successes in trials.
type Tally struct{ Events, Size float64 }

// Scatter is how the rows of one arm or unit vary about its own overall rate.
type Scatter struct {
	total    Tally
	isTrials bool
	test     dispersion
	// The variance of the total: as the model has it, and as the rows show it (the sandwich estimate HC2).
	modelled, observed float64
	// excess is the part of the variance that grows with the variance of the rows' own log rates, per unit of that.
	excess        float64
	squaredShares float64
}

// Scatter refuses what Totals does.
func (c Counts) Scatter() (Scatter, error) {
	events, exposure, err := c.Totals()
	if err != nil {
		return Scatter{}, err
	}
	s := Scatter{total: Tally{events, exposure}}
	for i, count := range c.Counts {
		share := c.exposure(i) / exposure
		s.add(count-events*share, events*share, share, 0, math.Inf(1))
	}
	return s, nil
}

// Scatter refuses what Totals does.
func (b Batches) Scatter() (Scatter, error) {
	successes, trials, err := b.Totals()
	if err != nil {
		return Scatter{}, err
	}
	s := Scatter{total: Tally{successes, trials}, isTrials: true}
	p := successes / trials
	for i, n := range b.Trials {
		s.add(b.Successes[i]-n*p, n*p*(1-p), n/trials, p, n)
	}
	return s, nil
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

// Tallies gives each member's totals. If the rows, of all the members together or of any one, clearly vary more than the model
// allows, the totals count for less, and a warning says so. The noun is "arms" or "units".
func Tallies(members []Scatter, noun string) ([]Tally, []fault.Warning) {
	tallies := make([]Tally, len(members))
	for i, s := range members {
		tallies[i] = s.total
	}
	if !isOverdispersed(members) {
		return tallies, nil
	}
	effects := designEffects(members)
	for i, s := range members {
		tallies[i] = s.discounted(effects[i])
	}
	return tallies, []fault.Warning{fault.Warn(CodeOverdispersion,
		"the rows within the %s vary more than one rate for each would allow, so the answer has been widened to match: "+
			"each counts for less than its totals, with an interval up to %.2g times as wide", noun, math.Sqrt(slices.Max(effects)))}
}

// discounted divides the totals by a design effect, which widens the posterior to match. But k Poisson events put the mean of the
// log rate 1/(2k) below its estimate, while rates that vary as a gamma put it 1/(2k) above. One more event makes up that gap, in
// so far as the variance is the rates', and fades out where there are no events to skew.
func (s Scatter) discounted(effect float64) Tally {
	t := Tally{s.total.Events / effect, s.total.Size / effect}
	variance := s.modelled / effect
	skew := (1 - 1/effect) * variance / (variance + 1)
	t.Events += skew
	if s.isTrials {
		t.Size += 2 * skew // a failure too
	}
	return t
}

// designEffects gives the factor by which the variance of each member's total exceeds its model's.
//
// A member with few rows borrows from the others, as if every row's log rate varied alike. The factors allow for being estimates,
// as Student's t does, so that 95% intervals cover.
func designEffects(members []Scatter) []float64 {
	const mostBorrowed = 8 // degrees of freedom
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
