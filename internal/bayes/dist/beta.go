package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Beta is the beta distribution with shapes α and β:
//
//	f(x) = x^(α−1) (1−x)^(β−1) / B(α, β),  0 ≤ x ≤ 1.
type Beta struct {
	Alpha, Beta float64
}

// Support is the unit interval.
func (d Beta) Support() Support { return Support{Upper: 1} }

// LogDensity is the log density at x.
func (d Beta) LogDensity(x float64) float64 {
	switch {
	case d.Support().excludes(x):
		return math.Inf(-1)
	case x == 0:
		return logDensityAtEdge(d.Alpha, d.Beta)
	case x == 1:
		return logDensityAtEdge(d.Beta, d.Alpha)
	}
	return special.LogBetaKernel(d.Alpha, d.Beta, x, 1-x) - special.Log(x*(1-x))
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Beta) Tails(x float64) (lower, upper float64) {
	return special.BetaTails(d.Alpha, d.Beta, x, 1-x)
}

// Quantile inverts the lower tail.
func (d Beta) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Beta) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Beta) invert(lower, upper float64) float64 {
	x, _ := special.BetaInverse(d.Alpha, d.Beta, lower, upper)
	return x
}

// Mean is α/(α+β).
func (d Beta) Mean() float64 { return d.Alpha / (d.Alpha + d.Beta) }

// SD is √(αβ/(α+β+1)) / (α+β).
func (d Beta) SD() float64 {
	n := d.Alpha + d.Beta
	return math.Sqrt(d.Alpha/n) * math.Sqrt(d.Beta/n) / math.Sqrt(n+1)
}

// Mode is (α−1)/(α+β−2) when both shapes exceed 1.
func (d Beta) Mode() float64 {
	switch a, b := d.Alpha-1, d.Beta-1; {
	case a > 0 && b > 0:
		return a / (a + b)
	case d.isFlat() || (a < 0 && b < 0):
		return math.NaN()
	case a < b:
		return 0
	}
	return 1
}

// Rand draws one value.
func (d Beta) Rand(rng *rand.Rand) float64 {
	x, _ := betaVariate(rng, d.Alpha, d.Beta)
	return x
}

func (d Beta) isFlat() bool { return d.Alpha == 1 && d.Beta == 1 }

func (d Beta) highestDensity(level float64) (lower, upper float64) {
	switch mode := d.Mode(); {
	case d.Alpha > 1 && d.Beta > 1:
		least, greatest := unimodalInterval(unimodalBeta(d), level)
		lower, _ = special.FromOdds(least)
		upper, _ = special.FromOdds(greatest)
		return lower, upper
	case d.isFlat():
		return equalTailed(d, level)
	case mode == 0:
		return 0, d.Quantile(level)
	case mode == 1:
		return d.UpperQuantile(level), 1
	}
	return math.NaN(), math.NaN()
}

// unimodalBeta is a beta density with both shapes above 1, as a function of the odds.
type unimodalBeta Beta

// guess treats the odds as a ratio of two gamma variables that share the depth.
func (h unimodalBeta) guess(root float64) float64 {
	a, b := h.Alpha-1, h.Beta-1
	return unimodalGamma{power: a}.guess(root*math.Sqrt(b/(a+b))) / unimodalGamma{power: b}.guess(-root*math.Sqrt(a/(a+b)))
}

func (h unimodalBeta) depth(odds float64) (depth, slope, curvature float64) {
	a, b := h.Alpha-1, h.Beta-1
	x, y := special.FromOdds(odds)
	gap := special.BinomialGap(a, b, x, y)
	return special.BinomialDeviance(a, b, x, y, gap), -gap, (a + b) * x * y
}

func (h unimodalBeta) tails(odds float64) (lower, upper, slope, curvatureRatio float64) {
	x, y := special.FromOdds(odds)
	lower, upper, slope = special.BetaTailsAndKernel(h.Alpha, h.Beta, x, y)
	return lower, upper, slope, h.Alpha*y - h.Beta*x
}

// BetaFamily has the parameters α and β.
var BetaFamily = &Family{
	Bounds: func([]*ir.Expr) (lower, upper *ir.Expr) { return ir.Number(0), ir.Number(1) },
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		a, b := p[0], p[1]
		logBeta := ir.LogGamma.Of(a).Add(ir.LogGamma.Of(b)).Sub(ir.LogGamma.Of(a.Add(b)))
		return a.Plus(-1).Mul(x.Log()).Add(b.Plus(-1).Mul(x.Complement().Log())).Sub(logBeta)
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logBetaTail(p[0], p[1], x, x.Complement(), upper)
	},
	LocationScale: func(p []*ir.Expr) (location, scale *ir.Expr) {
		return p[0].Log().Sub(p[1].Log()), ir.Sqrt.Of(p[0].Reciprocal().Add(p[1].Reciprocal()))
	},
	New: func(p []float64) Distribution { return Beta{Alpha: p[0], Beta: p[1]} },
}

// betaShapes is α and β, given their sum and α's share of it.
func betaShapes(mean, precision *ir.Expr) (alpha, beta *ir.Expr) {
	return mean.Mul(precision), mean.Complement().Mul(precision)
}

func init() {
	register(Form{
		Name: "Beta", Aliases: []string{"dbeta"}, Family: BetaFamily,
		Arguments: []Argument{
			{Name: "alpha", Aliases: []string{"shape1", "a"}, Domain: Positive},
			{Name: "beta", Aliases: []string{"shape2", "b"}, Domain: Positive},
		},
	})
	register(Form{
		Name: "Beta2", Aliases: []string{"dbeta2", "beta_proportion"}, Family: BetaFamily,
		Arguments: []Argument{meanShareArgument, precisionArgument},
		Convert: func(args []*ir.Expr) []*ir.Expr {
			alpha, beta := betaShapes(args[0], args[1])
			return []*ir.Expr{alpha, beta}
		},
	})
}
