package handlers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"bayesd/internal/bayes/pool"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/chart"
	"bayesd/internal/fault"
)

type anomalyRequest[Data any] struct {
	History Data `json:"history"`
	Current Data `json:"current"`
	reporting

	view view
}

func (r *anomalyRequest[Data]) prepareFor(v view) { r.view = v }

type periodReply struct {
	summarised
	AtLeast float64 `json:"at_least"`
	AtMost  float64 `json:"at_most"`
}

type anomalyReply struct {
	Current   []periodReply   `json:"current"`
	Incidents []pool.Incident `json:"incidents"`
	Warnings  []fault.Warning `json:"warnings"`

	picture chart.Periods
}

func (r *anomalyReply) figure() *chart.Figure { return captioned(chart.Alert(r.picture), r.Warnings) }

func poissonAlert(ctx context.Context, r *anomalyRequest[countData]) (*anomalyReply, error) {
	const timePerPeriod = 300 * time.Microsecond
	if err := cmp.Or(checkPeriods("history", r.History.counts()), checkPeriods("current", r.Current.counts())); err != nil {
		return nil, err
	}
	// An exposure of 1 by default would silently be in another unit than the others.
	switch {
	case r.History.Exposures != nil && r.Current.Exposures == nil:
		return nil, fault.At("/current/exposures", "the history has exposures, so the current periods need theirs, in the same unit")
	case r.History.Exposures == nil && r.Current.Exposures != nil:
		return nil, fault.At("/history/exposures", "the current periods have exposures, so the history needs its own, in the same unit")
	}
	periods := chart.Periods{Quantity: "rate", History: r.History.series(), Current: r.Current.series()}
	if r.History.Exposures == nil {
		periods.Quantity = "count"
	}
	if err := admitAlert(ctx, periods, "counts", timePerPeriod, r.Summary, r.view); err != nil {
		return nil, err
	}
	alert, err := pool.PoissonAlert(ctx, periods.History, periods.Current, r.Summary, r.seed())
	if err != nil {
		return nil, err
	}
	return newAnomalyReply(periods, alert), nil
}

func binomialAlert(ctx context.Context, r *anomalyRequest[trialData]) (*anomalyReply, error) {
	const timePerPeriod = 3 * time.Millisecond
	if err := cmp.Or(checkPeriods("history", r.History.batches()), checkPeriods("current", r.Current.batches())); err != nil {
		return nil, err
	}
	periods := chart.Periods{Quantity: "share", History: r.History.series(), Current: r.Current.series()}
	if err := admitAlert(ctx, periods, "successes", timePerPeriod, r.Summary, r.view); err != nil {
		return nil, err
	}
	alert, err := pool.BinomialAlert(ctx, periods.History, periods.Current, r.Summary, r.seed())
	if err != nil {
		return nil, err
	}
	return newAnomalyReply(periods, alert), nil
}

func (d countData) series() pool.Series {
	if d.Exposures == nil {
		return pool.Series{Counts: d.Counts, Sizes: slices.Repeat([]float64{1}, len(d.Counts))}
	}
	return pool.Series{Counts: d.Counts, Sizes: d.Exposures}
}

func (d trialData) series() pool.Series { return pool.Series{Counts: d.Successes, Sizes: d.Trials} }

func newAnomalyReply(periods chart.Periods, alert *pool.Alert) *anomalyReply {
	periods.Alert = alert
	reply := &anomalyReply{Incidents: alert.Incidents, Warnings: alert.Warnings, picture: periods}
	for _, p := range alert.Current {
		reply.Current = append(reply.Current, periodReply{summarised{p.Summary}, p.AtLeast, p.AtMost})
	}
	return reply
}

func checkPeriods(field string, periods countedRows) error {
	_, err := periods.Rows()
	if refusal, refused := errors.AsType[*fault.Error](err); refused {
		refusal.Faults[0].Pointer = "/" + field + strings.TrimPrefix(refusal.Faults[0].Pointer, "/data")
	}
	return err
}

// admitAlert bounds the periods, whose counts are in the named list, and asks for what they take, as measured by BenchmarkAlert.
func admitAlert(
	ctx context.Context, periods chart.Periods, list string, timePerCurrent time.Duration, options summary.Options, v view,
) error {
	const (
		gridBytes, pastBytes, currentBytes = 1 << 20, 400, 6 << 10
		gridTime, timePerPast              = 2 * time.Millisecond, time.Microsecond
		gridSlowdown                       = 10 // a grid's predictive has that many times the parts
	)
	past, current := len(periods.History.Counts), len(periods.Current.Counts)
	if err := cmp.Or(checkPeriodCount("/history/"+list, past), checkPeriodCount("/current/"+list, current)); err != nil {
		return err
	}
	if err := budget.Spend(ctx, gridBytes+past*pastBytes+current*currentBytes, "its periods"); err != nil {
		return err
	}
	learning := time.Duration(past) * timePerPast
	if past < pool.LongHistory {
		learning = gridTime
		timePerCurrent = gridSlowdown * timePerCurrent
	}
	if v.mediaType == mediaSVG {
		current += min(past, chart.MostSizes)
	}
	figures := time.Duration(current*options.Evaluations()) / time.Duration(summary.Options{}.Evaluations())
	return budget.Admit(ctx, learning+figures*timePerCurrent)
}

func checkPeriodCount(pointer string, periods int) error {
	if periods > pool.MaxUnits {
		return fault.At(pointer, "there are %d periods, and the limit is %d", periods, pool.MaxUnits).WithKind(fault.TooLarge)
	}
	return nil
}
