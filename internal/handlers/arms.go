package handlers

import (
	"cmp"
	"fmt"
	"slices"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

// The models under which arms are compared. Each updates all the arms at once, since they may share a prior or a spread.

type armData interface{ units() float64 }

type bareArm[Data armData] struct {
	Name contract.Name `json:"name"`
	Data Data          `json:"data"`
}

func (a bareArm[Data]) name() string   { return string(a.Name) }
func (a bareArm[Data]) units() float64 { return a.Data.units() }

type armWithPrior[Family any, Data armData] struct {
	bareArm[Data]
	Prior *Family `json:"prior"`
}

func dataOf[Family any, Data armData](arms []armWithPrior[Family, Data]) []Data {
	data := make([]Data, len(arms))
	for i, arm := range arms {
		data[i] = arm.Data
	}
	return data
}

// eachArm maps the arms in order, and places a refusal at its arm.
func eachArm[Arm, Result any](arms []Arm, f func(i int, arm Arm) (Result, error)) ([]Result, error) {
	results := make([]Result, len(arms))
	for i, arm := range arms {
		var err error
		results[i], err = f(i, arm)
		if err != nil {
			return nil, fault.Under(fmt.Sprint("/arms/", i), err)
		}
	}
	return results, nil
}

// priors are those of one arm: the default, another as vague, and whether its own says next to nothing.
type priors[Family any] struct {
	usual, other *Family
	isVague      func(given *Family) bool
}

// updateArms gives each arm its own prior, or else the default. To see what hangs on the priors, it changes the default for
// another, and a vague prior for the default. One that says more, as yesterday's posterior does, is as good as data.
func updateArms[Family any, Data armData](
	arms []armWithPrior[Family, Data], priorsOf func(i int) priors[Family], update func(i int, prior *Family) (updated[Family], error),
) (a analysis[Family], err error) {
	a.updates, err = eachArm(arms, func(i int, arm armWithPrior[Family, Data]) (updated[Family], error) {
		u, err := update(i, cmp.Or(arm.Prior, priorsOf(i).usual))
		if arm.Prior == nil {
			u.Warnings = slices.DeleteFunc(u.Warnings, func(w fault.Warning) bool { return w.Code == conjugate.CodePriorConflict })
		}
		return u, err
	})
	a.underOtherPriors = func() ([]updated[Family], error) {
		return eachArm(arms, func(i int, arm armWithPrior[Family, Data]) (updated[Family], error) {
			switch p := priorsOf(i); {
			case arm.Prior == nil:
				return update(i, p.other)
			case p.isVague(arm.Prior):
				return update(i, p.usual)
			}
			return a.updates[i], nil
		})
	}
	return a, err
}

func binomialArms(arms []armWithPrior[beta, trialData]) (analysis[beta], error) {
	tallies, widened, err := tally("arms", dataOf(arms), trialData.batches)
	if err != nil {
		return analysis[beta]{}, err
	}
	known := slices.Clone(tallies)
	for i, arm := range arms {
		if arm.Prior != nil {
			known[i] = conjugate.Tally{Events: known[i].Events + arm.Prior.Alpha, Size: known[i].Size + arm.Prior.Alpha + arm.Prior.Beta}
		}
	}
	usual, other := compare.BetaPriors(known, compare.PriorEvents), compare.BetaPriors(known, 2*compare.PriorEvents)
	isVague := func(given *beta) bool { return max(given.Alpha, given.Beta) <= 1 }
	a, err := updateArms(arms,
		func(i int) priors[beta] { return priors[beta]{betaOf(usual[i]), betaOf(other[i]), isVague} },
		func(i int, prior *beta) (updated[beta], error) {
			return updateBinomial(prior, trialData{Successes: []float64{tallies[i].Events}, Trials: []float64{tallies[i].Size}})
		})
	a.warnings = widened
	return a, err
}

func poissonArms(arms []armWithPrior[gamma, countData]) (analysis[gamma], error) {
	if err := checkExposures("arms", dataOf(arms)); err != nil {
		return analysis[gamma]{}, err
	}
	tallies, widened, err := tally("arms", dataOf(arms), countData.counts)
	if err != nil {
		return analysis[gamma]{}, err
	}
	known := slices.Clone(tallies)
	for i, arm := range arms {
		if arm.Prior != nil {
			known[i] = conjugate.Tally{Events: known[i].Events + arm.Prior.Shape, Size: known[i].Size + arm.Prior.Rate}
		}
	}
	usual, other := compare.GammaPriors(known, compare.PriorEvents), compare.GammaPriors(known, 2*compare.PriorEvents)
	a, err := updateArms(arms,
		func(i int) priors[gamma] {
			return priors[gamma]{gammaOf(usual[i]), gammaOf(other[i]), (*gamma).isVague}
		},
		func(i int, prior *gamma) (updated[gamma], error) {
			return updatePoisson(prior, countData{Counts: []float64{tallies[i].Events}, Exposures: []float64{tallies[i].Size}})
		})
	a.warnings = widened
	return a, err
}

// isVague holds for the textbooks' priors that stand for ignorance, which have at most one event in next to no exposure.
func (g *gamma) isVague() bool { return g.Shape <= 1 && g.Rate <= 0.01 }

func exponentialArms(arms []armWithPrior[gamma, timeData]) (analysis[gamma], error) {
	return updateArms(arms,
		func(int) priors[gamma] { return priors[gamma]{other: &gamma{Shape: 1}, isVague: (*gamma).isVague} },
		func(i int, prior *gamma) (updated[gamma], error) { return updateExponential(prior, arms[i].Data) })
}

func normalArms(arms []armWithPrior[normalInvChi2, measurementData]) (analysis[normalInvChi2], error) {
	samples, err := eachArm(arms, func(_ int, arm armWithPrior[normalInvChi2, measurementData]) (conjugate.Sample, error) {
		if arm.Data.isEstimate() && arm.Prior != nil {
			return conjugate.Sample{}, fault.At("/prior", "this prior is of a mean and a variance, "+
				"and an estimate says nothing of the variance; give n, mean and sd, or no prior")
		}
		return arm.Data.sample()
	})
	if err != nil {
		return analysis[normalInvChi2]{}, err
	}
	isVague := func(given *normalInvChi2) bool { return given.Count < 1 }
	a, err := updateArms(arms,
		func(int) priors[normalInvChi2] {
			return priors[normalInvChi2]{other: &normalInvChi2{}, isVague: isVague}
		},
		func(i int, prior *normalInvChi2) (updated[normalInvChi2], error) {
			if data := arms[i].Data; data.isEstimate() {
				mean, err := compare.Estimated(data.Estimate, data.SE, compare.KnownError)
				return updateOf[normalInvChi2](nil, "mean", mean), err
			}
			return updateNormalSample(prior, samples[i])
		})
	values := make([][]float64, len(arms))
	for i, arm := range arms {
		values[i] = arm.Data.Values
	}
	a.warnings = compare.SkewWarnings(samples, values)
	return a, err
}

// updateOf is the update of one quantity, with no prior to show.
func updateOf[Family any](posterior *Family, quantity string, d dist.Distribution) updated[Family] {
	return updated[Family]{posterior: posterior, Evidence: conjugate.Evidence{Quantities: summary.Single(quantity, d)}}
}

// revenue is the posterior of the two factors of revenue per visitor.
type revenue struct {
	Buying    *beta        `json:"buying"`
	MeanSpend inverseGamma `json:"mean_spend"`
}

type inverseGamma struct {
	Family string  `json:"family"`
	Shape  float64 `json:"shape"`
	Scale  float64 `json:"scale"`
}

func revenueArms(arms []bareArm[salesData]) (a analysis[revenue], err error) {
	sales, err := eachArm(arms, func(_ int, arm bareArm[salesData]) (compare.Sales, error) { return arm.Data.sales() })
	if err != nil {
		return a, err
	}
	under := func(priorBuyers float64) (updates []updated[revenue], err error) {
		revenues, err := compare.Revenues(sales, priorBuyers)
		for _, r := range revenues {
			factors := &revenue{betaOf(r.Buying), inverseGamma{"inverse_gamma", r.MeanSpend.Shape, r.MeanSpend.Scale}}
			update := updateOf(factors, "revenue", r.PerVisitor)
			update.Quantities.Quantities[0].OmitPeak = true
			updates = append(updates, update)
		}
		return updates, err
	}
	a.underOtherPriors = func() ([]updated[revenue], error) { return under(2 * compare.PriorEvents) }
	a.updates, err = under(compare.PriorEvents)
	return a, err
}

func ratioArms(arms []bareArm[pairData]) (analysis[studentT], error) {
	return pairedArms(arms, "ratio_of_means", compare.Pairs.RatioOfMeans)
}

func adjustedArms(arms []bareArm[pairData]) (analysis[studentT], error) {
	return pairedArms(arms, "mean", compare.Pairs.AdjustedMean)
}

func pairedArms(
	arms []bareArm[pairData], quantity string, estimate func(arm compare.Pairs, all []compare.Pairs) (dist.StudentT, error),
) (a analysis[studentT], err error) {
	all, err := eachArm(arms, func(_ int, arm bareArm[pairData]) (compare.Pairs, error) { return arm.Data.pairs() })
	if err != nil {
		return a, err
	}
	a.updates, err = eachArm(all, func(_ int, pairs compare.Pairs) (updated[studentT], error) {
		posterior, err := estimate(pairs, all)
		return updateOf(new(studentTOf(posterior)), quantity, posterior), err
	})
	return a, err
}
