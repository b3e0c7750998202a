package graph

import (
	"cmp"
	"slices"
)

// Symmetry is states that the model cannot tell apart, with what must be swapped along with them. Each draw is relabelled so that
// its Key rises, which gives the posterior under that order with no wall for a sampler to meet.
type Symmetry struct {
	// Key has an element for each state.
	Key []Element
	// Runs are parameters whose elements come in runs of one for each state.
	Runs []*Variable
	// Sets have a whole parameter for each state.
	Sets [][]*Variable
	// Shares are the probabilities of one of two states, which a swap takes from 1.
	Shares []*Variable
}

// Element is a parameter's, counted from 0.
type Element struct {
	Variable *Variable
	Place    int
}

// Relabel swaps the states of one draw, in place, so that the key rises.
func (s *Symmetry) Relabel(values map[*Variable][]float64) {
	states := len(s.Key)
	from := make([]int, states)
	for k := range from {
		from[k] = k
	}
	keyOf := func(k int) float64 { return values[s.Key[k].Variable][s.Key[k].Place] }
	slices.SortStableFunc(from, func(a, b int) int { return cmp.Compare(keyOf(a), keyOf(b)) })
	if slices.IsSorted(from) {
		return
	}
	for _, v := range s.Runs {
		for run := range slices.Chunk(values[v], states) {
			old := slices.Clone(run)
			for k := 0; k < len(run) && len(run) == states; k++ {
				run[k] = old[from[k]]
			}
		}
	}
	for _, set := range s.Sets {
		old := make([][]float64, states)
		for k, v := range set {
			old[k] = slices.Clone(values[v])
		}
		for k, v := range set {
			copy(values[v], old[from[k]])
		}
	}
	for _, v := range s.Shares {
		values[v][0] = 1 - values[v][0]
	}
}
