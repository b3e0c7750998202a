package handlers

import (
	"context"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

var posteriorEndpoints = []endpoint{
	post("/v1/posterior/poisson", posterior(updatePoisson)),
	post("/v1/posterior/exponential", posterior(updateExponential)),
	post("/v1/posterior/binomial", posterior(updateBinomial)),
	post("/v1/posterior/normal-mean", posteriorNormalMean),
	post("/v1/posterior/normal-variance", posteriorNormalVariance),
	post("/v1/posterior/normal", posterior(updateNormal)),
	post("/v1/posterior/multinomial", posterior(updateMultinomial)),
}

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

	quantities   []summary.Quantity
	priorOfFirst dist.Distribution
}

// updated is an update whose distributions are as they travel.
type updated[Family any] struct {
	prior, posterior *Family
	conjugate.Evidence
	priorOfFirst dist.Distribution // nil for a joint prior
}

func wired[Core, Family any](prior Core, update conjugate.Update[Core], wire func(Core) *Family) updated[Family] {
	priorOfFirst, _ := document(prior).(dist.Distribution)
	return updated[Family]{wire(prior), wire(update.Posterior), update.Evidence, priorOfFirst}
}

func (u updated[Family]) report(ctx context.Context, r reporting, err error) (*updateReply[Family], error) {
	if err != nil {
		return nil, err
	}
	table, err := summary.Exact(ctx, u.Quantities, r.Summary, r.seed())
	return &updateReply[Family]{u.prior, u.posterior, table, u.PriorWeight, u.LogEvidence, u.Warnings, u.Quantities.Quantities,
		u.priorOfFirst}, err
}

// posterior is the route of a model that needs only a prior and data.
func posterior[Family, Data any](
	update func(*Family, Data) (updated[Family], error),
) func(context.Context, *updateRequest[Family, Data]) (*updateReply[Family], error) {
	return func(ctx context.Context, r *updateRequest[Family, Data]) (*updateReply[Family], error) {
		u, err := update(r.Prior, r.Data)
		return u.report(ctx, r.reporting, err)
	}
}

func updatePoisson(given *gamma, data countData) (updated[gamma], error) {
	prior := given.orDefault(conjugate.JeffreysPoisson)
	update, err := conjugate.Poisson(prior, data.counts())
	return wired(prior, update, gammaOf), err
}

func updateExponential(given *gamma, data timeData) (updated[gamma], error) {
	prior := given.orDefault(conjugate.JeffreysExponential)
	update, err := data.update(prior)
	return wired(prior, update, gammaOf), err
}

func updateBinomial(given *beta, data trialData) (updated[beta], error) {
	update, err := conjugate.Binomial(given.orDefault(), data.batches())
	return wired(given.orDefault(), update, betaOf), err
}

func updateNormal(given *normalInvChi2, data normalData) (updated[normalInvChi2], error) {
	return updateNormalSample(given, data.sample())
}

func updateNormalSample(given *normalInvChi2, sample conjugate.Sample) (updated[normalInvChi2], error) {
	update, err := conjugate.Normal(given.orDefault(), sample)
	return wired(given.orDefault(), update, given.like), err
}

func updateMultinomial(given *dirichlet, data categoryData) (updated[dirichlet], error) {
	prior := given.orDefault(len(data.Counts))
	update, err := conjugate.Multinomial(prior, data.Counts)
	return wired(prior, update, dirichletOf), err
}

func posteriorNormalMean(ctx context.Context, r *normalMeanRequest) (*updateReply[normal], error) {
	update, err := conjugate.NormalMean(r.Prior.orDefault(), r.Data.sample(), r.KnownSD)
	return wired(r.Prior.orDefault(), update, normalOf).report(ctx, r.reporting, err)
}

func posteriorNormalVariance(ctx context.Context, r *normalVarianceRequest) (*updateReply[variance], error) {
	update, err := r.Data.update(r.Prior.orDefault(), r.KnownMean)
	return wired(r.Prior.orDefault(), update, r.Prior.like).report(ctx, r.reporting, err)
}
