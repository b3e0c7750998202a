package curve

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
)

// What an outcome reads decides which plots suit it.

// variablesOf lists those of some kind on which an outcome's distribution depends.
func variablesOf(outcome *graph.Variable, isWanted func(*graph.Variable) bool) (found []*graph.Variable) {
	graph.Reach(func(e *graph.Expr) bool {
		if v := e.Variable; v != nil && isWanted(v) && !slices.Contains(found, v) {
			found = append(found, v)
		}
		return !e.IsStatistic()
	}, inputsOf(outcome.Law.Marginal())...)
	return found
}

// inputsOf are those of a law, and of the discrete unknowns over which it is averaged.
func inputsOf(l *graph.Law) []*graph.Expr {
	inputs := l.Inputs()
	for _, e := range predict.Unknowns(l) {
		inputs = append(inputs, e.Variable.Law.Inputs()...)
	}
	return inputs
}

// clockOf is that of a lag, a recursion or a hidden chain on which an outcome depends, or nil.
func clockOf(outcome *graph.Variable) (clock *graph.Clock) {
	graph.Reach(func(e *graph.Expr) bool {
		switch v := e.Variable; {
		case clock != nil:
		case e.Kind == graph.Lag:
			clock = e.Clock
		case v != nil && (v.IsRecursion() || v.IsChain()):
			clock = v.Clock
		}
		return clock == nil && !e.IsStatistic()
	}, inputsOf(outcome.Law)...)
	return clock
}

func isSolution(v *graph.Variable) bool { return v.System != nil }

// isContinuous holds for a smooth function, and for a formula that has an element for each of its points.
func isContinuous(v *graph.Variable) bool {
	return v.IsSmooth() || v.Role == graph.Derived && v.Axis != nil && slices.ContainsFunc(v.Axis.Members, (*graph.Variable).IsSmooth)
}

// isFlexible holds for what can bend often, and is costly to evaluate at new points.
func isFlexible(v *graph.Variable) bool { return v.IsSmooth() || isSolution(v) }

// combinations is about the most over which any row is averaged.
func combinations(d *design.Design) int {
	count := 1
	for _, v := range d.Model.With(graph.Unknown) {
		if v.IsGrouped() && !v.IsChain() {
			count = min(count*d.States(v).Count, predict.MaxCombinations)
		}
	}
	return count
}
