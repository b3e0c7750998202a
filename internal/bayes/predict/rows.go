// Package predict takes a design.Layout, its draws and some rows, and gives draws of what varies by row.
//
// NewRows checks new data against the model and chooses what can be predicted (needs.go and targets.go), which needs no draws. A Predictor
// (predictor.go) then evaluates one row at a time, with every parameter a column of its draws (row.go), so its memory does not grow
// with the rows. weighted.go adds up a row's terms, groups.go gives it its group effects, and measured.go its true values where it has noisy ones.
// steps.go gives it its past, words.go the labels in that past, states.go its discrete unknowns, smooth.go its smooth functions and
// system.go its solutions.
// forecast.go summarises every new row, and insample.go evaluates the rows that were fitted. questions.go answers what is asked of a
// fit: asker.go evaluates that in one row, of the rows as they are or with columns set (worlds.go and given.go), and reduce.go adds it up.
package predict

import (
	"context"
	"maps"
	"slices"
	"sync"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Rows are data that have what a model needs in order to predict.
type Rows struct {
	Count   int
	Targets []Target

	layout    *design.Layout
	elementOf map[*graph.Axis]map[string]int32
	isGiven   map[string]bool // of the model's columns
	// isUnobserved holds the outcomes that the data lack. Whatever uses one uses its predicted values.
	isUnobserved map[*graph.Variable]bool
	fitted       *design.Design  // if these are the rows that were fitted
	isChanged    map[string]bool // of the columns that a question has set
	// ofPredictions holds the expressions that take an outcome's predicted values even where the data have it.
	ofPredictions map[*graph.Expr]bool
	// measurements are the outcomes in the data that tell of a parameter's value in their row.
	measurements map[*graph.Variable][]*graph.Variable

	needs map[*graph.Variable]need
	words map[*graph.Variable][]string // of each lagged outcome that holds some
	// required are the columns without which CompleteRows leaves a row out.
	required []*graph.Expr
	// inItsRow has, for each hidden level, chain of states and smooth function, a reference with the index that defines it.
	inItsRow map[*graph.Variable]*graph.Expr

	mutex        sync.Mutex // guards what follows
	data         *design.Data
	needsOf      map[*graph.Expr]need
	hasNoPast    map[int]bool // of the rows for which some lag does not exist
	isIncomplete map[int]bool
	newPoints    map[*graph.Variable]*newPoints
	// predictors are those of each variable with groups that the data give.
	predictors  map[*graph.Variable][]*graph.Expr
	rowsWith    map[*graph.Variable]map[string][]int // of each new label that is measured
	isDefinedBy map[definedBy]bool
	indexes     map[*graph.Expr]table.Labels
	newLabels   map[string]bool
}

func newRows(layout *design.Layout, data *design.Data) *Rows {
	r := &Rows{
		layout:        layout,
		data:          data,
		elementOf:     map[*graph.Axis]map[string]int32{},
		isGiven:       map[string]bool{},
		isUnobserved:  map[*graph.Variable]bool{},
		ofPredictions: map[*graph.Expr]bool{},
		measurements:  map[*graph.Variable][]*graph.Variable{},
		needs:         map[*graph.Variable]need{},
		words:         map[*graph.Variable][]string{},
		inItsRow:      map[*graph.Variable]*graph.Expr{},
		needsOf:       map[*graph.Expr]need{},
		isIncomplete:  map[int]bool{},
		hasNoPast:     map[int]bool{},
		newPoints:     map[*graph.Variable]*newPoints{},
		predictors:    map[*graph.Variable][]*graph.Expr{},
		isDefinedBy:   map[definedBy]bool{},
		rowsWith:      map[*graph.Variable]map[string][]int{},
		indexes:       map[*graph.Expr]table.Labels{},
		newLabels:     map[string]bool{},
	}
	for _, axis := range layout.Model.Axes {
		r.elementOf[axis] = layout.Elements(axis)
	}
	for _, v := range layout.Model.Variables {
		r.words[v] = layout.Learned.Words(v)
		if v.IsChain() || v.IsSmooth() {
			r.inItsRow[v] = &graph.Expr{Pos: v.Pos, Kind: graph.Reference, Variable: v, Args: v.DefiningIndex()}
			r.inItsRow[v].IsRandom = true
		}
	}
	return r
}

// NewRows refuses data from which no outcome can be predicted.
func NewRows(ctx context.Context, layout *design.Layout, data *table.Table) (_ *Rows, err error) {
	defer bailout.Catch(&err)
	r := newRows(layout, design.NewData(ctx, layout))
	r.readColumns(data, layout.Model.Columns)
	r.findNeeds()
	r.findMeasurements()
	r.chooseTargets(data)
	r.warnOfKeptConstants(data)
	r.countRows(data)
	return r, nil
}

// Warnings are complete once every row has been predicted.
func (r *Rows) Warnings() []fault.Warning {
	warnings := slices.Concat(r.data.Warnings(), r.warningsOfSteps())
	if len(r.isIncomplete) > 0 {
		warnings = append(warnings, fault.Warn("incomplete_rows", "there is no prediction for %s with an empty predictor, of which the first is row %d",
			fault.Count(len(r.isIncomplete), "new row"), slices.Min(slices.Collect(maps.Keys(r.isIncomplete)))+1))
	}
	if len(r.newLabels) == 0 {
		return warnings
	}
	labels := fault.Some(slices.Sorted(maps.Keys(r.newLabels)), fault.Quote)
	return append(warnings, fault.Warn("new_groups", "the fit has not seen %s, so each is drawn afresh from its population", labels))
}

// readColumns takes the model's columns from the new data, or else from the fit's constants.
func (r *Rows) readColumns(data *table.Table, names []string) {
	model, learned := r.layout.Model, r.layout.Learned
	for _, column := range learned.Constants {
		r.data.SetColumn(column.Name, column.InStyle(learned.Styles[column.Name]))
	}
	for _, name := range names {
		column := bailout.Must(data.Column(name))
		if twin, hasTwin := fault.CaseTwin(name, data.Names()); column == nil && hasTwin && !slices.Contains(names, twin) {
			column = bailout.Must(data.Column(twin))
			r.data.Warn(graph.CodeLetterCase, "the new column %s is read as %s, which differs only in letter case",
				fault.Quote(twin), fault.Quote(name))
		}
		if column != nil {
			style := learned.Styles[name]
			if !slices.Contains(model.Columns, name) { // the fit has not seen it
				_, _ = column.Numbers() // a refusal comes where they are used
				style = column.Style()
			}
			r.data.SetColumn(name, column.InStyle(style))
			r.isGiven[name] = true
		}
	}
	isAbsent := func(name string) bool {
		return r.data.Column(name) == nil || model.IsSimulation || r.data.IsEmpty(name)
	}
	for _, v := range model.Outcomes {
		r.isUnobserved[v] = slices.ContainsFunc(graph.Sources(v.Formula), isAbsent)
	}
}

// warnOfKeptConstants looks for a constant that is misspelt, and so would silently keep its fitted value.
func (r *Rows) warnOfKeptConstants(data *table.Table) {
	unused := slices.DeleteFunc(slices.Clone(data.Names()), func(name string) bool { return r.isGiven[name] })
	for _, column := range r.layout.Learned.Constants {
		if near, isNear := fault.Nearest(column.Name, unused); isNear && !r.isGiven[column.Name] {
			r.data.Warn("constant_kept", "%s keeps its fitted value; the new column %s is not used", fault.Quote(column.Name), fault.Quote(near))
		}
	}
}

// countRows takes the length of the columns that the model uses or, if it uses none, of the first list.
func (r *Rows) countRows(data *table.Table) {
	var first *table.Column
	for _, name := range slices.Sorted(maps.Keys(r.isGiven)) {
		switch column := r.data.Column(name); {
		case column.Bare:
		case first == nil:
			first = column
		case column.Len() != first.Len():
			fail(column.Errorf(-1, "it has %s but %s has %d; only a bare value stands for every row",
				fault.Count(column.Len(), "row"), fault.Quote(first.Name), first.Len()))
		}
	}
	for _, name := range data.Names() {
		if column, err := data.Column(name); first == nil && err == nil && !column.Bare {
			first = column
		}
	}
	r.Count = 1
	if first != nil {
		r.Count = first.Len()
	}
	r.data.SetRows(r.Count)
}

func fail(err error) { bailout.Fail(err) }
