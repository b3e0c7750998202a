package bayes

import (
	"context"

	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Portable is the fit as a caller stores it.
func (r *Result) Portable() (*portable.Fit, error) {
	const bytesPerValue = 60 // its text is built in a buffer that doubles
	carry, err := r.carry()
	if err != nil {
		return nil, err
	}
	values := 0
	for _, draws := range carry {
		values += len(draws)
	}
	if err := budget.Spend(r.Design.Data.Context(), values*bytesPerValue, "its draws"); err != nil {
		return nil, err
	}
	return portable.Of(r.Design.Layout, r.Draws, carry, r.Diagnostics.Converged), nil
}

// Predict applies a stored fit to new rows. With the fit's own seed, or none in both, it answers as the fit itself would have.
func Predict(ctx context.Context, stored *portable.Fit, data *table.Table, settings Settings) ([]summary.Table, []fault.Warning, error) {
	if err := admitModel(ctx, stored.Model); err != nil {
		return nil, nil, err
	}
	fit, err := stored.Open(ctx)
	if err != nil {
		return nil, nil, fault.Under("/fit", err)
	}
	forecast, err := predict.NewForecast(ctx, fit.Layout, data, settings.Summary, fit.Draws.Count())
	if err != nil {
		return nil, nil, err
	}
	rows, warnings, err := forecast.Run(ctx, fit.Draws, fit.Carry, settings.seedOfForecast(fit.Layout, fit.Draws, data))
	if !stored.Converged {
		warnings = append(warnings, fault.Warn("not_converged", "the fit had not converged, so these predictions cannot be trusted"))
	}
	return rows, warnings, err
}
