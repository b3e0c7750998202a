package special

import "math"

// FarTail is a probability below which a tail is too near underflow to compute with. It lies
// so far out that the continued fractions converge in a few terms at any shape.
const FarTail = 1e-250

// LogTail is the log of a tail, taken from the other where that is the smaller.
func LogTail(tail, other float64) float64 {
	if other < tail {
		return math.Log1p(-other)
	}
	return Log(tail)
}

// LogGammaTail returns log Q(a, x) if upper, and else log P(a, x), with its derivative in
// log x. It does not underflow for a positive, finite x.
func LogGammaTail(a, x float64, upper bool) (value, slope float64) {
	tail, other, kernel := GammaTailsAndKernel(a, x)
	sign := 1.0
	if upper {
		tail, other, sign = other, tail, -1
	}
	var ratio float64 // of the kernel to the tail
	switch {
	case x <= 0 || math.IsInf(x, 1):
		return Log(tail), 0
	case !(tail < FarTail):
		return LogTail(tail, other), sign * kernel / tail
	case upper:
		ratio = gammaFraction(a, x)
	default:
		ratio = lowerGammaFraction(a, x)
	}
	return LogPoissonTerm(a, x) + math.Log(a/ratio), sign * ratio
}

// lowerGammaFraction is the kernel over P(a, x), for x < a: the limit of betaFraction as its
// second shape grows. Unlike gammaSeries it stays short when a is huge.
func lowerGammaFraction(a, x float64) float64 {
	gap := a - x
	return continuedFraction(a/(a+1)*(gap+1), func(n float64) (numerator, denominator float64) {
		share := x / (a + 2*n - 1)
		return (a + n - 1) * n * share * share, n + n*share + (a+n)/(a+2*n+1)*(gap+1+2*n)
	})
}

// LogBetaTail returns log Iₓ(a, b), with y = 1−x, and its derivative in the log odds. It does
// not underflow for a positive x.
func LogBetaTail(a, b, x, y float64) (value, slope float64) {
	lower, upper, kernel := BetaTailsAndKernel(a, b, x, y)
	switch {
	case x <= 0 || y <= 0:
		return Log(lower), 0
	case !(lower < FarTail):
		return LogTail(lower, upper), kernel / lower
	}
	ratio := betaFraction(a, b, x, y, BinomialGap(a, b, x, y))
	return LogBetaKernel(a, b, x, y) - math.Log(ratio), ratio
}
