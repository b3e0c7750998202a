package posterior

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/smooth"
)

// A field is a parameter whose elements are tied to their neighbours: a hidden level, or a smooth function. As with group effects
// (standardise.go), its posterior given the other parameters is about normal, and it is standardised by that. Here the precision
// is a matrix H, whose Cholesky factor M is found anew in every gradient, and with the linear term b,
//
//	u = M⁻ᵀ (z + M⁻¹ b)
//
// makes z about a standard normal whatever the other parameters are. Any H and b give the same posterior.
//
// They are sums of squares: one for each step's prior, and one for each row. A normal row's is exact, and any other's is tuned
// (sites.go). If all are exact, z is independent of the rest. It is then set to 0, which integrates the field out, and is drawn afresh
// for each draw that is kept.

// field is one such parameter.
type field struct {
	*parameter
	// latent is a placeholder: for a chain its unbounded values, and for a smooth function those at its knots.
	latent *ir.Expr

	// What follows is for a smooth function.
	basis              *smooth.Basis
	sd, length, period *ir.Expr
}

// system is fields that are standardised together: chains of one clock, or smooth functions.
type system struct {
	fields []*field
	// places gives, for each field, the place of each of its latent values in u.
	places  [][]int32
	size    int
	squares []square
	isExact bool
	// z is the coordinates, or the noise if the system is integrated out. anchor is a setting that holds u while the others change.
	z, anchor *ir.Expr
	// outputs go in the program of values, from output on: u, the z that gives the anchor, and then each site's own part.
	outputs []*ir.Expr
	output  int
}

// square is linear × predictor − ½ weight × predictor², summed over rows. The predictor is linear in the fields.
type square struct {
	predictor, weight, linear *ir.Expr
	rows                      int
}

// isField holds for a chain only if a normal distribution can stand for each step's.
func (p *Posterior) isField(v *graph.Variable) bool {
	isLikeNormal := v.Law.Inners == nil && !v.Law.IsTruncated() && v.Law.Family().LocationScale != nil
	return v.IsSmooth() || v.IsChain() && isLikeNormal && p.purpose == ForSampling && !marginal.Covers(p.design, v)
}

func latentsOf(fields []*field) (latents []*ir.Expr) {
	for _, f := range fields {
		latents = append(latents, f.latent)
	}
	return latents
}

func reads(fields []*field, roots ...*ir.Expr) bool {
	if len(fields) == 0 {
		return false
	}
	inputs := ir.Inputs(roots...)
	return slices.ContainsFunc(fields, func(f *field) bool { return slices.Contains(inputs, f.latent) })
}

func (p *Posterior) readsField(roots ...*ir.Expr) bool { return reads(p.fields, roots...) }

// standardiseFields gives the fields their coordinates, and rewrites the terms in those. It returns what does the same for the
// program of values.
func (p *Posterior) standardiseFields() (forValues ir.Substitution) {
	forDensity, forValues := ir.Substitution{}, ir.Substitution{}
	if len(p.fields) == 0 {
		return forValues
	}
	p.groupFields()
	squaredIn := make([]*system, len(p.terms))
	for _, s := range p.systems {
		p.addSteps(s)
	}
	for i, t := range p.terms {
		squaredIn[i] = p.addRows(t)
	}
	for i, t := range p.terms {
		isOwnPrior := t.scope != nil && p.isField(t.scope.Owner) || t.scope == nil && p.isJacobian(t)
		for _, s := range p.systems {
			s.isExact = s.isExact && (squaredIn[i] == s || isOwnPrior && p.systemOfTerm(t) == s || !reads(s.fields, t.logDensity))
		}
	}
	p.placeFields()
	p.addSites(squaredIn)

	var added []term
	for k, s := range p.systems {
		solution := p.solve(s, p.systems[k+1:], forDensity)
		z := s.z
		if s.isExact {
			z = ir.Setting(p.zeros(s.size), s.size)
		}
		added = append(added, solution.substitute(s, z, forDensity)...)
		solution = p.solve(s, p.systems[k+1:], forValues)
		solution.substitute(s, s.z, forValues)
		s.outputs = slices.Concat([]*ir.Expr{solution.at(s.z), solution.coordinatesOf(s.anchor)}, p.ownParts(k, forValues))
	}
	for i := range p.terms {
		t := &p.terms[i]
		if !p.readsField(t.logDensity) {
			continue
		}
		inputs := ir.Inputs(t.logDensity)
		for _, e := range p.effects {
			e.isBesideField = e.isBesideField || slices.Contains(inputs, e.value)
		}
		t.logDensity = p.nudged(i, forDensity).In(t.logDensity)
		if t.scaled != nil {
			t.scaled = &scaledRows{y: t.scaled.y, location: forDensity.In(t.scaled.location), scale: forDensity.In(t.scaled.scale)}
		}
	}
	p.terms = append(p.terms, added...)
	return forValues
}

// isJacobian reports whether a term that has no scope is that of a chain's bounds.
func (p *Posterior) isJacobian(t term) bool {
	return slices.ContainsFunc(p.fields, func(f *field) bool { return f.latent == t.logDensity })
}

// systemOfTerm is that of the field whose prior, or Jacobian, a term is.
func (p *Posterior) systemOfTerm(t term) *system {
	for _, s := range p.systems {
		for _, f := range s.fields {
			if f.latent == t.logDensity || t.scope != nil && t.scope.Owner == f.Variable {
				return s
			}
		}
	}
	return nil
}

