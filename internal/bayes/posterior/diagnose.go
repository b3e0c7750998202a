package posterior

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/special"
	"bayesd/internal/fault"
)

// evaluate compiles an expression, and gives its values at the coordinates x.
func (t *Target) evaluate(e *ir.Expr, x []float64) []float64 {
	evaluator := bailout.Must(density.Compile(t.design.Data.Context(), t.inputs, nil, []*ir.Expr{e})).NewEvaluator()
	copy(evaluator.Inputs, t.density.Inputs)
	copy(evaluator.Inputs, x)
	evaluator.Run()
	return evaluator.Output(0)
}

// WhyImpossible names the first statement, and row, that has no finite density at the coordinates x, or else no finite gradient.
func (t *Target) WhyImpossible(x []float64) (err error) {
	defer bailout.Catch(&err)
	const (
		noDensity = "no values of the parameters were found at which %s has any probability; " +
			"look for an argument that leaves its range, such as a rate below 0 or a probability above 1, which a link would prevent"
		noGradient = "the formula for %s takes the log of 0, which has no slope to follow; write it as a power, such as (x / k)^h, " +
			"or give that row a branch of its own with ifelse"
	)
	refuse := func(in term, values []float64, advice string) {
		i := slices.IndexFunc(values, func(x float64) bool { return !special.IsFinite(x) })
		if i >= 0 && in.scope != nil {
			v := in.scope.Owner
			law := &graph.Expr{Pos: v.Law.Pos, Kind: graph.Call}
			law.ByRow = v.ByRow
			fail(in.scope.ErrorAt(law, i, advice, fault.Quote(v.Name)))
		}
	}
	if system := t.frame.GivenUp(); system != nil {
		fail(tooStiff(system))
	}
	for _, term := range t.terms {
		refuse(term, t.evaluate(term.logDensity, x), noDensity)
	}
	for _, term := range t.terms {
		for _, part := range ir.Subexpressions(term.logDensity) {
			if part.Len == term.rows {
				refuse(term, part.Values, noGradient)
			}
		}
	}
	return cmp.Or(t.whyNoState(x), error(fault.At("/model", noDensity, "the model")))
}

// whyNoState is nil unless a term from which discrete unknowns were summed out has no finite density.
func (t *Target) whyNoState(x []float64) error {
	unknowns := marginal.Unknowns(t.design)
	isImpossible := func(in term) bool {
		return in.scope == nil && slices.ContainsFunc(t.evaluate(in.logDensity, x), func(log float64) bool { return !special.IsFinite(log) })
	}
	if len(unknowns) == 0 || !slices.ContainsFunc(t.terms, isImpossible) {
		return nil
	}
	v := unknowns[len(unknowns)-1]
	return v.Law.Errorf("no values of the parameters were found at which the data are possible, in any state of %s; "+
		"allow it more values, or look for an argument that leaves its range, such as a rate below 0", fault.Quote(v.Name))
}

// TooStiff refuses differential equations that the solver can barely follow at some of the points, so that the posterior is cut off
// where it fails. Failures elsewhere mean nothing, since searches and divergent trajectories go far afield. No other target of the
// posterior may be in use.
func (t *Target) TooStiff(points [][]float64) error {
	for _, system := range t.design.Model.Systems {
		before := t.frame.Strains(system)
		for _, x := range points {
			copy(t.density.Inputs, x)
			t.density.Run()
		}
		if t.frame.Strains(system) > before {
			return tooStiff(system)
		}
	}
	return nil
}

// RationSolvers makes the points impossible at which a differential equation takes far more steps than at x, until FreeSolvers. No
// other target of the posterior may be in use during either.
func (t *Target) RationSolvers(x []float64) {
	for _, solver := range t.frame.Solvers() {
		solver.Ration(func() {
			copy(t.density.Inputs, x)
			t.density.Run()
		})
	}
}

// FreeSolvers undoes RationSolvers.
func (p *Posterior) FreeSolvers() {
	for _, solver := range p.frame.Solvers() {
		solver.Free()
	}
}

// HasSystems reports whether the model has differential equations.
func (p *Posterior) HasSystems() bool { return len(p.design.Model.Systems) > 0 }

func tooStiff(system *graph.System) error {
	v := system.States[0]
	return v.Errorf("the equation of %s is too stiff for the solver, or its solution grows without bound, at values that the posterior "+
		"allows; replace a state that settles much faster than the others by its steady value, or rule out such rates by their priors",
		fault.Quote(v.Name))
}

// Collapse is an outcome whose scale has fallen to nothing in some rows, which the model therefore fits exactly.
type Collapse struct {
	Outcome string
	// Row is the first of them, from 1, or 0 if they are all the rows.
	Row int
	// IsImproper means that the rows outnumber the parameters of their locations, so that the mass grows without bound as the
	// scale falls. Otherwise any data could be fitted so, and the spike in the density has no mass.
	IsImproper bool
}

// Collapse finds rows whose scale, at the coordinates x, is below that share of their value. It is nil if there are none.
func (t *Target) Collapse(x []float64, share float64) (found *Collapse, err error) {
	defer bailout.Catch(&err)
	const nearZero = 1e-30 // stands for the size of a value of 0
	for _, term := range t.terms {
		if term.scaled == nil || term.scaled.scale.IsConstant() {
			continue
		}
		scale := ir.Column(t.evaluate(term.scaled.scale, x))
		rows := design.RowsWhere(term.rows, func(row int) bool {
			return scale.At(row) < share*max(math.Abs(term.scaled.y.At(row)), nearZero)
		})
		if len(rows) == 0 {
			continue
		}
		found = &Collapse{Outcome: term.scope.Owner.Name, IsImproper: len(rows) > parametersOf(term.scaled.location, rows)}
		if len(rows) < term.rows {
			found.Row = term.scope.Row(int(rows[0])) + 1
		}
		if found.IsImproper {
			break
		}
	}
	return found, nil
}

// parametersOf counts the coordinates on which some rows of an expression may depend.
func parametersOf(e *ir.Expr, rows []int32) (count int) {
	for _, input := range ir.Inputs(e) {
		if form, isAffine := e.AffineIn(input); isAffine && len(form.Index) > 1 {
			count += len(slices.Compact(slices.Sorted(slices.Values(design.Pick(form.Index, rows)))))
		} else {
			count += input.Len
		}
	}
	return count
}
