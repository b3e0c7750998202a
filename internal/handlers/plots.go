package handlers

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/chart"
	"bayesd/internal/fault"
)

const mediaSVG = "image/svg+xml"

// drawable is a reply that has a picture.
type drawable interface{ figure() *chart.Figure }

// admitDrawing asks for what the largest figures take.
func admitDrawing(ctx context.Context) error {
	return cmp.Or(budget.Spend(ctx, 8<<20, "its plot"), budget.Admit(ctx, 20*time.Millisecond))
}

// captioned puts the warnings under a figure, since its reader sees no JSON.
func captioned(f *chart.Figure, warnings []fault.Warning) *chart.Figure {
	for _, w := range warnings {
		f.Caption = append(f.Caption, "Warning: "+w.Detail)
	}
	return f
}

func levelOf(table summary.Table) float64 { return table[0].Interval.Level }

func (r *updateReply[Family]) figure() *chart.Figure {
	const mostPanels = 3
	if len(r.quantities) > mostPanels {
		return captioned(chart.Forest("probability", r.Summary), r.Warnings)
	}
	return captioned(chart.Distributions("posterior", r.quantities, r.priorOfFirst, levelOf(r.Summary)), r.Warnings)
}

func single(name string, table summary.Table, d dist.Distribution) *chart.Figure {
	return chart.Distributions(name, []summary.Quantity{{Name: table[0].Name, Distribution: d}}, nil, levelOf(table))
}

func (r *predictionReply[Posterior, Predictive]) figure() *chart.Figure {
	return captioned(single("prediction", r.Summary, r.outcome), r.Warnings)
}

func (r *priorReply[Family]) figure() *chart.Figure { return single("prior", r.Summary, r.found) }

func (r *compareReply[Family]) figure() *chart.Figure {
	var arms []summary.Quantity
	var rows summary.Table
	for i, arm := range r.Arms {
		arms = append(arms, summary.Quantity{Name: arm.Name, Distribution: r.posteriors[i]})
		rows = append(rows, summary.Entry{Name: arm.Name, Summary: arm.Summary[0].Summary})
	}
	quantity := r.Arms[0].Summary[0].Name
	if len(arms) > chart.MostOverlaid {
		return captioned(chart.Forest(quantity, rows), r.Warnings)
	}
	return captioned(chart.Overlay(quantity, arms, levelOf(rows)), r.Warnings)
}

// figure has the best unit at the top.
func (r *poolReply) figure() *chart.Figure {
	var rows summary.Table
	for _, unit := range r.Units {
		rows = append(rows, summary.Entry{Name: unit.Name, Summary: unit.Summary[0].Summary})
	}
	slices.SortStableFunc(rows, func(a, b summary.Entry) int {
		if r.Goal == compare.Maximize {
			a, b = b, a
		}
		return cmp.Compare(a.Median, b.Median)
	})
	return captioned(chart.Forest(r.Units[0].Summary[0].Name, rows), r.Warnings)
}

func (r *modelsReply) figure() *chart.Figure {
	f := captioned(chart.Standings(r.Models), r.Warnings)
	for _, m := range r.Models {
		for _, w := range m.Warnings {
			f.Caption = append(f.Caption, "Warning, of "+fault.Quote(m.Name)+": "+w.Detail)
		}
	}
	return f
}

func (r *predictReply) figure() *chart.Figure { return captioned(r.plot, r.Warnings) }

// draw puts the predictions above the answers to questions. The figure is empty unless a plot was asked for.
func (r *predictRequest) draw(ctx context.Context, replies bayes.Replies) (*chart.Figure, error) {
	f := &chart.Figure{}
	if r.view.mediaType != mediaSVG {
		return f, nil
	}
	if len(replies.Predictions.Tables) > 0 {
		outlook, err := replies.Outlook(ctx, r.Data.Table)
		if err != nil {
			return nil, err
		}
		f.Append(chart.Outlook(outlook))
	}
	if len(replies.Derived.Summary) > 0 {
		f.Append(chart.Coefficients(replies.Derived.Summary))
	}
	return f, nil
}
