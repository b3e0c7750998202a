package predict

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// world is the rows that questions range over, either as they are or with some columns set by given(…).
type world struct {
	*Rows
	table *table.Table
	// others are those that each Given leads to from here.
	others    map[*graph.Expr]*world
	isChecked map[*graph.Expr]bool
	// isOfData holds the expressions that have no parameter and no prediction in them.
	isOfData map[*graph.Expr]bool
	// inputsOf holds, for each reference whose value in a row follows from that row's columns alone, the values of those.
	inputsOf map[*graph.Expr][][]float64
	// Predictor has no draws until the questions are run, which is enough for what depends on the data alone.
	Predictor Predictor
}

func (q *Questions) newWorld(data *table.Table, changed map[string]bool) *world {
	r := newRows(q.layout, design.NewData(q.ctx, q.layout))
	r.fitted, r.isChanged = q.fitted, changed
	r.readColumns(data, q.layout.Model.AllColumns())
	if q.fitted != nil {
		r.data.StartAfresh()
		for _, v := range slices.Concat(q.fitted.Imputed, q.fitted.Summed) {
			r.isUnobserved[v] = !r.dependsOnChange(v.Formula)
		}
	}
	r.findNeeds()
	r.findMeasurements()
	r.countRows(data)
	w := &world{
		Rows: r, table: data, others: map[*graph.Expr]*world{}, isChecked: map[*graph.Expr]bool{},
		isOfData: map[*graph.Expr]bool{}, inputsOf: map[*graph.Expr][][]float64{}, Predictor: r.Predictor(design.Draws{nil}, nil, 0),
	}
	q.worlds = append(q.worlds, w)
	return w
}

func (r *Rows) dependsOnChange(e *graph.Expr) bool {
	return slices.ContainsFunc(graph.Sources(e), func(name string) bool { return r.isChanged[name] })
}

// isPredicted reports whether an outcome's name, in a question, stands for its prediction. One that predicts another is data, if the
// rows have it.
func (r *Rows) isPredicted(v *graph.Variable) bool {
	return v != nil && v.Role == graph.Outcome && (!v.IsPredictor || r.isUnobserved[v] && r.fitted == nil)
}

// prepare refuses what could not be worked out in a world, and makes the worlds that the expression leads to.
func (q *Questions) prepare(w *world, e *graph.Expr) {
	if w.isChecked[e] {
		return
	}
	w.isChecked[e], w.isOfData[e] = true, !e.IsRandom && !w.isOfPredictions(e)
	parts := e.Args
	switch v := e.Variable; {
	case e.Kind == graph.Given:
		w.others[e] = q.setColumns(w, e)
		q.prepare(w.others[e], e.Args[0])
		return
	case w.predictsCategory(e) != nil:
		parts = nil
		w.requireColumnsOf(e, w.predictsCategory(e).Inputs()...)
	case w.isPredicted(v) && w.layout.Categories(v) != nil:
		fail(e.Errorf("%s is labels, so compare it with one, as in %s == %s", fault.Quote(v.Name), e, fault.Quote(w.layout.Categories(v)[0])))
	case w.isPredicted(v):
		w.requireColumnsOf(e, v.Inputs()...)
	case v != nil && (v.Role == graph.Question || w.isOfPredictions(e)):
		parts = append(slices.Concat(e.Args, v.Subscript), v.Formula)
	case v != nil || e.Kind == graph.Column:
		w.requireColumnsOf(e, e)
		w.requireElement(e)
		w.noteInputs(e)
	}
	for _, part := range parts {
		q.prepare(w, part)
	}
	w.requireHeld(e)
}

// isOfPredictions reports whether an expression with no parameter in it uses an outcome that is predicted.
func (r *Rows) isOfPredictions(e *graph.Expr) (found bool) {
	graph.Reach(func(part *graph.Expr) bool {
		found = found || r.isPredicted(part.Variable)
		return !part.IsStatistic() && part.Kind != graph.Lag && (part.Variable == nil || part.Variable.Role == graph.Computed)
	}, e)
	return found && !e.IsRandom
}

// predictsCategory is the outcome in mode == "bus", if e is such a test of a prediction, and otherwise nil.
func (r *Rows) predictsCategory(e *graph.Expr) *graph.Variable {
	if !e.IsEquality() || e.Args[1].Kind != graph.Text || !r.isPredicted(e.Args[0].Variable) {
		return nil
	}
	v, label := e.Args[0].Variable, e.Args[1]
	switch categories := r.layout.Categories(v); {
	case categories == nil:
		return nil
	case !slices.Contains(categories, label.Name):
		fail(label.Errorf("%s has no category %s, only %s", fault.Quote(v.Name), label, fault.Some(categories, fault.Quote)))
	}
	return v
}

func (w *world) requireColumnsOf(at *graph.Expr, roots ...*graph.Expr) {
	if absent := w.needOf(roots...).absent; absent != "" {
		fail(at.Errorf("%s needs the column %s, which the rows lack%s", at, fault.Quote(absent), fault.Suggest(absent, w.table.Names())))
	}
}

// requireElement refuses a["nrth"], which would otherwise be a new group.
func (w *world) requireElement(e *graph.Expr) {
	if v := e.Variable; v != nil && len(e.Args) > 0 && graph.IsLiteralIndex(e.Args) && !v.IsSmooth() {
		label, labels := design.LabelAt(w.data.IndexLabels(e.Args), 0), w.layout.Labels(v)
		if _, exists := w.elementOf[v.Axis][label]; !exists {
			fail(e.Args[0].Errorf("%s has no element %s, only %s%s",
				fault.Quote(v.Name), fault.Quote(label), fault.Some(labels, fault.Quote), fault.Suggest(label, labels)))
		}
	}
}

// requireHeld refuses a test for a label that no row holds.
func (w *world) requireHeld(e *graph.Expr) {
	if e.IsEquality() && w.isOfData[e] && len(w.isChanged) == 0 && e.InQuestions {
		w.data.RequireHeld(e)
	}
}

func (w *world) noteInputs(e *graph.Expr) {
	isOfItsRowAlone := e.IsRandom && e.ByRow && !w.needOf(e).usesPredicted && !graph.HasSteps(e) && len(w.measurements) == 0
	graph.Reach(func(part *graph.Expr) bool {
		isOfItsRowAlone = isOfItsRowAlone && part.Kind != graph.Row
		return true
	}, e)
	if !isOfItsRowAlone {
		return
	}
	w.inputsOf[e] = [][]float64{}
	for _, name := range graph.Sources(e) {
		if w.data.Column(name) != nil {
			w.inputsOf[e] = append(w.inputsOf[e], w.data.Keys(name))
		}
	}
}
