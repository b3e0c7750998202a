package design

import (
	"context"
	"maps"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Layout is a model with what it has learned from its data. It holds none of their rows, and does not change once it is made.
type Layout struct {
	Model   *graph.Model
	Learned Learned
	// Quantities are what a fit reports, in the order of the text: each imputed value, and each element of every parameter and of
	// every formula that does not vary by row.
	Quantities []Quantity

	first map[*graph.Variable]int
}

// Learned is all that a model keeps of its data in order to predict.
type Learned struct {
	Labels     map[string][]string           // of each variable that has elements, by its name
	Statistics map[string]float64            // by graph.StatisticKey
	Categories map[string][]string           // of each outcome whose values are labels
	Groups     map[string]Groups             // of the parameters of which there is something to know
	Clocks     map[string]ClockEnd           // by the clock's key
	Origins    map[string]map[string]float64 // of differential equations, by their key and then by subject: the first time
	Places     map[string]Places             // of each smooth function
	Constants  []*table.Column
	Styles     map[string]table.Style // of the columns that have one
}

// NewLearned is empty.
func NewLearned() Learned {
	return Learned{
		Labels:     map[string][]string{},
		Statistics: map[string]float64{},
		Categories: map[string][]string{},
		Groups:     map[string]Groups{},
		Clocks:     map[string]ClockEnd{},
		Origins:    map[string]map[string]float64{},
		Places:     map[string]Places{},
		Styles:     map[string]table.Style{},
	}
}

// MaxQuantities bounds the size of a layout.
const MaxQuantities = 100_000

// Quantity is one number that a fit reports.
type Quantity struct {
	Name     string // a, or a[north]
	Variable *graph.Variable
	Element  int
}

// Labels are those of a variable's elements, and nil if it is one number or varies by row.
func (l *Layout) Labels(v *graph.Variable) []string { return l.Learned.Labels[v.Name] }

// Elements gives the place of each of an axis's labels. Those of a list may be named by their numbers too.
func (l *Layout) Elements(axis *graph.Axis) map[string]int32 {
	elements := Positions(axis.Labels)
	maps.Copy(elements, Positions(l.Labels(axis.Owner())))
	return elements
}

// Size is the number of a variable's elements.
func (l *Layout) Size(v *graph.Variable) int { return max(len(l.Labels(v)), 1) }

// First is the place among the quantities of a variable's first element. The others follow it.
func (l *Layout) First(v *graph.Variable) int { return l.first[v] }

// IsReported reports whether a variable is among the quantities.
func (l *Layout) IsReported(v *graph.Variable) bool {
	_, isReported := l.first[v]
	return isReported
}

func (l *Layout) listQuantities(ctx context.Context, isWanted func(*graph.Variable) bool) {
	const bytesPerQuantity = 100
	l.first = map[*graph.Variable]int{}
	for _, v := range l.Model.Variables {
		labels := l.Labels(v)
		hasRows := v.ByRow || v.Role == graph.Outcome
		if hasRows && labels == nil || !isWanted(v) || v.IsTransient {
			continue
		}
		if len(l.Quantities)+l.Size(v) > MaxQuantities {
			const wording = "with the %s of %s, the model has more than the limit of %d parameters and derived quantities; " +
				"is it indexed by the right column?"
			fail(v.Errorf(wording, fault.Count(l.Size(v), "element"), fault.Quote(v.Name), MaxQuantities).WithKind(fault.TooLarge))
		}
		l.first[v] = len(l.Quantities)
		if labels == nil {
			l.Quantities = append(l.Quantities, Quantity{v.Name, v, 0})
		}
		for i, label := range labels {
			spend(ctx, bytesPerQuantity+len(v.Name)+len(label), "the names of its quantities")
			l.Quantities = append(l.Quantities, Quantity{ElementName(v, label), v, i})
		}
	}
}

// ElementName is a[north], or P[1,2] for an element of P[1].
func ElementName(v *graph.Variable, label string) string {
	if v.Element != nil {
		return strings.TrimSuffix(v.Name, "]") + "," + label + "]"
	}
	return v.Name + "[" + label + "]"
}

// Draws holds, for each quantity of a layout, its draws by chain and then by iteration.
type Draws [][]float64

// NewDraws has room for that many draws of each quantity. If there is none, it has one spare column, which says how many.
func (l *Layout) NewDraws(count int) Draws {
	draws := make(Draws, max(len(l.Quantities), 1))
	all := make([]float64, len(draws)*count)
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
