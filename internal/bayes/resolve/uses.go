package resolve

import (
	"slices"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// checkUses refuses a parameter that reaches neither an outcome nor a reported quantity. Without data there is nothing to reach,
// and the model describes its prior.
func (r *resolver) checkUses() {
	m := r.model
	r.checkSimulated()
	if len(m.With(graph.Parameter, graph.Simulated)) == 0 {
		fail(m.Variables[0].Errorf("the model has no parameter; give one a prior with ~"))
	}
	hasOutcomes := len(m.Predicted) > 0
	usesOnlyConstants := len(r.schema.Constants) == len(r.schema.Columns) && len(m.Columns) >= len(r.schema.Columns)
	if !hasOutcomes && usesOnlyConstants {
		return
	}
	matters := r.whatMatters()
	// Backwards, so that the statement to blame comes before the priors that feed it.
	for _, v := range slices.Backward(m.Sorted) {
		switch {
		case matters[v] || v.Role != graph.Parameter:
		case !r.isMentioned[v.Name] || !hasOutcomes:
			r.failNotInData(v, "nothing uses it as a parameter")
		default:
			fail(v.Errorf("%s has a prior, but no outcome depends on it; is a formula that uses it left out of the outcome's distribution?",
				fault.Quote(v.Name)))
		}
	}
	r.checkRowSubscripts()
}

// whatMatters finds the outcomes, the derived quantities that are there to be reported, and all that those depend on.
func (r *resolver) whatMatters() map[*graph.Variable]bool {
	m, matters := r.model, map[*graph.Variable]bool{}
	spread := func(v *graph.Variable) {
		for e := range graph.Walk(v.Expressions()...) {
			matters[e.Variable] = true
		}
	}
	for _, v := range m.With(graph.Derived) {
		matters[v] = !v.ByRow && len(m.Predicted) > 0 && !r.isMentioned[v.Name]
	}
	for _, v := range m.Predicted {
		spread(v)
	}
	for _, v := range slices.Backward(m.Sorted) {
		if matters[v] {
			spread(v)
		}
	}
	return matters
}

// checkSimulated refuses a count with no data on which a parameter depends: gradients cannot move it.
func (r *resolver) checkSimulated() {
	var priors []*graph.Expr
	for _, v := range r.model.With(graph.Parameter) {
		priors = append(priors, v.Law.Inputs()...)
	}
	graph.Reach(func(e *graph.Expr) bool {
		if e.Variable != nil && e.Variable.Role == graph.Simulated {
			r.failNotInData(e.Variable, "a parameter's prior cannot depend on a count that is unknown")
		}
		return true
	}, priors...)
}

// checkRowSubscripts looks at parameters written as theta[i] or theta_i, which are one number although on paper they may be one
// for each row.
func (r *resolver) checkRowSubscripts() {
	for _, v := range r.model.With(graph.Parameter) {
		text := r.sources[v]
		index, isIndex := text.law.Left.(*syntax.Index)
		hasSubscript := isIndex && isRowIndex(index.Indexes) || text.name.Text != v.Name && strings.HasSuffix(text.name.Text, "_i")
		if !hasSubscript || v.Axis != nil {
			continue
		}
		name := fault.Clip(v.Name)
		advice := "for one in each row, add a column that labels the rows, say id, and write " + name + "[id]"
		if v.Law.IsRandom() {
			fail(v.Errorf("the subscript i makes no groups, so %s would be one number for all rows; %s", name, advice))
		}
		r.warn("row_subscript", "line %d: %s is one number for all rows, and is reported without its subscript; %s", v.Line, name, advice)
	}
}
