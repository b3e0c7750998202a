package handlers

import (
	"context"
	"slices"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/chart"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// asking is the part of a request that says what is wanted of a fit.
type asking struct {
	Derive  string   `json:"derive"`
	Include []string `json:"include"`
}

func (a asking) includes(part string) bool { return slices.Contains(a.Include, part) }

func (a asking) of(rows *table.Table) bayes.Asking {
	return bayes.Asking{NewData: rows, Questions: a.Derive, PredictionDraws: a.includes("prediction_draws"), DerivedDraws: a.includes("derived_draws")}
}

// answers are the part of a reply that follows from it.
type answers struct {
	Predictions     []summary.Table  `json:"predictions,omitzero"`
	Derived         summary.Table    `json:"derived,omitzero"`
	PredictionDraws []contract.Draws `json:"prediction_draws,omitzero"`
	DerivedDraws    contract.Draws   `json:"derived_draws,omitzero"`
}

func (a asking) answersOf(r bayes.Replies, drawsPerChain int) answers {
	byChain := func(names summary.Table, draws [][]float64) (all contract.Draws) {
		for i, entry := range names {
			all = append(all, contract.QuantityDraws{Name: entry.Name, Chains: slices.Collect(slices.Chunk(draws[i], drawsPerChain))})
		}
		return all
	}
	given := answers{Predictions: r.Predictions.Tables, Derived: r.Derived.Summary}
	for row, draws := range r.Predictions.Draws {
		given.PredictionDraws = append(given.PredictionDraws, byChain(given.Predictions[row], draws))
	}
	if a.includes("derived_draws") {
		given.DerivedDraws = byChain(given.Derived, r.Derived.Draws)
	}
	return given
}

type predictRequest struct {
	Fit portable.Fit `json:"fit"`
	withData
	asking
	reporting

	view view
}

func (r *predictRequest) prepareFor(v view) { r.view = v }

type predictReply struct {
	answers
	Warnings []fault.Warning `json:"warnings"`

	isConverged bool
	plot        *chart.Figure
}

func predictFromFit(ctx context.Context, r *predictRequest) (*predictReply, error) {
	switch {
	case r.Data.Table == nil && r.Derive == "":
		return nil, fault.At("/data", "give data, the rows to predict, or derive, questions about the fit")
	case r.view.mediaType == mediaCSV && r.Derive != "":
		return nil, fault.At("/derive", "CSV holds the summaries of predictions alone; for questions, ask for JSON")
	case r.view.mediaType == mediaCSV && len(r.Include) > 0:
		return nil, fault.At("/include", "CSV holds the summaries of predictions alone; for draws, ask for JSON")
	}
	asked := r.of(r.Data.Table)
	asked.IsBulk = r.view.mediaType == mediaCSV
	replies, warnings, err := bayes.Predict(ctx, &r.Fit, asked, sampling{reporting: r.reporting}.settings())
	if err != nil {
		return nil, err
	}
	plot, err := r.draw(ctx, replies)
	return &predictReply{r.answersOf(replies, r.Fit.Draws), warnings, r.Fit.Converged, plot}, err
}
