package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// member is the place of a variable on the left of c(a, b) ~ MultiNormal(…).
type member struct {
	left syntax.Expr // the whole list
	// places are those in the list of the members on which it is conditioned, and then its own.
	places []int
	names  []syntax.Expr // of all the members, each with any index
}

// splitStatements gives each name of c(a, b)[g] ~ … a statement of its own.
func (r *resolver) splitStatements() (statements []*syntax.Statement) {
	for i := range r.tree.Statements {
		s := &r.tree.Statements[i]
		lefts, form := leftSides(s), listForm(s.Right)
		isJoint := s.Random && form != nil && form.Given != nil
		switch {
		case isJoint && len(lefts) < 2:
			fail(s.Left.Position().Errorf("%s needs several names on the left, "+
				"as in c(a, b)[group] ~ MultiNormal(c(a_bar, b_bar), Rho, tau)", form.Name))
		case isJoint:
			statements = append(statements, r.splitMembers(s, lefts)...)
		case s.Random && lefts != nil:
			for _, left := range lefts {
				statements = append(statements, &syntax.Statement{Left: left, Random: true, Right: s.Right})
			}
		default:
			statements = append(statements, r.oneForEachState(s)...)
		}
	}
	return statements
}

// splitMembers conditions each member of a joint distribution on those before it. One that predicts another goes before that one.
func (r *resolver) splitMembers(s *syntax.Statement, lefts []syntax.Expr) (statements []*syntax.Statement) {
	if len(lefts) > graph.MaxCorrelated {
		refusal := s.Left.Position().Errorf("at most %d variables may be correlated, not %d", graph.MaxCorrelated, len(lefts))
		fail(refusal.WithKind(fault.TooLarge))
	}
	order := r.predictorsFirst(s.Right, lefts)
	for k, left := range lefts {
		own := &syntax.Statement{Left: left, Random: true, Right: s.Right}
		r.members[own] = member{s.Left, order[:slices.Index(order, k)+1], lefts}
		statements = append(statements, own)
	}
	return statements
}

// predictorsFirst orders the members by how many of them their means use, which is fewer for one that predicts another.
func (r *resolver) predictorsFirst(law syntax.Expr, lefts []syntax.Expr) []int {
	call, form := r.formOf(law)
	given, _ := matchArguments(call, form)
	means := listed(given[0], "c")
	definitions := r.formulasByName()
	order, used := make([]int, len(lefts)), make([]int, len(lefts))
	for k, left := range lefts {
		order[k] = k
		if name, isName := left.(*syntax.Name); isName && len(means) == len(lefts) {
			definitions[r.canonical(name)] = means[k]
		}
	}
	for k := range min(len(means), len(lefts)) {
		names := r.namesWithin(definitions, means[k])
		for _, left := range lefts {
			if name, isName := left.(*syntax.Name); isName && names[r.canonical(name)] {
				used[k]++
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(used[a], used[b]) })
	return order
}

func (r *resolver) formulasByName() map[string]syntax.Expr {
	formulas := map[string]syntax.Expr{}
	for i, s := range r.tree.Statements {
		if s.Random {
			continue
		}
		name := r.canonical(leftSideOf(&r.tree.Statements[i]).name)
		if earlier := formulas[name]; earlier != nil { // a start
			s.Right = &syntax.Binary{Op: "+", X: earlier, Y: s.Right}
		}
		formulas[name] = s.Right
	}
	return formulas
}

// namesWithin holds the names in the expressions, in their definitions, and so on.
func (r *resolver) namesWithin(definitions map[string]syntax.Expr, roots ...syntax.Expr) map[string]bool {
	names := map[string]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		for inner := range syntax.Walk(pending[0]) {
			name, isName := inner.(*syntax.Name)
			if !isName || names[r.canonical(name)] {
				continue
			}
			names[r.canonical(name)] = true
			if definition := definitions[r.canonical(name)]; definition != nil {
				pending = append(pending, definition)
			}
		}
	}
	return names
}

