package graph

import (
	"slices"

	"bayesd/internal/bayes/syntax"
)

// Clock puts rows in order, as the t of x[t-1] or the store and t of x[store, t-1] do.
type Clock struct {
	// Index is any columns that tell panels apart, and then the time: a column, or a Row for the file's order.
	Index []*Expr
	// NeedsOwnRows means that something by row is lagged, so that no two rows may share a step.
	NeedsOwnRows bool
	// Lags are all those on this clock.
	Lags []*Expr
	// Recursions are the formulas that have starts, each after those that it uses within a step.
	Recursions []*Variable
}

// Key is equal for clocks that are written alike.
func (c *Clock) Key() string { return IndexKey(c.Index) }

// Time is the last of the index, and Panel the rest.
func (c *Clock) Time() *Expr    { return c.Index[len(c.Index)-1] }
func (c *Clock) Panel() []*Expr { return c.Index[:len(c.Index)-1] }

// Start is the statement of one of a variable's first steps, or of its initial value.
type Start struct {
	syntax.Pos
	Index   []syntax.Expr // as it was written
	Law     *Law
	Formula *Expr
	Link    *Link
}

// Expressions are all that stand on its right.
func (s *Start) Expressions() []*Expr {
	if s.Law != nil {
		return s.Law.Expressions()
	}
	return []*Expr{s.Formula}
}

// System is differential equations that are solved together. The Formula of each of its States is that state's rate of change.
type System struct {
	States []*Variable
	Time   *Expr // a column
	// Subject is the columns for each of whose labels it is solved apart.
	Subject []*Expr
	// From is the time of the initial values. If it is nil, that is each subject's first.
	From *Expr
}

// Key is the name by which a system is known in a stored fit.
func (s *System) Key() string { return s.States[0].Name }

// IsRecursion reports whether v is a formula that is worked out step by step.
func (v *Variable) IsRecursion() bool { return v.Role == Derived && v.Clock != nil && v.Starts != nil }

// IsChain reports whether v is a parameter or a discrete unknown whose law is given step by step.
func (v *Variable) IsChain() bool { return v.Clock != nil && v.Axis != nil }

// IsPlainFormula reports whether a name stands for its formula, with no link, start or derivative.
func (v *Variable) IsPlainFormula() bool { return v.Law == nil && v.Link == nil && v.Starts == nil }

// IsPlainStep reports whether v is a formula whose value in a row follows from its own statement alone.
func (v *Variable) IsPlainStep() bool { return v.Law == nil && v.Starts == nil }

// StartAt is the statement of a step, counted from 0, or nil if that has none of its own.
func (v *Variable) StartAt(step int) *Start {
	if step < 0 || step >= len(v.Starts) {
		return nil
	}
	return v.Starts[step]
}

// Definition is all that a formula's value depends on. It is an outcome's observations, and nothing for a parameter.
func (v *Variable) Definition() []*Expr {
	if v.Formula == nil {
		return nil
	}
	all := []*Expr{v.Formula}
	if v.Role == Outcome {
		return all
	}
	for _, start := range v.Starts {
		all = append(all, start.Formula)
	}
	if v.System != nil {
		all = slices.Concat(all, v.System.Subject, []*Expr{v.System.Time})
	}
	return all
}

// Laws are a variable's own, and those of its starts.
func (v *Variable) Laws() (laws []*Law) {
	if v.Law == nil {
		return nil
	}
	for _, start := range v.Starts {
		laws = append(laws, start.Law)
	}
	return append(laws, v.Law)
}

// Inputs are the expressions that determine the distributions of a variable's true values.
func (v *Variable) Inputs() (inputs []*Expr) {
	for _, l := range v.Laws() {
		inputs = append(inputs, l.Inputs()...)
	}
	return inputs
}

// HasSteps reports whether the rows of the expressions depend on other rows, or on differential equations.
func HasSteps(roots ...*Expr) (found bool) {
	Reach(func(e *Expr) bool {
		found = found || e.Kind == Lag || e.Variable != nil && e.Variable.Role == Derived && e.Variable.Starts != nil
		return !e.IsStatistic()
	}, roots...)
	return found
}
