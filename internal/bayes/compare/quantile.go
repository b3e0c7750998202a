package compare

import (
	"math"

	"bayesd/internal/bayes/special"
)

// scoreNoise is a miss in the normal score that is no more than rounding.
const scoreNoise = 1e-15

// findScore returns the x > 0 at which a distribution has the tails that a standard normal
// has at z. That score is nearly linear in x for a difference, where bend is 1, and in
// log x for a ratio, where it is 0; so two or three cuts are usually enough.
func findScore(z, start, bend float64, cutAt func(x float64) cut) float64 {
	return special.FindRoot(start, func(x float64) special.Residual {
		c := cutAt(x)
		score := special.NormalInverse(c.lower, c.upper)
		if math.Abs(score-z) < scoreNoise {
			return special.Residual{}
		}
		return special.Residual{Value: score - z, Slope: x * c.density * math.Exp(score*score/2+special.LogSqrt2Pi), Bend: bend}
	})
}
