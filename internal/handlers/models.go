package handlers

import (
	"cmp"
	"context"
	"slices"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

var modelEndpoints = []endpoint{
	post("/v1/models/check", checkModel),
	post("/v1/models/fit", fitModel),
}

// withData is the part of a request that may come as an uploaded file.
type withData struct {
	Data contract.Table `json:"data"`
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
	Method bayes.Method `json:"method"`
	Chains int          `json:"chains"`
	Draws  int          `json:"draws"`
	reporting
}

func (s sampling) settings() bayes.Settings {
	usual := bayes.DefaultSettings()
	return bayes.Settings{
		Method: cmp.Or(s.Method, usual.Method), Chains: cmp.Or(s.Chains, usual.Chains), Draws: cmp.Or(s.Draws, usual.Draws),
		Seed: s.seed(), Summary: s.Summary,
	}
}

type fitRequest struct {
	checkRequest
	sampling
	Include []string `json:"include"`
	Predict withData `json:"predict"`
}

type fitReply struct {
	Method       bayes.Method         `json:"method"`
	Model        string               `json:"model"`
	Summary      summary.Table        `json:"summary"`
	Diagnostics  bayes.Diagnostics    `json:"diagnostics"`
	Observations []model.Observations `json:"observations"`
	Warnings     []fault.Warning      `json:"warnings"`
	Predictions  []summary.Table      `json:"predictions,omitzero"`
	Draws        contract.Draws       `json:"draws,omitzero"`
}

func fitModel(ctx context.Context, r *fitRequest) (*fitReply, error) {
	request := bayes.Request{
		Model: r.Model, Data: r.Data.Table, Settings: r.settings(),
		NewData: r.Predict.Data.Table, ReturnsDraws: slices.Contains(r.Include, "draws"),
	}
	result, err := bayes.Fit(ctx, request)
	if err != nil {
		return nil, err
	}
	reply := &fitReply{
		Method: result.Method, Model: result.Understood().String(), Summary: result.Summary, Diagnostics: result.Diagnostics,
		Observations: result.Observations, Warnings: result.Warnings, Predictions: result.Predictions,
	}
	for q := 0; request.ReturnsDraws && q < len(result.Draws); q++ {
		reply.Draws = append(reply.Draws, contract.QuantityDraws{Name: result.Quantities[q].Name, Chains: slices.Collect(slices.Chunk(result.Draws[q], request.Draws))})
	}
	return reply, nil
}
