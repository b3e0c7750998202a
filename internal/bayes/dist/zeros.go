package dist

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
)

// ZeroInflatedForm adds zeros to those that a distribution has of its own:
//
//	f(x) = p·[x = 0] + (1 − p) g(x).
var ZeroInflatedForm = registerZeros("ZeroInflated", func(pZero *ir.Expr, d Conditional) Conditional {
	return inflated{pZero, d}
})

// HurdleForm gives all the zeros, and keeps a distribution to its positive values:
//
//	f(x) = p·[x = 0] + (1 − p)·[x > 0] g(x) / G(X > 0).
var HurdleForm = registerZeros("Hurdle", func(pZero *ir.Expr, d Conditional) Conditional {
	return inflated{pZero, keepPositive(d)}
})

func registerZeros(name string, wrap func(pZero *ir.Expr, d Conditional) Conditional) *Form {
	return register(Form{
		Name:      name,
		Arguments: []Argument{{Name: "p_zero", Domain: Probability}, innerArgument},
		Wrapper: &Wrapper{
			Wrap:         func(inners []Conditional, options []*ir.Expr) Conditional { return wrap(options[0], inners[0]) },
			Objection:    objectToObservers,
			NeedsOutcome: true,
		},
	})
}

// inflated is 0 with probability pZero, and otherwise comes from rest.
type inflated struct {
	pZero *ir.Expr
	rest  Conditional
}

func (z inflated) Base() *Parametric                 { return z.rest.Base() }
func (z inflated) Guard() *ir.Expr                   { return Probability.guard(z.pZero).Add(z.rest.Guard()) }
func (z inflated) Inputs() []*ir.Expr                { return append([]*ir.Expr{z.pZero}, z.rest.Inputs()...) }
func (z inflated) LogLikelihood(y *ir.Expr) *ir.Expr { return z.LogDensity(y).Add(z.Guard()) }

func (z inflated) Support() (lower, upper *ir.Expr) {
	lower, upper = z.rest.Support()
	return looser(lower, ir.Number(0), LesserBound), looser(upper, ir.Number(0), GreaterBound)
}

// LogDensity is a sum of two terms with constant weights, each of which package density can shrink.
func (z inflated) LogDensity(x *ir.Expr) *ir.Expr {
	logRest := z.pZero.Complement().Log()
	ifZero := z.pZero.Log()
	if hasMassAtZero(z.rest) {
		ifZero = ir.LogSumExp(ifZero, logRest.Add(logDensityAnywhere(z.rest, ir.Number(0))))
	}
	otherwise := logRest.Add(logDensityAnywhere(z.rest, x))
	zeros := isZero.Of(x)
	if !x.IsConstant() { // only a constant 0 cancels an infinite factor
		return ir.Select.Of(zeros, ifZero, otherwise)
	}
	return zeros.Mul(ifZero).Add(zeros.Complement().Mul(otherwise))
}

func (z inflated) LogMass(lower, upper *ir.Expr) *ir.Expr {
	zeros := z.pZero.Log().Add(requireBetween(ir.Number(0), lower, upper))
	return ir.LogSumExp(zeros, z.pZero.Complement().Log().Add(z.rest.LogMass(lower, upper)))
}

func (z inflated) At(values []float64) Variate {
	pZero, onlyZero := values[0], DiscreteUniform{}
	return make(blend, 0, 2).with(pZero, onlyZero).with(1-pZero, z.rest.At(values[1:]))
}

// hasMassAtZero reports whether 0 itself may have a probability, and not merely a density.
func hasMassAtZero(d Conditional) bool {
	switch d := d.(type) {
	case inflated:
		return true
	case positivePart:
		return false
	case truncated:
		return hasMassAtZero(d.inner)
	case mixture:
		return slices.ContainsFunc(d.parts, hasMassAtZero)
	}
	return d.Base().Family.Discrete
}

// positivePart is a distribution truncated to its values above 0. Unlike other truncations, it may know its mean.
type positivePart struct{ truncated }

func keepPositive(d Conditional) Conditional {
	least := 0.0
	switch {
	case d.Base().Family.Discrete:
		least = 1
	case hasMassAtZero(d):
		least = math.SmallestNonzeroFloat64
	}
	if lower, _ := d.Support(); lower != nil && lower.Plus(-least).NonNegative() {
		return d
	}
	return positivePart{truncated{inner: d, lower: ir.Number(least)}}
}

func (p positivePart) At(values []float64) Variate {
	whole, lower, upper := p.split(values)
	return aboveZero{restrict(whole, lower, upper), whole}
}

// aboveZero is a positivePart at numbers.
type aboveZero struct {
	Variate
	whole Variate
}

// Mean is E(X)/P(X > 0), so long as only zeros were cut off.
func (a aboveZero) Mean() float64 {
	if negative, _ := a.whole.Tails(justBelow(0)); negative > 0 {
		return math.NaN()
	}
	_, positive := a.whole.Tails(0)
	return a.whole.Mean() / positive
}
