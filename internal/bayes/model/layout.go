package model

import (
	"context"

	"bayesd/internal/fault"
)

// Layout lists what a fit reports: each imputed value, and each element of every parameter and of every quantity that does
// not vary by row, in the order of the text.
type Layout struct {
	Quantities []Quantity
	first      map[*Variable]int
}

// MaxQuantities bounds the size of a layout.
const MaxQuantities = 100_000

// Quantity is one number that a fit reports.
type Quantity struct {
	Name string // a, or a[north]
	*Variable
	Element int
}

func (m *Model) layout(ctx context.Context, memory Memory, wanted func(*Variable) bool) Layout {
	l := Layout{first: map[*Variable]int{}}
	for _, v := range m.Variables {
		if (v.byRow || v.Role == Outcome) && memory.Labels[v.Name] == nil || !wanted(v) {
			continue
		}
		if l.first[v] = len(l.Quantities); l.first[v]+memory.size(v) > MaxQuantities {
			fail(v.errorf("with the %s of %s, the model has more than the limit of %d parameters and derived quantities; is it indexed by the right column?",
				count(memory.size(v), "element"), fault.Quote(v.Name), MaxQuantities).WithKind(fault.TooLarge))
		}
		if memory.Labels[v.Name] == nil {
			l.Quantities = append(l.Quantities, Quantity{v.Name, v, 0})
		}
		for i, label := range memory.Labels[v.Name] {
			const bytesPerQuantity = 100
			pay(ctx, bytesPerQuantity+len(v.Name)+len(label), "the names of its quantities")
			l.Quantities = append(l.Quantities, Quantity{v.Name + "[" + label + "]", v, i})
		}
	}
	return l
}

// Draws holds, for each quantity of a layout, its draws by chain and then by iteration.
type Draws [][]float64

// NewDraws has room for that many draws of each quantity.
func (l Layout) NewDraws(count int) Draws {
	all, draws := make([]float64, len(l.Quantities)*count), make(Draws, len(l.Quantities))
	for q := range draws {
		draws[q] = all[q*count:][:count:count]
	}
	return draws
}

// Count is the number of draws of each quantity.
func (d Draws) Count() int { return len(d[0]) }

// Thinned is at most so many of the draws, evenly spaced.
func (d Draws) Thinned(most int) Draws {
	step := (d.Count() + most - 1) / most
	if step == 1 {
		return d
	}
	kept := make(Draws, len(d))
	for q, draws := range d {
		kept[q] = make([]float64, 0, most)
		for i := 0; i < len(draws); i += step {
			kept[q] = append(kept[q], draws[i])
		}
	}
	return kept
}
