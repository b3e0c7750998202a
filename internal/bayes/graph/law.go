package graph

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
)

// Law is the right side of a ~ statement: a family with its arguments, or a wrapper with its options round other laws.
type Law struct {
	syntax.Pos
	// Form is the registry's, except where a family takes lists. It is then a copy with an argument for each item.
	Form *dist.Form
	// Args are in the form's order. A wrapper's are its options, a list item by item, and nil for one that was left out.
	Args []*Expr
	// IsNamed marks the arguments of a family that would be misread, or refused, if they were printed without their names.
	IsNamed []bool
	Inners  []*Law
	// MayBeBUGS marks a law that is spelt as in JAGS and BUGS too, where its second argument would be a precision.
	MayBeBUGS bool
	// Kernel is that of a GP, if one is named.
	Kernel string

	// Member is set for one of the names of a joint distribution, whose law is its distribution given those before it.
	Member *Member
}

// Member is a name's place in a joint distribution.
type Member struct {
	Place int // from 0
	// Marginal is its law without regard to the others.
	Marginal *Law
}

// Argument describes the i-th of the Args.
func (l *Law) Argument(i int) dist.Argument {
	options := l.Form.Options()
	return options[min(i, len(options)-1)]
}

// Tree is the law and all those within it.
func (l *Law) Tree() []*Law {
	tree := []*Law{l}
	for _, inner := range l.Inners {
		tree = append(tree, inner.Tree()...)
	}
	return tree
}

// Base is the law within all the wrappers: that of the first component, if there are several.
func (l *Law) Base() *Law {
	for l.Inners != nil {
		l = l.Inners[0]
	}
	return l
}

// Family is that of the base.
func (l *Law) Family() *dist.Family { return l.Base().Form.Family }

// Within finds the wrapper of that form, or returns nil. It does not look among the components of a mixture.
func (l *Law) Within(form *dist.Form) *Law {
	for l.Form != form {
		if len(l.Inners) != 1 {
			return nil
		}
		l = l.Inners[0]
	}
	return l
}

// IsPlain reports whether the law is a family that is at most truncated.
func (l *Law) IsPlain() bool {
	return l.Inners == nil || l.Form == dist.TruncatedForm && l.Inners[0].Inners == nil
}

// HasStates reports whether the law has so few possible values that they can be summed over.
func (l *Law) HasStates() bool {
	family := l.Family()
	isFinite := family == dist.BinomialFamily || family == dist.SoftmaxFamily || family == dist.DiscreteUniformFamily
	return l.IsPlain() && (isFinite || family.Discrete && l.Inners != nil && l.Args[1] != nil)
}

// OnlyObserves reports whether l is a wrapper that describes how the rows were observed.
func (l *Law) OnlyObserves() bool { return l.Form.Wrapper != nil && l.Form.Wrapper.OnlyObserves }

// Generative is the law of the true values, without the wrappers that only describe how those were observed.
func (l *Law) Generative() *Law {
	for l.OnlyObserves() {
		l = l.Inners[0]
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
	for _, inner := range l.Inners {
		all = append(all, inner.Expressions()...)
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
	if uniform := l.Within(l.Base().Form); uniform != nil && l.Family() == dist.UniformFamily {
		bounded = append(bounded, uniform)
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
	family := l.Form.Family
	switch {
	case l.Inners != nil:
		lower, upper = upper, lower
		for _, inner := range l.Inners {
			low, high := inner.LiteralBounds()
			lower, upper = min(lower, low), max(upper, high)
		}
	case l.Form.Half:
		lower = 0
	case family.Bounds != nil && family != dist.UniformFamily && !family.Discrete:
		low, high := family.Bounds(nil)
		lower = low.Values[0]
		if high != nil {
			upper = high.Values[0]
		}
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
