package predict

import (
	"slices"
	"sync"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/parallel"
)

// A reduction is added up within each draw, a row at a time, so its memory is that of its answers.

// reduction is its value for the row's label.
func (a asker) reduction(e *graph.Expr) *ir.Expr {
	q := a.questions
	if axis := e.Reduced().Axis; axis != nil {
		return q.once(reading{e, a.world}, func() []*ir.Expr { return []*ir.Expr{a.overElements(e, q.labelsOf(axis.Owner()))} })[0]
	}
	g, label := q.groups[graph.IndexKey(e.Within())], ""
	if len(e.Within()) > 0 {
		label = q.worlds[0].Predictor.row(a.index).labelOf(e, e.Within())
	}
	return q.once(reading{e, a.world}, func() []*ir.Expr { return q.overRows(e, a.world, g) })[g.place[label]]
}

func (q *Questions) once(key reading, compute func() []*ir.Expr) []*ir.Expr {
	stored, isStored := q.totals.Load(key)
	if !isStored {
		stored, _ = q.totals.LoadOrStore(key, sync.OnceValue(compute))
	}
	values, _ := stored.(func() []*ir.Expr)
	return values()
}

// total is a sum of values that are each one number, or one for every draw. For a Max, it is the greatest of them.
type total struct {
	common   float64
	byDraw   []float64
	greatest *ir.Expr
}

// add takes in what a reduction reduces, in one row or element.
func (t *total) add(e *graph.Expr, a asker) {
	if e.Name == graph.Max {
		t.merge(total{greatest: a.value(e.Reduced())})
		return
	}
	sum := weightedSumOf(e.Reduced(), a)
	t.common += sum.constant
	for k, column := range sum.columns {
		t.addDraws(sum.weights[k], column)
	}
}

func (t *total) addDraws(weight float64, draws []float64) {
	if t.byDraw == nil {
		t.byDraw = make([]float64, len(draws))
	}
	vector.AddScaled(t.byDraw, weight, draws)
}

func (t *total) merge(other total) {
	t.common += other.common
	switch {
	case other.byDraw != nil:
		t.addDraws(1, other.byDraw)
	case t.greatest == nil:
		t.greatest = other.greatest
	default:
		t.greatest = t.greatest.Max(other.greatest)
	}
}

// of is the value of a reduction that took in so many.
func (t *total) of(e *graph.Expr, count int) *ir.Expr {
	if t.greatest != nil {
		return t.greatest
	}
	sum := ir.Number(t.common)
	if t.byDraw != nil {
		sum = sum.Add(ir.Draws(t.byDraw))
	}
	if e.Name == graph.Mean {
		return sum.Div(ir.Number(float64(count)))
	}
	return sum
}

func (a asker) overElements(e *graph.Expr, labels []string) *ir.Expr {
	var t total
	for _, label := range labels {
		own := a.questions.askerIn(a.world, 0, nil)
		own.label = label
		t.add(e, own)
	}
	return t.of(e, len(labels))
}

// stretch is some of one label's rows.
type stretch struct {
	label int
	rows  []int32
	total total
}

// overRows has a value for each label. The stretches are added in order, so that the rounding does not depend on the cores.
func (q *Questions) overRows(e *graph.Expr, w *world, g *grouping) []*ir.Expr {
	const rowsPerStretch, stretchesAtOnce = 1024, 64
	draws := w.Predictor.draws.Count()
	spend(q.ctx, 8*draws*(len(g.labels)+min(stretchesAtOnce, len(g.labels)+w.Count/rowsPerStretch))+4*w.Count)
	inputs := w.sharedInputs(e.Reduced())
	var stretches []stretch
	for label, rows := range g.rows {
		rows = slices.Clone(rows)
		slices.SortStableFunc(rows, func(a, b int32) int { return design.CompareRows(inputs, int(a), int(b)) })
		for some := range slices.Chunk(rows, rowsPerStretch) {
			stretches = append(stretches, stretch{label: label, rows: some})
		}
	}
	totals := make([]total, len(g.labels))
	for batch := range slices.Chunk(stretches, stretchesAtOnce) {
		bailout.Check(parallel.For(q.ctx, len(batch), func(i int) (err error) {
			defer bailout.Catch(&err)
			shared := recent{}
			for _, index := range batch[i].rows {
				batch[i].total.add(e, q.askerIn(w, int(index), shared))
			}
			return nil
		}))
		for i, s := range batch {
			totals[s.label].merge(s.total)
			batch[i].total = total{}
		}
	}
	values := make([]*ir.Expr, len(totals))
	for label := range totals {
		values[label] = totals[label].of(e, len(g.rows[label]))
	}
	return values
}

// sharedInputs are those of all the references in an expression. Rows that are sorted by them share as much as they can.
func (w *world) sharedInputs(root *graph.Expr) (inputs [][]float64) {
	graph.Reach(func(e *graph.Expr) bool {
		inputs = append(inputs, w.inputsOf[e]...)
		if e.Kind == graph.Given {
			inputs = append(inputs, w.others[e].sharedInputs(e.Args[0])...)
		}
		return e.Kind != graph.Given && e.Kind != graph.Reduction && (e.Variable == nil || e.Variable.Role == graph.Question)
	}, root)
	return inputs
}
