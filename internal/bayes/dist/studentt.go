package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// StudentT is Student's t distribution with ν degrees of freedom, location μ and scale σ:
//
//	f(x) = (1 + s²)^(−(ν+1)/2) / (σ√ν B(ν/2, ½)),  s = (x−μ)/(σ√ν).
//
// 1/(1+s²) has the distribution Beta(ν/2, ½).
type StudentT struct {
	DF, Location, Scale float64
}

// Support is the whole line.
func (d StudentT) Support() Support { return Support{Lower: math.Inf(-1), Upper: math.Inf(1)} }

// LogDensity is the log density at x.
func (d StudentT) LogDensity(x float64) float64 {
	s := math.Abs(x-d.Location) / d.unit()
	logBase := math.Log1p(s * s)
	if s > powerTailFrom {
		logBase = 2 * math.Log(s)
	}
	return -0.5*(d.DF+1)*logBase - math.Log(d.unit()) - special.LogBeta(d.DF/2, 0.5)
}

// Tails returns P(X ≤ x) and P(X > x).
func (d StudentT) Tails(x float64) (lower, upper float64) {
	far := d.tailBeyond(math.Abs(x-d.Location) / d.unit())
	if x < d.Location {
		return far, 1 - far
	}
	return 1 - far, far
}

// Quantile inverts the lower tail.
func (d StudentT) Quantile(p float64) float64 { return d.invert(p, 1-p) }

// UpperQuantile inverts the upper tail.
func (d StudentT) UpperQuantile(q float64) float64 { return d.invert(1-q, q) }

func (d StudentT) invert(lower, upper float64) float64 {
	far := min(lower, upper)
	x, y := special.BetaInverse(d.DF/2, 0.5, 2*far, 1-2*far)
	s := math.Sqrt(y / x)
	if s > powerTailFrom {
		s = math.Exp((d.logPowerTailFactor() - math.Log(far)) / d.DF)
	}
	return d.Location + math.Copysign(s*d.unit(), lower-upper)
}

// Mean is μ, and NaN for ν ≤ 1.
func (d StudentT) Mean() float64 {
	if d.DF <= 1 {
		return math.NaN()
	}
	return d.Location
}

// SD is σ√(ν/(ν−2)), and infinite for ν ≤ 2.
func (d StudentT) SD() float64 {
	if d.DF <= 2 {
		return math.Inf(1)
	}
	return d.Scale * math.Sqrt(d.DF/(d.DF-2))
}

// Mode is μ.
func (d StudentT) Mode() float64 { return d.Location }

// Rand draws one value.
func (d StudentT) Rand(rng *rand.Rand) float64 {
	return d.Location + d.unit()*rng.NormFloat64()/math.Sqrt(2*gammaVariate(rng, d.DF/2))
}

func (d StudentT) highestDensity(level float64) (lower, upper float64) {
	return equalTailed(d, level)
}

// powerTailFrom is an s beyond which the tail is a pure power, well before s² overflows.
const powerTailFrom = 1e100

// unit is the distance from the location at which s is 1.
func (d StudentT) unit() float64 { return d.Scale * math.Sqrt(d.DF) }

// tailBeyond is the mass on one side beyond s ≥ 0.
func (d StudentT) tailBeyond(s float64) float64 {
	if s > powerTailFrom {
		return math.Exp(d.logPowerTailFactor() - d.DF*math.Log(s))
	}
	y, x := special.FromOdds(s * s)
	both, _ := special.BetaTails(d.DF/2, 0.5, x, y)
	return both / 2
}

// logPowerTailFactor is the log of the limit of s^ν·tailBeyond(s).
func (d StudentT) logPowerTailFactor() float64 {
	return -math.Log(d.DF) - special.LogBeta(d.DF/2, 0.5)
}

// studentTFamily has the parameters ν, μ and σ.
var studentTFamily = &Family{
	IsSymmetric: true,
	LogDensity: func(x *ir.Expr, p []*ir.Expr) *ir.Expr {
		return standardStudentT(standardise(x, p), p).Sub(p[2].Log())
	},
	LogTail: func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr {
		z := standardise(x, p)
		if z.Is(0) {
			return ir.Number(-math.Ln2)
		}
		return logLowerStudentT.Of(p[0], mirror(z, upper))
	},
	LocationScale: locationAndScale,
	Standard:      standardStudentT,
	New:           func(p []float64) Distribution { return StudentT{DF: p[0], Location: p[1], Scale: p[2]} },
}

func standardStudentT(z *ir.Expr, p []*ir.Expr) *ir.Expr {
	const modestDF = 1000 // up to which ν times the rounding of 1 + s² is negligible
	df := p[0]
	square := z.Square().Div(df)
	logBase := ir.Log1p.Of(square)
	if ir.Number(modestDF).Sub(df).NonNegative() {
		logBase = square.Plus(1).Log()
	}
	logPeak := ir.LogRising.Of(df.Scale(0.5), ir.Number(0.5)).Sub(df.Scale(math.Pi).Log().Scale(0.5))
	return logPeak.Add(logBase.Mul(df.Plus(1).Scale(-0.5)))
}

var logLowerStudentT = &ir.Function{Name: "log_student_t_cdf", At: func(args, slopes []float64, wanted []bool) float64 {
	df, z := args[0], args[1]
	value := studentTLogCDF(df, z)
	if wanted[0] {
		slopes[0] = shapeSlope(df, func(df float64) float64 { return studentTLogCDF(df, z) })
	}
	if wanted[1] {
		slopes[1] = math.Exp(StudentT{DF: df, Scale: 1}.LogDensity(z) - value)
	}
	return value
}}

// studentTLogCDF is log P(Z ≤ z) for the standard t, which does not underflow.
func studentTLogCDF(df, z float64) float64 {
	var logFar float64
	switch s := math.Abs(z) / math.Sqrt(df); {
	case df == 1:
		logFar = math.Log(math.Atan2(1, s) / math.Pi)
	case s > powerTailFrom:
		logFar = StudentT{DF: df}.logPowerTailFactor() - df*math.Log(s)
	default:
		y, x := special.FromOdds(s * s)
		logBoth, _ := special.LogBetaTail(df/2, 0.5, x, y)
		logFar = logBoth - math.Ln2
	}
	if z < 0 {
		return logFar
	}
	return math.Log1p(-math.Exp(logFar))
}

func init() {
	register(Form{
		Name: "StudentT", Aliases: []string{"dstudent", "Student"},
		Arguments: []Argument{dfArgument, locationArgument, scaleArgument}, Family: studentTFamily,
	})
	register(Form{
		Name: "HalfStudentT", Arguments: []Argument{dfArgument, scaleArgument}, Family: studentTFamily, Half: true,
		Convert: func(args []*ir.Expr) []*ir.Expr {
			return []*ir.Expr{args[0], ir.Number(0), args[1]}
		},
	})
	placed := []Argument{locationArgument, scaleArgument}
	register(Form{Name: "Cauchy", Aliases: []string{"dcauchy"}, Arguments: placed, Family: studentTFamily, Convert: prepend(1)})
	register(Form{Name: "HalfCauchy", Arguments: []Argument{scaleArgument}, Family: studentTFamily, Convert: prepend(1, 0), Half: true})
	register(Form{Name: "dhalfcauchy", Arguments: placed, Family: studentTFamily, Convert: prepend(1), Half: true})
}
