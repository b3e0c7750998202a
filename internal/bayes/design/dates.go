package design

import (
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// isDate reports whether an expression of data is a point in time, unlike a plain number or the days between two dates.
func (d *Data) isDate(e *graph.Expr) bool { return d.content(e).IsDate }

// checkDates refuses a date that is compared with a plain number, or taken from one. The number is then a year, or a date that was
// written as 20250131 or in a spreadsheet's days, and the result would mean nothing.
func (d *Data) checkDates(e *graph.Expr) {
	if !e.Calls("-") && !e.IsComparison() || d.isDate(e.Args[0]) == d.isDate(e.Args[1]) {
		return
	}
	date, number := e.Args[0], e.Args[1]
	if d.isDate(number) {
		date, number = number, date
	} else if e.Calls("-") && !looksLikeADate(number) { // so many days before
		return
	}
	if number.ByRow {
		d.failNoDate(number)
	}
	d.compute(number) // a label has a better refusal
	fail(number.Errorf(`%s is a date, but %s is a plain number; write a date in quotes, as in "2025-01-31", `+
		"or take a part of it, as in year(%[1]s)", date, number))
}

// looksLikeADate reports whether e is written as 2025, 20250131 or 1/31/2025.
func looksLikeADate(e *graph.Expr) bool {
	if e.Calls("/") && e.Args[0].Calls("/") {
		return looksLikeADate(e.Args[1]) || looksLikeADate(e.Args[0].Args[0])
	}
	x := e.Literal()
	return x >= 1900 && x <= 2100 || x >= 19000101
}

func (d *Data) failNoDate(e *graph.Expr) {
	d.compute(e) // a column of text that is no dates has a better refusal
	fail(e.Errorf("%s holds plain numbers, where dates are needed; write its dates as 2025-01-31", e))
}

// ZoneOffsets is part of lower.Table. They are those of the first column of dates that the expression uses.
func (d *Data) ZoneOffsets(date *graph.Expr) *ir.Expr {
	if !d.isDate(date) {
		d.failNoDate(date)
	}
	for _, name := range graph.Sources(date) {
		if d.columns[name].IsDates() {
			return ir.Column(bailout.Must(d.columns[name].ZoneOffsets()))
		}
	}
	return ir.Number(0)
}

// requireDay refuses a test for a quoted date that no row holds, as for any other label.
func (d *Data) requireDay(e *graph.Expr) {
	for i, side := range e.Args {
		other := e.Args[1-i]
		if side.Kind == graph.Text && other.ByRow && d.isFitted && !slices.Contains(d.Values(other).Values, d.Values(side).At(0)) {
			fail(side.Errorf("%s is never exactly %s; for a day or a span, multiply two comparisons, as in (%[1]s >= %[2]s) * (%[1]s < …)",
				other, fault.Quote(side.Name)))
		}
	}
}
