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

// MaxSummaries bounds those of one forecast: new rows × targets. MaxBulkSummaries is for a reply that takes a few numbers for each.
const (
	MaxSummaries     = 500_000
	MaxBulkSummaries = 20_000_000
)

// Forecast is new rows that are within the limits, and have the memory to be summarised. It can be made before the fit.
type Forecast struct {
	KeepsDraws bool

	rows    *Rows
	options summary.Options
}

// NewForecast is for that many draws, and for at most so many summaries.
func NewForecast(ctx context.Context, layout *design.Layout, data *table.Table, options summary.Options, draws, most int) (*Forecast, error) {
	rows, err := NewRows(ctx, layout, data)
	if err != nil {
		return nil, err
	}
	f := &Forecast{rows: rows, options: options}
	if f.Summaries() > most {
		wording := "%d new rows need %d summaries, and the limit is %d; predict fewer at a time"
		if most < MaxBulkSummaries {
			wording += ", or ask a stored fit for CSV"
		}
		return nil, data.Errorf(wording, rows.Count, f.Summaries(), most).WithKind(fault.TooLarge)
	}
	return f, options.ReserveForDraws(ctx, f.Summaries(), draws, layout.Model.Size())
}

// Summaries is their number.
func (f *Forecast) Summaries() int { return f.rows.Count * len(f.rows.Targets) }

// Predictions have a table for each new row.
type Predictions struct {
	Tables []summary.Table
	// Draws are in the order of each table, if they were kept.
	Draws    [][][]float64
	Warnings []fault.Warning
}

// Run summarises the targets in each row.
func (f *Forecast) Run(ctx context.Context, draws design.Draws, carry design.Carry, seed uint64) (p Predictions, err error) {
	progress.Of(ctx).SetPhase("predicting")
	predictor := f.rows.Predictor(draws, carry, seed)
	p.Tables = make([]summary.Table, f.rows.Count)
	if f.KeepsDraws {
		p.Draws = make([][][]float64, f.rows.Count)
	}
	newSummarizer := func() *summary.Summarizer { return summary.NewSummarizer(f.options, 1, draws.Count()) }
	err = parallel.WithState(ctx, len(p.Tables), newSummarizer, func(summarizer *summary.Summarizer, row int) error {
		predicted, err := predictor.Row(row)
		for i, values := range predicted {
			name := f.rows.Targets[i].Name
			p.Tables[row] = append(p.Tables[row], summary.Entry{Name: name, Summary: summarizer.Of(name).Describe(values)})
		}
		if f.KeepsDraws {
			p.Draws[row] = predicted
		}
		return err
	})
	p.Warnings = append(f.rows.Warnings(), f.undefinedTargets(p.Tables)...)
	return p, err
}

func (f *Forecast) undefinedTargets(tables []summary.Table) []fault.Warning {
	for row, table := range tables {
		if i := slices.IndexFunc(table, func(e summary.Entry) bool { return math.IsNaN(e.Median) }); i >= 0 && !f.rows.hasNoPast[row] && !f.rows.isIncomplete[row] {
			reason := "it is undefined or an argument leaves its range; a link would keep it in"
			if len(f.rows.layout.Model.Systems) > 0 {
				reason = "a solution cannot be followed so far, or an argument leaves its range; ask for an earlier time, or narrow the priors"
			}
			return []fault.Warning{fault.Warn(summary.CodeUndefined, "%s has no summary in new row %d, since in some draws %s",
				fault.Quote(table[i].Name), row+1, reason)}
		}
	}
	return nil
}
