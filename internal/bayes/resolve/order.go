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
	m := r.model
	// Within a step nothing may depend on itself, but for the states of differential equations.
	if len(m.Clocks) > 0 {
		for _, v := range sorted(m.Variables, func(v *graph.Variable) []*graph.Expr { return uses(graph.WalkStep, valueOf(v), isState) }) {
			if v.IsRecursion() {
				v.Clock.Recursions = append(v.Clock.Recursions, v)
				v.Clock.NeedsOwnRows = true
			}
		}
	}
	// Across steps, a cycle must pass through something that has a start.
	m.Sorted = sorted(m.Variables, func(v *graph.Variable) []*graph.Expr { return uses(graph.Walk, valueOf(v), hasStart) })

	// Nor may an outcome predict itself, though a statistic of it may set a scale.
	predicted := sorted(m.With(graph.Outcome), func(v *graph.Variable) []*graph.Expr {
		if v.Role != graph.Outcome {
			return uses(graph.WalkStep, v.Definition(), isState)
		}
		trials := ownTrials(v)
		v.IsOwnTrials = trials != nil
		var args []*graph.Expr
		for _, l := range v.Law.Tree() {
			if l.Inners == nil {
				args = append(args, l.Args...)
			}
		}
		return uses(graph.WalkStep, slices.DeleteFunc(args, func(e *graph.Expr) bool { return slices.Contains(trials, e) }), isState)
	})
	m.Outcomes = slices.DeleteFunc(predicted, func(v *graph.Variable) bool { return v.Role != graph.Outcome })
}

// valueOf is what a variable's value depends on. An outcome's is known without its law.
func valueOf(v *graph.Variable) []*graph.Expr {
	if v.Role == graph.Outcome {
		return v.Definition()
	}
	return v.Expressions()
}

func hasStart(v *graph.Variable) bool {
	return v.Role != graph.Outcome && (v.Starts != nil || v.IsChain())
}

func lacksStart(v *graph.Variable) bool { return v.Role != graph.Outcome && v.Starts == nil }

func isState(v *graph.Variable) bool { return v.System != nil }

// uses lists the references that a walk finds, but for those to some variables.
func uses(walk func(...*graph.Expr) iter.Seq[*graph.Expr], roots []*graph.Expr, isLeftOut func(*graph.Variable) bool) (found []*graph.Expr) {
	for e := range walk(roots...) {
		if e.Variable != nil && !isLeftOut(e.Variable) {
			found = append(found, e)
		}
	}
	return found
}

// sorted is a depth-first topological sort, given the references that each variable needs.
func sorted(variables []*graph.Variable, needs func(*graph.Variable) []*graph.Expr) []*graph.Variable {
	var ordered, path []*graph.Variable
	isEntered, isDone := map[*graph.Variable]bool{}, map[*graph.Variable]bool{}
	var enter func(v *graph.Variable)
	enter = func(v *graph.Variable) {
		if isDone[v] {
			return
		}
		isEntered[v] = true
		path = append(path, v)
		for _, e := range needs(v) {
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
	for _, v := range path {
		for e := range graph.Walk(v.Definition()...) {
			if e.Kind == graph.Lag && slices.Contains(path, e.Args[0].Variable) && lacksStart(e.Args[0].Variable) {
				return e.Errorf("%s depends on its own past, so needs a statement for its first step, as in %s = 0",
					fault.Quote(e.Name), startOf(e.Args[0].Variable, 0))
			}
		}
	}
	steps := strings.Join(append(names, names[0]), " → ")
	return closing.Errorf("%s depends on itself, in the cycle %s", fault.Quote(names[0]), fault.Clip(steps))
}
