package design

import (
	"math"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// missing lists the rows in which a column has no value.
func (d *Data) missing(name string) []int32 {
	rows, isKnown := d.missingIn[name]
	if isKnown {
		return rows
	}
	column := d.columns[name]
	var values []float64
	if !d.isOnlyLabels(name) { // among labels, N/A may be meant
		values, _ = column.Numbers()
	}
	if values != nil {
		rows = RowsWhere(len(values), func(row int) bool { return math.IsNaN(values[row]) })
	} else {
		codes := bailout.Must(column.Labels()).Codes
		rows = RowsWhere(len(codes), func(row int) bool { return codes[row] < 0 })
	}
	pay(d.ctx, 4*cap(rows), "its data")
	d.missingIn[name] = rows
	return rows
}

// hasGaps reports whether any of e's sources has a missing value. Over all its calls, it enters each formula once.
func (d *Data) hasGaps(e *graph.Expr) bool {
	for inner := range graph.WalkRows(e) {
		v := inner.Variable
		if _, isKnown := d.hasGapsIn[v]; v != nil && !isKnown {
			d.hasGapsIn[v] = d.hasGaps(v.Formula)
		}
		if d.hasGapsIn[v] || inner.Kind == graph.Column && len(d.missing(inner.Name)) > 0 {
			return true
		}
	}
	return false
}

// presentRows lists those of e's rows in which no column is missing, and is nil if that is all of them.
func (d *Data) presentRows(e *graph.Expr, rows int) []int32 {
	if !d.hasGaps(e) {
		return nil
	}
	const bytesPerRow = 9 // a flag, and an index in a list that doubles
	pay(d.ctx, bytesPerRow*rows, "its data")
	isAbsent := make([]bool, rows)
	for _, column := range graph.Sources(e) {
		for _, row := range d.missing(column) {
			isAbsent[row] = true
		}
	}
	return RowsWhere(rows, func(row int) bool { return !isAbsent[row] })
}

// RequirePresent refuses a missing value in any column that e uses.
func (d *Data) RequirePresent(e *graph.Expr) {
	if !d.hasGaps(e) {
		return
	}
	for _, column := range graph.Sources(e) {
		if rows := d.missing(column); len(rows) > 0 {
			fail(d.columns[column].Errorf(int(rows[0]), "the value is missing (%s in all), and line %d needs it; fill it in or drop the row",
				fault.Count(len(rows), "row"), e.Line))
		}
	}
}
