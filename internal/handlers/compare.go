package handlers

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

var compareEndpoints = []endpoint{
	post("/v1/compare/binomial", comparison[beta, trialData]{updateBinomial, beta{Alpha: 1, Beta: 1}}.answer),
	post("/v1/compare/poisson", comparison[gamma, countData]{updatePoisson, gamma{Shape: 1}}.answer),
	post("/v1/compare/exponential", comparison[gamma, timeData]{updateExponential, gamma{Shape: 1}}.answer),
	post("/v1/compare/normal", comparison[normalInvChi2, normalData]{updateNormal, normalInvChi2{}}.answer),
}

// armData can say how many units were assigned to an arm, or NaN.
type armData interface{ units() float64 }

// comparison is the route that compares arms under one conjugate model.
type comparison[Family any, Data armData] struct {
	update func(prior *Family, data Data) (updated[Family], error)
	// otherVague is a second prior that says next to nothing, to hold the default against.
	otherVague Family
}

type armRequest[Family any, Data armData] struct {
	Name  string  `json:"name"`
	Prior *Family `json:"prior"`
	Data  Data    `json:"data"`
}

type compareRequest[Family any, Data armData] struct {
	Arms       []armRequest[Family, Data] `json:"arms"`
	Goal       compare.Goal               `json:"goal"`
	Allocation []float64                  `json:"allocation"`
	reporting
}

type armReply[Family any] struct {
	Name         string        `json:"name"`
	Posterior    *Family       `json:"posterior"`
	Summary      summary.Table `json:"summary"`
	ProbBest     float64       `json:"prob_best"`
	ExpectedLoss float64       `json:"expected_loss"`
	VsControl    *contrast     `json:"vs_control,omitzero"`
}

type contrast struct {
	ProbBetter float64       `json:"prob_better"`
	Summary    summary.Table `json:"summary"`
}

type compareReply[Family any] struct {
	Goal     compare.Goal       `json:"goal"`
	Arms     []armReply[Family] `json:"arms"`
	Warnings []fault.Warning    `json:"warnings"`

	posteriors []dist.Distribution
}

func (c comparison[Family, Data]) answer(ctx context.Context, r *compareRequest[Family, Data]) (*compareReply[Family], error) {
	names := make([]string, len(r.Arms))
	for i, arm := range r.Arms {
		names[i] = arm.Name
	}
	const mostQuantities = 5 // of one arm: a normal's three, a difference and a ratio
	const timePerFigure = 200 * time.Microsecond
	if err := checkMembers("arms", names, compare.MaxArms, r.Summary, mostQuantities); err != nil {
		return nil, err
	}
	if err := budget.Admit(ctx, time.Duration(len(names)*r.Summary.Evaluations())*timePerFigure); err != nil {
		return nil, err
	}
	reply := &compareReply[Family]{Goal: cmp.Or(r.Goal, compare.Maximize), Arms: make([]armReply[Family], len(names))}
	updates, posteriors, err := c.updateAll(r, func(given *Family) *Family { return given })
	if err != nil {
		return nil, err
	}
	reply.posteriors = posteriors
	if reply.Warnings, err = r.splitWarnings(names); err != nil {
		return nil, err
	}
	verdicts, err := compare.Rank(ctx, posteriors, reply.Goal)
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, len(names), func(i int) (err error) {
		arm, seed := &reply.Arms[i], summary.NewRand(r.seed(), uint64(i)).Uint64()
		*arm = armReply[Family]{Name: names[i], Posterior: updates[i].posterior, ProbBest: verdicts[i].ProbBest, ExpectedLoss: verdicts[i].ExpectedLoss}
		if arm.Summary, err = summary.Exact(ctx, updates[i].Quantities, r.Summary, seed); err != nil || i == 0 {
			return err
		}
		contrasts, err := compare.Against(posteriors[i], posteriors[0])
		if err != nil {
			return err
		}
		arm.VsControl = &contrast{ProbBetter: contrasts.ProbBetter(reply.Goal)}
		arm.VsControl.Summary, err = contrasts.Summary(ctx, r.Summary, seed+1)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, update := range updates {
		for _, w := range update.Warnings {
			reply.Warnings = append(reply.Warnings, fault.Warn(w.Code, "in the arm %s, %s", fault.Quote(names[i]), w.Detail))
		}
	}
	others, otherPriors, err := c.otherVerdicts(ctx, r, reply.Goal)
	reply.Warnings = append(reply.Warnings, compare.PriorWarnings(names, verdicts, others, otherPriors)...)
	return reply, err
}

// updateAll also returns each arm's posterior of the quantity that is compared.
func (c comparison[Family, Data]) updateAll(r *compareRequest[Family, Data], prior func(given *Family) *Family) (updates []updated[Family], posteriors []dist.Distribution, err error) {
	for i, arm := range r.Arms {
		update, err := c.update(prior(arm.Prior), arm.Data)
		if err != nil {
			return nil, nil, fault.Under(fmt.Sprint("/arms/", i), err)
		}
		updates, posteriors = append(updates, update), append(posteriors, update.Quantities.Quantities[0].Distribution)
	}
	return updates, posteriors, nil
}

// otherVerdicts are those under the default prior or, if that is what the arms have, under another vague one.
func (c comparison[Family, Data]) otherVerdicts(ctx context.Context, r *compareRequest[Family, Data], goal compare.Goal) (verdicts []compare.Verdict, priors string, err error) {
	other, priors := &c.otherVague, "another vague prior"
	if slices.ContainsFunc(r.Arms, func(arm armRequest[Family, Data]) bool { return arm.Prior != nil }) {
		other, priors = nil, "the default prior"
	}
	if _, posteriors, _ := c.updateAll(r, func(*Family) *Family { return other }); posteriors != nil {
		verdicts, err = compare.Rank(ctx, posteriors, goal)
	}
	return verdicts, priors, err
}

func (r *compareRequest[Family, Data]) splitWarnings(names []string) ([]fault.Warning, error) {
	if r.Allocation == nil {
		return nil, nil
	}
	if len(r.Allocation) != len(r.Arms) {
		return nil, fault.At("/allocation", "allocation has length %d but there are %d arms; give a share for each", len(r.Allocation), len(r.Arms))
	}
	units := make([]float64, len(r.Arms))
	for i, arm := range r.Arms {
		if units[i] = arm.Data.units(); units[i] != math.Trunc(units[i]) {
			return nil, fault.At("/allocation", "the split cannot be checked, since the data of %s do not say how many units it was given: that takes times rather than totals, or an exposure that counts units",
				fault.Quote(names[i]))
		}
	}
	return compare.SplitWarnings(names, units, r.Allocation), nil
}

// checkMembers refuses too many arms or units, a repeated name, or too large a reply.
func checkMembers(field string, names []string, most int, options summary.Options, quantitiesEach int) error {
	if len(names) > most {
		return fault.At("/"+field, "there are %d %s, and the limit is %d", len(names), field, most).WithKind(fault.TooLarge)
	}
	seen := make(map[string]int, len(names))
	for i, name := range names {
		if first, repeated := seen[name]; repeated {
			return fault.At(fmt.Sprintf("/%s/%d/name", field, i), "%s is also the name of %s[%d]; give each its own, or put their data together", fault.Quote(name), field, first)
		}
		seen[name] = i
	}
	return options.CheckSize(len(names) * quantitiesEach)
}
