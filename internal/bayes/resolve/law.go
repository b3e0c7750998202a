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

// lawOf resolves a ~ statement of v. It gives the statement too if that is to be printed as it was written.
func (r *resolver) lawOf(v *graph.Variable, s *syntax.Statement) (l *graph.Law, written *syntax.Statement) {
	call, form := r.formOf(s.Right)
	if !form.TakesLists() || form.Wrapper != nil {
		if l = r.law(call, form); isOfCategories(l.Family()) {
			return l, s
		}
		return l, nil
	}
	written = s
	if m, isMember := r.members[s]; isMember {
		call = r.inOurOrder(call, form)
		written = &syntax.Statement{Left: m.left, Random: true, Right: call}
	}
	return r.listLaw(v, s, call, form), written
}

func (r *resolver) law(call *syntax.Call, form *dist.Form) *graph.Law {
	if form.Wrapper != nil {
		return r.wrapper(call, form)
	}
	call, kernel := withoutKernel(call, form)
	given, isNamed := matchArguments(call, form)
	l := &graph.Law{Pos: call.Pos, Form: form, IsNamed: isNamed, MayBeBUGS: r.mayBeBUGS(call), Kernel: kernel}
	for i, argument := range form.Arguments {
		if given[i] != nil {
			l.Args = append(l.Args, r.expr(given[i]))
		} else {
			l.Args = append(l.Args, number(*argument.Default, call.Pos))
		}
	}
	return l
}

// withoutKernel takes the one argument that is no number out of a GP.
func withoutKernel(call *syntax.Call, form *dist.Form) (_ *syntax.Call, kernel string) {
	i := slices.IndexFunc(call.Args, func(arg syntax.Arg) bool { return arg.Name == dist.KernelArgument })
	if i < 0 || form.Family != dist.GPFamily {
		return call, ""
	}
	name, isText := call.Args[i].Value.(*syntax.Text)
	if !isText || !slices.Contains(dist.Kernels, name.Value) || len(form.Arguments) > 2 {
		var quoted []string
		for _, kernel := range dist.Kernels {
			quoted = append(quoted, fault.Quote(kernel))
		}
		fail(call.Args[i].Value.Position().Errorf("the kernel of a GP is %s, in quotes; a periodic one takes period = in its place",
			fault.List(quoted, "or")))
	}
	return &syntax.Call{Pos: call.Pos, Name: call.Name, Args: slices.Delete(slices.Clone(call.Args), i, i+1)}, name.Value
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
			if argument.IsNamedOnly && !argument.IsOptional {
				needsNames = true
				hasNames = hasNames && isGiven(form, i)
			}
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
