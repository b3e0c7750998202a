package bayes

import (
	"context"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Curves takes the data that were fitted.
func (r *Result) Curves(ctx context.Context, data *table.Table) (*curve.Tracer, error) {
	draws, err := r.thinned(ctx, curve.Draws(r.Design.Model))
	if err != nil {
		return nil, err
	}
	if r.IsPrior {
		return curve.NewPriorTracer(ctx, r.Design, data, draws, r.Settings.Seed, r.Settings.Summary)
	}
	return curve.NewTracer(ctx, r.Design, data, draws, r.Settings.Seed, r.Settings.Summary)
}

// RoughChecks are good enough to draw. Of many rows they replicate fewer data sets than there are draws.
func (r *Result) RoughChecks(ctx context.Context) ([]assess.OutcomeCheck, []fault.Warning, error) {
	fit, err := r.roughly(ctx, curve.MaxDraws)
	if err != nil {
		return nil, nil, err
	}
	return assess.Check(ctx, fit, r.Settings.Summary)
}

// Series takes the new rows that were predicted, if there were any.
func (r *Result) Series(ctx context.Context, newData *table.Table) (*curve.Series, error) {
	const enough = 1000 // there are many more steps than a curve has points
	fit, err := r.roughly(ctx, enough)
	if err != nil {
		return nil, err
	}
	return curve.NewSeries(ctx, fit, curve.Future{Rows: newData, Predictions: r.Predictions.Tables}, r.Settings.Summary)
}

// Outlook takes the rows that were predicted.
func (r Replies) Outlook(ctx context.Context, rows *table.Table) (*curve.Outlook, error) {
	return curve.NewOutlook(ctx, r.model, curve.Future{Rows: rows, Predictions: r.Predictions.Tables})
}

// PriorSeries takes the rows that were simulated.
func (r *Result) PriorSeries(ctx context.Context, rows *table.Table) (*curve.Outlook, error) {
	if r.Predictions.Tables == nil {
		return nil, fault.At("/plot", "a series needs its rows predicted, and they were not; leave out derive")
	}
	return curve.NewPriorSeries(ctx, r.Design.Layout, curve.Future{Rows: rows, Predictions: r.Predictions.Tables})
}

// Spreads simulates the outcomes of some of the new rows, or if those are nil, of the data.
func (r *Result) Spreads(ctx context.Context, data, newData *table.Table) (*curve.Spreads, error) {
	draws, err := r.thinned(ctx, curve.Draws(r.Design.Model))
	if err != nil {
		return nil, err
	}
	if newData == nil {
		if newData, err = curve.CompleteRows(ctx, r.Design, data); err != nil {
			return nil, err
		}
	}
	rows, err := predict.NewRows(ctx, r.Design.Layout, newData)
	if err != nil {
		return nil, err
	}
	carry, err := ancestral.Carry(r.Design, draws, r.Settings.Seed)
	if err != nil {
		return nil, err
	}
	source := rows.Predictor(draws, carry, r.Settings.Seed)
	return curve.NewSpreads(ctx, r.Design.Model, rows, source, draws.Count(), r.Settings.Summary.Level)
}

// Mixture takes apart the first outcome that has components.
func (r *Result) Mixture(ctx context.Context) (*curve.Mixture, error) {
	const enough = 200 // only their mean is drawn
	fit, err := r.roughly(ctx, enough)
	if err != nil {
		return nil, err
	}
	return curve.NewMixture(ctx, fit)
}

// roughly evaluates the fitted rows in at most so many draws, and in fewer the more rows there are.
func (r *Result) roughly(ctx context.Context, most int) (*predict.InSample, error) {
	const values, leastDraws = 4_000_000, 200 // about 0.15 s, and five draws in each tail of a 95% interval
	affordable := values / max(1, r.Design.OutcomeRows())
	draws, err := r.thinned(ctx, min(most, max(leastDraws, affordable)))
	if err != nil {
		return nil, err
	}
	return assess.Begin(ctx, r.Design, draws, r.Settings.Seed)
}

func (r *Result) thinned(ctx context.Context, most int) (design.Draws, error) {
	if r.Draws.Count() > most {
		if err := budget.Spend(ctx, 8*most*len(r.Draws), "its plot"); err != nil {
			return nil, err
		}
	}
	return r.Draws.Thinned(most), nil
}
