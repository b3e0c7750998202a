package model

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// dataset evaluates expressions of data alone, over all the rows of one table.
type dataset struct {
	ctx     context.Context
	columns map[string]*table.Column
	// statistics holds each mean and sd by its text. Only the fitted data may add to it.
	statistics map[string]float64
	fitted     bool
	warnings   []fault.Warning

	valuesOf  map[*expr]*ir.Expr
	labelsOf  map[*expr]table.Labels
	missingIn map[string][]int32
	textIn    map[*Variable]bool
	dateIn    map[*Variable]bool
	gapsIn    map[*Variable]bool
	// labelsOnly holds the columns that the model uses in no other way.
	labelsOnly map[string]bool
}

func (m *Model) newDataset(ctx context.Context, statistics map[string]float64) *dataset {
	return &dataset{
		ctx: ctx, statistics: statistics, columns: map[string]*table.Column{},
		valuesOf: map[*expr]*ir.Expr{}, labelsOf: map[*expr]table.Labels{}, missingIn: map[string][]int32{},
		textIn: map[*Variable]bool{}, dateIn: map[*Variable]bool{}, gapsIn: map[*Variable]bool{}, labelsOnly: m.columnsOfLabels(),
	}
}

func (d *dataset) checkContext() {
	if err := d.ctx.Err(); err != nil {
		fail(err)
	}
}

// values is e in every row, whatever the result: missing, infinite or NaN.
func (d *dataset) values(e *expr) *ir.Expr {
	if d.valuesOf[e] == nil {
		d.valuesOf[e] = d.compute(e)
	}
	return d.valuesOf[e]
}

// compute is values without keeping the result, which for most columns is needed once.
func (d *dataset) compute(e *expr) *ir.Expr {
	d.checkContext()
	switch {
	case e.kind == kindNumber:
		return ir.Number(e.number)
	case e.kind == kindText:
		days, isDate := table.ParseISO(e.name)
		if !isDate {
			fail(e.Errorf(`%s is a label, where a number is needed; labels go in comparisons, as in g == %s, and in indexes, and a date is written "2025-01-31"`, e, e))
		}
		return ir.Number(days)
	case e.kind == kindColumn:
		return ir.Column(d.numbers(e.name))
	case e.kind == kindVariable:
		return e.variable.unlinked(d.values(e.variable.formula))
	case e.isStatistic():
		return ir.Number(d.statistic(e.function.name, e.args[0]))
	case e.isEquality() && d.comparesLabels(e):
		return d.paid(d.compareLabels(e))
	case e.isEquality():
		d.requireDay(e)
	}
	d.checkDates(e)
	args := make([]*ir.Expr, len(e.args))
	for i, arg := range e.args {
		if arg.kind == kindCall && arg.function.onData {
			args[i] = d.values(arg) // kept in any case, by rememberData
		} else {
			args[i] = d.compute(arg)
		}
	}
	return d.paid(d.apply(e, args))
}

// paid counts a new column against the request's memory.
func (d *dataset) paid(column *ir.Expr) *ir.Expr {
	if column.Len > 1 {
		pay(d.ctx, 8*len(column.Values)+4*len(column.Index), "its formulas")
	}
	return column
}

func pay(ctx context.Context, bytes int, purpose string) {
	if err := budget.Spend(ctx, bytes, purpose); err != nil {
		fail(err)
	}
}

// apply is a call on constant arguments.
func (d *dataset) apply(e *expr, args []*ir.Expr) *ir.Expr {
	if dateParts[e.function.name] != nil {
		return d.datePart(e, args[0])
	}
	switch e.function.name {
	case "center":
		return args[0].Plus(-d.statistic("mean", e.args[0]))
	case "standardize":
		sd := d.statistic("sd", e.args[0])
		if sd == 0 {
			fail(e.Errorf("%s is the same in every row, so cannot be standardized", e.args[0]))
		}
		return args[0].Plus(-d.statistic("mean", e.args[0])).Div(ir.Number(sd))
	case "ifelse":
		chosen := make([]float64, max(args[0].Len, args[1].Len, args[2].Len))
		for row := range chosen {
			switch condition := args[0].At(row); {
			case math.IsNaN(condition):
				chosen[row] = condition
			case condition != 0:
				chosen[row] = args[1].At(row)
			default:
				chosen[row] = args[2].At(row)
			}
		}
		return ir.Column(chosen)
	}
	return e.function.apply(args)
}

func (d *dataset) numbers(name string) []float64 {
	column := d.columns[name]
	if !d.fitted && column.IsDates() && !column.ExpectsDates() {
		fail(column.Errorf(-1, "it holds dates, but the fit was to plain numbers; write it as the fitted data had it"))
	}
	values, err := column.Numbers()
	if refusal, refused := errors.AsType[*fault.Error](err); refused && refusal.Kind == fault.Invalid && column.Holds() == table.HoldsLabels {
		levels, written := must(column.Labels()).Levels, fault.Clip(syntax.Print(syntax.NameOf(name)))
		advised := refusal.Faults[0]
		advised.Detail += fmt.Sprintf(". If these are labels, compare them, as in (%s == %s), or use them as an index, as in a[%[1]s]", written, fault.Quote(levels[len(levels)-1]))
		err = &fault.Error{Faults: []fault.Fault{advised}}
	}
	return must(values, err)
}

func statisticKey(name string, of *expr) string { return name + "(" + of.text() + ")" }

