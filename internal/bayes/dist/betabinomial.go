package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// BetaBinomial is the number of successes in n ≥ 0 trials that share a probability drawn
// from Beta(α, β):
//
//	P(X = k) = C(n, k) B(α+k, β+n−k) / B(α, β).
type BetaBinomial struct {
	Trials, Alpha, Beta float64
}

// Support is the whole numbers from 0 to Trials.
func (d BetaBinomial) Support() Support { return Support{Upper: d.Trials, Discrete: true} }

// LogDensity is log P(X = x).
func (d BetaBinomial) LogDensity(x float64) float64 {
	if d.Support().excludes(x) {
		return math.Inf(-1)
	}
	// Likelihood × prior ÷ posterior is the same at every probability, and at the
	// posterior mean none of the three is needlessly large.
	failures := d.Trials - x
	a, b := d.Alpha+x, d.Beta+failures
	p, q := a/(a+b), b/(a+b)
	return special.LogBinomialTerm(x, failures, p, q) +
		(special.LogBetaKernel(d.Alpha, d.Beta, p, q) - special.LogBetaKernel(a, b, p, q))
}

// Tails returns P(X ≤ x) and P(X > x).
func (d BetaBinomial) Tails(x float64) (lower, upper float64) {
	k := math.Floor(x)
	switch {
	case k < 0:
		return 0, 1
	case k >= d.Trials:
		return 1, 0
	case d.Trials <= mostTrialsSummed:
		return d.summedTails(k)
	}
	// There are at most k successes when the (k+1)th least of n uniform variables
	// exceeds the shared probability.
	return betaOrder(d.mixing(), Beta{Alpha: k + 1, Beta: d.Trials - k})
}

// Quantile inverts the lower tail.
func (d BetaBinomial) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d BetaBinomial) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d BetaBinomial) invert(lower, upper float64) float64 {
	// The search starts from the beta distribution with the mean and variance of X/n.
	shrink := (d.Trials - 1) / (d.Trials + d.Alpha + d.Beta)
	start := d.Trials * Beta{Alpha: shrink * d.Alpha, Beta: shrink * d.Beta}.invert(lower, upper)
	return discreteQuantile(d, lower, upper, start)
}

// Mean is nα/(α+β).
func (d BetaBinomial) Mean() float64 { return d.Trials * d.mixing().Mean() }

// SD is that of the beta times √(n(n+α+β)).
func (d BetaBinomial) SD() float64 {
	return d.mixing().SD() * math.Sqrt(d.Trials) * math.Sqrt(d.Trials+d.Alpha+d.Beta)
}

// Mode is the greatest whole number below (n+1)(α−1)/(α+β−2) when it is interior.
func (d BetaBinomial) Mode() float64 {
	// P(k+1) − P(k) has the sign of (n−k)(α−1) − (k+1)(β−1), which is linear in k.
	n, a, b := d.Trials, d.Alpha-1, d.Beta-1
	switch firstRise, lastRise := n*a-b, a-n*b; {
	case n == 0:
		return 0
	case d.mixing().isFlat() || (firstRise < 0 && lastRise > 0):
		return math.NaN()
	case lastRise > 0:
		return n
	case firstRise <= 0:
		return 0
	}
	return wholeBelow((n + 1) * (a / (a + b)))
}

// Rand draws one value.
func (d BetaBinomial) Rand(rng *rand.Rand) float64 {
	p, q := betaVariate(rng, d.Alpha, d.Beta)
	return binomialVariate(rng, d.Trials, p, q)
}

func (d BetaBinomial) highestDensity(level float64) (lower, upper float64) {
	if d.mixing().isFlat() {
		return equalTailed(d, level)
	}
	return shortestRun(d, level)
}

// mixing is the distribution of the shared probability.
func (d BetaBinomial) mixing() Beta { return Beta{Alpha: d.Alpha, Beta: d.Beta} }

