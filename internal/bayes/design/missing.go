package design

import (
	"math"
	"slices"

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
	spend(d.ctx, 4*cap(rows), "its data")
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
	spend(d.ctx, bytesPerRow*rows, "its data")
	isAbsent := make([]bool, rows)
	for _, column := range graph.Sources(e) {
		for _, row := range d.missing(column) {
			isAbsent[row] = true
		}
	}
	return RowsWhere(rows, func(row int) bool { return !isAbsent[row] })
}

// IsEmpty reports whether a column has no value in any row.
func (d *Data) IsEmpty(name string) bool { return len(d.missing(name)) == d.columns[name].Len() }

// IsPresent reports whether every column that e uses has a value in a row.
func (d *Data) IsPresent(e *graph.Expr, row int) bool {
	name, _ := d.firstGap(e, []int32{int32(row)})
	return name == ""
}

// RequirePresent refuses a missing value in any column that e uses: in some rows, or in all if they are nil.
func (d *Data) RequirePresent(e *graph.Expr, rows []int32) {
	if name, row := d.firstGap(e, rows); name != "" {
		fail(d.columns[name].Errorf(row, "the value is missing (%s in all), and line %d needs it; fill it in or drop the row",
			fault.Count(len(d.missing(name)), "row"), e.Line))
	}
}

// firstGap names a column of e's that is missing in one of the rows. The name is empty if there is none.
func (d *Data) firstGap(e *graph.Expr, rows []int32) (name string, row int) {
	if !d.hasGaps(e) {
		return "", 0
	}
	if d.sourcesOf[e] == nil {
		d.sourcesOf[e] = graph.Sources(e)
	}
	for _, name := range d.sourcesOf[e] {
		gaps := d.missing(name)
		if len(gaps) > 0 && (rows == nil || d.columns[name].Len() == 1) {
			return name, int(gaps[0])
		}
		for _, row := range rows {
			if _, isGap := slices.BinarySearch(gaps, row); isGap {
				return name, int(row)
			}
		}
	}
	return "", 0
}
