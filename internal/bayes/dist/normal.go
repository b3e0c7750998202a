package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Normal is the normal distribution with mean μ and standard deviation σ:
//
//	f(x) = exp(−(x−μ)² / 2σ²) / (σ√(2π)).
type Normal struct {
	Mu, Sigma float64
}

// Support is the whole line.
func (d Normal) Support() Support { return Support{Lower: math.Inf(-1), Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d Normal) LogDensity(x float64) float64 {
	z := (x - d.Mu) / d.Sigma
	return -0.5*z*z - math.Log(d.Sigma) - special.LogSqrt2Pi
}

// Tails returns P(X ≤ x) and P(X > x).
func (d Normal) Tails(x float64) (lower, upper float64) {
	return special.NormalTails((x - d.Mu) / d.Sigma)
}

// Quantile inverts the lower tail.
func (d Normal) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d Normal) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d Normal) invert(lower, upper float64) float64 {
	return d.Mu + d.Sigma*special.NormalInverse(lower, upper)
}

// Mean is μ.
func (d Normal) Mean() float64 { return d.Mu }

// SD is σ.
func (d Normal) SD() float64 { return d.Sigma }

// Mode is μ.
func (d Normal) Mode() float64 { return d.Mu }

// Rand draws one value.
func (d Normal) Rand(rng *rand.Rand) float64 { return d.Mu + d.Sigma*rng.NormFloat64() }

func (d Normal) highestDensity(level float64) (lower, upper float64) {
	return equalTailed(d, level)
}

// NormalFamily has the parameters μ and σ.
var NormalFamily = &Family{
	IsSymmetric: true,
	LogDensity:  normalLogDensity,
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		return ir.LogPhi.Of(mirror(standardise(x, p), upper))
	},
	LocationScale: locationAndScale,
	Standard:      standardNormal,
	New:           func(p []float64) Distribution { return Normal{Mu: p[0], Sigma: p[1]} },
}

// normalLogDensity keeps σ outside the square, where a compiler can see a least-squares term.
func normalLogDensity(x *ir.Expr, p []*ir.Expr) *ir.Expr {
	mu, sigma := p[0], p[1]
	return x.Sub(mu).Square().Mul(sigma.Reciprocal().Square().Scale(-0.5)).Sub(sigma.Log()).Plus(-special.LogSqrt2Pi)
}

func standardNormal(z *ir.Expr, _ []*ir.Expr) *ir.Expr {
	return normalLogDensity(z, []*ir.Expr{ir.Number(0), ir.Number(1)})
}

// The scales that may be named in place of a standard deviation.
const (
	Variance  = "variance"
	Precision = "precision"
)

// registerInEachScale takes a form of a location and a standard deviation.
func registerInEachScale(form Form) {
	register(form)
	scaled := func(name string, sd *ir.Unary) {
		other := form
		other.Arguments = []Argument{form.Arguments[0], {Name: name, Domain: Positive, IsNamedOnly: true}}
		other.Convert = func(args []*ir.Expr) []*ir.Expr { return []*ir.Expr{args[0], sd.Of(args[1])} }
		register(other)
	}
	scaled(Variance, ir.Sqrt)
	scaled(Precision, ir.InverseSqrt)
}

func init() {
	mean := Argument{Name: "mean", Aliases: []string{"mu", "location", "loc"}}
	sd := Argument{Name: "sd", Aliases: []string{"sigma", "scale"}, Domain: Positive, IsSD: true}
	registerInEachScale(Form{Name: "Normal", Aliases: []string{"dnorm", "N", "Gaussian"}, Arguments: []Argument{mean, sd}, Family: NormalFamily})
	register(Form{Name: "HalfNormal", Arguments: []Argument{sd}, Family: NormalFamily, Convert: prepend(0), Half: true})
	// The rethinking package's half distributions keep their location.
	register(Form{Name: "dhalfnorm", Arguments: []Argument{mean, sd}, Family: NormalFamily, Half: true})
}
