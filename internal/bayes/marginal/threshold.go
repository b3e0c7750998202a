package marginal

import (
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
)

// A change point has about as many states as there are rows, so lowering every row in every state would take their square. If it
// is only ever compared with one column, a row's likelihood has at most three values: for a state below the row's, equal to it, and
// above. Change points in given states cut that column's range into a few stretches, within each of which all the rows are on the
// same sides.

// sides says, for each change point, whether it counts as below a row's value (−1), equal to it (0) or above (1).
type sides [mostThresholds]int8

const mostThresholds = 6

// threshold is how a change point is used.
type threshold struct {
	states   design.States
	compared *graph.Expr
	// These say whether any comparison tells a state that equals the row's value from one below it, and from one above.
	partsBelow, partsAbove bool
}

// thresholds are change points along one column. Their states cut its range into bins: the values below the first, those equal to
// it, those between it and the next, and so on.
type thresholds struct {
	combinations
	each []threshold
	cuts []float64
}

// addThresholds reports whether it could add a factor in that way.
func (s *summer) addThresholds(block design.Block, logLikelihood func(*design.Frame, map[design.Reading]*ir.Expr) *ir.Expr) bool {
	t := s.thresholdsOf(block)
	if t == nil {
		return false
	}
	x := s.design.Data.Values(t.each[0].compared)
	bins := make([]int32, block.Size)
	for i := range bins {
		bins[i] = t.binOf(x.At(block.Row(i)))
	}
	groups, stretches := t.stretchesBySides()
	var columns []*ir.Expr
	for _, group := range groups {
		states := map[design.Reading]*ir.Expr{}
		for j, reading := range t.readings {
			states[reading] = x.Plus(float64(group[j]))
		}
		columns = append(columns, logLikelihood(s.frame.Given(states), nil).Scatter(bins, t.bins()).Spread(t.bins()))
	}
	s.loneFactors = append(s.loneFactors, loneFactor{t.combinations, sumStretches(columns, stretches, t.total)})
	return true
}

// thresholdsOf is nil unless all the unknowns of some rows are change points along the same column.
func (s *summer) thresholdsOf(block design.Block) *thresholds {
	roots := block.Written().Expressions()
	readings := s.design.Readings(roots...)
	if len(readings) == 0 || len(readings) > mostThresholds {
		return nil
	}
	t := &thresholds{}
	for _, reading := range readings {
		own := thresholdIn(reading.Variable, roots)
		if !IsLone(reading.Variable) || own.compared == nil || t.each != nil && own.compared.Text() != t.each[0].compared.Text() {
			return nil
		}
		own.states = s.design.States(reading.Variable)
		t.each = append(t.each, own)
		for k := range own.states.Count {
			t.cuts = append(t.cuts, own.states.At(k))
		}
	}
	slices.Sort(t.cuts)
	t.cuts, t.combinations = slices.Compact(t.cuts), s.combine(block.Owner, readings)
	savesWork := float64(t.total) > math.Pow(3, float64(len(readings)))
	if !savesWork || !s.design.Data.IsPresentThroughout(t.each[0].compared) {
		return nil
	}
	return t
}

func (t *thresholds) bins() int { return 2*len(t.cuts) + 1 }

func (t *thresholds) binOf(x float64) int32 {
	below, isCut := slices.BinarySearch(t.cuts, x)
	if isCut {
		return int32(2*below + 1)
	}
	return int32(2 * below)
}

// stretchesBySides lists the sides that occur, and for each its stretches of bins, placed by their combinations of states.
func (t *thresholds) stretchesBySides() (groups []sides, stretches [][]stretch) {
	for place := range t.total {
		var own []int32 // each change point's bin
		ends := []int32{0, int32(t.bins())}
		states := t.statesAt(place)
		for j, point := range t.each {
			bin := t.binOf(point.states.At(states[t.readings[j]]))
			own = append(own, bin)
			if point.partsAbove {
				ends = append(ends, bin)
			}
			if point.partsBelow {
				ends = append(ends, bin+1)
			}
		}
		slices.Sort(ends)
		ends = slices.Compact(ends)
		for k, from := range ends[:len(ends)-1] {
			var group sides
			for j, point := range t.each {
				group[j] = point.side(own[j], from)
			}
			if !slices.Contains(groups, group) {
				groups, stretches = append(groups, group), append(stretches, nil)
			}
			i := slices.Index(groups, group)
			stretches[i] = append(stretches[i], stretch{from, ends[k+1], int32(place)})
		}
	}
	return groups, stretches
}

// side is that of a state in one bin from the rows in another.
func (t threshold) side(state, rows int32) int8 {
	switch {
	case state < rows || state == rows && !t.partsBelow:
		return -1
	case state > rows || !t.partsAbove:
		return 1
	}
	return 0
}

// thresholdIn has nothing compared unless v is compared with one expression of data, and is used in no other way.
func thresholdIn(v *graph.Variable, roots []*graph.Expr) (t threshold) {
	isUsedOtherwise := false
	graph.Reach(func(e *graph.Expr) bool {
		other := e.Variable
		isSharedByRows := other != nil && other.Formula != nil && (other.Axis != nil || other.Starts != nil)
		isUsedOtherwise = isUsedOtherwise || other == v || (isSharedByRows || e.Kind == graph.Lag) && graph.Uses(v, e)
		if !e.IsComparison() {
			return true
		}
		for k, side := range e.Args {
			data := e.Args[1-k]
			if side.Variable != v || data.IsRandom || !data.ByRow || t.compared != nil && data.Text() != t.compared.Text() {
				continue
			}
			partsBelow := e.Calls("<", ">=") == (k == 0) // as v < x does
			t.compared = data
			t.partsBelow = t.partsBelow || partsBelow || e.IsEquality()
			t.partsAbove = t.partsAbove || !partsBelow || e.IsEquality()
			return false
		}
		return true
	}, roots...)
	if isUsedOtherwise {
		return threshold{}
	}
	return t
}
