package pool

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/vector"
)

// LongHistory is the number of periods from which an alert needs no grid. TestLongHistoryAgreesWithDenseGrid checks
// the approximation that takes its place.
const LongHistory = 100

// counting is a family whose units are counts.
type counting[D dist.Distribution] interface {
	family[D]
	// withSpread is the population at u whose spread is s, with the log hyperprior density of u.
	withSpread(u, s float64) (population D, logPrior float64)
	// outcome is the distribution of a new unit's count.
	outcome(population D, size float64) dist.Density
}

// historyFit is what a history says of a period without an incident.
type historyFit[D dist.Distribution] struct {
	value          *mixture[D] // its rate or probability
	drawPopulation func(rng *rand.Rand) D
}

func fitHistory[D dist.Distribution](ctx context.Context, f counting[D], periods []observation) (historyFit[D], error) {
	if informative(periods) >= LongHistory {
		if o, ok := fitLongHistory(ctx, f, group(periods)); ok {
			return o, nil
		}
	}
	p := newPosterior(f, periods)
	if err := p.buildGrid(ctx, p.findJointMode(ctx), "/history"); err != nil {
		return historyFit[D]{}, err
	}
	return historyFit[D]{p.marginal(observation{}), p.drawPopulation}, nil
}

// fitLongHistory takes the mean and the spread s for independent, as they become with many periods, being orthogonal
// parameters (Lawless 1987). The mean's posterior is the member of the family that has its peak and its width, and s
// has a midpoint rule. That takes tens of evaluations, where the grid takes thousands.
func fitLongHistory[D dist.Distribution](
	ctx context.Context, f counting[D], periods groupedUnits,
) (o historyFit[D], ok bool) {
	const (
		fall          = 14  // how far the log density of s is followed below its peak: to 1e-6
		widthsPerStep = 1.2 // at which the rule's error on a normal peak is 2e-6
		widest        = 0.3 // in log s; a wider peak is skewed, with a steep upper side
	)
	c := newColumns(f, periods.distinct)
	logDensity := func(u, s float64) float64 {
		if !(s > 0) || ctx.Err() != nil {
			return math.Inf(-1)
		}
		population, logPrior := f.withSpread(u, s)
		return logPrior + logSpreadPrior(s) - math.Log(s) + vector.Dot(periods.repeats, logEvidences(f, c, population))
	}
	mean, logSpread := maximiseByTurns(f, periods, logDensity)
	if !mean.found || !logSpread.found {
		return o, false
	}

	likeliest := math.Exp(logSpread.at)
	step := widthsPerStep * min(logSpread.width, widest) * likeliest
	centre := math.Floor(likeliest/step) + 0.5
	height := func(k int, _ float64) float64 { return logDensity(mean.at, (centre+float64(k))*step) }
	weights, before := walkOutwards(height(0, 0), fall, 0, func(h float64) float64 { return h }, height)
	normalise(weights)
	spreads := make([]float64, len(weights))
	var fitted moments
	for i, weight := range weights {
		spreads[i] = (centre + float64(i-before)) * step
		population, _ := f.withSpread(mean.at, spreads[i])
		fitted.add(weight, population.Mean(), population.SD())
	}
	axis, _ := f.axes()
	floats.Scale(tailStretch(periods, fitted, axis.Slope(fitted.Mean())), spreads)

	o.value = new(mixture[D])
	for i, weight := range weights {
		// Independent factors with coefficients of variation s and w have a product whose own is √(s² + w² + s²w²).
		s, w := spreads[i], mean.width
		part, _ := f.withSpread(mean.at, math.Sqrt(s*s+w*w+s*s*w*w))
		o.value.include(weight, part)
	}
	means, _ := f.withSpread(mean.at, mean.width)
	o.drawPopulation = func(rng *rand.Rand) D {
		const reach = 20 // keeps u finite when a draw rounds to a boundary
		u := min(max(axis.Position(means.Rand(rng)), mean.at-reach), mean.at+reach)
		population, _ := f.withSpread(u, spreads[drawIndex(weights, rng)])
		return population
	}
	return o, ctx.Err() == nil && o.value.SD() > 0
}

// maximiseByTurns finds the peaks in u and in log s, each at the other's, starting from the pooled estimate.
func maximiseByTurns[D dist.Distribution](
	f family[D], periods groupedUnits, logDensity func(u, s float64) float64,
) (mean, logSpread peak) {
	const mostTurns, fine = 8, 0.2 // a fine stride, since the mean's peak is skewed when events are few
	var total observation
	for i, period := range periods.distinct {
		total.value += periods.repeats[i] * period.value
		total.size += periods.repeats[i] * period.size
	}
	axis, _ := f.axes()
	pooled, se := f.estimate(total)
	mean = peak{at: axis.Position(pooled), width: se / axis.Slope(pooled)}
	logSpread = peak{at: -1.5, width: 1}
	for range mostTurns {
		before := mean.at
		overLogSpread := func(t float64) float64 { return t + logDensity(before, math.Exp(t)) }
		logSpread = maximise(overLogSpread, logSpread.at, 0.7*logSpread.width, 1)
		overMean := func(u float64) float64 { return logDensity(u, math.Exp(logSpread.at)) }
		mean = maximise(overMean, before, 0.7*fine*mean.width, fine)
		if !mean.found || !logSpread.found || math.Abs(mean.at-before) < mean.width {
			return mean, logSpread
		}
	}
	return peak{}, peak{}
}

// tailStretch is the factor by which the sd of the periods' true values, by weighted moments, exceeds the fitted one,
// or 1. The likelihood fits the bulk, and so understates a tail that is heavier than the family's, as a lognormal's
// is. A period of size 1 has the sampling variance unitNoise.
func tailStretch(periods groupedUnits, fitted moments, unitNoise float64) float64 {
	var excess moments
	for i, period := range periods.distinct {
		if period.size > 0 {
			gap := period.value/period.size - fitted.Mean()
			noise := unitNoise / period.size
			signal := fitted.variance() / (fitted.variance() + noise)
			excess.add(periods.repeats[i]*signal*signal, gap*gap-noise, 0)
		}
	}
	return math.Sqrt(max(excess.Mean()/fitted.variance(), 1))
}
