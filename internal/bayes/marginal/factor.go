package marginal

import (
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// factor is a log density at some positions, for each combination of the states of the unknowns that it reads.
type factor struct {
	combinations
	table []*ir.Expr // by place
	size  int
	// elementsOf gives the element of an unknown at each position.
	elementsOf func(*graph.Variable) []int32
	// isOfEachLaterStep means that it has one position for each step of a chain but the first.
	isOfEachLaterStep bool
	outcomes          []*graph.Variable // whose likelihood is in it
}

// newFactor has room for its table. The variable is the one to blame if that is too large.
func (s *summer) newFactor(v *graph.Variable, readings []design.Reading, size int) *factor {
	c := s.combine(v, readings)
	return &factor{combinations: c, table: make([]*ir.Expr, c.total), size: size}
}

func (f *factor) at(states map[design.Reading]int) *ir.Expr { return f.table[f.placeOf(states)] }

func readingsOf(d *design.Design, v *graph.Variable) []design.Reading {
	var roots []*graph.Expr
	for _, l := range v.Laws() {
		roots = append(roots, l.Expressions()...)
	}
	return d.Readings(roots...)
}

// addStatements makes factors of the laws that the package Covers.
func (s *summer) addStatements() {
	for _, v := range s.design.Model.Variables {
		if !Covers(s.design, v) {
			continue
		}
		s.checkReadings(v)
		switch {
		case s.design.IsSummedOut(v):
			s.addUnknown(v)
		case v.Role == graph.Outcome:
			s.addOutcome(v)
		default:
			s.addParameter(v)
		}
	}
}

// checkReadings refuses a statement in which one row would read several of an unknown's elements.
func (s *summer) checkReadings(v *graph.Variable) {
	for _, reading := range readingsOf(s.design, v) {
		unknown := reading.Variable
		if reading.Lag > 0 && !unknown.IsChain() {
			bailout.Fail(v.Law.Errorf("%s is no chain of steps, so cannot stand within a lag; lag the data alone, and write %s beside that",
				fault.Quote(unknown.Name), fault.Clip(unknown.Name)))
		}
		if reading.Lag > 1 {
			bailout.Fail(v.Law.Errorf("a discrete unknown can be lagged by one step only, and %s is by more; give it a state for each pair of steps",
				fault.Quote(unknown.Name)))
		}
		if !IsLone(unknown) && v.Law.Within(dist.WeightedForm) != nil {
			bailout.Fail(v.Law.Errorf("a weight would count the row's state %s only once; write Weighted(Mixture(…), w)", fault.Quote(unknown.Name)))
		}
	}
	graph.Reach(func(e *graph.Expr) bool {
		switch other := e.Variable; {
		case other == nil:
		case other.Role == graph.Unknown && e.Args != nil && graph.IndexKey(e.Args) != graph.IndexKey(other.DefiningIndex()):
			bailout.Fail(e.Errorf("%s is used with another index too, which tangles its elements so that the sum over them would grow "+
				"exponentially; use one index for it everywhere", fault.Quote(other.Name)))
		case other.Role == graph.Derived && other.Starts != nil:
			if readings := s.design.Readings(e); slices.ContainsFunc(readings, func(r design.Reading) bool { return !IsLone(r.Variable) }) {
				bailout.Fail(e.Errorf("%s carries %s on from row to row, so the sum over its states would grow exponentially",
					fault.Quote(other.Name), fault.Quote(readings[0].Variable.Name)))
			}
		}
		return true
	}, v.Expressions()...)
}

// add lowers a log density at the positions of a scope, in each combination of the states that its law reads, and of any more.
func (s *summer) add(scope *design.Scope, more []design.Reading, logDensity func(*design.Frame, map[design.Reading]*ir.Expr) *ir.Expr) *factor {
	f := s.newFactor(scope.Owner, append(s.design.Readings(scope.Written().Expressions()...), more...), scope.Size)
	checkCells(scope.Owner, f)
	f.elementsOf = scope.ElementsOf
	for i := range f.table {
		values := map[design.Reading]*ir.Expr{}
		for reading, k := range f.statesAt(i) {
			values[reading] = ir.Number(s.design.States(reading.Variable).At(k))
		}
		f.table[i] = logDensity(s.frame.Given(values), values)
	}
	s.factors = append(s.factors, f)
	return f
}

// checkCells refuses, before the work is done, many states that each take all of many rows.
func checkCells(v *graph.Variable, f *factor) {
	const mostCells = 10_000_000 // in every gradient, of which a fit takes over 10,000
	if f.total > graph.MaxCategories && f.total*f.size > mostCells {
		const wording = "each of %s would be worked out for each of %d values of discrete unknowns, which is too many; allow fewer values, " +
			"make the unknown continuous, or only compare it with one column, as in ifelse(t < change, a, b)"
		bailout.Fail(v.Law.Errorf(wording, fault.Count(f.size, "row"), f.total).WithKind(fault.TooLarge))
	}
}

func (s *summer) addOutcome(v *graph.Variable) {
	for _, block := range s.frame.Blocks(v) {
		logLikelihood := func(frame *design.Frame, _ map[design.Reading]*ir.Expr) *ir.Expr {
			d := block.In(frame).Law()
			return d.LogLikelihood(block.In(frame).CheckedValues(d))
		}
		if !s.takesShortCuts || !s.addThresholds(block, logLikelihood) {
			s.add(block.Scope, nil, logLikelihood).outcomes = []*graph.Variable{v}
		}
	}
	if s.design.ImputedRows(v) != nil {
		s.addParameter(v)
	}
}

func (s *summer) addParameter(v *graph.Variable) {
	for _, scope := range s.frame.Priors(v) {
		s.add(scope, nil, func(frame *design.Frame, _ map[design.Reading]*ir.Expr) *ir.Expr {
			return scope.In(frame).Law().LogLikelihood(scope.In(frame).Own())
		})
	}
}

func (s *summer) addUnknown(v *graph.Variable) {
	own := design.Reading{Variable: v}
	states := s.design.States(v)
	for _, scope := range s.frame.Priors(v) {
		f := s.add(scope, []design.Reading{own}, func(frame *design.Frame, values map[design.Reading]*ir.Expr) *ir.Expr {
			return scope.In(frame).Law().LogLikelihood(values[own]).Add(s.agreement(v, values[own]))
		})
		f.isOfEachLaterStep = v.IsChain() && len(v.Starts) <= 1 && slices.Contains(f.readings, design.Reading{Variable: v, Lag: 1})
	}
	if v.Role == graph.Outcome {
		for _, block := range s.frame.Blocks(v) {
			if readingsOf(s.design, v) == nil {
				block.CheckedValues(block.Law())
			}
		}
	}
	if v.IsChain() && v.Starts == nil && graph.HasSteps(v.Law.Expressions()...) { // it starts in each state alike
		f := s.newFactor(v, []design.Reading{own}, len(s.design.Paths(v)))
		for k := range f.table {
			f.table[k] = ir.Number(-math.Log(float64(states.Count)))
		}
		f.elementsOf = func(*graph.Variable) (firsts []int32) {
			for _, path := range s.design.Paths(v) {
				firsts = append(firsts, path[0])
			}
			return firsts
		}
		s.factors = append(s.factors, f)
	}
}

// agreement is −∞ in the rows where an outcome was seen to be in another state, and otherwise 0.
func (s *summer) agreement(v *graph.Variable, state *ir.Expr) *ir.Expr {
	if v.Role != graph.Outcome {
		return ir.Number(0)
	}
	return ir.Zip(s.design.SeenStates(v), state, func(seen, state float64) float64 {
		if seen == state || math.IsNaN(seen) {
			return 0
		}
		return math.Inf(-1)
	})
}
