package infer

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// summarised finishes a result that has only the draws of the parameters.
func (j job) summarised(ctx context.Context, r Result, marginals map[int]dist.Distribution) (_ *Result, err error) {
	r.Summary, err = j.summarise(ctx, r.Draws, marginals)
	if err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, undefinedQuantities(r.Summary)...)
	return &r, nil
}

// summarise completes the draws of the parameters with those of the other quantities. It describes each from its draws, or from
// its marginal distribution where that is given.
func (j job) summarise(ctx context.Context, draws design.Draws, marginals map[int]dist.Distribution) (summary.Table, error) {
	s := j.settings
	progress.Of(ctx).SetPhase("summarising")
	if err := ancestral.Complete(j.design, draws, summary.NewRand(s.Seed, streamSimulated)); err != nil {
		return nil, err
	}
	table := make(summary.Table, len(j.design.Quantities))
	newSummarizer := func() *summary.Summarizer { return summary.NewSummarizer(s.Summary, s.Chains, s.Draws) }
	return table, parallel.WithState(ctx, len(table), newSummarizer, func(summarizer *summary.Summarizer, q int) error {
		name := j.design.Quantities[q].Name
		if marginals[q] == nil {
			table[q] = summary.Entry{Name: name, Summary: summarizer.Of(name).Diagnose(draws[q])}
			return nil
		}
		options := s.Summary
		options.Draws = 0
		exact, err := summary.Exact(ctx, summary.Single(name, marginals[q]), options, s.Seed)
		if err != nil {
			return err
		}
		table[q] = exact[0]
		if s.Summary.Draws > 0 { // they must be joint with the other quantities'
			table[q].Draws = summarizer.Describe(draws[q]).Draws
		}
		return nil
	})
}

func undefinedQuantities(table summary.Table) []fault.Warning {
	q := slices.IndexFunc(table, func(e summary.Entry) bool { return math.IsNaN(e.Median) })
	if q < 0 {
		return nil
	}
	return []fault.Warning{fault.Warn(summary.CodeUndefined, "%s is undefined in some draws, as the log of a negative number is, "+
		"so has no summary; change its formula, or the priors of what it uses", fault.Quote(table[q].Name))}
}
