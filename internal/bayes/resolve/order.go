package resolve

import (
	"iter"
	"slices"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// order sorts the variables so that each comes after what it depends on, and refuses a cycle.
func (r *resolver) order() {
	r.model.Sorted = sorted(r.model.Variables, func(v *graph.Variable) iter.Seq[*graph.Expr] {
		if v.Role == graph.Outcome {
			return graph.Walk(v.Formula)
		}
		return graph.Walk(v.Expressions()...)
	})
	// Nor may an outcome predict itself, though a statistic of it may set a scale.
	predicted := sorted(r.model.With(graph.Outcome), func(v *graph.Variable) iter.Seq[*graph.Expr] {
		if v.Role == graph.Outcome {
			trials := ownTrials(v)
			isData := func(e *graph.Expr) bool { return slices.Contains(trials, e) }
			return graph.WalkRows(slices.DeleteFunc(slices.Clone(v.Law.Base().Args), isData)...)
		}
		return graph.WalkRows(v.Formula)
	})
	r.model.Outcomes = slices.DeleteFunc(predicted, func(v *graph.Variable) bool { return v.Role != graph.Outcome })
}

// sorted is a depth-first topological sort, given the expressions that each variable needs.
func sorted(variables []*graph.Variable, needs func(*graph.Variable) iter.Seq[*graph.Expr]) []*graph.Variable {
	var ordered, path []*graph.Variable
	isEntered, isDone := map[*graph.Variable]bool{}, map[*graph.Variable]bool{}
	var enter func(v *graph.Variable)
	enter = func(v *graph.Variable) {
		if isDone[v] {
			return
		}
		isEntered[v] = true
		path = append(path, v)
		for e := range needs(v) {
			if e.Variable == nil {
				continue
			}
			if isEntered[e.Variable] && !isDone[e.Variable] {
				fail(cycle(e, path[slices.Index(path, e.Variable):]))
			}
			enter(e.Variable)
		}
		isDone[v] = true
		path = path[:len(path)-1]
		ordered = append(ordered, v)
	}
	for _, v := range variables {
		enter(v)
	}
	return ordered
}

func cycle(closing *graph.Expr, path []*graph.Variable) error {
	var names []string
	for _, step := range path {
		names = append(names, step.Name)
	}
	steps := strings.Join(append(names, names[0]), " → ")
	return closing.Errorf("%s depends on itself, in the cycle %s", fault.Quote(names[0]), fault.Clip(steps))
}
