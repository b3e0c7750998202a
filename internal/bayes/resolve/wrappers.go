package resolve

import (
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// wrapper resolves a law that has others within it. One whose options are all written as their defaults is just the law within.
func (r *resolver) wrapper(call *syntax.Call, form *dist.Form) *graph.Law {
	l := &graph.Law{Pos: call.Pos, Form: form}
	given, inners := matchOptions(call, form)
	for _, inner := range inners {
		l.Inners = append(l.Inners, r.innerLaw(form, inner))
	}
	if l.OnlyObserves() || form == dist.TruncatedForm {
		l.Pos = l.Inners[0].Pos
	}
	for i, option := range form.Options() {
		switch {
		case given[i] == nil:
			l.Args = append(l.Args, nil)
		case option.Kind == dist.List:
			l.Args = append(l.Args, r.weights(given[i], l)...)
		default:
			l.Args = append(l.Args, r.expr(given[i]))
			if option.Default != nil && l.Args[i].Literal() == *option.Default {
				l.Args[i] = nil
			}
		}
	}
	for _, inner := range l.Inners {
		if objection := form.Wrapper.Objection; objection != nil && objection(inner.Form) != "" {
			fail(call.Errorf("%s", objection(inner.Form)))
		}
		if inner.Family().Discrete != l.Family().Discrete {
			fail(inner.Errorf("the components of %s must all be counts, or all be continuous; for extra zeros, write ZeroInflated(p, …)", form.Name))
		}
	}
	if l.Args != nil && !slices.ContainsFunc(l.Args, func(e *graph.Expr) bool { return e != nil }) {
		return l.Inners[0]
	}
	return l
}

// matchOptions tells a wrapper's distributions from its other arguments.
func matchOptions(call *syntax.Call, form *dist.Form) (options, inners []syntax.Expr) {
	described := form.Options()
	options = make([]syntax.Expr, len(described))
	misuse := func(at syntax.Pos) { fail(at.Errorf("%s", wrapperUsage(call, form))) }
	var positional []syntax.Expr
	for _, arg := range call.Args {
		i := slices.IndexFunc(described, func(a dist.Argument) bool { return a.Name == arg.Name || slices.Contains(a.Aliases, arg.Name) })
		switch {
		case arg.Name == "":
			positional = append(positional, arg.Value)
		case i < 0 || options[i] != nil:
			misuse(arg.Value.Position())
		default:
			options[i] = arg.Value
		}
	}
	for _, argument := range form.Arguments {
		i := slices.IndexFunc(described, func(a dist.Argument) bool { return a.Name == argument.Name })
		switch {
		case i >= 0 && (options[i] != nil || argument.IsOptional):
		case len(positional) == 0 || argument.IsNamedOnly || argument.Kind == dist.Inners && len(positional) < 2:
			misuse(call.Pos)
		case argument.Kind == dist.Inners:
			inners, positional = positional, nil
		case isDistribution(positional[0]) && i >= 0:
			misuse(positional[0].Position())
		case i < 0:
			inners, positional = positional[:1], positional[1:]
		default:
			options[i], positional = positional[0], positional[1:]
		}
	}
	if len(positional) > 0 {
		misuse(positional[0].Position())
	}
	if len(call.Args) == len(inners) && len(described) > 0 {
		misuse(call.Pos)
	}
	return options, inners
}

func isDistribution(e syntax.Expr) bool {
	call, isCall := e.(*syntax.Call)
	return isCall && graph.Functions[call.Name] == nil && dist.Lookup(call.Name) != nil
}

func wrapperUsage(call *syntax.Call, form *dist.Form) string {
	var parts, optional []string
	for _, argument := range form.Arguments {
		switch {
		case argument.IsOptional:
			optional = append(optional, argument.Name)
		case argument.Kind == dist.Inner:
			parts = append(parts, "Normal(mu, sigma)")
		case argument.Kind == dist.Inners:
			parts = append(parts, "Normal(m1, s1), Normal(m2, s2)")
		case argument.Kind == dist.List:
			parts = append(parts, "c(p, 1 - p)")
		default:
			parts = append(parts, argument.Name)
		}
	}
	if optional == nil {
		return call.Name + " is written as in " + call.Name + "(" + strings.Join(parts, ", ") + ")"
	}
	return call.Name + " takes a distribution, and then " + fault.List(optional, "or") + " by name, as in " +
		call.Name + "(" + parts[0] + ", " + optional[0] + " = …)"
}

func (r *resolver) innerLaw(outer *dist.Form, e syntax.Expr) *graph.Law {
	const refusal = "%s cannot be truncated or censored, or stand within %s"
	call, form := r.formOf(e)
	takesCategories := outer == dist.WeightedForm || outer == dist.CompleteRowsForm
	if form.Wrapper == nil && isOfCategories(form.Family) && takesCategories {
		return r.listLaw(r.current, nil, call, form)
	}
	if form.Wrapper == nil && (form.TakesLists() || form.Family.IsSmooth) {
		fail(call.Errorf(refusal, form.Name, outer.Name))
	}
	l := r.law(call, form)
	if isOfCategories(l.Family()) && !takesCategories {
		fail(call.Errorf(refusal, l.Base().Form.Name, outer.Name))
	}
	if l.Family().IsImproper() && outer != dist.TruncatedForm {
		fail(call.Errorf("%s has no finite mass, so cannot stand within %s", form.Name, outer.Name))
	}
	return l
}

func isOfCategories(family *dist.Family) bool {
	return family == dist.SoftmaxFamily || family == dist.OrderedLogitFamily
}

// weights are those of a mixture's components: a list, or a parameter with a Dirichlet prior.
func (r *resolver) weights(given syntax.Expr, mixture *graph.Law) []*graph.Expr {
	if _, prior := r.namedParameter(given); listed(given, "c") == nil && (prior == nil || prior.Family != dist.DirichletFamily) {
		fail(given.Position().Errorf("the weights of %s are a list, as in c(p, 1 - p), or a parameter with a Dirichlet prior", mixture.Form.Name))
	}
	weights := r.list(given, len(mixture.Inners), "weights")
	checkTotal(weights)
	return weights
}

// checkTotal refuses probabilities that are written as numbers, and do not add up to 1 within their rounding.
func checkTotal(probabilities []*graph.Expr) {
	total := 0.0
	for _, p := range probabilities {
		total += p.Literal()
	}
	if math.Abs(total-1) > 0.02 {
		fail(probabilities[0].Errorf("these probabilities add up to %s, not to 1", fault.Number(total)))
	}
}
