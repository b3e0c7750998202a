package special

import "math"

// BetaTails returns the regularised incomplete beta function Iₓ(a, b) and its
// complement: the tails of a beta distribution at x, with y = 1−x.
func BetaTails(a, b, x, y float64) (lower, upper float64) {
	lower, upper, _ = BetaTailsAndKernel(a, b, x, y)
	return lower, upper
}

// BetaTailsAndKernel is BetaTails with xᵃ yᵇ / B(a, b), the derivative of the lower
// tail in the log odds.
func BetaTailsAndKernel(a, b, x, y float64) (lower, upper, kernel float64) {
	switch {
	case !isShape(a) || !isShape(b) || math.IsNaN(x) || math.IsNaN(y):
		return math.NaN(), math.NaN(), math.NaN()
	case x <= 0:
		return 0, 1, 0
	case y <= 0:
		return 1, 0, 0
	}
	gap := BinomialGap(a, b, x, y)
	deviance := BinomialDeviance(a, b, x, y, gap)
	precision := betaPrecision(a, b)
	kernel = precision * math.Exp(LogBinomialPeak(a, b)-deviance)
	switch n := a + b; {
	case usesUniformExpansion(min(a, b), gap):
		scale := math.Exp(StirlingError(n) - StirlingError(a) - StirlingError(b))
		lower, upper = uniformTails(deviance, gap > 0, (b-a)/n/math.Sqrt(precision), 1/n, scale)
	case gap >= x-y: // x ≤ (a+1)/(a+b+2)
		lower, upper = betaTailsBelowCentre(a, b, x, y, gap, kernel)
	default:
		upper, lower = betaTailsBelowCentre(b, a, y, x, -gap, kernel)
	}
	return lower, upper, kernel
}

func betaTailsBelowCentre(a, b, x, y, gap, kernel float64) (lower, upper float64) {
	switch {
	case a < 1:
		return tailsFromLog(smallShapeBetaLog(a, b, x))
	case kernel == 0:
		return 0, 1
	}
	lower = kernel / betaFraction(a, b, x, y, gap)
	return lower, 1 - lower
}

// betaFraction is the kernel over Iₓ(a, b), for x ≤ (a+1)/(a+b+2). It is the even part
// of DLMF 8.17.22 as DiDonato and Morris (1992) arrange it: all that would cancel is
// inside the gap, so it holds when one shape dwarfs the other.
func betaFraction(a, b, x, y, gap float64) float64 {
	return continuedFraction(a/(a+1)*(gap+1), func(n float64) (numerator, denominator float64) {
		inverse := 1 / (a + 2*n - 1)
		shared := n * (b - n) * x
		numerator = (a + n - 1) * inverse * ((a + b + n - 1) * x * inverse) * shared
		denominator = n + shared*inverse + (a+n)/(a+2*n+1)*(gap+1+n*(1+y))
		return numerator, denominator
	})
}

// smallShapeBetaLog is log Iₓ(a, b) for a < 1 and x ≤ (a+1)/(a+b+2), from
//
//	I = xᵃ Γ(a+b)/(Γ(1+a)Γ(b)) · (1 + a Σ (1−b)…(n−b) xⁿ / (n! (a+n))),  n ≥ 1.
//
// Every part of the log is of order a, so the complement keeps its digits.
func smallShapeBetaLog(a, b, x float64) float64 {
	sum, power := 0.0, 1.0
	for n := 1.0; n <= maxTerms && math.Abs(power) > epsilon*math.Abs(sum); n++ {
		power *= (n - b) * x / n
		sum += power / (a + n)
	}
	return a*Log(x) + LogGammaRatio(b, a) - LogGammaRatio(1, a) + math.Log1p(a*sum)
}

// BetaInverse returns the x and y = 1−x at which BetaTails returns lower and upper.
func BetaInverse(a, b, lower, upper float64) (x, y float64) {
	switch {
	case !isShape(a) || !isShape(b) || !(lower >= 0 && upper >= 0):
		return math.NaN(), math.NaN()
	case lower > upper:
		y, x = BetaInverse(b, a, upper, lower)
		return x, y
	case lower == 0:
		return 0, 1
	case a == b && lower == upper:
		return 0.5, 0.5
	}
	return FromOdds(FindRoot(betaStartOdds(a, b, lower, upper), func(odds float64) Residual {
		x, y := FromOdds(odds)
		p, _, kernel := BetaTailsAndKernel(a, b, x, y)
		return LogResidual(p, lower, kernel, a*y-b*x)
	}))
}

// FromOdds returns the x and y = 1−x with x/y = odds.
func FromOdds(odds float64) (x, y float64) {
	if math.IsInf(odds, 1) {
		return 1, 0
	}
	return odds / (1 + odds), 1 / (1 + odds)
}

// betaStartOdds approximates the odds at BetaInverse, for lower ≤ upper.
func betaStartOdds(a, b, lower, upper float64) float64 {
	if a >= 1 && b >= 1 {
		// A Cornish–Fisher expansion of the log odds (Abramowitz and Stegun 26.5.22).
		z := NormalInverse(lower, upper)
		ra, rb := 1/(2*a-1), 1/(2*b-1)
		h := 2 / (ra + rb)
		l := (z*z - 3) / 6
		if l < h {
			return a / b * math.Exp(2*(z*math.Sqrt(h+l)/h+(rb-ra)*(l+5.0/6-2/(3*h))))
		}
	}
	// Near either end a tail is a power of the distance from it.
	logBeta := LogBeta(a, b)
	if x := math.Exp((math.Log(lower) + math.Log(a) + logBeta) / a); x < (a+1)/(a+b+2) {
		return x / (1 - x)
	}
	if b < 1 {
		if y := math.Exp((math.Log(upper) + math.Log(b) + logBeta) / b); y < (b+1)/(a+b+2) {
			return (1 - y) / y
		}
	}
	return a / (b + 1)
}
