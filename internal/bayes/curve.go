package bayes

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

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
	Data model.Observed
	// Centre is "mean", or "median" for an outcome that is truncated or too heavy in its tails to have one.
	Centre string
	// Fitted and Predicted describe the outcome's centre, and a new value of it, at each point of the grid.
	Fitted, Predicted []summary.Summary
	// Per, if it is not empty, is a column to which the mean is proportional: trials, or an exposure. Rows that differ in it
	// are comparable only as rates, so the data and the summaries are divided by it.
	Per string
}

// Curves draws a fit's outcomes over the data that were fitted.
type Curves struct {
	*model.Sweeper
	result   *Result // thinned
	data     *table.Table
	observed []model.Observed
}

// More of either would not show.
const curvePoints, curveDraws = 60, 2000

// Curves does the work that all of a fit's curves share.
func (r *Result) Curves(ctx context.Context, data *table.Table) (*Curves, error) {
	const bytesPerRow = 50
	thin, err := r.thinned(ctx, curveDraws)
	if err = cmp.Or(err, budget.Spend(ctx, r.Rows()*bytesPerRow, "its plot")); err != nil {
		return nil, err
	}
	if err := reserveSummaries(ctx, summary.Options{}, 2*curvePoints, thin.Draws.Count(), r.Size()); err != nil {
		return nil, err
	}
	examiner, err := r.bound.Examiner(ctx, r.Draws, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	return &Curves{r.Sweeper(data), thin, data, examiner.Outcomes}, nil
}

// Cost is about the processor time of one curve.
func (all *Curves) Cost() time.Duration {
	const perRow, perDraw, perOperation = 200, 150, 5 // nanoseconds
	return time.Duration(all.result.Rows()*perRow + curvePoints*all.result.Draws.Count()*(perDraw+perOperation*all.result.Size()))
}

// Along traces the first outcome that depends on the predictor.
func (all *Curves) Along(ctx context.Context, predictor string) (c *Curve, err error) {
	r := all.result
	if err := budget.Admit(ctx, all.Cost()); err != nil {
		return nil, err
	}
	c = &Curve{Predictor: predictor, Centre: "mean"}
	if c.Sweep, err = all.Sweeper.Along(predictor, curvePoints); err != nil {
		return nil, err
	}
	c.Data = all.observed[slices.IndexFunc(all.observed, func(o model.Observed) bool { return o.Variable == c.Outcome })]
	if len(c.Observed) != len(c.Data.Values) {
		return nil, fault.At("/predictor", "%s and the outcome %s have different rows", fault.Quote(predictor), fault.Quote(c.Outcome.Name))
	}
	grid, err := r.Predictor(ctx, c.Rows, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	divisor := all.makeRates(ctx, c)
	describe := func(draws func(*model.Variable, int) ([]float64, error)) ([]summary.Summary, error) {
		summaries := make([]summary.Summary, len(c.Grid))
		return summaries, parallel.For(ctx, len(c.Grid), func(row int) error {
			values, err := draws(c.Outcome, row)
			if floats.Scale(1/divisor, values); err == nil {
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

// makeRates looks for a held column that doubles the outcome's mean when it is doubled. If there is one, it divides the
// data by it, and returns the value at which it is held; otherwise 1.
func (all *Curves) makeRates(ctx context.Context, c *Curve) float64 {
	const mostTried = 100
	if !c.Data.Discrete {
		return 1
	}
	fit := all.result.Fit
	fit.Draws = fit.Draws.Thinned(1)
	meanAt := func(rows *table.Table) float64 {
		if p, err := fit.Predictor(ctx, rows, 0); err == nil {
			if means, err := p.Means(c.Outcome, len(c.Grid)/2); err == nil {
				return means[0]
			}
		}
		return math.NaN() // a column that cannot be doubled is no exposure
	}
	mean := meanAt(c.Rows)
	for _, held := range c.Held[:min(mostTried, len(c.Held))] {
		column, _ := all.data.Column(held.Name)
		sizes, err := column.Numbers()
		if err != nil || len(sizes) != len(c.Data.Values) || !(floats.Min(sizes) >= 0 && floats.Min(sizes) < floats.Max(sizes)) {
			continue
		}
		typical, _ := held.Numbers()
		if math.Abs(meanAt(c.Rows.With(table.Constant(held.Name, 2*typical[0])))/mean-2) < 1e-9 {
			c.Per, c.Data.Values = held.Name, floats.DivTo(make([]float64, len(sizes)), c.Data.Values, sizes)
			return typical[0]
		}
	}
	return 1
}
