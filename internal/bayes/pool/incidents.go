package pool

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// falseIncident is about the chance, on each side, that a history without incidents is said to have one.
const falseIncident = 0.01

// A candidate is gross if its count is grossRatio times its expectation, or that small a part of it. The value is a
// judgement: it must exceed what ordinary days and weeks vary by, since any number of gross periods may be set aside.
const grossRatio = 15

// mostIncidents is how many of that many periods may be incidents, not counting gross ones. A departure that lasts
// longer is part of the ordinary pattern, as office hours are.
func mostIncidents(periods int) int { return min(periods/3, 3+periods/6) }

// findIncidents returns the places of the periods whose counts are far out of line, in order.
func findIncidents(periods []observation) (places []int) {
	// With fewer, too few would remain to estimate a variance from.
	const fewestPeriods = 4
	count := informative(periods)
	if count < fewestPeriods {
		return nil
	}
	candidates, rest := findCandidates(periods)
	incidents := testCandidates(periods, candidates, rest, mostIncidents(count))
	if tooFrequent(incidents, count) {
		incidents = testCandidates(periods, candidates, rest, 0)
	}
	for _, s := range incidents {
		places = append(places, s.place)
	}
	return places
}

// testCandidates follows the generalised extreme Studentised deviate test (Rosner 1983). The candidates are tested
// from the mildest outwards, each against the periods milder than itself, so that incidents cannot mask one another.
// Of those that are not gross, only the farthest few are tested. It returns the incidents in order of place.
func testCandidates(periods []observation, candidates []candidate, rest baseline, few int) (incidents []candidate) {
	chance := falseIncident / float64(informative(periods))
	for i, s := range candidates {
		isTested := s.isGross || len(candidates)-i <= few
		if isTested && rest.rejects(periods[s.place], chance) {
			incidents = append(incidents, s)
		} else if incidents == nil {
			rest.include(periods[s.place])
		}
	}
	slices.SortFunc(incidents, func(a, b candidate) int { return cmp.Compare(a.place, b.place) })
	return incidents
}

// candidate is a period that may be an incident, and its distance from the median in robust sds.
type candidate struct {
	place    int
	distance float64
	isGross  bool
}

// findCandidates returns the periods that lie far out and follow no seasonal pattern, mildest first, and a baseline
// of the rest. It works on the square roots of the rates, whose sampling variance is 1/(4·exposure) at any rate.
func findCandidates(periods []observation) (candidates []candidate, rest baseline) {
	// This is in robust sds. It only screens the periods: testCandidates applies a far stricter test.
	const leastDistance = 2
	roots, noises := make([]float64, 0, len(periods)), make([]float64, 0, len(periods))
	for _, period := range periods {
		if period.size > 0 {
			roots = append(roots, math.Sqrt(period.value/period.size))
			noises = append(noises, 0.25/period.size)
		}
	}
	centre, sd := medianAndSD(roots)
	noise := median(noises)
	between := max(sd*sd-noise, 0)

	rest.floor = 4 * (between + noise)
	distances := make([]float64, len(periods))
	sides := make([]int, len(periods))
	for i, period := range periods {
		gap := math.Sqrt(period.value/period.size) - centre
		distances[i] = math.Abs(gap) / math.Sqrt(between+0.25/period.size)
		if distances[i] > leastDistance {
			sides[i] = cmp.Compare(gap, 0)
		}
	}
	for i, period := range periods {
		expected := centre * centre * period.size
		isSurge := period.value > grossRatio*(expected+1)
		switch {
		case period.size == 0:
		case sides[i] == 0, !isSurge && seasonal(sides, i):
			rest.include(period)
		default:
			candidates = append(candidates, candidate{i, distances[i], isSurge || expected > grossRatio*(period.value+1)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	return candidates, rest
}

// baseline estimates the mean and variance of periods' true rates, by weighted moments.
type baseline struct {
	floor           float64 // a period's weight is 1/(floor + 1/exposure), so that no long one dominates
	rates, inverses moments // of the observed rates, and of 1/exposure
	periods, events float64
	exposure        float64
}

func (b *baseline) include(period observation) {
	weight := 1 / (b.floor + 1/period.size)
	b.rates.add(weight, period.value/period.size, 0)
	b.inverses.add(weight, 1/period.size, 0)
	b.periods++
	b.events += period.value
	b.exposure += period.size
}

// rejects reports whether an ordinary period has less than that chance of lying so far out. Each side is judged by the
// heavier of two tails, a lognormal's above and a gamma's below, so that mere skewness makes no incident. The root of
// the deviance is taken for Student's t, since the variance is an estimate.
func (b *baseline) rejects(period observation, chance float64) bool {
	mean := max(b.rates.Mean(), 1/b.exposure)
	noise := mean * b.inverses.Mean()
	variance := max(b.rates.variance()*b.periods/(b.periods-1)-noise, 0)
	// A period longer than the others would show differences that their noise hides: allow two standard errors of it.
	variance += 2 * math.Sqrt(2/b.periods) * max(noise-mean/period.size, 0)
	squaredCV := variance / (mean * mean)
	squaredCV *= 1 + 2*min(squaredCV, 1)/math.Sqrt(b.periods) // a few skewed rates seldom show their whole variance
	squaredCV += 1 / (b.events + 1)                           // nor do a few events

	expected := mean * period.size
	deviance := gammaDeviance(period.value, expected, 1/squaredCV)
	if period.value > expected {
		deviance = lognormalDeviance(period.value, expected, squaredCV)
	}
	t := math.Sqrt(deviance / (1 + 1/b.periods))
	_, beyond := dist.StudentT{DF: b.periods - 1, Scale: 1}.Tails(t)
	return beyond < chance
}

// lognormalDeviance is that of a Poisson count above its expectation, when the log of its mean is Normal(m, v): the
// least, over t, of the Poisson deviance from eᵗ plus (t − m)²/v. Newton's steps from log(count) approach it from
// above.
func lognormalDeviance(count, expected, squaredCV float64) float64 {
	const mostSteps, precision = 50, 1e-9
	v := math.Log1p(squaredCV)
	m := math.Log(expected) - v/2
	t := math.Log(count)
	for range mostSteps {
		mean := math.Exp(t)
		step := (mean - count + (t-m)/v) / (mean + 1/v)
		t -= step
		if step < precision {
			break
		}
	}
	mean := math.Exp(t)
	return 2*special.Deviance(count, mean, count-mean) + (t-m)*(t-m)/v
}

// asPoisson recasts successes in trials as counts of the rarer outcome, scaled so that their variance is their mean.
func asPoisson(periods []observation) []observation {
	shares := make([]float64, 0, len(periods))
	for _, period := range periods {
		if period.size > 0 {
			shares = append(shares, period.value/period.size)
		}
	}
	if len(shares) == 0 {
		return periods
	}
	usual := median(shares)
	commoner := max(usual, 1-usual)
	counts := make([]observation, len(periods))
	for i, period := range periods {
		if usual > 0.5 {
			period.value = period.size - period.value
		}
		counts[i] = observation{period.value / commoner, period.size / commoner}
	}
	return counts
}
