package conjugate

import (
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// JeffreysBinomial is the default prior of a probability.
var JeffreysBinomial = dist.Beta{Alpha: 0.5, Beta: 0.5}

// Batches are successes out of trials.
type Batches struct {
	Successes, Trials []float64
}

// Totals checks the data and adds them up.
func (b Batches) Totals() (successes, trials float64, err error) {
	if err := checkParallel("trials", len(b.Trials), "successes", len(b.Successes)); err != nil {
		return 0, 0, err
	}
	for i, k := range b.Successes {
		if k > b.Trials[i] {
			return 0, 0, fault.At(item("successes", i, len(b.Trials)),
				"%s successes cannot come from %s trials; trials counts successes and failures together",
				fault.Number(k), fault.Number(b.Trials[i]))
		}
	}
	return sum(b.Successes), sum(b.Trials), nil
}

// Binomial updates the probability θ of yᵢ ~ Binomial(nᵢ, θ): Beta(α, β) becomes
// Beta(α + Σy, β + Σ(n−y)).
func Binomial(prior dist.Beta, data Batches) (Update[dist.Beta], error) {
	rows, err := data.Rows()
	if err != nil {
		return Update[dist.Beta]{}, err
	}
	successes, trials := rows.total.Events, rows.total.Size
	posterior := dist.Beta{Alpha: prior.Alpha + successes, Beta: prior.Beta + (trials - successes)}
	update := Update[dist.Beta]{Posterior: posterior}
	if posterior.Alpha == 0 || posterior.Beta == 0 {
		const remedy = "give data with at least one success and one failure, or a prior whose alpha and beta are above 0"
		return update, improper(remedy)
	}
	if err := checkSize("alpha or beta", posterior.Alpha, posterior.Beta); err != nil {
		return update, err
	}
	update.Quantities = summary.Single("probability", posterior)
	update.PriorWeight = (prior.Alpha + prior.Beta) / (posterior.Alpha + posterior.Beta)
	update.LogEvidence = math.NaN()
	if prior.Alpha > 0 && prior.Beta > 0 {
		update.LogEvidence = binomialEvidence(prior, posterior, data)
		update.Warnings = priorConflict("probability", successes/trials, posterior, func() float64 {
			return successTail(prior, posterior, math.Round(successes), math.Round(trials)) // widened totals are not whole
		})
	}

	overdispersion := rows.scatter(0).test.warnings("batches", "probability", "/v1/pool/binomial does")
	update.Warnings = append(update.Warnings, overdispersion...)
	return update, nil
}

// binomialEvidence counts whichever outcome is rarer, so that θ does not round to 1.
func binomialEvidence(prior, posterior dist.Beta, data Batches) float64 {
	failuresAreRarer := posterior.Beta < posterior.Alpha
	if failuresAreRarer {
		prior.Alpha, prior.Beta = prior.Beta, prior.Alpha
		posterior.Alpha, posterior.Beta = posterior.Beta, posterior.Alpha
	}
	theta := posterior.Mean()
	var logLikelihood compensatedSum
	for i, k := range data.Successes {
		if failuresAreRarer {
			k = data.Trials[i] - k
		}
		logLikelihood.add(dist.Binomial{Trials: data.Trials[i], Prob: theta}.LogDensity(k))
	}
	return logLikelihood.value() + (prior.LogDensity(theta) - posterior.LogDensity(theta))
}

// PredictSuccesses is the distribution of the successes in future trials.
func PredictSuccesses(probability dist.Beta, trials float64) dist.BetaBinomial {
	return dist.BetaBinomial{Trials: trials, Alpha: probability.Alpha, Beta: probability.Beta}
}
