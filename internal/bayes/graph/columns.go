package graph

import (
	"slices"

	"bayesd/internal/table"
)

// ColumnUse counts the places where a column stands: all of them, and those as an index or beside a quoted label.
type ColumnUse struct{ All, AsLabels int }

// ColumnUses has one for each of the model's columns.
func (m *Model) ColumnUses() map[string]ColumnUse {
	uses := map[string]ColumnUse{}
	count := func(e *Expr, more ColumnUse) {
		if e.Kind == Column && (!e.InQuestions || slices.Contains(m.QuestionColumns, e.Name)) {
			uses[e.Name] = ColumnUse{uses[e.Name].All + more.All, uses[e.Name].AsLabels + more.AsLabels}
		}
	}
	for _, v := range slices.Concat(m.Variables, m.Questions) {
		labels := slices.Clone(v.Subscript)
		if v.System != nil {
			labels = append(labels, v.System.Subject...)
		}
		for e := range Walk(v.Expressions()...) {
			count(e, ColumnUse{All: 1})
			if e.Kind == Reduction {
				labels = append(labels, e.Within()...)
			}
			if e.Kind == Lag {
				labels = append(labels, e.Clock.Panel()...)
			}
			if e.Kind == Reference || e.FixesLabels() || e.IsEquality() && slices.ContainsFunc(e.Args, isQuotedLabel) {
				labels = append(labels, e.Args...)
			}
		}
		for _, e := range labels {
			count(e, ColumnUse{AsLabels: 1})
		}
	}
	for _, v := range m.Variables {
		if v.IsSmooth() { // its index is a place, and not only a label
			for _, name := range Sources(v.DefiningIndex()...) {
				uses[name] = ColumnUse{All: uses[name].All}
			}
		}
	}
	return uses
}

func isQuotedLabel(e *Expr) bool {
	if e.Kind != Text {
		return false
	}
	_, isDate := table.ParseISO(e.Name)
	return !isDate
}
