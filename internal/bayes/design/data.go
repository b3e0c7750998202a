package design

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Data evaluates expressions that depend on no parameter, over all the rows of one table: the fitted one, or one of new rows.
// It is for one goroutine, and its methods may bail out.
type Data struct {
	ctx     context.Context
	columns map[string]*table.Column
	uses    map[string]graph.ColumnUse
	// learned is the layout's. Only the fitted data may add to it.
	learned    Learned
	rowsBefore int // those of the fit, if the order of the file goes on from them
	// startsAfresh means that the rows do not go on from the fit's.
	isFitted, startsAfresh bool
	rows                   extent // those that a graph.Row counts
	warnings               []fault.Warning
	respellings            map[syntax.Pos]string

	valuesOf     map[*graph.Expr]*ir.Expr
	labelsOf     map[*graph.Expr]table.Labels
	contentOf    map[*graph.Expr]graph.Content
	sourcesOf    map[*graph.Expr][]*graph.Expr
	missingInLag map[*graph.Expr][]int32
	stepsOf      map[*graph.Clock]*Steps
	coursesOf    map[*graph.System]*Courses
	missingIn    map[string][]int32
	hasGapsIn    map[*graph.Variable]bool
}

// NewData is for new rows, and has no columns yet.
func NewData(ctx context.Context, layout *Layout) *Data {
	return &Data{
		ctx:          ctx,
		columns:      map[string]*table.Column{},
		uses:         layout.Model.ColumnUses(),
		learned:      layout.Learned,
		stepsOf:      map[*graph.Clock]*Steps{},
		coursesOf:    map[*graph.System]*Courses{},
		startsAfresh: layout.Model.IsSimulation,
		respellings:  map[syntax.Pos]string{},
		valuesOf:     map[*graph.Expr]*ir.Expr{},
		labelsOf:     map[*graph.Expr]table.Labels{},
		contentOf:    map[*graph.Expr]graph.Content{},
		sourcesOf:    map[*graph.Expr][]*graph.Expr{},
		missingInLag: map[*graph.Expr][]int32{},
		missingIn:    map[string][]int32{},
		hasGapsIn:    map[*graph.Variable]bool{},
	}
}

// Context is that of the request, whose deadline and budget all work on the data counts against.
func (d *Data) Context() context.Context { return d.ctx }

// CheckContext bails out if the request has ended.
func (d *Data) CheckContext() { bailout.Check(d.ctx.Err()) }

// Column is nil for one that the data lack.
func (d *Data) Column(name string) *table.Column { return d.columns[name] }

// SetColumn must come before anything is evaluated.
func (d *Data) SetColumn(name string, column *table.Column) { d.columns[name] = column }

// SetRows says how many new rows there are. It must come before anything is evaluated.
func (d *Data) SetRows(count int) {
	d.rows = extent{count, graph.RowIndex}
	for _, end := range d.learned.Clocks {
		if end.IsFileOrder && !d.startsAfresh {
			d.rowsBefore = end.Rows
		}
	}
}

// Warnings are those that the data have given rise to so far.
func (d *Data) Warnings() []fault.Warning { return d.warnings }

// Warn adds a warning, unless it has been given already.
func (d *Data) Warn(code, format string, args ...any) {
	if w := fault.Warn(code, format, args...); !slices.Contains(d.warnings, w) {
		d.warnings = append(d.warnings, w)
	}
}

// Values is e in every row, whatever the result: missing, infinite or NaN.
func (d *Data) Values(e *graph.Expr) *ir.Expr {
	if d.valuesOf[e] == nil {
		d.valuesOf[e] = d.compute(e)
	}
	return d.valuesOf[e]
}

// compute is Values without keeping the result, which for most parts of an expression is needed once.
func (d *Data) compute(e *graph.Expr) *ir.Expr {
	d.CheckContext()
	switch {
	case e.Kind == graph.Column:
		return ir.Column(d.numbers(e.Name))
	case e.Kind == graph.Row:
		return d.paid(rowNumbers(d.rows.rows).Plus(float64(d.rowsBefore)))
	case e.Kind != graph.Call:
		return lower.FromParts(e, d)
	case e.IsEquality() && d.comparesLabels(e):
		return d.paid(d.compareLabels(e))
	case e.IsEquality():
		d.requireDay(e)
	}
	d.checkDates(e)
	return d.paid(lower.FromParts(e, d))
}

// Known is part of lower.Environment.
func (d *Data) Known(e *graph.Expr) *ir.Expr {
	if e.NeedsFittedData() {
		return d.Values(e) // binding keeps these in any case
	}
	return d.compute(e)
}

// Reference is part of lower.Environment.
func (d *Data) Reference(e *graph.Expr) *ir.Expr {
	return e.Variable.Link.Undo(d.Values(e.Variable.Formula))
}

// Choice is part of lower.Environment.
func (d *Data) Choice(e *graph.Expr) *ir.Expr {
	return ir.Select.Of(d.Known(e.Args[0]), d.Known(e.Args[1]), d.Known(e.Args[2]))
}

