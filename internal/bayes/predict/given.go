package predict

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// setColumns makes the world of a Given.
func (q *Questions) setColumns(w *world, given *graph.Expr) *world {
	data, changed := w.table, maps.Clone(w.isChanged)
	for column, value := range given.Settings {
		data, changed[column.Name] = data.With(q.setting(w, column, value)), true
	}
	other := q.newWorld(data, changed)
	other.Count = w.Count
	other.data.SetRows(w.Count)
	return other
}

func (q *Questions) setting(w *world, column, value *graph.Expr) *table.Column {
	if !value.IsRandom {
		w.requireColumnsOf(value, value)
		w.requireKnownLabel(column, value)
		return w.data.ColumnOf(column.Name, value)
	}
	// It holds a reduction of the data, or an earlier question, which only an asker can work out.
	q.prepare(w, value)
	spend(q.ctx, 8*w.Count)
	in := func(row int32) float64 { return q.askerIn(w, int(row), nil).value(value).At(0) }
	rows := q.group(nil).rows[0]
	values := slices.Repeat([]float64{in(rows[0])}, w.Count) // an answer that is the same in all rows is taken from the first, fitted or not
	for _, row := range rows[1:] {
		values[row] = in(row)
	}
	return w.data.ColumnOfNumbers(column.Name, values)
}

// requireKnownLabel refuses to set a column to a label that is probably misspelt. A new group is let through, with its warning to come.
func (w *world) requireKnownLabel(column, value *graph.Expr) {
	if value.Kind != graph.Text || w.layout.Learned.Styles[column.Name].Dates != "" {
		return
	}
	var known []string
	if w.data.Column(column.Name) != nil {
		known = slices.Clone(w.data.IndexLabels([]*graph.Expr{column}).Levels)
	}
	isGroup, isFixed := false, false
	for _, v := range w.layout.Model.Variables {
		for e := range graph.Walk(v.Expressions()...) {
			isOfIt := len(e.Args) > 0 && slices.Contains(graph.Sources(e.Args...), column.Name)
			switch {
			case isOfIt && e.Kind == graph.Reference && len(e.Args) > 1:
				return // its labels are pairs, and one that is unseen is dealt with where it is used
			case isOfIt && e.Calls(graph.Contrast):
				known, isFixed = append(known, e.Args[1].Name), true
			case isOfIt && e.Kind == graph.Reference:
				known = append(known, w.layout.Labels(e.Variable)...)
				isGroup = isGroup || e.Variable.Axis != nil && slices.ContainsFunc(e.Variable.Axis.Members, (*graph.Variable).HasPopulation)
			case isOfIt && e.IsEquality():
				known = append(known, e.Args[0].Name, e.Args[1].Name)
			}
		}
	}
	_, hasTwin := fault.CaseTwin(value.Name, known)
	if isNewGroup := isGroup && !isFixed && !hasTwin; !isNewGroup && !slices.Contains(known, value.Name) {
		fail(value.Errorf("neither the rows nor the model have %s as a label of %s%s", value, column, fault.Suggest(value.Name, known)))
	}
}
