// Package curve takes a fit with its data, and gives an outcome along one predictor, with the others held at typical values.
//
// sweep.go makes the new rows, and this file predicts them.
package curve

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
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
	Sweep
	Data design.Observed
	// Centre is "mean", or "median" for an outcome that is truncated or too heavy in its tails to have one.
	Centre string
	// Fitted and Predicted describe the outcome's centre, and a new value of it, at each point of the grid.
	Fitted, Predicted []summary.Summary
	// Per, if it is not empty, is a column to which the mean is proportional: trials, or an exposure. Rows that differ in it
	// are comparable only as rates, so the data and the summaries are divided by it.
	Per string
}

// Tracer makes the curves of one fit.
type Tracer struct {
	*sweeper
	design   *design.Design
	draws    design.Draws // thinned
	carry    design.Carry
	seed     uint64
	options  summary.Options
	observed []design.Observed
}

// More points or draws would not show in a plot.
const (
	points   = 60
	MaxDraws = 2000
)

// NewTracer does the work that all of a fit's curves share. The data are those that the design was bound to, and there may be up
// to MaxDraws draws.
func NewTracer(ctx context.Context, d *design.Design, data *table.Table, draws design.Draws, seed uint64, options summary.Options) (*Tracer, error) {
	const bytesPerRow = 50
	options = summary.Options{Level: options.Level}
	if err := budget.Spend(ctx, d.OutcomeRows()*bytesPerRow, "its plot"); err != nil {
		return nil, err
	}
	if err := options.ReserveForDraws(ctx, 2*points, draws.Count(), d.Model.Size()); err != nil {
		return nil, err
	}
	observed, err := d.Observed()
	if err != nil {
		return nil, err
	}
	carry, err := ancestral.Carry(d, draws, seed)
	return &Tracer{newSweeper(d.Model, data), d, draws, carry, seed, options, observed}, err
}

// Cost is about the processor time of one curve.
func (t *Tracer) Cost() time.Duration {
	const perRow, perDraw, perOperation = 200, 150, 5 // nanoseconds
	return time.Duration(t.design.OutcomeRows()*perRow + points*t.draws.Count()*(perDraw+perOperation*t.design.Model.Size()))
}

// Along traces the first outcome that depends on the predictor.
func (t *Tracer) Along(ctx context.Context, predictor string) (*Curve, error) {
	if err := budget.Admit(ctx, t.Cost()); err != nil {
		return nil, err
	}
	sweep, err := t.sweep(predictor, points)
	if err != nil {
		return nil, err
	}
	c := &Curve{Predictor: predictor, Sweep: sweep}
	c.Data = t.observed[slices.IndexFunc(t.observed, func(o design.Observed) bool { return o.Variable == c.Outcome })]
	if len(c.Observed) != len(c.Data.Values) {
		return nil, fault.At("/predictor", "%s and the outcome %s have different rows", fault.Quote(predictor), fault.Quote(c.Outcome.Name))
	}
	rows, err := predict.NewRows(ctx, t.design.WithFixedGroups(), c.Rows)
	if err != nil {
		return nil, err
	}
	return c, t.fill(ctx, c, rows.Predictor(t.draws, t.carry, t.seed))
}

// fill gives a curve its summaries.
func (t *Tracer) fill(ctx context.Context, c *Curve, grid predict.Predictor) (err error) {
	divisor := t.makeRates(ctx, c)
	describe := func(drawsIn func(*graph.Variable, int) ([]float64, error)) ([]summary.Summary, error) {
		summaries := make([]summary.Summary, len(c.Grid))
		return summaries, parallel.For(ctx, len(c.Grid), func(row int) error {
			values, err := drawsIn(c.Outcome, row)
			if err != nil {
				return err
			}
			floats.Scale(1/divisor, values)
			summaries[row] = summary.NewSummarizer(t.options, 1, len(values)).Describe(values)
			return nil
		})
	}
	isUndefined := func(s summary.Summary) bool { return !special.IsFinite(s.Interval.Upper) }
	c.Centre = "mean"
	c.Fitted, err = describe(grid.Means)
	if err == nil && slices.ContainsFunc(c.Fitted, isUndefined) {
		c.Centre = "median"
		c.Fitted, err = describe(grid.Medians)
	}
	if err != nil {
		return err
	}
	if row := slices.IndexFunc(c.Fitted, isUndefined); row >= 0 {
		return fault.At("/plot", "%s is undefined in some draws where %s is %s; a link would keep its arguments in range",
			fault.Quote(c.Outcome.Name), fault.Quote(c.Predictor), fault.Number(c.Grid[row]))
	}
	c.Predicted, err = describe(grid.Draw)
	return err
}

// makeRates looks for a held column that doubles the outcome's mean when it is doubled. If there is one, it divides the
// data by it, and returns the value at which it is held; otherwise 1.
func (t *Tracer) makeRates(ctx context.Context, c *Curve) float64 {
	const mostTried = 100
	if !c.Data.IsDiscrete() {
		return 1
	}
	oneDraw := t.draws.Thinned(1)
	meanAt := func(data *table.Table) float64 {
		if rows, err := predict.NewRows(ctx, t.design.WithFixedGroups(), data); err == nil {
			if means, err := rows.Predictor(oneDraw, t.carry, 0).Means(c.Outcome, len(c.Grid)/2); err == nil {
				return means[0]
			}
		}
		return math.NaN() // a column that cannot be doubled is no exposure
	}
	mean := meanAt(c.Rows)
	for _, held := range c.Held[:min(mostTried, len(c.Held))] {
		column, _ := t.data.Column(held.Name)
		sizes, err := column.Numbers()
		if err != nil || len(sizes) != len(c.Data.Values) || !(floats.Min(sizes) >= 0 && floats.Min(sizes) < floats.Max(sizes)) {
			continue
		}
		typical, _ := held.Numbers()
		if math.Abs(meanAt(c.Rows.With(table.Constant(held.Name, 2*typical[0])))/mean-2) < 1e-9 {
			c.Per = held.Name
			c.Data.Values = floats.DivTo(make([]float64, len(sizes)), c.Data.Values, sizes)
			return typical[0]
		}
	}
	return 1
}
