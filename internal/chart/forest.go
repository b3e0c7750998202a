package chart

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

const mostRows = 200

// Forest draws each entry's median and interval, in order from the top, with a line at zero if that is in range.
func Forest(quantity string, entries summary.Table) *Figure {
	f := &Figure{}
	if len(entries) > mostRows {
		f.Caption = []string{fmt.Sprintf("Only the first %d of %d are drawn.", mostRows, len(entries))}
	}
	f.addForest(quantity, entries[:min(mostRows, len(entries))])
	return f
}

// Coefficients is a forest of a fit's quantities, which may be in any units. A variable starts a new panel where one
// axis would shrink an interval to a dot.
func Coefficients(all summary.Table) *Figure {
	if len(all) == 0 {
		return noQuantities()
	}
	f := &Figure{}
	var entries summary.Table
	for _, i := range foremost(all, mostRows) {
		entries = append(entries, all[i])
	}
	if len(entries) < len(all) {
		f.Caption = []string{fmt.Sprintf("Only %d of %d are drawn.", len(entries), len(all))}
	}
	top, start := 0, 0 // of the panel, and of the variable
	for end := 1; end <= len(entries); end++ {
		if end < len(entries) && entries[end].Variable() == entries[start].Variable() {
			continue
		}
		if start > top && !shareAnAxis(entries[top:end]) {
			f.addForest("value", entries[top:start])
			top = start
		}
		start = end
	}
	if f.addForest("value", entries[top:]); len(f.panels) > 1 {
		f.Caption = append(f.Caption, "Each panel has its own scale.")
	}
	return f
}

func shareAnAxis(entries summary.Table) bool {
	const leastShare = 0.03
	lower, upper, narrowest := math.Inf(1), math.Inf(-1), math.Inf(1)
	for _, e := range entries {
		if width := e.Interval.Upper - e.Interval.Lower; width > 0 {
			lower, upper, narrowest = min(lower, e.Interval.Lower), max(upper, e.Interval.Upper), min(narrowest, width)
		}
	}
	return narrowest >= leastShare*(upper-lower)
}

func (f *Figure) addForest(quantity string, entries summary.Table) {
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	p := f.addRows(quantity, names)
	for i, e := range entries {
		if dot, line := p.addInterval(i, e.Median, e.Interval); i == 0 && len(f.panels) == 1 {
			p.name("median", dot)
			p.name(fault.Percent(e.Interval.Level)+" interval", line)
		}
	}
	p.markZero()
}

// addRows adds a panel whose named rows are at 0, −1, −2 and so on.
func (f *Figure) addRows(quantity string, names []string) *panel {
	p := f.addPanel(quantity, "", 45+16*vg.Length(len(names)))
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: label(name)})
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = 0.5-float64(len(names)), 0.5, ticks, 0, 0
	return p
}

func (p *panel) addInterval(row int, centre float64, interval summary.Interval) (*plotter.Scatter, *plotter.Line) {
	y := -float64(row)
	line := p.addLine(plotter.XYs{{X: interval.Lower, Y: y}, {X: interval.Upper, Y: y}}, palette[0], 1.8)
	return p.addDots(plotter.XYs{{X: centre, Y: y}}, palette[0], 3), line
}

// markZero pads the range, and draws a line at zero if that is in it.
func (p *panel) markZero() {
	if p.pad(0.04); p.X.Min < 0 && p.X.Max > 0 {
		p.addLine(plotter.XYs{{Y: p.Y.Min}, {Y: p.Y.Max}}, grey, 0.6, 3, 3)
	}
}
