package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
)

// LKJFamily is the distribution of a K × K correlation matrix R with density proportional to det(R)^(η−1)
// (Lewandowski, Kurowicka and Joe 2009). Its numbers are those above the diagonal, row by row.
//
// Its coordinates are the log odds of (1 + z)/2, for the partial correlations z of a C-vine. Those are independent:
// in row i, from 1, (1 + z)/2 is Beta(b, b) with b = η + (K − 1 − i)/2. And det R = ∏(1 − z²).
var LKJFamily = &Family{Joint: &Joint{
	Lower: -1,
	Upper: 1,
	Constrain: func(u, p []*ir.Expr) (x []*ir.Expr, logDensity, logJacobian *ir.Expr) {
		size := matrixSize(len(u))
		partials := make([]*ir.Expr, len(u))
		logDensity, logJacobian = ir.Number(0), ir.Number(0)
		for n, pair := range Pairs(size) {
			share := ir.InvLogit.Of(u[n])
			excess := float64(size-2-pair[0]) / 2
			logSpread := share.Log().Add(share.Complement().Log()) // log((1 − z²)/4)
			shape := p[0].Plus(excess)
			// The beta's density is split between the two, as ∏(1 − z²)^excess is the Jacobian from z to R.
			logRest := logSpread.Plus(2 * math.Ln2).Scale(excess).Plus(math.Ln2)
			partials[n] = share.Scale(2).Plus(-1)
			logDensity = logDensity.Add(BetaFamily.LogDensity(share, []*ir.Expr{shape, shape})).Sub(logRest)
			logJacobian = logJacobian.Add(logSpread).Add(logRest)
		}
		return correlations(partials), logDensity, logJacobian
	},
	Draw: func(rng *rand.Rand, p, x []float64) {
		size := matrixSize(len(x))
		partials := make([]*ir.Expr, len(x))
		for n, pair := range Pairs(size) {
			shape := p[0] + float64(size-2-pair[0])/2
			partials[n] = ir.Number(2*Beta{shape, shape}.Rand(rng) - 1)
		}
		for n, r := range correlations(partials) {
			x[n] = r.Values[0]
		}
	},
}}

// Pairs lists the places above the diagonal of a square matrix, from 0, row by row.
func Pairs(size int) (pairs [][2]int) {
	for i := range size {
		for j := i + 1; j < size; j++ {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	return pairs
}

func matrixSize(pairs int) int { return int(math.Sqrt(float64(2*pairs))) + 1 }

// correlations takes the conditioning off partial correlations, one variable at a time:
// r(i,j | <k) = r(i,j | ≤k) √((1 − z_ki²)(1 − z_kj²)) + z_ki z_kj.
func correlations(partials []*ir.Expr) []*ir.Expr {
	pairs := Pairs(matrixSize(len(partials)))
	z := map[[2]int]*ir.Expr{}
	for n, pair := range pairs {
		z[pair] = partials[n]
	}
	all := make([]*ir.Expr, len(pairs))
	for n, pair := range pairs {
		all[n] = partials[n]
		for k := pair[0] - 1; k >= 0; k-- {
			a, b := z[[2]int{k, pair[0]}], z[[2]int{k, pair[1]}]
			all[n] = all[n].Mul(ir.Sqrt.Of(a.Square().Complement().Mul(b.Square().Complement()))).Add(a.Mul(b))
		}
	}
	return all
}

func init() {
	register(Form{
		Name: "LKJcorr", Aliases: []string{"dlkjcorr", "LKJ"}, Family: LKJFamily,
		Arguments: []Argument{{Name: "eta", Domain: Positive}},
	})
}
