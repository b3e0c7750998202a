package handlers

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/contract"
)

// The data of the conjugate models as they travel: observations, or totals. The schema lets
// only one of the two through. The zero value is no observations.

type countData struct {
	Counts    contract.Numbers `json:"counts"`
	Exposures contract.Numbers `json:"exposures"`
}

func (d countData) counts() conjugate.Counts {
	return conjugate.Counts{Counts: d.Counts, Exposures: d.Exposures}
}

func (d countData) units() float64 {
	if d.Exposures == nil {
		return float64(len(d.Counts))
	}
	return floats.Sum(d.Exposures)
}

type trialData struct {
	Successes contract.Numbers `json:"successes"`
	Trials    contract.Numbers `json:"trials"`
}

func (d trialData) batches() conjugate.Batches {
	return conjugate.Batches{Successes: d.Successes, Trials: d.Trials}
}

func (d trialData) units() float64 { return floats.Sum(d.Trials) }

type categoryData struct {
	Counts contract.Numbers `json:"counts"`
}

type timeData struct {
	Times     contract.Numbers `json:"times"`
	Censored  contract.Flags   `json:"censored"`
	Events    float64          `json:"events"`
	TotalTime float64          `json:"total_time"`
}

func (d timeData) update(prior dist.Gamma) (conjugate.Update[dist.Gamma], error) {
	if d.Times == nil {
		return conjugate.ExponentialTotals(prior, d.Events, d.TotalTime)
	}
	return conjugate.Exponential(prior, conjugate.Lifetimes{Times: d.Times, Censored: d.Censored})
}

func (d timeData) units() float64 {
	if d.Times == nil {
		return math.NaN()
	}
	return float64(len(d.Times))
}

type meanData struct {
	Values contract.Numbers `json:"values"`
	N      float64          `json:"n"`
	Mean   float64          `json:"mean"`
}

func (d meanData) sample() conjugate.Sample {
	return normalData{meanData: d, SD: math.NaN()}.sample()
}

type normalData struct {
	meanData
	SD float64 `json:"sd"`
}

func (d normalData) sample() conjugate.Sample {
	if d.N == 0 {
		return conjugate.SampleOf(d.Values)
	}
	return conjugate.SampleWith(d.N, d.Mean, d.SD)
}

func (d normalData) units() float64 { return d.N + float64(len(d.Values)) }

type varianceData struct {
	Values               contract.Numbers `json:"values"`
	N                    float64          `json:"n"`
	MeanSquaredDeviation float64          `json:"mean_squared_deviation"`
}

func (d varianceData) update(prior dist.InverseGamma, mean float64) (conjugate.Update[dist.InverseGamma], error) {
	if d.N == 0 {
		sample := conjugate.SampleOf(d.Values)
		return conjugate.NormalVariance(prior, sample.N, sample.SumSquaresAbout(mean))
	}
	return conjugate.NormalVariance(prior, d.N, d.N*d.MeanSquaredDeviation)
}
