package model

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
	"bayesd/internal/fault"
)

// distribution is a law whose arguments are formulas.
type distribution struct {
	*dist.Family
	p            []*ir.Expr
	lower, upper *ir.Expr // where it is truncated, or nil
	// guard is 0 where the arguments are valid, and −∞ where parameters have made one invalid.
	guard *ir.Expr
}

// newDistribution takes the values of the law's args, lower and upper from value.
func newDistribution(l *law, value func(*expr) *ir.Expr) distribution {
	d := distribution{Family: l.form.Family, guard: ir.Number(0)}
	for i, e := range l.args {
		arg := value(e)
		d.p = append(d.p, arg)
		if domain := l.form.Arguments[i].Domain; domain != dist.Real && domain != dist.Correlation && !arg.IsConstant() {
			d.guard = d.guard.Add(arg.Require())
			if domain == dist.Probability {
				d.guard = d.guard.Add(arg.Complement().Require())
			}
		}
	}
	if l.form.Convert != nil {
		d.p = l.form.Convert(d.p)
	}
	if l.lower != nil {
		d.lower = value(l.lower)
	}
	if l.upper != nil {
		d.upper = value(l.upper)
	}
	if l.form.Half {
		d.lower = greater(d.lower, ir.Number(0))
	}
	return d
}

// greater is the larger of two bounds, either of which may be nil.
func greater(a, b *ir.Expr) *ir.Expr { return extreme(a, b, 1) }
func lesser(a, b *ir.Expr) *ir.Expr  { return extreme(a, b, -1) }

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

// natural is the family's own support, before truncation.
func (d distribution) natural() (lower, upper *ir.Expr) {
	if d.Bounds == nil {
		return nil, nil
	}
	return d.Bounds(d.p)
}

func (d distribution) support() (lower, upper *ir.Expr) {
	lower, upper = d.natural()
	return greater(lower, d.lower), lesser(upper, d.upper)
}

// normalised turns a log density, or log mass, of the family into one of the truncated distribution.
func (d distribution) normalised(logDensity *ir.Expr) *ir.Expr {
	if d.lower != nil || d.upper != nil {
		logDensity = logDensity.Sub(d.LogMass(d.lower, d.upper, d.p))
	}
	return logDensity.Add(d.guard)
}

func (d distribution) isConstant() bool {
	return !slices.ContainsFunc(d.formulas(), func(e *ir.Expr) bool { return !e.IsConstant() })
}

// at is the family, before truncation, at one position of constant parameters.
func (d distribution) at(position int) dist.Distribution {
	p := make([]float64, len(d.p))
	for i, e := range d.p {
		p[i] = e.At(position)
	}
	return d.New(p)
}

// formulas are the parameters and then the two bounds.
func (d distribution) formulas() []*ir.Expr {
	return append(slices.Clone(d.p), cmp.Or(d.lower, ir.Number(math.Inf(-1))), cmp.Or(d.upper, ir.Number(math.Inf(1))))
}

// drawAt draws from the family, given the values of its formulas.
func drawAt(family *dist.Family, values []float64, rng *rand.Rand) float64 {
	p, lower, upper := values[:len(values)-2], values[len(values)-2], values[len(values)-1]
	if math.IsInf(lower, -1) && math.IsInf(upper, 1) {
		return family.New(p).Rand(rng)
	}
	return dist.DrawBetween(family.New(p), lower, upper, rng)
}

var domains = map[dist.Domain]struct {
	words string
	holds func(x float64) bool
}{
	dist.Real:        {"a finite number", special.IsFinite},
	dist.Positive:    {"above 0", func(x float64) bool { return x > 0 && special.IsFinite(x) }},
	dist.NonNegative: {"0 or more", func(x float64) bool { return x >= 0 && special.IsFinite(x) }},
	dist.Probability: {"from 0 to 1", func(x float64) bool { return x >= 0 && x <= 1 }},
	dist.Correlation: {"between -1 and 1", func(x float64) bool { return math.Abs(x) < 1 }},
	dist.Whole:       {"a whole number, 0 or more", func(x float64) bool { return x >= 0 && x <= 1e15 && x == math.Trunc(x) }},
}

// invalidArgument is the first position at which a constant is not valid as the law's i-th argument, or −1.
func invalidArgument(l *law, i int, values []float64) (position int, complaint string) {
	argument := l.form.Arguments[i]
	domain := domains[argument.Domain]
	if position = slices.IndexFunc(values, func(x float64) bool { return !domain.holds(x) }); position >= 0 {
		complaint = "the " + argument.Name + " of " + l.form.Name + " must be " + domain.words + ", not " + fault.Number(values[position])
	}
	return position, complaint
}

// distribution is the owner's, with every argument that is data checked.
func (s *scope) distribution() distribution {
	l := s.owner.law
	d := newDistribution(l, func(e *expr) *ir.Expr {
		value := s.lower(e)
		if i := slices.Index(l.args, e); i >= 0 && value.IsConstant() {
			if position, complaint := invalidArgument(l, i, value.Values); position >= 0 {
				fail(s.errorAt(e, position, "%s", complaint))
			}
		}
		return value
	})
	if lower, upper := d.support(); lower != nil && upper != nil && lower.IsConstant() && upper.IsConstant() {
		for i := range max(lower.Len, upper.Len) {
			if lower.At(i) > upper.At(i) || lower.At(i) == upper.At(i) && !d.Discrete {
				fail(l.Errorf("%s can take no value: its lower bound, %s, is not below its upper bound, %s",
					fault.Quote(s.owner.Name), fault.Number(lower.At(i)), fault.Number(upper.At(i))))
			}
		}
	}
	return d
}
