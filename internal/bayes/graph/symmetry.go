package graph

import (
	"cmp"
	"slices"
)

// Symmetry is states that the model cannot tell apart, with what must be swapped along with them. Each draw is relabelled so that
// its Key rises, which gives the posterior under that order with no wall for a sampler to meet.
type Symmetry struct {
	// Places are those of the states that are alike, counted from 0 among all the States.
	Places []int
	States int
	// Key has an element for each of the Places.
	Key []Element
	// Runs are parameters whose elements come in runs of one for each of all the States.
	Runs []*Variable
	// Sets have a whole parameter for each of the Places.
	Sets [][]*Variable
	// A swap of two states takes Shares from 1, and Signs from 0.
	Shares, Signs []*Variable
}

// Element is a parameter's, counted from 0.
type Element struct {
	Variable *Variable
	Place    int
	// IsComplement means that what counts is 1 less the element.
	IsComplement bool
}

func (e Element) in(values map[*Variable][]float64) float64 {
	if e.IsComplement {
		return 1 - values[e.Variable][e.Place]
	}
	return values[e.Variable][e.Place]
}

// Relabel swaps the states of one draw, in place, so that the key rises.
func (s *Symmetry) Relabel(values map[*Variable][]float64) {
	from := make([]int, len(s.Places))
	for k := range from {
		from[k] = k
	}
	slices.SortStableFunc(from, func(a, b int) int { return cmp.Compare(s.Key[a].in(values), s.Key[b].in(values)) })
	if slices.IsSorted(from) {
		return
	}
	for _, v := range s.Runs {
		for run := range slices.Chunk(values[v], s.States) {
			old := slices.Clone(run)
			for k, place := range s.Places {
				if slices.Max(s.Places) < len(run) { // a shorter one is of elements that no state has
					run[place] = old[s.Places[from[k]]]
				}
			}
		}
	}
	for _, set := range s.Sets {
		old := make([][]float64, len(set))
		for k, v := range set {
			old[k] = slices.Clone(values[v])
		}
		for k, v := range set {
			copy(values[v], old[from[k]])
		}
	}
	takeFrom(1, s.Shares, values)
	takeFrom(0, s.Signs, values)
}

func takeFrom(total float64, variables []*Variable, values map[*Variable][]float64) {
	for _, v := range variables {
		for j, x := range values[v] {
			values[v][j] = total - x
		}
	}
}
