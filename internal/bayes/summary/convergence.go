package summary

import (
	"math"
	"slices"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// The diagnostics are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021),
// "Rank-normalization, folding, and localization", Bayesian Analysis 16(2).

const (
	minChainLength = 4    // each half of a chain needs a variance
	tailShare      = 0.05 // the paper's tail ESS is that of the 5% and 95% quantiles
)

// diagnoser holds the scratch space of the diagnostics.
type diagnoser struct {
	scores    normalScores
	folded    ranking
	values    []float64
	series    series
	indicator indicator
}

func newDiagnoser(l layout) *diagnoser {
	size := l.chains * l.length
	return &diagnoser{
		scores:    sharedNormalScores(size),
		folded:    newRanking(size),
		values:    make([]float64, size),
		series:    newSeries(l),
		indicator: newIndicator(l),
	}
}

// diagnose takes draws that are not all equal. It overwrites their deviations.
func (d *diagnoser) diagnose(r ranking, deviations []float64, sd float64) Convergence {
	c := Convergence{MCSEMean: math.NaN()}
	if !math.IsNaN(sd) {
		c.MCSEMean = sd / math.Sqrt(d.series.ess(d.series.load(deviations)))
	}

	d.scores.assign(d.values, r)
	bulk := d.series.load(d.values)
	c.ESSBulk = d.series.ess(bulk)
	c.RHat = bulk.rHat()

	if median := (empirical{sorted: r.values}).interpolate(0.5); special.IsFinite(median) {
		r.fold(d.folded, median)
		d.scores.assign(d.values, d.folded)
		// The folded R-hat is NaN, and so ignored, if all draws are equally far from the median.
		if folded := d.series.load(d.values).rHat(); folded > c.RHat {
			c.RHat = folded
		}
	}

	c.ESSTail = min(d.quantileESS(r, tailShare), d.quantileESS(r, 1-tailShare))
	return c
}

// quantileESS is the effective size of the indicator that a draw is at most the p-quantile.
// Where that holds for every draw, as it can for counts, "below" takes the place of "at most".
func (d *diagnoser) quantileESS(r ranking, p float64) float64 {
	e := empirical{sorted: r.values}
	n := len(r.values)
	quantile := r.values[int(p*float64(n-1))]
	cut := e.countThrough(quantile)
	if cut == n {
		cut = e.countBelow(quantile)
	}
	// An indicator and its complement have the same effective size.
	marked := r.positions[:cut]
	if cut > n/2 {
		marked = r.positions[cut:]
	}
	if ess, ok := d.indicator.ess(marked); ok {
		return ess
	}
	clear(d.values)
	for _, position := range marked {
		d.values[position] = 1
	}
	return d.series.ess(d.series.load(d.values))
}

// EBFMI is the estimated Bayesian fraction of missing information of one chain,
// Σ (Eₙ − Eₙ₋₁)² / Σ (Eₙ − Ē)² (Betancourt 2016, arXiv:1604.00695). It is NaN if the energy
// never changes.
func EBFMI(energy []float64) float64 {
	if len(energy) < 2 {
		return math.NaN()
	}
	jumps := 0.0
	for i, next := range energy[1:] {
		jumps += (next - energy[i]) * (next - energy[i])
	}
	deviations := slices.Clone(energy)
	centre(deviations)
	return jumps / vector.Dot(deviations, deviations)
}
