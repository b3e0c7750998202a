package terminal

import (
	"cmp"
	"fmt"
	"slices"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/fault"
)

// addStates gives the likeliest states of the first few elements of a discrete unknown, which may have one for every row.
func (p *page) addStates(title string, unknown ancestral.StateProbabilities) {
	const mostElements, mostStates = 10, 3
	name, t := fault.Visible(unknown.Name), unknown.Table
	for i, probabilities := range t.Probabilities[:min(len(t.Probabilities), mostElements)] {
		label := name
		if i < len(t.Labels) {
			label += "[" + fault.Visible(t.Labels[i]) + "]"
		}
		put := p.row(title, label).put
		for rank, k := range likeliest(probabilities, mostStates) {
			place := []string{"likeliest", "second", "third"}[rank]
			put(place, fmt.Sprintf("%s (%s)", fault.Number(t.States[k]), toPlace(probabilities[k], -3)))
		}
	}
	if more := len(t.Probabilities) - mostElements; more > 0 {
		p.leaveOut(fmt.Sprintf("the states of %d more elements of %s", more, name))
	}
	if len(t.States) > mostStates {
		p.leaveOut("the less likely states of " + name)
	}
}

// likeliest gives the places of the greatest probabilities, in falling order.
func likeliest(probabilities []float64, most int) []int {
	order := make([]int, len(probabilities))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(probabilities[b], probabilities[a]) })
	return order[:min(most, len(order))]
}
