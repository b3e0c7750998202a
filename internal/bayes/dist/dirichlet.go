package dist

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/ir"
)

// DirichletFamily is the distribution of K shares that add up to 1, with a concentration α for each:
//
//	f(x) = Γ(Σα) ∏ xₖ^(αₖ−1) / Γ(αₖ).
//
// Its coordinates are the logs of each share over the last, whose Jacobian is the product of the shares.
var DirichletFamily = &Family{Joint: &Joint{
	Upper: 1,
	Spare: 1,
	Constrain: func(u, alpha []*ir.Expr) (x []*ir.Expr, logDensity, logJacobian *ir.Expr) {
		scores := append(slices.Clip(u), ir.Number(0))
		logDensity, logJacobian = ir.Number(0), ir.Number(0)
		total := ir.Number(0)
		for k, concentration := range alpha {
			logShare := SoftmaxFamily.LogDensity(ir.Number(float64(k+1)), scores)
			logDensity = logDensity.Add(concentration.Plus(-1).Mul(logShare)).Sub(ir.LogGamma.Of(concentration))
			x = append(x, logShare.Exp())
			logJacobian = logJacobian.Add(logShare)
			total = total.Add(concentration)
		}
		return x, logDensity.Add(ir.LogGamma.Of(total)), logJacobian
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

func init() {
	register(Form{
		Name: "Dirichlet", Aliases: []string{"ddirichlet"}, Family: DirichletFamily,
		Arguments: []Argument{{Name: "concentration", Kind: List, Domain: Positive}},
	})
}
