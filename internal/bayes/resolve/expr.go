package resolve

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

func (r *resolver) exprs(list []syntax.Expr) []*graph.Expr {
	resolved := make([]*graph.Expr, len(list))
	for i, e := range list {
		resolved[i] = r.expr(e)
	}
	return resolved
}

func (r *resolver) expr(e syntax.Expr) *graph.Expr {
	switch e := e.(type) {
	case *syntax.Number:
		return number(e.Value, e.Pos)
	case *syntax.Text:
		return &graph.Expr{Pos: e.Pos, Kind: graph.Text, Name: e.Value}
	case *syntax.Name:
		return r.name(e)
	case *syntax.Index:
		return r.index(e)
	case *syntax.Unary:
		return callOf(graph.Negation, e.Pos, r.expr(e.X))
	case *syntax.Binary:
		r.checkQuoted(e)
		return callOf(graph.Operators[e.Op], e.Pos, r.expr(e.X), r.expr(e.Y))
	case *syntax.Call:
		return r.call(e)
	}
	panic("resolve: an expression of no known kind")
}

func number(x float64, at syntax.Pos) *graph.Expr {
	return &graph.Expr{Pos: at, Kind: graph.Number, Number: x}
}

func referenceTo(v *graph.Variable, at syntax.Pos) *graph.Expr {
	return &graph.Expr{Pos: at, Kind: graph.Reference, Variable: v}
}

func callOf(f *graph.Function, at syntax.Pos, args ...*graph.Expr) *graph.Expr {
	return &graph.Expr{Pos: at, Kind: graph.Call, Function: f, Args: args}
}

func (r *resolver) column(name string, at syntax.Pos) *graph.Expr {
	if !r.isUsed[name] {
		r.isUsed[name] = true
		r.model.Columns = append(r.model.Columns, name)
		if r.isConstant[name] {
			r.model.Constants = append(r.model.Constants, name)
		}
	}
	e := &graph.Expr{Pos: at, Kind: graph.Column, Name: name}
	e.ByRow = !r.isConstant[name]
	return e
}

func (r *resolver) name(n *syntax.Name) *graph.Expr {
	name := r.canonical(n)
	value, isConstant := graph.Constants[name]
	switch {
	case r.isPerRow[r.variables[name]] && (r.hasRowSuffix(n) || r.sources[r.variables[name]].law.Length != nil):
		return r.inItsRow(r.variables[name], n.Pos)
	case r.variables[name] != nil:
		return referenceTo(r.variables[name], n.Pos)
	case r.isRowName[name]:
		return rowNumber(name, n.Pos)
	case isConstant && !n.Quoted && !r.isColumn(name):
		return &graph.Expr{Pos: n.Pos, Kind: graph.Number, Number: value, Name: name}
	case r.isColumn(name) || r.schema.IsOpen:
		return r.column(name, n.Pos)
	}
	for _, written := range []string{n.Text, name} {
		if twin, found := fault.CaseTwin(written, r.schema.Columns); found {
			r.respelt[written] = twin
			return r.name(&syntax.Name{Pos: n.Pos, Text: twin, Quoted: true})
		}
	}
	fail(r.undefined(n, name))
	return nil
}

func (r *resolver) undefined(n *syntax.Name, name string) error {
	hint := fault.Suggest(name, slices.Concat(r.schema.Columns, slices.Sorted(maps.Keys(r.variables))))
	if hint == "" && !n.InQuestions {
		hint = "; give it a prior with ~, a formula with =, or a column" + r.columnList()
	}
	refusal := n.Errorf("%s is neither defined in the model nor in the data%s", fault.Quote(name), hint)
	// In z = log(y); z ~ …, a simulation can do without y.
	v, formula := r.current, r.sources[r.current].formula
	isInItsFormula := v.Formula == nil && formula != nil && n.Line == formula.Left.Position().Line
	if r.schema.IsSimulation && v.Role == graph.Outcome && isInItsFormula {
		return &notInData{v.Name, refusal}
	}
	return refusal
}

// checkQuoted refuses g == north, where north is no name and so probably a label.
func (r *resolver) checkQuoted(e *syntax.Binary) {
	label, isName := e.Y.(*syntax.Name)
	if !isName || e.Op != "==" && e.Op != "!=" || r.schema.IsOpen {
		return
	}
	name := r.canonical(label)
	_, isConstant := graph.Constants[name]
	_, hasTwin := fault.CaseTwin(name, r.schema.Columns)
	if !isConstant && !hasTwin && !r.isKnown(name) {
		fail(label.Errorf("%s is neither defined in the model nor in the data; if it is a label, write it in quotes, as in %s %s %[1]s%[4]s",
			fault.Quote(label.Text), fault.Clip(syntax.Print(e.X)), e.Op, fault.Suggest(name, r.schema.Columns)))
	}
}

