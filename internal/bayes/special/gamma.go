package special

import "math"

// GammaTails returns the regularised incomplete gamma functions P(a, x) and Q(a, x):
// the tails at x of a gamma distribution with shape a and rate 1.
func GammaTails(a, x float64) (lower, upper float64) {
	lower, upper, _ = GammaTailsAndKernel(a, x)
	return lower, upper
}

// GammaTailsAndKernel is GammaTails with xᵃ e⁻ˣ / Γ(a), the derivative of the lower
// tail in log x.
func GammaTailsAndKernel(a, x float64) (lower, upper, kernel float64) {
	switch {
	case !isShape(a) || math.IsNaN(x):
		return math.NaN(), math.NaN(), math.NaN()
	case x <= 0:
		return 0, 1, 0
	case math.IsInf(x, 1):
		return 1, 0, 0
	}
	deviance := Deviance(a, x, a-x)
	term := math.Exp(LogPoissonPeak(a) - deviance)
	switch {
	case usesUniformExpansion(a, a-x):
		lower, upper = uniformTails(deviance, x < a, 1/math.Sqrt(a), 0, math.Exp(-StirlingError(a)))
	case a < 1 && x < 2:
		lower, upper = tailsFromLog(smallShapeGammaLog(a, x))
	case x < a+1:
		lower = term * gammaSeries(a, x)
		upper = 1 - lower
	default:
		upper = a * term / gammaFraction(a, x)
		lower = 1 - upper
	}
	return lower, upper, a * term
}

// gammaSeries is Σ xⁿ / ((a+1)…(a+n)), which is P(a, x) over the Poisson term (DLMF 8.7.1).
func gammaSeries(a, x float64) float64 {
	sum, term := 1.0, 1.0
	for n := 1.0; n <= maxTerms && term > epsilon*sum; n++ {
		term *= x / (a + n)
		sum += term
	}
	return sum
}

// gammaFraction is Legendre's continued fraction for the kernel over Q(a, x), for x ≥ a+1.
func gammaFraction(a, x float64) float64 {
	first := x - a + 1
	return continuedFraction(first, func(n float64) (numerator, denominator float64) {
		return n * (a - n), first + 2*n
	})
}

// smallShapeGammaLog is log P(a, x) for a < 1 and x < 2, from
//
//	P = xᵃ/Γ(1+a) · (1 + a Σ (−x)ⁿ / (n! (a+n))),  n ≥ 1.
//
// Every part of the log is of order a, so Q keeps its digits when P is nearly 1.
func smallShapeGammaLog(a, x float64) float64 {
	sum, power := 0.0, 1.0
	for n := 1.0; n <= maxTerms && math.Abs(power) > epsilon*math.Abs(sum); n++ {
		power *= -x / n
		sum += power / (a + n)
	}
	return a*Log(x) - LogGammaRatio(1, a) + math.Log1p(a*sum)
}

// GammaInverse is the x at which GammaTails(a, x) returns lower and upper. It is 0
// where that x underflows.
func GammaInverse(a, lower, upper float64) float64 {
	switch {
	case !isShape(a) || !(lower >= 0 && upper >= 0):
		return math.NaN()
	case lower == 0:
		return 0
	case upper == 0:
		return math.Inf(1)
	}
	return FindRoot(gammaStart(a, lower, upper), func(x float64) Residual {
		p, q, kernel := GammaTailsAndKernel(a, x)
		if lower <= upper {
			return LogResidual(p, lower, kernel, a-x)
		}
		return LogResidual(q, upper, -kernel, a-x).Negated()
	})
}

// gammaStart approximates GammaInverse: by Wilson and Hilferty's cube of a normal in
// the body, and by the leading terms of the series or the fraction beyond it.
func gammaStart(a, lower, upper float64) float64 {
	if a >= 1 {
		root := 1 - 1/(9*a) + NormalInverse(lower, upper)/(3*math.Sqrt(a))
		if root > 0.5 {
			return a * root * root * root
		}
	} else if far := -math.Log(upper) - logGamma(a); far > 1 {
		return far + (a-1)*math.Log(far+1)
	}
	x := math.Exp((math.Log(lower) + logGamma(a+1)) / a)
	return x * (1 + x/(a+1))
}
