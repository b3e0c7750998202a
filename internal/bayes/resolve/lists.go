package resolve

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// A distribution that takes lists is resolved into a law with an argument for each item. A parameter that stands for a list gets
// an axis, whose labels are 1, 2, ….

// listed returns the items of c(…), or of a call of another name, and nil for anything else.
func listed(e syntax.Expr, name string) (items []syntax.Expr) {
	if call, isCall := e.(*syntax.Call); isCall && call.Name == name {
		for _, arg := range call.Args {
			items = append(items, arg.Value)
		}
	}
	return items
}

// listForm is the form of a distribution that takes lists, and nil for anything else.
func listForm(e syntax.Expr) *dist.Form {
	if call, isCall := e.(*syntax.Call); isCall {
		if forms := dist.Lookup(call.Name); forms != nil && forms[0].TakesLists() && forms[0].Wrapper == nil {
			return forms[0]
		}
	}
	return nil
}

// itemisedLaw is a law that is being given its arguments item by item.
type itemisedLaw struct{ *graph.Law }

func newItemisedLaw(form *dist.Form, at syntax.Pos) itemisedLaw {
	return itemisedLaw{&graph.Law{Pos: at, Form: &dist.Form{Name: form.Name, Family: form.Family}}}
}

func (l itemisedLaw) add(argument dist.Argument, items ...*graph.Expr) {
	for _, item := range items {
		l.Args = append(l.Args, item)
		l.IsNamed = append(l.IsNamed, false)
		l.Form.Arguments = append(l.Form.Arguments, argument)
	}
}

func (r *resolver) listLaw(v *graph.Variable, s *syntax.Statement, call *syntax.Call, form *dist.Form) *graph.Law {
	given, _ := matchArguments(call, form)
	l := newItemisedLaw(form, call.Pos)
	if form.Given != nil {
		r.addMember(l, r.members[s], form, given)
		return l.Law
	}
	for i, argument := range form.Arguments {
		switch argument.Kind {
		case dist.List:
			items := r.exprs(listItems(call, form, given[i]))
			l.add(argument, items...)
			makeList(v, graph.Numerals(len(items)), call.Pos)
		case dist.Shares:
			r.addShares(l, argument, given[i])
		case dist.Cutpoints:
			l.add(argument, r.cutpoints(form, given[i])...)
		default:
			l.add(argument, r.expr(given[i]))
		}
	}
	if form.Family.Joint != nil && (v.Role == graph.Outcome || v.IndexNames != nil) {
		fail(v.Errorf("%s is the prior of one parameter as a whole, so %s can be neither data nor indexed on the left",
			form.Name, fault.Quote(v.Name)))
	}
	return l.Law
}

func listItems(call *syntax.Call, form *dist.Form, list syntax.Expr) []syntax.Expr {
	items := listed(list, "c")
	if len(items) < 2 || len(items) > graph.MaxCategories {
		fail(call.Errorf("%s takes a list of 2 to %d %ss, as in %[1]s(c(1, 1, 1))", form.Name, graph.MaxCategories, form.Arguments[0].Name))
	}
	return items
}

// addShares takes softmax(…) of scores, or shares that add up to 1.
func (r *resolver) addShares(l itemisedLaw, argument dist.Argument, given syntax.Expr) {
	if scores := listed(given, "softmax"); len(scores) >= 2 && len(scores) <= graph.MaxCategories {
		argument.Name = "score"
		l.add(argument, r.exprs(scores)...)
		return
	}
	shares := r.shares(given)
	if len(shares) < 2 || len(shares) > graph.MaxCategories {
		fail(given.Position().Errorf("%s takes softmax(s1, s2, …) of 2 to %d scores, c(p1, p2, …), or a parameter with a Dirichlet prior",
			l.Form.Name, graph.MaxCategories))
	}
	if listed(given, "c") != nil {
		argument.Domain = dist.Probability
		checkTotal(shares)
	}
	l.add(argument, shares...)
	l.Form.Convert = func(p []*ir.Expr) []*ir.Expr {
		scores := make([]*ir.Expr, len(p))
		for k, share := range p {
			scores[k] = share.Log()
		}
		return scores
	}
}

// shares resolves c(p, 1 - p), p, or one of several such parameters, as in P[z]. It is nil for anything else.
func (r *resolver) shares(given syntax.Expr) []*graph.Expr {
	if items := listed(given, "c"); items != nil {
		return r.exprs(items)
	}
	if _, isIndex := given.(*syntax.Index); !isIndex {
		if p, _ := r.namedParameter(given); p == nil {
			return nil
		}
	}
	whole := r.expr(given)
	options := []*graph.Expr{whole}
	if whole.Kind == graph.Pick {
		options = whole.Args[1:]
	}
	var shares []*graph.Expr
	for k := range r.countShares(options[0].Variable) {
		var items []*graph.Expr
		for _, option := range options {
			if option.Args != nil || r.countShares(option.Variable) == 0 {
				return nil
			}
			makeList(option.Variable, graph.Numerals(r.countShares(options[0].Variable)), whole.Pos)
			items = append(items, itemOf(option.Variable, whole.Pos, k))
		}
		share := items[0]
		if whole.Kind == graph.Pick {
			share = r.expr(given)
			copy(share.Args[1:], items)
		}
		shares = append(shares, share)
	}
	return shares
}

