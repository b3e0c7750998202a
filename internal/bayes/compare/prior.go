package compare

import (
	"math"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// PriorEvents is the number of events that the default prior of a rate or a probability is worth, as Jeffreys's is.
const PriorEvents = 0.5

func total(tallies []conjugate.Tally) (sum conjugate.Tally) {
	for _, t := range tallies {
		sum.Events += t.Events
		sum.Size += t.Size
	}
	return sum
}

// GammaPriors gives each arm a prior that is worth that many events at the arms' pooled rate, so that an arm with
// little data looks like the others. Jeffreys's prior, which is as many events over no exposure, puts such an arm far
// above them.
func GammaPriors(tallies []conjugate.Tally, events float64) []dist.Gamma {
	all := total(tallies)
	priors := make([]dist.Gamma, len(tallies))
	for i, own := range tallies {
		priors[i] = dist.Gamma{Shape: events, Rate: events / priorRate((all.Events+PriorEvents)/all.Size, own)}
	}
	return priors
}

// BetaPriors is GammaPriors for probabilities. The events are whichever of successes and failures are the rarer.
func BetaPriors(tallies []conjugate.Tally, events float64) []dist.Beta {
	all := total(tallies)
	countsFailures := all.Events > all.Size/2
	pooled := (min(all.Events, all.Size-all.Events) + PriorEvents) / (all.Size + 2*PriorEvents)
	priors := make([]dist.Beta, len(tallies))
	for i, own := range tallies {
		if countsFailures {
			own.Events = own.Size - own.Events
		}
		p := min(priorRate(pooled, own), 0.5)
		priors[i] = dist.Beta{Alpha: events, Beta: events * (1 - p) / p}
		if countsFailures {
			priors[i] = dist.Beta{Alpha: priors[i].Beta, Beta: events}
		}
	}
	return priors
}

// priorRate is the pooled rate, unless the arm's own events are too many for it. Half an event at a rate of one in a
// million is half a million trials, which would bury a canary with 5 errors in 100. So the rate moves towards the
// arm's own, on a log scale, by the posterior probability that the arm is unrelated to the others. An unrelated rate
// is taken for even in its log over a range of e¹⁰, under which y events have a probability of 1/(10 y).
func priorRate(pooled float64, own conjugate.Tally) float64 {
	// Both are judgements. The greater the prior probability of being unrelated, the sooner an arm that differs
	// escapes the shared prior, and the more often one does by chance. See
	// TestTheSharedPriorDoesNotBuryAnArmThatDiffers.
	const unrelated, logRange = 0.05, 10
	rate := own.Events / own.Size
	if own.Events < 1 || !(rate > pooled) {
		return pooled
	}
	// The negative binomial of size ½, in a form that takes the fractional events of widened data.
	expected := pooled * own.Size
	logAlike := -special.LogGammaRatio(own.Events+PriorEvents, 1-PriorEvents) - math.Log(math.Pi)/2 -
		PriorEvents*math.Log1p(expected/PriorEvents) - own.Events*math.Log1p(PriorEvents/expected)
	weight := 1 / (1 + (1-unrelated)/unrelated*logRange*own.Events*math.Exp(logAlike))
	return pooled * math.Pow(rate/pooled, weight)
}
