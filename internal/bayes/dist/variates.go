package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/special"
)

// smallMean is the mean below which a count is drawn by inversion, whose time grows with the mean. Either method is
// exact, so the value only trades that time against the cost of gamma variates.
const smallMean = 16

// gammaVariate draws from Gamma(shape, 1) by the method of Marsaglia and Tsang (2000).
func gammaVariate(rng *rand.Rand, shape float64) float64 {
	switch {
	case !(shape > 0) || math.IsInf(shape, 1):
		return math.NaN()
	case shape < 1:
		return gammaVariate(rng, shape+1) * math.Exp(-rng.ExpFloat64()/shape)
	}
	d := shape - 1.0/3
	c := 1 / (3 * math.Sqrt(d))
	for { // accepts at least 95% of the time
		z := rng.NormFloat64()
		t := c * z
		if t <= -1 {
			continue
		}
		x := d * (1 + t) * (1 + t) * (1 + t)
		u := rng.Float64()
		// The deviance keeps the test exact at huge shapes.
		if u < 1-0.0331*z*z*z*z || math.Log(u) < z*z/2-special.Deviance(d, x, -d*t*(3+t*(3+t))) {
			return x
		}
	}
}

// betaVariate draws x from Beta(a, b), with y = 1−x, as a ratio of gamma variables.
func betaVariate(rng *rand.Rand, a, b float64) (x, y float64) {
	if a >= 1 && b >= 1 {
		return special.FromOdds(gammaVariate(rng, a) / gammaVariate(rng, b))
	}
	// Gamma(a) is Gamma(a+1)·U^(1/a). The two powers of U may both underflow, so they
	// are divided as logs.
	least := min(a, b)
	logRatio := (rng.ExpFloat64()*(least/b) - rng.ExpFloat64()*(least/a)) / least
	return special.FromOdds(gammaVariate(rng, a+1) / gammaVariate(rng, b+1) * math.Exp(logRatio))
}

// poissonVariate counts the arrivals of a unit-rate process before the time mean. It jumps
// to the arrival expected there, which leaves a problem of about the square root of the
// size (Devroye, "Non-Uniform Random Variate Generation", chapter X).
func poissonVariate(rng *rand.Rand, mean float64) float64 {
	switch {
	case !(mean >= 0):
		return math.NaN()
	case math.IsInf(mean, 1):
		return mean
	case mean < smallMean:
		return drawByInversion(rng, math.Exp(-mean), mean, 0)
	}
	count := math.Floor(mean)
	arrival := gammaVariate(rng, count)
	if arrival <= mean {
		return count + poissonVariate(rng, mean-arrival)
	}
	return binomialVariate(rng, count-1, mean/arrival, (arrival-mean)/arrival)
}

// binomialVariate counts how many of n uniform variables fall below p = 1−q. It jumps to
// the order statistic expected at p, as poissonVariate does.
func binomialVariate(rng *rand.Rand, n, p, q float64) float64 {
	switch {
	case !(n >= 0 && p >= 0 && q >= 0) || math.IsInf(n+p+q, 1):
		return math.NaN()
	case p > q:
		return n - binomialVariate(rng, n, q, p)
	case n*p < smallMean:
		return drawByInversion(rng, math.Exp(n*math.Log1p(-p)), n*p/q, p/q)
	}
	rank := math.Floor(n * p)
	x, y := betaVariate(rng, rank, n+1-rank)
	if x <= p {
		return rank + binomialVariate(rng, n-rank, (p-x)/y, q/y)
	}
	return binomialVariate(rng, rank-1, p/x, (x-p)/x)
}

// drawByInversion draws by inversion, given P(0) and P(k+1)/P(k) = (rise − k·decline)/(k+1).
func drawByInversion(rng *rand.Rand, mass, rise, decline float64) float64 {
	const negligible = 1e-25 // ends the walk if rounding leaves the masses short of 1
	k := 0.0
	for u := rng.Float64(); u >= mass; k++ {
		u -= mass
		ratio := (rise - k*decline) / (k + 1)
		mass *= ratio
		if !(mass > negligible) || rise < (k+0.5)*decline {
			break
		}
	}
	return k
}
