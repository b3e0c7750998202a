package posterior

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
)

// effects is a parameter that is sampled in standardised coordinates: one whose prior has a scale that depends on other
// parameters, as that of a group's effect does, or one with a value for each row or for many groups.
type effects struct {
	*parameter
	scope *design.Scope
	// value stands for the unbounded values in the model's expressions, until standardise says what they are.
	value           *ir.Expr
	location, scale *ir.Expr   // of the prior
	uses            []*effects // on which the prior depends

	// isBesideField means that it shares rows with a field, which makes up for whatever all its elements have in common.
	isBesideField bool

	// above are the levels before this one in its hierarchy, and within gives for each the group that each element lies in.
	above  []*effects
	within [][]int32
	// The location is intercept + Σ slopes[k] × above[k].
	intercept *ir.Expr
	slopes    []*ir.Expr

	// evidence stands for the log likelihood. Of that, tuned is the part that is made of settings.
	evidence, tuned quadratic
	// responses are settings: the slopes of the linear term in each of the hierarchy's coefficients.
	responses []*ir.Expr
	// nudge is a setting that is added to the values in the terms that tuned stands for. It is 0 but while tuning.
	nudge *ir.Expr
	// The values are location + scale × residual, and the residual has a slope of shrinkage in the coordinate.
	residual, shrinkage *ir.Expr
	output              int // where its outputs start in the program of values
}

// hierarchy is effects from the coarsest groups to the finest. Each level's groups lie within those of the level before, or
// are the same, as a slope's are an intercept's. Crossed factors are hierarchies of their own.
type hierarchy struct {
	levels  []*effects
	isTuned bool // it has settings
	// coefficients are the coordinates of the unbounded parameters that stand beside it in the likelihood.
	coefficients []int
}

// mostLevels bounds a hierarchy, whose expressions grow as the cube of its levels.
const mostLevels = graph.MaxCorrelated

// addEffects leaves a parameter's coordinates and its prior's term to standardise.
func (p *Posterior) addEffects(scope *design.Scope, q *parameter, location, scale *ir.Expr) {
	added := &effects{parameter: q, scope: scope, value: ir.Input(q.offset, q.size), location: location, scale: scale}
	inputs := ir.Inputs(append(slices.Clone(q.prior.Inputs()), q.prior.Guard())...)
	for _, earlier := range p.effects {
		if slices.Contains(inputs, earlier.value) {
			added.uses = append(added.uses, earlier)
		}
	}
	value, _ := q.constrain(added.value)
	p.frame.Set(q.Variable, value)
	q.isStandardised = true
	p.effects = append(p.effects, added)
}

// arrange orders the effects from the coarsest to the finest, each after those that its prior uses, and puts them in hierarchies.
func (p *Posterior) arrange() {
	fineness := map[*effects]int{}
	for _, e := range p.effects {
		fineness[e] = e.size
		for _, used := range e.uses {
			fineness[e] = max(fineness[e], fineness[used])
		}
	}
	slices.SortStableFunc(p.effects, func(a, b *effects) int { return cmp.Compare(fineness[a], fineness[b]) })

	p.stack(func(_, _ *effects) bool { return true })
	// Crossed factors share a ridge, along which one rises as another falls. It is straight, for the metric to find, only while
	// their coordinates do not depend on the scale of a finer level. So a level then joins a coarser one only if its prior must.
	// The scale of many groups hardly varies, so they may join too.
	const manyGroups = 100
	crossed := map[*effects]bool{}
	for _, t := range p.terms {
		if used := p.hierarchiesIn(t.logDensity); len(used) > 1 {
			for _, h := range used {
				for _, e := range h.levels {
					crossed[e] = true
				}
			}
		}
	}
	if len(crossed) > 0 {
		p.stack(func(e, above *effects) bool {
			return !crossed[e] || e.size == above.size || e.size >= manyGroups || len(e.uses) > 0
		})
	}
}

// stack puts each of the effects below the finest level that it can and may extend.
func (p *Posterior) stack(mayJoin func(e, above *effects) bool) {
	p.hierarchies = nil
	for _, e := range p.effects {
		e.above, e.within = nil, nil
		e.intercept, e.slopes = e.location, nil
		joined := false
		for _, h := range slices.Backward(p.hierarchies) {
			joined = joined || mayJoin(e, h.levels[len(h.levels)-1]) && h.extend(p.design, e)
		}
		if !joined {
			p.hierarchies = append(p.hierarchies, &hierarchy{levels: []*effects{e}})
		}
	}
}

// hierarchiesIn lists those on which some expressions depend.
func (p *Posterior) hierarchiesIn(roots ...*ir.Expr) []*hierarchy {
	if len(p.hierarchies) == 0 {
		return nil
	}
	isRead := map[*ir.Expr]bool{}
	for _, input := range ir.Inputs(roots...) {
		isRead[input] = true
	}
	return slices.DeleteFunc(slices.Clone(p.hierarchies), func(h *hierarchy) bool {
		return !slices.ContainsFunc(h.levels, func(level *effects) bool { return isRead[level.value] })
	})
}

// interact reports whether a row may read two of the elements, as one of a[home] − a[away] does, or as any does through a field.
func (e *effects) interact() bool {
	if e.isBesideField {
		return true
	}
	if e.Axis == nil {
		return false
	}
	indexes := e.Axis.Indexes
	return slices.ContainsFunc(indexes, func(index []*graph.Expr) bool { return graph.IndexKey(index) != graph.IndexKey(indexes[0]) })
}

// extend makes e the next level if it can be: its groups must be nested in the last level's, and its prior may depend on other
// effects only by a location that is affine in the levels above it.
func (h *hierarchy) extend(d *design.Design, e *effects) bool {
	usesOthers := slices.ContainsFunc(e.uses, func(used *effects) bool { return !slices.Contains(h.levels, used) })
	if len(h.levels) == mostLevels || usesOthers {
		return false
	}
	last := h.levels[len(h.levels)-1]
	inLast := design.Nesting(d.ElementsByRow(e.Variable), d.ElementsByRow(last.Variable), e.size)
	if inLast == nil {
		return false
	}
	var within [][]int32
	for _, groups := range last.within {
		within = append(within, design.Pick(groups, inLast))
	}
	within = append(within, inLast)

	intercept, forms, isAffine := h.affine(e.location, e.size)
	if !isAffine || h.isIn(e.scale) {
		return false
	}
	var slopes []*ir.Expr
	for k, form := range forms {
		if form.Index != nil && !slices.Equal(form.Index, within[k]) {
			return false
		}
		slopes = append(slopes, form.Slope)
	}
	e.above, e.within = slices.Clone(h.levels), within
	e.intercept, e.slopes = intercept, slopes
	h.levels = append(h.levels, e)
	return true
}

// spread gives each element the value of the group that it lies in at a level above.
func (e *effects) spread(level int, values *ir.Expr) *ir.Expr {
	return values.Gather(e.within[level])
}

// collect sums values over the elements of each group of a level above.
func (e *effects) collect(level int, values *ir.Expr) *ir.Expr {
	return values.Scatter(e.within[level], e.above[level].size)
}
