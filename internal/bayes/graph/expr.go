package graph

import (
	"iter"
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/syntax"
)

// Kind says which of an expression's fields are set.
type Kind uint8

// The kinds of expression.
const (
	Number    Kind = iota // Number, and Name if it is a named constant
	Text                  // Name
	Column                // Name
	Row                   // the row's number, from 1, which is written i
	Reference             // Variable, with Args as its index
	Elements              // every element of Variable, as the items of a list
	Call                  // Function of Args
	Lag                   // the first of the Args, so many Steps earlier on the Clock; the clock's index follows it
	Pick                  // of parameters that are defined one by one as Name[Number], Name[Number+1], …: the index, and then those
	Reduction             // in a question, the Sum, Mean or Max of its first Arg over the rows; any others are an index, by whose labels it goes
	Given                 // in a question, its first Arg with some columns set; each of those follows, with its value
)

// Expr is an expression whose names are resolved.
type Expr struct {
	syntax.Pos
	Kind Kind
	Type

	Number   float64
	Name     string
	Variable *Variable
	Function *Function
	Args     []*Expr
	Clock    *Clock
	Steps    int
	// HasOwnIndex marks a reference whose index is that of the statement's left side.
	HasOwnIndex bool
}

// Type is what an expression's value depends on. Whether that is a number, a label or a date is known only with the data.
type Type struct {
	Shape
	// IsRandom means that it depends on a parameter or a discrete unknown, and HasSlope on a parameter.
	IsRandom, HasSlope bool
	HasLag             bool
}

// RowIndex is the name of a Row.
const RowIndex = "i"

// IsLiteral reports whether e is a number or a quoted text.
func (e *Expr) IsLiteral() bool { return e.Kind == Number || e.Kind == Text }

// Calls reports whether e is a call of one of the named functions or operators.
func (e *Expr) Calls(names ...string) bool {
	return e.Kind == Call && slices.Contains(names, e.Function.Name)
}

// IsStatistic reports whether e reduces a column to one number.
func (e *Expr) IsStatistic() bool { return e.Kind == Call && e.Function.IsStatistic }

// NeedsFittedData reports whether e is a call that the fitted data must answer, or vouch for the labels of.
func (e *Expr) NeedsFittedData() bool {
	return e.Kind == Call && !e.IsRandom && (e.Function.OfData || e.Function.Compares)
}

// IsChoice reports whether e picks one of its arguments by its first.
func (e *Expr) IsChoice() bool { return e.Kind == Call && e.Function.Chooses }

// FixesLabels reports whether e is factor(…) or contrast(…).
func (e *Expr) FixesLabels() bool { return e.Kind == Call && e.Function.FixesLabels }

// IsComparison reports whether e is one of == != < <= > >=.
func (e *Expr) IsComparison() bool { return e.Kind == Call && e.Function.Compares }

// IsEquality reports whether e is == or !=, which take labels too.
func (e *Expr) IsEquality() bool { return e.Calls("==", "!=") }

// Literal is the value of a number, with its sign, and NaN for anything else.
func (e *Expr) Literal() float64 {
	switch {
	case e.Kind == Number:
		return e.Number
	case e.Function == Negation:
		return -e.Args[0].Literal()
	}
	return math.NaN()
}

// Unaliased follows names that only stand for another expression.
func (e *Expr) Unaliased() *Expr {
	for e.Kind == Reference && e.Variable.Role == Derived && e.Variable.IsPlainFormula() && e.Variable.Axis == nil {
		e = e.Variable.Formula
	}
	return e
}

// Parameter is the parameter that e is, or is an element of, or else nil.
func (e *Expr) Parameter() *Variable {
	if v := e.Unaliased().Variable; v != nil && v.Role == Parameter {
		return v
	}
	return nil
}

// Walk yields the expressions and all within them, but not the formulas of the variables that they name.
func Walk(roots ...*Expr) iter.Seq[*Expr] {
	return walk(roots, func(*Expr) bool { return true })
}

// WalkRows is like Walk, but leaves out the statistics, whose values depend on no row in particular.
func WalkRows(roots ...*Expr) iter.Seq[*Expr] {
	return walk(roots, func(e *Expr) bool { return !e.IsStatistic() })
}

// WalkStep is like WalkRows, but leaves out the lags too.
func WalkStep(roots ...*Expr) iter.Seq[*Expr] {
	return walk(roots, func(e *Expr) bool { return !e.IsStatistic() && e.Kind != Lag })
}

