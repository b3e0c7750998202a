package pool

import (
	"math"
	"slices"
)

// What keeps happening is no incident, however far out of line it is: a weekend, a nightly job, a burst every few
// hours.

// cycles are the periods in a week of days, a day and a week of hours, and an hour of minutes.
var cycles = []int{7, 24, 7 * 24, 60}

// seasonal reports whether most periods at a candidate's point of some cycle, and at least one other, lie out on its
// side. sides is 1 or −1 for each period that is a candidate, and otherwise 0.
func seasonal(sides []int, place int) bool {
	const mostLooks = 20 // cycles to either side
	return slices.ContainsFunc(cycles, func(cycle int) bool {
		var others, alike int
		first := max(place-mostLooks*cycle, place%cycle)
		for i := first; i < min(len(sides), place+mostLooks*cycle); i += cycle {
			if i != place {
				others++
			}
			if i != place && sides[i] == sides[place] {
				alike++
			}
		}
		return 3*alike > 2*others
	})
}

// tooFrequent reports whether the candidates, in order of place, make more separate runs than could all be incidents:
// three, and one in forty periods. An alert at the 1% level would be wrong far more often than that, were they all set
// aside.
func tooFrequent(candidates []candidate, periods int) bool {
	runs := 0
	last := math.MinInt
	for _, s := range candidates {
		if s.isGross {
			continue
		}
		if s.place != last+1 {
			runs++
		}
		last = s.place
	}
	return runs > 3+periods/40
}
