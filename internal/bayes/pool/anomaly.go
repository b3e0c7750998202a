package pool

import (
	"context"
	"math"
	"slices"
	"strconv"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// Series is the counts of periods, and the exposure or trials of each. Callers check that they agree.
type Series struct{ Counts, Sizes []float64 }

// Period is the prediction for a current period, were it ordinary, and how its count stands against that.
type Period struct {
	Summary summary.Table // "outcome"
	// AtLeast and AtMost are the probabilities of a count as high, and as low, as the one seen.
	AtLeast, AtMost float64
}

// Incident is a past period that was set aside.
type Incident struct {
	Period   int     `json:"period"` // its place in the history, from 1
	Observed float64 `json:"observed"`
	Expected float64 `json:"expected"` // of an ordinary period of its size
}

// Alert judges each current period as a new unit of the population of ordinary past periods.
type Alert struct {
	Current   []Period
	Incidents []Incident
	Warnings  []fault.Warning
	// Ordinary is the distribution of the count in an ordinary period of that size.
	Ordinary func(size float64) dist.Distribution
}

// PoissonAlert judges counts over exposures.
func PoissonAlert(ctx context.Context, history, current Series, options summary.Options, seed uint64) (*Alert, error) {
	incidents := findIncidents(observations(history.Counts, history.Sizes))
	kept := history.without(incidents)
	f, err := newGammaPoisson(kept.Counts, kept.Sizes, "/history")
	if err != nil {
		return nil, err
	}
	return alert(ctx, f, history, incidents, current, options, seed)
}

// BinomialAlert judges successes in trials.
func BinomialAlert(ctx context.Context, history, current Series, options summary.Options, seed uint64) (*Alert, error) {
	if !slices.ContainsFunc(history.Sizes, func(trials float64) bool { return trials > 0 }) {
		return nil, fault.At("/history",
			"the history has no trials, so nothing is known of the share; give periods with some")
	}
	incidents := findIncidents(asPoisson(observations(history.Counts, history.Sizes)))
	kept := history.without(incidents)
	return alert(ctx, newTaperedBinomial(kept.Counts, kept.Sizes), history, incidents, current, options, seed)
}

// without leaves the periods at those places with no data.
func (s Series) without(places []int) Series {
	kept := Series{slices.Clone(s.Counts), slices.Clone(s.Sizes)}
	for _, i := range places {
		kept.Counts[i], kept.Sizes[i] = 0, 0
	}
	return kept
}

func alert[D dist.Distribution](ctx context.Context, f counting[D], history Series, incidents []int, current Series,
	options summary.Options, seed uint64,
) (*Alert, error) {
	if err := options.CheckSize(len(current.Counts)); err != nil {
		return nil, err
	}
	kept := history.without(incidents)
	periods := observations(kept.Counts, kept.Sizes)
	usual, err := fitHistory(ctx, f, periods)
	if err != nil {
		return nil, err
	}
	a := &Alert{Ordinary: func(size float64) dist.Distribution {
		return outcomeDistribution(f, usual.value, size, options.IntervalLevel())
	}}
	if a.Current, err = scorePeriods(ctx, f, usual.value, current, options); err != nil {
		return nil, err
	}
	for _, i := range incidents {
		a.Incidents = append(a.Incidents, Incident{i + 1, history.Counts[i], usual.value.Mean() * history.Sizes[i]})
	}
	a.Warnings = append(fewUnits(periods, "past periods"), pastIncidents(a.Incidents)...)

	rng := summary.NewRand(seed, 0)
	for range options.Draws {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		population := usual.drawPopulation(rng)
		for i, period := range a.Current {
			period.Summary[0].Draws = append(period.Summary[0].Draws, f.outcome(population, current.Sizes[i]).Rand(rng))
		}
	}
	return a, nil
}

// scorePeriods predicts each period from the rate or probability of an ordinary one. Periods of one size share a
// summary.
func scorePeriods[D dist.Distribution](
	ctx context.Context, f counting[D], value *mixture[D], current Series, options summary.Options,
) ([]Period, error) {
	sizes := slices.Compact(slices.Sorted(slices.Values(current.Sizes)))
	if len(sizes) > 0 && !(value.Mean()*slices.Max(sizes) <= conjugate.MaxSize) {
		return nil, fault.At("/current/exposures",
			"the expected count would be %g, and the limit is %g; use a smaller exposure",
			value.Mean()*slices.Max(sizes), conjugate.MaxSize)
	}
	options.Draws = 0
	tables := make([]summary.Table, len(sizes))
	err := parallel.For(ctx, len(sizes), func(i int) (err error) {
		outcome := outcomeDistribution(f, value, sizes[i], options.IntervalLevel())
		tables[i], err = summary.Exact(ctx, summary.Single("outcome", outcome), options, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	periods := make([]Period, len(current.Counts))
	return periods, parallel.For(ctx, len(periods), func(i int) error {
		kind, _ := slices.BinarySearch(sizes, current.Sizes[i])
		outcome := predict(f, value, current.Sizes[i])
		below, atLeast := outcome.Tails(current.Counts[i] - 1)
		atMost := min(below+math.Exp(outcome.LogDensity(current.Counts[i])), 1)
		periods[i] = Period{slices.Clone(tables[kind]), atLeast, atMost}
		return nil
	})
}

// predict is the distribution of the count in a period of that size.
func predict[D dist.Distribution](f counting[D], value *mixture[D], size float64) *mixture[dist.Density] {
	outcome := new(mixture[dist.Density])
	for i, part := range value.parts {
		outcome.include(value.weights[i], f.outcome(part, size))
	}
	return outcome
}

func pastIncidents(incidents []Incident) []fault.Warning {
	if len(incidents) == 0 {
		return nil
	}
	subject := "period %s of the history was taken for an incident"
	if len(incidents) > 1 {
		subject = "periods %s of the history were taken for incidents"
	}
	return []fault.Warning{fault.Warn("past_incidents",
		subject+", and set aside; if such counts are ordinary, "+
			"put their cause in the exposures, or compare like periods with like",
		fault.Some(incidents, func(i Incident) string { return strconv.Itoa(i.Period) }))}
}
