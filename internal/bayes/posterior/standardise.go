package posterior

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/ir"
)

// Effects whose prior has a scale τ that is a parameter make a funnel if sampled as they are written, where the data are weak.
// Standardised by their prior ("non-centred"), they make one where the data are strong. So each effect a is standardised by its
// approximate posterior instead. With prior location m, and a log likelihood that is about h a − ½ J a², that posterior is
// normal, and
//
//	a = m + τ e,   e = s (z + s τ (h − J m)),   s = 1/√(1 + τ² J)
//
// makes z a standard normal for every m and τ (compare Kleppe 2019, dynamically rescaled HMC). It is non-centred as τ²J → 0 and
// centred as τ²J → ∞, group by group and draw by draw. Any J and h give the same posterior, and good ones a fast
// sampler. Where they are exact expressions of the other parameters (information.go), z is independent of those, so the funnel of a latent
// value for each row, as the rows' own scale goes to 0, is gone too. Otherwise they are settings (tune.go).
//
// A slope is informed together with its group's intercept, and a class with its school. So the levels of a hierarchy are
// integrated out from the finest up, each adding to the h and J of those above it, and are then standardised from the coarsest
// down, each given those above it. That is Gaussian elimination on a tree, done anew at every τ, in time linear in the groups.

// standardise gives every effect its value as an expression of its coordinate, and adds the terms of their priors. It returns what
// turns an expression of the effects into one of the coordinates.
func (p *Posterior) standardise() ir.Substitution {
	isExact := p.gatherEvidence()
	for _, h := range p.hierarchies {
		h.eliminate()
	}

	// A nudge must not reach what is accounted for exactly: the priors within a hierarchy, and the exact terms.
	plain, nudged := ir.Substitution{}, ir.Substitution{}
	var priors []term
	for _, e := range p.effects {
		given := nudged
		if len(e.above) > 0 {
			given = plain
		}
		value := e.location.Add(e.scale.Mul(e.residual))
		priors = append(priors, term{scope: e.scope, rows: e.scope.Size, logDensity: given.In(e.logPrior(value))})
		e.shrinkage, e.scale = given.In(e.shrinkage), given.In(e.scale)
		value = given.In(value)
		plain[e.value], nudged[e.value] = value.Whole(), value.Add(cmp.Or(e.nudge, zero())).Whole()
	}
	for i, t := range p.terms {
		given := nudged
		if isExact[i] {
			given = plain
		}
		p.terms[i].logDensity = given.In(t.logDensity)
		if t.scaled != nil {
			t.scaled.scale = plain.In(t.scaled.scale)
		}
	}
	p.terms = append(priors, p.terms...)
	return plain
}

// logPrior is the log density of the coordinate.
func (e *effects) logPrior(value *ir.Expr) *ir.Expr {
	base := e.prior.Base()
	logDensity := e.shrinkage.Log().Add(base.Guard())
	if base.Family.Standard != nil {
		return logDensity.Add(base.Family.Standard(e.residual, base.P))
	}
	x, logJacobian := e.constrain(value)
	return logDensity.Add(e.prior.LogDensity(x)).Add(logJacobian).Add(e.scale.Log())
}

// eliminate gives each level its residual and shrinkage.
func (h *hierarchy) eliminate() {
	for _, e := range slices.Backward(h.levels) {
		own := e.evidence
		e.shrinkage = ir.InverseSqrt.Of(own.information.Mul(e.scale.Square()).Plus(1))
		sd := e.shrinkage.Mul(e.scale)

		pull := own.linear.Sub(own.information.Mul(e.location))
		for k, level := range e.above {
			pull = pull.Sub(own.shared[k].Mul(e.spread(k, level.value)))
		}
		e.residual = e.shrinkage.Mul(ir.Input(e.offset, e.size).Add(sd.Mul(pull)))
		e.integrateOut(sd.Square())
	}
}

// integrateOut adds to the levels above what remains of e's quadratic and prior once e is integrated out. With the prior's
// location c + Σ βₖ aₖ, the shared information Cₖ, the posterior variance v, g = h − J c and Kₖ = Cₖ + J βₖ, those levels gain
//
//	hₖ += βₖ g − Cₖ c − v g Kₖ,   Jₖₗ += Cₖ βₗ + βₖ Kₗ − v Kₖ Kₗ.
func (e *effects) integrateOut(variance *ir.Expr) {
	own := e.evidence
	g := own.linear.Sub(own.information.Mul(e.intercept))
	coupling := make([]*ir.Expr, len(e.above))
	for k, above := range e.above {
		coupling[k] = own.shared[k].Add(own.information.Mul(e.slopes[k]))
		// What is left of the prior's slope once the data have had their say.
		response := e.slopes[k].Sub(variance.Mul(coupling[k]))
		gained := func(l int) *ir.Expr {
			return e.collect(k, own.shared[k].Mul(e.slopes[l]).Add(response.Mul(coupling[l])))
		}
		level := &above.evidence
		level.linear = level.linear.Add(e.collect(k, response.Mul(g).Sub(own.shared[k].Mul(e.intercept))))
		level.information = level.information.Add(gained(k))
		for l := range k {
			level.shared[l] = level.shared[l].Add(gained(l))
		}
	}
}
