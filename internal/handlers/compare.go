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
	post("/v1/compare/binomial", comparing(binomialArms)),
	post("/v1/compare/poisson", comparing(poissonArms)),
	post("/v1/compare/exponential", comparing(exponentialArms)),
	post("/v1/compare/normal", comparing(normalArms)),
	post("/v1/compare/revenue", comparing(revenueArms)),
	post("/v1/compare/ratio", comparing(ratioArms)),
	post("/v1/compare/adjusted", comparing(adjustedArms)),
}

// contender is an arm of any comparison.
type contender interface {
	name() string
	// units is how many were assigned to it, or NaN if its data do not say.
	units() float64
}

type compareRequest[Arm contender] struct {
	Arms       []Arm        `json:"arms"`
	Goal       compare.Goal `json:"goal"`
	Allocation []float64    `json:"allocation"`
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

// analysis is what a model makes of all the arms. The first quantity of each update is the one that is compared.
type analysis[Family any] struct {
	updates  []updated[Family]
	warnings []fault.Warning
	// underOtherPriors, if not nil, updates the arms again with each vague prior changed for another.
	underOtherPriors func() ([]updated[Family], error)
}

func posteriorsOf[Family any](updates []updated[Family]) []dist.Distribution {
	posteriors := make([]dist.Distribution, len(updates))
	for i, update := range updates {
		posteriors[i] = update.Quantities.Quantities[0].Distribution
	}
	return posteriors
}

// comparing is the route that compares arms under one model.
func comparing[Arm contender, Family any](
	analyse func([]Arm) (analysis[Family], error),
) func(context.Context, *compareRequest[Arm]) (*compareReply[Family], error) {
	return func(ctx context.Context, r *compareRequest[Arm]) (*compareReply[Family], error) {
		names := make([]string, len(r.Arms))
		for i, arm := range r.Arms {
			names[i] = arm.name()
		}
		const mostQuantities = 5 // of one arm: a normal's three, a difference and a ratio
		const timePerFigure = 200 * time.Microsecond
		if err := checkMembers("arms", names, compare.MaxArms, r.Summary, mostQuantities); err != nil {
			return nil, err
		}
		if err := budget.Admit(ctx, time.Duration(len(names)*r.Summary.Evaluations())*timePerFigure); err != nil {
			return nil, err
		}
		analysed, err := analyse(r.Arms)
		if err != nil {
			return nil, err
		}
		splitWarnings, err := r.splitWarnings(names)
		if err != nil {
			return nil, err
		}
		reply, err := analysed.report(ctx, names, cmp.Or(r.Goal, compare.Maximize), &r.reporting)
		if err != nil {
			return nil, err
		}
		reply.Warnings = append(splitWarnings, reply.Warnings...)
		return reply, nil
	}
}

func (a analysis[Family]) report(
	ctx context.Context, names []string, goal compare.Goal, r *reporting,
) (*compareReply[Family], error) {
	reply := &compareReply[Family]{
		Goal: goal, Arms: make([]armReply[Family], len(names)), Warnings: a.warnings, posteriors: posteriorsOf(a.updates),
	}
	verdicts, err := compare.Rank(ctx, reply.posteriors, goal)
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, len(names), func(i int) (err error) {
		arm := &reply.Arms[i]
		*arm = armReply[Family]{
			Name: names[i], Posterior: a.updates[i].posterior, ProbBest: verdicts[i].ProbBest, ExpectedLoss: verdicts[i].ExpectedLoss,
		}
		arm.Summary, err = summary.Exact(ctx, a.updates[i].Quantities, r.Summary, summary.NewRand(r.seed(), uint64(i)).Uint64())
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := reply.addContrasts(ctx, r); err != nil {
		return nil, err
	}
	for i, update := range a.updates {
		for _, w := range update.Warnings {
			reply.Warnings = append(reply.Warnings, fault.Warn(w.Code, "in the arm %s, %s", fault.Quote(names[i]), w.Detail))
		}
	}
	if a.underOtherPriors == nil {
		return reply, nil
	}
	var others []compare.Verdict
	if updates, refusal := a.underOtherPriors(); refusal == nil {
		others, err = compare.Rank(ctx, posteriorsOf(updates), goal)
	}
	reply.Warnings = append(reply.Warnings, compare.PriorWarnings(names, verdicts, others)...)
	return reply, err
}

// addContrasts sets each arm but the first against that one.
func (reply *compareReply[Family]) addContrasts(ctx context.Context, r *reporting) error {
	control, variants := reply.Arms[0], reply.Arms[1:]
	err := parallel.For(ctx, len(variants), func(i int) error {
		arm := &variants[i]
		contrasts, err := compare.Against(reply.posteriors[i+1], reply.posteriors[0])
		if err != nil {
			return err
		}
		arm.VsControl = &contrast{ProbBetter: contrasts.ProbBetter(reply.Goal)}
		seed := summary.NewRand(r.seed(), uint64(len(reply.Arms)+i)).Uint64()
		arm.VsControl.Summary, err = contrasts.Summary(ctx, r.Summary, arm.Summary[0].Draws, control.Summary[0].Draws, seed)
		return err
	})
	if err != nil {
		return err
	}
	// Whether there is a ratio depends on the data, so asking about it is no mistake.
	isOfRatio := func(named summary.NamedThresholds) bool { return named.Name == compare.RatioName }
	lacksRatio := func(arm armReply[Family]) bool { return len(arm.VsControl.Summary) == 1 }
	if asked := &r.Summary.Thresholds.ByName; slices.ContainsFunc(*asked, isOfRatio) && slices.ContainsFunc(variants, lacksRatio) {
		*asked = slices.DeleteFunc(*asked, isOfRatio)
		reply.Warnings = append(reply.Warnings, fault.Warn("no_ratio",
			"the control is not clearly above 0, so a ratio to it means nothing and is left out, with its thresholds; use the difference"))
	}
	return nil
}

func (r *compareRequest[Arm]) splitWarnings(names []string) ([]fault.Warning, error) {
	if r.Allocation == nil {
		return nil, nil
	}
	if len(r.Allocation) != len(r.Arms) {
		return nil, fault.At("/allocation", "allocation has length %d but there are %d arms; give a share for each",
			len(r.Allocation), len(r.Arms))
	}
	units := make([]float64, len(r.Arms))
	for i, arm := range r.Arms {
		units[i] = arm.units()
		if units[i] != math.Trunc(units[i]) {
			return nil, fault.At("/allocation", "the split cannot be checked, since the data of %s do not say how many units "+
				"it was given: that takes times rather than totals, a sample rather than an estimate, "+
				"or an exposure that counts units", fault.Quote(names[i]))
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
			return fault.At(fmt.Sprintf("/%s/%d/name", field, i), "%s is also the name of %s[%d]; "+
				"give each its own, or put their data together", fault.Quote(name), field, first)
		}
		seen[name] = i
	}
	return options.CheckSize(len(names) * quantitiesEach)
}
