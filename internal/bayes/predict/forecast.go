package predict

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
	"bayesd/internal/table"
)

// MaxSummaries bounds those of one forecast: new rows × targets.
const MaxSummaries = 500_000

// Forecast is new rows that are within the limits, and have the memory to be summarised. It can be made before the fit.
type Forecast struct {
	rows    *Rows
	options summary.Options
}

// NewForecast is for that many draws.
func NewForecast(ctx context.Context, layout *design.Layout, data *table.Table, options summary.Options, draws int) (*Forecast, error) {
	rows, err := NewRows(ctx, layout, data)
	if err != nil {
		return nil, err
	}
	summaries := rows.Count * len(rows.Targets)
	if summaries > MaxSummaries {
		const wording = "%d new rows need %d summaries, and the limit is %d; predict fewer at a time"
		return nil, data.Errorf(wording, rows.Count, summaries, MaxSummaries).WithKind(fault.TooLarge)
	}
	return &Forecast{rows, options}, options.ReserveForDraws(ctx, summaries, draws, layout.Model.Size())
}

// Run summarises the targets in each row.
func (f *Forecast) Run(ctx context.Context, draws design.Draws, carry design.Carry, seed uint64) ([]summary.Table, []fault.Warning, error) {
	progress.Of(ctx).SetPhase("predicting")
	predictor := f.rows.Predictor(draws, carry, seed)
	tables := make([]summary.Table, f.rows.Count)
	newSummarizer := func() *summary.Summarizer { return summary.NewSummarizer(f.options, 1, draws.Count()) }
	err := parallel.WithState(ctx, len(tables), newSummarizer, func(summarizer *summary.Summarizer, row int) error {
		predicted, err := predictor.Row(row)
		for i, values := range predicted {
			name := f.rows.Targets[i].Name
			tables[row] = append(tables[row], summary.Entry{Name: name, Summary: summarizer.Of(name).Describe(values)})
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return tables, append(f.rows.Warnings(), f.undefinedTargets(tables)...), nil
}

func (f *Forecast) undefinedTargets(tables []summary.Table) []fault.Warning {
	for row, table := range tables {
		if i := slices.IndexFunc(table, func(e summary.Entry) bool { return math.IsNaN(e.Median) }); i >= 0 && !f.rows.hasNoPast[row] {
			return []fault.Warning{fault.Warn(summary.CodeUndefined, "%s has no summary in new row %d, since in some draws it is undefined "+
				"or an argument leaves its range; a link would keep it in", fault.Quote(table[i].Name), row+1)}
		}
	}
	return nil
}
