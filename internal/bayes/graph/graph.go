// Package graph is a model whose names have been resolved: variables, their typed expressions, and their laws.
//
// Package resolve builds one, and nothing changes it afterwards, so a model may be bound to any number of tables at once. This
// package holds the types (this file, expr.go and law.go), the one table of built-in functions (functions.go), and the way back to
// text (print.go).
package graph

import (
	"slices"
	"strconv"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Model is a directed acyclic graph of variables.
type Model struct {
	// Variables are in the order of the text.
	Variables []*Variable
	// Sorted has each variable after those that its value depends on. An outcome's value is known without its law.
	Sorted []*Variable
	// Outcomes are each after those that predict it.
	Outcomes []*Variable
	Axes     []*Axis
	Clocks   []*Clock
	Systems  []*System
	// Orders each hold some parameters, or some elements of one, in rising order.
	Orders     [][]*Expr
	Symmetries []*Symmetry
	// OrderStatements print both of those.
	OrderStatements [][]syntax.Expr
	// Statements are those that print the model, in order.
	Statements []Statement

	// Columns are the data's names that the model uses, in order of first use. Constants are those that are a bare value.
	Columns, Constants []string
	// Questions are in the order of their text, and are not among the Variables. QuestionColumns are those that only they use.
	Questions       []*Variable
	QuestionColumns []string

	// IsSimulation means that the outcomes are to be drawn, and not observed. Absent are those that the data lack.
	IsSimulation bool
	Absent       []string

	Warnings []fault.Warning
}

// Statement is a variable's law, or its formula.
type Statement struct {
	Variable *Variable
	IsLaw    bool
	Start    *Start // if it is one of the variable's
	// Written, if not nil, is printed as it is. One statement that takes lists may have been resolved into many laws.
	Written *syntax.Statement
}

// Role is what a name stands for.
type Role uint8

// The roles of names.
const (
	Parameter Role = iota // has a law, and is not in the data
	Outcome               // has a law, and is observed
	Derived               // a formula of parameters
	Computed              // a formula of data alone
	Simulated             // a count with no data, on which no parameter depends
	Unknown               // has a few possible states, is not in the data, and is summed out
	Question              // a formula that is asked of a fit
)

// Variable is a name that the model defines.
type Variable struct {
	syntax.Pos // where it is first defined
	Name       string
	Role       Role
	Shape

	Law    *Law
	LawPos syntax.Pos // of the left side of its ~
	// Formula is the right side of its =, before Link is undone. That of an outcome gives its observations.
	Formula *Expr
	Link    *Link

	// IndexNames are those on its left side, as in a[g] or a[j]. If they are columns, Subscript has them resolved.
	IndexNames []string
	Subscript  []*Expr
	// Element is b[1], if it is defined as one element on its own.
	Element *syntax.Index

	// Clock is set if the variable is defined by steps, and System if by a differential equation.
	Clock  *Clock
	System *System
	// Starts are the statements of its first steps, or its initial value.
	Starts []*Start
	// Lead is, for an outcome, how many steps of each clock pass before all the lags in its law exist.
	Lead map[*Clock]int

	// Domain is the narrowest of the arguments as which a parameter stands directly: Real, Positive or Probability.
	Domain dist.Domain
	// IsOrdered means that a parameter is cutpoints, whose elements increase.
	IsOrdered bool
	// IsPredictor marks an outcome that another outcome's law uses in the same row, and IsLagged one that a law uses in a later row.
	IsPredictor, IsLagged bool
	// IsOfSteps means that it is indexed by a clock, so that a new step is a new element.
	IsOfSteps bool
	// IsOwnTrials marks the W of W ~ Binomial(W + L, p).
	IsOwnTrials bool
	// IsTransient means that it has elements, but none among a fit's quantities. Predictions work them out afresh.
	IsTransient bool
	// IsScaled marks the z of tau * z[g], which is an effect that its author has standardised by its prior.
	IsScaled bool
	// Length is the one that was declared for it as a number, or nil.
	Length *syntax.Number
}

// Shape is what a value varies along. With neither, it is one number. With both, it is the same in all the rows of a group.
type Shape struct {
	ByRow bool
	Axis  *Axis
}

// Axis is the labels for which some variables have an element each. Those that are defined element by element from one another
// share one.
type Axis struct {
	Members []*Variable
	// Indexes are all those that the model writes after a member.
	Indexes [][]*Expr
	// IsList means that the elements are the items of a distribution's list, and not groups of the data. Labels are then theirs,
	// unless only the data can say how many there are.
	IsList bool
	Labels []string
}

// Owner is the member that the axis is known by.
func (a *Axis) Owner() *Variable { return a.Members[0] }

// HasStates reports whether the elements are those of a discrete unknown's states, perhaps for each of some labels.
func (a *Axis) HasStates() bool { return slices.ContainsFunc(a.Indexes, IsStateIndex) }

// IsFixed reports whether the labels are all that there are, so that a new one is a mistake.
func (a *Axis) IsFixed() bool {
	return slices.ContainsFunc(a.Indexes, func(index []*Expr) bool { return slices.ContainsFunc(index, (*Expr).FixesLabels) })
}

// IsStateIndex reports whether the last part of an index is a discrete unknown.
func IsStateIndex(index []*Expr) bool { return index[len(index)-1].IsRandom }

// Numerals are the labels of a list of that length: 1, 2, ….
func Numerals(length int) []string {
	labels := make([]string, length)
	for i := range labels {
		labels[i] = strconv.Itoa(i + 1)
	}
	return labels
}

// IsGrouped reports whether v has an element for each of some labels in the data.
func (v *Variable) IsGrouped() bool { return v.Axis != nil && !v.Axis.IsList }

// IsPerRow reports whether v has an element for each row, as theta[i] does where i is no column.
func (v *Variable) IsPerRow() bool {
	return v.Axis != nil && slices.ContainsFunc(v.Axis.Indexes, func(index []*Expr) bool { return index[len(index)-1].Kind == Row })
}

// DefiningIndex is the one that says to which element a row's predictors belong. It is nil if only literals index v.
func (v *Variable) DefiningIndex() []*Expr {
	if v.Axis != nil && v.Axis.HasStates() {
		return nil
	}
	if v.Subscript != nil || v.Axis == nil {
		return v.Subscript
	}
	if i := slices.IndexFunc(v.Axis.Indexes, func(index []*Expr) bool { return !IsLiteralIndex(index) }); i >= 0 {
		return v.Axis.Indexes[i]
	}
	return nil
}

// HasPopulation reports whether a parameter's prior describes groups at large, so that a new one can be drawn from it.
func (v *Variable) HasPopulation() bool {
	base := v.Law.Base()
	isStandardised := v.IsScaled && (base.Form.Half || slices.ContainsFunc(base.Args, func(e *Expr) bool { return e.Literal() == 0 }))
	describesGroups := v.Law.IsRandom() || isStandardised || v.IsPerRow() || v.IsOfSteps || v.Role == Unknown
	return v.IsGrouped() && !v.Axis.IsFixed() && !v.Law.Family().IsImproper() && describesGroups
}

// IsJoint reports whether a parameter's elements constrain one another.
func (v *Variable) IsJoint() bool { return v.IsOrdered || v.Law.Family().Joint != nil }

// IsStored reports whether predicting needs a variable's draws. Any other is computed afresh in each new row.
func (v *Variable) IsStored() bool {
	return v.Role == Parameter || v.Role == Simulated || v.Role == Unknown || v.Axis != nil
}

// IsSmooth reports whether v is a smooth function of its index.
func (v *Variable) IsSmooth() bool { return v.Law != nil && v.Law.Family().IsSmooth }

// Expressions are all that stand in a variable's statements.
func (v *Variable) Expressions() []*Expr {
	all := append(v.Definition(), v.Subscript...)
	for _, l := range v.Laws() {
		all = append(all, l.Expressions()...)
	}
	return all
}

// With lists the variables that have one of the roles, in the order of the text.
func (m *Model) With(roles ...Role) []*Variable {
	return slices.DeleteFunc(slices.Clone(m.Variables), func(v *Variable) bool { return !slices.Contains(roles, v.Role) })
}

// Size is about how many intermediate results evaluating the model once keeps.
func (m *Model) Size() (size int) {
	for _, v := range m.With(Outcome, Derived, Computed, Simulated, Unknown) {
		for range Walk(v.Expressions()...) {
			size++
		}
	}
	return size
}

// OrderOf is the one that a parameter, or some of its elements, are in. It is nil if there is none.
func (m *Model) OrderOf(v *Variable) []*Expr {
	for _, order := range m.Orders {
		if slices.ContainsFunc(order, func(e *Expr) bool { return e.Variable == v }) {
			return order
		}
	}
	return nil
}

// IsProperPrior reports whether the model has no outcome, and can be drawn from directly.
func (m *Model) IsProperPrior() bool {
	needsSampling := func(v *Variable) bool { return v.Law.Family().IsImproper() || v.IsSmooth() || v.IsChain() }
	return len(m.With(Outcome, Unknown)) == 0 && !slices.ContainsFunc(m.With(Parameter), needsSampling)
}

// ErrUninformative refuses an outcome whose law depends on no parameter.
func (v *Variable) ErrUninformative() *fault.Error {
	return v.LawPos.Errorf("%s is in the data, so this statement would inform no parameter; "+
		"if %s is meant as a parameter, rename it or the column", fault.Quote(v.Name), fault.Clip(v.Name))
}

// CodeLetterCase warns of names or labels that differ only in letter case.
const CodeLetterCase = "letter_case"

// Limits on the length of a list.
const (
	MaxCorrelated = 12 // the cost of a MultiNormal grows as the cube
	MaxCategories = 100
)
