package marginal

import (
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// combinations gives a place to each combination of some unknowns' states, with the first's changing fastest.
type combinations struct {
	readings []design.Reading
	counts   []int // of each one's states
	total    int
}

// combine refuses too many. The variable is the one to blame.
func (s *summer) combine(v *graph.Variable, readings []design.Reading) combinations {
	c := combinations{readings: readings, total: 1}
	var names []string
	for _, reading := range readings {
		count := s.design.States(reading.Variable).Count
		c.counts = append(c.counts, count)
		c.total *= count
		if name := fault.Quote(reading.Variable.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
		if c.total > design.MaxStates {
			const wording = "summing over %s takes more than %d combinations of values, which are tangled; " +
				"allow fewer values, or make an unknown continuous"
			bailout.Fail(v.Errorf(wording, fault.List(names, "and"), design.MaxStates))
		}
	}
	const bytesPerEntry = 2000 // of the expressions that it is made of, but for their columns
	bailout.Check(budget.Spend(s.design.Data.Context(), bytesPerEntry*c.total, "its discrete unknowns"))
	return c
}

func (c combinations) reads(v *graph.Variable) bool {
	return slices.ContainsFunc(c.readings, func(r design.Reading) bool { return r.Variable == v })
}

// statesAt are those of a place, each counted from 0.
func (c combinations) statesAt(place int) map[design.Reading]int {
	states := map[design.Reading]int{}
	for i, reading := range c.readings {
		states[reading] = place % c.counts[i]
		place /= c.counts[i]
	}
	return states
}

func (c combinations) placeOf(states map[design.Reading]int) (place int) {
	for i, reading := range slices.Backward(c.readings) {
		place = place*c.counts[i] + states[reading]
	}
	return place
}
