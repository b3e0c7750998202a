package handlers

import (
	"cmp"
	"context"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/elicit"
	"bayesd/internal/bayes/summary"
)

var elicitEndpoints = []endpoint{
	post("/v1/elicit/gamma", elicitation(elicit.Gamma, gammaOf)),
	post("/v1/elicit/beta", elicitation(elicit.Beta, betaOf)),
	post("/v1/elicit/normal", elicitation(elicit.Normal, normalOf)),
	post("/v1/elicit/scaled-inv-chi2", elicitation(elicit.Variance, (*variance)(nil).like)),
}

type beliefRequest struct {
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	Level float64 `json:"level"`
	Mean  float64 `json:"mean"`
	SD    float64 `json:"sd"`
	reporting
}

type priorReply[Family any] struct {
	Prior   *Family       `json:"prior"`
	Summary summary.Table `json:"summary"`

	found dist.Distribution
}

func elicitation[Core dist.Distribution, Family any](
	find func(elicit.Belief) (Core, error), wire func(Core) *Family,
) func(context.Context, *beliefRequest) (*priorReply[Family], error) {
	return func(ctx context.Context, r *beliefRequest) (*priorReply[Family], error) {
		level := cmp.Or(r.Level, summary.DefaultLevel)
		prior, err := find(elicit.Belief{Lower: r.Lower, Upper: r.Upper, Level: level, Mean: r.Mean, SD: r.SD})
		if err != nil {
			return nil, err
		}
		r.Summary.Level = cmp.Or(r.Summary.Level, level)
		table, err := summary.Exact(ctx, summary.Single("value", prior), r.Summary, r.seed())
		return &priorReply[Family]{wire(prior), table, prior}, err
	}
}