func (r *resolver) index(e *syntax.Index) *graph.Expr {
	base, isName := e.Base.(*syntax.Name)
	if !isName {
		fail(e.Errorf("only a name can take an index"))
	}
	e = r.asSeenFromStart(e)
	name := r.canonical(base)
	if element, isElement := elementName(name, e.Indexes); isElement && r.variables[element] != nil {
		return referenceTo(r.variables[element], e.Pos)
	}
	if picked := r.amongElements(name, e); picked != nil {
		return picked
	}
	if e.InQuestions {
		r.checkIndexInQuestion(name, e)
	}
	if steps, now := splitLag(e); steps > 0 && r.isLag(name, now) {
		return r.lag(name, steps, now)
	}
	resolved := r.name(base)
	v := resolved.Variable
	if r.isOwnStep(v, e) {
		return resolved
	}
	if isRowIndex(e.Indexes) {
		r.checkGroupInName(v, base.Pos)
	}
	if r.isPerRow[v] && isRowIndex(e.Indexes) {
		return r.inItsRow(v, e.Pos)
	}
	resolved.HasOwnIndex, resolved.Args = false, nil
	isOwn := slices.Equal(r.indexNames(e.Indexes), r.current.IndexNames) && !r.isInLag
	isData := v == nil || v.Role == graph.Outcome
	switch {
	case isOwn && isData: // a column that is constant within the statement's groups
	case r.isPerRow[r.current] && isRowIndex(e.Indexes): // a formula that varies by row, or one number
	case isOwn:
		resolved.HasOwnIndex = true
	case r.isRowOf(name, e.Indexes):
	case v == nil && r.schema.IsOpen:
		fail(base.Errorf("%s has an index, so needs a prior: %s ~ …", fault.Quote(name), fault.Clip(syntax.Print(e))))
	case isData:
		fail(base.Errorf("%s is data, with a value in each row, so takes no index but [i]; "+
			"if it is meant as a parameter, give it a name that is not a column's", fault.Quote(name)))
	default:
		resolved.Args = r.exprs(e.Indexes)
		v.IsOfSteps = v.IsOfSteps || r.clockOf(e.Indexes) != nil
		axisOf(v)
	}
	return resolved
}

func (r *resolver) call(e *syntax.Call) *graph.Expr {
	if e.InQuestions {
		if resolved := r.questionCall(e); resolved != nil {
			return resolved
		}
	}
	f := graph.Functions[e.Name]
	if f == nil {
		fail(r.noFunction(e))
	}
	if len(e.Args) != f.Arity {
		fail(e.Errorf("%s takes %s, not %d", e.Name, fault.Count(f.Arity, "argument"), len(e.Args)))
	}
	resolved := callOf(f, e.Pos)
	for _, arg := range e.Args {
		if arg.Name != "" {
			fail(arg.Value.Position().Errorf("%s takes no argument called %s; to compare, write ==", e.Name, fault.Quote(arg.Name)))
		}
		resolved.Args = append(resolved.Args, r.expr(arg.Value))
	}
	return resolved
}

func (r *resolver) noFunction(e *syntax.Call) error {
	switch {
	case dist.Lookup(e.Name) != nil:
		return e.Errorf("%s is a distribution, which can stand only right of ~", e.Name)
	case e.Name == "c" && !r.isKnown("c"), e.Name == "softmax":
		return e.Errorf("%s(…) can stand only as an argument of MultiNormal, Dirichlet, Categorical or Mixture", e.Name)
	case graph.Links[e.Name] != nil:
		return e.Errorf("%s is a link, which can stand only on the left, as in %s(p) = …", e.Name, e.Name)
	case r.variables[e.Name] != nil || r.isColumn(e.Name):
		return e.Errorf("%s is not a function; to multiply, write * before the bracket, and to index, use [ ]", fault.Quote(e.Name))
	}
	return e.Errorf("there is no function %s%s", fault.Quote(e.Name), hintAmong(e.Name, slices.Sorted(maps.Keys(graph.Functions)), "functions"))
}

// hintAmong suggests the nearest of the names, or else lists them all.
func hintAmong(name string, names []string, plural string) string {
	if hint := fault.Suggest(name, names); hint != "" {
		return hint
	}
	return "; the " + plural + " are " + fault.List(names, "and")
}
