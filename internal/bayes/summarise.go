package bayes

import (
	"context"
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// summarise completes the draws of the parameters with those of the other quantities, and summarises
// each from its draws, or from its marginal distribution where that is given.
func (r *Result) summarise(ctx context.Context, marginals map[int]dist.Distribution) error {
	s := r.Settings
	progressOf(ctx).setPhase("summarising")
	if err := r.bound.Complete(r.Draws, summary.NewRand(s.Seed, streamSimulated)); err != nil {
		return err
	}
	r.Summary = make(summary.Table, len(r.Quantities))
	newSummarizer := func() *summary.Summarizer { return summary.NewSummarizer(s.Summary, s.Chains, s.Draws) }
	return parallel.WithState(ctx, len(r.Quantities), newSummarizer, func(summarizer *summary.Summarizer, q int) error {
		name := r.Quantities[q].Name
		if marginals[q] == nil {
			r.Summary[q] = summary.Entry{Name: name, Summary: summarizer.Of(name).Diagnose(r.Draws[q])}
			return nil
		}
		options := s.Summary
		options.Draws = 0
		exact, err := summary.Exact(ctx, summary.Single(name, marginals[q]), options, s.Seed)
		if err != nil {
			return err
		}
		if r.Summary[q] = exact[0]; s.Summary.Draws > 0 { // the same draws as the other quantities'
			r.Summary[q].Draws = summarizer.Describe(r.Draws[q]).Draws
		}
		return nil
	})
}

const codeUndefined = "undefined_quantity"

func (r *Result) undefinedQuantities() []fault.Warning {
	for q, quantity := range r.Quantities {
		if math.IsNaN(r.Summary[q].Median) {
			return []fault.Warning{fault.Warn(codeUndefined,
				"%s is undefined in some draws, as the log of a negative number is, so has no summary; change its formula, or the priors of what it uses", fault.Quote(quantity.Name))}
		}
	}
	return nil
}
