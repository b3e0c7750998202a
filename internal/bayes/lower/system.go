package lower

import (
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ode"
)

// System gives differential equations as expressions of their states and of time, at each of so many positions of an environment.
// The caller adds the times.
func System(system *graph.System, env Environment, positions int) ode.Problem {
	r := running{
		Environment: env,
		system:      system,
		time:        ir.Placeholder(positions),
		values:      map[*graph.Variable]*ir.Expr{},
		changes:     map[*graph.Expr]bool{},
	}
	p := ode.Problem{Time: r.time, Subjects: positions}
	for _, v := range system.States {
		r.values[v] = ir.Placeholder(positions)
		p.States = append(p.States, r.values[v])
	}
	for _, v := range system.States {
		p.Rates = append(p.Rates, Expr(v.Formula, r))
		start := v.Starts[0]
		if r.isChanging(start.Formula) {
			bailout.Fail(start.Errorf("an initial value cannot depend on the time, or on a solution; give it a parameter of its own"))
		}
		p.Initial = append(p.Initial, start.Link.Undo(Expr(start.Formula, env)))
	}
	return p
}

// running is the environment of a rate, between the rows. What does not change with time is left to the environment round it.
type running struct {
	Environment
	system  *graph.System
	time    *ir.Expr
	values  map[*graph.Variable]*ir.Expr
	changes map[*graph.Expr]bool
}

func (r running) isChanging(e *graph.Expr) bool {
	changes, isKnown := r.changes[e]
	switch v := e.Variable; {
	case isKnown || e.IsStatistic():
	case e.Kind == graph.Column:
		changes = e.Name == r.system.Time.Name
	case v != nil && v.System != nil:
		changes = true
	case v != nil && v.Formula != nil && v.Axis == nil:
		changes = r.isChanging(v.Formula)
	default:
		changes = slices.ContainsFunc(e.Args, r.isChanging)
	}
	r.changes[e] = changes
	return changes
}

func (r running) Known(e *graph.Expr) *ir.Expr {
	switch {
	case !r.isChanging(e):
		return Expr(e, r.Environment)
	case e.Kind == graph.Column:
		return r.time
	}
	return nil
}

func (r running) Reference(e *graph.Expr) *ir.Expr {
	v := e.Variable
	if v.Axis != nil {
		bailout.Fail(e.Errorf("time runs on between the rows, so a rate cannot use it as an index; use ifelse or a formula of the time"))
	}
	if r.values[v] == nil {
		r.values[v] = v.Link.Undo(Expr(v.Formula, r))
	}
	return r.values[v]
}

func (r running) Choice(e *graph.Expr) *ir.Expr {
	return ir.Select.Of(Expr(e.Args[0], r), Expr(e.Args[1], r), Expr(e.Args[2], r))
}
