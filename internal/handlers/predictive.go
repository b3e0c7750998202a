package handlers

import (
	"context"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

var predictiveEndpoints = []endpoint{
	post("/v1/predictive/negbin", predictiveNegbin),
	post("/v1/predictive/betabinomial", predictiveBetaBinomial),
	post("/v1/predictive/lomax", predictiveLomax),
	post("/v1/predictive/normal", predictiveNormal),
	post("/v1/predictive/student-t", predictiveStudentT),
}

type predictionReply[Posterior, Predictive any] struct {
	Posterior  *Posterior      `json:"posterior"`
	Predictive Predictive      `json:"predictive"`
	Summary    summary.Table   `json:"summary"`
	Warnings   []fault.Warning `json:"warnings"`

	outcome dist.Distribution
}

func predict[Posterior, Predictive any](
	ctx context.Context, r reporting, outcome dist.Distribution, posterior *Posterior, predictive Predictive, warnings []fault.Warning,
) (*predictionReply[Posterior, Predictive], error) {
	table, err := summary.Exact(ctx, summary.Single("outcome", outcome), r.Summary, r.seed())
	if err != nil {
		return nil, err
	}
	return &predictionReply[Posterior, Predictive]{posterior, predictive, table, warnings, outcome}, nil
}

type negbinRequest struct {
	poissonRequest
	Future struct {
		Exposure *float64 `json:"exposure"`
	} `json:"future"`
}

func predictiveNegbin(ctx context.Context, r *negbinRequest) (*predictionReply[gamma, negativeBinomial], error) {
	update, err := conjugate.Poisson(r.Prior.orDefault(conjugate.JeffreysPoisson), r.Data.counts())
	if err != nil {
		return nil, err
	}
	rate := update.Posterior
	exposure := valueOr(r.Future.Exposure, 1)
	count, err := conjugate.PredictCount(rate, exposure)
	if err != nil {
		return nil, err
	}
	written := negativeBinomial{"negative_binomial", count.Size, rate.Rate / (rate.Rate + exposure)}
	return predict(ctx, r.reporting, count, gammaOf(rate), written, update.Warnings)
}

type betaBinomialRequest struct {
	binomialRequest
	Future struct {
		Trials *float64 `json:"trials"`
	} `json:"future"`
}

func predictiveBetaBinomial(ctx context.Context, r *betaBinomialRequest) (*predictionReply[beta, betaBinomial], error) {
	update, err := conjugate.Binomial(r.Prior.orDefault(), r.Data.batches())
	if err != nil {
		return nil, err
	}
	d := conjugate.PredictSuccesses(update.Posterior, valueOr(r.Future.Trials, 1))
	return predict(ctx, r.reporting, d, betaOf(update.Posterior), betaBinomial{"beta_binomial", d.Trials, d.Alpha, d.Beta},
		update.Warnings)
}

func predictiveLomax(ctx context.Context, r *exponentialRequest) (*predictionReply[gamma, lomax], error) {
	update, err := r.Data.update(r.Prior.orDefault(conjugate.JeffreysExponential))
	if err != nil {
		return nil, err
	}
	d := conjugate.PredictTime(update.Posterior)
	return predict(ctx, r.reporting, d, gammaOf(update.Posterior), lomax{"lomax", d.Shape, d.Scale}, update.Warnings)
}

func predictiveNormal(ctx context.Context, r *normalMeanRequest) (*predictionReply[normal, normal], error) {
	update, err := conjugate.NormalMean(r.Prior.orDefault(), r.Data.sample(), r.KnownSD)
	if err != nil {
		return nil, err
	}
	d, err := conjugate.PredictValue(update.Posterior, r.KnownSD)
	if err != nil {
		return nil, err
	}
	return predict(ctx, r.reporting, d, normalOf(update.Posterior), *normalOf(d), update.Warnings)
}

// studentTRequest is for the normal-variance model if KnownMean is given, and else for the normal.
type studentTRequest struct {
	updateRequest[meanOrVariance, struct {
		normalData
		MeanSquaredDeviation *float64 `json:"mean_squared_deviation"`
	}]
	KnownMean *float64 `json:"known_mean"`
}

type studentTReply = predictionReply[meanOrVariance, studentT]

func predictiveStudentT(ctx context.Context, r *studentTRequest) (*studentTReply, error) {
	known := r.KnownMean != nil
	switch {
	case r.Prior != nil && known != (r.Prior.Mean == nil):
		return nil, fault.At("/prior", "with known_mean the prior is a scaled_inv_chi2 or an inverse_gamma, "+
			"and without it a normal_inv_chi2")
	case r.Data.N > 0 && known != (r.Data.MeanSquaredDeviation != nil):
		return nil, fault.At("/data", "with known_mean the totals are {n, mean_squared_deviation}, and without it {n, mean, sd}")
	case known:
		return predictAboutKnownMean(ctx, r)
	}
	var prior *normalInvChi2
	if p := r.Prior; p != nil {
		prior = &normalInvChi2{Mean: *p.Mean, Count: *p.Count, DF: *p.DF, ScaleSquared: *p.ScaleSquared}
	}
	update, err := conjugate.Normal(prior.orDefault(), r.Data.sample())
	if err != nil {
		return nil, err
	}
	p := prior.like(update.Posterior)
	d := update.Posterior.Predict()
	written := &meanOrVariance{variance{Family: p.Family, DF: &p.DF, ScaleSquared: &p.ScaleSquared}, &p.Mean, &p.Count}
	return predict(ctx, r.reporting, d, written, studentTOf(d), update.Warnings)
}

func predictAboutKnownMean(ctx context.Context, r *studentTRequest) (*studentTReply, error) {
	var prior *variance
	if r.Prior != nil {
		prior = &r.Prior.variance
	}
	data := varianceData{r.Data.Values, r.Data.N, valueOr(r.Data.MeanSquaredDeviation, 0)}
	update, err := data.update(prior.orDefault(), *r.KnownMean)
	if err != nil {
		return nil, err
	}
	d := conjugate.PredictAbout(*r.KnownMean, update.Posterior)
	return predict(ctx, r.reporting, d, &meanOrVariance{variance: *prior.like(update.Posterior)}, studentTOf(d), update.Warnings)
}
