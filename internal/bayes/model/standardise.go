package model

import (
	"slices"

	"bayesd/internal/bayes/formula"
)

// Effects whose prior has a scale τ that is a parameter make a funnel if sampled as they are written, where the data are weak.
// Standardised by their prior ("non-centred"), they make one where the data are strong. So each effect a is standardised by its
// approximate posterior instead. With prior location m, and a log likelihood that is about h a − ½ J a², that posterior is
// normal, and
//
//	a = m + τ e,   e = s (z + s τ (h − J m)),   s = 1/√(1 + τ² J)
//
// makes z a standard normal for every m and τ (compare Kleppe 2019, dynamically rescaled HMC). It is non-centred as τ²J → 0 and
// centred as τ²J → ∞, group by group and draw by draw. J and h are settings: any values give the same posterior, and good ones a
// fast sampler.
//
// A slope is informed together with its group's intercept, and a class with its school. So the levels of a hierarchy are
// integrated out from the finest up, each adding to the h and J of those above it, and are then standardised from the coarsest
// down, each given those above it. That is Gaussian elimination on a tree, done anew at every τ, in time linear in the groups.

// quadratic is one level's part of a log density: a (linear − Σ shared[k] × above[k]) − ½ information × a².
type quadratic struct {
	linear, information *formula.Expr
	shared              []*formula.Expr
}

// standardise gives every effect its value as a formula of its coordinate, and adds the terms of their priors. It returns what
// turns a formula of the effects into one of the coordinates.
func (p *Posterior) standardise() formula.Substitution {
	for _, e := range p.effects {
		e.nudge = p.newSetting(e.size)
		e.likelihood = quadratic{linear: p.newSetting(e.size), information: p.newSetting(e.size)}
		for range e.above {
			e.likelihood.shared = append(e.likelihood.shared, p.newSetting(e.size))
		}
	}
	for _, h := range p.hierarchies {
		h.eliminate()
	}

	// Within a hierarchy the priors are accounted for exactly, so a nudge must not reach them. Any other use counts as likelihood.
	plain, nudged := formula.Substitution{}, formula.Substitution{}
	var priors []term
	for _, e := range p.effects {
		given := nudged
		if len(e.above) > 0 {
			given = plain
		}
		value := e.location.Add(e.scale.Mul(e.residual))
		priors = append(priors, term{e.scope, given.In(e.logPrior(value))})
		e.residual, e.shrinkage, e.scale = given.In(e.residual), given.In(e.shrinkage), given.In(e.scale)
		plain[e.value] = given.In(value)
		nudged[e.value] = plain[e.value].Add(e.nudge)
	}
	for i, t := range p.terms {
		p.terms[i].logDensity = nudged.In(t.logDensity)
	}
	p.terms = append(priors, p.terms...)
	return plain
}

func (p *Posterior) newSetting(size int) *formula.Expr {
	p.inputs += size
	return formula.Input(p.inputs-size, size)
}

// logPrior is the log density of the coordinate.
func (e *effects) logPrior(value *formula.Expr) *formula.Expr {
	d := e.prior
	logDensity := e.shrinkage.Log().Add(d.guard)
	if d.Standard != nil {
		return logDensity.Add(d.Standard(e.residual, d.p))
	}
	x, logJacobian := e.constrain(value)
	return logDensity.Add(d.LogDensity(x, d.p)).Add(logJacobian).Add(e.scale.Log())
}

// eliminate gives each level its residual and shrinkage.
func (h hierarchy) eliminate() {
	evidence := make([]quadratic, len(h))
	for i, e := range h {
		evidence[i] = e.likelihood
		evidence[i].shared = slices.Clone(e.likelihood.shared)
	}
	for i, e := range slices.Backward(h) {
		own := evidence[i]
		e.shrinkage = formula.InverseSqrt.Of(own.information.Mul(e.scale.Square()).Plus(1))
		sd := e.shrinkage.Mul(e.scale)

		pull := own.linear.Sub(own.information.Mul(e.location))
		for k, level := range e.above {
			pull = pull.Sub(own.shared[k].Mul(e.spread(k, level.value)))
		}
		e.residual = e.shrinkage.Mul(formula.Input(e.offset, e.size).Add(sd.Mul(pull)))
		e.integrateOut(own, sd.Square(), evidence[:i])
	}
}

// integrateOut adds to the levels above what remains of e's quadratic and prior once e is integrated out. With the prior's
// location c + Σ βₖ aₖ, the shared information Cₖ, the posterior variance v, g = h − J c and Kₖ = Cₖ + J βₖ, those levels gain
//
//	hₖ += βₖ g − Cₖ c − v g Kₖ,   Jₖₗ += Cₖ βₗ + βₖ Kₗ − v Kₖ Kₗ.
func (e *effects) integrateOut(own quadratic, variance *formula.Expr, above []quadratic) {
	g := own.linear.Sub(own.information.Mul(e.intercept))
	coupling := make([]*formula.Expr, len(above))
	for k := range above {
		coupling[k] = own.shared[k].Add(own.information.Mul(e.slopes[k]))
		// What is left of the prior's slope once the data have had their say.
		response := e.slopes[k].Sub(variance.Mul(coupling[k]))
		gained := func(l int) *formula.Expr {
			return e.collect(k, own.shared[k].Mul(e.slopes[l]).Add(response.Mul(coupling[l])))
		}
		level := &above[k]
		level.linear = level.linear.Add(e.collect(k, response.Mul(g).Sub(own.shared[k].Mul(e.intercept))))
		level.information = level.information.Add(gained(k))
		for l := range k {
			level.shared[l] = level.shared[l].Add(gained(l))
		}
	}
}
