package conjugate

import (
	"cmp"
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// JeffreysPoisson is the default prior of a Poisson rate, p(λ) ∝ λ^(−½).
var JeffreysPoisson = dist.Gamma{Shape: 0.5}

// Counts are events seen over exposures. Without exposures, each is 1.
type Counts struct {
	Counts, Exposures []float64
}

func (c Counts) exposure(i int) float64 {
	if c.Exposures == nil {
		return 1
	}
	return c.Exposures[i]
}

// Totals checks the data and adds them up.
func (c Counts) Totals() (events, exposure float64, err error) {
	if c.Exposures == nil {
		return sum(c.Counts), float64(len(c.Counts)), nil
	}
	if err := checkParallel("exposures", len(c.Exposures), "counts", len(c.Counts)); err != nil {
		return 0, 0, err
	}
	for i, count := range c.Counts {
		if count > 0 && c.Exposures[i] == 0 {
			return 0, 0, fault.At(item("exposures", i, len(c.Counts)),
				"a count of %s needs an exposure above 0", fault.Number(count))
		}
	}
	return sum(c.Counts), sum(c.Exposures), nil
}

// Poisson updates the rate λ of yᵢ ~ Poisson(λ xᵢ): Gamma(a, b) becomes Gamma(a + Σy, b + Σx).
func Poisson(prior dist.Gamma, data Counts) (Update[dist.Gamma], error) {
	rows, err := data.Rows()
	if err != nil {
		return Update[dist.Gamma]{}, err
	}
	update, err := updateRate(prior, rows.total.Events, rows.total.Size, "exposure", func(rate float64) float64 {
		var logLikelihood compensatedSum
		for i, count := range data.Counts {
			logLikelihood.add(dist.Poisson{Rate: rate * data.exposure(i)}.LogDensity(count))
		}
		return logLikelihood.value()
	})
	if err != nil {
		return update, err
	}
	update.Quantities = summary.Single("rate", update.Posterior)

	const remedy = "/v1/anomaly/poisson, for alerts, and /v1/pool/poisson do"
	update.Warnings = append(update.Warnings, rows.scatter(0).test.warnings("counts", "rate", remedy)...)
	return update, nil
}

// updateRate is the gamma update that the Poisson and exponential models share.
func updateRate(
	prior dist.Gamma, events, exposure float64, exposureName string, logLikelihood func(rate float64) float64,
) (Update[dist.Gamma], error) {
	posterior := dist.Gamma{Shape: prior.Shape + events, Rate: prior.Rate + exposure}
	update := Update[dist.Gamma]{Posterior: posterior}
	switch {
	case posterior.Rate == 0:
		return update, improper("give data with some " + exposureName + ", or a prior whose shape and rate are above 0")
	case posterior.Shape == 0:
		return update, improper("give data with at least one event, or a prior whose shape is above 0")
	}
	err := cmp.Or(
		checkSize("shape", posterior.Shape),
		checkScale("rate", posterior.Rate),
		checkScale("mean", posterior.Mean()),
	)
	if err != nil {
		return update, err
	}
	update.PriorWeight = prior.Rate / posterior.Rate
	update.LogEvidence = math.NaN()
	if prior.Shape > 0 && prior.Rate > 0 {
		rate := posterior.Mean()
		update.LogEvidence = logLikelihood(rate) + (prior.LogDensity(rate) - posterior.LogDensity(rate))
		update.Warnings = priorConflict("rate", events/exposure, posterior, func() float64 {
			return countTail(CountOver(prior, exposure), math.Round(events)) // a widened total is not whole
		})
	}
	return update, nil
}

// CountOver is the distribution of the count over an exposure.
func CountOver(rate dist.Gamma, exposure float64) dist.NegativeBinomial {
	return dist.NegativeBinomial{Size: rate.Shape, Mu: rate.Mean() * exposure}
}

// PredictCount is CountOver for a future exposure. It refuses an expected count above MaxSize.
func PredictCount(rate dist.Gamma, exposure float64) (dist.NegativeBinomial, error) {
	count := CountOver(rate, exposure)
	if count.Mu > MaxSize {
		return count, fault.At("/future/exposure",
			"the expected count would be %g, and the limit is %g; use a smaller exposure", count.Mu, MaxSize)
	}
	return count, nil
}
