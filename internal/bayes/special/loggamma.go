package special

import "math"

// LogSqrt2Pi is log √(2π).
const LogSqrt2Pi = 0.918938533204672741780329736405617639861

// stirlingFrom is where Stirling's series, cut after stirlingSeries, reaches 1e-17.
const stirlingFrom = 10

// stirlingSeries holds B₂ₙ / (2n(2n−1)), the coefficient of x^(1−2n), last term first.
var stirlingSeries = [...]float64{
	-3617.0 / 122400, 1.0 / 156, -691.0 / 360360, 1.0 / 1188,
	-1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12,
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// StirlingError is log Γ(x+1) − log(√(2πx) (x/e)ˣ), for x > 0.
func StirlingError(x float64) float64 {
	if x < stirlingFrom {
		return logGamma(x+1) - (x+0.5)*math.Log(x) + x - LogSqrt2Pi
	}
	value, _ := stirlingErrorAndSlope(x)
	return value
}

// stirlingErrorAndSlope is StirlingError and its derivative, for x ≥ stirlingFrom.
func stirlingErrorAndSlope(x float64) (value, slope float64) {
	u := 1 / x
	w := u * u
	sum, derivative := 0.0, 0.0 // a polynomial in w, and its derivative
	for _, c := range &stirlingSeries {
		sum, derivative = sum*w+c, derivative*w+sum
	}
	return sum * u, -w * (sum + 2*w*derivative)
}

// stirlingErrorChange is StirlingError(x+d) − StirlingError(x) for x ≥ stirlingFrom.
// Horner's rule carries the divided difference along, so a tiny d keeps its digits.
func stirlingErrorChange(x, d float64) float64 {
	u, v := 1/x, 1/(x+d)
	sum, divided := 0.0, 0.0
	for _, c := range &stirlingSeries {
		divided = divided*(v*v) + sum
		sum = sum*(u*u) + c
	}
	return -d * v * u * (sum + v*(u+v)*divided)
}

// LogGammaRatio is log Γ(x+d) − log Γ(x), for x > 0 and x+d > 0. It keeps its digits
// when d is tiny or x is huge, where the difference of two logs would not.
func LogGammaRatio(x, d float64) float64 {
	switch {
	case !(x > 0 && x+d > 0):
		return math.NaN()
	case d < 0:
		return -LogGammaRatio(x+d, -d)
	case x < stirlingFrom && d > x:
		return logGamma(x+d) - logGamma(x)
	}
	// Γ(x+1) = xΓ(x) lifts x into Stirling's range; excess is ∏(1 + d/x) − 1.
	excess := 0.0
	for ; x < stirlingFrom; x++ {
		excess += (1 + excess) * (d / x)
	}
	return (x-0.5)*math.Log1p(d/x) + d*(math.Log(x+d)-1) + stirlingErrorChange(x, d) - math.Log1p(excess)
}

// LogBeta is log(Γ(a)Γ(b)/Γ(a+b)), for positive a and b.
func LogBeta(a, b float64) float64 {
	small, large := min(a, b), max(a, b)
	if small <= 0 {
		return math.NaN()
	}
	return logGamma(small) - LogGammaRatio(large, small)
}