// mostTrialsSummed is about where summing a tail becomes slower than integrating it.
const mostTrialsSummed = 4000

// summedTails sums the smaller tail at k, which is nearly always the one that does not
// hold the mean.
func (d BetaBinomial) summedTails(k float64) (lower, upper float64) {
	if k < d.Mean() {
		lower = d.sumUpTo(k)
		if lower <= 0.5 {
			return lower, 1 - lower
		}
	}
	failures := BetaBinomial{Trials: d.Trials, Alpha: d.Beta, Beta: d.Alpha}
	upper = failures.sumUpTo(d.Trials - k - 1)
	if upper <= 0.5 {
		return 1 - upper, upper
	}
	lower = d.sumUpTo(k)
	return lower, 1 - lower
}

// sumUpTo is P(X ≤ k), by the ratio of neighbouring terms.
func (d BetaBinomial) sumUpTo(k float64) float64 {
	sum, term := 1.0, 1.0
	for j := k; j > 0 && term > 1e-300; j-- { // subnormal arithmetic is slow
		term *= j / (d.Trials - j + 1) * ((d.Trials - j + d.Beta) / (j - 1 + d.Alpha))
		sum += term
	}
	return sum * math.Exp(d.LogDensity(k))
}

// betaBinomialFamily has the parameters n, α/(α+β) and α+β.
var betaBinomialFamily = &Family{
	Discrete: true,
	Bounds:   upToTrials,
	LogDensity: func(k *ir.Expr, p []*ir.Expr) *ir.Expr {
		n, precision := p[0], p[2]
		alpha, beta := betaShapes(p[1], precision)
		logBetaRatio := ir.LogRising.Of(alpha, k).Add(ir.LogRising.Of(beta, n.Sub(k))).Sub(ir.LogRising.Of(precision, n))
		return logBetaRatio.Add(logChoose(n, k))
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		n := p[0]
		alpha, beta := betaShapes(p[1], p[2])
		if upper { // more than x successes are few enough failures
			return logLowerBetaBinomial.Of(n.Sub(countsUpTo(x)), n, beta, alpha)
		}
		return logLowerBetaBinomial.Of(x, n, alpha, beta)
	},
	New: func(p []float64) Distribution {
		return BetaBinomial{Trials: p[0], Alpha: p[1] * p[2], Beta: (1 - p[1]) * p[2]}
	},
}

// logLowerBetaBinomial is log P(X ≤ x) given the constants x and n, and α and β. It underflows
// with the tail itself.
var logLowerBetaBinomial = &ir.Function{Name: "log_beta_binomial_cdf", At: logLowerBetaBinomialAt}

func logLowerBetaBinomialAt(args, slopes []float64, wanted []bool) float64 {
	x, n, a, b := args[0], args[1], args[2], args[3]
	at := func(a, b float64) float64 {
		return special.LogTail(BetaBinomial{Trials: n, Alpha: a, Beta: b}.Tails(x))
	}
	if wanted[2] {
		slopes[2] = shapeSlope(a, func(a float64) float64 { return at(a, b) })
	}
	if wanted[3] {
		slopes[3] = shapeSlope(b, func(b float64) float64 { return at(a, b) })
	}
	return at(a, b)
}

func init() {
	register(Form{
		Name: "BetaBinomial", Aliases: []string{"dbetabinom"}, Family: betaBinomialFamily,
		Arguments: []Argument{trialsArgument, meanShareArgument, precisionArgument},
	})
	register(Form{
		Name: "BetaBinomial", Family: betaBinomialFamily,
		Arguments: append([]Argument{trialsArgument}, byName(Argument{Name: "alpha", Domain: Positive}, Argument{Name: "beta", Domain: Positive})...),
		Convert: func(args []*ir.Expr) []*ir.Expr {
			precision := args[1].Add(args[2])
			return []*ir.Expr{args[0], args[1].Div(precision), precision}
		},
	})
}
