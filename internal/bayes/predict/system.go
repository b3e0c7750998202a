package predict

import (
	"slices"
	"strconv"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/bayes/ode"
	"bayesd/internal/budget"
)

// solution is that of a differential equation at this row's time. Each subject's is found once, for all its times and every draw.
func (r row) solution(v *graph.Variable) *ir.Expr {
	system, count := v.System, r.draws.Count()
	courses := r.courses(system)
	subject := int(courses.Subject[r.index])
	course := courses.Subjects[subject]
	all := r.once(element{system.States[0], strconv.Itoa(subject)}, func() *ir.Expr { return r.at(int(course.Row)).solve(system, course) })
	first := slices.Index(system.States, v)*count*len(course.Times) + int(courses.Place[r.index])
	values := make([]float64, count)
	for draw := range values {
		values[draw] = all.Values[first+draw*len(course.Times)]
	}
	return ir.Draws(values)
}

func (r row) courses(system *graph.System) *design.Courses {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	return r.rows.data.Courses(system)
}

// solve gives the values by state, then by draw, and then by time.
func (r row) solve(system *graph.System, course design.Course) *ir.Expr {
	copies := 3 + 2*len(system.States) // a linear system squares a matrix for each value
	ctx, count := r.rows.data.Context(), r.draws.Count()
	bailout.Check(budget.Spend(ctx, copies*8*len(system.States)*count*len(course.Times), "its predictions"))
	problem := lower.System(system, r, count)
	problem.Start = func(int) float64 { return course.Start }
	problem.Times = func(int) []float64 { return course.Times }
	solution, isLinear := ode.SolveLinear(problem)
	if !isLinear {
		solution, _ = ode.Solve(ctx, problem)
	}
	r.rows.data.CheckContext()
	var all []float64
	for _, state := range solution {
		all = append(all, state.Spread(count*len(course.Times)).Values...)
	}
	return ir.Draws(all)
}
