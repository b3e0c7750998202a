package ancestral

import (
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// simulateInOrder draws all the parameters of an order when it comes to the last of them. Values whose priors are alike are sorted,
// and any others are drawn again until they are in order.
func simulateInOrder(d *design.Design, v *graph.Variable, order []*graph.Expr, draws design.Draws, rng *rand.Rand) {
	const attempts = 100_000
	if v != order[len(order)-1].Variable {
		requireUnused(d, v)
		return
	}
	var quantities []int
	var priors []dist.Variate
	areAlike := true
	for k, e := range order {
		law := simulate(d, e.Variable, draws, rng)
		quantities = append(quantities, d.First(e.Variable))
		if v.Axis != nil {
			quantities[k] += int(d.Rising(v, order)[k])
		}
		areAlike = areAlike && e.Variable.Law.Text() == v.Law.Text() && !slices.ContainsFunc(law.Inputs(), func(x *ir.Expr) bool { return x.Len > 1 })
		if dist.IsFixed(law) {
			priors = append(priors, variateAt(law, quantities[k]-d.First(e.Variable)))
		}
	}
	refusal := order[0].Errorf("these parameters cannot be drawn in order, since their priors differ and depend on others, or seldom agree with it")
	values := make([]float64, len(order))
	for draw := range draws.Count() {
		for k, q := range quantities {
			values[k] = draws[q][draw]
		}
		if areAlike {
			slices.Sort(values)
		}
		for attempt := 0; !slices.IsSorted(values); attempt++ {
			d.Data.CheckContext()
			if attempt == attempts || len(priors) < len(order) {
				bailout.Fail(refusal)
			}
			for k, prior := range priors {
				values[k] = prior.Rand(rng)
			}
		}
		for k, q := range quantities {
			draws[q][draw] = values[k]
		}
	}
}

// requireUnused refuses a parameter on which a prior depends, since it is drawn only with the last of its order.
func requireUnused(d *design.Design, v *graph.Variable) {
	for _, other := range d.Model.With(graph.Parameter) {
		if graph.Uses(v, other.Inputs()...) {
			bailout.Fail(other.Law.Errorf("%s is kept in order, so a prior that depends on it cannot be drawn from directly", fault.Quote(v.Name)))
		}
	}
}

func variateAt(law dist.Conditional, position int) dist.Variate {
	var inputs []float64
	for _, e := range law.Inputs() {
		inputs = append(inputs, e.At(position))
	}
	return law.At(inputs)
}

// relabel numbers the states that are alike, as a fit does.
func relabel(d *design.Design, draws design.Draws) {
	if d.Model.Symmetries == nil {
		return
	}
	values := map[*graph.Variable][]float64{}
	for _, v := range d.Model.With(graph.Parameter) {
		values[v] = make([]float64, d.Size(v))
	}
	for draw := range draws.Count() {
		for q, quantity := range d.Quantities {
			if elements := values[quantity.Variable]; elements != nil {
				elements[quantity.Element] = draws[q][draw]
			}
		}
		for _, symmetry := range d.Model.Symmetries {
			symmetry.Relabel(values)
		}
		for q, quantity := range d.Quantities {
			if elements := values[quantity.Variable]; elements != nil {
				draws[q][draw] = elements[quantity.Element]
			}
		}
	}
}
