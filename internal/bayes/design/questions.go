package design

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/table"
)

// This file has what only the questions after a fit ask of data.

// StartAfresh takes the rows for a series of their own, which does not go on from the fit's. It must come before SetRows.
func (d *Data) StartAfresh() { d.startsAfresh = true }

// UnscoredRows are those that some outcome conditions on or finds incomplete, in order.
func (d *Design) UnscoredRows() (rows []int32) {
	for _, v := range d.Model.Outcomes {
		rows = append(rows, d.unscoredRows(v)...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// RequireHeld refuses a test for a quoted label that no row holds.
func (d *Data) RequireHeld(test *graph.Expr) {
	for i, side := range test.Args {
		if other := test.Args[1-i]; side.Kind == graph.Text && other.ByRow && d.comparesLabels(test) {
			if levels := d.labels(other).Levels; !slices.Contains(levels, side.Name) {
				fail(noSuchLabel(side, side.Name, levels, other.String()))
			}
		}
	}
}

// ColumnOf is an expression's values as a column, to stand in the place of the one with that name.
func (d *Data) ColumnOf(name string, e *graph.Expr) *table.Column {
	if !d.IsText(e) || e.Kind != graph.Text && d.IsNumeric(e) {
		return d.ColumnOfNumbers(name, d.Values(e).Values)
	}
	labels := d.labels(e)
	spend(d.ctx, 16*len(labels.Codes), "its questions")
	texts := make([]string, len(labels.Codes))
	for row := range texts {
		texts[row] = LabelAt(labels, row)
	}
	column := table.FromLabels(name, texts)
	column.Bare = column.Len() == 1
	return column
}

// ColumnOfNumbers is ColumnOf for values that have been worked out.
func (d *Data) ColumnOfNumbers(name string, values []float64) *table.Column {
	column := table.FromNumbers(name, values)
	if replaced := d.columns[name]; replaced != nil {
		column = replaced.WithNumbers(values)
	}
	column.Bare = column.Len() == 1
	return column
}

// Keys are equal in the rows where a column is.
func (d *Data) Keys(name string) []float64 {
	column := d.columns[name]
	if d.uses[name].AsLabels == 0 {
		if numbers, err := column.Numbers(); err == nil {
			return numbers
		}
	}
	codes := bailout.Must(column.Labels()).Codes
	spend(d.ctx, 8*len(codes), "its questions")
	keys := make([]float64, len(codes))
	for row, code := range codes {
		keys[row] = float64(code)
	}
	return keys
}

// CompareRows orders two rows by the Keys of some columns.
func CompareRows(keys [][]float64, a, b int) int {
	for _, column := range keys {
		if len(column) > 1 && cmp.Compare(column[a], column[b]) != 0 {
			return cmp.Compare(column[a], column[b])
		}
	}
	return 0
}
