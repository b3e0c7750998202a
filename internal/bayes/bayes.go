// Package bayes fits models that are written in the notation. It is the way into the inference core.
package bayes

import (
	"context"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Method is a way to find a posterior.
type Method string

// Auto is asked for and never reported. Exact is reported and never asked for.
const (
	Auto  Method = "auto"
	Exact Method = "exact"
	NUTS  Method = "nuts"
	Quap  Method = "quap"
)

// Settings say how to fit.
type Settings struct {
	Method  Method
	Chains  int
	Draws   int // kept, in each chain
	Seed    uint64
	Summary summary.Options
	// IsUnseeded means that Seed is to be made from the model and its data.
	IsUnseeded bool
}

// DefaultSettings are those of a request that gives none.
func DefaultSettings() Settings { return Settings{Method: Auto, Chains: 4, Draws: 1000, Seed: 1} }

// Request is a model to fit.
type Request struct {
	Model string
	Data  *table.Table // without any, the posterior is the prior
	Settings
	// NewData, if not nil, are rows to predict.
	NewData *table.Table
	// ReturnsDraws means that the draws will be written out, which has a lower limit.
	ReturnsDraws bool
	// LOO and Checks ask for those parts of the result.
	LOO, Checks bool

	looOrder []int // of the outcomes, so that the rows of different models line up
}

// Limits on quantities × chains × draws. Each value takes 8 bytes to hold, and 20 to write out.
const (
	MaxDrawValues     = 200_000_000
	MaxReturnedValues = 25_000_000
)

// The streams of random numbers under one seed. From streamChains on, the chains and the climbs take turns.
const (
	streamIndependent = iota
	streamSimulated
	streamSigns
	streamChains
)

// Result is a fitted model.
type Result struct {
	model.Fit
	Settings     Settings
	Method       Method
	Summary      summary.Table
	Diagnostics  Diagnostics
	Observations []model.Observations
	Predictions  []summary.Table // for each new row
	LOO          *LOO
	Checks       []OutcomeCheck
	Warnings     []fault.Warning

	bound *model.Bound
}

// Fit finds the posterior of a model's parameters.
func Fit(ctx context.Context, request Request) (*Result, error) {
	r, err := newResult(ctx, request, false)
	if err != nil {
		return nil, err
	}
	r.Method = methodFor(r.Model, request.Method)
	return r, r.run(ctx, request, map[Method]func(context.Context) error{Exact: r.solve, Quap: r.approximate, NUTS: r.sample}[r.Method])
}

// Simulate draws from the prior and, for the data's rows unless others are given, from the prior predictive. The
// outcomes may be absent from the data.
func Simulate(ctx context.Context, request Request) (*Result, error) {
	r, err := newResult(ctx, request, true)
	if err != nil {
		return nil, err
	}
	if r.Method, r.Observations = Exact, nil; request.NewData == nil && len(r.With(model.Outcome)) > 0 {
		request.NewData = request.Data
	}
	return r, r.run(ctx, request, r.drawPrior)
}

// run fills the draws by infer, and then makes of them what was asked for.
func (r *Result) run(ctx context.Context, request Request, infer func(context.Context) error) (err error) {
	// The new rows are checked now, rather than after a long fit.
	var forecast *forecast
	if request.NewData != nil {
		if forecast, err = newForecast(ctx, r.Fit, request.NewData, r.Settings); err != nil {
			return err
		}
	}
	if err := infer(ctx); err != nil {
		return err
	}
	r.Warnings = slices.Concat(r.Warnings, r.undefinedQuantities(), r.bound.Warnings())
	if request.LOO || request.Checks {
		progressOf(ctx).setPhase("checking")
		if err := r.admitExamining(ctx); err != nil {
			return err
		}
		if err := r.examine(ctx, request); err != nil {
			return err
		}
	}
	if forecast != nil {
		var warnings []fault.Warning
		r.Predictions, warnings, err = forecast.run(ctx)
		r.Warnings = append(r.Warnings, warnings...)
	}
	return err
}

func (r *Result) examine(ctx context.Context, request Request) error {
	examiner, err := r.bound.Examiner(ctx, r.Draws, r.Settings.Seed)
	if err == nil && request.Checks {
		err = r.check(ctx, examiner)
	}
	if err != nil || !request.LOO {
		return err
	}
	outcomes := scored(examiner)
	for i, k := range request.looOrder {
		outcomes[i] = scored(examiner)[k]
	}
	return r.crossValidate(ctx, examiner, outcomes)
}

// newResult binds a model to its data and, if they are within the limits, makes room for its draws.
func newResult(ctx context.Context, request Request, simulating bool) (*Result, error) {
	progressOf(ctx).setPhase("preparing")
	bound, err := bind(ctx, request.Model, request.Data, simulating)
	if err != nil {
		return nil, err
	}
	quantities, count, limit := len(bound.Quantities), request.Chains*request.Draws, MaxDrawValues
	if request.ReturnsDraws {
		limit = MaxReturnedValues
	}
	if quantities*count > limit {
		return nil, fault.At("/draws", "%d draws of %d quantities are %d numbers; the limit is %d, or %d if they are returned, so ask for fewer draws or chains",
			count, quantities, quantities*count, MaxDrawValues, MaxReturnedValues).WithKind(fault.TooLarge)
	}
	if err := reserveDraws(ctx, request, quantities); err != nil {
		return nil, err
	}
	if request.IsUnseeded {
		request.Seed = seedOfFit(bound.Model, request.Data)
	}
	return &Result{
		Fit:      model.Fit{Model: bound.Model, Layout: bound.Layout, Memory: bound.Memory, Draws: bound.NewDraws(count)},
		Settings: request.Settings, Observations: bound.Observations(), bound: bound,
	}, nil
}

func bind(ctx context.Context, text string, data *table.Table, simulating bool) (*model.Bound, error) {
	if err := admitModel(ctx, text); err != nil {
		return nil, err
	}
	schema := model.SchemaOf(data)
	schema.Simulating = simulating && len(schema.Columns) > 0
	m, err := model.Resolve(text, schema)
	if err != nil {
		return nil, err
	}
	return m.Bind(ctx, data)
}

func methodFor(m *model.Model, asked Method) Method {
	switch {
	case len(m.With(model.Parameter)) == 0, asked == Auto && (m.IsConjugate() || m.IsProperPrior()):
		return Exact
	case asked == Auto:
		return NUTS
	}
	return asked
}
