package design

import (
	"math"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// countCutpoints is one less than the greatest outcome that uses them.
func (d *Design) countCutpoints(axis *graph.Axis) int {
	cutpoints := axis.Members[slices.IndexFunc(axis.Members, func(v *graph.Variable) bool { return v.IsOrdered })]
	isCutpoints := func(e *graph.Expr) bool { return e.Kind == graph.Elements && e.Variable.Axis == axis }
	greatest := 0.0
	for _, v := range d.Model.With(graph.Outcome) {
		if !slices.ContainsFunc(v.Law.Expressions(), isCutpoints) {
			continue
		}
		for row, y := range d.Data.Values(v.Formula).Values {
			if y > graph.MaxCategories {
				fail(d.Data.ErrorInRow(v.Formula, row, "OrderedLogit takes categories from 1 to at most %d, not %s",
					graph.MaxCategories, fault.Number(y)))
			}
			if y > greatest {
				greatest = y
			}
		}
		if !d.Model.IsSimulation {
			d.checkForStrays(v)
		}
	}
	switch {
	case greatest >= 2:
	case d.Model.IsSimulation:
		fail(cutpoints.Errorf("the greatest outcome of OrderedLogit says how many cutpoints %s has, so even a simulation needs that column; "+
			"any values will do if the greatest is the number of categories", fault.Quote(cutpoints.Name)))
	default:
		fail(cutpoints.Errorf("OrderedLogit needs outcomes numbered from 1 up to at least 2, since the greatest says how many cutpoints %s has",
			fault.Quote(cutpoints.Name)))
	}
	return int(greatest) - 1
}

// checkForStrays refuses a category that lies far above the rest, as do the 9 and the 99 by which surveys mark "no answer". Few
// rows leave gaps by chance, so with those the gap must be wider than the scale below it.
func (d *Design) checkForStrays(v *graph.Variable) {
	const leastGap, manyRows = 3, 30 // a 9 beside ratings of 1 to 5 leaves a gap of 3
	values := d.Data.Values(v.Formula).Values
	seen := SortedPresent(values)
	categories := slices.Compact(slices.Clone(seen))
	for i := 1; i < len(categories); i++ {
		below, above := categories[i-1], categories[i]
		gap := above - below - 1
		rowsBelow, _ := slices.BinarySearch(seen, above)
		areFewAbove := 4*(len(seen)-rowsBelow) <= len(seen)
		if gap >= leastGap && (gap > below+leastGap || rowsBelow >= manyRows && areFewAbove && 2*gap > below) {
			fail(d.Data.ErrorInRow(v.Formula, slices.Index(values, above),
				"%s lies far above the categories up to %s, as a code for no answer would; "+
					"leave such cells empty, or number the categories without the gap", fault.Number(above), fault.Number(below)))
		}
	}
}

// SortedPresent is the values that are not missing, in order.
func SortedPresent(values []float64) []float64 {
	present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(present)
	return present
}
