package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Binomial is the number of successes in n trials, each with probability p:
//
//	P(X = k) = C(n, k) pᵏ (1−p)ⁿ⁻ᵏ.
type Binomial struct {
	Trials, Prob float64
}

// Support is the whole numbers from 0 to Trials.
func (d Binomial) Support() Support { return Support{Upper: d.Trials, Discrete: true} }

// LogDensity is log P(X = x).
func (d Binomial) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	return special.LogBinomialTerm(x, d.Trials-x, d.Prob, 1-d.Prob)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Binomial) Tails(x float64) (lower, upper float64) {
	switch {
	case x < 0:
		return 0, 1
	case x >= d.Trials:
		return 1, 0
	}
	k := math.Floor(x)
	upper, lower = special.BetaTails(k+1, d.Trials-k, d.Prob, 1-d.Prob)
	return lower, upper
}

// Quantile inverts the lower tail.
func (d Binomial) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Binomial) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Binomial) invert(lower, upper float64) float64 {
	return discreteQuantile(d, lower, upper, cornishFisher(d.Mean(), d.SD(), 1-2*d.Prob, lower, upper))
}

// Mean is np.
func (d Binomial) Mean() float64 { return d.Trials * d.Prob }

// SD is √(np(1−p)).
func (d Binomial) SD() float64 { return math.Sqrt(d.Mean() * (1 - d.Prob)) }

// Mode is the greatest whole number below (n+1)p, or 0.
func (d Binomial) Mode() float64 { return wholeBelow((d.Trials + 1) * d.Prob) }

// Rand draws one value.
func (d Binomial) Rand(rng *rand.Rand) float64 {
	if d.Trials != 1 || !(d.Prob >= 0 && d.Prob <= 1) {
		return binomialVariate(rng, d.Trials, d.Prob, 1-d.Prob)
	}
	// This is faster, and with the same random number a greater probability never turns a success into a failure.
	if rng.Float64() < d.Prob {
		return 1
	}
	return 0
}

// BinomialFamily has the parameters n and p.
var BinomialFamily = &Family{
	Discrete: true,
	Bounds:   upToTrials,
	LogDensity: func(k *ir.Expr, p []*ir.Expr) *ir.Expr {
		n, prob := p[0], p[1]
		return k.Mul(prob.Log()).Add(n.Sub(k).Mul(prob.Complement().Log())).Add(logChoose(n, k))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		rank := countsUpTo(x)
		return logBetaTail(rank, p[0].Plus(1).Sub(rank), p[1], p[1].Complement(), !upper)
	},
	New: func(p []float64) Distribution { return Binomial{Trials: p[0], Prob: p[1]} },
}

func init() {
	prob := Argument{Name: "p", Aliases: []string{"prob", "theta"}, Domain: Probability}
	register(Form{Name: "Binomial", Aliases: []string{"dbinom"}, Arguments: []Argument{trialsArgument, prob}, Family: BinomialFamily})
	register(Form{Name: "Bernoulli", Aliases: []string{"dbern"}, Arguments: []Argument{prob}, Family: BinomialFamily, Convert: prepend(1)})
}
