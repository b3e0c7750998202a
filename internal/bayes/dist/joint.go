package dist

import (
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
)

// Joint is a distribution of several numbers that constrain one another.
type Joint struct {
	// Lower and Upper bound each of the numbers.
	Lower, Upper float64
	// Spare is how many fewer coordinates there are than numbers.
	Spare int
	// Constrain maps unbounded coordinates u to the numbers x. It gives their log density, and the log of the map's Jacobian.
	Constrain func(u, p []*ir.Expr) (x []*ir.Expr, logDensity, logJacobian *ir.Expr)
	// Draw fills x.
	Draw func(rng *rand.Rand, p, x []float64)
}
