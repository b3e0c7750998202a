package predict

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Questions are a model's, with rows that have what they need. They can be made before the fit.
type Questions struct {
	// Count is that of their answers.
	Count int

	ctx     context.Context
	layout  *design.Layout
	fitted  *design.Design // if they range over its rows
	options summary.Options
	worlds  []*world // the actual one first
	// groups has the rows of each label, by the key of the index. That of no index has one label, which is empty.
	groups map[string]*grouping

	// totals holds each reduction's values, by label.
	totals sync.Map
}

// grouping is rows by label.
type grouping struct {
	labels []string
	rows   [][]int32
	place  map[string]int32
}

// NewQuestions range over new rows, or over the fitted ones if the design is not nil. The table is then the fitted one.
func NewQuestions(
	ctx context.Context, layout *design.Layout, fitted *design.Design, data *table.Table, options summary.Options, draws int,
) (_ *Questions, err error) {
	defer bailout.Catch(&err)
	q := &Questions{ctx: ctx, layout: layout, fitted: fitted, options: options, groups: map[string]*grouping{}}
	if !slices.ContainsFunc(layout.Model.Questions, needsRows) {
		data, q.fitted = nil, nil
	}
	actual := q.newWorld(data, map[string]bool{})
	for _, v := range layout.Model.Questions {
		if needsRows(v) && (len(data.Names()) == 0 || len(q.group(nil).labels) == 0) {
			return nil, v.Errorf("%s ranges over rows, and there are none; give some data", fault.Quote(v.Name))
		}
		for _, e := range v.Subscript {
			q.prepare(actual, e)
		}
		q.group(v.Subscript)
		q.prepare(actual, v.Formula)
		if q.Count += len(q.labelsOf(v)); q.Count > design.MaxQuantities {
			return nil, v.Errorf("with %s, the questions have more than the limit of %d answers; is it indexed by the right column?",
				fault.Quote(v.Name), design.MaxQuantities).WithKind(fault.TooLarge)
		}
	}
	spend(ctx, 8*q.Count*draws)
	return q, options.ReserveForDraws(ctx, q.Count, draws, layout.Model.Size())
}

func spend(ctx context.Context, bytes int) { bailout.Check(budget.Spend(ctx, bytes, "its questions")) }

func needsRows(v *graph.Variable) bool { return v.Subscript != nil || usesRows(v.Formula) }

func usesRows(e *graph.Expr) bool {
	if !e.IsAtOnePoint() {
		return e.ByRow || e.Kind == graph.Reduction && e.Reduced().Axis == nil || slices.ContainsFunc(e.Args, usesRows)
	}
	for _, value := range e.Settings {
		if usesRows(value) {
			return true
		}
	}
	return false
}

// group sorts the rows by an index. Among the fitted rows, it leaves out those that no outcome could be worked out for.
func (q *Questions) group(index []*graph.Expr) *grouping {
	const bytesPerRow = 16
	key, actual := graph.IndexKey(index), q.worlds[0]
	if q.groups[key] != nil {
		return q.groups[key]
	}
	spend(q.ctx, bytesPerRow*actual.Count)
	labels := table.Labels{Levels: []string{""}, Codes: []int32{0}}
	if index != nil {
		labels = actual.data.IndexLabels(index)
	}
	var unscored []int32
	if q.fitted != nil {
		unscored = q.fitted.UnscoredRows()
	}
	byCode := make([][]int32, len(labels.Levels))
	for row := range int32(actual.Count) {
		if _, isUnscored := slices.BinarySearch(unscored, row); isUnscored {
			continue
		}
		for _, e := range index {
			actual.data.RequirePresent(e, []int32{row})
		}
		code := labels.Codes[min(int(row), len(labels.Codes)-1)]
		byCode[code] = append(byCode[code], row)
	}
	g := &grouping{}
	for code, rows := range byCode {
		if rows != nil {
			g.labels, g.rows = append(g.labels, labels.Levels[code]), append(g.rows, rows)
		}
	}
	g.place = design.Positions(g.labels)
	q.groups[key] = g
	return g
}

// labelsOf are those of a variable's elements. A question that is one number has one, which is empty, and one by row has none.
func (q *Questions) labelsOf(v *graph.Variable) []string {
	switch {
	case v.ByRow:
		return nil
	case v.Axis == nil:
		return []string{""}
	case v.Axis.Owner().Role == graph.Question:
		return q.groups[graph.IndexKey(v.Axis.Owner().Subscript)].labels
	}
	return q.layout.Labels(v.Axis.Owner())
}

// Answers are the draws of each question's elements, with their summaries.
type Answers struct {
	Summary  summary.Table
	Draws    [][]float64
	Warnings []fault.Warning
}

// Run works them out. It may be called once.
func (q *Questions) Run(draws design.Draws, carry design.Carry, seed uint64) (a Answers, err error) {
	defer bailout.Catch(&err)
	const timePerValue = 2 * time.Nanosecond
	progress.Of(q.ctx).SetPhase("deriving")
	actual := q.worlds[0]
	bailout.Check(budget.Admit(q.ctx, time.Duration(len(q.worlds)*actual.Count*draws.Count())*timePerValue))
	for _, w := range q.worlds {
		w.Predictor = w.Rows.Predictor(draws, carry, seed)
	}
	summarizer := summary.NewSummarizer(q.options, 1, draws.Count())
	a.Summary = summary.Table{}
	for _, v := range q.layout.Model.Questions {
		for _, label := range q.labelsOf(v) {
			name := v.Name
			if v.Axis != nil {
				name = design.ElementName(v, label)
			}
			values := actual.Predictor.column(q.askerIn(actual, 0, nil).answer(v, label))
			a.Draws = append(a.Draws, values)
			a.Summary = append(a.Summary, summary.Entry{Name: name, Summary: summarizer.Of(name).Describe(values)})
		}
	}
	if i := slices.IndexFunc(a.Summary, func(e summary.Entry) bool { return math.IsNaN(e.Median) }); i >= 0 {
		a.Warnings = append(a.Warnings, fault.Warn(summary.CodeUndefined, "%s has no summary, since in some draws it is undefined", fault.Quote(a.Summary[i].Name)))
	}
	for _, w := range q.worlds {
		a.Warnings = append(a.Warnings, w.Warnings()...)
	}
	return a, nil
}
