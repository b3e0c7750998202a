package pool

import (
	"context"
	"slices"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// Period is the prediction for a current period, and how its count stands against it.
type Period struct {
	Summary summary.Table // "outcome"
	// AtLeast and AtMost are the probabilities of a count as high, and as low, as the one seen.
	AtLeast, AtMost float64
}

// Anomalies judges each current period as a new unit of the population of past periods.
func Anomalies(ctx context.Context, history, current conjugate.Counts, options summary.Options, seed uint64) ([]Period, []fault.Warning, error) {
	if err := options.CheckSize(len(current.Counts)); err != nil {
		return nil, nil, err
	}
	p, err := integrateHistory(ctx, history)
	if err != nil {
		return nil, nil, err
	}
	rate, exposures := p.marginal(observation{}), exposuresOf(current)
	distinct := slices.Compact(slices.Sorted(slices.Values(exposures)))
	if len(distinct) > 0 && !(rate.Mean()*slices.Max(distinct) <= conjugate.MaxSize) {
		return nil, nil, fault.At("/current/exposures", "the expected count would be %g, and the limit is %g; use a smaller exposure",
			rate.Mean()*slices.Max(distinct), conjugate.MaxSize)
	}

	withoutDraws := options
	withoutDraws.Draws = 0
	tables := make([]summary.Table, len(distinct))
	err = parallel.For(ctx, len(distinct), func(i int) (err error) {
		tables[i], err = summary.Exact(ctx, summary.Single("outcome", dist.Numerical{Law: predict(rate, distinct[i])}), withoutDraws, 0)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	periods := make([]Period, len(exposures))
	err = parallel.For(ctx, len(periods), func(i int) error {
		kind, _ := slices.BinarySearch(distinct, exposures[i])
		outcome := predict(rate, exposures[i])
		periods[i].Summary = slices.Clone(tables[kind])
		periods[i].AtMost, _ = outcome.Tails(current.Counts[i])
		_, periods[i].AtLeast = outcome.Tails(current.Counts[i] - 1)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}

	rng := summary.NewRand(seed, 0)
	for range options.Draws {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		population := p.drawPopulation(rng)
		for i, period := range periods {
			period.Summary[0].Draws = append(period.Summary[0].Draws, conjugate.CountOver(population, exposures[i]).Rand(rng))
		}
	}
	return periods, p.warnings("past periods"), nil
}

func integrateHistory(ctx context.Context, history conjugate.Counts) (*posterior[dist.Gamma], error) {
	exposures := exposuresOf(history)
	for i, count := range history.Counts {
		if count > 0 && exposures[i] == 0 {
			return nil, fault.At("/history", "a count of %s needs an exposure above 0", fault.Number(count))
		}
	}
	f, err := newGammaPoisson(history.Counts, exposures, "/history")
	if err != nil {
		return nil, err
	}
	return integrate(ctx, f, observations(history.Counts, exposures), "/history")
}

func exposuresOf(c conjugate.Counts) []float64 {
	if c.Exposures == nil {
		return slices.Repeat([]float64{1}, len(c.Counts))
	}
	return c.Exposures
}

// predict is the distribution of the count over an exposure.
func predict(rate *mixture[dist.Gamma], exposure float64) *mixture[dist.NegativeBinomial] {
	outcome := new(mixture[dist.NegativeBinomial])
	for i, part := range rate.parts {
		outcome.include(rate.weights[i], conjugate.CountOver(part, exposure))
	}
	return outcome
}
