package bayes

import (
	"context"
	"slices"
	"time"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
	"bayesd/internal/table"
)

// Curve is an outcome along one predictor, on the outcome's own scale.
type Curve struct {
	Predictor string
	model.Sweep
	Values []float64 // of the outcome in the data
	// Centre is "mean", or "median" for an outcome that is truncated or too heavy in its tails to have one.
	Centre string
	// Fitted and Predicted describe the outcome's centre, and a new value of it, at each point of the grid.
	Fitted, Predicted []summary.Summary
}

// Curves draws a fit's outcomes over the data that were fitted.
type Curves struct {
	*model.Sweeper
	result   *Result
	fit      model.Fit // thinned
	observed []model.Observed
}

// More of either would not show.
const curvePoints, curveDraws = 80, 4000

// Curves does the work that all of a fit's curves share.
func (r *Result) Curves(ctx context.Context, data *table.Table) (*Curves, error) {
	const bytesPerRow = 50
	bytes := r.rows() * bytesPerRow
	if r.Draws.Count() > curveDraws {
		bytes += 8 * curveDraws * len(r.Draws)
	}
	if err := budget.Spend(ctx, bytes, "its plot"); err != nil {
		return nil, err
	}
	fit := r.Fit
	fit.Draws = r.Draws.Thinned(curveDraws)
	if err := reserveSummaries(ctx, summary.Options{}, 2*curvePoints, fit.Draws.Count(), r.Size()); err != nil {
		return nil, err
	}
	examiner, err := r.bound.Examiner(ctx, r.Draws, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	return &Curves{r.Sweeper(data), r, fit, examiner.Outcomes}, nil
}

// Along traces the first outcome that depends on the predictor.
func (all *Curves) Along(ctx context.Context, predictor string) (c *Curve, err error) {
	const timePerRow, timePerValue = 200 * time.Nanosecond, 100 * time.Nanosecond
	r := all.result
	if err := budget.Admit(ctx, time.Duration(r.rows())*timePerRow+time.Duration(curvePoints*all.fit.Draws.Count())*timePerValue); err != nil {
		return nil, err
	}
	c = &Curve{Predictor: predictor, Centre: "mean"}
	if c.Sweep, err = all.Sweeper.Along(predictor, curvePoints); err != nil {
		return nil, err
	}
	c.Values = all.observed[slices.IndexFunc(all.observed, func(o model.Observed) bool { return o.Variable == c.Outcome })].Values
	if len(c.Observed) != len(c.Values) {
		return nil, fault.At("/predictor", "%s and the outcome %s have different rows", fault.Quote(predictor), fault.Quote(c.Outcome.Name))
	}
	grid, err := all.fit.Predictor(ctx, c.Rows, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	describe := func(draws func(*model.Variable, int) ([]float64, error)) ([]summary.Summary, error) {
		summaries := make([]summary.Summary, len(c.Grid))
		return summaries, parallel.For(ctx, len(c.Grid), func(row int) error {
			values, err := draws(c.Outcome, row)
			if err == nil {
				summaries[row] = summary.NewSummarizer(summary.Options{Level: r.Settings.Summary.Level}, 1, len(values)).Describe(values)
			}
			return err
		})
	}
	isUndefined := func(s summary.Summary) bool { return !special.IsFinite(s.Interval.Upper) }
	if c.Fitted, err = describe(grid.Means); err == nil && slices.ContainsFunc(c.Fitted, isUndefined) {
		c.Centre = "median"
		c.Fitted, err = describe(grid.Medians)
	}
	if err != nil {
		return nil, err
	}
	if row := slices.IndexFunc(c.Fitted, isUndefined); row >= 0 {
		return nil, fault.At("/plot", "%s is undefined in some draws where %s is %s; a link would keep its arguments in range",
			fault.Quote(c.Outcome.Name), fault.Quote(predictor), fault.Number(c.Grid[row]))
	}
	c.Predicted, err = describe(grid.Draw)
	return c, err
}
