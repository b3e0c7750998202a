package marginal

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
)

// A change point has about as many states as there are rows, so lowering every row in every state would take their square. If it
// is only ever compared with one column, a row's likelihood has just three values: for a state below the row's, equal to it, and above.
// Change points in given states cut that column's range into a few stretches, within each of which all the rows are on the same sides.

// sides says, for each change point, whether it is below a row's value (−1), equal to it (0) or above (1).
type sides [mostThresholds]int8

const mostThresholds = 6

// thresholds are change points along one column. Their states cut its range into bins: the values below the first, those equal to
// it, those between it and the next, and so on.
type thresholds struct {
	combinations
	states []design.States
	cuts   []float64
}

// addThresholds reports whether it could add a factor in that way.
func (s *summer) addThresholds(block design.Block, logLikelihood func(*design.Frame, map[design.Reading]*ir.Expr) *ir.Expr) bool {
	roots := block.Written().Expressions()
	readings := s.design.Readings(roots...)
	compared := comparedWithAll(readings, roots)
	if compared == nil || len(readings) > mostThresholds || !s.design.Data.IsPresentThroughout(compared) {
		return false
	}
	t := s.newThresholds(block.Owner, readings)
	if float64(t.total) <= math.Pow(3, float64(len(readings))) { // it would lower the rows no less often
		return false
	}
	x := s.design.Data.Values(compared)
	bins := make([]int32, block.Size)
	for i := range bins {
		bins[i] = int32(t.binOf(x.At(block.Row(i))))
	}
	totals := ir.Number(0)
	for _, group := range t.stretchesBySides() {
		states := map[design.Reading]*ir.Expr{}
		for j, reading := range readings {
			states[reading] = x.Plus(float64(group.sides[j]))
		}
		byBin := logLikelihood(s.frame.Given(states), nil).Scatter(bins, t.bins()).Spread(t.bins()).Whole()
		totals = totals.Add(sumStretches(byBin, group.stretches).Scatter(group.places, t.total))
	}
	s.loneFactors = append(s.loneFactors, loneFactor{t.combinations, totals.Spread(t.total).Whole()})
	return true
}

func (s *summer) newThresholds(outcome *graph.Variable, readings []design.Reading) thresholds {
	t := thresholds{combinations: s.combine(outcome, readings)}
	for _, reading := range readings {
		states := s.design.States(reading.Variable)
		t.states = append(t.states, states)
		for k := range states.Count {
			t.cuts = append(t.cuts, states.At(k))
		}
	}
	slices.Sort(t.cuts)
	t.cuts = slices.Compact(t.cuts)
	return t
}

func (t thresholds) bins() int { return 2*len(t.cuts) + 1 }

func (t thresholds) binOf(x float64) int {
	below, isCut := slices.BinarySearch(t.cuts, x)
	if isCut {
		return 2*below + 1
	}
	return 2 * below
}

// stretchGroup is the stretches of bins that are on the same sides, each with the place of its combination of states.
type stretchGroup struct {
	sides     sides
	stretches []stretch
	places    []int32
}

func (t thresholds) stretchesBySides() (groups []*stretchGroup) {
	groupOf := map[sides]*stretchGroup{}
	for place := range t.total {
		var own []int // each change point's bin
		ends := []int{0, t.bins()}
		states := t.statesAt(place)
		for j, reading := range t.readings {
			bin := t.binOf(t.states[j].At(states[reading]))
			own, ends = append(own, bin), append(ends, bin, bin+1)
		}
		slices.Sort(ends)
		ends = slices.Compact(ends)
		for k, from := range ends[:len(ends)-1] {
			var key sides
			for j, bin := range own {
				key[j] = int8(cmp.Compare(bin, from))
			}
			if groupOf[key] == nil {
				groupOf[key] = &stretchGroup{sides: key}
				groups = append(groups, groupOf[key])
			}
			group := groupOf[key]
			group.stretches = append(group.stretches, stretch{from, ends[k+1]})
			group.places = append(group.places, int32(place))
		}
	}
	return groups
}

// comparedWithAll is nil unless the unknowns are all lone, and are all compared with the same expression of data and nothing else.
func comparedWithAll(readings []design.Reading, roots []*graph.Expr) (compared *graph.Expr) {
	for _, reading := range readings {
		own := comparedWith(reading.Variable, roots)
		if !IsLone(reading.Variable) || own == nil || compared != nil && own.Text() != compared.Text() {
			return nil
		}
		compared = own
	}
	return compared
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
