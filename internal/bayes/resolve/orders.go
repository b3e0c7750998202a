package resolve

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// resolveOrders resolves the statements such as a < b < c. Those that only number states that are alike become symmetries.
func (r *resolver) resolveOrders() {
	m := r.model
	isInAnOrder := map[*graph.Variable]bool{}
	for _, written := range r.orders {
		order := r.resolveOrder(written)
		for _, e := range order {
			if isInAnOrder[e.Variable] {
				fail(e.Errorf("%s is kept in order twice; write one statement, as in a < b < c", fault.Quote(e.Variable.Name)))
			}
		}
		for _, e := range order {
			isInAnOrder[e.Variable] = true
		}
		m.Orders = append(m.Orders, order)
		m.OrderStatements = append(m.OrderStatements, written)
	}
	r.findSymmetries()
	for _, order := range m.Orders {
		r.checkOrder(order)
	}
}

func (r *resolver) resolveOrder(written []syntax.Expr) []*graph.Expr {
	r.current = &graph.Variable{}
	r.sources[r.current] = &source{}
	isListed := map[string]bool{}
	order := r.exprs(written)
	for _, e := range order {
		v := e.Variable
		if v != nil && v.Law != nil && v.Law.HasStates() && v.Role != graph.Outcome {
			fail(e.Errorf("%s is discrete, so is kept in order by its bounds, as in c2 ~ DiscreteUniform(c1 + 1, 100)", fault.Quote(v.Name)))
		}
		if v == nil || v.Role != graph.Parameter || (v.Axis != nil) != (e.Args != nil) || !graph.IsLiteralIndex(e.Args) || isListed[e.Text()] {
			fail(e.Errorf("< as a statement keeps parameters in order, each named once, as in mu[1] < mu[2]; "+
				"for a bound write Truncated(…), and for a probability give it a name, as in better = %s", e))
		}
		if v.Axis != nil && len(v.Axis.Indexes) == 0 {
			fail(e.Errorf("%s has no elements, since nothing else indexes it", fault.Quote(v.Name)))
		}
		isListed[e.Text()] = true
		r.typeExpr(e)
	}
	r.finishAxes()
	return order
}

// checkOrder refuses what cannot be kept in order by giving each parameter the one before as its lower bound.
func (r *resolver) checkOrder(order []*graph.Expr) {
	first := order[0].Variable
	for _, e := range order {
		v := e.Variable
		if v.IsJoint() || v.IsChain() || v.IsSmooth() || v != first && (v.Axis != nil || first.Axis != nil) {
			fail(e.Errorf("an order holds single parameters, or elements of one parameter that has a plain prior"))
		}
	}
	if first.Axis != nil {
		return
	}
	before := map[*graph.Variable][]*graph.Expr{}
	for _, other := range r.model.Orders {
		for k := 1; k < len(other) && other[0].Args == nil; k++ {
			before[other[k].Variable] = other[k-1 : k]
		}
	}
	r.model.Sorted = sorted(r.model.Sorted, func(v *graph.Variable) []*graph.Expr {
		return uses(graph.Walk, slices.Concat(valueOf(v), before[v]), hasStart)
	})
}
