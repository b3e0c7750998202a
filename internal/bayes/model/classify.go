package model

import (
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// order sorts the variables so that each comes after what it depends on, and refuses a cycle.
func (r *resolver) order() {
	r.ordered = sorted(r.Variables, func(v *Variable, visit func(*expr)) {
		needed := v.expressions()
		if v.Role == Outcome { // its value is known without its distribution
			needed = needed[:1]
		}
		for e := range walk(needed...) {
			visit(e)
		}
	})
	// Nor may an outcome predict itself, though a summary of it may set a scale.
	r.predictedInOrder = sorted(r.outcomes, func(v *Variable, visit func(*expr)) {
		if v.Role == Outcome {
			walkRows(visit, v.law.args...)
		} else {
			walkRows(visit, v.formula)
		}
	})
}

// sorted is a depth-first topological sort. needs calls visit with each expression that a variable needs.
func sorted(variables []*Variable, needs func(v *Variable, visit func(*expr))) []*Variable {
	var ordered, path []*Variable
	entered, done := map[*Variable]bool{}, map[*Variable]bool{}
	var enter func(v *Variable)
	enter = func(v *Variable) {
		if done[v] {
			return
		}
		entered[v], path = true, append(path, v)
		needs(v, func(e *expr) {
			if e.kind != kindVariable {
				return
			}
			if entered[e.variable] && !done[e.variable] {
				var names []string
				for _, step := range append(path[slices.Index(path, e.variable):], e.variable) {
					names = append(names, step.Name)
				}
				fail(e.Errorf("%s depends on itself, in the cycle %s", fault.Quote(e.variable.Name), fault.Clip(strings.Join(names, " → "))))
			}
			enter(e.variable)
		})
		done[v], path, ordered = true, path[:len(path)-1], append(ordered, v)
	}
	for _, v := range variables {
		enter(v)
	}
	return ordered
}

// classify works out what each expression depends on, and with that each variable's role and shape.
func (r *resolver) classify() {
	// An index of the statement's own makes a variable one with groups, wherever it is defined.
	for _, v := range r.Variables {
		for e := range walk(v.expressions()...) {
			if e.own {
				r.merge(v, e.variable)
			}
		}
	}
	for _, v := range r.ordered {
		for _, index := range v.subscript {
			r.mark(index)
		}
		r.addIndex(v, v.subscript)
		if v.formula != nil {
			r.classifyFormula(v)
		}
		if v.Role == Parameter {
			r.classifyLaw(v)
		}
	}
	r.markPredictors()
	for _, v := range r.outcomes {
		r.classifyLaw(v)
	}
	r.finishGroups()
}

func (r *resolver) classifyFormula(v *Variable) {
	f := v.formula
	r.mark(f)
	switch {
	case v.Role == Outcome && f.random:
		fail(v.statements.law.Left.Position().Errorf("%s is defined twice: by a distribution here, and by a formula of parameters on line %d; keep one",
			fault.Quote(v.Name), v.statements.formula.Left.Position().Line))
	case v.group != nil && v.indexText == nil && f.random && f.whole == nil && !f.byRow:
		fail(v.errorf("%s is used with an index, but its formula is the same for every group; index the prior of what varies, as in z[group] ~ …", fault.Quote(v.Name)))
	case v.group != nil || f.whole != nil && !f.byRow:
		r.join(v, f)
	case f.whole != nil:
		failUnindexed(f)
	default:
		if v.byRow = f.byRow; v.Role == Derived && !f.random {
			v.Role = Computed
		}
	}
}

func (r *resolver) classifyLaw(v *Variable) {
	l := v.law
	for _, e := range l.expressions() {
		if e == nil {
			continue
		}
		r.mark(e)
		switch {
		case v.group != nil:
			r.join(v, e)
		case e.whole != nil:
			failUnindexed(e)
		case e.byRow && v.Role == Parameter && !r.schema.Open:
			r.failNotInData(v, "its distribution varies by row")
		}
	}
	for i, argument := range l.form.Arguments {
		if argument.Domain == dist.Whole && l.args[i].random && len(r.schema.Columns) > 0 {
			fail(l.args[i].Errorf("the %s of %s must be data, not depend on a parameter", argument.Name, l.form.Name))
		}
	}
	for _, e := range []*expr{l.right, l.left, l.until} {
		if e != nil && e.random {
			fail(e.Errorf("censoring must be data, not depend on a parameter"))
		}
	}
	for _, e := range []*expr{l.lower, l.upper} {
		if e != nil && e.random && l.form.Family.Discrete {
			fail(e.Errorf("the bounds of a count must be data, not depend on a parameter"))
		}
	}
	switch {
	case v.Role == Outcome && (!l.isRandom() && !v.isPredictor || l.isImproper()): // a predictor may have values to impute
		failUninformative(v)
	case v.Role == Outcome:
	case !l.form.Family.Discrete && !l.isCensored():
	case len(r.schema.Columns) > len(r.Columns) || len(r.outcomes) > 0:
		r.failNotInData(v, "a count or a censored value cannot be a parameter")
	default:
		v.Role = Simulated
	}
}

func (r *resolver) failNotInData(v *Variable, reason string) {
	hint := fault.Suggest(v.Name, r.schema.Columns)
	if hint == "" {
		hint = r.columnList()
	}
	fail(&notInData{v.Name, v.errorf("%s is not in the data, and %s%s", fault.Quote(v.Name), reason, hint)})
}

// failUnindexed refuses the use of a variable with groups where one value is needed.
func failUnindexed(within *expr) {
	for e := range walk(within) {
		if e.kind == kindVariable && e.whole != nil {
			name := fault.Clip(e.variable.Name)
			fail(e.Errorf("%s has an element for each group; say which, as in %s[group] or %s[\"label\"]", fault.Quote(name), name, name))
		}
	}
}

// mark sets what an expression depends on. The variables that it names are classified already.
func (r *resolver) mark(e *expr) {
	for _, arg := range e.args {
		r.mark(arg)
		e.random, e.byRow = e.random || arg.random, e.byRow || arg.byRow
		if arg.whole != nil {
			e.whole = arg.whole
		}
	}
	switch {
	case e.kind == kindVariable:
		v := e.variable
		r.addIndex(v, e.args)
		e.random, e.byRow = v.Role != Outcome && v.Role != Computed, e.byRow || v.byRow
		if v.group != nil && e.args == nil {
			e.whole = v
		}
	case e.kind != kindCall:
	case e.function.onData && e.random && operators[e.function.name] != nil:
		fail(e.Errorf("%s compares data only, and here depends on a parameter; put a label in quotes, or for the probability that a quantity passes a value, use summary.thresholds", e.function.name))
	case e.function.onData && e.random:
		fail(e.Errorf("%s works on data only, and here depends on a parameter", e.function.name))
	case e.isCall("ifelse") && e.args[0].random:
		fail(e.Errorf("the condition of ifelse must be data, not depend on a parameter"))
	case e.isStatistic():
		e.byRow = false
	}
}