// groupFields puts first the fields that set the scale of others, since those are normal once these are known.
func (p *Posterior) groupFields() {
	var scales []*ir.Expr
	for _, t := range p.terms {
		if t.scaled != nil && t.scaled.isNormal && p.readsField(t.scaled.location) {
			scales = append(scales, t.scaled.scale)
		}
	}
	for _, setsScale := range []bool{true, false} {
		for _, clock := range append(slices.Clone(p.design.Model.Clocks), nil) {
			isOther := func(f *field) bool { return f.Clock != clock || reads([]*field{f}, scales...) != setsScale }
			if fields := slices.DeleteFunc(slices.Clone(p.fields), isOther); len(fields) > 0 {
				p.systems = append(p.systems, p.newSystem(fields))
			}
		}
	}
}

// newSystem orders a clock's values by panel, step and field, so that H is a band.
func (p *Posterior) newSystem(fields []*field) *system {
	s := &system{fields: fields, isExact: true}
	for k, f := range fields {
		places := make([]int32, f.latent.Len)
		for j := range places {
			places[j] = int32(s.size + j)
		}
		if f.Clock != nil {
			for step, element := range slices.Concat(p.design.Paths(f.Variable)...) {
				places[element] = int32(step*len(fields) + k)
			}
		}
		s.places = append(s.places, places)
		s.size += len(places)
	}
	return s
}

// addSteps adds the squares of the chains' priors. A step whose location is not linear is taken for one of a random walk.
func (p *Posterior) addSteps(s *system) {
	for _, f := range s.fields {
		if f.basis != nil {
			s.isExact = s.isExact && !p.readsField(f.sd, f.length, f.period)
			continue
		}
		for _, scope := range p.frame.Priors(f.Variable) {
			law := scope.Law()
			base := law.Base()
			if base.Family.LocationScale == nil {
				s.isExact = s.isExact && base.Family.IsImproper() && scope.Written().Inners == nil && !base.Family.Discrete && f.lower == nil
				continue
			}
			location, scale := base.Family.LocationScale(base.P)
			_, isLinear := location.LinearIn(latentsOf(p.fields)...)
			_, isUnwrapped := law.(*dist.Parametric)
			isNormal := base.Family == dist.NormalFamily && f.lower == nil || base.Family == dist.LogNormalFamily && f.lower != nil
			others := slices.DeleteFunc(slices.Clone(p.fields), func(other *field) bool { return slices.Contains(s.fields, other) })
			s.isExact = s.isExact && isLinear && isUnwrapped && isNormal && !p.readsField(scale) && !reads(others, location)
			if !isLinear {
				location = f.latent.Gather(p.elementsBefore(f, scope))
			}
			s.squares = append(s.squares, square{scope.Of(f.latent).Sub(location), scale.Reciprocal().Square(), ir.Number(0), scope.Size})
		}
	}
}

// elementsBefore are a step before a scope's. At the first step they are the scope's own.
func (p *Posterior) elementsBefore(f *field, scope *design.Scope) []int32 {
	before := make([]int32, f.latent.Len)
	for _, path := range p.design.Paths(f.Variable) {
		for step, element := range path {
			before[element] = path[max(step-1, 0)]
		}
	}
	return design.Pick(before, scope.Rows())
}

// addRows adds the square of a normal term whose mean is linear in one system, and whose scale reads only those before it. It returns
// that system, or nil if there is none.
func (p *Posterior) addRows(t term) *system {
	if t.scaled == nil || !t.scaled.isNormal {
		return nil
	}
	read := slices.DeleteFunc(slices.Clone(p.systems), func(s *system) bool { return !reads(s.fields, t.scaled.location) })
	if _, isLinear := t.scaled.location.LinearIn(latentsOf(p.fields)...); !isLinear || len(read) != 1 {
		return nil
	}
	for _, s := range p.systems[slices.Index(p.systems, read[0]):] {
		if reads(s.fields, t.scaled.scale) {
			return nil
		}
	}
	rows := square{t.scaled.location.Sub(t.scaled.y), t.scaled.scale.Reciprocal().Square(), ir.Number(0), t.rows}
	read[0].squares = append(read[0].squares, rows)
	return read[0]
}

// placeFields puts their coordinates after all others, and then the noise of those that are integrated out.
func (p *Posterior) placeFields() {
	if p.Dimension == 0 { // a sampler needs something to move
		p.systems[0].isExact = false
	}
	for _, s := range p.systems {
		if s.isExact {
			continue
		}
		s.z = ir.Input(p.Dimension, s.size)
		for _, f := range s.fields {
			f.offset, f.size = p.Dimension, f.latent.Len
			p.Dimension += f.size
			p.Blocks = append(p.Blocks, f.size)
		}
	}
	p.inputs, p.noise.From = p.Dimension, p.Dimension
	for _, s := range p.systems {
		if s.isExact {
			s.z = ir.Setting(p.reserve(s.size), s.size)
			p.noise.Size += s.size
		}
	}
	for _, s := range p.systems {
		s.anchor = ir.Setting(p.reserve(s.size), s.size)
		for _, f := range s.fields {
			if s.isExact {
				f.offset, f.size = p.Dimension, 0
			}
			f.isStandardised = true
			p.parameters = append(p.parameters, f.parameter)
		}
	}
}

// reserve adds that many inputs, after the coordinates.
func (p *Posterior) reserve(size int) (offset int) {
	p.inputs += size
	return p.inputs - size
}
