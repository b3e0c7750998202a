package chart

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/fault"
)

// Mixture draws a histogram of the data, under each component's weighted density and their total.
func Mixture(m *curve.Mixture) *Figure {
	f, isDiscrete := &Figure{}, m.Outcome.Law.Family().Discrete
	p := f.addPanel(m.Outcome.Name, "density", 1.2*panelHeight)
	p.X.Tick.Marker = roundTicks{whole: isDiscrete}
	p.name("data", p.addBars(m.Histogram, faded(grey, 0.3)))
	middles := make([]float64, m.Cells.Count)
	for i := range middles {
		middles[i] = m.Cells.Middle(i)
	}
	colours := palette[:6] // black is the total's
	for k, c := range m.Components {
		var dashes []vg.Length
		if k >= len(colours) {
			dashes = []vg.Length{7, 3}
		}
		points, colour := paired(middles, c.Density), colours[k%len(colours)]
		p.name(fmt.Sprintf("%s: %.0f%%", label(c.Name), 100*c.Share), p.addLine(points, colour, 2.2, dashes...))
		if isDiscrete {
			p.addDots(points, colour, 2)
		}
	}
	p.name("total", p.addLine(paired(middles, m.Total), palette[6], 0.9, 3, 2))
	f.Caption = []string{"Each component's density is weighted by its share, and is the mean over the posterior."}
	if m.VariesByRow {
		f.Caption = append(f.Caption, "The densities vary by row, and are averaged over the rows.")
	}
	if m.Outside > 0 {
		f.Caption = append(f.Caption, "Too far out to be drawn: "+fault.Count(m.Outside, "row")+".")
	}
	return f
}

func (p *panel) addBars(h curve.Histogram, c color.Color) *plotter.Polygon {
	var tops plotter.XYs
	for i, height := range h.Heights {
		tops = append(tops, plotter.XY{X: h.Bins.Edge(i), Y: height}, plotter.XY{X: h.Bins.Edge(i + 1), Y: height})
	}
	floor := plotter.XYs{{X: h.Bins.Edge(0)}, {X: h.Bins.Edge(h.Bins.Count)}}
	return p.addBand(floor, tops, c)
}
