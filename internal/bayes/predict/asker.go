package predict

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/fault"
)

// asker is the lower.Environment of a question in one row of one world. What the model defines, it leaves to the row.
type asker struct {
	row
	questions *Questions
	world     *world
	// recent is its goroutine's, and may be nil.
	recent recent
	// answered holds the questions and the formulas of predictions that this row has worked out.
	answered map[element]*ir.Expr
}

// recent holds the last value of each reference, which the next row shares if it has the same inputs.
type recent map[reading]lastValue

// reading is an expression in a world.
type reading struct {
	expr  *graph.Expr
	world *world
}

type lastValue struct {
	index int
	value *ir.Expr
}

func (q *Questions) askerIn(w *world, index int, r recent) asker {
	return asker{w.Predictor.row(index), q, w, r, map[element]*ir.Expr{}}
}

func (a asker) value(e *graph.Expr) *ir.Expr { return lower.Expr(e, a) }

// Known is part of lower.Environment.
func (a asker) Known(e *graph.Expr) *ir.Expr {
	switch v := e.Variable; {
	case e.Kind == graph.Reduction:
		return a.reduction(e)
	case e.Kind == graph.Given:
		other := a.questions.askerIn(a.world.others[e], a.index, a.recent)
		other.row = other.withLabelOf(a.row)
		return other.value(e.Args[0])
	case v != nil && v.Role == graph.Question:
		if e.Args != nil {
			a.label = a.labelOf(e, e.Args)
		}
		return a.answer(v, a.label)
	case a.world.isPredicted(v):
		return a.prediction(v)
	case a.world.isOfData[e]:
		return a.row.value(e)
	case a.world.predictsCategory(e) != nil:
		return a.isCategory(e)
	case v != nil && e.IsRandom:
		return a.ofTheModel(e)
	}
	return nil
}

// Reference is part of lower.Environment. It is left only the formulas of predictions.
func (a asker) Reference(e *graph.Expr) *ir.Expr { return a.formula(e.Variable, "") }

// Choice is part of lower.Environment.
func (a asker) Choice(e *graph.Expr) *ir.Expr { return choose(e, a) }

func (a asker) formula(v *graph.Variable, label string) *ir.Expr {
	key := element{v, label}
	if a.answered[key] == nil {
		a.answered[key] = v.Link.Undo(a.value(v.Formula))
	}
	return a.answered[key]
}

// answer is a question's element with that label. One that does not vary by row is worked out once.
func (a asker) answer(v *graph.Variable, label string) *ir.Expr {
	if v.ByRow {
		return a.formula(v, "")
	}
	if v.Axis == nil {
		label = ""
	}
	return a.once(element{v, label}, func() *ir.Expr {
		index := 0
		if v.Subscript != nil {
			index = int(a.rowsOf(v, label)[0])
		}
		own := a.questions.askerIn(a.world, index, nil)
		own.label = label
		return own.formula(v, label)
	})
}

func (a asker) rowsOf(v *graph.Variable, label string) []int32 {
	g := a.questions.groups[graph.IndexKey(v.Subscript)]
	place, exists := g.place[label]
	if !exists {
		fail(v.Errorf("%s has no element %s, only %s%s", fault.Quote(v.Name), fault.Quote(label), fault.Some(g.labels, fault.Quote),
			fault.Suggest(label, g.labels)))
	}
	return g.rows[place]
}

// prediction draws an outcome afresh even in a fitted row. Every world takes the same random numbers.
func (a asker) prediction(v *graph.Variable) *ir.Expr {
	if a.rows.fitted == nil {
		return a.predicted(v)
	}
	key := element{variable: v}
	if a.answered[key] == nil {
		a.answered[key] = a.draw(a.lawOf(v), a.stream(v.Name, a.index))
	}
	return a.answered[key]
}

func (a asker) isCategory(test *graph.Expr) *ir.Expr {
	v := test.Args[0].Variable
	category := ir.Number(float64(1 + slices.Index(a.rows.layout.Categories(v), test.Args[1].Name)))
	return ir.Zip(a.prediction(v), category, func(x, y float64) float64 { return graph.Indicator((x == y) == test.Calls("==")) })
}

func (a asker) ofTheModel(e *graph.Expr) *ir.Expr {
	inputs, isShared := a.world.inputsOf[e]
	if !isShared || a.recent == nil {
		return a.row.value(e)
	}
	last := a.recent[reading{e, a.world}]
	if last.value == nil || design.CompareRows(inputs, last.index, a.index) != 0 {
		last = lastValue{a.index, a.row.value(e)}
		a.recent[reading{e, a.world}] = last
	}
	return last.value
}
