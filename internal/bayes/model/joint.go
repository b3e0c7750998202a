package model

import "bayesd/internal/bayes/ir"

// addJointPrior is addPrior for a parameter whose elements constrain one another.
func (p *Posterior) addJointPrior(s *scope, q *parameter, purpose Purpose) {
	d := s.distribution()
	q.prior = d
	u := make([]*ir.Expr, q.size)
	for j := range u {
		u[j] = ir.Input(q.offset+j, 1)
	}
	var x []*ir.Expr
	logDensity, logJacobian := ir.Number(0), ir.Number(0)
	if q.isOrdered { // each is the last plus a positive gap
		x = u[:1:1]
		for _, logGap := range u[1:] {
			x, logJacobian = append(x, x[len(x)-1].Add(logGap.Exp())), logJacobian.Add(logGap)
		}
		p.terms = append(p.terms, term{scope: s, logDensity: d.LogDensity(ir.Concat(x...), d.p)})
	} else {
		x, logDensity, logJacobian = d.Joint.Constrain(u, d.p)
		q.lower, q.upper = ir.Number(d.Joint.Lower), ir.Number(d.Joint.Upper)
	}
	if purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	s.wholes[q.Variable] = ir.Concat(x...)
	p.terms = append(p.terms, term{scope: s.scope(q.Variable, []int32{0}), logDensity: logDensity.Add(d.guard)})
}

// isJoint reports whether a parameter's elements constrain one another.
func (v *Variable) isJoint() bool { return v.isOrdered || v.law.form.Family.Joint != nil }
