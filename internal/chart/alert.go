package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"bayesd/internal/bayes/pool"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// Periods is an alert, and the series that it judged.
type Periods struct {
	Quantity         string // what a count is, once divided by its period's size
	History, Current pool.Series
	Alert            *pool.Alert
}

// Alert draws the past periods with their expected range and their incidents, and then the current ones against their intervals.
func Alert(periods Periods) *Figure {
	f := &Figure{}
	p := f.addPanel("period", periods.Quantity, panelHeight)
	p.X.Tick.Marker = roundTicks{whole: true}
	ordinary, incidents := periods.past()
	current, lower, upper := periods.present()
	level := periods.Alert.Current[0].Summary[0].Interval.Level
	least, greatest, isExact := periods.usualRange(level)
	if !isExact {
		f.Caption = append(f.Caption, "The range of the past periods follows their sizes approximately.")
	}
	if len(ordinary) > mostDots || len(incidents) > mostDots {
		f.Caption = append(f.Caption, "Only some of the past periods are drawn, picked at random.")
	}
	if len(periods.Current.Counts) > mostRows {
		f.Caption = append(f.Caption, fmt.Sprintf("Only the first %d of %d current periods are drawn.", mostRows, len(periods.Current.Counts)))
	}

	// An incident may be a thousand times the rest, which would flatten them.
	const headroom = 3
	_, _, _, highest := plotter.XYRange(finite(slices.Concat(ordinary, upper)))
	ceiling := headroom * highest
	isOffScale := func(point plotter.XY) bool { return ceiling > 0 && point.Y > ceiling }
	mark := func(name string, points plotter.XYs, colour int, opacity float64, radius vg.Length) {
		if len(points) == 0 {
			return
		}
		var above plotter.XYs
		for _, point := range points {
			if isOffScale(point) {
				above = append(above, plotter.XY{X: point.X, Y: ceiling})
			}
		}
		p.name(name, p.addDots(slices.DeleteFunc(slices.Clone(points), isOffScale), faded(palette[colour], opacity), radius))
		if above != nil {
			arrows := p.addDots(above, palette[colour], radius+1.5)
			arrows.Shape = draw.PyramidGlyph{}
			_, _, _, greatest := plotter.XYRange(points)
			p.name(fmt.Sprintf("%s off the scale, up to %.4g", name, greatest), arrows)
		}
	}

	for i := range greatest { // nor may the wide range of one tiny period
		if isOffScale(greatest[i]) {
			greatest[i].Y = ceiling
		}
	}
	p.name(fault.Percent(level)+" expected range", p.addBand(least, greatest, faded(palette[0], 0.12)))
	mark("past", thinned(ordinary), 6, 0.45, 2)
	mark("incident", thinned(incidents), 3, 1, 3)
	for i := range lower {
		line := p.addLine(plotter.XYs{lower[i], upper[i]}, faded(palette[0], 0.35), 6)
		if i == 0 {
			p.name(fault.Percent(level)+" interval if ordinary", line)
		}
	}
	mark("current", current, 0, 1, 3)
	p.cover(1, float64(len(periods.History.Counts)+min(len(periods.Current.Counts), mostRows)))
	p.pad(0.02)
	p.Y.Min, p.Y.Max = min(p.Y.Min, 1), max(p.Y.Max, 0)
	if p.Y.Min >= p.Y.Max {
		p.Y.Min, p.Y.Max = 0, max(2*p.Y.Max, 1)
	}
	return f
}

// past leaves out the periods with no exposure or trials, as does present.
func (periods Periods) past() (ordinary, incidents plotter.XYs) {
	rest := periods.Alert.Incidents
	for i, size := range periods.History.Sizes {
		point := plotter.XY{X: float64(i + 1), Y: periods.History.Counts[i] / size}
		if len(rest) > 0 && rest[0].Period == i+1 {
			incidents, rest = append(incidents, point), rest[1:]
		} else if size > 0 {
			ordinary = append(ordinary, point)
		}
	}
	return ordinary, incidents
}

func (periods Periods) present() (observed, lower, upper plotter.XYs) {
	for i, size := range periods.Current.Sizes[:min(len(periods.Current.Sizes), mostRows)] {
		if size == 0 {
			continue
		}
		x, interval := float64(len(periods.History.Counts)+i+1), periods.Alert.Current[i].Summary[0].Interval
		observed = append(observed, plotter.XY{X: x, Y: periods.Current.Counts[i] / size})
		lower = append(lower, plotter.XY{X: x, Y: interval.Lower / size})
		upper = append(upper, plotter.XY{X: x, Y: interval.Upper / size})
	}
	return observed, lower, upper
}

// thinned keeps about mostDots of the points.
func thinned(points plotter.XYs) plotter.XYs {
	rng := summary.NewRand(0, 0) // every so many periods could all be at one hour
	return slices.DeleteFunc(slices.Clone(points), func(plotter.XY) bool { return rng.IntN(len(points)) >= mostDots })
}
