package dist

import (
	"maps"
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
)

// Form is one way to write a distribution in the notation: its names, and its arguments in order. It is of a Family, or else of
// a Wrapper.
type Form struct {
	Name      string   // as the notation prints it
	Aliases   []string // case and underscores do not matter
	Arguments []Argument

	Family *Family
	// Convert turns the arguments into the family's own. Nil means that they are those.
	Convert func(args []*ir.Expr) []*ir.Expr
	// Half means truncated below at 0.
	Half bool
	// Given, if not nil, makes the form a joint distribution of several names, which is the product of each one's distribution given
	// those before it. It is the Convert for the last of so many, whose arguments are followed by the earlier ones' values.
	Given func(members int) func(args []*ir.Expr) []*ir.Expr

	Wrapper *Wrapper
}

// TakesLists reports whether some argument stands for several numbers, or the distribution is of several.
func (f *Form) TakesLists() bool {
	isJoint := f.Family != nil && f.Family.Joint != nil
	return isJoint || slices.ContainsFunc(f.Arguments, func(a Argument) bool { return a.Kind != Scalar && !a.isDistribution() })
}

// Options are the arguments that are no distribution.
func (f *Form) Options() []Argument {
	return slices.DeleteFunc(slices.Clone(f.Arguments), Argument.isDistribution)
}

// Argument is one of a form's arguments.
type Argument struct {
	Name    string
	Aliases []string
	Kind    ArgumentKind
	Domain  Domain
	// IsNamedOnly is for an argument by whose name its form is told from others of the same name.
	IsNamedOnly bool
	// IsOptional is for a wrapper's option that may be left out.
	IsOptional bool
	// IsSD marks a standard deviation, in whose place people write a variance by mistake.
	IsSD bool
	// Default, if not nil, is the value when the argument is left out.
	Default *float64
}

func (a Argument) isDistribution() bool { return a.Kind == Inner || a.Kind == Inners }

// innerArgument is the distribution that a wrapper goes round.
var innerArgument = Argument{Name: "d", Kind: Inner}

// optional is a wrapper's option that is given by name, or left out.
func optional(name string) Argument { return Argument{Name: name, IsNamedOnly: true, IsOptional: true} }

// byName makes arguments IsNamedOnly.
func byName(arguments ...Argument) []Argument {
	arguments = slices.Clone(arguments)
	for i := range arguments {
		arguments[i].IsNamedOnly = true
	}
	return arguments
}

// ArgumentKind is how many numbers an argument stands for, and how they are written.
type ArgumentKind uint8

const (
	// Scalar is one number in each row.
	Scalar ArgumentKind = iota
	// List is c(…), with a number for each element of the parameter whose prior this is, or for each component of a mixture.
	List
	// Shares are those of categories, which the family takes as logs, up to a constant.
	Shares
	// Cutpoints are a parameter whose elements increase. The data say how many there are. They must be the last argument.
	Cutpoints
	// PerMember has a number for each name of a joint distribution.
	PerMember
	// Correlations has a number for each of the Pairs of those names.
	Correlations
	// Inner is the distribution that a wrapper goes round.
	Inner
	// Inners are two or more of them. They must be the last argument.
	Inners
)

// Domain is the set of values that an argument may take.
type Domain uint8

// The domains of arguments.
const (
	Real        Domain = iota
	Positive           // above 0
	NonNegative        // 0 too, as a Poisson rate may be
	Probability        // from 0 to 1
	Correlation        // between −1 and 1
	Whole              // a whole number from 0, which must be data
	Integer            // a whole number of either sign, which must be data
)

// MustBeData reports whether an argument in the domain may not depend on a parameter.
func (d Domain) MustBeData() bool { return d == Whole || d == Integer }

// guard is 0 where an argument is in the domain, and −∞ where parameters have taken it outside.
// Constants are checked beforehand.
func (d Domain) guard(arg *ir.Expr) *ir.Expr {
	switch {
	case d == Real || d == Correlation || arg.IsConstant():
		return ir.Number(0)
	case d == Probability:
		return arg.Require().Add(arg.Complement().Require())
	}
	return arg.Require()
}

// MaxWhole is the greatest count. A float64 holds every whole number up to it.
const MaxWhole = 1e15

// Holds reports whether x is in the domain.
func (d Domain) Holds(x float64) bool {
	switch d {
	case Positive:
		return x > 0 && special.IsFinite(x)
	case NonNegative:
		return x >= 0 && special.IsFinite(x)
	case Probability:
		return x >= 0 && x <= 1
	case Correlation:
		return math.Abs(x) < 1
	case Whole:
		return x >= 0 && x <= MaxWhole && x == math.Trunc(x)
	case Integer:
		return Whole.Holds(math.Abs(x))
	case Real:
	}
	return special.IsFinite(x)
}

// String completes "it must be".
func (d Domain) String() string {
	return [...]string{
		Real: "a finite number", Positive: "above 0", NonNegative: "0 or more", Probability: "from 0 to 1",
		Correlation: "between -1 and 1", Whole: "a whole number, 0 or more", Integer: "a whole number",
	}[d]
}

var forms = map[string][]*Form{}

// register makes a form known to the notation. It is the one registry of families and of wrappers.
func register(form Form) *Form {
	for _, name := range append([]string{form.Name}, form.Aliases...) {
		if key := fold(name); !slices.Contains(forms[key], &form) {
			forms[key] = append(forms[key], &form)
		}
	}
	return &form
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Lookup returns the forms of a name: usually one, and none if it is unknown.
func Lookup(name string) []*Form { return forms[fold(name)] }

// Names lists the name of every form, sorted.
func Names() []string {
	names := map[string]bool{}
	for _, list := range forms {
		for _, form := range list {
			names[form.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
