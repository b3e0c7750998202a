package curve

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/parallel"
)

// Bands describe an outcome at some points.
type Bands struct {
	// Centre is "mean", or "median" for an outcome that is truncated or too heavy in its tails to have one.
	Centre string
	// Fitted and Predicted describe the outcome's centre, and a new value of it, at each point.
	Fitted, Predicted []summary.Summary
	// Line is one estimate of the centre at each point.
	Line []float64
}

// bander makes the bands of one outcome, in units of the divisor.
type bander struct {
	design  *design.Design
	outcome *graph.Variable
	source  predict.Predictor
	options summary.Options
	divisor float64
}

func isUndefined(s summary.Summary) bool { return !special.IsFinite(s.Interval.Upper) }

func (b bander) at(ctx context.Context, rows []int) (bands Bands, err error) {
	bands.Centre = "mean"
	bands.Fitted, err = b.describe(ctx, rows, b.source.Means)
	if err == nil && slices.ContainsFunc(bands.Fitted, isUndefined) {
		bands.Centre = "median"
		bands.Fitted, err = b.describe(ctx, rows, b.source.Medians)
	}
	if err != nil {
		return bands, err
	}
	// The median of draws that jump between states would jump too, and hide the doubt about where.
	hasStates := b.design.Readings(b.outcome.Inputs()...) != nil
	for _, s := range bands.Fitted {
		estimate := s.Median
		if hasStates {
			estimate = s.Mean
		}
		bands.Line = append(bands.Line, estimate)
	}
	bands.Predicted, err = b.describe(ctx, rows, b.source.Draw)
	return bands, err
}

func (b bander) describe(ctx context.Context, rows []int, drawsIn func(*graph.Variable, int) ([]float64, error)) ([]summary.Summary, error) {
	summaries := make([]summary.Summary, len(rows))
	return summaries, parallel.For(ctx, len(rows), func(i int) error {
		values, err := drawsIn(b.outcome, rows[i])
		if err != nil {
			return err
		}
		floats.Scale(1/b.divisor, values)
		summaries[i] = summary.NewSummarizer(b.options, 1, len(values)).Describe(values)
		return nil
	})
}

// upTo is 0, 1, … count − 1.
func upTo(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

// spaced keeps at most so many items, one from each of as many equal runs. Which one is left to chance, since every so many rows
// could all be of one weekday, or one group.
func spaced[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	rng, kept := summary.NewRand(0, 0), make([]T, most)
	for i := range kept {
		from, to := i*len(items)/most, (i+1)*len(items)/most
		kept[i] = items[from+rng.IntN(to-from)]
	}
	return kept
}
