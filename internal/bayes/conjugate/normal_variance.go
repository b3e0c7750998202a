package conjugate

import (
	"cmp"
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// JeffreysVariance is the default prior of a variance, p(σ²) ∝ 1/σ².
var JeffreysVariance = dist.InverseGamma{}

// NormalVariance updates the variance σ² of yᵢ ~ Normal(μ, σ), μ known, from n values whose
// squared deviations from μ add up to sumSquares: InverseGamma(a, b) becomes
// InverseGamma(a + n/2, b + sumSquares/2).
func NormalVariance(prior dist.InverseGamma, n, sumSquares float64) (Update[dist.InverseGamma], error) {
	const remedy = "give a value that differs from known_mean, or a prior whose parameters are above 0"
	update, err := updateVariance(prior, n, sumSquares, remedy)
	if err == nil && prior.Shape > 0 && prior.Scale > 0 {
		update.Warnings = varianceConflict(prior, update.Posterior, n, sumSquares)
	}
	return update, err
}

func updateVariance(prior dist.InverseGamma, n, sumSquares float64, remedy string) (Update[dist.InverseGamma], error) {
	posterior := dist.InverseGamma{Shape: prior.Shape + n/2, Scale: prior.Scale + sumSquares/2}
	update := Update[dist.InverseGamma]{Posterior: posterior}
	if posterior.Shape <= 0 || posterior.Scale == 0 {
		return update, improper(remedy)
	}
	variance := posterior.Scale / posterior.Shape
	err := cmp.Or(
		checkSize("degrees of freedom", 2*posterior.Shape),
		checkScale("sum of squares", posterior.Scale),
		checkScale("variance", variance),
	)
	if err != nil {
		return update, err
	}
	update.PriorWeight = prior.Shape / posterior.Shape
	update.LogEvidence = math.NaN()
	if prior.Shape > 0 && prior.Scale > 0 {
		logLikelihood := normalLogLikelihood(n, sumSquares, math.Sqrt(variance))
		update.LogEvidence = logLikelihood + (prior.LogDensity(variance) - posterior.LogDensity(variance))
	}
	update.Quantities = summary.Joint{
		Quantities: []summary.Quantity{
			{Name: "variance", Distribution: posterior},
			{Name: "sd", Distribution: dist.RootInverseGamma(posterior)},
		},
		Draw: func(rng *rand.Rand, draw []float64) {
			draw[0] = posterior.Rand(rng)
			draw[1] = math.Sqrt(draw[0])
		},
	}
	return update, nil
}

// varianceConflict uses that S/(S + 2b) is Beta(df/2, a) under the prior, for a sum of squares S.
func varianceConflict(prior, posterior dist.InverseGamma, df, sumSquares float64) []fault.Warning {
	return priorConflict("variance", sumSquares/df, posterior, func() float64 {
		whole := sumSquares + 2*prior.Scale
		below, _ := dist.Beta{Alpha: df / 2, Beta: prior.Shape}.Tails(sumSquares / whole)
		above, _ := dist.Beta{Alpha: prior.Shape, Beta: df / 2}.Tails(2 * prior.Scale / whole)
		return min(below, above)
	})
}

// PredictAbout is the distribution of the next value, given the mean of the values.
func PredictAbout(mean float64, variance dist.InverseGamma) dist.StudentT {
	return dist.StudentT{DF: 2 * variance.Shape, Location: mean, Scale: math.Sqrt(variance.Scale / variance.Shape)}
}
