package dist

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/ir"
)

// Conditional is a distribution whose parameters are expressions: a family, within any wrappers.
type Conditional interface {
	// Base is the family that the wrappers restrict, and in a mixture that of the first component.
	Base() *Parametric
	// Guard is 0 where all arguments are within their domains, and −∞ where parameters have taken one outside.
	// Only LogLikelihood includes it.
	Guard() *ir.Expr
	// Support gives its ends, either of which is nil where there is none.
	Support() (lower, upper *ir.Expr)
	// LogDensity may assume that x is within the support.
	LogDensity(x *ir.Expr) *ir.Expr
	// LogMass is log P(lower ≤ X ≤ upper). Either bound may be nil.
	LogMass(lower, upper *ir.Expr) *ir.Expr
	// LogLikelihood is that of observations, which must all have been Seen in one way. It is −∞ outside the support.
	LogLikelihood(y *ir.Expr) *ir.Expr
	// Inputs are the expressions that determine the distribution, and At is the distribution given their values.
	Inputs() []*ir.Expr
	At(values []float64) Variate
}

// Variate is what predicting needs of a distribution.
type Variate interface {
	Rand(rng *rand.Rand) float64
	Mean() float64 // NaN if it has no closed form
	Quantile(p float64) float64
	Tails(x float64) (lower, upper float64) // P(X ≤ x) and P(X > x)
}

// Wrapper makes one distribution of others. Its form's arguments are those, and its Options.
type Wrapper struct {
	// Wrap is given the options in order, with nil for one that was left out, and a List item by item.
	Wrap func(inners []Conditional, options []*ir.Expr) Conditional
	// Objection, if not nil, says why it cannot go round a form, or is empty.
	Objection func(inner *Form) string
	// DataOnly, if not nil, is what a refusal calls the options, if under that family they may not depend on a parameter.
	DataOnly func(family *Family) string
	// OnlyObserves means that it describes how the rows were observed, and has no part in predictions.
	OnlyObserves bool
	// NeedsOutcome means that it cannot be a prior.
	NeedsOutcome bool
	// Classify, if not nil, says how each of so many rows was Seen.
	Classify func(y *ir.Expr, options []*ir.Expr, rows int) ([]Seen, *Misfit)
}

// objectToObservers keeps outermost the wrappers that change only the likelihood, of which any other would know nothing.
func objectToObservers(inner *Form) string {
	if inner.Wrapper != nil && inner.Wrapper.OnlyObserves {
		return inner.Name + " says how the rows were observed, so it goes outside"
	}
	return ""
}

// Misfit is a row in which an option makes no sense.
type Misfit struct {
	Option, Row int
	Complaint   string
}

// Parametric is a family with its parameters.
type Parametric struct {
	Family *Family
	P      []*ir.Expr
	guard  *ir.Expr
}

// Apply gives a form of a family its arguments. Any beyond its own are more of the last.
func (f *Form) Apply(args []*ir.Expr) Conditional {
	d := &Parametric{Family: f.Family, P: args, guard: ir.Number(0)}
	for i, arg := range args {
		domain := f.Arguments[min(i, len(f.Arguments)-1)].Domain
		d.guard = d.guard.Add(domain.guard(arg))
	}
	if f.Convert != nil {
		d.P = f.Convert(args)
	}
	if f.Half {
		return truncate(d, ir.Number(0), nil)
	}
	return d
}

func (d *Parametric) Base() *Parametric                 { return d }
func (d *Parametric) Guard() *ir.Expr                   { return cmp.Or(d.guard, ir.Number(0)) }
func (d *Parametric) Inputs() []*ir.Expr                { return d.P }
func (d *Parametric) At(values []float64) Variate       { return d.Family.New(values) }
func (d *Parametric) LogDensity(x *ir.Expr) *ir.Expr    { return d.Family.LogDensity(x, d.P) }
func (d *Parametric) LogLikelihood(y *ir.Expr) *ir.Expr { return exactLikelihood(d, y) }

func (d *Parametric) LogMass(lower, upper *ir.Expr) *ir.Expr {
	return d.Family.LogMass(lower, upper, d.P)
}

func (d *Parametric) Support() (lower, upper *ir.Expr) {
	if d.Family.Bounds == nil {
		return nil, nil
	}
	return d.Family.Bounds(d.P)
}

// In is the distribution at one position of constant parameters.
func (d *Parametric) In(position int) Distribution {
	p := make([]float64, len(d.P))
	for i, e := range d.P {
		p[i] = e.At(position)
	}
	return d.Family.New(p)
}

func exactLikelihood(d Conditional, y *ir.Expr) *ir.Expr {
	if d.Base().Family.Discrete { // the values of discrete unknowns may well put y outside the support
		return logDensityAnywhere(d, y).Add(d.Guard())
	}
	lower, upper := d.Support()
	return d.LogDensity(y).Add(requireBetween(y, lower, upper)).Add(d.Guard())
}

// IsFixed reports whether a distribution depends on no input.
func IsFixed(d Conditional) bool {
	return !slices.ContainsFunc(d.Inputs(), func(e *ir.Expr) bool { return !e.IsConstant() })
}
