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
