package bayes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/loo"
	"bayesd/internal/bayes/model"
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
	Name           string          `json:"name"`
	Method         Method          `json:"method"`
	LOO            *LOO            `json:"loo"`
	ELPDDifference float64         `json:"elpd_difference"`
	SEDifference   float64         `json:"se_difference"`
	Weight         float64         `json:"weight"`
	Diagnostics    Diagnostics     `json:"diagnostics"`
	Warnings       []fault.Warning `json:"warnings"`
}

// Compare fits each model to the same data, and ranks them by how they predict rows left out.
func Compare(ctx context.Context, candidates []Candidate, data *table.Table, settings Settings) ([]Standing, []fault.Warning, error) {
	// Whether they are comparable is known before any is fitted.
	var first []model.Observed
	var warnings []fault.Warning
	orders := make([][]int, len(candidates))
	for i, c := range candidates {
		outcomes, err := outcomesOf(ctx, c.Model, data)
		if err != nil {
			return nil, nil, c.blame(i, err)
		}
		if i == 0 {
			first = outcomes
		}
		if orders[i], err = matchOutcomes(candidates[0], first, outcomes); err != nil {
			return nil, nil, c.blame(i, err)
		}
		for k, o := range first {
			if o.Discrete != outcomes[orders[i][k]].Discrete && warnings == nil {
				warnings = append(warnings, fault.Warn("mass_and_density", "%s and %s give %s a probability in one and a density in the other, which compare fairly only where the density changes little from one whole number to the next",
					fault.Quote(candidates[0].Name), fault.Quote(c.Name), fault.Quote(o.Name)))
			}
		}
	}

	standings, pointwise := make([]Standing, len(candidates)), make([][]float64, len(candidates))
	for i, c := range candidates {
		progressOf(ctx).setModel(c.Name)
		r, err := Fit(ctx, Request{Model: c.Model, Data: data, Settings: settings, LOO: true, looOrder: orders[i]})
		if err != nil {
			return nil, nil, c.blame(i, err)
		}
		standings[i], pointwise[i] = Standing{Name: c.Name, Method: r.Method, LOO: r.LOO, Diagnostics: r.Diagnostics, Warnings: r.Warnings}, r.LOO.pointwise
		if !r.Diagnostics.Converged {
			warnings = append(warnings, fault.Warn("not_converged", "%s has not converged, so no difference or weight can be trusted; see its warnings", fault.Quote(c.Name)))
		}
	}
	best := slices.MaxFunc(standings, func(a, b Standing) int { return cmp.Compare(a.LOO.ELPD, b.LOO.ELPD) })
	weights, err := loo.Stack(ctx, pointwise)
	for i := range standings {
		s := &standings[i]
		s.ELPDDifference, s.SEDifference = loo.Total(floats.SubTo(make([]float64, len(pointwise[i])), pointwise[i], best.LOO.pointwise))
		s.Weight = weights[i]
	}
	return standings, warnings, err
}

func outcomesOf(ctx context.Context, text string, data *table.Table) ([]model.Observed, error) {
	bound, err := bind(ctx, text, data, false)
	if err != nil {
		return nil, err
	}
	examiner, err := bound.Examiner(ctx, nil, 0)
	if err != nil {
		return nil, err
	}
	return scored(examiner), nil
}

// matchOutcomes finds for each of the first model's outcomes the one with the same values, whatever its name.
func matchOutcomes(firstModel Candidate, first, outcomes []model.Observed) (order []int, err error) {
	names := func(list []model.Observed) string {
		var quoted []string
		for _, o := range list {
			quoted = append(quoted, fault.Quote(o.Name))
		}
		return cmp.Or(fault.List(quoted, "and"), "nothing")
	}
	for _, want := range first {
		for i, o := range outcomes {
			if !slices.Contains(order, i) && o.SeenAs(want) &&
				slices.EqualFunc(o.Values, want.Values, func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }) {
				order = append(order, i)
				break
			}
		}
	}
	if len(order) == len(first) && len(order) == len(outcomes) {
		return order, nil
	}
	reason := "models can be compared only on the same outcomes"
	if len(first) == len(outcomes) {
		reason = "those are different values, or the same on different scales, whose densities cannot be compared; for log(y) ~ Normal, write y ~ LogNormal"
		if slices.ContainsFunc(first, func(o model.Observed) bool { return !slices.ContainsFunc(outcomes, o.SeenAs) }) {
			reason = "those have different rows, or differ in which are missing or how they are censored; compare models on the same rows"
		}
	}
	return nil, fault.At("/model", "it predicts %s, but %s predicts %s: %s", names(outcomes), fault.Quote(firstModel.Name), names(first), reason)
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
		if f.Detail = "in the model " + fault.Quote(c.Name) + ", " + f.Detail; f.Pointer == "/model" {
			f.Pointer = fmt.Sprintf("/models/%d/model", index)
		}
	}
	return blamed
}