// statistic is the mean or the sd of e in the fitted data, over the rows in which it is not missing.
func (d *dataset) statistic(name string, e *expr) float64 {
	key := statisticKey(name, e)
	if value, known := d.statistics[key]; known {
		return value
	}
	if !d.fitted {
		fail(e.Errorf("the fit lacks the %s of %s", name, e))
	}
	values := d.values(e)
	present := d.presentRows(e, values.Len)
	d.requireFinite(e, present)
	if present != nil {
		values = values.Gather(present)
	}
	if values.Len < 2 && name == "sd" || present != nil && len(present) == 0 {
		fail(e.Errorf("%s has too few values to have a %s", e, name))
	}
	value := stat.Mean(values.Values, nil)
	if name == "sd" {
		// Rounding in the mean would give identical values an sd just above 0.
		value = stat.StdDev(values.Plus(-values.Values[0]).Values, nil)
	}
	d.statistics[key] = value
	return value
}

// sources calls visit with each column whose rows e's rows depend on.
func sources(e *expr, visit func(column string)) {
	reach(func(e *expr) bool {
		if e.kind == kindColumn {
			visit(e.name)
		}
		return !e.isStatistic()
	}, e)
}

// missing lists the rows in which a column has no value.
func (d *dataset) missing(name string) []int32 {
	rows, known := d.missingIn[name]
	if known {
		return rows
	}
	column := d.columns[name]
	var values []float64
	if !d.labelsOnly[name] { // among labels, N/A may be meant
		values, _ = column.Numbers()
	}
	for row, x := range values {
		if math.IsNaN(x) {
			rows = append(rows, int32(row))
		}
	}
	if values == nil {
		for row, code := range must(column.Labels()).Codes {
			if code < 0 {
				rows = append(rows, int32(row))
			}
		}
	}
	pay(d.ctx, 4*cap(rows), "its data")
	d.missingIn[name] = rows
	return rows
}

// hasGaps reports whether any of e's sources has a missing value. Unlike sources, it enters each formula only once.
func (d *dataset) hasGaps(e *expr) (found bool) {
	walkRows(func(e *expr) {
		if _, known := d.gapsIn[e.variable]; e.kind == kindVariable && !known {
			d.gapsIn[e.variable] = d.hasGaps(e.variable.formula)
		}
		found = found || d.gapsIn[e.variable] || e.kind == kindColumn && len(d.missing(e.name)) > 0
	}, e)
	return found
}

// presentRows lists those of e's rows in which no column is missing, and is nil if that is all of them.
func (d *dataset) presentRows(e *expr, rows int) []int32 {
	if !d.hasGaps(e) {
		return nil
	}
	const bytesPerRow = 9 // a flag, and an index in a list that doubles
	pay(d.ctx, bytesPerRow*rows, "its data")
	absent := make([]bool, rows)
	sources(e, func(column string) {
		for _, row := range d.missing(column) {
			absent[row] = true
		}
	})
	return rowsWhere(rows, func(row int) bool { return !absent[row] })
}

func rowsWhere(rows int, holds func(row int) bool) []int32 {
	found := []int32{}
	for row := range rows {
		if holds(row) {
			found = append(found, int32(row))
		}
	}
	return found
}

// requirePresent refuses a missing value in any column that e uses.
func (d *dataset) requirePresent(e *expr) {
	if !d.hasGaps(e) {
		return
	}
	sources(e, func(column string) {
		if rows := d.missing(column); len(rows) > 0 {
			fail(d.columns[column].Errorf(int(rows[0]), "the value is missing (%s in all), and line %d needs it; fill it in or drop the row", count(len(rows), "row"), e.Line))
		}
	})
}

// requireFinite refuses the first of the rows, or of all if nil, in which e is infinite or NaN.
func (d *dataset) requireFinite(e *expr, rows []int32) {
	values := d.values(e)
	checked := len(rows)
	if rows == nil {
		checked = values.Len
	}
	for i := range checked {
		if row := rowAt(rows, i); !special.IsFinite(values.At(row)) {
			d.failNotFinite(e, row)
		}
	}
}

func rowAt(rows []int32, i int) int {
	if rows == nil {
		return i
	}
	return int(rows[i])
}

// failNotFinite blames the innermost expression whose own arguments are finite.
func (d *dataset) failNotFinite(e *expr, row int) {
	inner := e.args
	switch {
	case e.kind == kindVariable:
		inner = []*expr{e.variable.formula}
	case e.isCall("ifelse") && special.IsFinite(d.values(e.args[0]).At(row)):
		if inner = e.args[1:2]; d.values(e.args[0]).At(row) == 0 {
			inner = e.args[2:]
		}
	}
	cause := ""
	for _, arg := range inner {
		x := d.values(arg).At(row)
		if !special.IsFinite(x) {
			d.failNotFinite(arg, row)
		}
		if !arg.isLiteral() {
			cause = ", since " + arg.String() + " is " + fault.Number(x)
		}
	}
	result := "infinite"
	if math.IsNaN(d.values(e).At(row)) {
		result = "undefined"
	}
	fail(d.errorInRow(e, row, "%s is %s%s", e, result, cause))
}

// errorInRow refuses the value of e in a row: at its column if it is one, and otherwise in the model.
func (d *dataset) errorInRow(e *expr, row int, format string, args ...any) *fault.Error {
	if e.kind == kindVariable && !e.random && e.variable.formula.kind == kindColumn {
		e = e.variable.formula
	}
	if e.kind == kindColumn {
		return d.columns[e.name].Errorf(min(row, d.columns[e.name].Len()-1), format, args...)
	}
	if !e.byRow {
		return e.Errorf(format, args...)
	}
	place := "in row %d, "
	if !d.fitted {
		place = "in new row %d, "
	}
	refusal := e.Errorf(place+format, append([]any{row + 1}, args...)...)
	refusal.Faults[0].Row = row + 1
	return refusal
}
