package dist

import (
	"math"

	"bayesd/internal/bayes/special"
)

// betaOrder returns P(X < Y) and P(X > Y) for independent beta variables, one of which
// has both shapes at least 1.
//
// It integrates the density of the narrower against a tail of the wider, over the log
// odds. There the integrand is log-concave and analytic, so the trapezoidal rule
// converges geometrically and can stop once the terms are negligible.
func betaOrder(x, y Beta) (less, greater float64) {
	if 1/x.Alpha+1/x.Beta > 1/y.Alpha+1/y.Beta {
		greater, less = betaOrder(y, x)
		return less, greater
	}
	// However far apart the two are, the integrand peaks near where the product of
	// their densities does, and is no narrower than that product.
	pooled := Beta{Alpha: x.Alpha + y.Alpha, Beta: x.Beta + y.Beta}
	centre := math.Log1p(y.Alpha/x.Alpha) - math.Log1p(y.Beta/x.Beta)
	// The rule's error is about exp(−2π²σ²/step²) for a bell of width σ, and
	// exp(−π²/step) for the lopsided integrands of small shapes.
	step := 1 / math.Sqrt(25+2.25/(1/pooled.Alpha+1/pooled.Beta))

	p, q, _ := x.atLogOddsOffset(centre)
	lower, upper := special.BetaTails(y.Alpha, y.Beta, p, q)
	greaterIsRare := lower < upper

	p, q, _ = x.atLogOddsOffset(0)
	logPeak := special.LogBetaKernel(x.Alpha, x.Beta, p, q) + math.Log(step)
	rare := sumOutwards(func(node float64) float64 {
		p, q, deviance := x.atLogOddsOffset(centre + node*step)
		lower, upper := special.BetaTails(y.Alpha, y.Beta, p, q)
		if greaterIsRare {
			return lower * math.Exp(logPeak-deviance)
		}
		return upper * math.Exp(logPeak-deviance)
	})
	if greaterIsRare {
		return 1 - rare, rare
	}
	return rare, 1 - rare
}

// atLogOddsOffset returns the point p = 1−q whose log odds are t above those of the mean,
// and its deviance. That comes from t, since the rounding of p would show in a narrow beta.
func (d Beta) atLogOddsOffset(t float64) (p, q, deviance float64) {
	p, q = special.FromOdds(d.Alpha / d.Beta * math.Exp(t))
	return p, q, special.BinomialDeviance(d.Alpha, d.Beta, p, q, -d.Alpha*q*math.Expm1(t))
}

// sumOutwards sums a log-concave function over the integers, from 0 near its peak.
func sumOutwards(f func(node float64) float64) float64 {
	const (
		negligible = 1e-17
		maxNodes   = 1000 // the slowest decay, e^(−t/2) in steps of 0.2, needs 400
	)
	sum := f(0)
	for _, direction := range [...]float64{-1, 1} {
		for node := 1.0; node <= maxNodes; node++ {
			term := f(direction * node)
			sum += term
			if !(term > negligible*sum) {
				break
			}
		}
	}
	return sum
}
