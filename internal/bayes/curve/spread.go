package curve

import (
	"context"
	"math"
	"slices"
	"time"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// Spreads are the distributions of simulated outcomes, each pooled over the rows.
type Spreads struct {
	Outcomes []Spread
	// Labels give the probability of each label, for outcomes that are not numbers.
	Labels summary.Table
	// Pooled of the Rows were simulated.
	Pooled, Rows int
	// Hidden counts the outcomes that there is no room for.
	Hidden int
}

// Spread is that of one outcome.
type Spread struct {
	Name       string
	IsDiscrete bool
	Histogram
	summary.Summary
	// Unseen is the share of the values that are undefined, or too far out to be drawn.
	Unseen float64
}

// NewSpreads simulates some of the rows in every draw.
func NewSpreads(ctx context.Context, model *graph.Model, rows *predict.Rows, source predict.Predictor, draws int, level float64) (*Spreads, error) {
	const mostValues, leastRows, bytesPerValue, timePerValue = 400_000, 10, 8, 300 * time.Nanosecond
	const scratchCopies = 12 // to sort and bin one outcome
	kept := spaced(upTo(rows.Count), max(leastRows, mostValues/(draws*len(rows.Targets))))
	values := len(kept) * draws
	if err := budget.Spend(ctx, (len(rows.Targets)+scratchCopies)*values*bytesPerValue, "its plot"); err != nil {
		return nil, err
	}
	if err := budget.Admit(ctx, time.Duration(values*len(rows.Targets))*timePerValue); err != nil {
		return nil, err
	}
	pooled := make([][]float64, len(rows.Targets))
	for _, row := range kept {
		targets, err := source.Row(row)
		if err != nil {
			return nil, err
		}
		for i, drawn := range targets {
			pooled[i] = append(pooled[i], drawn...)
		}
	}
	s := &Spreads{Pooled: len(kept), Rows: rows.Count}
	for i, target := range rows.Targets {
		if err := s.add(model, target.Name, pooled[i], level); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// add passes over a target that is no outcome.
func (s *Spreads) add(model *graph.Model, name string, values []float64, level float64) error {
	entry, total := summary.Entry{Name: name}, len(values)
	outcome := outcomeOf(model, entry)
	if outcome == nil {
		return nil
	}
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) == 0 {
		return fault.At("/plot", "%s is undefined in every draw; a link would keep its arguments in range", fault.Quote(name))
	}
	const huge = 1e299 // stands for an overflow, which must still count in the quantiles
	for i, x := range values {
		values[i] = min(max(x, -huge), huge)
	}
	entry.Summary = summary.NewSummarizer(summary.Options{Level: level}, 1, len(values)).Describe(values)
	switch {
	case name != outcome.Name:
		s.Labels = append(s.Labels, entry)
	case len(s.Outcomes) == mostTracks:
		s.Hidden++
	default:
		all := design.RowsWhere(len(values), func(int) bool { return true })
		isDiscrete := outcome.Law.Family().Discrete
		h := newHistogram(design.Observed{Values: values}, all, isDiscrete)
		s.Outcomes = append(s.Outcomes, Spread{Title(outcome), isDiscrete, h, entry.Summary, 1 - float64(len(values)-h.Outside)/float64(total)})
	}
	return nil
}
