package chart

import (
	"fmt"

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
		f.Caption, entries = []string{fmt.Sprintf("Only the first %d of %d are drawn.", mostRows, len(entries))}, entries[:mostRows]
	}
	p := f.addPanel(quantity, "", 45+16*vg.Length(len(entries)))
	var names plot.ConstantTicks
	for i, e := range entries {
		y := -float64(i)
		names = append(names, plot.Tick{Value: y, Label: label(e.Name)})
		line := p.addLine(plotter.XYs{{X: e.Interval.Lower, Y: y}, {X: e.Interval.Upper, Y: y}}, palette[0], 1.8)
		if dot := p.addDots(plotter.XYs{{X: e.Median, Y: y}}, palette[0], 3); i == 0 {
			p.name("median", dot)
			p.name(fault.Percent(e.Interval.Level)+" interval", line)
		}
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = 0.5-float64(len(entries)), 0.5, names, 0, 0
	if p.X.Min < 0 && p.X.Max > 0 {
		p.addLine(plotter.XYs{{Y: p.Y.Min}, {Y: p.Y.Max}}, grey, 0.6, 3, 3)
	}
	return f
}
