package bayes

import (
	"context"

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
