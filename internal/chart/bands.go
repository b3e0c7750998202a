package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

func paired(xs, ys []float64) (points plotter.XYs) {
	for i, y := range ys {
		points = append(points, plotter.XY{X: xs[i], Y: y})
	}
	return points
}

// intervalEnds are the two edges of a band.
func intervalEnds(xs []float64, summaries []summary.Summary) (lower, upper plotter.XYs) {
	for i, s := range summaries {
		lower = append(lower, plotter.XY{X: xs[i], Y: s.Interval.Lower})
		upper = append(upper, plotter.XY{X: xs[i], Y: s.Interval.Upper})
	}
	return lower, upper
}

// areBinary holds for intervals of 0s and 1s, whose band would only fill the panel.
func areBinary(summaries []summary.Summary) bool {
	return !slices.ContainsFunc(summaries, func(s summary.Summary) bool { return !isZeroOrOne(s.Interval.Lower) || !isZeroOrOne(s.Interval.Upper) })
}

func isZeroOrOne(x float64) bool { return x == 0 || x == 1 }

// markX suits the ticks to dates, or to whole numbers if there are only those.
func (p *panel) markX(xs []float64, isDates bool) {
	p.X.Tick.Marker = roundTicks{whole: !slices.ContainsFunc(xs, func(x float64) bool { return x > math.Floor(x) })}
	if isDates {
		p.X.Tick.Marker = dateTicks{}
	}
}

// addFitted draws the data over the bands of an outcome's centre and of a new value, and the centre's line over all.
func (p *panel) addFitted(source, whose string, xs []float64, b curve.Bands, data []curve.Dot, thickness vg.Length) {
	if len(xs) == 0 {
		p.addData(data)
		return
	}
	band := func(summaries []summary.Summary, opacity float64) *plotter.Polygon {
		lower, upper := intervalEnds(xs, summaries)
		return p.addBand(lower, upper, faded(palette[0], opacity))
	}
	var outer *plotter.Polygon
	if !areBinary(b.Predicted) {
		outer = band(b.Predicted, 0.12)
	}
	inner := band(b.Fitted, 0.35)
	p.addData(data)
	level := fault.Percent(b.Fitted[0].Interval.Level)
	p.name(source+" "+b.Centre, p.addLine(paired(xs, b.Line), palette[0], thickness))
	p.name(level+" for "+whose+" "+b.Centre, inner)
	if outer != nil {
		p.name(level+" for a new value", outer)
	}
}

// addData keeps about mostDots.
func (p *panel) addData(data []curve.Dot) {
	var seen, others, bounds plotter.XYs
	rng := summary.NewRand(0, 0) // every so many rows could all be of one group
	for _, dot := range data {
		switch point := (plotter.XY{X: dot.X, Y: dot.Y}); {
		case rng.IntN(len(data)) >= mostDots:
		case dot.IsBound:
			bounds = append(bounds, point)
		case dot.IsOfOtherLabel:
			others = append(others, point)
		default:
			seen = append(seen, point)
		}
	}
	if seen != nil {
		p.name("data", p.addDots(seen, faded(palette[6], 0.45), 2))
	}
	if others != nil {
		rings := p.addDots(others, palette[1], 2)
		rings.Shape = draw.RingGlyph{}
		p.name("data with other labels", rings)
	}
	if bounds != nil {
		marks := p.addDots(bounds, palette[3], 2.5)
		marks.Shape = draw.PlusGlyph{}
		p.name("censored: only a bound", marks)
	}
}
