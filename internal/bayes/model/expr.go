package model

import (
	"iter"

	"bayesd/internal/bayes/syntax"
)

type kind uint8

const (
	kindNumber   kind = iota // number, and name if it is a named constant
	kindText                 // name
	kindColumn               // name
	kindVariable             // variable, with args as its index
	kindCall                 // function of args
)

// expr is an expression whose names are resolved.
type expr struct {
	syntax.Pos
	kind     kind
	number   float64
	name     string
	variable *Variable
	function *function
	args     []*expr
	// own means that a variable's index is that of the statement's left side.
	own bool

	random bool      // depends on a parameter
	byRow  bool      // varies by row of the data
	whole  *Variable // one with groups that it uses with no index from the data, and so varies with
}

func (e *expr) isLiteral() bool { return e.kind == kindNumber || e.kind == kindText }

// isCall reports whether e is a call of the named function or operator.
func (e *expr) isCall(name string) bool { return e.kind == kindCall && e.function.name == name }

// isStatistic reports whether e reduces a column to one number.
func (e *expr) isStatistic() bool { return e.isCall("mean") || e.isCall("sd") }

func (e *expr) isComparison() bool {
	return e.kind == kindCall && e.function.onData && operators[e.function.name] != nil
}

func (e *expr) isEquality() bool { return e.isCall("==") || e.isCall("!=") }

// unaliased follows names that only stand for another expression.
func (e *expr) unaliased() *expr {
	for e.kind == kindVariable && e.variable.Role == Derived && e.variable.link == nil && e.variable.group == nil {
		e = e.variable.formula
	}
	return e
}

// parameter is the parameter that e is, or is an element of, or else nil.
func (e *expr) parameter() *Variable {
	if e = e.unaliased(); e.kind == kindVariable && e.variable.Role == Parameter {
		return e.variable
	}
	return nil
}

// walk yields the expressions and all within them, but not the formulas of the variables that they name.
func walk(roots ...*expr) iter.Seq[*expr] {
	return func(yield func(*expr) bool) {
		var visit func(e *expr) bool
		visit = func(e *expr) bool {
			if e == nil {
				return true
			}
			if !yield(e) {
				return false
			}
			for _, arg := range e.args {
				if !visit(arg) {
					return false
				}
			}
			return true
		}
		for _, root := range roots {
			if !visit(root) {
				return
			}
		}
	}
}

// walkRows is like walk, but leaves out the statistics, whose values depend on no row in particular.
func walkRows(visit func(*expr), roots ...*expr) {
	for _, e := range roots {
		if e != nil && !e.isStatistic() {
			visit(e)
			walkRows(visit, e.args...)
		}
	}
}

// reach visits the expressions, all within them, and once each the formulas of the variables that they
// name. It looks inside an expression only if visit returns true.
func reach(visit func(*expr) bool, roots ...*expr) {
	seen := map[*Variable]bool{}
	var enter func(e *expr)
	enter = func(e *expr) {
		if e == nil || !visit(e) {
			return
		}
		for _, arg := range e.args {
			enter(arg)
		}
		if e.kind == kindVariable && !seen[e.variable] {
			seen[e.variable] = true
			enter(e.variable.formula)
		}
	}
	for _, root := range roots {
		enter(root)
	}
}

// expressions are all that stand in a variable's statements.
func (v *Variable) expressions() []*expr {
	all := append([]*expr{v.formula}, v.subscript...)
	if v.law != nil {
		all = append(all, v.law.expressions()...)
	}
	return all
}
