package bayes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/loo"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// MaxCandidates bounds the models of one comparison.
const MaxCandidates = 20

// Candidate is a model to compare.
type Candidate struct {
	Name, Model string
}

// Standing is how a model predicts beside the others. Differences are from the best.
type Standing struct {
	Name           string            `json:"name"`
	Method         infer.Method      `json:"method"`
	LOO            *assess.LOO       `json:"loo"`
	ELPDDifference float64           `json:"elpd_difference"`
	SEDifference   float64           `json:"se_difference"`
	Weight         float64           `json:"weight"`
	Diagnostics    infer.Diagnostics `json:"diagnostics"`
	Warnings       []fault.Warning   `json:"warnings"`
}

// Compare fits each model to the same data, and ranks them by how they predict rows left out.
func Compare(ctx context.Context, candidates []Candidate, data *table.Table, settings Settings) ([]Standing, []fault.Warning, error) {
	lineUps, warnings, err := lineAllUp(ctx, candidates, data)
	if err != nil {
		return nil, nil, err
	}
	standings := make([]Standing, len(candidates))
	for i, c := range candidates {
		progress.Of(ctx).SetModel(c.Name)
		r, err := Fit(ctx, Request{Model: c.Model, Data: data, Settings: settings, LOO: true, lineUp: lineUps[i]})
		if err != nil {
			return nil, nil, c.blame(i, err)
		}
		standings[i] = Standing{Name: c.Name, Method: r.Method, LOO: r.LOO, Diagnostics: r.Diagnostics, Warnings: r.Warnings}
		if first := standings[0].LOO; r.LOO.Question().Groups != first.Question().Groups {
			return nil, nil, c.blame(i, fault.At("/model", "loo leaves out %s, but for %s %s; models can be compared only on the same units",
				r.LOO.LeftOut, fault.Quote(candidates[0].Name), first.LeftOut))
		}
		if !r.Diagnostics.Converged {
			warnings = append(warnings, fault.Warn("not_converged",
				"%s has not converged, so no difference or weight can be trusted; see its warnings", fault.Quote(c.Name)))
		}
	}
	if err := requireSameSight(standings); err != nil {
		return nil, nil, err
	}
	return standings, warnings, rank(ctx, standings)
}

// requireSameSight refuses to rank a model that sees a row's future against one that forecasts it, which would seem the worse for that
// alone.
func requireSameSight(standings []Standing) error {
	fills := slices.IndexFunc(standings, func(s Standing) bool { return s.LOO.Question().UsesFuture })
	forecasts := slices.IndexFunc(standings, func(s Standing) bool { return s.LOO.Question().UsesPast && !s.LOO.Question().UsesFuture })
	if fills < 0 || forecasts < 0 {
		return nil
	}
	return fault.At("/models", "%s has a hidden level, which the rows on both sides of a row inform, while %s predicts a row from its past "+
		"alone, so loo would favour the first unfairly; compare them by forecasts of rows that you hold back",
		fault.Quote(standings[fills].Name), fault.Quote(standings[forecasts].Name))
}

// rank fills in the differences and the stacking weights.
func rank(ctx context.Context, standings []Standing) error {
	pointwise := make([][]float64, len(standings))
	var counts []float64 // which are the same for all
	best := 0
	for i, s := range standings {
		pointwise[i], counts = s.LOO.Pointwise()
		if s.LOO.ELPD > standings[best].LOO.ELPD {
			best = i
		}
	}
	weights, err := loo.Stack(ctx, pointwise, counts)
	if err != nil {
		return err
	}
	for i := range standings {
		differences := floats.SubTo(make([]float64, len(pointwise[i])), pointwise[i], pointwise[best])
		standings[i].ELPDDifference, standings[i].SEDifference = loo.Total(differences, counts)
		standings[i].Weight = weights[i]
	}
	return nil
}

// lineUp makes the rows of one model's scored outcomes those of the others.
type lineUp struct {
	order []int
	// unscored are the rows that any of the models conditions on, or finds incomplete.
	unscored []int32
}

