package conjugate

import (
	"cmp"
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// FlatMean is the default prior of a normal mean.
var FlatMean = dist.Normal{Sigma: math.Inf(1)}

// NormalMean updates the mean μ of yᵢ ~ Normal(μ, σ), σ known. Precisions add,
// 1/τₙ² = 1/τ₀² + n/σ², and weight the prior mean against ȳ.
func NormalMean(prior dist.Normal, data Sample, sd float64) (Update[dist.Normal], error) {
	update := Update[dist.Normal]{Posterior: prior}
	flat := math.IsInf(prior.Sigma, 1)
	se := sd / math.Sqrt(data.N)
	switch {
	case flat && data.N == 0:
		return update, improper("give at least one value, or a prior with a mean and an sd")
	case flat:
		update.Posterior = dist.Normal{Mu: data.Mean(), Sigma: se}
		update.LogEvidence = math.NaN()
	case data.N == 0:
		update.PriorWeight = 1
	default:
		gap := dist.Normal{Sigma: math.Hypot(prior.Sigma, se)} // ȳ − μ₀ under the prior
		update.PriorWeight = square(se / gap.Sigma)
		update.Posterior = dist.Normal{
			Mu:    data.shrunk(prior.Mu, update.PriorWeight, square(prior.Sigma/gap.Sigma)),
			Sigma: min(prior.Sigma, se) * (max(prior.Sigma, se) / gap.Sigma),
		}
		// p(y) = p(y | ȳ) p(ȳ), and the first factor is free of μ, so is taken at μ = ȳ.
		update.LogEvidence = normalLogLikelihood(data.N, data.SumSquares, sd) - dist.Normal{Sigma: se}.LogDensity(0) +
			gap.LogDensity(data.meanMinus(prior.Mu))
		update.Warnings = priorConflict("mean", data.Mean(), update.Posterior, func() float64 {
			return min(gap.Tails(data.meanMinus(prior.Mu)))
		})
	}
	update.Quantities = summary.Single("mean", update.Posterior)
	update.Warnings = append(update.Warnings, knownSDWarnings(data, sd)...)
	distance := math.Abs(update.Posterior.Mu) + update.Posterior.Sigma
	return update, cmp.Or(checkScale("sd", update.Posterior.Sigma), checkScale("distance from 0", distance))
}

// knownSDWarnings holds the spread of the values against the sd that was said to be known:
// Σ(y − ȳ)²/σ² is χ² with n−1 degrees of freedom.
func knownSDWarnings(data Sample, sd float64) []fault.Warning {
	ratio := data.SumSquares / (data.N - 1) / sd / sd
	if data.N < 2 || !(ratio >= leastDispersion) {
		return nil
	}
	if _, above := (dist.Gamma{Shape: (data.N - 1) / 2, Rate: (data.N - 1) / 2}).Tails(ratio); above > falseAlarm {
		return nil
	}
	return []fault.Warning{fault.Warn(CodeOverdispersion,
		"the values have an sd of %.3g, too far above the known sd of %.3g for chance, "+
			"so the interval is too narrow; let the normal model estimate the sd",
		sd*math.Sqrt(ratio), sd)}
}

// PredictValue is the distribution of the next value, given the sd of the values.
func PredictValue(mean dist.Normal, sd float64) (dist.Normal, error) {
	value := dist.Normal{Mu: mean.Mu, Sigma: math.Hypot(mean.Sigma, sd)}
	return value, checkScale("predictive sd", value.Sigma)
}
