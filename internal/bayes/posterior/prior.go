package posterior

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/fault"
)

// addPriors gives each parameter its value as an expression of the coordinates, and adds the terms of their priors.
func (p *Posterior) addPriors(parameterOf map[*graph.Variable]*parameter) {
	d := p.design
	// A prior that looks back, or that is summed over, needs values that come later in the order. So those get theirs first.
	var deferred []*parameter
	for _, v := range slices.Concat(d.Model.With(graph.Parameter), d.Imputed) {
		if v.IsChain() || v.Role == graph.Outcome && (v.IsLagged || v.Lead != nil) || marginal.Covers(d, v) {
			deferred = append(deferred, parameterOf[v])
			p.setBeforePrior(parameterOf[v])
		}
	}
	sorted := slices.DeleteFunc(slices.Clone(d.Model.Sorted), func(v *graph.Variable) bool { return v.Role != graph.Parameter })
	for _, v := range slices.Concat(sorted, d.Imputed) {
		switch q := parameterOf[v]; {
		case slices.Contains(deferred, q):
		case v.IsSmooth():
			p.addSmooth(q)
		case v.Law.Family().Joint != nil:
			p.addJointPrior(q)
		default:
			p.addPrior(q)
		}
	}
	for _, q := range deferred {
		if marginal.Covers(d, q.Variable) {
			continue
		}
		for _, scope := range p.frame.Priors(q.Variable) {
			p.addTerm(scope, scope.Law().LogLikelihood(scope.Own()))
		}
	}
}

// setBeforePrior gives a parameter its value from the bounds that are written in its law.
func (p *Posterior) setBeforePrior(q *parameter) {
	lower, upper := q.Law.LiteralBounds()
	if math.IsNaN(lower) || math.IsNaN(upper) || q.IsJoint() || q.IsSmooth() || p.orderOf(q.Variable) != nil {
		fail(q.Law.Errorf("the distribution of %s depends on a lag or a discrete unknown, so must be a plain one whose bounds are numbers",
			fault.Quote(q.Name)))
	}
	if !math.IsInf(lower, 0) {
		q.lower = ir.Number(lower)
	}
	if !math.IsInf(upper, 0) {
		q.upper = ir.Number(upper)
	}
	unbounded := ir.Input(q.offset, q.size)
	if p.isField(q.Variable) {
		unbounded = ir.Placeholder(q.size)
		p.fields = append(p.fields, &field{parameter: q, latent: unbounded})
	}
	x, logJacobian := q.constrain(unbounded)
	p.frame.Set(q.Variable, x)
	if p.purpose == ForSampling {
		p.terms = append(p.terms, term{rows: q.size, logDensity: logJacobian})
	}
}

func (p *Posterior) addPrior(q *parameter) {
	scope := p.frame.Scope(q.Variable, p.design.ImputedRows(q.Variable))
	q.prior = scope.Law()
	lower, upper := q.prior.Support()
	dataLower, dataUpper := p.boundsFromData(q.Variable)
	q.lower, q.upper = dist.GreaterBound(lower, dataLower), dist.LesserBound(upper, dataUpper)
	if q.lower != nil && q.upper != nil && q.lower.IsConstant() && q.upper.IsConstant() && q.lower.At(0) >= q.upper.At(0) {
		fail(q.Errorf("the prior of %s leaves it no value at which the data are possible; widen its bounds", fault.Quote(q.Name)))
	}
	order := p.orderOf(q.Variable)
	if k := slices.IndexFunc(order, func(e *graph.Expr) bool { return e.Variable == q.Variable }); k > 0 {
		q.lower = dist.GreaterBound(q.lower, p.frame.Whole(order[k-1].Variable))
	}

	if base := q.prior.Base(); base.Family.LocationScale != nil {
		location, scale := base.Family.LocationScale(base.P)
		q.hasUnknownScale = !scale.IsConstant()
		_, isUnwrapped := q.prior.(*dist.Parametric)
		isFree := isUnwrapped && dataLower == nil && dataUpper == nil && order == nil && !q.IsOrdered && !p.readsField(base.P...)
		// Group effects are tuned to where their rows put them, but the rows of a state change as it swaps with another.
		isOfStates := q.Axis != nil && q.Axis.HasStates() && len(q.Axis.Indexes[0]) == 1
		if p.purpose == ForSampling && isFree && !isOfStates && (q.hasUnknownScale || q.isLatent) {
			p.addEffects(scope, q, location, scale)
			return
		}
	}
	x, logJacobian := q.constrain(ir.Input(q.offset, q.size))
	if q.IsOrdered || order != nil && q.Axis != nil {
		x, logJacobian = q.constrainInOrder(p.design.Rising(q.Variable, order))
	}
	logDensity := q.prior.LogDensity(x).Add(q.prior.Guard())
	if p.purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	p.frame.Set(q.Variable, x)
	p.addTerm(scope, logDensity)
}

