package design

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// MaxCells bounds the work of binding a model: its operations that vary by row, times their rows.
const MaxCells = 500_000_000

// extent is a number of rows, and a column that has that many. It is zero for what does not vary by row.
type extent struct {
	rows   int
	column string
}

// Rows is the number of a variable's rows, and 1 if it does not vary by row.
func (d *Design) Rows(v *graph.Variable) int { return max(d.extents[v].rows, 1) }

// countRowNumbers finds the rows for which a parameter has a value each: those of the first outcome that uses one.
func (d *Design) countRowNumbers() {
	if len(d.Model.Clocks) == 0 && !slices.ContainsFunc(d.Model.Variables, (*graph.Variable).IsPerRow) {
		return
	}
	var columns []string
	for _, v := range d.Model.With(graph.Outcome) {
		graph.Reach(func(e *graph.Expr) bool {
			if e.Kind == graph.Row {
				columns = append(columns, graph.Sources(v.Formula)...)
			}
			return true
		}, v.Law.Expressions()...)
	}
	d.Data.rows = extent{1, graph.RowIndex}
	for _, name := range slices.Concat(columns, d.Model.Columns) {
		if column := d.Data.columns[name]; !column.Bare {
			d.Data.rows = extent{column.Len(), name}
			return
		}
	}
}

func rowNumbers(rows int) *ir.Expr {
	numbers := make([]float64, rows)
	for row := range numbers {
		numbers[row] = float64(row + 1)
	}
	return ir.Column(numbers)
}

// checkLengths holds a declared length against the one that the model and its data give.
func (d *Design) checkLengths() {
	for _, v := range d.Model.Variables {
		length := d.Size(v)
		if v.Axis == nil {
			length = d.Rows(v)
		}
		if v.Length != nil && v.Length.Value != float64(length) {
			fail(v.Length.Errorf("%s is declared with %s elements, but the model and its data give it %d; correct or remove the prefix",
				fault.Quote(v.Name), fault.Number(v.Length.Value), length))
		}
	}
}

// measureRows finds the rows of every statement, and refuses one that mixes lengths.
func (d *Design) measureRows() {
	m := measurer{design: d}
	for _, v := range d.Model.Variables {
		if v.System != nil {
			d.extents[v] = m.of(v.System.Time)
		} else if v.IsRecursion() {
			d.extents[v] = m.common(v.Clock.Index)
		}
	}
	for _, v := range d.Model.Sorted {
		if v.Formula != nil && d.extents[v].rows == 0 {
			d.extents[v] = m.of(v.Formula)
		}
		if v.Role != graph.Outcome {
			m.common(v.Expressions())
		}
	}
	for _, v := range d.Model.With(graph.Outcome) {
		if all := m.common(v.Expressions()); all.rows > 1 && !v.ByRow {
			fail(v.Errorf("%s is a single value, but %s has %d rows; give it as a list with a value for each",
				fault.Quote(v.Name), fault.Quote(all.column), all.rows))
		}
	}
	if m.cells > MaxCells {
		const wording = "the model's formulas of data take %d operations over all their rows, and the limit is %d; compute some columns beforehand"
		fail(fault.At("/model", wording, m.cells, MaxCells).WithKind(fault.TooLarge))
	}
}

// measurer counts the cells of the expressions of data that it has measured.
type measurer struct {
	design *Design
	cells  int
}

func (m *measurer) of(e *graph.Expr) extent {
	ofArgs := m.common(e.Args)
	if e.Kind == graph.Call && !e.IsRandom {
		m.cells += ofArgs.rows
	}
	switch {
	case !e.ByRow:
		return extent{}
	case e.Kind == graph.Column:
		return extent{m.design.Data.columns[e.Name].Len(), e.Name}
	case e.Kind == graph.Row:
		return m.design.Data.rows
	case e.Kind == graph.Reference && e.Args == nil:
		return m.design.extents[e.Variable]
	}
	return ofArgs
}

// common is the extent of those of the expressions that vary by row, which must agree.
func (m *measurer) common(list []*graph.Expr) (common extent) {
	for _, e := range list {
		switch own := m.of(e); {
		case common.rows == 0:
			common = own
		case own.rows != 0 && own.rows != common.rows:
			fail(e.Errorf("%s has %s but %s has %d; one statement cannot mix lengths, and only a bare value stands for every row",
				fault.Quote(common.column), fault.Count(common.rows, "row"), fault.Quote(own.column), own.rows))
		}
	}
	return common
}

// RowsWhere lists those of so many rows for which something holds. It is never nil, which stands for all the rows.
func RowsWhere(rows int, holds func(row int) bool) []int32 {
	found := []int32{}
	for row := range rows {
		if holds(row) {
			found = append(found, int32(row))
		}
	}
	return found
}

// rowAt is the i-th of some rows, or of all if they are nil.
func rowAt(rows []int32, i int) int {
	if rows == nil {
		return i
	}
	return int(rows[i])
}

// Pick is the values at each of the positions.
func Pick[T any](values []T, positions []int32) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = values[position]
	}
	return picked
}
