package handlers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/budget"
	"bayesd/internal/chart"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// The plots of a fit or a simulation.
const (
	plotForest     = "forest"
	plotTrace      = "trace"
	plotChecks     = "checks"
	plotCurve      = "curve"
	plotSeries     = "series"
	plotMixture    = "mixture"
	plotRank       = "rank"
	plotDerived    = "derived"
	plotPredictive = "predictive"
)

// plotChoice names one of them.
type plotChoice struct {
	Plot      string `json:"plot"`
	Predictor string `json:"predictor,omitzero"`
}

// fitPlot has no picture if that has to be asked for by name.
type fitPlot struct {
	plotChoice
	SVG chart.Picture `json:"svg,omitzero"`
}

func (r *fitReply) figure() *chart.Figure { return r.plot }

// checkPlot settles which plot is meant, before the fit is made.
func (r *fitRequest) checkPlot() error {
	if r.Plot == "" && r.Predictor != "" {
		r.Plot = plotCurve
	}
	switch {
	case r.Plot != "" && r.view.mediaType != mediaSVG:
		return fault.At("/plot", "a plot needs the header Accept: %s", mediaSVG)
	case (r.Plot == plotCurve) != (r.Predictor != ""):
		return fault.At("/predictor", "the curve needs a predictor, and no other plot takes one")
	case r.Plot == plotDerived && r.Derive == "":
		return fault.At("/plot", `the plot "derived" needs questions, in derive`)
	}
	return nil
}

// vetPlot refuses a plot that does not suit the model, before the fit is made.
func (r *fitRequest) vetPlot(d *design.Design) error {
	if r.Plot == plotCurve {
		return curve.CheckPredictor(d, r.Data.Table, r.Predictor)
	}
	return objection(r.Plot, d.Model)
}

// objection says why a plot that takes no predictor does not suit a model, or is nil.
func objection(plot string, model *graph.Model) (err error) {
	switch plot {
	case plotSeries:
		_, err = curve.SeriesOutcomes(model)
	case plotMixture:
		_, err = curve.MixtureOutcome(model)
	}
	return err
}

// painter draws the plots of one fit.
type painter struct {
	result  *bayes.Result
	data    *table.Table
	newData *table.Table
	curves  func() (*curve.Tracer, error)
}

func (p painter) draw(ctx context.Context, choice plotChoice) (*chart.Figure, error) {
	f, err := p.figure(ctx, choice)
	if err != nil {
		return nil, err
	}
	if !p.result.Diagnostics.Converged {
		f.Caption = append(f.Caption, "The fit did NOT converge, so do not rely on this plot.")
	}
	return captioned(f, p.result.Warnings), nil
}

func (p painter) hasChains() bool { return p.result.Diagnostics.Sampling != nil }

func (p painter) ranks(ctx context.Context) (*chart.Figure, error) {
	const bytesPerDraw = 24 // sorted in a buffer that doubles
	if !p.hasChains() {
		return nil, fault.At("/plot", `this fit needed no Markov chains, so it has no ranks to compare; "method": "nuts" would run some`)
	}
	if err := budget.Spend(ctx, bytesPerDraw*p.result.Settings.Total(), "its plot"); err != nil {
		return nil, err
	}
	return chart.Ranks(p.result), nil
}

func (p painter) figure(ctx context.Context, choice plotChoice) (f *chart.Figure, err error) {
	switch choice.Plot {
	case plotRank:
		return p.ranks(ctx)
	case plotDerived:
		f = chart.Coefficients(p.result.Derived.Summary)
	case plotTrace:
		f = chart.Traces(p.result)
	case plotChecks:
		checks, warnings, err := p.result.RoughChecks(ctx)
		if err != nil {
			return nil, err
		}
		if len(checks) == 0 {
			return nil, fault.At("/plot", "a predictive check needs an outcome that is observed and not censored")
		}
		isOfTheFit := func(w fault.Warning) bool { return slices.Contains(p.result.Warnings, w) }
		f = captioned(chart.Checks(p.result.Design.Model, checks), slices.DeleteFunc(warnings, isOfTheFit))
	case plotCurve:
		curves, err := p.curves()
		if err != nil {
			return nil, err
		}
		traced, err := curves.Along(ctx, choice.Predictor, p.newData)
		if err != nil {
			return nil, err
		}
		f = chart.Curve(traced)
	case plotSeries:
		series, err := p.result.Series(ctx, p.newData)
		if err != nil {
			return nil, err
		}
		f = chart.Series(series)
	case plotMixture:
		mixture, err := p.result.Mixture(ctx)
		if err != nil {
			return nil, err
		}
		f = chart.Mixture(mixture)
	default:
		f = chart.Coefficients(p.result.Summary)
	}
	return f, nil
}

// suitable lists the plots that suit the fit, with those that show its data first.
func (p painter) suitable(predictors []string) (choices []plotChoice) {
	for _, plot := range []string{plotSeries, plotMixture} {
		if objection(plot, p.result.Design.Model) == nil {
			choices = append(choices, plotChoice{Plot: plot})
		}
	}
	for _, predictor := range predictors {
		choices = append(choices, plotChoice{plotCurve, predictor})
	}
	if len(p.result.Derived.Summary) > 0 {
		choices = append(choices, plotChoice{Plot: plotDerived})
	}
	if len(p.result.Summary) > 0 {
		choices = append(choices, plotChoice{Plot: plotForest}, plotChoice{Plot: plotTrace})
	}
	if len(p.result.Summary) > 0 && p.hasChains() {
		choices = append(choices, plotChoice{Plot: plotRank})
	}
	if len(p.result.Observations) > 0 {
		choices = append(choices, plotChoice{Plot: plotChecks})
	}
	return choices
}

// drawAll lists every plot that suits the fit, and draws those that add little to its cost.
func (p painter) drawAll(ctx context.Context, width int) (plots []fitPlot, err error) {
	const timeForCurves, mostCurves, mostRows = 500 * time.Millisecond, 8, 20_000
	curves, err := p.curves()
	if err = cmp.Or(err, admitDrawing(ctx)); err != nil {
		return nil, err
	}
	curvesBefore := 0
	for i, choice := range p.suitable(curves.Slopes) {
		plots = append(plots, fitPlot{plotChoice: choice})
		// By the estimate and not the clock, so that equal requests get equal replies.
		isTooCostly := false
		switch choice.Plot {
		case plotCurve:
			isTooCostly = curvesBefore >= mostCurves || time.Duration(curvesBefore)*curves.Cost() > timeForCurves
			curvesBefore++
		case plotChecks, plotSeries, plotMixture:
			isTooCostly = p.result.Design.OutcomeRows() > mostRows
		}
		if isTooCostly {
			continue
		}
		f, err := p.draw(ctx, choice)
		if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal && refusal.Kind == fault.Invalid {
			continue // the fit stands, and asking for this plot will tell why it cannot be drawn
		} else if err != nil {
			return nil, err
		}
		plots[i].SVG = f.SVG(width)
		if err := budget.Spend(ctx, 3*len(plots[i].SVG), "its plots"); err != nil {
			return nil, err
		}
	}
	return plots, nil
}