// Lag is part of lower.Environment. It is NaN where there is no such step.
func (d *Data) Lag(e *graph.Expr) *ir.Expr {
	values, earlier := d.Values(e.Args[0]), d.Steps(e.Clock).back(e.Steps)
	lagged := slices.Repeat([]float64{math.NaN()}, len(earlier))
	for row, from := range earlier {
		if from >= 0 {
			lagged[row] = values.At(int(from))
		}
	}
	return d.paid(ir.Column(lagged))
}

// Table is part of lower.Environment.
func (d *Data) Table() lower.Table { return d }

// paid counts a new column against the request's memory.
func (d *Data) paid(column *ir.Expr) *ir.Expr {
	if column.Len > 1 {
		spend(d.ctx, 8*len(column.Values)+4*len(column.Index), "its formulas")
	}
	return column
}

func spend(ctx context.Context, bytes int, purpose string) {
	bailout.Check(budget.Spend(ctx, bytes, purpose))
}

func (d *Data) numbers(name string) []float64 {
	column := d.columns[name]
	if !d.isFitted && column.IsDates() && !column.ExpectsDates() {
		fail(column.Errorf(-1, "it holds dates, but the fit was to plain numbers; write it as the fitted data had it"))
	}
	values, err := column.Numbers()
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if isRefusal && refusal.Kind == fault.Invalid && column.Holds() == table.HoldsLabels {
		levels := bailout.Must(column.Labels()).Levels
		advised := refusal.Faults[0]
		advised.Detail += fmt.Sprintf(". If these are labels, compare them, as in (%s == %s), or use them as an index, as in a[%[1]s]",
			fault.Clip(syntax.Print(syntax.NameOf(name))), fault.Quote(levels[len(levels)-1]))
		err = &fault.Error{Faults: []fault.Fault{advised}}
	}
	return bailout.Must(values, err)
}

// Statistic is the mean or the sd of e in the fitted data, over the rows in which it is not missing.
func (d *Data) Statistic(name string, e *graph.Expr) float64 {
	key := graph.StatisticKey(name, e)
	if value, isKnown := d.learned.Statistics[key]; isKnown {
		return value
	}
	if !d.isFitted {
		fail(e.Errorf("the fit lacks the %s of %s", name, e))
	}
	values := d.Values(e)
	present := d.presentRows(e, values.Len)
	d.RequireFinite(e, present)
	if present != nil {
		values = values.Gather(present)
	}
	if values.Len < 2 && name == graph.SD || present != nil && len(present) == 0 {
		fail(e.Errorf("%s has too few values to have a %s", e, name))
	}
	value := stat.Mean(values.Values, nil)
	if name == graph.SD {
		// Rounding in the mean would give identical values an sd just above 0.
		value = stat.StdDev(values.Plus(-values.Values[0]).Values, nil)
	}
	d.learned.Statistics[key] = value
	return value
}

// RequireFinite refuses the first of the rows, or of all if they are nil, in which e is infinite or NaN.
func (d *Data) RequireFinite(e *graph.Expr, rows []int32) {
	values := d.Values(e)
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

// failNotFinite blames the innermost expression whose own arguments are finite.
func (d *Data) failNotFinite(e *graph.Expr, row int) {
	if e.Kind == graph.Lag {
		d.failNotFinite(e.Args[0], max(d.Steps(e.Clock).Back(row, e.Steps), 0))
	}
	cause := ""
	for _, input := range d.inputsIn(e, row) {
		x := d.Values(input).At(row)
		if !special.IsFinite(x) {
			d.failNotFinite(input, row)
		}
		if !input.IsLiteral() {
			cause = ", since " + input.String() + " is " + fault.Number(x)
		}
	}
	result := "infinite"
	if math.IsNaN(d.Values(e).At(row)) {
		result = "undefined"
	}
	fail(d.ErrorInRow(e, row, "%s is %s%s", e, result, cause))
}

// inputsIn are the expressions from which e gets its value in a row.
func (d *Data) inputsIn(e *graph.Expr, row int) []*graph.Expr {
	switch {
	case e.Kind == graph.Reference:
		return []*graph.Expr{e.Variable.Formula}
	case !e.IsChoice() || !special.IsFinite(d.Values(e.Args[0]).At(row)):
		return e.Args
	case d.Values(e.Args[0]).At(row) == 0:
		return e.Args[2:]
	}
	return e.Args[1:2]
}

// ErrorInRow refuses the value of e in a row: at its column if it is one, and otherwise in the model.
func (d *Data) ErrorInRow(e *graph.Expr, row int, format string, args ...any) *fault.Error {
	if e.Kind == graph.Reference && !e.IsRandom && e.Variable.Formula.Kind == graph.Column {
		e = e.Variable.Formula
	}
	if e.Kind == graph.Column {
		column := d.columns[e.Name]
		return column.Errorf(min(row, column.Len()-1), format, args...)
	}
	if !e.ByRow {
		return e.Errorf(format, args...)
	}
	place := "in row %d, "
	if !d.isFitted {
		place = "in new row %d, "
	}
	refusal := e.Errorf(place+format, append([]any{row + 1}, args...)...)
	refusal.Faults[0].Row = row + 1
	return refusal
}
