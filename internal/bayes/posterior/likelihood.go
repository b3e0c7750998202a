package posterior

import (
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
)

// addLikelihood adds a term for each way in which an outcome's rows were seen.
func (p *Posterior) addLikelihood(v *graph.Variable) {
	for _, block := range p.frame.Blocks(v) {
		d := block.Law()
		y := block.CheckedValues(d)
		t := term{scope: block.Scope, rows: block.Size, logDensity: d.LogLikelihood(y), arguments: d.Inputs()}
		if block.Seen == dist.Exactly {
			t.scaled = scaledRowsOf(d, y)
		}
		p.terms = append(p.terms, t)
	}
}

// scaledRows are observations, or their logs, from a family with a location and a scale.
type scaledRows struct {
	y, location, scale *ir.Expr
	// isNormal means that their log likelihood is a quadratic in their locations.
	isNormal bool
}

// scaledRowsOf is nil for any other family.
func scaledRowsOf(d dist.Conditional, y *ir.Expr) *scaledRows {
	plain, lower, upper := dist.Plain(d)
	if plain == nil || plain.Family.Standard == nil {
		return nil
	}
	family := plain.Family
	rows := &scaledRows{y: y}
	rows.location, rows.scale = family.LocationScale(plain.P)
	if family == dist.LogNormalFamily {
		rows.y = y.Log()
	}
	rows.isNormal = (family == dist.NormalFamily || family == dist.LogNormalFamily) && lower == nil && upper == nil
	return rows
}

// isNonlinear reports whether an argument of some outcome is anything but a linear predictor, within at most a link.
func isNonlinear(model *graph.Model) (found bool) {
	var predictors []*graph.Expr
	found = len(model.Systems) > 0 || len(model.With(graph.Unknown)) > 0
	for _, v := range model.Outcomes {
		found = found || v.Law.Within(dist.MixtureForm) != nil
		for _, arg := range v.Law.Base().Args {
			e := arg.Unaliased()
			if e.Calls("exp", "inv_logit") {
				e = e.Args[0]
			}
			predictors = append(predictors, e)
		}
	}
	graph.Reach(func(e *graph.Expr) bool {
		found = found || e.IsRandom && e.Kind == graph.Call && !isLinear(e)
		return e.IsRandom
	}, predictors...)
	return found
}

// isLinear reports whether a call is linear in those of its arguments that depend on parameters.
func isLinear(call *graph.Expr) bool {
	switch {
	case call.Calls("*"):
		return !call.Args[0].IsRandom || !call.Args[1].IsRandom
	case call.Calls("/"):
		return !call.Args[1].IsRandom
	}
	return call.Calls("+", "-", graph.Negation.Name) || call.IsChoice()
}
