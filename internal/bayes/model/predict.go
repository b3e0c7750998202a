package model

import (
	"context"
	"maps"
	"slices"
	"sync"

	"bayesd/internal/bayes/formula"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Fit is a model with its draws, and what it remembers of its data.
type Fit struct {
	*Model
	Layout
	Memory Memory
	Draws  Draws
}

// Predictor evaluates a fit on new rows, one row at a time with all the draws as a column. Its methods may
// be called from several goroutines.
type Predictor struct {
	Rows int
	// Targets are what is predicted: the quantities that vary by row, and the outcomes.
	Targets []*Variable

	fit      Fit
	seed     uint64
	elements map[*group]map[string]int32
	// unobserved holds the outcomes that the new data lack. Whatever uses one uses its predicted values.
	unobserved map[*Variable]bool

	mutex     sync.Mutex // guards what follows
	data      *dataset
	simulates map[*expr]bool
	indexes   map[*expr]table.Labels
	newLabels map[string]bool
}

// Predictor checks that the new data have what the model needs.
func (f Fit) Predictor(ctx context.Context, data *table.Table, seed uint64) (p *Predictor, err error) {
	defer catch(&err)
	p = &Predictor{
		fit: f, seed: seed, data: newDataset(ctx, f.Memory.Statistics),
		elements: map[*group]map[string]int32{}, unobserved: map[*Variable]bool{},
		simulates: map[*expr]bool{}, indexes: map[*expr]table.Labels{}, newLabels: map[string]bool{},
	}
	for _, g := range f.groups {
		p.elements[g] = positions(f.Memory.Labels[g.owner().Name])
	}
	given := p.readColumns(data)
	p.chooseTargets(data, given)
	p.countRows(data, given)
	return p, nil
}

// readColumns takes the model's columns from the new data, or else from the fit's constants, and
// returns the names of the former.
func (p *Predictor) readColumns(data *table.Table) (given map[string]bool) {
	given = map[string]bool{}
	for _, column := range p.fit.Memory.Constants {
		p.data.columns[column.Name] = column
	}
	for _, name := range p.fit.Columns {
		column := must(data.Column(name))
		if twin, found := caseTwin(name, data.Names()); column == nil && found && !slices.Contains(p.fit.Columns, twin) {
			column = must(data.Column(twin))
			p.data.warn(fault.Warn(codeLetterCase, "the new column %s is read as %s, which differs only in letter case", fault.Quote(twin), fault.Quote(name)))
		}
		if column != nil {
			p.data.columns[name], given[name] = column, true
		}
	}
	for _, v := range p.fit.With(Outcome) {
		sources(v.formula, func(column string) { p.unobserved[v] = p.unobserved[v] || p.data.columns[column] == nil })
	}
	return given
}

// needs calls visit with each column that a target is computed from. Priors and what has groups are
// left out, since they are evaluated only for a new label.
func (p *Predictor) needs(v *Variable, visit func(column string)) {
	roots := []*expr{v.formula}
	if v.Role == Outcome {
		roots = v.law.inputs()
	}
	reach(func(e *expr) bool {
		switch {
		case e.kind == kindColumn:
			visit(e.name)
		case e.kind == kindVariable && p.unobserved[e.variable]:
			p.needs(e.variable, visit)
			return false
		case e.kind == kindVariable && e.variable.group != nil:
			for _, index := range e.args {
				sources(index, visit)
			}
			return false
		}
		return !e.isStatistic()
	}, roots...)
}

func (p *Predictor) chooseTargets(data *table.Table, given map[string]bool) {
	var lacking error
	for _, v := range p.fit.With(Derived, Outcome) {
		absent, varies := "", v.byRow || v.Role == Outcome
		p.needs(v, func(column string) {
			if varies = varies || given[column]; p.data.columns[column] == nil {
				absent = column
			}
		})
		switch {
		case v.group != nil || !varies:
		case absent == "":
			p.Targets = append(p.Targets, v)
		case v.Role == Outcome:
			lacking = data.Errorf("predicting %s needs the column %s, which the new data lack%s", fault.Quote(v.Name), fault.Quote(absent), fault.Suggest(absent, data.Names()))
			p.data.warn(fault.Warn("not_predicted", "%s", lacking.Error()))
		}
	}
	if !slices.ContainsFunc(p.Targets, func(v *Variable) bool { return v.Role == Outcome }) {
		if lacking == nil {
			lacking = data.Errorf("the model has no outcome to predict")
		}
		fail(lacking)
	}
	// A constant that is misspelt would silently keep its fitted value.
	for _, column := range p.fit.Memory.Constants {
		unused := slices.DeleteFunc(slices.Clone(data.Names()), func(name string) bool { return given[name] })
		if near, found := fault.Nearest(column.Name, unused); found && !given[column.Name] {
			p.data.warn(fault.Warn("constant_kept", "%s keeps its fitted value; the new column %s is not used", fault.Quote(column.Name), fault.Quote(near)))
		}
	}
}

// countRows takes the length of the columns that the model uses, or if it uses none, of the first list.
func (p *Predictor) countRows(data *table.Table, given map[string]bool) {
	var first *table.Column
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch column := p.data.columns[name]; {
		case column.Bare:
		case first == nil:
			first = column
		case column.Len() != first.Len():
			fail(column.Errorf(-1, "it has %s but %s has %d; only a bare value stands for every row", count(column.Len(), "row"), fault.Quote(first.Name), first.Len()))
		}
	}
	for _, name := range data.Names() {
		if column, err := data.Column(name); first == nil && err == nil && !column.Bare {
			first = column
		}
	}
	if p.Rows = 1; first != nil {
		p.Rows = first.Len()
	}
}

// Warnings are complete once every row has been predicted.
func (p *Predictor) Warnings() []fault.Warning {
	if len(p.newLabels) == 0 {
		return p.data.warnings
	}
	return append(p.data.warnings, fault.Warn("new_groups", "the fit has not seen %s, so each is drawn afresh from its population", sample(slices.Sorted(maps.Keys(p.newLabels)))))
}

// Row returns the draws of each target in a row.
func (p *Predictor) Row(row int) (draws [][]float64, err error) {
	defer catch(&err)
	r := p.row(row)
	for _, v := range p.Targets {
		value := r.predicted(v)
		if value.Len == 1 {
			value = formula.Column(slices.Repeat(value.Values, p.fit.Draws.Count()))
		}
		draws = append(draws, value.Values)
	}
	return draws, nil
}
