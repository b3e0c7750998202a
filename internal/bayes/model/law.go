package model

import (
	"maps"
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// law is the right side of a ~ statement.
type law struct {
	syntax.Pos
	form *dist.Form
	args []*expr // in the form's order

	lower, upper *expr // of Truncated
	// Of Censored: 1 where the true value is above or below the outcome, or the far end of its interval.
	right, left, until *expr

	// For a distribution that takes lists: the statement as it was written, or that an earlier member's stands for it too.
	written   *syntax.Statement
	isImplied bool
	cutpoints *Variable // of OrderedLogit
	marginal  *law      // of a member of MultiNormal, without regard to the others
}

func (l *law) isTruncated() bool { return l.lower != nil || l.upper != nil || l.form.Half }
func (l *law) isCensored() bool  { return l.right != nil || l.left != nil || l.until != nil }
func (l *law) isImproper() bool  { return l.form.Family.New == nil && l.form.Family.Joint == nil }

// inputs are the expressions that determine the distribution, which censoring does not.
func (l *law) inputs() []*expr {
	return slices.DeleteFunc(append(slices.Clone(l.args), l.lower, l.upper), func(e *expr) bool { return e == nil })
}

func (l *law) expressions() []*expr { return append(l.inputs(), l.right, l.left, l.until) }

func (l *law) isRandom() bool {
	return slices.ContainsFunc(l.inputs(), func(e *expr) bool { return e.random })
}

func (r *resolver) law(e syntax.Expr) *law {
	call, isCall := e.(*syntax.Call)
	if name, isName := e.(*syntax.Name); isName && dist.Lookup(name.Text) != nil {
		fail(name.Errorf("a distribution needs brackets: %s", signature(dist.Lookup(name.Text)[0])))
	}
	if !isCall {
		fail(e.Position().Errorf("~ must be followed by one distribution, such as Normal(mu, sigma); for a formula, write ="))
	}
	if _, name := severalCall(call); name != "" {
		fail(call.Errorf("%s cannot be truncated or censored", name))
	}
	switch strings.ToLower(call.Name) {
	case "truncated":
		l, bounds := r.wrapped(call, "lower", "upper")
		if l.isCensored() || l.lower != nil || l.upper != nil {
			fail(call.Errorf("Truncated goes directly round a distribution, and Censored outside it"))
		}
		l.lower, l.upper = finiteBound(bounds[0], -1), finiteBound(bounds[1], 1)
		return l
	case "censored":
		l, flags := r.wrapped(call, "right", "left", "upper")
		if l.isCensored() {
			fail(call.Errorf("one Censored takes right=, left= and upper= together"))
		}
		l.right, l.left, l.until = flags[0], flags[1], flags[2]
		return l
	}
	form := r.form(call)
	return &law{Pos: call.Pos, form: form, args: r.arguments(call, form)}
}

// finiteBound is nil for a bound that is written as Inf on its own side.
func finiteBound(e *expr, side int) *expr {
	switch {
	case e == nil:
	case side > 0 && math.IsInf(e.number, 1), side < 0 && e.function == negation && math.IsInf(e.args[0].number, 1):
		return nil
	}
	return e
}

// wrapped resolves a distribution followed by at least one of the named options.
func (r *resolver) wrapped(call *syntax.Call, names ...string) (*law, []*expr) {
	usage := call.Name + " takes a distribution, and then " + fault.List(names, "or") + " by name, as in " + call.Name + "(Normal(mu, sigma), " + names[0] + " = …)"
	if len(call.Args) < 2 {
		fail(call.Errorf("%s", usage))
	}
	inner, options := r.law(call.Args[0].Value), make([]*expr, len(names))
	for _, arg := range call.Args[1:] {
		i := slices.Index(names, arg.Name)
		if i < 0 || options[i] != nil {
			fail(arg.Value.Position().Errorf("%s", usage))
		}
		options[i] = r.expr(arg.Value)
	}
	return inner, options
}

// locatedHalves are ulam's spellings that take a location, unlike HalfNormal and HalfCauchy.
var locatedHalves = map[string]string{"half_normal": "dhalfnorm", "half_cauchy": "dhalfcauchy"}

func (r *resolver) form(call *syntax.Call) *dist.Form {
	forms := dist.Lookup(call.Name)
	if located, is := locatedHalves[call.Name]; is && len(call.Args) == 2 {
		forms = dist.Lookup(located)
	}
	if forms == nil {
		names := slices.Concat(dist.Names(), slices.Compact(slices.Sorted(maps.Values(severalNames))), []string{"Truncated", "Censored"})
		hint := fault.Suggest(call.Name, names)
		if hint == "" {
			hint = "; the distributions are " + fault.List(names, "and")
		}
		fail(call.Errorf("there is no distribution %s%s", fault.Quote(call.Name), hint))
	}
	positional := slices.ContainsFunc(call.Args, func(arg syntax.Arg) bool { return arg.Name == "" })
	if r.tree.Alist && call.Name == "gamma" && positional {
		fail(call.Errorf("inside alist, gamma(a, b) is (mean, scale) to ulam and (shape, rate) to others; write gamma(shape = …, rate = …) or dgamma2(mean, scale)"))
	}
	var signatures []string
	for _, form := range forms {
		fits := !slices.ContainsFunc(call.Args, func(arg syntax.Arg) bool { return argumentIndex(form, arg.Name) < 0 })
		if !form.NamedOnly || fits && len(call.Args) == len(form.Arguments) {
			return form
		}
		signatures = append(signatures, signature(form))
	}
	fail(call.Errorf("tools disagree on what the arguments of %s mean, so name them: %s", call.Name, fault.List(signatures, "or")))
	return nil
}

func signature(form *dist.Form) string {
	names := make([]string, len(form.Arguments))
	for i, argument := range form.Arguments {
		if names[i] = argument.Name; form.NamedOnly {
			names[i] += "="
		}
	}
	return form.Name + "(" + strings.Join(names, ", ") + ")"
}

func argumentIndex(form *dist.Form, name string) int {
	return slices.IndexFunc(form.Arguments, func(a dist.Argument) bool { return a.Name == name || slices.Contains(a.Aliases, name) })
}

// matchArguments does as R does: those with names first, and then the rest in order.
func matchArguments(call *syntax.Call, form *dist.Form) (given []syntax.Expr, named []bool) {
	given, named = make([]syntax.Expr, len(form.Arguments)), make([]bool, len(form.Arguments))
	if len(call.Args) > len(given) {
		fail(call.Errorf("%s takes %s, not %d", signature(form), count(len(given), "argument"), len(call.Args)))
	}
	for _, arg := range call.Args {
		if arg.Name == "" {
			continue
		}
		i := argumentIndex(form, arg.Name)
		if i < 0 {
			fail(arg.Value.Position().Errorf("%s has no argument %s", signature(form), fault.Quote(arg.Name)))
		}
		if named[i] {
			fail(arg.Value.Position().Errorf("the %s of %s is given twice", form.Arguments[i].Name, form.Name))
		}
		given[i], named[i] = arg.Value, true
	}
	for _, arg := range call.Args {
		if arg.Name == "" {
			given[slices.Index(given, nil)] = arg.Value
		}
	}
	return given, named
}

func (r *resolver) arguments(call *syntax.Call, form *dist.Form) []*expr {
	given, named := matchArguments(call, form)
	args := make([]*expr, len(given))
	for i, argument := range form.Arguments {
		switch {
		case given[i] != nil:
			args[i] = r.expr(given[i])
		case argument.Default != nil:
			args[i] = &expr{Pos: call.Pos, kind: kindNumber, number: *argument.Default}
		default:
			fail(call.Errorf("%s lacks its %s", signature(form), argument.Name))
		}
		if argument.IsSD && !named[i] {
			refuseVariance(args[i], form, argument.Name)
		}
	}
	return args
}

// refuseVariance refuses an expression that stands for an sd but looks like a variance or a precision.
func refuseVariance(e *expr, form *dist.Form, argument string) {
	const wording = "%s takes a standard deviation (sd), not a %s: write %s, or %s = %s if you do mean that"
	switch {
	case e.isSquare():
		fail(e.Errorf(wording, form.Name, "variance", e.args[0], argument, e))
	case e.looksLikeVariance():
		fail(e.Errorf(wording, form.Name, "variance", "sqrt("+e.String()+")", argument, e))
	case e.looksLikePrecision():
		fail(e.Errorf(wording, form.Name, "precision", e.args[1].args[0], argument, e))
	}
}

// isSquare reports whether e is written as s^2 or s * s.
func (e *expr) isSquare() bool {
	return e.isCall("^") && e.args[1].literal() == 2 ||
		e.isCall("*") && e.args[0].kind == kindVariable && e.args[0].text() == e.args[1].text()
}

// looksLikeVariance reports whether e is written as s^2, s^2 + t^2 or s^2 / n.
func (e *expr) looksLikeVariance() bool {
	return e.isSquare() ||
		e.isCall("+") && e.args[0].looksLikeVariance() && e.args[1].looksLikeVariance() ||
		e.isCall("/") && e.args[0].isSquare()
}

// looksLikePrecision reports whether e is written as 1 / s^2, which is what BUGS takes.
func (e *expr) looksLikePrecision() bool {
	return e.isCall("/") && e.args[0].literal() == 1 && e.args[1].isSquare()
}

// implyBounds truncates the prior of a parameter that is used directly as a scale, a rate or a probability.
func (r *resolver) implyBounds() {
	for _, v := range r.Variables {
		if v.law == nil {
			continue
		}
		for i, arg := range v.law.args {
			p, domain := arg.parameter(), v.law.form.Arguments[i].Domain
			if p == nil || domain == dist.Real || domain == dist.Correlation || p.isJoint() {
				continue
			}
			p.isPositive, p.isProbability = true, p.isProbability || domain == dist.Probability
			lower, upper := p.law.literalBounds()
			if lower < 0 {
				p.law.lower = &expr{Pos: p.law.Pos, kind: kindNumber}
			}
			if domain == dist.Probability && upper > 1 {
				p.law.upper = &expr{Pos: p.law.Pos, kind: kindNumber, number: 1}
			}
		}
	}
}

// literalBounds are the ends of the support: infinite where there is none, and NaN where it is not
// written as a number.
func (l *law) literalBounds() (lower, upper float64) {
	lower, upper = math.Inf(-1), math.Inf(1)
	if family := l.form.Family; family == dist.UniformFamily {
		lower, upper = l.args[0].literal(), l.args[1].literal()
	} else if family.Bounds != nil {
		low, high := family.Bounds(nil)
		if lower = low.Values[0]; high != nil {
			upper = high.Values[0]
		}
	}
	if l.form.Half {
		lower = 0
	}
	if l.lower != nil {
		lower = max(lower, l.lower.literal())
	}
	if l.upper != nil {
		upper = min(upper, l.upper.literal())
	}
	return lower, upper
}

// literal is the value of a number, with its sign, and NaN for anything else.
func (e *expr) literal() float64 {
	switch {
	case e.kind == kindNumber:
		return e.number
	case e.function == negation:
		return -e.args[0].literal()
	}
	return math.NaN()
}
