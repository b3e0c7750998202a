package conjugate

import (
	"cmp"
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// MeanVariance is the normal–inverse-gamma family: σ² ~ Variance, and μ | σ² ~ Normal(Mean, σ/√Count).
type MeanVariance struct {
	Mean, Count float64
	Variance    dist.InverseGamma
}

// ReferenceNormal is the default prior of a mean and a variance, p(μ, σ²) ∝ 1/σ²: the member of
// the family with no count and −1 degrees of freedom.
var ReferenceNormal = MeanVariance{Variance: dist.InverseGamma{Shape: -0.5}}

// meanOf is the distribution of μ plus the mean error of n more values: μ itself for n = ∞.
func (d MeanVariance) meanOf(n float64) dist.StudentT {
	t := PredictAbout(d.Mean, d.Variance)
	t.Scale *= math.Sqrt(1/d.Count + 1/n)
	return t
}

// Predict is the distribution of the next value.
func (d MeanVariance) Predict() dist.StudentT { return d.meanOf(1) }

// Normal updates the mean and variance of yᵢ ~ Normal(μ, σ) (Gelman et al., Bayesian Data
// Analysis, §3.3). The count κ gains n, and the variance is updated as if the mean were known
// and the squared deviations were Σ(y − ȳ)² + (κ₀ n/κₙ)(ȳ − μ₀)².
func Normal(prior MeanVariance, data Sample) (Update[MeanVariance], error) {
	const remedy = "give at least two values that differ, or a prior whose count, df and scale_squared are above 0"
	count := prior.Count + data.N
	if count == 0 {
		return Update[MeanVariance]{}, improper(remedy)
	}
	weight := prior.Count / count
	gap := data.meanMinus(prior.Mean)
	variance, err := updateVariance(prior.Variance, data.N, data.SumSquares+weight*data.N*gap*gap, remedy)
	if err := cmp.Or(err, checkSize("count", count)); err != nil {
		return Update[MeanVariance]{}, err
	}
	location := data.shrunk(prior.Mean, weight, data.N/count)
	posterior := MeanVariance{Mean: location, Count: count, Variance: variance.Posterior}
	mean := posterior.meanOf(math.Inf(1))

	update := Update[MeanVariance]{Posterior: posterior}
	update.PriorWeight = weight
	update.Quantities = summary.Joint{
		Quantities: append([]summary.Quantity{{Name: "mean", Distribution: mean}}, variance.Quantities.Quantities...),
		Draw: func(rng *rand.Rand, draw []float64) {
			variance.Quantities.Draw(rng, draw[1:])
			draw[0] = posterior.Mean + draw[2]/math.Sqrt(count)*rng.NormFloat64()
		},
	}
	update.LogEvidence = math.NaN()
	if prior.Count > 0 && prior.Variance.Shape > 0 && prior.Variance.Scale > 0 {
		update.LogEvidence = variance.LogEvidence + math.Log(weight)/2
		update.Warnings = priorConflict("mean", data.Mean(), mean, func() float64 {
			return min(prior.meanOf(data.N).Tails(data.Mean()))
		})
		if data.N > 1 && update.Warnings == nil {
			update.Warnings = varianceConflict(prior.Variance, posterior.Variance, data.N-1, data.SumSquares)
		}
	}
	return update, checkScale("scale of the mean", mean.Scale)
}
