package dist

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/formula"
)

// DirichletFamily is the distribution of K shares that add up to 1, with a concentration α for each:
//
//	f(x) = Γ(Σα) ∏ xₖ^(αₖ−1) / Γ(αₖ).
//
// Its coordinates are the logs of each share over the last, whose Jacobian is the product of the shares.
var DirichletFamily = &Family{Joint: &Joint{
	Upper: 1,
	Spare: 1,
	Constrain: func(u, alpha []*formula.Expr) (x []*formula.Expr, logDensity, logJacobian *formula.Expr) {
		scores := append(slices.Clip(u), formula.Number(0))
		logDensity, logJacobian = formula.Number(0), formula.Number(0)
		total := formula.Number(0)
		for k, concentration := range alpha {
			logShare := SoftmaxFamily.LogDensity(formula.Number(float64(k+1)), scores)
			logDensity = logDensity.Add(concentration.Plus(-1).Mul(logShare)).Sub(formula.LogGamma.Of(concentration))
			x, logJacobian, total = append(x, logShare.Exp()), logJacobian.Add(logShare), total.Add(concentration)
		}
		return x, logDensity.Add(formula.LogGamma.Of(total)), logJacobian
	},
	Draw: DrawDirichlet,
}}

// DrawDirichlet normalises gamma variates. Each is made as G(α+1)·U^(1/α) on the log scale, where a tiny α cannot underflow.
func DrawDirichlet(rng *rand.Rand, concentration, x []float64) {
	for k, alpha := range concentration {
		x[k] = math.Log(gammaVariate(rng, alpha+1)) - rng.ExpFloat64()/alpha
	}
	softmax(x)
}
