package pool

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Binomial pools the probabilities of units, given the total successes and trials of each.
func Binomial(ctx context.Context, successes, trials []float64, o Options) (*Result, error) {
	// The model is the same for failures, and probabilities keep more digits near 0 than near 1.
	if 2*floats.Sum(successes) > floats.Sum(trials) {
		successes = floats.SubTo(make([]float64, len(trials)), trials, successes)
		o.Minimize = !o.Minimize
		o.ofComplement = true
	}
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

func newBetaBinomial(successes, trials []float64) betaBinomial {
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

// mirror swaps μ and 1 − μ, which leaves s as it is.
func (betaBinomial) mirror(u float64) float64 { return -u }

func (betaBinomial) withSpread(u, s float64) (dist.Beta, float64) {
	mean, complement := special.FromOdds(math.Exp(u))
	return dist.Beta{Alpha: 1 / (s * s * complement), Beta: 1 / (s * s * mean)}, math.Log(mean*complement) / 2
}

// logEvidence is likelihood × prior ÷ posterior at the posterior mean, for counts that need not be whole.
func (f betaBinomial) logEvidence(population dist.Beta, unit observation) float64 {
	after := f.update(population, unit)
	p, q := after.Alpha/(after.Alpha+after.Beta), after.Beta/(after.Alpha+after.Beta)
	logPrior := special.LogBetaKernel(population.Alpha, population.Beta, p, q)
	logPosterior := special.LogBetaKernel(after.Alpha, after.Beta, p, q)
	return special.LogBinomialTerm(unit.value, unit.size-unit.value, p, q) + (logPrior - logPosterior)
}

func (betaBinomial) greatestCount(unit observation) float64 { return unit.size }

// addLogEvidences adds log(B(α+y, β+n−y) / B(α, β)), for y successes in n trials.
func (betaBinomial) addLogEvidences(c *columns, population dist.Beta) {
	alpha, beta := population.Alpha, population.Beta
	c.addLogRising(1, alpha, c.values)
	c.addLogRising(1, beta, c.failures)
	c.addLogRising(-1, alpha+beta, c.sizes)
	vector.AddScaled(c.sum, -math.Log1p(beta/alpha), c.values)
	vector.AddScaled(c.sum, -math.Log1p(alpha/beta), c.failures)
}

func (betaBinomial) outcome(population dist.Beta, trials float64) dist.Density {
	return conjugate.PredictSuccesses(population, trials)
}

func (f betaBinomial) estimate(unit observation) (value, se float64) {
	own := f.update(conjugate.JeffreysBinomial, unit)
	return own.Mean(), own.SD()
}

// wide is at its widest the uniform distribution.
func (f betaBinomial) wide(centre, sd float64) dist.Beta {
	sd = min(sd, 0.5)
	member, _ := f.withMoments(min(max(centre, sd), 1-sd), sd*sd)
	return dist.Beta{Alpha: max(member.Alpha, 1), Beta: max(member.Beta, 1)}
}

func (betaBinomial) update(population dist.Beta, unit observation) dist.Beta {
	return dist.Beta{Alpha: population.Alpha + unit.value, Beta: population.Beta + (unit.size - unit.value)}
}

func (betaBinomial) withMoments(mean, variance float64) (dist.Beta, bool) {
	const leastComplement = 1e-12 // below which 1 − mean has too few digits
	precision := mean*(1-mean)/variance - 1
	exists := variance > 0 && precision > 0 && 1-mean > leastComplement
	return dist.Beta{Alpha: mean * precision, Beta: (1 - mean) * precision}, exists
}

// taperedBinomial is the model of an alert. As in gammaPoisson, the prior of the rarer outcome's mean falls off far
// above the data. Otherwise a history without one failure might come from periods that fail wholly or not at all.
type taperedBinomial struct {
	betaBinomial
	typical float64 // the rarer outcome's share: the greater of its overall and its average share
}

func newTaperedBinomial(successes, trials []float64) counting[dist.Beta] {
	f := newBetaBinomial(successes, trials)
	var shares moments
	for i, n := range trials {
		if n > 0 {
			shares.add(1, successes[i]/n, 0)
		}
	}
	overall, _ := special.FromOdds(math.Exp(-math.Abs(f.overallLogOdds)))
	return taperedBinomial{f, max(overall, min(shares.Mean(), 1-shares.Mean()))}
}

func (f taperedBinomial) population(u, w float64) (dist.Beta, float64) {
	population, logPrior := f.betaBinomial.population(u, w)
	return population, logPrior + f.logTaper(u)
}

func (f taperedBinomial) withSpread(u, s float64) (dist.Beta, float64) {
	population, logPrior := f.betaBinomial.withSpread(u, s)
	return population, logPrior + f.logTaper(u)
}

func (f taperedBinomial) logTaper(u float64) float64 {
	if f.overallLogOdds > 0 {
		u = -u
	}
	rarer, _ := special.FromOdds(math.Exp(u))
	return -rarer / (20 * f.typical)
}
