package conjugate

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// JeffreysExponential is the default prior of an exponential rate, p(λ) ∝ 1/λ.
var JeffreysExponential = dist.Gamma{}

// Lifetimes are waiting times. A censored one had not ended yet; without Censored, all had.
type Lifetimes struct {
	Times    []float64
	Censored []bool
}

func (l Lifetimes) ended(i int) bool {
	return l.Censored == nil || !l.Censored[i]
}

// Exponential updates the rate λ of tᵢ ~ Exponential(λ): Gamma(a, b) becomes
// Gamma(a + events, b + Σt), where Σt includes the censored times.
func Exponential(prior dist.Gamma, data Lifetimes) (Update[dist.Gamma], error) {
	if data.Censored != nil {
		if err := checkParallel("censored", len(data.Censored), "times", len(data.Times)); err != nil {
			return Update[dist.Gamma]{}, err
		}
	}
	events := 0.0
	for i := range data.Times {
		if data.ended(i) {
			events++
		}
	}
	update, err := ExponentialTotals(prior, events, sum(data.Times))
	if err == nil {
		update.Warnings = append(update.Warnings, hazardWarnings(data, events)...)
	}
	return update, err
}

// ExponentialTotals is Exponential given the number of events and the total time at risk.
func ExponentialTotals(prior dist.Gamma, events, time float64) (Update[dist.Gamma], error) {
	update, err := updateRate(prior, events, time, "time above 0", func(rate float64) float64 {
		return events*math.Log(rate) - rate*time
	})
	rate := update.Posterior
	update.Quantities = summary.Joint{
		Quantities: []summary.Quantity{
			{Name: "rate", Distribution: rate},
			{Name: "mean_time", Distribution: dist.InverseGamma{Shape: rate.Shape, Scale: rate.Rate}},
		},
		Draw: func(rng *rand.Rand, draw []float64) {
			draw[0] = rate.Rand(rng)
			draw[1] = 1 / draw[0]
		},
	}
	return update, err
}

// PredictTime is the distribution of the next waiting time.
func PredictTime(rate dist.Gamma) dist.Lomax {
	return dist.Lomax{Shape: rate.Shape, Scale: rate.Rate}
}
