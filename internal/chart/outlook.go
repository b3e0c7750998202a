package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// Outlook draws each predicted quantity in a panel of its own.
func Outlook(o *curve.Outlook) *Figure {
	f, height := &Figure{}, panelHeight
	if len(o.Strips) > 1 {
		height = 0.65 * panelHeight
	}
	for _, strip := range o.Strips {
		if o.Labels != nil {
			f.addLabelled(strip, o.Labels)
			continue
		}
		p := f.addPanel(o.Along, strip.Name, height)
		p.markX(strip.Places, o.IsDates)
		p.addStrip(strip, o.IsPath)
		p.pad(0.03)
		note := fmt.Sprintf("Only %d of %d rows are drawn, spread over them all.", len(strip.Places), strip.Rows)
		if len(strip.Places) < strip.Rows && !slices.Contains(f.Caption, note) {
			f.Caption = append(f.Caption, note)
		}
	}
	if o.Hidden > 0 {
		f.Caption = append(f.Caption, fmt.Sprintf("Not shown: %d more.", o.Hidden))
	}
	return f
}

// centresOf are medians, but for 0s and 1s, whose median would hide their probability.
func centresOf(summaries []summary.Summary) (name string, centres []float64) {
	name, isBinary := "median", areBinary(summaries)
	for _, s := range summaries {
		centre := s.Median
		if isBinary {
			name, centre = "mean", s.Mean
		}
		centres = append(centres, centre)
	}
	return name, centres
}

func (f *Figure) addLabelled(strip curve.Strip, labels []string) {
	name, centres := centresOf(strip.Summaries)
	p := f.addRows(strip.Name, labels)
	for i, s := range strip.Summaries {
		if dot, line := p.addInterval(i, centres[i], s.Interval); i == 0 {
			p.name(name, dot)
			p.name(fault.Percent(s.Interval.Level)+" interval", line)
		}
	}
	p.markZero()
}

// addStrip draws a band along a path of many rows, and otherwise a bar for each.
func (p *panel) addStrip(strip curve.Strip, isPath bool) {
	const leastInABand = 8
	name, centres := centresOf(strip.Summaries)
	points, interval := paired(strip.Places, centres), fault.Percent(strip.Summaries[0].Interval.Level)+" interval"
	lower, upper := intervalEnds(strip.Places, strip.Summaries)
	if isPath && len(slices.Compact(slices.Clone(strip.Places))) >= leastInABand {
		p.name(name, p.addLine(points, palette[0], 1.8))
		p.name(interval, p.addBand(lower, upper, faded(palette[0], 0.2)))
		return
	}
	var bar *plotter.Line
	for i := range points {
		bar = p.addLine(plotter.XYs{lower[i], upper[i]}, faded(palette[0], 0.45), 1.8)
	}
	p.name(name, p.addDots(points, palette[0], 2.2))
	p.name(interval, bar)
}
