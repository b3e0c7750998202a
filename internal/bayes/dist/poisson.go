package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Poisson is the Poisson distribution with mean λ ≥ 0:
//
//	P(X = k) = λᵏ e^(−λ) / k!.
type Poisson struct {
	Rate float64
}

// Support is the whole numbers from 0.
func (d Poisson) Support() Support { return Support{Upper: math.Inf(1), Discrete: true} }

// LogDensity is log P(X = x).
func (d Poisson) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return special.LogPoissonTerm(x, d.Rate)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Poisson) Tails(x float64) (lower, upper float64) {
	switch {
	case x < 0:
		return 0, 1
	case x >= math.Inf(1):
		return 1, 0
	}
	upper, lower = special.GammaTails(math.Floor(x)+1, d.Rate)
	return lower, upper
}

// Quantile inverts the lower tail.
func (d Poisson) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Poisson) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Poisson) invert(lower, upper float64) float64 {
	return discreteQuantile(d, lower, upper, cornishFisher(d.Rate, d.SD(), 1, lower, upper))
}

// Mean is λ.
func (d Poisson) Mean() float64 { return d.Rate }

// SD is √λ.
func (d Poisson) SD() float64 { return math.Sqrt(d.Rate) }

// Mode is the greatest whole number below λ, or 0.
func (d Poisson) Mode() float64 { return max(math.Ceil(d.Rate)-1, 0) }

// Rand draws one value.
func (d Poisson) Rand(rng *rand.Rand) float64 { return poissonVariate(rng, d.Rate) }

// PoissonFamily has the one parameter λ.
var PoissonFamily = &Family{
	Discrete: true,
	Bounds:   fromZero,
	LogDensity: func(k *ir.Expr, p []*ir.Expr) *ir.Expr {
		return k.Mul(p[0].Log()).Sub(p[0]).Sub(logFactorial(k))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logGammaTail(countsUpTo(x), p[0], !upper)
	},
	New: func(p []float64) Distribution { return Poisson{Rate: p[0]} },
}

func init() {
	register(Form{Name: "Poisson", Aliases: []string{"dpois"}, Arguments: []Argument{countRateArgument}, Family: PoissonFamily})
}
