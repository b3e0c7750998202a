package dist

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/ir"
)

// TruncatedForm renormalises a distribution between bounds, which are included.
var TruncatedForm = register(Form{
	Name: "Truncated",
	Arguments: []Argument{
		innerArgument,
		{Name: "lower", IsNamedOnly: true, IsOptional: true, Default: new(math.Inf(-1))},
		{Name: "upper", IsNamedOnly: true, IsOptional: true, Default: new(math.Inf(1))},
	},
	Wrapper: &Wrapper{
		Wrap: func(inners []Conditional, bounds []*ir.Expr) Conditional {
			return truncate(inners[0], bounds[0], bounds[1])
		},
		Objection: func(inner *Form) string {
			switch inner.Name {
			case "Truncated":
				return "one Truncated takes lower= and upper= together"
			case "Censored":
				return "Truncated goes directly round a distribution, and Censored outside it"
			}
			return objectToObservers(inner)
		},
		DataOnly: func(family *Family) string {
			if family.Discrete {
				return "the bounds of a count"
			}
			return ""
		},
	},
})

// truncated has at least one bound.
type truncated struct {
	inner        Conditional
	lower, upper *ir.Expr
}

func truncate(d Conditional, lower, upper *ir.Expr) Conditional {
	if t, isTruncated := d.(truncated); isTruncated {
		return truncated{t.inner, GreaterBound(lower, t.lower), LesserBound(upper, t.upper)}
	}
	return truncated{d, lower, upper}
}

// Plain takes apart a family that is at most truncated and censored. It is nil under any other wrapper. Either bound may be nil.
func Plain(d Conditional) (family *Parametric, lower, upper *ir.Expr) {
	if observed, isCensored := d.(censored); isCensored {
		d = observed.Conditional
	}
	if t, isTruncated := d.(truncated); isTruncated {
		d, lower, upper = t.inner, t.lower, t.upper
	}
	family, _ = d.(*Parametric)
	return family, lower, upper
}

func (t truncated) Base() *Parametric                 { return t.inner.Base() }
func (t truncated) Guard() *ir.Expr                   { return t.inner.Guard() }
func (t truncated) LogLikelihood(y *ir.Expr) *ir.Expr { return exactLikelihood(t, y) }

func (t truncated) Support() (lower, upper *ir.Expr) {
	lower, upper = t.inner.Support()
	return GreaterBound(lower, t.lower), LesserBound(upper, t.upper)
}

func (t truncated) LogDensity(x *ir.Expr) *ir.Expr {
	return t.renormalise(t.inner.LogDensity(x))
}

func (t truncated) LogMass(lower, upper *ir.Expr) *ir.Expr {
	within := t.inner.LogMass(GreaterBound(lower, t.lower), LesserBound(upper, t.upper))
	return t.renormalise(within)
}

// renormalise divides a density or a probability by the mass between the bounds, in logs.
func (t truncated) renormalise(log *ir.Expr) *ir.Expr {
	logMass := t.inner.LogMass(t.lower, t.upper)
	if _, isFamily := t.inner.(*Parametric); isFamily && !t.Base().Family.Discrete {
		return log.Sub(logMass) // which stays linear, so that terms can cancel
	}
	return log.Add(logPerMass.Of(logMass)) // there may be no mass, as of Poisson(0) above 0
}

func (t truncated) Inputs() []*ir.Expr {
	return append(slices.Clone(t.inner.Inputs()), cmp.Or(t.lower, ir.Number(math.Inf(-1))), cmp.Or(t.upper, ir.Number(math.Inf(1))))
}

func (t truncated) At(values []float64) Variate { return restrict(t.split(values)) }

// split reads the values of the Inputs.
func (t truncated) split(values []float64) (whole Variate, lower, upper float64) {
	inputs := len(values) - 2
	return t.inner.At(values[:inputs]), values[inputs], values[inputs+1]
}

func restrict(whole Variate, lower, upper float64) Variate {
	if d, isDistribution := whole.(Distribution); isDistribution {
		return between{d, lower, upper}
	}
	return cut{whole, lower, upper}
}

// between is a distribution that is truncated at numbers.
type between struct {
	whole        Distribution
	lower, upper float64
}

func (b between) Rand(rng *rand.Rand) float64 { return DrawBetween(b.whole, b.lower, b.upper, rng) }
func (b between) Quantile(p float64) float64  { return QuantileBetween(b.whole, b.lower, b.upper, p) }

func (b between) Tails(x float64) (lower, upper float64) {
	return cut{b.whole, b.lower, b.upper}.Tails(x)
}

func (b between) Mean() float64 {
	if support := b.whole.Support(); b.lower > support.Lower || b.upper < support.Upper {
		return math.NaN()
	}
	return b.whole.Mean()
}

// GreaterBound is the tighter of two lower bounds, either of which may be nil.
func GreaterBound(a, b *ir.Expr) *ir.Expr { return extreme(a, b, 1) }

// LesserBound is the tighter of two upper bounds, either of which may be nil.
func LesserBound(a, b *ir.Expr) *ir.Expr { return extreme(a, b, -1) }

// extreme uses max(a, b) = (a + b + |a − b|)/2.
func extreme(a, b *ir.Expr, sign float64) *ir.Expr {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.IsConstant() && b.IsConstant():
		return ir.Zip(a, b, func(x, y float64) float64 { return sign * max(sign*x, sign*y) })
	case a.Sub(b).Scale(sign).NonNegative():
		return a
	}
	return a.Add(b).Add(ir.Abs.Of(a.Sub(b)).Scale(sign)).Scale(0.5)
}
