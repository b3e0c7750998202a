package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

const mostDots = 2000

// Curve draws the data, the outcome's centre with its band, and the band of a new value.
func Curve(c *curve.Curve) *Figure {
	f, outcome := &Figure{}, c.Outcome.Name
	if c.Per != "" {
		outcome += " ÷ " + c.Per
	}
	p := f.addPanel(c.Predictor, outcome, 1.2*panelHeight)
	p.X.Tick.Marker = roundTicks{whole: !slices.ContainsFunc(c.Observed, func(x float64) bool { return x > math.Floor(x) })}
	if c.IsDates {
		p.X.Tick.Marker = dateTicks{}
	}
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
	if slices.ContainsFunc(c.Predicted, func(s summary.Summary) bool { return !isZeroOrOne(s.Interval.Lower) || !isZeroOrOne(s.Interval.Upper) }) {
		outer = band(c.Predicted, 0.12) // for 0s and 1s it would only fill the panel
	}
	inner := band(c.Fitted, 0.35)
	p.addData(c)
	level := fault.Percent(c.Fitted[0].Interval.Level)
	p.name("fitted "+c.Centre, p.addLine(along(c.Fitted, func(s summary.Summary) float64 { return s.Median }), palette[0], 1.8))
	p.name(level+" for the "+c.Centre, inner)
	if outer != nil {
		p.name(level+" for a new value", outer)
	}
	if c.Held != nil {
		f.Caption = append(f.Caption, "The curve holds "+heldValues(c)+"; each dot has its own values.")
	}
	if len(c.Observed) > mostDots {
		f.Caption = append(f.Caption, fmt.Sprintf("About %d of the %d rows are drawn, picked at random.", mostDots, len(c.Observed)))
	}
	return f
}

func isZeroOrOne(x float64) bool { return x == 0 || x == 1 }

func (p *panel) addData(c *curve.Curve) {
	var seen, bounds plotter.XYs
	rng := summary.NewRand(0, 0) // every so many rows could all be of one group
	for row, x := range c.Observed {
		switch point := (plotter.XY{X: x, Y: c.Data.Values[row]}); {
		case rng.IntN(len(c.Observed)) >= mostDots:
		case c.Data.IsBound(row):
			bounds = append(bounds, point)
		default:
			seen = append(seen, point)
		}
	}
	if seen != nil {
		p.name("data", p.addDots(seen, faded(palette[6], 0.45), 2))
	}
	if bounds != nil {
		marks := p.addDots(bounds, palette[3], 2.5)
		marks.Shape = draw.PlusGlyph{}
		p.name("censored: only a bound", marks)
	}
}

func heldValues(c *curve.Curve) string {
	const most = 12
	var values []string
	for _, held := range c.Held[:min(most, len(c.Held))] {
		values = append(values, held.Name+" = "+held.Text)
	}
	if len(c.Held) > most {
		values = append(values, fmt.Sprintf("and %d more at typical values", len(c.Held)-most))
	}
	return strings.Join(values, ", ")
}
