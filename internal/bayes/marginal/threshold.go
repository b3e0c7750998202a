package marginal

import (
	"math"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/scan"
)

// A change point has about as many states as there are rows, so lowering every row in every state would take their square. If it
// is only ever compared with one column, a row's likelihood has just three values: for a state below the row's, equal to it, and above.
// The total in each state is then two running sums and a term.

// addThreshold reports whether it could add a factor in that way.
func (s *summer) addThreshold(block design.Block, logLikelihood func(*design.Frame, map[design.Reading]*ir.Expr) *ir.Expr) bool {
	const fewestStates = 4 // the short cut lowers three times
	roots := block.Written().Expressions()
	readings := s.design.Readings(roots...)
	if len(readings) != 1 || !IsLone(readings[0].Variable) || s.design.States(readings[0].Variable).Count < fewestStates {
		return false
	}
	v := readings[0].Variable
	compared := comparedWith(v, roots)
	if compared == nil || !s.design.Data.IsPresentThroughout(compared) {
		return false
	}
	x, states := s.design.Data.Values(compared), s.design.States(v)
	given := func(offset float64) *ir.Expr {
		return logLikelihood(s.frame.Given(map[design.Reading]*ir.Expr{readings[0]: x.Plus(offset)}), nil)
	}

	count := states.Count
	lastBelow, equal, firstAbove := make([]int32, block.Size), make([]int32, block.Size), make([]int32, block.Size)
	for i := range block.Size {
		place := x.At(block.Row(i)) - states.Lowest
		statesBelow := int32(min(max(math.Ceil(place), 0), float64(count)))
		lastBelow[i] = int32(count) - statesBelow // counted from the end
		equal[i], firstAbove[i] = int32(count), statesBelow
		if place == float64(statesBelow) && int(statesBelow) < count {
			equal[i], firstAbove[i] = statesBelow, statesBelow+1
		}
	}
	// Each has a last element for the rows to which it never applies.
	below := scan.Cumulative(given(-1).Scatter(lastBelow, count+1).Spread(count + 1))
	above := scan.Cumulative(given(1).Scatter(firstAbove, count+1).Spread(count + 1))
	reversed := make([]int32, count)
	for k := range reversed {
		reversed[k] = int32(count - 1 - k)
	}
	totals := below.Gather(reversed).Add(given(0).Scatter(equal, count+1).Add(above).Slice(0, count)).Whole()

	f := s.newFactor(v, readings, 1)
	f.elementsOf = func(*graph.Variable) []int32 { return []int32{0} }
	for k := range f.table {
		f.table[k] = totals.Slice(k, 1)
	}
	s.factors = append(s.factors, f)
	return true
}

// comparedWith is the one expression of data with which v is compared, if it is used in no other way. Otherwise it is nil.
func comparedWith(v *graph.Variable, roots []*graph.Expr) (compared *graph.Expr) {
	isUsedOtherwise := false
	graph.Reach(func(e *graph.Expr) bool {
		other := e.Variable
		isSharedByRows := other != nil && other.Formula != nil && (other.Axis != nil || other.Starts != nil)
		isUsedOtherwise = isUsedOtherwise || other == v || (isSharedByRows || e.Kind == graph.Lag) && graph.Uses(v, e)
		if !e.IsComparison() {
			return true
		}
		for k, side := range e.Args {
			if data := e.Args[1-k]; side.Variable == v && !data.IsRandom && data.ByRow && (compared == nil || data.Text() == compared.Text()) {
				compared = data
				return false
			}
		}
		return true
	}, roots...)
	if isUsedOtherwise {
		return nil
	}
	return compared
}
