package handlers

import (
	"context"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

var posteriorEndpoints = []endpoint{
	post("/v1/posterior/poisson", posteriorPoisson),
	post("/v1/posterior/exponential", posteriorExponential),
	post("/v1/posterior/binomial", posteriorBinomial),
	post("/v1/posterior/normal-mean", posteriorNormalMean),
	post("/v1/posterior/normal-variance", posteriorNormalVariance),
	post("/v1/posterior/normal", posteriorNormal),
	post("/v1/posterior/multinomial", posteriorMultinomial),
}

// reporting is the part of a request that says how to present the answer.
type reporting struct {
	Summary summary.Options `json:"summary"`
	Seed    *uint64         `json:"seed"`
}

const defaultSeed = 1

func (r reporting) seed() uint64 { return valueOr(r.Seed, defaultSeed) }

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}

type updateRequest[Prior, Data any] struct {
	Prior *Prior `json:"prior"`
	Data  Data   `json:"data"`
	reporting
}

type (
	poissonRequest     = updateRequest[gamma, countData]
	exponentialRequest = updateRequest[gamma, timeData]
	binomialRequest    = updateRequest[beta, trialData]
	normalMeanRequest  struct {
		updateRequest[normal, meanData]
		KnownSD float64 `json:"known_sd"`
	}
	normalVarianceRequest struct {
		updateRequest[variance, varianceData]
		KnownMean float64 `json:"known_mean"`
	}
)

type updateReply[Family any] struct {
	Prior       *Family         `json:"prior"`
	Posterior   *Family         `json:"posterior"`
	Summary     summary.Table   `json:"summary"`
	PriorWeight float64         `json:"prior_weight"`
	LogEvidence float64         `json:"log_evidence"`
	Warnings    []fault.Warning `json:"warnings"`
}

// report words an update as a reply, with its distributions written by wire.
func report[Core, Family any](ctx context.Context, r reporting, prior Core, update conjugate.Update[Core], wire func(Core) *Family) (*updateReply[Family], error) {
	table, err := summary.Exact(ctx, update.Quantities, r.Summary, r.seed())
	if err != nil {
		return nil, err
	}
	return &updateReply[Family]{wire(prior), wire(update.Posterior), table, update.PriorWeight, update.LogEvidence, update.Warnings}, nil
}

func posteriorPoisson(ctx context.Context, r *poissonRequest) (*updateReply[gamma], error) {
	prior := r.Prior.orDefault(conjugate.JeffreysPoisson)
	update, err := conjugate.Poisson(prior, r.Data.counts())
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, gammaOf)
}

func posteriorExponential(ctx context.Context, r *exponentialRequest) (*updateReply[gamma], error) {
	prior := r.Prior.orDefault(conjugate.JeffreysExponential)
	update, err := r.Data.update(prior)
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, gammaOf)
}

func posteriorBinomial(ctx context.Context, r *binomialRequest) (*updateReply[beta], error) {
	prior := r.Prior.orDefault()
	update, err := conjugate.Binomial(prior, r.Data.batches())
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, betaOf)
}

func posteriorNormalMean(ctx context.Context, r *normalMeanRequest) (*updateReply[normal], error) {
	prior := r.Prior.orDefault()
	update, err := conjugate.NormalMean(prior, r.Data.sample(), r.KnownSD)
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, normalOf)
}

func posteriorNormalVariance(ctx context.Context, r *normalVarianceRequest) (*updateReply[variance], error) {
	prior := r.Prior.orDefault()
	update, err := r.Data.update(prior, r.KnownMean)
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, r.Prior.like)
}

func posteriorNormal(ctx context.Context, r *updateRequest[normalInvChi2, normalData]) (*updateReply[normalInvChi2], error) {
	prior := r.Prior.orDefault()
	update, err := conjugate.Normal(prior, r.Data.sample())
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, r.Prior.like)
}

func posteriorMultinomial(ctx context.Context, r *updateRequest[dirichlet, categoryData]) (*updateReply[dirichlet], error) {
	prior := r.Prior.orDefault(len(r.Data.Counts))
	update, err := conjugate.Multinomial(prior, r.Data.Counts)
	if err != nil {
		return nil, err
	}
	return report(ctx, r.reporting, prior, update, dirichletOf)
}