// orderOf is the one that a parameter is in, or nil.
func (p *Posterior) orderOf(v *graph.Variable) []*graph.Expr { return p.design.Model.OrderOf(v) }

// constrainInOrder makes each of some elements the lower bound of the next.
func (q *parameter) constrainInOrder(rising []int32) (x, logJacobian *ir.Expr) {
	q.isOrdered = true
	values, logJacobians := make([]*ir.Expr, q.size), make([]*ir.Expr, q.size)
	set := func(j int, before *ir.Expr) {
		var element parameter
		if q.lower != nil {
			element.lower = q.lower.Slice(j, 1)
		}
		if q.upper != nil {
			element.upper = q.upper.Slice(j, 1)
		}
		if before != nil {
			element.lower = before // which is within the bounds itself
		}
		values[j], logJacobians[j] = element.constrain(ir.Input(q.offset+j, 1))
	}
	for j := range values {
		set(j, nil)
	}
	for k := 1; k < len(rising); k++ {
		set(int(rising[k]), values[rising[k-1]])
	}
	return ir.Concat(values...), ir.Concat(logJacobians...)
}

// constrain maps the whole line onto the parameter's support.
func (q *parameter) constrain(u *ir.Expr) (x, logJacobian *ir.Expr) {
	switch {
	case q.lower != nil && q.upper != nil:
		width, share := q.upper.Sub(q.lower), ir.InvLogit.Of(u)
		return q.lower.Add(width.Mul(share)), width.Log().Add(share.Log()).Add(share.Complement().Log())
	case q.lower != nil:
		return q.lower.Add(u.Exp()), u
	case q.upper != nil:
		return q.upper.Sub(u.Exp()), u
	}
	return u, ir.Number(0)
}

// boundsFromData are those that the data put on a parameter that is the end of an outcome's support: under y ~ Uniform(0, theta),
// theta is at least the greatest y. A sampler cannot bounce off such a bound, so it becomes part of the parameter's transform.
func (p *Posterior) boundsFromData(parameter *graph.Variable) (lower, upper *ir.Expr) {
	isIt := func(e *graph.Expr) bool { return e.Parameter() == parameter && parameter.Axis == nil }
	for _, v := range p.design.Model.Outcomes {
		lows, highs := v.Law.Ends()
		isLow, isHigh := slices.ContainsFunc(lows, isIt), slices.ContainsFunc(highs, isIt)
		if !isLow && !isHigh {
			continue
		}
		for _, block := range p.frame.Blocks(v) {
			if block.Seen == dist.Exactly && isHigh {
				lower = dist.GreaterBound(lower, ir.Number(slices.Max(block.Recorded().Values)))
			}
			if block.Seen == dist.Exactly && isLow {
				upper = dist.LesserBound(upper, ir.Number(slices.Min(block.Recorded().Values)))
			}
		}
	}
	return lower, upper
}

// addJointPrior is addPrior for a parameter whose elements constrain one another.
func (p *Posterior) addJointPrior(q *parameter) {
	q.prior = p.frame.Scope(q.Variable, nil).Law()
	base := q.prior.Base()
	u := make([]*ir.Expr, q.size)
	for j := range u {
		u[j] = ir.Input(q.offset+j, 1)
	}
	joint := base.Family.Joint
	x, logDensity, logJacobian := joint.Constrain(u, base.P)
	q.lower, q.upper = ir.Number(joint.Lower), ir.Number(joint.Upper)
	if p.purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	p.frame.Set(q.Variable, ir.Concat(x...))
	p.addTerm(p.frame.Scope(q.Variable, []int32{0}), logDensity.Add(base.Guard()))
}
