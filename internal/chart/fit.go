package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// Traces draws the chains of a fit's first quantities.
func Traces(r *bayes.Result) *Figure {
	const mostPanels, mostPoints = 12, 500
	f, step := &Figure{}, (r.Settings.Draws+mostPoints-1)/mostPoints
	for q, draws := range r.Draws[:min(mostPanels, len(r.Draws))] {
		p := f.addPanel("draw", r.Quantities[q].Name, 120)
		for c, chain := range slices.Collect(slices.Chunk(draws, r.Settings.Draws))[:min(r.Settings.Chains, len(palette))] {
			var points plotter.XYs
			for i := 0; i < len(chain); i += step {
				points = append(points, plotter.XY{X: float64(i + 1), Y: chain[i]})
			}
			if line := p.addLine(points, faded(palette[c], 0.7), 0.6); q == 0 {
				p.name(fmt.Sprint("chain ", c+1), line)
			}
		}
		p.X.Min, p.X.Tick.Marker = 0, roundTicks{whole: true}
	}
	f.Caption = []string{fmt.Sprintf("Drawn: %d of %d quantities, %d of %d chains, and 1 in %d draws.",
		len(f.panels), len(r.Draws), min(r.Settings.Chains, len(palette)), r.Settings.Chains, step)}
	return f
}

// Checks draws each statistic of the data against its interval over replicated data.
func Checks(checks []bayes.OutcomeCheck) *Figure {
	f := &Figure{}
	for _, outcome := range checks {
		c := outcome.Checks
		for i, s := range []bayes.Statistic{c.Mean, c.SD, c.Min, c.Max, c.ShareZeros} {
			interval := s.Replicated.Interval
			if interval.Lower == s.Observed && interval.Upper == s.Observed { // nothing to tell
				continue
			}
			p := f.addPanel([]string{"mean", "sd", "least", "greatest", "share of zeros"}[i]+" of "+outcome.Name, "", 60)
			line := p.addLine(plotter.XYs{{X: interval.Lower}, {X: interval.Upper}}, faded(palette[0], 0.45), 7)
			if dot := p.addDots(plotter.XYs{{X: s.Observed}}, palette[3], 3.5); len(f.panels) == 1 {
				p.name("observed", dot)
				p.name(fault.Percent(interval.Level)+" of replicated data sets", line)
			}
			p.pad(0.15)
			p.HideY()
		}
	}
	return f
}

// Curve draws the data, the outcome's mean with its band, and the band of a new value.
func Curve(c *bayes.Curve) *Figure {
	const mostDots = 2000
	f := &Figure{}
	p := f.addPanel(c.Predictor, c.Outcome.Name, 1.2*panelHeight)
	p.X.Tick.Marker = roundTicks{whole: !slices.ContainsFunc(c.Grid, func(x float64) bool { return x != math.Trunc(x) })}
	along := func(summaries []summary.Summary, figure func(summary.Summary) float64) (points plotter.XYs) {
		for i, s := range summaries {
			points = append(points, plotter.XY{X: c.Grid[i], Y: figure(s)})
		}
		return points
	}
	band := func(summaries []summary.Summary, opacity float64) *plotter.Polygon {
		return p.addBand(along(summaries, func(s summary.Summary) float64 { return s.Interval.Lower }),
			along(summaries, func(s summary.Summary) float64 { return s.Interval.Upper }), faded(palette[0], opacity))
	}
	var outer *plotter.Polygon
	if slices.ContainsFunc(c.Values, func(y float64) bool { return y < 0 || y > 1 || y > 0 && y < 1 }) { // for 0s and 1s it would fill the panel
		outer = band(c.Predicted, 0.12)
	}
	inner := band(c.Fitted, 0.35)
	var data plotter.XYs
	step := (len(c.Values) + mostDots - 1) / mostDots
	for i := 0; i < len(c.Values); i += step {
		data = append(data, plotter.XY{X: c.Observed[i], Y: c.Values[i]})
	}
	level := fault.Percent(c.Fitted[0].Interval.Level)
	p.name("data", p.addDots(data, faded(palette[6], 0.45), 2))
	p.name("fitted "+c.Centre, p.addLine(along(c.Fitted, func(s summary.Summary) float64 { return s.Median }), palette[0], 1.8))
	p.name(level+" for the "+c.Centre, inner)
	if outer != nil {
		p.name(level+" for a new value", outer)
	}
	if c.Held != nil {
		f.Caption = append(f.Caption, "The curve holds "+strings.Join(c.Held, ", ")+"; the dots are from all rows.")
	}
	if step > 1 {
		f.Caption = append(f.Caption, fmt.Sprintf("1 in %d rows is drawn.", step))
	}
	return f
}
