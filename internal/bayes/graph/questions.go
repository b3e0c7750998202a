package graph

import "slices"

// A question is a formula that is asked of a fit, and is no part of its model. Its Role is Question. One with a Subscript has an
// element for each label of that, within whose rows its reductions range.

// The Name of a Reduction is Mean, or one of these.
const (
	Sum = "sum"
	Max = "max"
)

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
	reachCauses(func(e *Expr) {
		if e.Kind == Column && !slices.Contains(columns, e.Name) {
			columns = append(columns, e.Name)
		}
	}, roots)
	return columns
}

// IsAtOnePoint holds for a Given that leaves nothing to differ from row to row: no column, no step and no outcome's noise.
func (e *Expr) IsAtOnePoint() bool {
	if e.Kind != Given {
		return false
	}
	isFixed := map[string]bool{}
	for column, value := range e.Settings {
		isFixed[column.Name] = !value.ByRow
	}
	varies := HasSteps(e.Args[0])
	reachCauses(func(part *Expr) {
		v := part.Variable
		varies = varies || part.Kind == Column && part.ByRow && !isFixed[part.Name] || part.Kind == Row || part.Kind == Reduction ||
			v != nil && (v.Role == Outcome || v.System != nil || v.IsChain())
	}, e.Args[:1])
	return !varies
}

func reachCauses(visit func(*Expr), roots []*Expr) {
	isEntered := map[*Variable]bool{}
	for len(roots) > 0 {
		var inputs []*Expr
		Reach(func(e *Expr) bool {
			visit(e)
			v := e.Variable
			if v != nil && !isEntered[v] {
				isEntered[v] = true
				inputs = append(inputs, v.Inputs()...)
			}
			return !e.IsStatistic() && (v == nil || v.Role != Outcome || v.IsPredictor)
		}, roots...)
		roots = inputs
	}
}
