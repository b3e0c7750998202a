package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Logistic is the distribution with location μ and scale s whose log odds are linear:
//
//	P(X ≤ x) = 1 / (1 + exp(−(x−μ)/s)).
type Logistic struct {
	Location, Scale float64
}

// Support is the whole line.
func (d Logistic) Support() Support { return Support{Lower: math.Inf(-1), Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Logistic) LogDensity(x float64) float64 {
	z := math.Abs(x-d.Location) / d.Scale
	return -z - 2*math.Log1p(math.Exp(-z)) - math.Log(d.Scale)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Logistic) Tails(x float64) (lower, upper float64) {
	return special.FromOdds(math.Exp((x - d.Location) / d.Scale))
}

// Quantile inverts the lower tail.
func (d Logistic) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Logistic) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Logistic) invert(lower, upper float64) float64 {
	return d.Location + d.Scale*(special.Log(lower)-special.Log(upper))
}

// Mean is μ.
func (d Logistic) Mean() float64 { return d.Location }

// SD is sπ/√3.
func (d Logistic) SD() float64 { return d.Scale * math.Pi / math.Sqrt(3) }

// Mode is μ.
func (d Logistic) Mode() float64 { return d.Location }

// Rand draws one value: a ratio of two exponential variables has the odds of a uniform one.
func (d Logistic) Rand(rng *rand.Rand) float64 { return d.invert(rng.ExpFloat64(), rng.ExpFloat64()) }

func (d Logistic) highestDensity(level float64) (lower, upper float64) {
	return equalTailed(d, level)
}

var logisticFamily = &Family{
	IsSymmetric: true,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		return standardLogistic(standardise(x, p), p).Sub(p[1].Log())
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return ir.Softplus.Of(mirror(standardise(x, p), !upper)).Neg()
	},
	LocationScale: locationAndScale,
	Standard:      standardLogistic,
	New:           func(p []float64) Distribution { return Logistic{Location: p[0], Scale: p[1]} },
}

func standardLogistic(z *ir.Expr, _ []*ir.Expr) *ir.Expr {
	return z.Add(ir.Softplus.Of(z).Scale(-2))
}

func init() {
	register(Form{Name: "Logistic", Aliases: []string{"dlogis"}, Arguments: []Argument{locationArgument, scaleArgument}, Family: logisticFamily})
}
