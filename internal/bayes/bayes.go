// Package bayes is the way into the engine. It takes a model's text and a table, and gives a fit, by calling these passes in turn:
//
//	syntax     text → tree
//	regression a formula in the tree + table → the full notation
//	resolve    tree + the names of the columns → graph.Model
//	design     graph.Model + table → design.Design
//	infer      design.Design → draws, summaries and a verdict, from the log density that package posterior compiles
//	predict    draws + new rows → predictions; assess and curve build on it
//
// It has no algorithm of its own. It decides what is done for a request, in what order, and within what limits.
package bayes

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Settings say how to fit.
type Settings struct {
	infer.Settings
	// IsUnseeded means that the seed is to be made from the model and its data.
	IsUnseeded bool
}

// DefaultSettings are those of a request that gives none but a seed.
func DefaultSettings() Settings { return Settings{Settings: infer.DefaultSettings()} }

func (s Settings) schemaOf(data *table.Table) resolve.Schema {
	schema := resolve.SchemaOf(data)
	schema.IsForQuap = s.Method == infer.Quap
	return schema
}

// Request is a model to fit.
type Request struct {
	Model string
	Data  *table.Table // without any, the posterior is the prior
	Settings
	Asking
	// ReturnsDraws means that the draws will be written out, which has a lower limit.
	ReturnsDraws bool
	// LOO, Checks, States and LogLikelihood ask for those parts of the result.
	LOO, Checks, States, LogLikelihood bool
	// SkipsRows spares a simulation the summaries of the data's rows.
	SkipsRows bool
	// Vet, if not nil, may refuse the model once it has its data, and so spare a fit that is of no use.
	Vet func(*design.Design) error

	lineUp lineUp
}

// Limits on quantities × chains × draws. Each value takes 8 bytes to hold, and 20 to write out.
const (
	MaxDrawValues     = 200_000_000
	MaxReturnedValues = 25_000_000
)

// Result is a fitted model.
type Result struct {
	infer.Result
	Design       *design.Design
	Settings     infer.Settings
	Observations []design.RowCount
	// IsPrior marks a simulation.
	IsPrior bool
	Replies
	// LogLikelihood is by what LOO leaves out, and then by draw.
	LogLikelihood [][]float64
	LOO           *assess.LOO
	Checks        []assess.OutcomeCheck
	States        []ancestral.StateProbabilities

	carry func() (design.Carry, error)
}

// Fit finds the posterior of a model's parameters.
func Fit(ctx context.Context, request Request) (_ *Result, err error) {
	schema := request.schemaOf(request.Data)
	if schema.Questions, err = request.parseQuestions(ctx, cmp.Or(request.NewData, request.Data)); err != nil {
		return nil, err
	}
	d, err := bind(ctx, request.Model, request.Data, schema)
	if err == nil && request.Vet != nil {
		err = request.Vet(d)
	}
	if err != nil {
		return nil, err
	}
	r, err := drawAndReport(ctx, d, request, infer.Posterior)
	if err != nil {
		return nil, err
	}
	r.Observations = d.RowCounts()
	return r, nil
}

// Simulate draws from the prior and, for the data's rows unless others are given, from the prior predictive. The outcomes may be
// absent from the data.
func Simulate(ctx context.Context, request Request) (_ *Result, err error) {
	schema := resolve.SchemaOf(request.Data)
	if schema.Questions, err = request.parseQuestions(ctx, cmp.Or(request.NewData, request.Data)); err != nil {
		return nil, err
	}
	schema.IsSimulation = len(schema.Columns) > 0
	d, err := bind(ctx, request.Model, request.Data, schema)
	if err == nil && request.Vet != nil {
		err = request.Vet(d)
	}
	if err != nil {
		return nil, err
	}
	if request.NewData == nil && len(d.Model.Outcomes) > 0 && !request.SkipsRows {
		request.NewData = request.Data
	}
	r, err := drawAndReport(ctx, d, request, infer.Prior)
	if err != nil {
		return nil, err
	}
	r.IsPrior = true
	return r, nil
}

type inference func(context.Context, *design.Design, infer.Settings) (*infer.Result, error)