// inOurOrder turns rethinking's dmvnorm2(Mu, sigma, Rho) into MultiNormal(Mu, Rho, sigma). Models have it in either order, and only
// a name or an LKJcorr prior tells which is the correlation.
func (r *resolver) inOurOrder(call *syntax.Call, form *dist.Form) *syntax.Call {
	if !strings.EqualFold(call.Name, "dmvnorm2") || r.schema.IsStored {
		return call
	}
	given, isNamed := matchArguments(call, form)
	_, second := r.namedParameter(given[1])
	_, third := r.namedParameter(given[2])
	switch {
	case isNamed[1] || isNamed[2] || isLKJ(second):
	case isLKJ(third):
		given[1], given[2] = given[2], given[1]
	default:
		fail(call.Errorf("dmvnorm2 takes the standard deviations before the correlation in rethinking, and after it elsewhere, " +
			"so name them: dmvnorm2(means, sigma=, Rho=)"))
	}
	return &syntax.Call{Pos: call.Pos, Name: form.Name, Args: []syntax.Arg{{Value: given[0]}, {Value: given[1]}, {Value: given[2]}}}
}

// leftSides makes a[g] and b[g] of c(a, b)[g]. It is nil for a left side that is no list.
func leftSides(s *syntax.Statement) []syntax.Expr {
	index, isIndex := s.Left.(*syntax.Index)
	if !isIndex {
		return listed(s.Left, "c")
	}
	lefts := listed(index.Base, "c")
	for k, left := range lefts {
		lefts[k] = &syntax.Index{Pos: left.Position(), Base: left, Indexes: index.Indexes}
	}
	return lefts
}

// addMember makes l the distribution of a member given those before it.
func (r *resolver) addMember(l itemisedLaw, m member, form *dist.Form, given []syntax.Expr) {
	earlier, own := m.places[:len(m.places)-1], m.places[len(m.places)-1]
	marginal := newItemisedLaw(form, l.Pos)
	for i, argument := range form.Arguments {
		if argument.Kind == dist.Correlations {
			r.addCorrelations(l, m, given[i], given[len(given)-1])
			continue
		}
		plural := argument.Name
		argument.Name = strings.TrimSuffix(plural, "s")
		if argument.IsSD {
			plural = "standard deviations"
		}
		items := r.list(given[i], len(m.names), plural)
		for _, place := range m.places {
			l.add(argument, items[place])
		}
		marginal.add(argument, items[own])
	}
	for _, place := range earlier {
		l.add(dist.Argument{Name: "value"}, r.expr(m.names[place]))
	}
	l.Form.Convert = form.Given(len(m.places))
	l.Member = &graph.Member{Place: len(earlier), Marginal: marginal.Law}
}

func (r *resolver) addCorrelations(l itemisedLaw, m member, given, last syntax.Expr) {
	at := given.Position()
	rho, prior := r.namedParameter(given)
	_, lastPrior := r.namedParameter(last)
	if isLKJ(lastPrior) || !isLKJ(prior) && len(m.names) > 2 {
		fail(at.Errorf("%s takes means, then a correlation matrix with an LKJcorr prior, then standard deviations", l.Form.Name))
	}
	if !isLKJ(prior) { // one correlation may be a plain number
		if len(m.places) == 2 {
			l.add(dist.Argument{Name: "correlation", Domain: dist.Correlation}, r.expr(given))
		}
		return
	}
	var labels []string
	for _, pair := range dist.Pairs(len(m.names)) {
		labels = append(labels, fmt.Sprint(pair[0]+1, ",", pair[1]+1))
	}
	makeList(rho, labels, at)
	for _, pair := range dist.Pairs(len(m.places)) {
		j, k := m.places[pair[0]], m.places[pair[1]]
		l.add(dist.Argument{Name: "correlation"}, itemOf(rho, at, min(j, k), max(j, k)))
	}
}

func isLKJ(form *dist.Form) bool { return form != nil && form.Family == dist.LKJFamily }
