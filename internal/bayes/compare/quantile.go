package compare

import (
	"math"

	"bayesd/internal/bayes/special"
)

// scoreNoise is a miss in the normal score that is no more than rounding.
const scoreNoise = 1e-15

// findScore returns the x > 0 at which a distribution has the tails that a standard normal
// has at z. That score is nearly linear in x for a difference, where curvatureRatio is 1, and in
// log x for a ratio, where it is 0; so two or three evaluations are usually enough.
func findScore(z, start, curvatureRatio float64, evaluate func(x float64) evaluation) float64 {
	return special.FindRoot(start, func(x float64) special.Residual {
		c := evaluate(x)
		score := special.NormalInverse(c.lower, c.upper)
		if math.Abs(score-z) < scoreNoise {
			return special.Residual{}
		}
		slope := x * c.density * math.Exp(score*score/2+special.LogSqrt2Pi)
		return special.Residual{Value: score - z, Slope: slope, Bend: curvatureRatio}
	})
}
