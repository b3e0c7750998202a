package resolve

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// findUnknowns finds the discrete variables that are not in the data, and on which another's distribution depends.
func (r *resolver) findUnknowns() {
	if len(r.schema.Columns) == 0 && !r.schema.IsOpen {
		return // with no data they are simply drawn
	}
	isInput, isIndex := map[*graph.Variable]bool{}, map[*graph.Variable]bool{}
	for _, v := range r.model.With(graph.Parameter) {
		if !v.Law.HasStates() {
			continue
		}
		for _, other := range r.model.Variables {
			isInput[v] = isInput[v] || other != v && graph.Uses(v, other.Inputs()...)
			for e := range graph.Walk(other.Expressions()...) {
				if e.Kind == graph.Reference || e.Kind == graph.Pick {
					isIndex[v] = isIndex[v] || graph.Uses(v, e.Args...)
				}
			}
		}
		if isInput[v] && (isIndex[v] || !r.mayBeOutcome(v)) {
			v.Role = graph.Unknown
		}
	}
}

// whyNoUnknown says what keeps a count, or a value whose law needs an outcome, from being summed out.
func (r *resolver) whyNoUnknown(v *graph.Variable) string {
	isInput := slices.ContainsFunc(r.model.Variables, func(other *graph.Variable) bool { return other != v && graph.Uses(v, other.Inputs()...) })
	switch {
	case slices.ContainsFunc(v.Law.Tree(), needsOutcome):
		return "a censored, weighted or zero-inflated value cannot be a parameter"
	case !isInput:
		return "a count that no outcome depends on cannot be a parameter"
	case v.Law.HasStates():
		return "its name is too like a column's to be taken for a discrete unknown without renaming"
	}
	return "a count can be unknown only if it has an upper bound, as in Truncated(Poisson(lambda), upper = 100)"
}

func needsOutcome(l *graph.Law) bool { return l.Inners != nil && l.Form.Wrapper.NeedsOutcome }

// mayBeOutcome reports whether a discrete name is more likely a column that is misspelt, or that a simulation is to draw.
func (r *resolver) mayBeOutcome(v *graph.Variable) bool {
	if r.schema.IsStored || v.Law.Family() == dist.DiscreteUniformFamily {
		return false
	}
	if r.schema.IsSimulation {
		return v.Axis == nil || r.isPerRow[v]
	}
	unused := slices.DeleteFunc(slices.Clone(r.schema.Columns), func(name string) bool { return r.isUsed[name] })
	_, isNear := fault.Nearest(v.Name, unused)
	return isNear && v.Axis == nil
}

// markTransients finds what has no draws among a fit's quantities. Discrete unknowns with groups have none, since they are summed
// out. In a simulation, nor has what is drawn step by step or point by point. Nor has whatever depends on any of those.
func (r *resolver) markTransients() {
	for _, v := range r.model.Variables {
		isDrawnByRow := r.schema.IsSimulation && (v.IsChain() || v.IsSmooth())
		v.IsTransient = v.Role == graph.Unknown && v.Axis != nil || isDrawnByRow
	}
	for _, v := range r.model.Sorted {
		isSampled := v.Law != nil && !r.schema.IsSimulation
		if v.IsTransient || v.Role == graph.Outcome || v.ByRow || isSampled {
			continue
		}
		var source *graph.Expr
		graph.Reach(func(e *graph.Expr) bool {
			if e.Variable != nil && e.Variable.IsTransient {
				source = e
			}
			return e.IsRandom && (e.Variable == nil || e.Variable.ByRow)
		}, v.Expressions()...)
		v.IsTransient = source != nil
		if v.IsTransient && v.Axis == nil && (v.Law != nil || !r.schema.IsSimulation) {
			fail(source.Errorf("%s has no draws of its own here, so %s cannot use one of its elements; "+
				`for the probabilities of states, include "states"`, fault.Quote(source.Variable.Name), fault.Quote(v.Name)))
		}
	}
}

// checkSmooths refuses a smooth function that has no place to vary along, or settings that vary.
func (r *resolver) checkSmooths() {
	const mostDimensions = 3
	for _, v := range r.model.Variables {
		if !v.IsSmooth() {
			continue
		}
		index, form := v.DefiningIndex(), v.Law.Form
		takesOne := form.Family == dist.SplineFamily || len(form.Arguments) > 2
		switch {
		case v.Role != graph.Parameter || index == nil || v.Clock != nil:
			fail(v.Errorf("%s is the prior of a function, which is written f[x] ~ %[1]s(…) and used as f[x], where x is a column", form.Name))
		case len(index) > mostDimensions || len(index) > 1 && takesOne:
			fail(v.Errorf("a GP takes at most %d columns, and a periodic one or a Spline takes one", mostDimensions))
		}
		for _, arg := range v.Law.Args {
			if arg.Shape != (graph.Shape{}) {
				fail(arg.Errorf("the arguments of %s must each be one number for the whole function", form.Name))
			}
		}
	}
}
