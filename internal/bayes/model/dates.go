package model

import (
	"math"
	"slices"
	"time"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// dateParts are the functions that take a date apart.
var dateParts = map[string]func(time.Time) int{
	"year":    time.Time.Year,
	"month":   func(t time.Time) int { return int(t.Month()) },
	"weekday": func(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }, // from Monday
	"hour":    time.Time.Hour,
}

// isDate reports whether an expression of data is a point in time, unlike a plain number or the days between two dates.
func (d *dataset) isDate(e *expr) bool {
	switch {
	case e.kind == kindText:
		_, isISO := table.ParseISO(e.name)
		return isISO
	case e.kind == kindColumn:
		return d.columns[e.name] != nil && d.columns[e.name].IsDates()
	case e.kind == kindVariable:
		if _, known := d.dateIn[e.variable]; !known {
			d.dateIn[e.variable] = e.variable.link == nil && e.variable.formula != nil && d.isDate(e.variable.formula)
		}
		return d.dateIn[e.variable]
	case e.isCall("+"):
		return d.isDate(e.args[0]) != d.isDate(e.args[1])
	case e.isCall("-") && len(e.args) == 2:
		return d.isDate(e.args[0]) && !d.isDate(e.args[1])
	case e.isCall("mean"):
		return d.isDate(e.args[0])
	case e.isCall("ifelse"):
		return d.isDate(e.args[1]) && d.isDate(e.args[2])
	}
	return false
}

// checkDates refuses a date that is compared with a plain number, or taken from one. The number is then a year, or a date that was
// written as 20250131 or in a spreadsheet's days, and the result would mean nothing.
func (d *dataset) checkDates(e *expr) {
	isDifference := e.isCall("-") && len(e.args) == 2
	if !isDifference && !e.isComparison() || d.isDate(e.args[0]) == d.isDate(e.args[1]) {
		return
	}
	date, number := e.args[0], e.args[1]
	if d.isDate(number) {
		date, number = number, date
	} else if isDifference { // so many days before
		return
	}
	if !number.byRow {
		d.compute(number) // a label has a better refusal
		fail(number.Errorf(`%s is a date, but %s is a plain number; write a date in quotes, as in "2025-01-31", or take a part of it, as in year(%[1]s)`, date, number))
	}
	d.failNoDate(number)
}

func (d *dataset) failNoDate(e *expr) {
	d.compute(e) // a column of text that is no dates has a better refusal
	fail(e.Errorf("%s holds plain numbers, where dates are needed; write its dates as 2025-01-31", e))
}

// datePart is a part of each date as it was written, in its own zone.
func (d *dataset) datePart(e *expr, days *ir.Expr) *ir.Expr {
	if !d.isDate(e.args[0]) {
		d.failNoDate(e.args[0])
	}
	var dated []string
	sources(e.args[0], func(name string) {
		if d.columns[name].IsDates() {
			dated = append(dated, name)
		}
	})
	offsets := ir.Number(0)
	if dated != nil {
		offsets = ir.Column(must(d.columns[dated[0]].ZoneOffsets()))
	}
	return ir.Zip(days, offsets, func(utc, offset float64) float64 {
		const mostDays = 1e7
		if !(math.Abs(utc+offset) < mostDays) {
			return math.NaN()
		}
		return float64(dateParts[e.function.name](table.Time(utc + offset)))
	})
}

// requireDay refuses a test for a quoted date that no row holds, as it does for any other label.
func (d *dataset) requireDay(e *expr) {
	for i, side := range e.args {
		other := e.args[1-i]
		if side.kind == kindText && other.byRow && d.fitted && !slices.Contains(d.values(other).Values, d.values(side).At(0)) {
			fail(side.Errorf("%s is never exactly %s; for a day or a span, multiply two comparisons, as in (%[1]s >= %[2]s) * (%[1]s < …)", other, fault.Quote(side.name)))
		}
	}
}