func walk(roots []*Expr, wanted func(*Expr) bool) iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		var visit func(list []*Expr) bool
		visit = func(list []*Expr) bool {
			for _, e := range list {
				if e != nil && wanted(e) && (!yield(e) || !visit(e.Args)) {
					return false
				}
			}
			return true
		}
		visit(roots)
	}
}

// Reach visits the expressions, all within them, and once each the formulas of the variables that they name. It looks inside an
// expression only if visit returns true.
func Reach(visit func(*Expr) bool, roots ...*Expr) {
	entered := map[*Variable]bool{}
	var enter func(e *Expr)
	enter = func(e *Expr) {
		if e == nil || !visit(e) {
			return
		}
		for _, arg := range e.Args {
			enter(arg)
		}
		if v := e.Variable; v != nil && !entered[v] {
			entered[v] = true
			for _, part := range v.Definition() {
				enter(part)
			}
		}
	}
	for _, root := range roots {
		enter(root)
	}
}

// Sources lists, once each, the columns on whose rows those of the expressions depend.
func Sources(roots ...*Expr) (columns []string) {
	listed := map[string]bool{}
	Reach(func(e *Expr) bool {
		if e.Kind == Column && !listed[e.Name] {
			listed[e.Name] = true
			columns = append(columns, e.Name)
		}
		return !e.IsStatistic()
	}, roots...)
	return columns
}

// Uses reports whether the rows of the expressions depend on a variable, directly or through formulas.
func Uses(v *Variable, roots ...*Expr) (found bool) {
	Reach(func(e *Expr) bool {
		found = found || e.Variable == v
		return !e.IsStatistic()
	}, roots...)
	return found
}

// Predictors are the largest parts of the expressions, and of the formulas that they name, that are data and vary by row.
func Predictors(roots ...*Expr) (found []*Expr) {
	Reach(func(e *Expr) bool {
		if !e.IsRandom && e.ByRow && e.Kind != Row {
			found = append(found, e)
		}
		return e.IsRandom
	}, roots...)
	return found
}

// State takes apart an index such as z[i], z[t-1] or z + 1. The variable is nil for any other.
func (e *Expr) State() (v *Variable, shift float64) {
	switch e = e.Unaliased(); {
	case e.Kind == Lag:
		return e.Args[0].State()
	case e.Calls("+", "-") && e.Args[1].Kind == Number && e.Args[1].Number == math.Trunc(e.Args[1].Number):
		v, shift = e.Args[0].State()
		if e.Calls("-") {
			return v, shift - e.Args[1].Number
		}
		return v, shift + e.Args[1].Number
	case e.Calls("+") && e.Args[0].Kind == Number && e.Args[1].Kind != Number:
		return (&Expr{Kind: Call, Function: e.Function, Args: []*Expr{e.Args[1], e.Args[0]}}).State()
	case e.Kind == Reference && e.Variable.Law != nil && e.Variable.Law.HasStates():
		return e.Variable, 0
	}
	return nil, 0
}

// Source is the variable that e is, or is a lag or another name of. It is nil if e is anything else.
func (e *Expr) Source() *Variable {
	switch v := e.Variable; {
	case e.Kind == Lag:
		return e.Args[0].Source()
	case v != nil && v.Role == Computed && v.IsPlainFormula():
		return v.Formula.Source()
	}
	return e.Variable
}

// Factors are the terms of a product, or else e alone. A divisor counts as one.
func (e *Expr) Factors() []*Expr {
	if e.Calls("*") {
		return append(e.Args[0].Factors(), e.Args[1].Factors()...)
	}
	if e.Calls("/") {
		return append(e.Args[0].Factors(), e.Args[1])
	}
	return []*Expr{e}
}

// IsLiteralIndex reports whether an index names one element, as in a[2] or a["north"].
func IsLiteralIndex(index []*Expr) bool {
	return !slices.ContainsFunc(index, func(e *Expr) bool { return e.Kind != Text && math.IsNaN(e.Literal()) })
}

// IndexKey is equal for indexes that are written alike.
func IndexKey(index []*Expr) string {
	parts := make([]string, len(index))
	for i, e := range index {
		parts[i] = e.Text()
	}
	return strings.Join(parts, ", ")
}
