package dist

import (
	"maps"
	"slices"
	"strings"

	"bayesd/internal/bayes/ir"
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
)

// Argument is one of a family's parameters as the notation spells it.
type Argument struct {
	Name    string
	Aliases []string
	Domain  Domain
	// IsSD marks a standard deviation, in whose place people write a variance by mistake.
	IsSD bool
	// Default, if not nil, is the value when the argument is left out.
	Default *float64
}

// Form is one spelling of a family: its names, and its arguments in order.
type Form struct {
	Name      string   // as the notation prints it
	Aliases   []string // case and underscores do not matter
	Arguments []Argument
	// NamedOnly is for a form that is chosen among those of one name by its arguments' names.
	NamedOnly bool
	Family    *Family
	// Convert turns the arguments into the family's own. Nil means that they are those.
	Convert func(args []*ir.Expr) []*ir.Expr
	// Half means truncated below at 0.
	Half bool
}

// Family is a distribution as formulas of its parameters, p. The formulas may assume that p is
// within its domains and x within the support, and that x is constant if the family is discrete.
type Family struct {
	Discrete bool
	// Bounds gives the ends of the support. Either is nil where there is none, and Bounds itself is
	// nil where there is neither.
	Bounds func(p []*ir.Expr) (lower, upper *ir.Expr)
	// LogDensity has every constant.
	LogDensity func(x *ir.Expr, p []*ir.Expr) *ir.Expr
	// LogTail is log P(X > x) if upper, and else log P(X ≤ x). It is nil for an improper family.
	LogTail func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr
	// Hump, if not nil, gives about the centre and width of the distribution of x, of log x or of
	// logit x, as the support has no bound, a lower bound of 0, or is (0, 1).
	Hump func(p []*ir.Expr) (location, scale *ir.Expr)
	// Standard, if not nil, is the exact log density of (that variable − location)/scale at z.
	Standard func(z *ir.Expr, p []*ir.Expr) *ir.Expr
	// New is the distribution at given parameters. It is nil for an improper family.
	New func(p []float64) Distribution
	// Joint, if not nil, stands in place of all the above.
	Joint *Joint
}

var forms = map[string][]*Form{}

// register makes a form known to the notation.
func register(form Form) {
	for _, name := range append([]string{form.Name}, form.Aliases...) {
		if key := fold(name); !slices.Contains(forms[key], &form) {
			forms[key] = append(forms[key], &form)
		}
	}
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
