package pool

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// Binomial pools the probabilities of units, given the total successes and trials of each.
func Binomial(ctx context.Context, successes, trials []float64, o Options) (*Result, error) {
	return analyse(ctx, newBetaBinomial(successes, trials), "probability", observations(successes, trials), o)
}

// betaBinomial is the model
//
//	successes ~ Binomial(trials, p)    p ~ Beta(1/(s²(1−μ)), 1/(s²μ))
//	μ ~ Beta(½, ½)                     s ~ Exponential(1)
//
// where s² = 1/α + 1/β is about the variance of the log odds. So the prior means the same
// for rare events as for common ones, and tends to that of gammaPoisson.
type betaBinomial struct{ overallLogOdds float64 }

func newBetaBinomial(successes, trials []float64) family[dist.Beta] {
	total := floats.Sum(successes)
	return betaBinomial{math.Log((total + 0.5) / (floats.Sum(trials) - total + 0.5))}
}

func (betaBinomial) axes() (mean, sd dist.Axis) {
	return dist.Axis{Support: dist.Support{Upper: 1}}, dist.Axis{Support: dist.Support{Upper: 0.5}}
}

func (f betaBinomial) start() (u, w float64) {
	return f.overallLogOdds, -math.Abs(f.overallLogOdds) - 1
}

// population uses q = μ(1−μ) and sd² = q/(α+β+1), whence ∂log s/∂w = (1 − 2sd)·q/(q − sd²).
func (betaBinomial) population(u, w float64) (dist.Beta, float64) {
	mean, complement := special.FromOdds(math.Exp(u))
	twiceSD, headroom := special.FromOdds(math.Exp(w))
	q := mean * complement
	precision := 4*q/(twiceSD*twiceSD) - 1
	logJacobian := math.Log(headroom * (1 + 1/precision))
	return dist.Beta{Alpha: mean * precision, Beta: complement * precision},
		math.Log(q)/2 + logSpreadPrior(1/math.Sqrt(precision*q)) + logJacobian
}

// twin swaps μ and 1 − μ, which leaves s as it is.
func (betaBinomial) twin(u float64) float64 { return -u }

func (betaBinomial) logEvidence(population dist.Beta, unit observation) float64 {
	return dist.BetaBinomial{Trials: unit.size, Alpha: population.Alpha, Beta: population.Beta}.LogDensity(unit.value)
}

func (betaBinomial) update(population dist.Beta, unit observation) dist.Beta {
	return dist.Beta{Alpha: population.Alpha + unit.value, Beta: population.Beta + (unit.size - unit.value)}
}

func (betaBinomial) withMoments(mean, variance float64) (dist.Beta, bool) {
	const leastComplement = 1e-12 // below which 1 − mean has too few digits
	precision := mean*(1-mean)/variance - 1
	return dist.Beta{Alpha: mean * precision, Beta: (1 - mean) * precision}, variance > 0 && precision > 0 && 1-mean > leastComplement
}
