package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// NegativeBinomial is a Poisson count whose rate is gamma with shape r = Size and
// mean μ = Mu ≥ 0:
//
//	P(X = k) = Γ(r+k) / (Γ(r) k!) · pʳ (1−p)ᵏ,  p = r/(r+μ).
type NegativeBinomial struct {
	Size, Mu float64
}

// Support is the whole numbers from 0.
func (d NegativeBinomial) Support() Support { return Support{Upper: math.Inf(1), Discrete: true} }

// LogDensity is log P(X = x).
func (d NegativeBinomial) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	p, q := d.probabilities()
	deviance := special.BinomialDeviance(d.Size, x, p, q, p*(d.Mu-x))
	return special.LogBinomialPeak(d.Size, x) - deviance - math.Log1p(x/d.Size)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d NegativeBinomial) Tails(x float64) (lower, upper float64) {
	switch {
	case x < 0:
		return 0, 1
	case x >= math.Inf(1):
		return 1, 0
	}
	p, q := d.probabilities()
	lower, upper, kernel := special.BetaTailsAndKernel(d.Size, math.Floor(x)+1, p, q)
	lostLogOdds := special.BinomialGap(d.Size, d.Mu, p, q) / (d.Mu * p)
	return nudgeTails(lower, upper, kernel*lostLogOdds)
}

// Quantile inverts the lower tail.
func (d NegativeBinomial) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d NegativeBinomial) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d NegativeBinomial) invert(lower, upper float64) float64 {
	// The search starts from the gamma distribution with the same mean and variance.
	p, _ := d.probabilities()
	start := Gamma{Shape: d.Mu * p, Rate: p}.invert(lower, upper)
	return discreteQuantile(d, lower, upper, start)
}

// Mean is μ.
func (d NegativeBinomial) Mean() float64 { return d.Mu }

// SD is √(μ + μ²/r).
func (d NegativeBinomial) SD() float64 { return math.Sqrt(d.Mu) * math.Sqrt(1+d.Mu/d.Size) }

// Mode is the greatest whole number below μ(r−1)/r, or 0.
func (d NegativeBinomial) Mode() float64 { return wholeBelow(d.Mu * ((d.Size - 1) / d.Size)) }

// Rand draws one value.
func (d NegativeBinomial) Rand(rng *rand.Rand) float64 {
	return poissonVariate(rng, d.Mu*(gammaVariate(rng, d.Size)/d.Size))
}

// probabilities returns p and 1−p.
func (d NegativeBinomial) probabilities() (p, q float64) {
	return d.Size / (d.Size + d.Mu), d.Mu / (d.Size + d.Mu)
}

// gammaPoissonFamily has the parameters μ and r, in that order.
var gammaPoissonFamily = &Family{
	Discrete: true,
	Bounds:   fromZero,
	LogDensity: func(k *ir.Expr, p []*ir.Expr) *ir.Expr {
		mean, size := p[0], p[1]
		logMean, logSize := mean.Log(), size.Log()
		// This is log(1 + μ/r), whose digits r magnifies. Under a log link μ is never needed.
		logBase := ir.Log1p.Of(mean.Div(size))
		if mean.Unary == ir.Exp {
			logBase = ir.Softplus.Of(logMean.Sub(logSize))
		}
		logWays := ir.LogRising.Of(size, k).Sub(logFactorial(k))
		return logWays.Add(k.Mul(logMean)).Sub(k.Mul(logSize)).Sub(k.Add(size).Mul(logBase))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		mean, size := p[0], p[1]
		return logBetaTail(size, countsUpTo(x), size, mean, upper)
	},
	New: func(p []float64) Distribution { return NegativeBinomial{Mu: p[0], Size: p[1]} },
}

func init() {
	byMean := []Argument{
		{Name: "mean", Aliases: []string{"mu", "lambda"}, Domain: NonNegative},
		{Name: "phi", Aliases: []string{"size"}, Domain: Positive},
	}
	register(Form{Name: "GammaPoisson", Aliases: []string{"dgampois", "neg_binomial_2"}, Arguments: byMean, Family: gammaPoissonFamily})
	register(Form{ // as in rethinking's quap, with a variance of mean × (1 + scale)
		Name: "GammaPoisson", Aliases: []string{"dgampois"}, Family: gammaPoissonFamily,
		Arguments: append(byMean[:1:1], byName(Argument{Name: "scale", Domain: Positive})...),
		Convert: func(args []*ir.Expr) []*ir.Expr {
			mean, scale := args[0], args[1]
			if mean.IsConstant() { // at a mean of 0 any size gives only zeros, but a size of 0 gives NaN
				return []*ir.Expr{mean, mean.Add(isZero.Of(mean)).Div(scale)}
			}
			return []*ir.Expr{mean, mean.Div(scale)}
		},
	})

	// Tools disagree on what the two arguments of this name mean.
	named := func(arguments []Argument, convert func(args []*ir.Expr) []*ir.Expr) {
		register(Form{
			Name: "NegBinomial", Aliases: []string{"NegativeBinomial", "dnbinom"},
			Arguments: byName(arguments...), Family: gammaPoissonFamily, Convert: convert,
		})
	}
	named(byMean, nil)
	named([]Argument{{Name: "size", Domain: Positive}, {Name: "prob", Domain: Probability}}, func(args []*ir.Expr) []*ir.Expr {
		size, prob := args[0], args[1]
		return []*ir.Expr{size.Mul(prob.Complement()).Div(prob), size}
	})
	named([]Argument{{Name: "shape", Domain: Positive}, {Name: "rate", Domain: Positive}}, func(args []*ir.Expr) []*ir.Expr {
		shape, rate := args[0], args[1]
		return []*ir.Expr{shape.Div(rate), shape}
	})
}
