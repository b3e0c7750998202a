package handlers

import (
	"cmp"
	"context"
	"time"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/pool"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

var poolEndpoints = []endpoint{
	post("/v1/pool/poisson", pooling(pool.Poisson, poolCounts)),
	post("/v1/pool/binomial", pooling(pool.Binomial, poolTrials)),
	post("/v1/pool/normal", pooling(pool.Normal, poolEstimates)),
	post("/v1/anomaly/poisson", poissonAlert),
	post("/v1/anomaly/binomial", binomialAlert),
}

type estimateData struct {
	Estimate float64 `json:"estimate"`
	SE       float64 `json:"se"`
}

type poolRequest[Data any] struct {
	Units []struct {
		Name contract.Name `json:"name"`
		Data Data          `json:"data"`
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

// unitTotals is the data of the units to be pooled, each brought down to two numbers.
type unitTotals struct {
	first, second []float64
	warnings      []fault.Warning
}

func poolEstimates(units []estimateData) (t unitTotals, _ error) {
	for _, unit := range units {
		t.first = append(t.first, unit.Estimate)
		t.second = append(t.second, unit.SE)
	}
	return t, nil
}

func poolTrials(units []trialData) (unitTotals, error) { return poolRows(units, trialData.batches) }

func poolCounts(units []countData) (unitTotals, error) {
	if err := checkExposures("units", units); err != nil {
		return unitTotals{}, err
	}
	return poolRows(units, countData.counts)
}

func poolRows[Data any, Rows countedRows](units []Data, rowsOf func(Data) Rows) (unitTotals, error) {
	tallies, widened, err := tally("units", units, rowsOf)
	t := unitTotals{warnings: widened}
	for _, unit := range tallies {
		t.first = append(t.first, unit.Events)
		t.second = append(t.second, unit.Size)
	}
	return t, err
}

// pooling is the route of a model whose units' data each come down to two numbers.
func pooling[Data any](
	fit func(ctx context.Context, first, second []float64, o pool.Options) (*pool.Result, error),
	reduce func([]Data) (unitTotals, error),
) func(context.Context, *poolRequest[Data]) (*poolReply, error) {
	return func(ctx context.Context, r *poolRequest[Data]) (*poolReply, error) {
		n := len(r.Units)
		names, data := make([]string, n), make([]Data, n)
		for i, unit := range r.Units {
			names[i], data[i] = string(unit.Name), unit.Data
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
		totals, err := reduce(data)
		if err != nil {
			return nil, err
		}
		options := pool.Options{Summary: r.Summary, Minimize: r.Goal == compare.Minimize, Top: r.Top, Seed: r.seed()}
		result, err := fit(ctx, totals.first, totals.second, options)
		if err != nil {
			return nil, err
		}
		reply := &poolReply{
			Goal: cmp.Or(r.Goal, compare.Maximize), Population: summarised{result.Population}, NewUnit: summarised{result.NewUnit},
			Units: make([]unitReply, n), Warnings: append(result.Warnings, totals.warnings...),
		}
		for i, unit := range result.Units {
			reply.Units[i] = unitReply{names[i], summarised{unit.Summary}, unit.Rank, unit.ProbTop}
		}
		return reply, nil
	}
}

// admitPooling asks for what pooling takes, as measured by its benchmarks: for the grid, and then for each unit.
func admitPooling(ctx context.Context, units int, options summary.Options) error {
	const gridBytes, unitBytes, gridTime, timePerFigure = 4 << 20, 6 << 10, 10 * time.Millisecond, 100 * time.Microsecond
	if err := budget.Spend(ctx, gridBytes+units*unitBytes, "its units"); err != nil {
		return err
	}
	return budget.Admit(ctx, gridTime+time.Duration(units*options.Evaluations())*timePerFigure)
}
