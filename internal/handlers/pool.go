package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/pool"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

var poolEndpoints = []endpoint{
	post("/v1/pool/poisson", pooling(pool.Poisson, func(d countData) (float64, float64, error) { return d.counts().Totals() })),
	post("/v1/pool/binomial", pooling(pool.Binomial, func(d trialData) (float64, float64, error) { return d.batches().Totals() })),
	post("/v1/pool/normal", pooling(pool.Normal, func(d estimateData) (float64, float64, error) { return d.Estimate, d.SE, nil })),
	post("/v1/anomaly/poisson", anomalies),
}

type estimateData struct {
	Estimate float64 `json:"estimate"`
	SE       float64 `json:"se"`
}

type poolRequest[Data any] struct {
	Units []struct {
		Name string `json:"name"`
		Data Data   `json:"data"`
	} `json:"units"`
	Goal compare.Goal `json:"goal"`
	Top  int          `json:"top"`
	reporting
}

type summarised struct {
	Summary summary.Table `json:"summary"`
}

type unitReply struct {
	Name string `json:"name"`
	summarised
	Rank    pool.Rank `json:"rank"`
	ProbTop float64   `json:"prob_top"`
}

type poolReply struct {
	Goal       compare.Goal    `json:"goal"`
	Population summarised      `json:"population"`
	NewUnit    summarised      `json:"new_unit"`
	Units      []unitReply     `json:"units"`
	Warnings   []fault.Warning `json:"warnings"`
}

// pooling is the route of a model whose units' data each come down to two numbers.
func pooling[Data any](fit func(ctx context.Context, first, second []float64, o pool.Options) (*pool.Result, error), reduce func(Data) (first, second float64, err error),
) func(context.Context, *poolRequest[Data]) (*poolReply, error) {
	return func(ctx context.Context, r *poolRequest[Data]) (*poolReply, error) {
		n := len(r.Units)
		names, first, second := make([]string, n), make([]float64, n), make([]float64, n)
		for i, unit := range r.Units {
			var err error
			if first[i], second[i], err = reduce(unit.Data); err != nil {
				return nil, fault.Under(fmt.Sprint("/units/", i), err)
			}
			names[i] = unit.Name
		}
		if err := checkMembers("units", names, pool.MaxUnits, r.Summary, 1); err != nil {
			return nil, err
		}
		if r.Top > n {
			return nil, fault.At("/top", "top is %d, but there are only %d units", r.Top, n)
		}
		if err := admitPooling(ctx, n, r.Summary); err != nil {
			return nil, err
		}
		result, err := fit(ctx, first, second, pool.Options{Summary: r.Summary, Minimize: r.Goal == compare.Minimize, Top: r.Top, Seed: r.seed()})
		if err != nil {
			return nil, err
		}
		reply := &poolReply{cmp.Or(r.Goal, compare.Maximize), summarised{result.Population}, summarised{result.NewUnit}, make([]unitReply, n), result.Warnings}
		for i, unit := range result.Units {
			reply.Units[i] = unitReply{names[i], summarised{unit.Summary}, unit.Rank, unit.ProbTop}
		}
		return reply, nil
	}
}

type anomalyRequest struct {
	History countData `json:"history"`
	Current countData `json:"current"`
	reporting
}

type periodReply struct {
	summarised
	AtLeast float64 `json:"at_least"`
	AtMost  float64 `json:"at_most"`
}

type anomalyReply struct {
	Current  []periodReply   `json:"current"`
	Warnings []fault.Warning `json:"warnings"`
}

func anomalies(ctx context.Context, r *anomalyRequest) (*anomalyReply, error) {
	if err := cmp.Or(checkPeriods("history", r.History.counts()), checkPeriods("current", r.Current.counts())); err != nil {
		return nil, err
	}
	// An exposure of 1 by default would silently be in other units than the history's.
	if r.History.Exposures != nil && r.Current.Exposures == nil {
		return nil, fault.At("/current/exposures", "the history has exposures, so the current periods need theirs, in the same unit")
	}
	if err := admitPooling(ctx, len(r.History.Counts)+len(r.Current.Counts), r.Summary); err != nil {
		return nil, err
	}
	periods, warnings, err := pool.Anomalies(ctx, r.History.counts(), r.Current.counts(), r.Summary, r.seed())
	reply := &anomalyReply{Warnings: warnings}
	for _, p := range periods {
		reply.Current = append(reply.Current, periodReply{summarised{p.Summary}, p.AtLeast, p.AtMost})
	}
	return reply, err
}

func checkPeriods(field string, periods conjugate.Counts) error {
	if len(periods.Counts) > pool.MaxUnits {
		return fault.At("/"+field+"/counts", "there are %d periods, and the limit is %d", len(periods.Counts), pool.MaxUnits).WithKind(fault.TooLarge)
	}
	_, _, err := periods.Totals()
	if refusal, refused := errors.AsType[*fault.Error](err); refused {
		refusal.Faults[0].Pointer = "/" + field + strings.TrimPrefix(refusal.Faults[0].Pointer, "/data")
	}
	return err
}

// admitPooling asks for what pooling takes, as measured by its benchmarks: for the grid, and then for each unit.
func admitPooling(ctx context.Context, units int, options summary.Options) error {
	const gridBytes, unitBytes, gridTime, timePerFigure = 4 << 20, 6 << 10, 10 * time.Millisecond, 100 * time.Microsecond
	if err := budget.Spend(ctx, gridBytes+units*unitBytes, "its units"); err != nil {
		return err
	}
	return budget.Admit(ctx, gridTime+time.Duration(units*options.Evaluations())*timePerFigure)
}
