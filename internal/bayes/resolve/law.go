package resolve

import (
	"cmp"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// resolveLaw gives a variable its law, and the model the statement that prints it.
func (r *resolver) resolveLaw(s graph.Statement) {
	v, written := s.Variable, r.sources[s.Variable].law
	call, form := r.formOf(written.Right)
	if !form.TakesLists() {
		v.Law = r.law(call, form)
		r.model.Statements = append(r.model.Statements, s)
		return
	}
	s.Written = written
	if m, isMember := r.members[written]; isMember {
		call = r.inOurOrder(call, form)
		s.Written = &syntax.Statement{Left: m.left, Random: true, Right: call}
	}
	v.Law = r.listLaw(v, call, form)
	if v.Law.Member == nil || v.Law.Member.Place == 0 {
		r.model.Statements = append(r.model.Statements, s)
	}
}

func (r *resolver) law(call *syntax.Call, form *dist.Form) *graph.Law {
	if form.Wrapper != nil {
		return r.wrapper(call, form)
	}
	given, isNamed := matchArguments(call, form)
	l := &graph.Law{Pos: call.Pos, Form: form, IsNamed: isNamed, MayBeBUGS: r.mayBeBUGS(call)}
	for i, argument := range form.Arguments {
		var arg *graph.Expr
		if given[i] != nil {
			arg = r.expr(given[i])
		} else {
			arg = number(*argument.Default, call.Pos)
		}
		l.Args = append(l.Args, arg)
	}
	return l
}

// wrapper resolves a distribution that is followed by at least one option. An option that is written as its default is left out.
func (r *resolver) wrapper(call *syntax.Call, form *dist.Form) *graph.Law {
	if len(call.Args) < 2 {
		fail(call.Errorf("%s", wrapperUsage(call, form)))
	}
	innerCall, innerForm := r.formOf(call.Args[0].Value)
	if innerForm.TakesLists() {
		fail(innerCall.Errorf("%s cannot be truncated or censored", innerForm.Name))
	}
	l := &graph.Law{Form: form, Inner: r.law(innerCall, innerForm), Args: make([]*graph.Expr, len(form.Arguments))}
	l.Pos = l.Inner.Pos
	for _, arg := range call.Args[1:] {
		i := argumentIndex(form, arg.Name)
		if i < 0 || l.Args[i] != nil {
			fail(arg.Value.Position().Errorf("%s", wrapperUsage(call, form)))
		}
		l.Args[i] = r.expr(arg.Value)
	}
	if objection := form.Wrapper.Objection(l.Inner.Form); objection != "" {
		fail(call.Errorf("%s", objection))
	}
	for i, option := range form.Arguments {
		if l.Args[i] != nil && option.Default != nil && l.Args[i].Literal() == *option.Default {
			l.Args[i] = nil
		}
	}
	if !slices.ContainsFunc(l.Args, func(e *graph.Expr) bool { return e != nil }) {
		return l.Inner
	}
	return l
}

func wrapperUsage(call *syntax.Call, form *dist.Form) string {
	names := argumentNames(form)
	return call.Name + " takes a distribution, and then " + fault.List(names, "or") + " by name, as in " +
		call.Name + "(Normal(mu, sigma), " + names[0] + " = …)"
}

// locatedHalves are ulam's spellings that take a location, unlike HalfNormal and HalfCauchy.
var locatedHalves = map[string]string{"half_normal": "dhalfnorm", "half_cauchy": "dhalfcauchy"}

// formOf chooses, among the forms of a distribution's name, the first that suits the arguments.
func (r *resolver) formOf(e syntax.Expr) (*syntax.Call, *dist.Form) {
	if name, isName := e.(*syntax.Name); isName && dist.Lookup(name.Text) != nil {
		fail(name.Errorf("a distribution needs brackets: %s", signature(dist.Lookup(name.Text)[0])))
	}
	call, isCall := e.(*syntax.Call)
	if !isCall {
		fail(e.Position().Errorf("~ must be followed by one distribution, such as Normal(mu, sigma); for a formula, write ="))
	}
	forms := dist.Lookup(call.Name)
	if located, isLocated := locatedHalves[call.Name]; isLocated && len(call.Args) == 2 {
		forms = dist.Lookup(located)
	}
	if forms == nil {
		fail(call.Errorf("there is no distribution %s%s", fault.Quote(call.Name), hintAmong(call.Name, dist.Names(), "distributions")))
	}
	form := chooseForm(call, forms)
	if reason := r.ambiguity(call); form == nil || reason != "" && !namesAll(call, form) {
		var signatures []string
		for _, form := range forms {
			signatures = append(signatures, form.Name+"("+strings.Join(argumentNames(form), "=, ")+"=)")
		}
		reason = cmp.Or(reason, "tools disagree on what the arguments of "+call.Name+" mean")
		fail(call.Errorf("%s, so name them: %s", reason, fault.List(signatures, "or")))
	}
	return call, form
}

// chooseForm takes the first form whose own names are all given, or else one that needs none.
func chooseForm(call *syntax.Call, forms []*dist.Form) (plain *dist.Form) {
	isGiven := func(form *dist.Form, i int) bool {
		return slices.ContainsFunc(call.Args, func(arg syntax.Arg) bool { return argumentIndex(form, arg.Name) == i })
	}
	for _, form := range forms {
		needsNames, hasNames := false, true
		for i, argument := range form.Arguments {
			needsNames = needsNames || argument.IsNamedOnly
			hasNames = hasNames && (!argument.IsNamedOnly || isGiven(form, i))
		}
		switch {
		case !needsNames:
			plain = form
		case hasNames:
			return form
		}
	}
	return plain
}

// namesAll reports whether every argument is named, but for a number of trials, which cannot be mistaken.
func namesAll(call *syntax.Call, form *dist.Form) bool {
	given, isNamed := matchArguments(call, form)
	for i, argument := range form.Arguments {
		if given[i] != nil && !isNamed[i] && argument.Domain != dist.Whole {
			return false
		}
	}
	return true
}

// ambiguity says why a spelling cannot be read by the order of its arguments. It is empty if it can.
func (r *resolver) ambiguity(call *syntax.Call) string {
	switch name := call.Name; {
	case name == "gamma" && r.tree.Alist:
		return "inside alist, gamma(a, b) is (mean, scale) to ulam, as dgamma2 is, and (shape, rate) to others"
	case name == "beta_binomial" && !r.tree.Alist:
		return "beta_binomial(n, a, b) takes two shapes in Stan, and a mean and a precision in ulam"
	case strings.EqualFold(strings.ReplaceAll(name, "_", ""), "ZeroInflatedPoisson"):
		return "the first argument of " + name + " is the share of extra zeros to some tools, and 1 minus that to PyMC"
	case name == "dgampois" && r.schema.IsForQuap:
		return "the second argument of dgampois is a scale to rethinking's quap, and phi to its ulam"
	}
	return ""
}

func argumentNames(form *dist.Form) []string {
	names := make([]string, len(form.Arguments))
	for i, argument := range form.Arguments {
		names[i] = argument.Name
	}
	return names
}

func signature(form *dist.Form) string {
	names := argumentNames(form)
	for i, argument := range form.Arguments {
		if argument.IsNamedOnly {
			names[i] += "="
		}
	}
	return form.Name + "(" + strings.Join(names, ", ") + ")"
}

func argumentIndex(form *dist.Form, name string) int {
	return slices.IndexFunc(form.Arguments, func(a dist.Argument) bool { return a.Name == name || slices.Contains(a.Aliases, name) })
}

// matchArguments does as R does: those with names first, and then the rest in order. Only one with a default may be nil.
func matchArguments(call *syntax.Call, form *dist.Form) (given []syntax.Expr, isNamed []bool) {
	given, isNamed = make([]syntax.Expr, len(form.Arguments)), make([]bool, len(form.Arguments))
	if len(call.Args) > len(given) {
		fail(call.Errorf("%s takes %s, not %d", signature(form), fault.Count(len(given), "argument"), len(call.Args)))
	}
	for _, arg := range call.Args {
		if arg.Name == "" {
			continue
		}
		i := argumentIndex(form, arg.Name)
		if i < 0 {
			fail(arg.Value.Position().Errorf("%s has no argument %s", signature(form), fault.Quote(arg.Name)))
		}
		if isNamed[i] {
			fail(arg.Value.Position().Errorf("the %s of %s is given twice", form.Arguments[i].Name, form.Name))
		}
		given[i], isNamed[i] = arg.Value, true
	}
	for _, arg := range call.Args {
		if arg.Name == "" {
			given[slices.Index(given, nil)] = arg.Value
		}
	}
	for i, argument := range form.Arguments {
		if given[i] == nil && argument.Default == nil {
			fail(call.Errorf("%s lacks its %s", signature(form), argument.Name))
		}
	}
	return given, isNamed
}
