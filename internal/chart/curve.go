package chart

import (
	"fmt"
	"strings"

	"bayesd/internal/bayes/curve"
)

const mostDots = 2000

// Curve draws the data, the outcome's centre with its band, and the band of a new value.
func Curve(c *curve.Curve) *Figure {
	f, outcome := &Figure{}, c.Outcome.Name
	if c.Per != "" {
		outcome += " ÷ " + c.Per
	}
	p := f.addPanel(c.Predictor, outcome, 1.2*panelHeight)
	p.markX(c.Observed, c.IsDates)
	source := "fitted"
	if c.IsPrior {
		source = "prior"
	}
	p.addFitted(source, c.Grid, c.Bands, c.Dots, 1.8)
	switch {
	case c.IsPrior && c.Held != nil:
		f.Caption = append(f.Caption, "The curve holds "+heldValues(c)+".")
	case c.Subject != nil:
		f.Caption = append(f.Caption, "The curve and the dots are of one subject, with "+heldValues(c)+".")
	case c.Held != nil:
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
