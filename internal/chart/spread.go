package chart

import (
	"fmt"

	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/fault"
)

// Spreads draws a histogram of each simulated outcome, over a bar for its interval.
func Spreads(s *curve.Spreads) *Figure {
	f := &Figure{Caption: []string{fmt.Sprintf("Pooled over %d of %s.", s.Pooled, fault.Count(s.Rows, "row"))}}
	for _, outcome := range s.Outcomes {
		p := f.addPanel(outcome.Name, "density", panelHeight)
		p.X.Tick.Marker = roundTicks{whole: outcome.IsDiscrete}
		p.name("prior predictive", p.addBars(outcome.Histogram, faded(palette[0], 0.45)))
		bins, interval := outcome.Bins, outcome.Interval
		ends := plotter.XYs{{X: max(interval.Lower, bins.From)}, {X: min(interval.Upper, bins.Edge(bins.Count))}}
		p.name(fault.Percent(interval.Level)+" interval", p.addLine(ends, palette[3], 5))
		f.Caption = append(f.Caption, fmt.Sprintf("%s has the median %.4g, and its interval is from %.4g to %.4g.",
			label(outcome.Name), outcome.Median, interval.Lower, interval.Upper))
		if outcome.Unseen > 0 {
			f.Caption = append(f.Caption, fmt.Sprintf("Undefined, or too far out to be drawn: %.2g%% of its values.", 100*outcome.Unseen))
		}
	}
	if s.Labels != nil {
		f.Append(Forest("prior predictive probability", s.Labels))
	}
	if s.Hidden > 0 {
		f.Caption = append(f.Caption, "Not shown: "+fault.Count(s.Hidden, "more outcome")+".")
	}
	return f
}
