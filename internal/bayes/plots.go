package bayes

import (
	"context"

	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/design"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Curves takes the data that were fitted.
func (r *Result) Curves(ctx context.Context, data *table.Table) (*curve.Tracer, error) {
	draws, err := r.thinned(ctx, curve.MaxDraws)
	if err != nil {
		return nil, err
	}
	return curve.NewTracer(ctx, r.Design, data, draws, r.Settings.Seed, r.Settings.Summary)
}

// RoughChecks are good enough to draw. Of many rows they replicate fewer data sets than there are draws.
func (r *Result) RoughChecks(ctx context.Context) ([]assess.OutcomeCheck, []fault.Warning, error) {
	const values, leastDraws = 4_000_000, 200 // about 0.15 s, and five replicates in each tail of a 95% interval
	affordable := values / max(1, r.Design.OutcomeRows())
	draws, err := r.thinned(ctx, min(curve.MaxDraws, max(leastDraws, affordable)))
	if err != nil {
		return nil, nil, err
	}
	fit, err := assess.Begin(ctx, r.Design, draws, r.Settings.Seed)
	if err != nil {
		return nil, nil, err
	}
	return assess.Check(ctx, fit, r.Settings.Summary)
}

func (r *Result) thinned(ctx context.Context, most int) (design.Draws, error) {
	if r.Draws.Count() > most {
		if err := budget.Spend(ctx, 8*most*len(r.Draws), "its plot"); err != nil {
			return nil, err
		}
	}
	return r.Draws.Thinned(most), nil
}
