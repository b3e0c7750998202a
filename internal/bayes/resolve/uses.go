package resolve

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// checkUses refuses a parameter that reaches neither an outcome nor a reported quantity. Without data there is nothing to reach,
// and the model describes its prior.
func (r *resolver) checkUses() {
	m := r.model
	r.checkSimulated()
	r.checkGradients()
	if len(m.With(graph.Parameter, graph.Simulated, graph.Unknown)) == 0 {
		fail(m.Variables[0].Errorf("the model has no parameter; give one a prior with ~"))
	}
	hasOutcomes := len(m.Outcomes) > 0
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
	isSpread := map[*graph.Variable]bool{}
	var spread func(v *graph.Variable)
	spread = func(v *graph.Variable) {
		if v == nil || isSpread[v] {
			return
		}
		matters[v], isSpread[v] = true, true
		for e := range graph.Walk(v.Expressions()...) {
			spread(e.Variable)
		}
	}
	for _, v := range m.With(graph.Derived) {
		matters[v] = !v.ByRow && len(m.Outcomes) > 0 && !r.isMentioned[v.Name]
	}
	for _, v := range m.Variables {
		if matters[v] || v.Role == graph.Outcome {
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

// checkGradients refuses a comparison of parameters on which some law depends. Its steps have no slope for a sampler to follow.
func (r *resolver) checkGradients() {
	var inputs []*graph.Expr
	for _, v := range r.model.Variables {
		for _, l := range v.Laws() {
			inputs = append(inputs, l.Expressions()...)
		}
	}
	graph.Reach(func(e *graph.Expr) bool {
		switch {
		case e.IsComparison() && e.HasSlope:
			fail(e.Errorf("%s depends on a parameter here, and a distribution depends on it, but a step has no slope to follow; "+
				"for a bend write max(x - knot, 0), and for a smooth step inv_logit((x - knot) / width), or give knot a DiscreteUniform prior", e.Function.Name))
		case e.IsChoice() && e.Args[0].HasSlope && !e.Args[0].IsComparison():
			fail(e.Errorf("the condition of %s must be data, not depend on a parameter", e.Function.Name))
		}
		return e.IsRandom
	}, inputs...)
}
