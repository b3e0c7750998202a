package predict

import (
	"maps"
	"slices"
	"strings"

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
		value = w.asSpelt(column, value)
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

// asSpelt takes TRUE for a label, where the column's labels have it in some letter case.
func (w *world) asSpelt(column, value *graph.Expr) *graph.Expr {
	if value.Kind != graph.Number || value.Name == "" {
		return value
	}
	for _, label := range w.labelsOf(column).known {
		if strings.EqualFold(label, value.Name) {
			return &graph.Expr{Pos: value.Pos, Kind: graph.Text, Name: label}
		}
	}
	return value
}

// requireKnownLabel refuses to set a column to a label that is probably misspelt. A new group is let through, with its warning to come.
func (w *world) requireKnownLabel(column, value *graph.Expr) {
	if value.Kind != graph.Text || w.layout.Learned.Styles[column.Name].Dates != "" {
		return
	}
	labels := w.labelsOf(column)
	_, hasTwin := fault.CaseTwin(value.Name, labels.known)
	isNewGroup := labels.areGroups && !labels.areFixed && !hasTwin
	if !isNewGroup && !labels.arePaired && !slices.Contains(labels.known, value.Name) {
		fail(value.Errorf("neither the rows nor the model have %s as a label of %s%s", value, column, fault.Suggest(value.Name, labels.known)))
	}
}

// columnLabels are those that the rows or the model know a column to hold, with the uses that the model has for them.
type columnLabels struct {
	known               []string
	areGroups, areFixed bool
	// arePaired means that they are part of an index, so that not all are known here. One that is unseen is dealt with where it is used.
	arePaired bool
}

func (w *world) labelsOf(column *graph.Expr) (labels columnLabels) {
	if w.data.Column(column.Name) != nil {
		labels.known = slices.Clone(w.data.IndexLabels([]*graph.Expr{column}).Levels)
	}
	for _, v := range w.layout.Model.Variables {
		for e := range graph.Walk(v.Expressions()...) {
			switch {
			case len(e.Args) == 0 || !slices.Contains(graph.Sources(e.Args...), column.Name):
			case e.Kind == graph.Reference && len(e.Args) > 1:
				labels.arePaired = true
			case e.Calls(graph.Contrast):
				labels.known, labels.areFixed = append(labels.known, e.Args[1].Name), true
			case e.Kind == graph.Reference:
				labels.known = append(labels.known, w.layout.Labels(e.Variable)...)
				labels.areGroups = labels.areGroups || takesNewGroups(e.Variable.Axis)
			case e.IsEquality():
				labels.known = append(labels.known, e.Args[0].Name, e.Args[1].Name)
			}
		}
	}
	return labels
}

func takesNewGroups(axis *graph.Axis) bool {
	return axis != nil && slices.ContainsFunc(axis.Members, func(v *graph.Variable) bool { return v.Law != nil && v.HasPopulation() })
}
