// Package design takes a graph.Model and a table, and gives a Design: the model with its sizes, its codes, its missing rows, and what
// it learns from the data. Its Layout is the part that outlives the rows, and is enough to predict from.
//
// Bind's passes, in order:
//
//  1. rows.go finds how many rows each statement has.
//  2. Every statistic and comparison is evaluated, by Data (data.go, labels.go, dates.go and missing.go).
//     steps.go puts the rows of each clock in order, and courses.go those of each differential equation.
//  3. axes.go gives each axis its labels, and each index its element in every row. cutpoints.go counts those of an OrderedLogit.
//     categories.go numbers an outcome's labels, and states.go a discrete unknown's states.
//  4. impute.go makes parameters of the missing values of predictors, and slips.go refuses priors that the data show to be slips.
//     groups.go keeps what predictions must know of each group, and of each point of a smooth function.
//  5. layout.go lists the quantities that a fit reports.
//
// Later passes turn the model's statements into expressions of their parameters through a Frame (frame.go), in a Scope (scope.go, recursion.go and observed.go).
// Checks that need a distribution's arguments, such as that a count is at most its trials, are made only then.
package design

import (
	"context"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
	"bayesd/internal/table"
)

// Design is a model with its data. It keeps the columns that it computes, so it is for one goroutine.
type Design struct {
	*Layout
	Data *Data
	// Imputed are the outcomes whose missing values are parameters, each after those that predict it.
	Imputed []*graph.Variable

	// Summed are the outcomes with a few states whose missing values are summed out, since they predict another.
	Summed []*graph.Variable

	extents     map[*graph.Variable]extent
	codes       map[*graph.Axis]map[string][]int32 // for each index, by its key: the element in each row
	imputedRows map[*graph.Variable][]int32
	usesImputed map[*graph.Variable]bool
	elementOf   map[*graph.Axis]map[string]int32 // of the axes that states index
}

// Bind reads the data that a model names. The table must be the one that it was resolved against.
func Bind(ctx context.Context, model *graph.Model, data *table.Table) (_ *Design, err error) {
	defer bailout.Catch(&err)
	d := &Design{
		Layout:      &Layout{Model: model, Learned: NewLearned()},
		extents:     map[*graph.Variable]extent{},
		codes:       map[*graph.Axis]map[string][]int32{},
		imputedRows: map[*graph.Variable][]int32{},
		elementOf:   map[*graph.Axis]map[string]int32{},
		usesImputed: map[*graph.Variable]bool{},
	}
	d.Data = NewData(ctx, d.Layout)
	d.Data.isFitted = true
	d.readColumns(data)
	d.checkNames()
	d.countRowNumbers()
	d.measureRows()
	d.parseLongColumns()
	d.learnStatistics()
	d.learnClocks()
	d.learnSystems()
	d.findCategories()
	d.bindAxes()
	d.checkLengths()
	if !model.IsSimulation {
		d.findImputed()
		d.warnOfMissing()
		d.warnOfIncomplete()
		d.dropUnfittedLabels()
		d.checkNarrowPriors()
	}
	d.learnGroups()
	d.learnPlaces()
	d.learnStyles()
	isSummarised := func(v *graph.Variable) bool { return v.Role != graph.Computed || !d.Data.IsText(v.Formula) }
	d.listQuantities(ctx, isSummarised)
	return d, nil
}

// Warnings are the model's, and those that the data have given rise to so far.
func (d *Design) Warnings() []fault.Warning { return slices.Concat(d.Model.Warnings, d.Data.warnings) }

// Respellings are the quoted labels that the data hold in another letter case, by their place in the text. If there are any, the
// model is to be resolved with them and bound again, so that it prints, and is stored, as it was understood.
func (d *Design) Respellings() map[syntax.Pos]string { return d.Data.respellings }

func (d *Design) readColumns(data *table.Table) {
	for _, name := range d.Model.Columns {
		column := d.column(data, name)
		if column.Len() == 0 {
			fail(column.Errorf(-1, "it has no rows"))
		}
		d.Data.SetColumn(name, column)
		isOutcome := slices.ContainsFunc(d.Model.Variables, func(v *graph.Variable) bool { return v.Name == name })
		if column.Bare && !isOutcome {
			d.Learned.Constants = append(d.Learned.Constants, column)
		}
	}
}

// column is the table's, or one of missing values for an outcome that a simulation's table lacks.
func (d *Design) column(data *table.Table, name string) *table.Column {
	if !slices.Contains(d.Model.Absent, name) {
		return bailout.Must(data.Column(name))
	}
	rows := 1
	for _, other := range slices.Concat(d.Model.Columns, data.Names()) {
		if column, _ := data.Column(other); column != nil && !column.Bare {
			rows = column.Len()
			break
		}
	}
	return table.FromNumbers(name, slices.Repeat([]float64{math.NaN()}, rows))
}

// checkNames is no part of resolving, so that a stored fit opens whatever its names are.
func (d *Design) checkNames() {
	for _, v := range d.Model.Variables {
		if utf8.RuneCountInString(v.Name) > MaxLabel {
			fail(v.Errorf("a name may have at most %d characters", MaxLabel).WithKind(fault.TooLarge))
		}
	}
}

// parseLongColumns reads them as numbers on all the cores. A column keeps the result, or the error, for when it is needed.
func (d *Design) parseLongColumns() {
	const long = 10_000 // rows, which take about as long as starting a goroutine is worth
	columns := slices.Collect(maps.Values(d.Data.columns))
	columns = slices.DeleteFunc(columns, func(c *table.Column) bool { return c.Len() < long || d.Data.isOnlyLabels(c.Name) })
	bailout.Check(parallel.For(d.Data.ctx, len(columns), func(i int) error {
		_, _ = columns[i].Numbers()
		return nil
	}))
}

// learnStatistics evaluates every function of data now, even one that only a prediction will use. Only the fitted data can give a
// mean, or vouch for the label in a comparison.
func (d *Design) learnStatistics() {
	for _, v := range d.Model.Variables {
		for e := range graph.Walk(v.Expressions()...) {
			if e.NeedsFittedData() {
				d.Data.Values(e)
			}
		}
	}
}

// learnStyles keeps how each column was written, which new rows may be too few to show.
func (d *Design) learnStyles() {
	for name, column := range d.Data.columns {
		if !d.Data.isOnlyLabels(name) {
			_, _ = column.Numbers() // a refusal comes where they are used
		}
		if style := column.Style(); style != (table.Style{}) {
			d.Learned.Styles[name] = style
		}
	}
}

func fail(err error) { bailout.Fail(err) }
