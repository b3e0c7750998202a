package conjugate

import (
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// The codes of the warnings that the data contradict the model.
const (
	CodePriorConflict  = "prior_data_conflict"
	CodeOverdispersion = "overdispersion"
	codeHazard         = "hazard_not_constant"
)

// falseAlarm is the tail probability at which a check fires. It leaves room below the promised 1% for checks that
// look at both tails, and for those whose null distribution is approximate. TestWarningsAreRareUnderTheModel holds
// the checks to that promise.
const falseAlarm = 0.001

// leastPull is how far, in posterior standard deviations, a prior must move the answer to matter. The value is a
// judgement: a smaller one would warn of vague priors, and a greater one would miss priors that change a decision.
const leastPull = 0.1

// priorConflict warns if the data's own estimate lies far in a tail of the prior predictive
// (Box 1980; Evans and Moshonov 2006) and the prior pulls the answer away from it. Without the
// second condition a vague prior such as Gamma(0.001, 0.001), which finds any data surprising
// and changes nothing, would always fire.
func priorConflict(quantity string, estimate float64, posterior dist.Distribution, tail func() float64) []fault.Warning {
	if math.IsNaN(estimate) || math.IsInf(estimate, 0) { // no data
		return nil
	}
	// A skewed posterior's centre is anywhere from its mode to its mean. Where it has neither, the
	// data are too few to judge by, and the comparison with NaN is false.
	mode, mean := posterior.Mode(), posterior.Mean()
	if pull := max(min(mode, mean)-estimate, estimate-max(mode, mean)); !(pull > leastPull*spreadOf(posterior)) {
		return nil
	}
	if tail() > falseAlarm {
		return nil
	}
	return []fault.Warning{fault.Warn(CodePriorConflict,
		"the data alone put %s near %.3g, which the prior all but rules out, "+
			"so the posterior is a compromise that may suit neither; check the prior and the units, "+
			"or widen the prior",
		quantity, estimate)}
}

// spreadOf is the sd, or the distance from the mode to the mean where the tail is too heavy for one.
func spreadOf(d dist.Distribution) float64 {
	if sd := d.SD(); !math.IsNaN(sd) && !math.IsInf(sd, 0) {
		return sd
	}
	return math.Abs(d.Mean() - d.Mode())
}

// countTail is the smaller of P(X ≤ k) and P(X ≥ k).
func countTail(d dist.Distribution, k float64) float64 {
	atMost, _ := d.Tails(k)
	_, atLeast := d.Tails(k - 1)
	return min(atMost, atLeast)
}

// successTail is countTail under the beta-binomial, or a lower bound on it that is already
// unremarkable. The exact tails can take milliseconds, and the bound microseconds: for any c,
// P(Y ≤ k) ≥ P(θ ≤ c) P(Y ≤ k | θ = c), and likewise above.
func successTail(prior, posterior dist.Beta, successes, trials float64) float64 {
	c := posterior.Mean()
	if bound := min(prior.Tails(c)) * countTail(dist.Binomial{Trials: trials, Prob: c}, successes); bound > falseAlarm {
		return bound
	}
	return countTail(PredictSuccesses(prior, trials), successes)
}
