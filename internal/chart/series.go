package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/fault"
)

// Series draws each track in a panel of its own: the data, the fit, and beyond a dashed line any forecast.
func Series(s *curve.Series) *Figure {
	f, height := &Figure{}, 1.2*panelHeight
	if len(s.Tracks) > 1 {
		height = 0.55 * panelHeight
	}
	var named []string
	for _, t := range s.Tracks {
		name := curve.Title(t.Outcome)
		if t.Panel != "" {
			name += "[" + t.Panel + "]"
		}
		p := f.addPanel(t.Time, name, height)
		p.markX(t.Times, t.IsDates)
		p.addFitted("fitted", "the", t.Times, t.Bands, t.Data, 1.2)
		if len(t.Forecast) > 0 {
			p.addForecast(t)
		}
		p.keys = slices.DeleteFunc(p.keys, func(k key) bool { return slices.Contains(named, k.label) })
		for _, k := range p.keys {
			named = append(named, k.label)
		}
		for _, note := range notesOn(t) {
			if !slices.Contains(f.Caption, note) {
				f.Caption = append(f.Caption, note)
			}
		}
	}
	f.alignTimes()
	if s.Hidden > 0 {
		f.Caption = append(f.Caption, fmt.Sprintf("Not shown: %d more series.", s.Hidden))
	}
	if s.Unplaced > 0 {
		f.Caption = append(f.Caption, "Not shown, since not after the end of a fitted series: "+fault.Count(s.Unplaced, "new row")+".")
	}
	return f
}

// alignTimes gives one range to the panels that run along the same column.
func (f *Figure) alignTimes() {
	for _, p := range f.panels {
		for _, other := range f.panels {
			if other.X.Label.Text == p.X.Label.Text {
				p.cover(other.X.Min, other.X.Max)
			}
		}
	}
	for _, p := range f.panels {
		p.pad(0.01)
	}
}

func (p *panel) addForecast(t curve.Track) {
	centre, line := "median", make([]float64, len(t.Forecast))
	for i, s := range t.Forecast {
		line[i] = s.Median
		if t.Outcome.Law.Family().Discrete && t.Centre == "mean" { // a median of counts moves only in jumps
			centre, line[i] = "mean", s.Mean
		}
	}
	colour, points := palette[3], paired(t.Ahead, line)
	lower, upper := intervalEnds(t.Ahead, t.Forecast)
	interval := fault.Percent(t.Forecast[0].Interval.Level) + " for the forecast"
	if len(points) == 1 { // one step makes neither a line nor a band
		p.name("forecast "+centre, p.addDots(points, colour, 3))
		p.name(interval, p.addLine(plotter.XYs{lower[0], upper[0]}, faded(colour, 0.3), 5))
	} else {
		p.name("forecast "+centre, p.addLine(points, colour, 1.8))
		if !areBinary(t.Forecast) {
			p.name(interval, p.addBand(lower, upper, faded(colour, 0.2)))
		}
	}
	p.markEnd(t.End)
}

// markEnd draws a dashed line where the data end and a forecast starts.
func (p *panel) markEnd(x float64) {
	p.addLine(plotter.XYs{{X: x, Y: p.Y.Min}, {X: x, Y: p.Y.Max}}, grey, 0.6, 3, 3)
}

func notesOn(t curve.Track) []string {
	notes := []string{"The fit at each step is one step ahead: it knows the outcome only up to the step before."}
	if t.IsSmoothed {
		notes[0] = "The fit at each step follows the hidden level or state, given all the data."
	}
	if t.SharesSteps {
		notes = append(notes, "Where rows share a step, the fit is that of the first.")
	}
	if t.Spanned < t.Steps {
		notes = append(notes, fmt.Sprintf("Only the last %d of %d fitted steps are in view.", t.Spanned, t.Steps))
	}
	if t.Drawn < t.Spanned {
		notes = append(notes, fmt.Sprintf("Only %d of %d steps are drawn, spread over them all.", t.Drawn, t.Spanned))
	}
	if len(t.Data) > mostDots {
		notes = append(notes, "Only some of their rows are drawn, picked at random.")
	}
	return notes
}
