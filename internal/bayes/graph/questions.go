package graph

import "slices"

// A question is a formula that is asked of a fit, and is no part of its model. Its Role is Question. One with a Subscript has an
// element for each label of that, within whose rows its reductions range.

// Sum is the Name of one kind of Reduction, and Mean that of the other.
const Sum = "sum"

// Reduced is what a Reduction adds up, and Within the index by whose labels it does so, or nil.
func (e *Expr) Reduced() *Expr  { return e.Args[0] }
func (e *Expr) Within() []*Expr { return e.Args[1:] }

// Settings yields the columns that a Given sets, with their values.
func (e *Expr) Settings(yield func(column, value *Expr) bool) {
	for pair := range slices.Chunk(e.Args[1:], 2) {
		if !yield(pair[0], pair[1]) {
			return
		}
	}
}

// AllColumns are the model's, and then those that only its questions use.
func (m *Model) AllColumns() []string { return slices.Concat(m.Columns, m.QuestionColumns) }

// Causes lists the columns on which the predictions of the expressions depend, through formulas and laws alike.
func Causes(roots ...*Expr) (columns []string) {
	isEntered := map[*Variable]bool{}
	for len(roots) > 0 {
		var inputs []*Expr
		Reach(func(e *Expr) bool {
			v := e.Variable
			if e.Kind == Column && !slices.Contains(columns, e.Name) {
				columns = append(columns, e.Name)
			}
			if v != nil && !isEntered[v] {
				isEntered[v] = true
				inputs = append(inputs, v.Inputs()...)
			}
			return !e.IsStatistic() && (v == nil || v.Role != Outcome || v.IsPredictor)
		}, roots...)
		roots = inputs
	}
	return columns
}
