package resolve

import "bayesd/internal/bayes/graph"

// guessOutcomes says, where there are no data to, which names left of ~ are observed.
func (r *resolver) guessOutcomes() {
	hasColumn := finder(func(e *graph.Expr) bool { return e.Kind == graph.Column })
	hasUnknown := finder(func(e *graph.Expr) bool { return e.Variable != nil && e.Variable.Law != nil })
	isSummarised := r.argumentsOfStatistics()
	for _, v := range r.model.With(graph.Parameter) {
		args := v.Law.Base().Args
		isObserved := isSummarised[v] && v.Axis == nil
		if !isObserved && v.IndexNames == nil && hasUnknown(args...) {
			isRegression := v.Axis == nil && hasColumn(args[0]) && hasUnknown(args[0])
			isObserved = isRegression || !r.isMentioned[v.Name] || v.Law.Family().Discrete
		}
		if isObserved {
			v.Role, v.Formula = graph.Outcome, r.column(v.Name, v.Pos)
		}
	}
}

// argumentsOfStatistics holds the x of each standardize(x) and the like, which only a column can be.
func (r *resolver) argumentsOfStatistics() map[*graph.Variable]bool {
	found := map[*graph.Variable]bool{}
	for _, v := range r.model.Variables {
		for e := range graph.Walk(v.Expressions()...) {
			if e.Kind == graph.Call && e.Function.Learns != nil && e.Args[0].Variable != nil {
				found[e.Args[0].Variable] = true
			}
		}
	}
	return found
}

// finder returns a search of expressions, and of the formulas that they name, which enters each formula once over all its calls.
func finder(matches func(*graph.Expr) bool) func(...*graph.Expr) bool {
	found := map[*graph.Variable]bool{}
	var search func(...*graph.Expr) bool
	search = func(roots ...*graph.Expr) bool {
		for e := range graph.WalkRows(roots...) {
			if _, isEntered := found[e.Variable]; e.Variable != nil && !isEntered {
				found[e.Variable] = false // a cycle is refused later
				found[e.Variable] = search(e.Variable.Formula)
			}
			if matches(e) || found[e.Variable] {
				return true
			}
		}
		return false
	}
	return search
}
