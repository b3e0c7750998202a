package model

import (
	"slices"
	"strings"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// checkUses refuses a parameter that reaches neither an outcome nor a reported quantity. Without
// data there is nothing to reach, and the model describes its prior.
func (r *resolver) checkUses() {
	r.checkSimulated()
	outcomes := r.With(Outcome)
	if len(r.With(Parameter, Simulated)) == 0 {
		fail(r.Variables[0].errorf("the model has no parameter; give one a prior with ~"))
	}
	if len(outcomes) == 0 && len(r.schema.Constants) == len(r.schema.Columns) && len(r.Columns) >= len(r.schema.Columns) {
		return
	}
	informed := map[*Variable]bool{}
	for _, v := range slices.Concat(outcomes, r.With(Derived)) {
		informed[v] = v.Role == Outcome || !v.byRow && len(outcomes) > 0 && !r.mentioned[v.Name]
	}
	// Backwards, so that the statement to blame comes before the priors that feed it.
	for _, v := range slices.Concat(outcomes, reversed(r.ordered)) {
		if informed[v] {
			for e := range walk(v.expressions()...) {
				informed[e.variable] = true
			}
		}
	}
	for _, v := range reversed(r.ordered) {
		switch {
		case informed[v] || v.Role != Parameter:
		case !r.mentioned[v.Name] || len(outcomes) == 0:
			r.failNotInData(v, "nothing uses it as a parameter")
		default:
			fail(v.errorf("%s has a prior, but no outcome depends on it; is a formula that uses it left out of the outcome's distribution?", fault.Quote(v.Name)))
		}
	}
	r.checkRowSubscripts()
}

func reversed(variables []*Variable) []*Variable {
	copied := slices.Clone(variables)
	slices.Reverse(copied)
	return copied
}

// checkSimulated refuses a count with no data on which a parameter depends: gradients cannot move it.
func (r *resolver) checkSimulated() {
	var priors []*expr
	for _, v := range r.With(Parameter) {
		priors = append(priors, v.law.inputs()...)
	}
	reach(func(e *expr) bool {
		if e.kind == kindVariable && e.variable.Role == Simulated {
			r.failNotInData(e.variable, "a parameter's prior cannot depend on a count that is unknown")
		}
		return true
	}, priors...)
}

// checkRowSubscripts looks at parameters written as theta[i] or theta_i, which are one number
// although on paper they may be one for each row.
func (r *resolver) checkRowSubscripts() {
	for _, v := range r.With(Parameter) {
		index, isIndex := v.statements.law.Left.(*syntax.Index)
		subscripted := isIndex && isRowIndex(index.Indexes) || v.name.Text != v.Name && strings.HasSuffix(v.name.Text, "_i")
		if !subscripted || v.group != nil {
			continue
		}
		name := fault.Clip(v.Name)
		advice := "for one in each row, add a column that labels the rows, say id, and write " + name + "[id]"
		if v.law.isRandom() {
			fail(v.errorf("the subscript i makes no groups, so %s would be one number for all rows; %s", name, advice))
		}
		r.Warnings = append(r.Warnings, fault.Warn("row_subscript", "line %d: %s is one number for all rows, and is reported without its subscript; %s", v.name.Line, name, advice))
	}
}
