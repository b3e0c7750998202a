package design

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ode"
)

// Frame says what each parameter is, as an expression of some program's inputs. Its scopes then lower the model's statements to
// expressions of those inputs. The methods of both may bail out.
type Frame struct {
	design *Design
	// wholes holds every element of each parameter, and of each formula met so far that does not vary by row. It holds every row of
	// a recursion, and of the solution of a differential equation.
	wholes map[*graph.Variable]*ir.Expr
	// A frame in which discrete unknowns are in given states has a parent, for all that does not depend on them.
	parent  *Frame
	states  map[Reading]*ir.Expr
	solvers map[*ode.Solver]*graph.System
}

// NewFrame has no parameters yet.
func (d *Design) NewFrame() *Frame {
	return &Frame{design: d, wholes: map[*graph.Variable]*ir.Expr{}, solvers: map[*ode.Solver]*graph.System{}}
}

// Given is the frame with discrete unknowns in some states. Each is one number, or has one for every row.
func (f *Frame) Given(states map[Reading]*ir.Expr) *Frame {
	return &Frame{design: f.design, wholes: map[*graph.Variable]*ir.Expr{}, parent: f, states: states, solvers: f.solvers}
}

// Set gives a parameter its elements, or an outcome its imputed values. It must come before they are used.
func (f *Frame) Set(v *graph.Variable, whole *ir.Expr) { f.wholes[v] = whole }

// Whole is every element of a variable that does not vary by row, or every row of one that has starts.
func (f *Frame) Whole(v *graph.Variable) *ir.Expr {
	switch {
	case f.wholes[v] != nil:
	case f.parent != nil && (v.Law != nil || f.design.Readings(togetherWith(v)...) == nil):
		f.wholes[v] = f.parent.Whole(v)
	case v.System != nil:
		f.solve(v.System)
	case v.IsRecursion():
		f.recur(v.Clock)
	default:
		f.wholes[v] = v.Link.Undo(f.Scope(v, nil).Lower(v.Formula))
	}
	return f.wholes[v]
}

// Strains counts the solves of a system, in all evaluations of this frame's expressions, that came near the limit on their steps.
func (f *Frame) Strains(system *graph.System) (count int) {
	for solver, solved := range f.solvers {
		if solved == system {
			count += solver.Strains()
		}
	}
	return count
}

// Solvers are those of all the systems that this frame's expressions solve by steps.
func (f *Frame) Solvers() []*ode.Solver { return slices.Collect(maps.Keys(f.solvers)) }

// GivenUp is a system that the solver has failed on in some evaluation of this frame's expressions, or nil.
func (f *Frame) GivenUp() *graph.System {
	for _, system := range f.design.Model.Systems {
		for solver, solved := range f.solvers {
			if solved == system && solver.Failures() > 0 {
				return system
			}
		}
	}
	return nil
}
