package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// The distributions that take lists are resolved here, into laws with a scalar argument for each item. A parameter that
// stands for a list becomes one with groups, whose labels are 1, 2, ….

// Limits on the length of a list.
const (
	maxCorrelated = 12
	maxCategories = 100
)

// severalNames gives the usual name for each spelling of those distributions, in lower case and without underscores.
var severalNames = map[string]string{
	"multinormal": "MultiNormal", "dmvnorm2": "MultiNormal", "mvnormal": "MultiNormal",
	"lkjcorr": "LKJcorr", "dlkjcorr": "LKJcorr", "lkj": "LKJcorr",
	"dirichlet": "Dirichlet", "ddirichlet": "Dirichlet",
	"orderedlogit": "OrderedLogit", "dordlogit": "OrderedLogit", "orderedlogistic": "OrderedLogit",
	"categorical": "Categorical", "dcategorical": "Categorical",
}

// severalCall is e if it is a call of one of them, with the usual name.
func severalCall(e syntax.Expr) (*syntax.Call, string) {
	call, isCall := e.(*syntax.Call)
	if !isCall {
		return nil, ""
	}
	return call, severalNames[strings.ToLower(strings.ReplaceAll(call.Name, "_", ""))]
}

// listed returns the items of c(…), or of a call of another name, and nil for anything else.
func listed(e syntax.Expr, name string) (items []syntax.Expr) {
	if call, isCall := e.(*syntax.Call); isCall && call.Name == name {
		for _, arg := range call.Args {
			items = append(items, arg.Value)
		}
	}
	return items
}

// member is the place of a variable on the left of c(a, b) ~ MultiNormal(…).
type member struct {
	whole *syntax.Statement
	lefts []syntax.Expr // of itself, last, and of those before it
	count int
}

// splitStatements gives each member of c(a, b)[g] a statement of its own.
func (r *resolver) splitStatements() (statements []*syntax.Statement) {
	for i := range r.tree.Statements {
		s := &r.tree.Statements[i]
		base, indexes := s.Left, []syntax.Expr(nil)
		if index, isIndex := base.(*syntax.Index); isIndex {
			base, indexes = index.Base, index.Indexes
		}
		lefts := listed(base, "c")
		if _, name := severalCall(s.Right); (name == "MultiNormal" && s.Random) != (len(lefts) > 1) {
			fail(s.Left.Position().Errorf("several names on the left and MultiNormal go together, as in c(a, b)[group] ~ MultiNormal(c(a_bar, b_bar), Rho, tau)"))
		}
		if len(lefts) > maxCorrelated {
			fail(s.Left.Position().Errorf("at most %d variables may be correlated, not %d", maxCorrelated, len(lefts)).WithKind(fault.TooLarge))
		}
		if len(lefts) < 2 {
			statements = append(statements, s)
			continue
		}
		for k, left := range lefts {
			if indexes != nil {
				lefts[k] = &syntax.Index{Pos: left.Position(), Base: left, Indexes: indexes}
			}
			own := &syntax.Statement{Left: lefts[k], Random: true, Right: s.Right}
			r.members[own], statements = member{s, lefts[:k+1], len(lefts)}, append(statements, own)
		}
	}
	return statements
}

// severalLaw resolves the right side of a statement if it is one of these distributions, and is nil otherwise.
func (r *resolver) severalLaw(v *Variable) *law {
	call, name := severalCall(v.statements.law.Right)
	if name == "" {
		return nil
	}
	l := &law{Pos: call.Pos, form: &dist.Form{Name: name}, written: v.statements.law}
	switch name {
	case "MultiNormal":
		r.multiNormal(l, r.members[v.statements.law], severalArguments(call, "means", "Rho", "sds"))
	case "LKJcorr":
		l.form.Family = dist.LKJFamily
		l.add("eta", dist.Positive, r.expr(severalArguments(call, "eta")[0]))
	case "Dirichlet":
		l.form.Family = dist.DirichletFamily
		l.add("concentration", dist.Positive, r.exprs(concentrations(call))...)
		r.number(v, numerals(len(l.args)), call.Pos)
	case "Categorical":
		r.categorical(l, severalArguments(call, "p")[0])
	default:
		r.orderedLogit(l, severalArguments(call, "phi", "cutpoints"))
	}
	if l.form.Family.Joint != nil && (v.Role == Outcome || v.indexText != nil) {
		fail(v.errorf("%s is the prior of one parameter as a whole, so %s can be neither data nor indexed on the left", name, fault.Quote(v.Name)))
	}
	return l
}

func (l *law) add(name string, domain dist.Domain, args ...*expr) {
	for _, arg := range args {
		l.args, l.form.Arguments = append(l.args, arg), append(l.form.Arguments, dist.Argument{Name: name, Domain: domain})
	}
}

func severalArguments(call *syntax.Call, names ...string) []syntax.Expr {
	form := &dist.Form{Name: call.Name}
	for _, name := range names {
		form.Arguments = append(form.Arguments, dist.Argument{Name: name})
	}
	given, _ := matchArguments(call, form)
	if i := slices.Index(given, nil); i >= 0 {
		fail(call.Errorf("%s lacks its %s", signature(form), names[i]))
	}
	return given
}

