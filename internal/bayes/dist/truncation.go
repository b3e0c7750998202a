package dist

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/ir"
)

// TruncatedForm renormalises a family between bounds, which are included.
var TruncatedForm = register(Form{
	Name:      "Truncated",
	Arguments: []Argument{{Name: "lower", Default: new(math.Inf(-1))}, {Name: "upper", Default: new(math.Inf(1))}},
	Wrapper: &Wrapper{
		Wrap: func(inner Conditional, bounds []*ir.Expr) Conditional { return truncate(inner, bounds[0], bounds[1]) },
		Objection: func(inner *Form) string {
			if inner.Wrapper != nil {
				return "Truncated goes directly round a distribution, and Censored outside it"
			}
			return ""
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
func (t truncated) LogLikelihood(y *ir.Expr) *ir.Expr { return exactLikelihood(t, y) }

func (t truncated) Support() (lower, upper *ir.Expr) {
	lower, upper = t.inner.Support()
	return GreaterBound(lower, t.lower), LesserBound(upper, t.upper)
}

func (t truncated) LogDensity(x *ir.Expr) *ir.Expr {
	return t.inner.LogDensity(x).Sub(t.inner.LogMass(t.lower, t.upper))
}

func (t truncated) LogMass(lower, upper *ir.Expr) *ir.Expr {
	within := t.inner.LogMass(GreaterBound(lower, t.lower), LesserBound(upper, t.upper))
	return within.Sub(t.inner.LogMass(t.lower, t.upper))
}

func (t truncated) Inputs() []*ir.Expr {
	return append(slices.Clone(t.inner.Inputs()), cmp.Or(t.lower, ir.Number(math.Inf(-1))), cmp.Or(t.upper, ir.Number(math.Inf(1))))
}

func (t truncated) At(values []float64) Variate {
	inputs := len(values) - 2
	whole, _ := t.inner.At(values[:inputs]).(Distribution)
	return between{whole, values[inputs], values[inputs+1]}
}

// between is a distribution that is truncated at numbers.
type between struct {
	whole        Distribution
	lower, upper float64
}

func (b between) Rand(rng *rand.Rand) float64 { return DrawBetween(b.whole, b.lower, b.upper, rng) }
func (b between) Quantile(p float64) float64  { return QuantileBetween(b.whole, b.lower, b.upper, p) }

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
