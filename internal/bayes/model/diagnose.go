package model

import (
	"math"
	"slices"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/formula"
	"bayesd/internal/bayes/special"
	"bayesd/internal/fault"
)

// evaluate compiles one of a term's formulas, and gives its values at the coordinates x.
func (t *Target) evaluate(in term, e *formula.Expr, x []float64) []float64 {
	evaluator := must(density.Compile(in.data.ctx, t.inputs, nil, []*formula.Expr{e})).NewEvaluator()
	copy(evaluator.Inputs, t.density.Inputs)
	copy(evaluator.Inputs, x)
	evaluator.Run()
	return evaluator.Output(0)
}

// WhyImpossible names the first statement, and row, that has no finite density at the coordinates x, or else no finite gradient.
func (t *Target) WhyImpossible(x []float64) (err error) {
	defer catch(&err)
	const (
		noDensity = "no values of the parameters were found at which %s has any probability; " +
			"look for an argument that leaves its range, such as a rate below 0 or a probability above 1, which a link would prevent"
		noGradient = "the formula for %s takes the log of 0, which has no slope to follow; write it as a power, such as (x / k)^h, " +
			"or give that row a branch of its own with ifelse"
	)
	refuse := func(in term, values []float64, advice string) {
		if i := slices.IndexFunc(values, func(x float64) bool { return !special.IsFinite(x) }); i >= 0 {
			v := in.owner
			fail(in.errorAt(&expr{Pos: v.law.Pos, kind: kindCall, byRow: v.byRow}, i, advice, fault.Quote(v.Name)))
		}
	}
	for _, term := range t.terms {
		refuse(term, t.evaluate(term, term.logDensity, x), noDensity)
	}
	for _, term := range t.terms {
		for _, part := range formula.Parts(term.logDensity) {
			if part.Len == term.size {
				refuse(term, part.Values, noGradient)
			}
		}
	}
	return fault.At("/model", noDensity, "the model")
}

// ExactlyFitted names an outcome whose scale in some row, at the coordinates x, has fallen below that share of its value. It is
// empty if there is none.
func (t *Target) ExactlyFitted(x []float64, share float64) (outcome string, err error) {
	defer catch(&err)
	const nearZero = 1e-30 // stands for the size of a value of 0
	for _, term := range t.terms {
		if term.scaled == nil || term.scaled.scale.IsConstant() {
			continue
		}
		scale := formula.Column(t.evaluate(term, term.scaled.scale, x))
		for row := range term.size {
			if scale.At(row) < share*max(math.Abs(term.scaled.y.At(row)), nearZero) {
				return term.owner.Name, nil
			}
		}
	}
	return "", nil
}