// drawAndReport makes the draws, and then what was asked for of them.
func drawAndReport(ctx context.Context, d *design.Design, request Request, method inference) (_ *Result, err error) {
	if err := reserveDraws(ctx, request, len(d.Quantities)); err != nil {
		return nil, err
	}
	if request.IsUnseeded {
		request.Seed = seedOfFit(d.Model, request.Data)
	}
	// The new rows and the questions are checked now, rather than after a long fit.
	asked, err := request.check(ctx, d.Layout, d, request.Data, request.Summary, request.Total())
	if err == nil && request.LogLikelihood {
		err = reserveReturned(ctx, d.OutcomeRows(), request.Total())
	}
	if err != nil {
		return nil, err
	}

	inferred, err := method(ctx, d, request.Settings.Settings)
	if err != nil {
		return nil, err
	}
	r := &Result{Result: *inferred, Design: d, Settings: request.Settings.Settings}
	r.Warnings = slices.Concat(r.Warnings, d.Warnings())
	r.carry = sync.OnceValues(func() (design.Carry, error) { return ancestral.Carry(d, r.Draws, r.Settings.Seed) })

	if request.States {
		if r.States, err = ancestral.Probabilities(d, r.Draws); err != nil {
			return nil, err
		}
	}
	if request.LOO || request.Checks || request.LogLikelihood {
		if err := r.assess(ctx, request); err != nil {
			return nil, err
		}
	}
	if asked.forecast == nil && asked.questions == nil {
		return r, nil
	}
	carry, err := r.carry()
	if err != nil {
		return nil, err
	}
	var warnings []fault.Warning
	r.Replies, warnings, err = asked.run(ctx, r.Draws, carry, request.seedOfForecast(d.Layout, r.Draws, request.NewData))
	r.Warnings = append(r.Warnings, warnings...)
	return r, err
}

// reserveDraws checks the limits, and asks for the memory of the draws, their text if they are returned, and their summaries.
func reserveDraws(ctx context.Context, request Request, quantities int) error {
	reserve := reserveHeld
	if request.ReturnsDraws {
		reserve = reserveReturned
	}
	if err := reserve(ctx, quantities, request.Total()); err != nil {
		return err
	}
	return request.Summary.ReserveForDraws(ctx, quantities, request.Total(), 0)
}

func reserveHeld(ctx context.Context, quantities, draws int) error {
	return reserveValues(ctx, quantities, draws, MaxDrawValues, 8)
}

func reserveReturned(ctx context.Context, quantities, draws int) error {
	const bytesEach = 68 // the text is built in a buffer that doubles
	return reserveValues(ctx, quantities, draws, MaxReturnedValues, bytesEach)
}

func reserveValues(ctx context.Context, quantities, draws, limit, bytesEach int) error {
	if quantities*draws > limit {
		const wording = "%d draws of %d quantities are %d numbers; the limit is %d, or %d if they are returned, " +
			"so ask for fewer draws or chains"
		return fault.At("/draws", wording, draws, quantities, quantities*draws, MaxDrawValues, MaxReturnedValues).WithKind(fault.TooLarge)
	}
	return budget.Spend(ctx, quantities*draws*bytesEach, "its draws")
}

// assess adds the checks and the cross-validation that were asked for.
func (r *Result) assess(ctx context.Context, request Request) error {
	progress.Of(ctx).SetPhase("checking")
	fit, err := assess.Begin(ctx, r.Design, r.Draws, r.Settings.Seed)
	if err != nil {
		return err
	}
	var warnings []fault.Warning
	if request.Checks {
		r.Checks, warnings, err = assess.Check(ctx, fit, r.Settings.Summary)
		r.Warnings = append(r.Warnings, warnings...)
	}
	if err == nil && request.LogLikelihood {
		r.LogLikelihood, err = assess.LogLikelihood(ctx, fit, assess.Scored(fit.Outcomes))
	}
	if err != nil || !request.LOO {
		return err
	}
	r.LOO, warnings, err = assess.CrossValidate(ctx, fit, request.lineUp.apply(assess.Scored(fit.Outcomes)))
	r.Warnings = append(r.Warnings, warnings...)
	return err
}
