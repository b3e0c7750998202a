package conjugate

import (
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// leastDispersion is the least ratio of observed to expected variance that earns a warning, however many observations
// show it. Since √1.2 < 1.1, an interval is less than a tenth too narrow below it.
const leastDispersion = 1.2

// dispersion is a score test for variance beyond the binomial's or, as n → ∞, the Poisson's
// (after Tarone 1979). With residual r and variance v = np(1−p), the orthogonal polynomial
//
//	K = r² − (1−2p) r − v
//
// has mean 0, variance 2v²(1 − 1/n) and third moment 4v²(1 − 1/n)((1−2p)² + 2v(1 − 2/n)).
// The statistic ΣK/(v+1) is Pearson's χ² for large counts, but is not thrown by one event in a
// tiny exposure. Its tail is that of the gamma distribution with the same three moments.
type dispersion struct {
	statistic, variance, thirdMoment float64
	// unit is what the statistic gains when the true variance is double the model's.
	unit float64
}

// add takes one observation, which has the given share of all trials or exposure.
func (d *dispersion) add(residual, variance, share, p, trials float64) {
	if !(variance > 0) || trials < 2 {
		return
	}
	skew := 1 - 2*p
	weight := 1 / (variance + 1)
	pairs := variance * variance * (1 - 1/trials)
	// Estimating the rate from these same data takes share × variance off r², on average.
	d.statistic += weight * (residual*residual - skew*residual - variance*(1-share))
	d.variance += weight * weight * 2 * pairs
	d.thirdMoment += weight * weight * weight * 4 * pairs * (skew*skew + 2*variance*(1-2/trials))
	d.unit += weight * variance * (1 - share)
}

// ratio is that of the observed variance to the model's.
func (d dispersion) ratio() float64 { return 1 + d.statistic/d.unit }

// exceeds reports whether the variance ratio is at least least, and significant at the level chance.
func (d dispersion) exceeds(least, chance float64) bool {
	if d.unit == 0 || d.ratio() < least {
		return false
	}
	// A floor on the skewness keeps the gamma defined where the statistic is symmetric.
	skewness := max(d.thirdMoment/math.Pow(d.variance, 1.5), 1e-3)
	shape := 4 / (skewness * skewness)
	_, above := dist.Gamma{Shape: shape, Rate: 1}.Tails(shape + d.statistic*math.Sqrt(shape/d.variance))
	return above <= chance
}

func (d dispersion) warnings(observations, quantity, remedy string) []fault.Warning {
	if !d.exceeds(leastDispersion, falseAlarm) {
		return nil
	}
	return []fault.Warning{fault.Warn(CodeOverdispersion,
		"the %s have %.3g times the variance that one common %s would give them, so the interval is too narrow, "+
			"by a factor of about %.2g; let the %s vary between them, as %s",
		observations, d.ratio(), quantity, math.Sqrt(d.ratio()), quantity, remedy)}
}
