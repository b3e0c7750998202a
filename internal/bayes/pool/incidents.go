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

// A suspect is gross if its count is this many times its expectation, or that small a part of it. Days and weeks seldom vary so much.
const grossRatio = 15

// mostIncidents bounds those among so many periods, unless they are gross. What lasts longer is ordinary, as office hours are.
func mostIncidents(periods int) int { return min(periods/3, 3+periods/6) }

// findIncidents returns the places of the periods whose counts are far out of line, in order.
func findIncidents(periods []observation) (places []int) {
	const fewestPeriods = 4
	count := informative(periods)
	if count < fewestPeriods {
		return nil
	}
	suspects, rest := lineUp(periods)
	incidents := convict(periods, suspects, rest, mostIncidents(count))
	if tooFrequent(incidents, count) {
		incidents = convict(periods, suspects, rest, 0)
	}
	for _, s := range incidents {
		places = append(places, s.place)
	}
	return places
}

// convict follows the generalised extreme Studentised deviate test (Rosner 1983): the suspects are tried from the mildest outwards,
// each against the periods milder than itself, so that incidents cannot hide one another. Of those that are not gross, it tries
// only the farthest few. It returns the incidents in order of place.
func convict(periods []observation, suspects []suspect, rest baseline, few int) (incidents []suspect) {
	chance := falseIncident / float64(informative(periods))
	for i, s := range suspects {
		isTried := s.isGross || len(suspects)-i <= few
		if isTried && rest.rejects(periods[s.place], chance) {
			incidents = append(incidents, s)
		} else if incidents == nil {
			rest.include(periods[s.place])
		}
	}
	slices.SortFunc(incidents, func(a, b suspect) int { return cmp.Compare(a.place, b.place) })
	return incidents
}

// suspect is a period, and its distance from the median in robust sds.
type suspect struct {
	place    int
	distance float64
	isGross  bool
}

// lineUp returns the periods that lie far out for no reason of the calendar, mildest first, and the rest. It measures the roots of the rates, whose
// sampling variance is 1/(4·exposure) at any rate.
func lineUp(periods []observation) (suspects []suspect, rest baseline) {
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
			suspects = append(suspects, suspect{i, distances[i], isSurge || expected > grossRatio*(period.value+1)})
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.distance, b.distance) })
	return suspects, rest
}

// baseline estimates the mean and variance of periods' true rates, by weighted moments.
type baseline struct {
	floor           float64 // a period's weight is 1/(floor + 1/exposure), so that no long one rules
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
// heavier of two tails, a lognormal's above and a gamma's below, so that mere skewness makes no incident. The root of the
// deviance is taken for Student's t, since the variance is an estimate.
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

// lognormalDeviance is that of a Poisson count above its expectation, when the log of its mean is Normal(m, v): the least,
// over t, of the Poisson deviance from eᵗ plus (t − m)²/v. Newton's steps from log(count) approach it from above.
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
