package model

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"bayesd/internal/bayes/ir"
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
	given    map[string]bool // the model's columns that the new data have
	// unobserved holds the outcomes that the new data lack. Whatever uses one uses its predicted values.
	unobserved map[*Variable]bool
	imputed    map[*Variable][]int32 // nil unless the rows are the fitted ones

	mutex     sync.Mutex // guards what follows
	data      *dataset
	needs     map[*Variable]need
	simulates map[*expr]bool
	indexes   map[*expr]table.Labels
	newLabels map[string]bool
}

func (f Fit) newPredictor(ctx context.Context, seed uint64) *Predictor {
	p := &Predictor{
		fit: f, seed: seed, data: f.newDataset(ctx, f.Memory.Statistics),
		elements: map[*group]map[string]int32{}, given: map[string]bool{}, unobserved: map[*Variable]bool{},
		needs: map[*Variable]need{}, simulates: map[*expr]bool{}, indexes: map[*expr]table.Labels{}, newLabels: map[string]bool{},
	}
	for _, g := range f.groups {
		p.elements[g] = positions(f.Memory.Labels[g.owner().Name])
	}
	return p
}

// Predictor checks that the new data have what the model needs.
func (f Fit) Predictor(ctx context.Context, data *table.Table, seed uint64) (p *Predictor, err error) {
	defer catch(&err)
	p = f.newPredictor(ctx, seed)
	p.readColumns(data)
	p.chooseTargets(data)
	p.warnOfKeptConstants(data)
	p.countRows(data)
	return p, nil
}

// readColumns takes the model's columns from the new data, or else from the fit's constants.
func (p *Predictor) readColumns(data *table.Table) {
	for _, column := range p.fit.Memory.Constants {
		p.data.columns[column.Name] = column.InStyle(p.fit.Memory.Styles[column.Name])
	}
	for _, name := range p.fit.Columns {
		column := must(data.Column(name))
		if twin, found := caseTwin(name, data.Names()); column == nil && found && !slices.Contains(p.fit.Columns, twin) {
			column = must(data.Column(twin))
			p.data.warn(fault.Warn(codeLetterCase, "the new column %s is read as %s, which differs only in letter case", fault.Quote(twin), fault.Quote(name)))
		}
		if column != nil {
			p.data.columns[name], p.given[name] = column.InStyle(p.fit.Memory.Styles[name]), true
		}
	}
	for _, v := range p.fit.With(Outcome) {
		sources(v.formula, func(column string) {
			p.unobserved[v] = p.unobserved[v] || p.data.columns[column] == nil || p.fit.schema.Simulating
		})
	}
}

// need is what computing something asks of the new data.
type need struct {
	absent    string // a column that it lacks
	given     bool   // it uses a column of the new data
	simulated bool   // it uses the predicted values of an outcome
}

func (n need) and(other need) need {
	return need{cmp.Or(n.absent, other.absent), n.given || other.given, n.simulated || other.simulated}
}

// needOf leaves out priors and the formulas of what has groups, which are evaluated only for a new label.
func (p *Predictor) needOf(roots ...*expr) (n need) {
	addColumn := func(name string) {
		if n.given = n.given || p.given[name]; p.data.columns[name] == nil {
			n.absent = cmp.Or(n.absent, name)
		}
	}
	walkRows(func(e *expr) {
		switch v := e.variable; {
		case e.kind == kindColumn:
			addColumn(e.name)
		case e.kind != kindVariable:
		case v.group != nil: // an index cannot be simulated
			for _, index := range e.args {
				sources(index, addColumn)
			}
		default:
			n = n.and(p.needOfVariable(v))
		}
	}, roots...)
	return n
}

func (p *Predictor) needOfVariable(v *Variable) need {
	n, known := p.needs[v]
	switch {
	case known:
	case p.unobserved[v]:
		n = p.needOf(v.law.inputs()...).and(need{simulated: true})
	default:
		n = p.needOf(v.formula)
	}
	p.needs[v] = n
	return n
}

func (p *Predictor) chooseTargets(data *table.Table) {
	var lacking error
	for _, v := range p.fit.With(Derived, Outcome) {
		n := p.needOfVariable(v)
		if v.Role == Outcome {
			n = p.needOf(v.law.inputs()...)
		}
		absent, varies := n.absent, v.byRow || v.Role == Outcome || n.given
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
}

// warnOfKeptConstants looks for a constant that is misspelt, and so would silently keep its fitted value.
func (p *Predictor) warnOfKeptConstants(data *table.Table) {
	unused := slices.DeleteFunc(slices.Clone(data.Names()), func(name string) bool { return p.given[name] })
	for _, column := range p.fit.Memory.Constants {
		if near, found := fault.Nearest(column.Name, unused); found && !p.given[column.Name] {
			p.data.warn(fault.Warn("constant_kept", "%s keeps its fitted value; the new column %s is not used", fault.Quote(column.Name), fault.Quote(near)))
		}
	}
}

// countRows takes the length of the columns that the model uses, or if it uses none, of the first list.
func (p *Predictor) countRows(data *table.Table) {
	var first *table.Column
	for _, name := range slices.Sorted(maps.Keys(p.given)) {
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
	return append(p.data.warnings, fault.Warn("new_groups", "the fit has not seen %s, so each is drawn afresh from its population", fault.Some(slices.Sorted(maps.Keys(p.newLabels)), fault.Quote)))
}

// Row returns the draws of each target in a row.
func (p *Predictor) Row(row int) (draws [][]float64, err error) {
	defer catch(&err)
	r := p.row(row)
	for _, v := range p.Targets {
		draws = append(draws, p.column(r.predicted(v)))
	}
	return draws, nil
}

// column has a value for each draw, even if they are all the same.
func (p *Predictor) column(value *ir.Expr) []float64 {
	if value.Len == 1 {
		return slices.Repeat(value.Values, p.fit.Draws.Count())
	}
	return value.Values
}

// Reseed changes the seed, before any row is predicted.
func (p *Predictor) Reseed(seed uint64) { p.seed = seed }
