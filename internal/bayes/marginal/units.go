package marginal

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
)

// Units are the smallest parts of the data whose likelihoods are apart, once some unknowns are summed out: the rows of a mixture, the
// groups that share a state, or the steps of a chain, each given the steps before it.
type Units struct {
	// Of is the unknown whose elements they are.
	Of       *graph.Variable
	Outcomes []*graph.Variable
	// Lone are the lone unknowns on which they depend. LogLikelihoods has one for each combination of those, with the first's state
	// changing fastest.
	Lone           []*graph.Variable
	LogLikelihoods []*ir.Expr
}

// UnitsOf finds those of some outcomes, if they read any unknown that is not lone. It may bail out.
func UnitsOf(d *design.Design, frame *design.Frame, outcomes []*graph.Variable) (all []Units) {
	with := sumToUnits(d, frame, nil)
	// What is left without the outcomes is the priors of predictors and of group effects, which are not being judged.
	without := sumToUnits(d, frame, outcomes)
	for _, v := range Unknowns(d) {
		f := with[v]
		if f == nil || !slices.ContainsFunc(f.outcomes, func(o *graph.Variable) bool { return slices.Contains(outcomes, o) }) {
			continue
		}
		units := Units{Of: v, Outcomes: f.outcomes}
		for _, reading := range f.readings {
			units.Lone = append(units.Lone, reading.Variable)
		}
		for i, logLikelihood := range f.table {
			units.LogLikelihoods = append(units.LogLikelihoods, logLikelihood.Sub(without[v].table[i]).Spread(f.size))
		}
		all = append(all, units)
	}
	return all
}

// sumToUnits eliminates all but the lone unknowns, with the likelihoods of some outcomes taken for 1. It gives the factors that are
// left, by the unknown that was eliminated last in each.
func sumToUnits(d *design.Design, frame *design.Frame, ignored []*graph.Variable) map[*graph.Variable]*factor {
	s := summer{design: d, frame: frame, wantsSteps: true}
	s.addStatements()
	for _, f := range s.factors {
		if len(f.outcomes) > 0 && slices.Contains(ignored, f.outcomes[0]) {
			f.table = slices.Repeat([]*ir.Expr{ir.Number(0)}, len(f.table))
		}
	}
	left := map[*graph.Variable]*factor{}
	for _, v := range slices.Backward(Unknowns(d)) {
		if !IsLone(v) {
			left[v] = s.eliminate(v)
		}
	}
	maps.DeleteFunc(left, func(_ *graph.Variable, f *factor) bool { return !slices.Contains(s.factors, f) })
	return left
}
