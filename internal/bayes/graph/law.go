package graph

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
)

// Law is the right side of a ~ statement: a family with its arguments, or a wrapper with its options round another law.
type Law struct {
	syntax.Pos
	// Form is the registry's, except where it takes lists. It is then a copy with an argument for each item.
	Form *dist.Form
	// Args are in the form's order. An option that was left out is nil.
	Args []*Expr
	// IsNamed marks the arguments that would be misread, or refused, if they were printed without their names.
	IsNamed []bool
	Inner   *Law
	// MayBeBUGS marks a law that is spelt as in JAGS and BUGS too, where its second argument would be a precision.
	MayBeBUGS bool

	// Member is set for one of the names of a joint distribution, whose law is its distribution given those before it.
	Member *Member
}

// Member is a name's place in a joint distribution.
type Member struct {
	Place int // from 0
	// Marginal is its law without regard to the others.
	Marginal *Law
}

// Base is the law within all the wrappers.
func (l *Law) Base() *Law {
	for l.Inner != nil {
		l = l.Inner
	}
	return l
}

// Family is that of the base.
func (l *Law) Family() *dist.Family { return l.Base().Form.Family }

// Within finds the wrapper of that form, or returns nil.
func (l *Law) Within(form *dist.Form) *Law {
	for l != nil && l.Form != form {
		l = l.Inner
	}
	return l
}

// OnlyObserves reports whether l is a wrapper that describes how the rows were observed.
func (l *Law) OnlyObserves() bool { return l.Form.Wrapper != nil && l.Form.Wrapper.Classify != nil }

// Generative is the law of the true values, without the wrappers that only describe how those were observed.
func (l *Law) Generative() *Law {
	for l.OnlyObserves() {
		l = l.Inner
	}
	return l
}

// Marginal is the law that a variable has whatever the other members of its joint distribution are.
func (l *Law) Marginal() *Law {
	if l.Member != nil {
		return l.Member.Marginal
	}
	return l
}

// Expressions are the arguments and options, from the base outwards.
func (l *Law) Expressions() (all []*Expr) {
	if l.Inner != nil {
		all = l.Inner.Expressions()
	}
	for _, arg := range l.Args {
		if arg != nil {
			all = append(all, arg)
		}
	}
	return all
}

// Inputs are the expressions that determine the distribution of the true values.
func (l *Law) Inputs() []*Expr { return l.Generative().Expressions() }

// IsRandom reports whether the distribution depends on a parameter.
func (l *Law) IsRandom() bool {
	return slices.ContainsFunc(l.Inputs(), func(e *Expr) bool { return e.IsRandom })
}

// IsTruncated holds for a half distribution too.
func (l *Law) IsTruncated() bool { return l.Within(dist.TruncatedForm) != nil || l.Base().Form.Half }

// Ends are the expressions that bound the support below, and above.
func (l *Law) Ends() (lows, highs []*Expr) {
	bounded := []*Law{l.Within(dist.TruncatedForm)}
	if l.Family() == dist.UniformFamily {
		bounded = append(bounded, l.Base())
	}
	for _, law := range bounded {
		if law != nil && law.Args[0] != nil {
			lows = append(lows, law.Args[0])
		}
		if law != nil && law.Args[1] != nil {
			highs = append(highs, law.Args[1])
		}
	}
	return lows, highs
}

// LiteralBounds are the ends of a continuous law's support: infinite where there is none, and NaN where one is not written as
// a number.
func (l *Law) LiteralBounds() (lower, upper float64) {
	lower, upper = math.Inf(-1), math.Inf(1)
	if family := l.Family(); family.Bounds != nil && family != dist.UniformFamily {
		low, high := family.Bounds(nil)
		lower = low.Values[0]
		if high != nil {
			upper = high.Values[0]
		}
	}
	if l.Base().Form.Half {
		lower = 0
	}
	lows, highs := l.Ends()
	for _, e := range lows {
		lower = max(lower, e.Literal())
	}
	for _, e := range highs {
		upper = min(upper, e.Literal())
	}
	return lower, upper
}
