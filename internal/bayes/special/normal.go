package special

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// NormalTails returns P(Z ≤ z) and P(Z > z) for a standard normal Z.
func NormalTails(z float64) (lower, upper float64) {
	far := 0.5 * math.Erfc(math.Abs(z)/math.Sqrt2)
	if z < 0 {
		return far, 1 - far
	}
	return 1 - far, far
}

// NormalInverse is the z at which NormalTails returns lower and upper.
func NormalInverse(lower, upper float64) float64 {
	switch {
	case !(lower >= 0 && upper >= 0 && min(lower, upper) <= 1):
		return math.NaN()
	case lower <= upper:
		return mathext.NormalQuantile(lower)
	}
	return -mathext.NormalQuantile(upper)
}

// LogNormalTail returns log Φ(x) and its derivative φ(x)/Φ(x), for any x.
func LogNormalTail(x float64) (value, slope float64) {
	const fractionBelow, fractionDepth = -10, 14 // at which the fraction is good to 1e-16
	logDensity := -0.5*x*x - LogSqrt2Pi
	if x < fractionBelow {
		// Laplace's continued fraction, φ(t)/Φ(−t) = t + 1/(t + 2/(t + …)), cannot underflow.
		slope = -x
		for n := float64(fractionDepth); n > 0; n-- {
			slope = n/slope - x
		}
		return logDensity - math.Log(slope), slope
	}
	lower, upper := NormalTails(x)
	slope = math.Exp(logDensity) / lower
	if x > 0 {
		return math.Log1p(-upper), slope
	}
	return math.Log(lower), slope
}
