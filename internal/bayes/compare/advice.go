package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

const codePriorSensitive = "prior_sensitive"

// PriorWarnings compares the verdicts with others, which were reached under another vague prior and are nil if that
// left a posterior improper. It warns if a probability of being best moves far, or moves a little across 95%.
func PriorWarnings(names []string, verdicts, others []Verdict) []fault.Warning {
	// These are judgements of what would change a decision. Smaller ones would warn of changes that would not.
	const far, little, bar = 0.1, 0.02, 0.95
	if others == nil {
		return []fault.Warning{fault.Warn(codePriorSensitive,
			"under another vague prior an arm would have no posterior at all, so the verdict hangs on the prior; "+
				"collect more data")}
	}
	for i, verdict := range verdicts {
		p, other := verdict.ProbBest, others[i].ProbBest
		if change := math.Abs(p - other); change > far || change > little && (p >= bar) != (other >= bar) {
			return []fault.Warning{fault.Warn(codePriorSensitive,
				"the probability that %s is best is %.3g, but would be %.3g under another vague prior, "+
					"so the verdict hangs on the prior; collect more data, or be sure of the prior",
				fault.Quote(names[i]), p, other)}
		}
	}
	return nil
}

// SkewWarnings warns of measurements that look like revenue per visitor: mostly 0, and never negative. For an arm
// that gives only totals, the sign is a positive mean that is small beside its sd, and so rests on few of the values.
func SkewWarnings(samples []conjugate.Sample, values [][]float64) []fault.Warning {
	const (
		leastSquaredVariation = 9    // variance/mean² when a tenth of the visitors pay one price
		enoughBuyers          = 1000 // at one price, for the skew of their mean to be negligible
	)
	isSkewed := false
	for i, s := range samples {
		if s.Mean() < 0 || slices.ContainsFunc(values[i], func(x float64) bool { return x < 0 }) {
			return nil
		}
		zeros := floats.Count(func(x float64) bool { return x == 0 }, values[i])
		squaredVariation := s.SumSquares / s.N / s.Mean() / s.Mean()
		isSkewed = isSkewed || 2*zeros > len(values[i]) ||
			values[i] == nil && squaredVariation > leastSquaredVariation && s.N/squaredVariation < enoughBuyers
	}
	if !isSkewed {
		return nil
	}
	return []fault.Warning{fault.Warn("mostly_zeros",
		"these data look like amounts that are mostly 0, as revenue per visitor is, "+
			"and a normal model then often calls equal arms different; "+
			"use /v1/compare/revenue, or /v1/compare/binomial if they are all 0 or 1")}
}

// SplitWarnings tests the number of units in each arm against the intended shares, by Pearson's χ². A broken split
// usually means that units were lost from one arm, and not at random.
func SplitWarnings(names []string, units, allocation []float64) []fault.Warning {
	// A split is tested in every experiment, so the level is strict: one sound experiment in a thousand is flagged.
	const falseAlarm = 0.001
	total := floats.Sum(units)
	scale := floats.Max(allocation)
	shares := floats.ScaleTo(make([]float64, len(units)), 1/scale, allocation)
	floats.Scale(1/floats.Sum(shares), shares)
	chiSquare := 0.0
	worst := 0
	worstTerm := 0.0
	for i, share := range shares {
		gap := units[i] - total*share
		term := gap * gap / (total * share)
		chiSquare += term
		if term > worstTerm {
			worst, worstTerm = i, term
		}
	}
	// The exact binomial tail must agree, since χ² overstates the evidence where an arm expects few units.
	_, p := dist.Gamma{Shape: float64(len(units)-1) / 2, Rate: 0.5}.Tails(chiSquare)
	own := dist.Binomial{Trials: total, Prob: shares[worst]}
	atMost, _ := own.Tails(units[worst])
	_, atLeast := own.Tails(units[worst] - 1)
	if !(p < falseAlarm) || min(atMost, atLeast) > 10*falseAlarm {
		return nil
	}
	return []fault.Warning{fault.Warn("sample_ratio_mismatch",
		"%s has %.4g%% of the units, where %.4g%% were intended; chance gives such a split with probability %.2g, "+
			"so look for a fault in assignment or logging before trusting the comparison",
		fault.Quote(names[worst]), 100*units[worst]/total, 100*shares[worst], p)}
}