func concentrations(dirichlet *syntax.Call) []syntax.Expr {
	items := listed(severalArguments(dirichlet, "concentration")[0], "c")
	if len(items) < 2 || len(items) > maxCategories {
		fail(dirichlet.Errorf("Dirichlet takes a list of 2 to %d concentrations, as in Dirichlet(c(1, 1, 1))", maxCategories))
	}
	return items
}

func numerals(count int) []string {
	labels := make([]string, count)
	for i := range labels {
		labels[i] = strconv.Itoa(i + 1)
	}
	return labels
}

// number makes a parameter a list with the given labels.
func (r *resolver) number(v *Variable, labels []string, at syntax.Pos) {
	g := r.groupOf(v)
	if g.numbered != nil && !slices.Equal(g.numbered, labels) {
		fail(at.Errorf("%s must have %s here, but has %d elsewhere", fault.Quote(v.Name), count(len(labels), "element"), len(g.numbered)))
	}
	g.numbered = labels
}

// itemOf is v[k+1], or v[k+1, l+1].
func itemOf(v *Variable, at syntax.Pos, places ...int) *expr {
	item := &expr{Pos: at, kind: kindVariable, variable: v, random: true}
	for _, place := range places {
		item.args = append(item.args, &expr{Pos: at, kind: kindNumber, number: float64(place + 1)})
	}
	return item
}

// namedParameter is the parameter that e is the bare name of, and the usual name of its prior if that takes lists.
func (r *resolver) namedParameter(e syntax.Expr) (v *Variable, prior string) {
	if name, isName := e.(*syntax.Name); isName {
		if v = r.variables[r.canonical(name)]; v != nil && v.Role == Parameter {
			_, prior = severalCall(v.statements.law.Right)
			return v, prior
		}
	}
	return nil, ""
}

// list resolves an argument that stands for that many values: c(…), a parameter, which gets an element for each, or
// one value for them all.
func (r *resolver) list(e syntax.Expr, length int, what string) []*expr {
	items := listed(e, "c")
	if items != nil && len(items) != length {
		fail(e.Position().Errorf("there must be %d %s, not %d", length, what, len(items)))
	}
	v, _ := r.namedParameter(e)
	resolved := make([]*expr, length)
	for k := range resolved {
		switch {
		case items != nil:
			resolved[k] = r.expr(items[k])
		case v != nil:
			r.number(v, numerals(length), e.Position())
			resolved[k] = itemOf(v, e.Position(), k)
		default:
			resolved[k] = r.expr(e)
		}
	}
	return resolved
}

// multiNormal is a member's distribution given the members before it.
func (r *resolver) multiNormal(l *law, m member, args []syntax.Expr) {
	size := len(m.lefts)
	if l.written = m.whole; size > 1 {
		l.written, l.isImplied = nil, true
	}
	l.add("mean", dist.Real, r.list(args[0], m.count, "means")[:size]...)
	rho, prior := r.namedParameter(args[1])
	if _, last := r.namedParameter(args[2]); last == "LKJcorr" || prior != "LKJcorr" && m.count > 2 {
		fail(args[1].Position().Errorf("MultiNormal takes means, then a correlation matrix with an LKJcorr prior, then standard deviations"))
	}
	sds := r.list(args[2], m.count, "standard deviations")
	if slices.ContainsFunc(sds, (*expr).isSquare) {
		fail(args[2].Position().Errorf("MultiNormal takes standard deviations, not variances: leave out the square"))
	}
	l.add("sd", dist.Positive, sds[:size]...)
	l.marginal = &law{Pos: l.Pos, form: &dist.Form{Name: l.form.Name, Family: dist.NormalFamily}}
	l.marginal.add("mean", dist.Real, l.args[size-1])
	l.marginal.add("sd", dist.Positive, sds[size-1])
	if prior == "LKJcorr" {
		var labels []string
		for _, pair := range dist.Pairs(m.count) {
			labels = append(labels, fmt.Sprint(pair[0]+1, ",", pair[1]+1))
		}
		r.number(rho, labels, args[1].Position())
		for _, pair := range dist.Pairs(size) {
			l.add("correlation", dist.Real, itemOf(rho, args[1].Position(), pair[0], pair[1]))
		}
	} else if size == 2 { // one correlation may be a plain number
		l.add("correlation", dist.Correlation, r.expr(args[1]))
	}
	l.add("value", dist.Real, r.exprs(m.lefts[:size-1])...)

	l.form.Family = dist.NormalFamily
	l.form.Convert = func(p []*ir.Expr) []*ir.Expr {
		earlier := len(p) - (size - 1)
		mean, sd := dist.ConditionalNormal(p[:size], p[size:2*size], p[2*size:earlier], p[earlier:])
		return []*ir.Expr{mean, sd}
	}
}

// checkSeveral refuses the priors that cannot serve as they are used.
func (r *resolver) checkSeveral() {
	for _, v := range r.With(Parameter) {
		if v.law.form.Family == dist.LKJFamily && (v.group == nil || v.group.numbered == nil) {
			fail(v.errorf("nothing says how large %s is; use it in MultiNormal(means, %s, sds)", fault.Quote(v.Name), fault.Clip(v.Name)))
		}
		if v.isOrdered && (v.law.form.Family.Bounds != nil || v.law.isTruncated() || v.law.isRandom()) {
			fail(v.law.Errorf("the prior of cutpoints must be a fixed distribution on the whole line, such as Normal(0, 1.5)"))
		}
	}
}