// countShares is 0 for anything but a parameter with a Dirichlet prior.
func (r *resolver) countShares(v *graph.Variable) int {
	if v == nil || v.Role != graph.Parameter {
		return 0
	}
	return len(r.concentrations(r.sources[v].law.Right))
}

// concentrations are nil for anything but a Dirichlet.
func (r *resolver) concentrations(law syntax.Expr) []syntax.Expr {
	if form := listForm(law); form == nil || form.Family != dist.DirichletFamily {
		return nil
	}
	call, form := r.formOf(law)
	given, _ := matchArguments(call, form)
	return listItems(call, form, given[0])
}

func (r *resolver) cutpoints(form *dist.Form, given syntax.Expr) []*graph.Expr {
	if items := listed(given, "c"); items != nil && len(items) < graph.MaxCategories {
		for _, item := range items {
			if v := r.expr(item).Variable; v == nil || v.Role != graph.Parameter {
				fail(item.Position().Errorf("each cutpoint of %s must be a parameter with a prior of its own, as in k1 ~ Normal(0, 1.5)", form.Name))
			}
		}
		isTheirOrder := func(order []syntax.Expr) bool { return slices.Equal(r.indexNames(order), r.indexNames(items)) }
		if len(items) > 1 && !slices.ContainsFunc(r.orders, isTheirOrder) {
			r.orders = append(r.orders, items)
		}
		return r.exprs(items)
	}
	v, prior := r.namedParameter(given)
	if v == nil || prior != nil {
		fail(given.Position().Errorf("the cutpoints of %s must be a parameter with a prior of its own, as in cutpoints ~ Normal(0, 1.5)",
			form.Name))
	}
	v.IsOrdered, axisOf(v).IsList = true, true
	return []*graph.Expr{{Pos: given.Position(), Kind: graph.Elements, Variable: v}}
}

// namedParameter is the parameter that e is the bare name of, and the form of its prior if that takes lists.
func (r *resolver) namedParameter(e syntax.Expr) (*graph.Variable, *dist.Form) {
	if name, isName := e.(*syntax.Name); isName {
		if v := r.variables[r.canonical(name)]; v != nil && v.Role == graph.Parameter {
			return v, listForm(r.sources[v].law.Right)
		}
	}
	return nil, nil
}

// list resolves an argument that stands for that many values: c(…), a parameter, which gets an element for each, or one value for
// them all.
func (r *resolver) list(e syntax.Expr, length int, plural string) []*graph.Expr {
	if items := listed(e, "c"); items != nil {
		if len(items) != length {
			fail(e.Position().Errorf("there must be %d %s, not %d", length, plural, len(items)))
		}
		return r.exprs(items)
	}
	v, _ := r.namedParameter(e)
	if v == nil {
		return r.exprs(slices.Repeat([]syntax.Expr{e}, length))
	}
	makeList(v, graph.Numerals(length), e.Position())
	items := make([]*graph.Expr, length)
	for k := range items {
		items[k] = itemOf(v, e.Position(), k)
	}
	return items
}

// makeList gives a parameter the labels of a list.
func makeList(v *graph.Variable, labels []string, at syntax.Pos) {
	axis := axisOf(v)
	if axis.Labels != nil && !slices.Equal(axis.Labels, labels) {
		fail(at.Errorf("%s must have %s here, but has %d elsewhere", fault.Quote(v.Name), fault.Count(len(labels), "element"), len(axis.Labels)))
	}
	axis.IsList, axis.Labels = true, labels
}

// itemOf is v[k+1], or v[k+1, l+1].
func itemOf(v *graph.Variable, at syntax.Pos, places ...int) *graph.Expr {
	item := referenceTo(v, at)
	for _, place := range places {
		item.Args = append(item.Args, number(float64(place+1), at))
	}
	return item
}

// checkLists refuses the priors that cannot serve as they are used.
func (r *resolver) checkLists() {
	for _, v := range r.model.With(graph.Parameter) {
		family := v.Law.Family()
		if family == dist.LKJFamily && (v.Axis == nil || v.Axis.Labels == nil) {
			fail(v.Errorf("nothing says how large %s is; use it in MultiNormal(means, %s, sds)", fault.Quote(v.Name), fault.Clip(v.Name)))
		}
		if v.IsOrdered && (family.Bounds != nil || v.Law.Inners != nil || v.Law.IsTruncated() || v.Law.IsRandom()) {
			fail(v.Law.Errorf("the prior of cutpoints must be a fixed distribution on the whole line, such as Normal(0, 1.5)"))
		}
	}
}
