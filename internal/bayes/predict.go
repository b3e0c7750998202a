package bayes

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
	"bayesd/internal/table"
)

// MaxPredictions bounds the summaries of one request for predictions: new rows × quantities.
const MaxPredictions = 500_000

// Predict applies a stored fit to new rows. With the fit's own seed, or none in both, it answers as the fit itself would have.
func Predict(ctx context.Context, stored *portable.Fit, data *table.Table, settings Settings) ([]summary.Table, []fault.Warning, error) {
	if err := admitModel(ctx, stored.Model); err != nil {
		return nil, nil, err
	}
	fit, err := stored.Open(ctx)
	if err != nil {
		return nil, nil, fault.Under("/fit", err)
	}
	f, err := newForecast(ctx, fit, data, settings)
	if err != nil {
		return nil, nil, err
	}
	rows, warnings, err := f.run(ctx)
	if !stored.Converged {
		warnings = append(warnings, fault.Warn("not_converged", "the fit had not converged, so these predictions cannot be trusted"))
	}
	return rows, warnings, err
}

// forecast is new rows that are ready to be predicted, once the fit's draws are filled in.
type forecast struct {
	*model.Predictor
	fit      model.Fit
	data     *table.Table
	settings Settings
}

func newForecast(ctx context.Context, fit model.Fit, data *table.Table, settings Settings) (*forecast, error) {
	predictor, err := fit.Predictor(ctx, data, settings.Seed)
	if err != nil {
		return nil, err
	}
	summaries := predictor.Rows * len(predictor.Targets)
	if summaries > MaxPredictions {
		return nil, data.Errorf("%d new rows need %d summaries, and the limit is %d; predict fewer at a time", predictor.Rows, summaries, MaxPredictions).WithKind(fault.TooLarge)
	}
	return &forecast{predictor, fit, data, settings}, reserveSummaries(ctx, settings.Summary, summaries, fit.Draws.Count(), fit.Size())
}

// run summarises, for each new row, the quantities that vary by row and the outcomes.
func (f *forecast) run(ctx context.Context) ([]summary.Table, []fault.Warning, error) {
	progressOf(ctx).setPhase("predicting")
	if f.settings.IsUnseeded {
		f.Reseed(seedOfForecast(f.fit, f.data))
	}
	rows := make([]summary.Table, f.Rows)
	newSummarizer := func() *summary.Summarizer { return summary.NewSummarizer(f.settings.Summary, 1, f.fit.Draws.Count()) }
	err := parallel.WithState(ctx, f.Rows, newSummarizer, func(summarizer *summary.Summarizer, row int) error {
		draws, err := f.Row(row)
		for i, values := range draws {
			rows[row] = append(rows[row], summary.Entry{Name: f.Targets[i].Name, Summary: summarizer.Of(f.Targets[i].Name).Describe(values)})
		}
		return err
	})
	for row, table := range rows {
		if i := slices.IndexFunc(table, func(e summary.Entry) bool { return math.IsNaN(e.Median) }); i >= 0 {
			return rows, append(f.Warnings(), fault.Warn(codeUndefined,
				"%s has no summary in new row %d, since in some draws it is undefined or an argument leaves its range; a link would keep it in", fault.Quote(table[i].Name), row+1)), err
		}
	}
	return rows, f.Warnings(), err
}
