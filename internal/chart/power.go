package chart

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/plotter"
)

// Power draws the probability of finding a lift against the size of each arm, and marks the planned size.
func Power(powerAt func(size float64) float64, planned, lift float64) *Figure {
	const reach = 2.5 // times the planned size
	f := &Figure{}
	p := f.addPanel("size per arm", "power", panelHeight)
	curve := trace(0, reach*planned, func(size float64) float64 { return math.Log(powerAt(size)) })
	p.name(fmt.Sprintf("a lift of %.3g%%", 100*lift), p.addLine(curve, palette[0], 1.8))
	mark := plotter.XY{X: planned, Y: powerAt(planned)}
	p.addLine(plotter.XYs{{X: mark.X}, mark, {Y: mark.Y}}, grey, 0.6, 3, 3)
	p.name("planned", p.addDots(plotter.XYs{mark}, palette[1], 3.5))
	p.Y.Min, p.Y.Max = 0, 1
	return f
}
