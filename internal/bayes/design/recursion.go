package design

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/bayes/ode"
	"bayesd/internal/bayes/scan"
	"bayesd/internal/fault"
)

// recur works out all of a clock's recursions together. Its state has all the rows of the first, then of the second, and so on.
func (f *Frame) recur(clock *graph.Clock) {
	steps := f.design.Data.Steps(clock)
	rows, members := len(steps.Step), clock.Recursions
	state := ir.Placeholder(rows * len(members))
	for k, v := range members {
		f.wholes[v] = state.Slice(k*rows, rows)
	}
	var pieces []scan.Piece
	for k, v := range members {
		for _, s := range f.byStart(v, nil) {
			formula, link := v.Formula, v.Link
			if start := v.StartAt(int(steps.Step[s.Row(0)])); start != nil {
				formula, link = start.Formula, start.Link
			}
			requireOneClock(v, formula)
			piece := scan.Piece{Value: link.Undo(s.Lower(formula))}
			for _, row := range s.Rows() {
				piece.Targets = append(piece.Targets, int32(k*rows)+row)
				piece.Rank = append(piece.Rank, int(steps.Step[row])*len(members)+k)
			}
			pieces = append(pieces, piece)
		}
	}
	result := scan.Of(state, pieces)
	for k, v := range members {
		f.wholes[v] = result.Slice(k*rows, rows)
	}
}

// requireOneClock refuses recursions on different clocks that feed each other, for which there is no one order.
func requireOneClock(v *graph.Variable, formula *graph.Expr) {
	graph.Reach(func(e *graph.Expr) bool {
		other := e.Variable
		isOnOtherClock := other != nil && other.IsRecursion() && other.Clock != v.Clock || e.Kind == graph.Lag && e.Clock != v.Clock
		isFedBack := func(member *graph.Variable) bool { return graph.Uses(member, e) }
		if isOnOtherClock && slices.ContainsFunc(v.Clock.Recursions, isFedBack) {
			fail(e.Errorf("%s goes by %s, so all that it depends on in turn must too", fault.Quote(v.Name), v.Clock.Key()))
		}
		return true
	}, formula)
}

// StepsOf is the step of each of a variable's rows, or of its elements if it has some.
func (d *Design) StepsOf(v *graph.Variable) []int32 {
	steps := d.Data.Steps(v.Clock).Step
	if v.Axis == nil {
		return steps
	}
	byElement := slices.Repeat([]int32{-1}, d.Size(v))
	for row, element := range d.codes[v.Axis][v.Clock.Key()] {
		byElement[element] = steps[row]
	}
	if stray := slices.Index(byElement, -1); stray >= 0 {
		fail(v.Errorf("%s is used with the label %s, which is no step of %s", fault.Quote(v.Name), fault.Quote(d.Labels(v)[stray]), v.Clock.Key()))
	}
	return byElement
}

// Paths are the elements of a chain, for each panel in the order of its steps.
func (d *Design) Paths(v *graph.Variable) (paths [][]int32) {
	for _, rows := range d.Data.Steps(v.Clock).Paths {
		paths = append(paths, Pick(d.codes[v.Axis][v.Clock.Key()], rows))
	}
	return paths
}

// byStart splits some of a variable's rows or elements, or all if they are nil, by the statement that holds there.
func (f *Frame) byStart(v *graph.Variable, picked []int32) (scopes []*Scope) {
	all := f.Scope(v, picked)
	if v.Starts == nil {
		return []*Scope{all}
	}
	steps := f.design.StepsOf(v)
	byStatement := make([][]int32, len(v.Starts)+1)
	for _, row := range all.Rows() {
		statement := min(int(steps[row]), len(v.Starts))
		byStatement[statement] = append(byStatement[statement], row)
	}
	for step, rows := range byStatement {
		if rows == nil {
			continue
		}
		s := all.at(rows)
		if start := v.StartAt(step); start != nil {
			s.law = start.Law
		}
		scopes = append(scopes, s)
	}
	return scopes
}

// Priors are the scopes of a variable's laws: one for each start, and one for the rest. Those of an outcome are of its imputed rows.
// A chain of states that has no start has none for its first step.
func (f *Frame) Priors(v *graph.Variable) []*Scope {
	if !v.IsChain() || v.Starts != nil || !graph.HasSteps(v.Law.Expressions()...) {
		return f.byStart(v, f.design.imputedRows[v])
	}
	steps := f.design.StepsOf(v)
	later := RowsWhere(len(steps), func(element int) bool { return steps[element] > 0 })
	if len(later) == 0 {
		return nil
	}
	return f.byStart(v, later)
}

// solve gives each state of a system its value in every row.
func (f *Frame) solve(system *graph.System) {
	data := f.design.Data
	courses := data.Courses(system)
	earliest, offsets, count := make([]int32, len(courses.Subjects)), make([]int32, len(courses.Subjects)), 0
	for i, course := range courses.Subjects {
		earliest[i], offsets[i] = course.Row, int32(count)
		count += len(course.Times)
	}
	problem := lower.System(system, f.InRows(system.States[0], earliest), len(earliest))
	problem.Start = func(subject int) float64 { return courses.Subjects[subject].Start }
	problem.Times = func(subject int) []float64 { return courses.Subjects[subject].Times }
	solution, isLinear := ode.SolveLinear(problem)
	if !isLinear {
		var solver *ode.Solver
		solution, solver = ode.Solve(data.ctx, problem)
		f.solvers[solver] = system
	}
	places := Pick(offsets, courses.Subject)
	for row := range places {
		places[row] += courses.Place[row]
	}
	for k, v := range system.States {
		f.wholes[v] = solution[k].Gather(places)
	}
}
