package handlers

import (
	"cmp"
	"context"
	"slices"

	"bayesd/internal/chart"
	"bayesd/internal/fault"
)

// checkPriorPlot refuses a plot that is only of a fit to data.
func checkPriorPlot(plot string) error {
	if slices.Contains([]string{plotTrace, plotRank, plotChecks, plotMixture}, plot) {
		return fault.At("/plot", "the plot %s needs a fit to data; a simulation has predictive, forest, curve, series and derived", fault.Quote(plot))
	}
	return nil
}

// drawPrior draws a simulation. By default that is its outcomes, or its parameters if it has none.
func (p painter) drawPrior(ctx context.Context, choice plotChoice) (*chart.Figure, error) {
	f, err := p.priorFigure(ctx, choice)
	if err != nil {
		return nil, err
	}
	f.Caption = append(f.Caption, "This is the prior, before any fit.")
	return captioned(f, p.result.Warnings), nil
}

func (p painter) priorFigure(ctx context.Context, choice plotChoice) (*chart.Figure, error) {
	hasOutcomes := len(p.result.Design.Model.Outcomes) > 0
	switch {
	case choice.Plot == plotPredictive && !hasOutcomes:
		return nil, fault.At("/plot", "the prior predictive needs an outcome, and data that give its rows")
	case choice.Plot == plotPredictive || choice.Plot == "" && hasOutcomes:
		spreads, err := p.result.Spreads(ctx, p.data, p.newData)
		if err != nil {
			return nil, err
		}
		return chart.Spreads(spreads), nil
	case choice.Plot == plotSeries:
		series, err := p.result.PriorSeries(ctx, cmp.Or(p.newData, p.data))
		if err != nil {
			return nil, err
		}
		return chart.Outlook(series), nil
	}
	return p.figure(ctx, choice)
}
