package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/fault"
)

const mostDots = 2000

// Curve draws the data, the outcome's centre with its band, and the band of a new value.
func Curve(c *curve.Curve) *Figure {
	f, outcome := &Figure{}, curve.Title(c.Outcome)
	if c.Per != "" {
		outcome += " ÷ " + c.Per
	}
	p := f.addPanel(c.Predictor, outcome, 1.2*panelHeight)
	p.markX(c.Observed, c.IsDates)
	source := "fitted"
	if c.IsPrior {
		source = "prior"
	}
	whose := "the"
	if c.Pooled != nil {
		whose = "a group's"
	}
	p.addFitted(source, whose, c.Grid, c.Bands, c.Dots, 1.8)
	isCut := c.Pooled != nil && !c.IsPrior && p.keepNear(c.Dots, c.Line)
	if c.Grid[len(c.Grid)-1] > c.End {
		p.markEnd(c.End)
		f.Caption = append(f.Caption, "Beyond the dashed line it is a forecast, which holds only if the same pattern goes on.")
	}
	if c.Pooled != nil {
		f.Caption = append(f.Caption, "The line is of a typical "+fault.List(c.Pooled, "and")+", and both bands include the spread from one to another.")
	}
	if isCut {
		f.Caption = append(f.Caption, "The bands go on beyond the plot.")
	}
	switch {
	case c.IsPrior && len(c.Held) > 0:
		f.Caption = append(f.Caption, "The curve holds "+heldValues(c)+".")
	case c.Subject != nil:
		f.Caption = append(f.Caption, "The curve and the dots are of one subject, with "+heldValues(c)+".")
	case len(c.Held) > 0:
		f.Caption = append(f.Caption, "The curve holds "+heldValues(c)+"; each dot has its own values.")
	}
	if c.Averaged != nil {
		f.Caption = append(f.Caption, "The curve is averaged over the values of "+strings.Join(c.Averaged, ", ")+".")
	}
	if c.Spread != nil {
		f.Caption = append(f.Caption, "Both bands include the spread from row to row of "+strings.Join(c.Spread, ", ")+".")
	}
	if c.Data.Weights != nil {
		f.Caption = append(f.Caption, "The fit weights the rows, but their dots are all alike.")
	}
	if len(c.Dots) > mostDots {
		f.Caption = append(f.Caption, fmt.Sprintf("About %d of the %d rows are drawn, picked at random.", mostDots, len(c.Dots)))
	}
	return f
}

// keepNear cuts off bands that would flatten the dots and the line, as those of a few groups on a log scale do. It says if it has.
func (p *panel) keepNear(dots []curve.Dot, line []float64) bool {
	const mostMargin = 1.5 // times the span of what must be seen
	least, greatest := slices.Min(line), slices.Max(line)
	for _, dot := range dots {
		if !math.IsNaN(dot.Y) {
			least, greatest = min(least, dot.Y), max(greatest, dot.Y)
		}
	}
	margin := mostMargin * (greatest - least)
	if margin == 0 || p.Y.Min >= least-margin && p.Y.Max <= greatest+margin {
		return false
	}
	p.Y.Min, p.Y.Max = max(p.Y.Min, least-margin), min(p.Y.Max, greatest+margin)
	return true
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
