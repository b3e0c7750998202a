package bayes

import (
	"context"
	"errors"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/bayes/syntax"

	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Portable is the fit as a caller stores it.
func (r *Result) Portable() (*portable.Fit, error) {
	const bytesPerValue = 60 // its text is built in a buffer that doubles
	carry, err := r.carry()
	if err != nil {
		return nil, err
	}
	values := 0
	for _, draws := range carry {
		values += len(draws)
	}
	if err := budget.Spend(r.Design.Data.Context(), values*bytesPerValue, "its draws"); err != nil {
		return nil, err
	}
	return portable.Of(r.Design.Layout, r.Draws, carry, r.Diagnostics.Converged), nil
}

// Asking is what a request wants of a fit's draws, beyond their summaries.
type Asking struct {
	// NewData, if not nil, are rows to predict.
	NewData *table.Table
	// Questions are statements to work out in each draw, over the new rows or else the fitted ones.
	Questions string
	// PredictionDraws and DerivedDraws mean that those will be written out.
	PredictionDraws, DerivedDraws bool
	// IsBulk means that the predictions will be written as a plain table, and so may be many more.
	IsBulk bool
}

// Replies are the answers to that.
type Replies struct {
	Predictions predict.Predictions
	Derived     predict.Answers

	model *graph.Model
}

// parseQuestions is nil if there are none. They range over the rows of that table.
func (a Asking) parseQuestions(ctx context.Context, rows *table.Table) (*resolve.Questions, error) {
	if a.Questions == "" {
		return nil, nil
	}
	if err := admitModel(ctx, a.Questions); err != nil {
		return nil, err
	}
	tree, err := syntax.ParseQuestions(a.Questions)
	return &resolve.Questions{Tree: tree, Columns: rows.Names()}, err
}

// asked is an Asking that has been checked, and has its memory. Either part may be nil.
type asked struct {
	Asking
	model     *graph.Model
	forecast  *predict.Forecast
	questions *predict.Questions
	warnings  []fault.Warning
}

// mostBesideQuestions bounds the summaries of rows that may have been sent only for questions to range over.
const mostBesideQuestions = 50_000

// check takes the design, with its table, if there is one.
func (a Asking) check(
	ctx context.Context, layout *design.Layout, d *design.Design, fitted *table.Table, options summary.Options, draws int,
) (checked asked, err error) {
	checked.Asking, checked.model = a, layout.Model
	hasQuestions, most := len(layout.Model.Questions) > 0, predict.MaxSummaries
	if a.IsBulk {
		most = predict.MaxBulkSummaries
	}
	if a.DerivedDraws && !hasQuestions {
		return checked, fault.At("/include", "derived_draws need questions, in derive")
	}
	if hasQuestions {
		if a.NewData != nil {
			d, fitted = nil, a.NewData
		}
		if checked.questions, err = predict.NewQuestions(ctx, layout, d, fitted, options, draws); err != nil {
			return checked, err
		}
		most = mostBesideQuestions
	}
	if a.DerivedDraws {
		if err := reserveReturned(ctx, checked.questions.Count, draws); err != nil {
			return checked, err
		}
	}
	if a.NewData == nil && a.PredictionDraws {
		return checked, fault.At("/include", "prediction_draws need rows to predict")
	}
	if a.NewData == nil {
		return checked, nil
	}
	checked.forecast, err = predict.NewForecast(ctx, layout, a.NewData, options, draws, most)
	if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal && hasQuestions && !a.PredictionDraws && ctx.Err() == nil {
		checked.forecast = nil
		checked.warnings = []fault.Warning{fault.Warn("not_predicted", "only the questions are answered: %s", refusal.Error())}
		return checked, nil
	}
	if err == nil && a.PredictionDraws {
		checked.forecast.KeepsDraws = true
		err = reserveReturned(ctx, checked.forecast.Summaries(), draws)
	}
	return checked, err
}

// run gives the predictions and the questions the same random numbers, so that a total is that of the rows' own draws.
func (a asked) run(ctx context.Context, draws design.Draws, carry design.Carry, seed uint64) (r Replies, warnings []fault.Warning, err error) {
	r.model = a.model
	if a.forecast != nil {
		r.Predictions, err = a.forecast.Run(ctx, draws, carry, seed)
	}
	if a.questions != nil && err == nil {
		r.Derived, err = a.questions.Run(draws, carry, seed)
	}
	for _, w := range slices.Concat(a.warnings, r.Predictions.Warnings, r.Derived.Warnings) {
		if !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return r, warnings, err
}

// Predict asks of a stored fit. With the fit's own seed, or none in both, it answers as the fit itself would have.
func Predict(ctx context.Context, stored *portable.Fit, asking Asking, settings Settings) (Replies, []fault.Warning, error) {
	if err := admitModel(ctx, stored.Model); err != nil {
		return Replies{}, nil, err
	}
	questions, err := asking.parseQuestions(ctx, asking.NewData)
	if err != nil {
		return Replies{}, nil, err
	}
	fit, err := stored.Open(ctx, questions)
	if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal && refusal.Faults[0].Pointer != syntax.QuestionsPointer {
		err = fault.Under("/fit", err)
	}
	if err != nil {
		return Replies{}, nil, err
	}
	checked, err := asking.check(ctx, fit.Layout, nil, nil, settings.Summary, fit.Draws.Count())
	if err != nil {
		return Replies{}, nil, err
	}
	replies, warnings, err := checked.run(ctx, fit.Draws, fit.Carry, settings.seedOfForecast(fit.Layout, fit.Draws, asking.NewData))
	if !stored.Converged {
		warnings = append(warnings, fault.Warn("not_converged", "the fit had not converged, so these predictions cannot be trusted"))
	}
	return replies, warnings, err
}
