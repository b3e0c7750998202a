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

// sources are the columns and the lags on whose rows those of e depend.
func (d *Data) sources(e *graph.Expr) []*graph.Expr {
	if d.sourcesOf[e] == nil {
		graph.Reach(func(part *graph.Expr) bool {
			if part.Kind == graph.Column || part.Kind == graph.Lag {
				d.sourcesOf[e] = append(d.sourcesOf[e], part)
			}
			return !part.IsStatistic() && part.Kind != graph.Lag
		}, e)
	}
	return d.sourcesOf[e]
}

// gapsOf lists the rows in which a column or a lag has no value.
func (d *Data) gapsOf(source *graph.Expr) []int32 {
	if source.Kind == graph.Column {
		return d.missing(source.Name)
	}
	if d.missingInLag[source] == nil {
		earlier := d.Steps(source.Clock).back(source.Steps)
		d.missingInLag[source] = RowsWhere(len(earlier), func(row int) bool {
			return earlier[row] < 0 || !d.IsPresent(source.Args[0], int(earlier[row]))
		})
	}
	return d.missingInLag[source]
}

// hasGaps reports whether any of e's sources may have a missing value. Over all its calls, it enters each formula once.
func (d *Data) hasGaps(e *graph.Expr) bool {
	for inner := range graph.WalkRows(e) {
		v := inner.Variable
		if _, isKnown := d.hasGapsIn[v]; v != nil && !isKnown && !inner.IsRandom {
			d.hasGapsIn[v] = d.hasGaps(v.Formula)
		}
		if d.hasGapsIn[v] || inner.Kind == graph.Lag || inner.Kind == graph.Column && len(d.missing(inner.Name)) > 0 {
			return true
		}
	}
	return false
}

// presentRows lists those of e's rows in which no source is missing, and is nil if that is all of them.
func (d *Data) presentRows(e *graph.Expr, rows int) []int32 {
	if !d.hasGaps(e) {
		return nil
	}
	const bytesPerRow = 9 // a flag, and an index in a list that doubles
	spend(d.ctx, bytesPerRow*rows, "its data")
	isAbsent := make([]bool, rows)
	for _, source := range d.sources(e) {
		for _, row := range d.gapsOf(source) {
			isAbsent[row] = true
		}
	}
	return RowsWhere(rows, func(row int) bool { return !isAbsent[row] })
}

// IsEmpty reports whether a column has no value in any row.
func (d *Data) IsEmpty(name string) bool { return len(d.missing(name)) == d.columns[name].Len() }

// IsPresent reports whether everything that e uses has a value in a row.
func (d *Data) IsPresent(e *graph.Expr, row int) bool {
	source, _ := d.firstGap(e, []int32{int32(row)})
	return source == nil
}

// IsPresentThroughout reports whether e has a value in every row.
func (d *Data) IsPresentThroughout(e *graph.Expr) bool { return !d.hasGaps(e) }

// RequirePresent refuses a missing value in anything that e uses: in some rows, or in all if they are nil.
func (d *Data) RequirePresent(e *graph.Expr, rows []int32) {
	switch source, row := d.firstGap(e, rows); {
	case source == nil:
	case source.Kind == graph.Column:
		fail(d.columns[source.Name].Errorf(row, "the value is missing (%s in all), and line %d needs it; fill it in or drop the row",
			fault.Count(len(d.missing(source.Name)), "row"), e.Line))
	case d.Steps(source.Clock).Back(row, source.Steps) < 0:
		fail(d.ErrorInRow(source, row, "%s has no value, since no row has that step", source))
	default:
		d.RequirePresent(source.Args[0], []int32{int32(d.Steps(source.Clock).Back(row, source.Steps))})
	}
}

// firstGap finds a source of e's that is missing in one of the rows. It is nil if there is none.
func (d *Data) firstGap(e *graph.Expr, rows []int32) (source *graph.Expr, row int) {
	if !d.hasGaps(e) {
		return nil, 0
	}
	for _, source := range d.sources(e) {
		gaps := d.gapsOf(source)
		if len(gaps) > 0 && (rows == nil || source.Kind == graph.Column && d.columns[source.Name].Len() == 1) {
			return source, int(gaps[0])
		}
		for _, row := range rows {
			if _, isGap := slices.BinarySearch(gaps, row); isGap {
				return source, int(row)
			}
		}
	}
	return nil, 0
}
