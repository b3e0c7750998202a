package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// ZIPoisson is a count that is 0 with probability π = PZero, and otherwise Poisson with mean λ:
//
//	P(X = k) = π·[k = 0] + (1−π) λᵏ e^(−λ) / k!.
type ZIPoisson struct {
	PZero, Rate float64
}

// Support is the whole numbers from 0.
func (d ZIPoisson) Support() Support { return d.counts().Support() }

// LogDensity is log P(X = x).
func (d ZIPoisson) LogDensity(x float64) float64 {
	if x == 0 {
		return logInflate(d.PZero, 1-d.PZero, -d.Rate)
	}
	return math.Log1p(-d.PZero) + d.counts().LogDensity(x)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d ZIPoisson) Tails(x float64) (lower, upper float64) {
	switch {
	case x < 0:
		return 0, 1
	case x >= math.Inf(1):
		return 1, 0
	}
	lower, upper = d.counts().Tails(x)
	return d.PZero + (1-d.PZero)*lower, (1 - d.PZero) * upper
}

// Quantile inverts the lower tail.
func (d ZIPoisson) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d ZIPoisson) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d ZIPoisson) invert(lower, upper float64) float64 {
	start := cornishFisher(d.Rate, d.counts().SD(), 1, (lower-d.PZero)/(1-d.PZero), upper/(1-d.PZero))
	return discreteQuantile(d, lower, upper, start)
}

// Mean is (1−π)λ.
func (d ZIPoisson) Mean() float64 { return (1 - d.PZero) * d.Rate }

// SD is √((1−π)λ(1 + πλ)).
func (d ZIPoisson) SD() float64 { return math.Sqrt(d.Mean() * (1 + d.PZero*d.Rate)) }

// Mode is NaN where a dip parts the zeros from the Poisson's own peak.
func (d ZIPoisson) Mode() float64 {
	switch {
	case d.LogDensity(0) < d.LogDensity(1):
		return d.counts().Mode()
	case d.LogDensity(1) < d.LogDensity(2):
		return math.NaN()
	}
	return 0
}

// Rand draws one value.
func (d ZIPoisson) Rand(rng *rand.Rand) float64 {
	if rng.Float64() < d.PZero {
		return 0
	}
	return d.counts().Rand(rng)
}

func (d ZIPoisson) counts() Poisson { return Poisson{Rate: d.Rate} }

// logInflate is log(p + q·eᵗ), which for p = 0 does not underflow with eᵗ.
func logInflate(p, q, t float64) float64 {
	if p == 0 {
		return math.Log(q) + t
	}
	return special.Log(p + q*math.Exp(t))
}

var logInflated = &ir.Function{Name: "log_inflated", At: func(args, slopes []float64, _ []bool) float64 {
	p, q, t := args[0], args[1], args[2]
	if p == 0 {
		slopes[0], slopes[1], slopes[2] = min(math.Exp(-t)/q, 1/special.FarTail), 1/q, 1
		return logInflate(p, q, t)
	}
	rest := math.Exp(t)
	sum := p + q*rest
	slopes[0], slopes[1], slopes[2] = 1/sum, rest/sum, q*rest/sum
	return special.Log(sum)
}}

var ziPoissonFamily = &Family{
	Discrete: true,
	Bounds:   fromZero,
	LogDensity: func(k *ir.Expr, p []*ir.Expr) *ir.Expr {
		pZero := p[0]
		pCount := p[0].Complement()
		rate := p[1]
		counted := isPositive.Of(k)
		ifZero := logInflated.Of(pZero, pCount, rate.Neg())
		ifCounted := counted.Mul(pCount.Log()).Add(k.Mul(rate.Log())).Sub(counted.Mul(rate)).Sub(logFactorial(k))
		return counted.Complement().Mul(ifZero).Add(ifCounted)
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		pastZero := isPositive.Of(countsUpTo(x))
		poisson := PoissonFamily.LogTail(x, p[1:], upper)
		if upper {
			return pastZero.Mul(p[0].Complement().Log()).Add(poisson)
		}
		return logInflated.Of(pastZero.Mul(p[0]), p[0].Complement(), poisson)
	},
	New: func(p []float64) Distribution { return ZIPoisson{PZero: p[0], Rate: p[1]} },
}

func init() {
	rate := Argument{Name: "rate", Aliases: []string{"lambda", "mu"}, Domain: NonNegative}
	register(Form{
		Name: "ZIPoisson", Aliases: []string{"dzipois", "ZeroInflatedPoisson"}, Family: ziPoissonFamily,
		Arguments: []Argument{{Name: "p_zero", Aliases: []string{"p"}, Domain: Probability}, rate},
	})
	register(Form{ // as in PyMC, where psi is the share of the rows that are counted
		Name: "ZIPoisson", Aliases: []string{"ZeroInflatedPoisson"}, Family: ziPoissonFamily,
		Arguments: append(byName(Argument{Name: "psi", Domain: Probability}), rate),
		Convert:   func(args []*ir.Expr) []*ir.Expr { return []*ir.Expr{args[0].Complement(), args[1]} },
	})
}
