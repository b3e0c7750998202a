package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// LogNormal is the distribution of eʸ for a normal Y with mean μ and standard deviation σ.
type LogNormal struct {
	Mu, Sigma float64
}

// Support is the positive half-line.
func (d LogNormal) Support() Support { return Support{Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d LogNormal) LogDensity(x float64) float64 {
	if x == 0 || d.Support().excludes(x) {
		return math.Inf(-1)
	}
	y := special.Log(x)
	return Normal(d).LogDensity(y) - y
}

// Tails returns P(X ≤ x) and P(X > x).
func (d LogNormal) Tails(x float64) (lower, upper float64) {
	return Normal(d).Tails(special.Log(max(x, 0)))
}

// Quantile inverts the lower tail.
func (d LogNormal) Quantile(p float64) float64 { return math.Exp(Normal(d).Quantile(p)) }

// UpperQuantile inverts the upper tail.
func (d LogNormal) UpperQuantile(q float64) float64 { return math.Exp(Normal(d).UpperQuantile(q)) }

// Mean is exp(μ + σ²/2).
func (d LogNormal) Mean() float64 { return math.Exp(d.Mu + d.Sigma*d.Sigma/2) }

// SD is the mean times √(exp(σ²) − 1).
func (d LogNormal) SD() float64 { return d.Mean() * math.Sqrt(math.Expm1(d.Sigma*d.Sigma)) }

// Mode is exp(μ − σ²).
func (d LogNormal) Mode() float64 { return math.Exp(d.Mu - d.Sigma*d.Sigma) }

// Rand draws one value.
func (d LogNormal) Rand(rng *rand.Rand) float64 { return math.Exp(Normal(d).Rand(rng)) }

func (d LogNormal) highestDensity(level float64) (lower, upper float64) {
	least, greatest := unimodalInterval(unimodalLogNormal{sigma: d.Sigma}, level)
	return math.Exp(d.Mu + d.Sigma*math.Log(least)), math.Exp(d.Mu + d.Sigma*math.Log(greatest))
}

// unimodalLogNormal is the density as a function of v = exp((log x − μ)/σ). Its log is a parabola
// in log v, with its peak at −σ.
type unimodalLogNormal struct {
	sigma float64
}

func (h unimodalLogNormal) guess(root float64) float64 { return math.Exp(root - h.sigma) }

func (h unimodalLogNormal) depth(v float64) (depth, slope, curvature float64) {
	root := math.Log(v) + h.sigma
	return root * root / 2, root, 1
}

func (h unimodalLogNormal) tails(v float64) (lower, upper, slope, curvatureRatio float64) {
	z := math.Log(v)
	lower, upper = special.NormalTails(z)
	return lower, upper, math.Exp(Normal{Sigma: 1}.LogDensity(z)), -z
}

// LogNormalFamily has the parameters μ and σ of the log.
var LogNormalFamily = &Family{
	Bounds: fromZero,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		y := x.Log()
		return normalLogDensity(y, p).Sub(y)
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logTailOfPositive(x, p[0], upper, func(offset *ir.Expr) *ir.Expr {
			return ir.LogPhi.Of(mirror(offset.Div(p[1]), upper))
		})
	},
	LocationScale: locationAndScale,
	Standard:      standardNormal,
	New:           func(p []float64) Distribution { return LogNormal{Mu: p[0], Sigma: p[1]} },
}

func init() {
	registerInEachScale(Form{
		Name: "LogNormal", Aliases: []string{"dlnorm"}, Family: LogNormalFamily,
		Arguments: []Argument{
			{Name: "meanlog", Aliases: []string{"mu"}},
			{Name: "sdlog", Aliases: []string{"sigma"}, Domain: Positive, IsSD: true},
		},
	})
}
