package resolve

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// derivative takes the left side d(x)/d(t) apart. Both are nil for any other.
func derivative(s *syntax.Statement) (state syntax.Expr, time *syntax.Name) {
	quotient, isBinary := s.Left.(*syntax.Binary)
	if !isBinary || quotient.Op != "/" {
		return nil, nil
	}
	above, below := listed(quotient.X, graph.Differential), listed(quotient.Y, graph.Differential)
	if len(above) != 1 || len(below) != 1 {
		return nil, nil
	}
	time, isName := below[0].(*syntax.Name)
	if !isName || s.Random {
		fail(quotient.Errorf("a differential equation is written d(x)/d(t) = …, where t is a column"))
	}
	return above[0], time
}

// resolveSystems puts the states that use one another in one system.
func (r *resolver) resolveSystems() {
	for _, v := range r.model.Variables {
		if !r.hasDerivative[v.Name] {
			continue
		}
		r.current = v
		if v.Starts == nil || v.Role != graph.Derived {
			fail(v.Errorf("%s needs an initial value, as in %[1]s[first] = x0, or %[1]s[0] = x0 for a given time; "+
				"to observe it, give the outcome another name", fault.Clip(v.Name)))
		}
		v.System = r.systemOf(v)
	}
	for _, v := range r.model.Variables {
		if v.System == nil {
			continue
		}
		graph.Reach(func(e *graph.Expr) bool {
			if other := e.Variable; other != nil && other.System != nil {
				joinSystems(v, other)
				return false
			}
			return true
		}, v.Formula)
	}
	for _, v := range r.model.Variables {
		if v.System != nil && !slices.Contains(r.model.Systems, v.System) {
			r.model.Systems = append(r.model.Systems, v.System)
		}
	}
}

// systemOf has v as its only state.
func (r *resolver) systemOf(v *graph.Variable) *graph.System {
	index := v.Starts[0].Index
	subject, from := index[:len(index)-1], index[len(index)-1]
	system := &graph.System{States: []*graph.Variable{v}, Time: r.expr(r.mainLeft(v).time), Subject: r.exprs(subject)}
	if system.Time.Kind != graph.Column || !system.Time.ByRow {
		fail(system.Time.Errorf("the time of a differential equation must be a column of the data, with a value in each row"))
	}
	if !r.isFirst(from) {
		system.From = r.expr(from)
		if !graph.IsLiteralIndex([]*graph.Expr{system.From}) && system.From.Kind != graph.Column {
			fail(system.From.Errorf("an initial value is at first, at a number or a quoted date, or at a time that the data give"))
		}
	}
	return system
}

func joinSystems(v, other *graph.Variable) {
	kept, joined := v.System, other.System
	if kept == joined {
		return
	}
	describe := func(s *graph.System) string {
		from := firstStep
		if s.From != nil {
			from = s.From.Text()
		}
		return s.Time.Text() + "\n" + from
	}
	hasOtherSubjects := len(kept.Subject) > 0 && len(joined.Subject) > 0 && graph.IndexKey(kept.Subject) != graph.IndexKey(joined.Subject)
	if describe(kept) != describe(joined) || hasOtherSubjects {
		fail(other.Starts[0].Errorf("%s and %s are solved together, so need the same time, and initial values with the same index",
			fault.Quote(v.Name), fault.Quote(other.Name)))
	}
	if len(kept.Subject) == 0 {
		kept.Subject = joined.Subject
	}
	kept.States = append(kept.States, joined.States...)
	for _, state := range joined.States {
		state.System = kept
	}
}

// checkIndexOfState allows x[t], x[subject] and x[subject, t], which all mean x in this row.
func (r *resolver) checkIndexOfState(v *graph.Variable, e *syntax.Index) {
	allowed := []string{graph.RowIndex, r.canonical(r.mainLeft(v).time)}
	for _, start := range v.Starts {
		allowed = append(allowed, r.indexNames(start.Index[:len(start.Index)-1])...)
	}
	for _, name := range r.indexNames(e.Indexes) {
		if !slices.Contains(allowed, name) {
			fail(e.Errorf("%s is the solution at each row's time, so takes no such index; for another time, predict a row that has it",
				fault.Quote(v.Name)))
		}
	}
}
