package handlers

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/draft"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/chart"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

var modelEndpoints = []endpoint{
	post("/v1/data/preview", previewData),
	post("/v1/models/draft", draftModel),
	post("/v1/models/check", checkModel),
	post("/v1/models/fit", fitModel),
	post("/v1/models/simulate", simulateModel),
	post("/v1/models/predict", predictFromFit),
	post("/v1/models/compare", compareModels),
}

// withData is the part of a request that may come as an uploaded file.
type withData struct {
	Data contract.Table `json:"data"`
}

func previewData(ctx context.Context, r *withData) (*table.Preview, error) {
	return r.Data.Preview(ctx)
}

type draftRequest struct {
	draft.Regression
	withData
}

func draftModel(ctx context.Context, r *draftRequest) (*draft.Draft, error) {
	return draft.Write(ctx, r.Data.Table, r.Regression)
}

type checkRequest struct {
	Model string `json:"model"`
	withData
}

func checkModel(ctx context.Context, r *checkRequest) (*bayes.Reading, error) {
	return bayes.Check(ctx, r.Model, r.Data.Table)
}

// sampling is the part of a request that says how to fit.
type sampling struct {
	Method infer.Method `json:"method"`
	Chains int          `json:"chains"`
	Draws  int          `json:"draws"`
	reporting
}

func (s sampling) settings() bayes.Settings {
	usual := infer.DefaultSettings()
	asked := infer.Settings{
		Method:  cmp.Or(s.Method, usual.Method),
		Chains:  cmp.Or(s.Chains, usual.Chains),
		Draws:   cmp.Or(s.Draws, usual.Draws),
		Seed:    s.seed(),
		Summary: s.Summary,
	}
	return bayes.Settings{Settings: asked, IsUnseeded: s.Seed == nil}
}

type fitRequest struct {
	checkRequest
	sampling
	asking
	Predict withData `json:"predict"`
	plotChoice

	view view
}

// prepareFor asks for what a view of the reply needs.
func (r *fitRequest) prepareFor(v view) {
	r.view = v
	if v.mediaType == mediaCSV {
		r.Include = append(r.Include, "draws")
	}
}

type fitReply struct {
	Method        infer.Method                   `json:"method"`
	Model         string                         `json:"model"`
	Summary       summary.Table                  `json:"summary"`
	Diagnostics   infer.Diagnostics              `json:"diagnostics"`
	Observations  []design.RowCount              `json:"observations"`
	Warnings      []fault.Warning                `json:"warnings"`
	LOO           *assess.LOO                    `json:"loo,omitzero"`
	Checks        []assess.OutcomeCheck          `json:"checks,omitzero"`
	States        []ancestral.StateProbabilities `json:"states,omitzero"`
	LogLikelihood [][][]float64                  `json:"log_likelihood,omitzero"`
	answers
	Plots []fitPlot      `json:"plots,omitzero"`
	Draws contract.Draws `json:"draws,omitzero"`
	Fit   *portable.Fit  `json:"fit,omitzero"`

	plot     *chart.Figure
	settings infer.Settings
}

func fitModel(ctx context.Context, r *fitRequest) (*fitReply, error) {
	if r.Plot == plotPredictive {
		return nil, fault.At("/plot", `the plot "predictive" is of a simulation; for a fit, ask for "checks"`)
	}
	return r.answer(ctx, bayes.Fit)
}

func simulateModel(ctx context.Context, r *fitRequest) (*fitReply, error) {
	if slices.ContainsFunc(r.Include, func(part string) bool { return !strings.HasSuffix(part, "draws") }) {
		return nil, fault.At("/include", "a simulation can include only draws, prediction_draws and derived_draws; the rest need a fit to data")
	}
	if err := checkPriorPlot(r.Plot); err != nil {
		return nil, err
	}
	return r.answer(ctx, bayes.Simulate)
}

func (r *fitRequest) answer(ctx context.Context, fit func(context.Context, bayes.Request) (*bayes.Result, error)) (*fitReply, error) {
	if err := r.checkPlot(); err != nil {
		return nil, err
	}
	result, err := fit(ctx, bayes.Request{
		Model:         r.Model,
		Data:          r.Data.Table,
		Settings:      r.settings(),
		Asking:        r.of(r.Predict.Data.Table),
		LogLikelihood: r.includes("log_likelihood"),
		ReturnsDraws:  r.includes("draws") || r.includes("fit"),
		LOO:           r.includes("loo"),
		Checks:        r.includes("checks"),
		States:        r.includes("states"),
		SkipsRows:     r.view.mediaType == mediaSVG && r.Plot != plotSeries && r.Derive == "",
		Vet:           r.vetPlot,
	})
	if err != nil {
		return nil, err
	}
	reply := &fitReply{
		Method:       result.Method,
		Model:        result.Design.Model.Understood().String(),
		Summary:      result.Summary,
		Diagnostics:  result.Diagnostics,
		Observations: result.Observations,
		Warnings:     result.Warnings,
		LOO:          result.LOO,
		Checks:       result.Checks,
		States:       result.States,
		answers:      r.answersOf(result.Replies, result.Settings.Draws),
		settings:     result.Settings,
	}
	for _, draws := range result.LogLikelihood {
		reply.LogLikelihood = append(reply.LogLikelihood, slices.Collect(slices.Chunk(draws, result.Settings.Draws)))
	}
	if r.includes("draws") {
		for q, quantity := range result.Design.Quantities {
			chains := slices.Collect(slices.Chunk(result.Draws[q], result.Settings.Draws))
			reply.Draws = append(reply.Draws, contract.QuantityDraws{Name: quantity.Name, Chains: chains})
		}
	}
	if r.includes("fit") {
		if reply.Fit, err = result.Portable(); err != nil {
			return nil, err
		}
	}
	curves := sync.OnceValues(func() (*curve.Tracer, error) { return result.Curves(ctx, r.Data.Table) })
	paint := painter{result, r.Data.Table, r.Predict.Data.Table, curves}
	switch {
	case r.view.mediaType == mediaSVG && result.IsPrior:
		reply.plot, err = paint.drawPrior(ctx, r.plotChoice)
	case r.view.mediaType == mediaSVG:
		reply.plot, err = paint.draw(ctx, r.plotChoice)
	case r.includes("plots"):
		reply.Plots, err = paint.drawAll(ctx, r.view.plotWidth)
	}
	return reply, err
}

type modelsRequest struct {
	Models []struct {
		Name  contract.Name `json:"name"`
		Model string        `json:"model"`
	} `json:"models"`
	withData
	sampling
}

type modelsReply struct {
	Models   []bayes.Standing `json:"models"`
	Warnings []fault.Warning  `json:"warnings"`
}

func compareModels(ctx context.Context, r *modelsRequest) (*modelsReply, error) {
	names, candidates := make([]string, len(r.Models)), make([]bayes.Candidate, len(r.Models))
	for i, m := range r.Models {
		names[i] = string(m.Name)
		candidates[i] = bayes.Candidate{Name: string(m.Name), Model: m.Model}
	}
	if err := checkMembers("models", names, bayes.MaxCandidates, r.Summary, 0); err != nil {
		return nil, err
	}
	standings, warnings, err := bayes.Compare(ctx, candidates, r.Data.Table, r.settings())
	return &modelsReply{standings, warnings}, err
}
