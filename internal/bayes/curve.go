package bayes

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Curve is an outcome along one predictor, on the outcome's own scale.
type Curve struct {
	Predictor, Outcome string
	model.Sweep
	Values []float64 // of the outcome in the data
	// Mean and Predicted describe the outcome's expectation, and a new value of it, at each point of the grid.
	Mean, Predicted []summary.Summary
}

// Along traces the model's first outcome, other than the predictor itself, over the data that were fitted.
func (r *Result) Along(ctx context.Context, data *table.Table, predictor string) (*Curve, error) {
	const points = 80
	options := summary.Options{Level: r.Settings.Summary.Level}
	if err := reserveSummaries(ctx, options, 2*points, r.Draws.Count(), r.Size()); err != nil {
		return nil, err
	}
	examiner, err := r.bound.Examiner(ctx, r.Draws, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(examiner.Outcomes, func(o model.Observed) bool { return !o.IsPredictor && o.Name != predictor })
	if i < 0 {
		return nil, fault.At("/predictor", "the model has no outcome to draw against %s", fault.Quote(predictor))
	}
	outcome := examiner.Outcomes[i]
	c := &Curve{Predictor: predictor, Outcome: outcome.Name, Values: outcome.Values}
	if c.Sweep, err = r.Sweep(data, outcome.Variable, predictor, points); err != nil {
		return nil, err
	}
	if len(c.Observed) != len(c.Values) {
		return nil, fault.At("/predictor", "%s and the outcome %s have different rows", fault.Quote(predictor), fault.Quote(outcome.Name))
	}
	grid, err := r.Predictor(ctx, c.Rows, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	summarizer := summary.NewSummarizer(options, 1, r.Draws.Count())
	for row, x := range c.Grid {
		means, drawn, err := grid.Expected(outcome.Variable, row)
		if err != nil {
			return nil, err
		}
		c.Mean, c.Predicted = append(c.Mean, summarizer.Describe(means)), append(c.Predicted, summarizer.Describe(drawn))
		if upper := c.Mean[row].Interval.Upper; math.IsNaN(upper) || math.IsInf(upper, 0) {
			return nil, fault.At("/plot", "%s has no mean to draw where %s is %s", fault.Quote(outcome.Name), fault.Quote(predictor), fault.Number(x))
		}
	}
	return c, nil
}
