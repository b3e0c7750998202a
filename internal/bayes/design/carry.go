package design

import (
	"strconv"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Carry is what a forecast needs beyond the draws of a layout's quantities, by name: what each lag was in the last steps, and the
// states of discrete unknowns. Each has a value for every draw, or one for all.
type Carry map[string][]float64

// Carried is the name under which a fit keeps what a lag was in a panel, so many steps before its last.
func Carried(lag *graph.Expr, panel string, back int) string {
	step := "last"
	if back > 0 {
		step += "-" + strconv.Itoa(back)
	}
	step = lag.Clock.Time().Text() + "=" + step
	if len(lag.Clock.Panel()) > 0 {
		step = panel + "," + step
	}
	return lag.Name + "[" + step + "]"
}

// Earlier is the row that a lag means, or −1. If the lag reaches back into the fit's steps, carried is its name there.
func (d *Data) Earlier(lag *graph.Expr, row int) (earlier int, carried string) {
	steps, left := d.Steps(lag.Clock), lag.Steps
	for ; left > 0 && steps.Previous[row] >= 0; left-- {
		row = int(steps.Previous[row])
	}
	if left == 0 {
		return row, ""
	}
	step := int(steps.Step[row]) - left
	if fitted := d.fittedSpan(lag.Clock, row).Steps; step >= 0 && step < fitted {
		return -1, Carried(lag, steps.Panel(row), fitted-1-step)
	}
	return -1, ""
}

// fittedSpan is that of a row's panel. It has no steps if the panel is new, or if the rows start afresh.
func (d *Data) fittedSpan(clock *graph.Clock, row int) Span {
	if d.startsAfresh {
		return Span{}
	}
	return d.learned.Clocks[clock.Key()].Panels[d.Steps(clock).Panel(row)]
}

// IsFittedStep reports whether a row's time is one that the fit had in its panel.
func (d *Data) IsFittedStep(clock *graph.Clock, row int) bool {
	step := int(d.Steps(clock).Step[row])
	return step >= 0 && step < d.fittedSpan(clock, row).Steps
}

// ErrNoPast refuses a new row for which a lag in v's statement has no value.
func (d *Data) ErrNoPast(v *graph.Variable, lag *graph.Expr, row int) *fault.Error {
	steps, time := d.Steps(lag.Clock), lag.Clock.Time()
	span, isFitted := d.learned.Clocks[lag.Clock.Key()].Panels[steps.Panel(row)]
	refuse := func(remedy string, args ...any) *fault.Error {
		return d.ErrorInRow(time, row, "%s needs %s, "+remedy, append([]any{fault.Quote(v.Name), lag}, args...)...)
	}
	switch step := int(steps.Step[row]); {
	case step >= 0 && (!isFitted || d.startsAfresh):
		return refuse("which does not exist so early; give the first rows their values of %s, or a statement such as %[3]s[first] ~ …",
			fault.Clip(v.Name))
	case step >= span.Steps:
		return refuse("of which the fit keeps no value; start the new rows earlier, with what those steps held, " +
			"or just after the last outcome that was observed")
	}
	last := fault.Number(span.Last)
	if d.isDate(time) {
		last = table.DateText(span.Last)
	}
	return refuse("but no row has that step; for a forecast, give a row for every step after %s, where the fit ended", last)
}
