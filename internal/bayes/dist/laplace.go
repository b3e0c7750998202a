package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Laplace is the double exponential distribution with location μ and scale b:
//
//	f(x) = exp(−|x−μ|/b) / 2b.
type Laplace struct {
	Location, Scale float64
}

// Support is the whole line.
func (d Laplace) Support() Support { return Support{Lower: math.Inf(-1), Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Laplace) LogDensity(x float64) float64 {
	return -math.Abs(x-d.Location)/d.Scale - math.Log(2*d.Scale)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Laplace) Tails(x float64) (lower, upper float64) {
	far := math.Exp(-math.Abs(x-d.Location)/d.Scale) / 2
	if x < d.Location {
		return far, 1 - far
	}
	return 1 - far, far
}

// Quantile inverts the lower tail.
func (d Laplace) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Laplace) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Laplace) invert(lower, upper float64) float64 {
	return d.Location + math.Copysign(d.Scale*special.Log(2*min(lower, upper)), lower-upper)
}

// Mean is μ.
func (d Laplace) Mean() float64 { return d.Location }

// SD is b√2.
func (d Laplace) SD() float64 { return d.Scale * math.Sqrt2 }

// Mode is μ.
func (d Laplace) Mode() float64 { return d.Location }

// Rand draws one value.
func (d Laplace) Rand(rng *rand.Rand) float64 {
	return d.Location + d.Scale*(rng.ExpFloat64()-rng.ExpFloat64())
}

func (d Laplace) highestDensity(level float64) (lower, upper float64) {
	return equalTailed(d, level)
}

var laplaceFamily = &Family{
	IsSymmetric: true,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		return ir.Abs.Of(x.Sub(p[0])).Div(p[1]).Neg().Sub(p[1].Log()).Plus(-math.Ln2)
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return logLowerLaplace.Of(mirror(standardise(x, p), upper))
	},
	LocationScale: locationAndScale,
	Standard: func(z *ir.Expr, _ []*ir.Expr) *ir.Expr {
		return ir.Abs.Of(z).Neg().Plus(-math.Ln2)
	},
	New: func(p []float64) Distribution { return Laplace{Location: p[0], Scale: p[1]} },
}

var logLowerLaplace = &ir.Unary{Name: "log_laplace_cdf", At: func(z float64) (float64, float64) {
	if z <= 0 {
		return z - math.Ln2, 1
	}
	far := math.Exp(-z) / 2
	return math.Log1p(-far), far / (1 - far)
}}

func init() {
	register(Form{
		Name: "Laplace", Aliases: []string{"dlaplace", "double_exponential"},
		Arguments: []Argument{locationArgument, scaleArgument}, Family: laplaceFamily,
	})
}
