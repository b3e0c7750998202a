package dist

import (
	"cmp"
	"fmt"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// Seen is how much of an outcome's value was observed.
type Seen uint8

// Any but Exactly means that the recorded value is only a bound.
const (
	Exactly Seen = iota
	AtLeast
	AtMost
	Between
	WaysSeen // their number
)

// The options of CensoredForm: 1 where the true value is above the recorded one, 1 where it is below, and the far end of its interval.
const (
	CensoredRight = iota
	CensoredLeft
	CensoredUpper
)

// CensoredForm scores a row that is only a bound by the mass beyond it.
var CensoredForm = register(Form{
	Name:      "Censored",
	Arguments: []Argument{innerArgument, optional("right"), optional("left"), optional("upper")},
	Wrapper: &Wrapper{
		Wrap: func(inners []Conditional, options []*ir.Expr) Conditional {
			return censored{inners[0], censoringOf(options)}
		},
		Objection: func(inner *Form) string {
			if inner.Name == "Censored" {
				return "one Censored takes right=, left= and upper= together"
			}
			return objectToObservers(inner)
		},
		OnlyObserves: true,
		NeedsOutcome: true,
		DataOnly:     func(*Family) string { return "censoring" },
		Classify:     classifyCensored,
	},
})

// censoring holds constants. upper may be nil.
type censoring struct{ right, left, upper *ir.Expr }

func censoringOf(options []*ir.Expr) censoring {
	never := ir.Number(0)
	return censoring{cmp.Or(options[CensoredRight], never), cmp.Or(options[CensoredLeft], never), options[CensoredUpper]}
}

func (c censoring) seen(y *ir.Expr, row int) Seen {
	switch {
	case c.right.At(row) == 1:
		return AtLeast
	case c.left.At(row) == 1:
		return AtMost
	case c.upper == nil || c.upper.At(row) == y.At(row):
		return Exactly
	}
	return Between
}

func classifyCensored(y *ir.Expr, options []*ir.Expr, rows int) ([]Seen, *Misfit) {
	c := censoringOf(options)
	for option, flags := range []*ir.Expr{CensoredRight: c.right, CensoredLeft: c.left} {
		if row := slices.IndexFunc(flags.Values, func(x float64) bool { return x != 0 && x != 1 }); row >= 0 {
			const rule = "censoring is marked by 1 where the value is only a bound, and 0 elsewhere, not by "
			return nil, &Misfit{option, row, rule + fault.Number(flags.Values[row])}
		}
	}
	seen := make([]Seen, rows)
	for row := range seen {
		seen[row] = c.seen(y, row)
		switch {
		case c.right.At(row) == 1 && c.left.At(row) == 1:
			return nil, &Misfit{CensoredLeft, row, "a value cannot be censored both on the left and on the right"}
		case seen[row] == Between && c.upper.At(row) < y.At(row):
			end, start := fault.Number(c.upper.At(row)), fault.Number(y.At(row))
			return nil, &Misfit{CensoredUpper, row, fmt.Sprintf("the interval ends at %s, below its start at %s", end, start)}
		}
	}
	return seen, nil
}

// censored differs from the distribution within only in its likelihood.
type censored struct {
	Conditional
	censoring
}

func (c censored) LogLikelihood(y *ir.Expr) *ir.Expr {
	var log *ir.Expr
	switch c.seen(y, 0) {
	case AtLeast:
		log = c.LogMass(y, nil)
	case AtMost:
		log = c.LogMass(nil, y)
	case Between:
		log = c.LogMass(y, c.upper)
	default:
		return c.Conditional.LogLikelihood(y)
	}
	return log.Add(c.Guard())
}
