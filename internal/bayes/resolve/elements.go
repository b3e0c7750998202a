package resolve

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Elements that are defined one by one, as b[1] and b[2] are, are variables of their own. An index that is no literal picks among them.

// amongElements resolves b[z], or P[1, 2] where P[1] has elements. It is nil if the name has no such elements.
func (r *resolver) amongElements(name string, e *syntax.Index) *graph.Expr {
	elements := slices.Clone(r.elements[name])
	if elements == nil {
		return nil
	}
	if outer, isElement := elementName(name, e.Indexes[:1]); isElement && r.variables[outer] != nil && len(e.Indexes) > 1 {
		item := referenceTo(r.variables[outer], e.Pos)
		item.Args = r.exprs(e.Indexes[1:])
		axisOf(item.Variable)
		return item
	}
	if _, isLiteral := elementName(name, e.Indexes); isLiteral || len(e.Indexes) > 1 {
		return nil
	}
	slices.SortFunc(elements, func(a, b *graph.Variable) int { return cmp.Compare(numberOf(a), numberOf(b)) })
	picked := &graph.Expr{Pos: e.Pos, Kind: graph.Pick, Name: name, Number: numberOf(elements[0]), Args: r.exprs(e.Indexes)}
	for k, v := range elements {
		if numberOf(v) != picked.Number+float64(k) {
			fail(e.Errorf("the elements of %s are defined one by one, so an index can pick among them only if they are numbered without a gap",
				fault.Quote(name)))
		}
		r.isMentioned[v.Name] = true
		picked.Args = append(picked.Args, referenceTo(v, e.Pos))
	}
	return picked
}

// numberOf is the 2 of b[2], and NaN for an element of another kind.
func numberOf(element *graph.Variable) float64 {
	if index, isNumber := element.Element.Indexes[0].(*syntax.Number); isNumber && len(element.Element.Indexes) == 1 {
		return index.Value
	}
	return math.NaN()
}

// oneForEachState turns P[j] ~ Dirichlet(…), where P is indexed by a state, into a statement for each. It leaves any other as it is.
func (r *resolver) oneForEachState(s *syntax.Statement) (statements []*syntax.Statement) {
	if !s.Random || r.concentrations(s.Right) == nil {
		return []*syntax.Statement{s}
	}
	left := leftSideOf(s)
	_, isElement := elementName("", left.indexes)
	lowest, count := r.statesThatIndex(r.canonical(left.name))
	if isElement || count == 0 {
		return []*syntax.Statement{s}
	}
	for k := range count {
		state := &syntax.Number{Pos: left.name.Pos, Value: float64(lowest + k)}
		element := &syntax.Index{Pos: left.name.Pos, Base: left.name, Indexes: []syntax.Expr{state}}
		statements = append(statements, &syntax.Statement{Left: element, Random: true, Right: s.Right})
	}
	return statements
}

// statesThatIndex looks for name[z], and counts the states of z.
func (r *resolver) statesThatIndex(name string) (lowest, count int) {
	for _, s := range r.tree.Statements {
		for e := range syntax.Walk(s.Right) {
			index, isIndex := e.(*syntax.Index)
			if !isIndex || r.nameOf(index) != name || len(index.Indexes) != 1 {
				continue
			}
			if lowest, count := r.statesOf(r.writtenLawOf(r.nameOf(index.Indexes[0]))); count > 0 {
				return lowest, count
			}
		}
	}
	return 0, 0
}

// hasFewStates reports whether a law is written as a Bernoulli or a Categorical.
func (r *resolver) hasFewStates(written syntax.Expr) bool {
	law, isCall := written.(*syntax.Call)
	if !isCall || len(law.Args) != 1 {
		return false
	}
	_, form := r.formOf(law)
	return form.Family == dist.BinomialFamily || form.Family == dist.SoftmaxFamily
}

func (r *resolver) statesOf(written syntax.Expr) (lowest, count int) {
	if !r.hasFewStates(written) {
		return 0, 0
	}
	law := written.(*syntax.Call)
	_, form := r.formOf(law)
	given := law.Args[0].Value
	if form.Family == dist.BinomialFamily {
		return 0, 2
	}
	return 1, len(slices.Concat(listed(given, "c"), listed(given, "softmax"), r.concentrations(r.writtenLawOf(r.nameOf(given)))))
}

// nameOf is that of x or x[…], and empty for anything else.
func (r *resolver) nameOf(e syntax.Expr) string {
	if index, isIndex := e.(*syntax.Index); isIndex {
		e = index.Base
	}
	if name, isName := e.(*syntax.Name); isName {
		return r.canonical(name)
	}
	return ""
}

// writtenLawOf is the right side of a name's first ~, or nil.
func (r *resolver) writtenLawOf(name string) syntax.Expr {
	for _, s := range r.tree.Statements {
		if s.Random && name != "" && r.nameOf(s.Left) == name {
			return s.Right
		}
	}
	return nil
}
