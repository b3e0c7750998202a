package resolve

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
)

// States are exchangeable if swapping them, along with the parameters that they choose, leaves the density as it was. That holds if
// their own probabilities are treated alike (chances.go), if what they choose among differs only in parameters that have like priors
// (orbits.go), and if no law uses those parameters in any other way.

// findSymmetries looks at each discrete unknown, and at each mixture.
func (r *resolver) findSymmetries() {
	var inputs []*graph.Expr
	for _, v := range r.model.Variables {
		inputs = append(inputs, v.Inputs()...)
	}
	var inLaws []*graph.Expr
	graph.Reach(func(e *graph.Expr) bool {
		inLaws = append(inLaws, e)
		return e.IsRandom
	}, inputs...)

	for _, v := range r.model.Variables {
		if v.Law == nil {
			continue
		}
		if v.Role == graph.Unknown {
			r.addSymmetry(r.orbitsOfUnknown(v, inLaws))
		}
		if mixture := v.Law.Within(dist.MixtureForm); mixture != nil {
			r.addComponents(mixture, inLaws)
		}
	}
}

// addComponents sorts a mixture's components into those that are alike.
func (r *resolver) addComponents(mixture *graph.Law, inLaws []*graph.Expr) {
	left := upTo(len(mixture.Inners))
	for len(left) > 1 {
		alike, others := []int{left[0]}, []int{}
		for _, k := range left[1:] {
			if orbitsOfMixture(mixture, []int{left[0], k}, inLaws) != nil {
				alike = append(alike, k)
			} else {
				others = append(others, k)
			}
		}
		if len(alike) > 1 {
			r.addSymmetry(orbitsOfMixture(mixture, alike, inLaws))
		}
		left = others
	}
}

func upTo(count int) []int {
	places := make([]int, count)
	for k := range places {
		places[k] = k
	}
	return places
}

// orbitsOfMixture is nil unless the components in some places are alike.
func orbitsOfMixture(mixture *graph.Law, places []int, inLaws []*graph.Expr) *orbits {
	o := newOrbits(len(mixture.Inners), places)
	first := mixture.Inners[places[0]]
	options := make([][]*graph.Expr, len(first.Expressions()))
	var weights []*graph.Expr
	for _, k := range places {
		component := mixture.Inners[k]
		if !slices.EqualFunc(component.Tree(), first.Tree(), areSameForm) || len(component.Expressions()) != len(options) {
			return nil
		}
		for i, e := range component.Expressions() {
			options[i] = append(options[i], e)
		}
		weights = append(weights, mixture.Args[k])
	}
	if !all(options, o.addOptions) || !o.addChances(weights) || !o.isClosed(inLaws) {
		return nil
	}
	return o
}

// areSameForm tells Truncated(d, lower = a) from Truncated(d, upper = a) too.
func areSameForm(a, b *graph.Law) bool {
	return a.Form == b.Form && slices.EqualFunc(a.Args, b.Args, func(x, y *graph.Expr) bool { return (x == nil) == (y == nil) })
}

// orbitsOfUnknown is nil unless all of z's states are alike.
func (r *resolver) orbitsOfUnknown(z *graph.Variable, inLaws []*graph.Expr) *orbits {
	lowest, count := writtenStates(z.Law)
	if count < 2 {
		return nil
	}
	o := newOrbits(count, upTo(count))
	o.unknown, o.lowest, o.isMember[z] = z, lowest, true
	if !all(z.Laws(), o.addOwnLaw) || !all(inLaws, o.addIndexed) || !all(r.formulasBeside(z), o.addInEachState) || !o.isClosed(inLaws) {
		return nil
	}
	return o
}

// writtenStates has a count of 0 for a law whose states could not be alike, or that only the data could count.
func writtenStates(l *graph.Law) (lowest float64, count int) {
	switch {
	case l.Inners != nil:
	case l.Family() == dist.SoftmaxFamily:
		return 1, len(l.Args)
	case l.Family() == dist.BinomialFamily && len(l.Args) == 1:
		return 0, 2
	case l.Family() == dist.DiscreteUniformFamily && l.Args[1].Literal()-l.Args[0].Literal() < graph.MaxCategories:
		return l.Args[0].Literal(), int(l.Args[1].Literal()-l.Args[0].Literal()) + 1
	}
	return 0, 0
}

// formulasBeside lists the arguments of every law but z's, and the formulas that they name but that are no mere aliases.
func (r *resolver) formulasBeside(z *graph.Variable) (formulas []*graph.Expr) {
	for _, v := range r.model.Variables {
		if v != z {
			formulas = append(formulas, v.Inputs()...)
		}
	}
	graph.Reach(func(e *graph.Expr) bool {
		if v := e.Variable; v != nil && v.Role == graph.Derived && e.Unaliased() == e && !slices.Contains(formulas, v.Formula) {
			formulas = append(formulas, v.Definition()...)
		}
		return e.IsRandom
	}, slices.Clone(formulas)...)
	return formulas
}

// addSymmetry numbers the states by the order that the model gives them, or else by the first parameter that they choose.
func (r *resolver) addSymmetry(o *orbits) {
	if o == nil || len(o.keys) == 0 {
		return
	}
	m := r.model
	chosen := slices.MinFunc(o.keys, func(a, b key) int {
		return cmp.Or(cmp.Compare(len(b.texts), len(a.texts)), cmp.Compare(a.at.Line, b.at.Line), cmp.Compare(a.at.Column, b.at.Column))
	})
	involves := func(order []*graph.Expr) bool {
		return slices.ContainsFunc(order, func(e *graph.Expr) bool { return o.isMember[e.Variable] })
	}
	switch i := slices.IndexFunc(m.Orders, involves); {
	case i < 0 && chosen.texts != nil:
		m.OrderStatements = append(m.OrderStatements, chosen.texts)
	case i >= 0:
		isIt := func(k key) bool {
			return slices.EqualFunc(k.texts, m.Orders[i], func(text syntax.Expr, e *graph.Expr) bool { return syntax.Print(text) == e.Text() })
		}
		keys := slices.Concat(o.keys, o.spareKeys)
		k := slices.IndexFunc(keys, isIt)
		if k < 0 || slices.ContainsFunc(m.Orders[i+1:], involves) {
			return
		}
		chosen = keys[k]
		m.Orders = slices.Delete(m.Orders, i, i+1)
	}
	o.Key = chosen.elements
	m.Symmetries = append(m.Symmetries, &o.Symmetry)
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
