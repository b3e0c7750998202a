package posterior

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// addPrior gives a parameter its value as an expression of the coordinates, and adds its prior's term.
func (p *Posterior) addPrior(frame *design.Frame, q *parameter) {
	scope := frame.Scope(q.Variable, p.design.ImputedRows(q.Variable))
	q.prior = scope.Law()
	base := q.prior.Base()
	lower, upper := q.prior.Support()
	dataLower, dataUpper := p.boundsFromData(frame, q.Variable)
	q.lower, q.upper = dist.GreaterBound(lower, dataLower), dist.LesserBound(upper, dataUpper)
	if q.lower != nil && q.upper != nil && q.lower.IsConstant() && q.upper.IsConstant() && q.lower.At(0) >= q.upper.At(0) {
		fail(q.Errorf("the prior of %s leaves it no value at which the data are possible; widen its bounds", fault.Quote(q.Name)))
	}

	if base.Family.LocationScale != nil {
		location, scale := base.Family.LocationScale(base.P)
		q.hasUnknownScale = !scale.IsConstant()
		_, isUnwrapped := q.prior.(*dist.Parametric)
		hasNaturalSupport := isUnwrapped && dataLower == nil && dataUpper == nil
		if p.purpose == ForSampling && hasNaturalSupport && (q.hasUnknownScale || q.isLatent) {
			p.addEffects(frame, scope, q, location, scale)
			return
		}
	}
	x, logJacobian := q.constrain(ir.Input(q.offset, q.size))
	logDensity := q.prior.LogDensity(x).Add(base.Guard)
	if p.purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	frame.Set(q.Variable, x)
	p.terms = append(p.terms, term{scope: scope, logDensity: logDensity})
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
func (p *Posterior) boundsFromData(frame *design.Frame, parameter *graph.Variable) (lower, upper *ir.Expr) {
	isIt := func(e *graph.Expr) bool { return e.Parameter() == parameter && parameter.Axis == nil }
	for _, v := range p.design.Model.Outcomes {
		lows, highs := v.Law.Ends()
		isLow, isHigh := slices.ContainsFunc(lows, isIt), slices.ContainsFunc(highs, isIt)
		if !isLow && !isHigh {
			continue
		}
		for _, block := range frame.Blocks(v) {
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
func (p *Posterior) addJointPrior(frame *design.Frame, q *parameter) {
	scope := frame.Scope(q.Variable, nil)
	q.prior = scope.Law()
	base := q.prior.Base()
	u := make([]*ir.Expr, q.size)
	for j := range u {
		u[j] = ir.Input(q.offset+j, 1)
	}
	var x []*ir.Expr
	var logJacobian *ir.Expr
	logDensity := ir.Number(0)
	if q.IsOrdered {
		x, logJacobian = increasing(u)
		p.terms = append(p.terms, term{scope: scope, logDensity: q.prior.LogDensity(ir.Concat(x...))})
	} else {
		joint := base.Family.Joint
		x, logDensity, logJacobian = joint.Constrain(u, base.P)
		q.lower, q.upper = ir.Number(joint.Lower), ir.Number(joint.Upper)
	}
	if p.purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	frame.Set(q.Variable, ir.Concat(x...))
	once := frame.Scope(q.Variable, []int32{0})
	p.terms = append(p.terms, term{scope: once, logDensity: logDensity.Add(base.Guard)})
}

// increasing makes each value the one before plus the exponential of its coordinate.
func increasing(u []*ir.Expr) (x []*ir.Expr, logJacobian *ir.Expr) {
	x, logJacobian = u[:1:1], ir.Number(0)
	for _, logGap := range u[1:] {
		x = append(x, x[len(x)-1].Add(logGap.Exp()))
		logJacobian = logJacobian.Add(logGap)
	}
	return x, logJacobian
}
