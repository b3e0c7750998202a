package bayes

import (
	"context"

	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Predict applies a stored fit to new rows. With the fit's own seed, or none in both, it answers as the fit itself would have.
func Predict(ctx context.Context, stored *portable.Fit, data *table.Table, settings Settings) ([]summary.Table, []fault.Warning, error) {
	if err := admitModel(ctx, stored.Model); err != nil {
		return nil, nil, err
	}
	layout, draws, err := stored.Open(ctx)
	if err != nil {
		return nil, nil, fault.Under("/fit", err)
	}
	forecast, err := predict.NewForecast(ctx, layout, data, settings.Summary, draws.Count())
	if err != nil {
		return nil, nil, err
	}
	rows, warnings, err := forecast.Run(ctx, draws, settings.seedOfForecast(layout, draws, data))
	if !stored.Converged {
		warnings = append(warnings, fault.Warn("not_converged", "the fit had not converged, so these predictions cannot be trusted"))
	}
	return rows, warnings, err
}