func (l lineUp) apply(scored []design.Observed) []design.Observed {
	ordered := slices.Clone(scored)
	for i, k := range l.order {
		ordered[i] = scored[k]
	}
	for i := 0; i < len(ordered) && l.unscored != nil; i++ {
		ordered[i] = ordered[i].Without(l.unscored)
	}
	return ordered
}

// lineAllUp gives each model's outcomes in the order of the first's. It refuses models that cannot be compared before any is fitted.
func lineAllUp(ctx context.Context, candidates []Candidate, data *table.Table) (lineUps []lineUp, warnings []fault.Warning, err error) {
	var all [][]design.Observed
	var common lineUp
	for i, c := range candidates {
		outcomes, err := scoredOutcomes(ctx, c.Model, data)
		if err != nil {
			return nil, nil, c.blame(i, err)
		}
		all = append(all, outcomes)
		for _, o := range outcomes {
			common.unscored = append(common.unscored, o.Unscored...)
		}
	}
	first := common.apply(all[0])
	for i, c := range candidates {
		outcomes := common.apply(all[i])
		order := matchOutcomes(first, outcomes)
		if len(order) != len(first) || len(order) != len(outcomes) {
			return nil, nil, c.blame(i, incomparable(candidates[0], first, outcomes))
		}
		lineUps = append(lineUps, lineUp{order, common.unscored})
		for k, o := range first {
			if o.IsDiscrete() != outcomes[order[k]].IsDiscrete() && warnings == nil {
				warnings = append(warnings, fault.Warn("mass_and_density", "%s and %s give %s a probability in one and a density in the other, "+
					"which compare fairly only where the density changes little from one whole number to the next",
					fault.Quote(candidates[0].Name), fault.Quote(c.Name), fault.Quote(o.Variable.Name)))
			}
		}
	}
	return lineUps, warnings, nil
}

func scoredOutcomes(ctx context.Context, text string, data *table.Table) ([]design.Observed, error) {
	d, err := bind(ctx, text, data, resolve.SchemaOf(data))
	if err != nil {
		return nil, err
	}
	outcomes, err := d.Observed()
	return assess.Scored(outcomes), err
}

// matchOutcomes finds for each of the first model's outcomes the one with the same values, whatever its name.
func matchOutcomes(first, outcomes []design.Observed) (order []int) {
	for _, want := range first {
		for i, o := range outcomes {
			if !slices.Contains(order, i) && o.SeenAs(want) && floats.Same(o.Values, want.Values) {
				order = append(order, i)
				break
			}
		}
	}
	return order
}

func incomparable(firstModel Candidate, first, outcomes []design.Observed) error {
	names := func(list []design.Observed) string {
		var quoted []string
		for _, o := range list {
			quoted = append(quoted, fault.Quote(o.Variable.Name))
		}
		return cmp.Or(fault.List(quoted, "and"), "nothing")
	}
	var reason string
	switch {
	case len(first) != len(outcomes):
		reason = "models can be compared only on the same outcomes"
	case slices.ContainsFunc(first, func(o design.Observed) bool { return !slices.ContainsFunc(outcomes, o.SeenAs) }):
		reason = "those have different rows, or differ in which are missing or how they are censored or weighted; compare models on the same rows"
	default:
		reason = "those are different values, or the same on different scales, whose densities cannot be compared; " +
			"for log(y) ~ Normal, write y ~ LogNormal"
	}
	return fault.At("/model", "it predicts %s, but %s predicts %s: %s", names(outcomes), fault.Quote(firstModel.Name), names(first), reason)
}

// blame says which model a refusal belongs to.
func (c Candidate) blame(index int, err error) error {
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if !isRefusal {
		return err
	}
	blamed := &fault.Error{Kind: refusal.Kind, Faults: slices.Clone(refusal.Faults)}
	for i := range blamed.Faults {
		f := &blamed.Faults[i]
		f.Detail = "in the model " + fault.Quote(c.Name) + ", " + f.Detail
		if f.Pointer == "/model" {
			f.Pointer = fmt.Sprintf("/models/%d/model", index)
		}
	}
	return blamed
}
