package model

import "bayesd/internal/bayes/formula"

// addJointPrior is addPrior for a parameter whose elements constrain one another.
func (p *Posterior) addJointPrior(s *scope, q *parameter, purpose Purpose) {
	d := s.distribution()
	q.prior = d
	u := make([]*formula.Expr, q.size)
	for j := range u {
		u[j] = formula.Input(q.offset+j, 1)
	}
	var x []*formula.Expr
	logDensity, logJacobian := formula.Number(0), formula.Number(0)
	if q.isOrdered { // each is the last plus a positive gap
		x = u[:1:1]
		for _, logGap := range u[1:] {
			x, logJacobian = append(x, x[len(x)-1].Add(logGap.Exp())), logJacobian.Add(logGap)
		}
		p.terms = append(p.terms, term{scope: s, logDensity: d.LogDensity(formula.Concat(x...), d.p)})
	} else {
		x, logDensity, logJacobian = d.Joint.Constrain(u, d.p)
		q.lower, q.upper = formula.Number(d.Joint.Lower), formula.Number(d.Joint.Upper)
	}
	if purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	s.wholes[q.Variable] = formula.Concat(x...)
	p.terms = append(p.terms, term{scope: s.scope(q.Variable, []int32{0}), logDensity: logDensity.Add(d.guard)})
}

// isJoint reports whether a parameter's elements constrain one another.
func (v *Variable) isJoint() bool { return v.isOrdered || v.law.form.Family.Joint != nil }
