package special

import "math"

// LogGammaAndDigamma returns log Γ(x) and its derivative ψ(x), for x ≥ 0, at the cost of one
// logarithm. Each is good to 1e-14 of the greater of itself and 1.
func LogGammaAndDigamma(x float64) (value, slope float64) {
	switch {
	case !(x >= 0):
		return math.NaN(), math.NaN()
	case math.IsInf(x, 1):
		return x, x
	case x >= stirlingFrom:
		return stirling(x, math.Log(x))
	}
	// Γ(x+1) = xΓ(x) lifts x into Stirling's range, past a product whose log and its derivative are then taken off.
	shift := stirlingFrom - math.Floor(x)
	product, derivative := risingProduct(x, shift)
	x += shift
	// Now x is within ½ of the centre, where log(x/centre) = 2 artanh v needs five terms.
	const centre, logCentre = stirlingFrom + 0.5, 2.35137525716347768708
	v := (x - centre) / (x + centre)
	w := v * v
	value, slope = stirling(x, logCentre+2*v*(1+w*(1.0/3+w*(1.0/5+w*(1.0/7+w*(1.0/9))))))
	return value - Log(product), slope - derivative/product
}

// stirling is Stirling's series for log Γ(x) and ψ(x) (DLMF 5.11.1–2), for x ≥ stirlingFrom.
func stirling(x, logX float64) (value, slope float64) {
	excess, excessSlope := stirlingErrorAndSlope(x)
	return (x-0.5)*logX - x + LogSqrt2Pi + excess, logX - 0.5/x + excessSlope
}

// LogGammaRatioAndSlope returns log Γ(x+d) − log Γ(x) and its derivative in x, for x ≥ 0 and
// d ≥ 0. It gives up two digits of LogGammaRatio for speed, but none to a huge x.
func LogGammaRatioAndSlope(x, d float64) (value, slope float64) {
	// From cancelsFrom, a difference of two log-gammas would lose more than two digits. Below it, a product of
	// mostFactors terms is under 124²⁴, far from overflow, and needs only one logarithm.
	const cancelsFrom, mostFactors = 100, 24
	switch {
	case !(x >= 0 && d >= 0):
		return math.NaN(), math.NaN()
	case x >= cancelsFrom:
		_, after := stirlingErrorAndSlope(x + d)
		_, before := stirlingErrorAndSlope(x)
		return LogGammaRatio(x, d), math.Log1p(d/x) + 0.5*d/x/(x+d) + (after - before)
	case d <= mostFactors && d == math.Floor(d):
		product, derivative := risingProduct(x, d)
		return Log(product), derivative / product
	}
	after, afterSlope := LogGammaAndDigamma(x + d)
	before, beforeSlope := LogGammaAndDigamma(x)
	return after - before, afterSlope - beforeSlope
}

// risingProduct is x(x+1)…(x+n−1) and its derivative.
func risingProduct(x, n float64) (product, derivative float64) {
	product = 1
	for k := 0.0; k < n; k++ {
		product, derivative = product*(x+k), derivative*(x+k)+product
	}
	return product, derivative
}
