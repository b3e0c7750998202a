package model

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

func (r *resolver) exprs(list []syntax.Expr) []*expr {
	resolved := make([]*expr, len(list))
	for i, e := range list {
		resolved[i] = r.expr(e)
	}
	return resolved
}

func (r *resolver) expr(e syntax.Expr) *expr {
	at := e.Position()
	switch e := e.(type) {
	case *syntax.Number:
		return &expr{Pos: at, kind: kindNumber, number: e.Value}
	case *syntax.Text:
		return &expr{Pos: at, kind: kindText, name: e.Value}
	case *syntax.Name:
		return r.name(e)
	case *syntax.Index:
		return r.index(e)
	case *syntax.Unary:
		return &expr{Pos: at, kind: kindCall, function: negation, args: []*expr{r.expr(e.X)}}
	case *syntax.Binary:
		r.checkQuoted(e)
		return &expr{Pos: at, kind: kindCall, function: operators[e.Op], args: []*expr{r.expr(e.X), r.expr(e.Y)}}
	case *syntax.Call:
		return r.call(e)
	default:
		panic("model: an expression of no known kind")
	}
}

func (r *resolver) name(n *syntax.Name) *expr {
	name := r.canonical(n)
	if v := r.variables[name]; v != nil {
		return &expr{Pos: n.Pos, kind: kindVariable, variable: v}
	}
	if r.isColumn(name) {
		return r.column(name, n.Pos)
	}
	if value, is := constants[name]; is && !n.Quoted {
		return &expr{Pos: n.Pos, kind: kindNumber, number: value, name: name}
	}
	if r.schema.Open {
		return r.column(name, n.Pos)
	}
	for _, written := range []string{n.Text, name} {
		if twin, found := caseTwin(written, r.schema.Columns); found {
			r.respelt[written] = twin
			return r.name(&syntax.Name{Pos: n.Pos, Text: twin, Quoted: true})
		}
	}
	known := slices.Concat(r.schema.Columns, slices.Sorted(maps.Keys(r.variables)))
	hint := fault.Suggest(name, known)
	if hint == "" {
		hint = "; give it a prior with ~, a formula with =, or a column" + r.columnList()
	}
	refusal := n.Errorf("%s is neither defined in the model nor in the data%s", fault.Quote(name), hint)
	if v := r.current; r.schema.Simulating && v.Role == Outcome && v.formula == nil && v.statements.formula != nil && n.Line == v.statements.formula.Left.Position().Line {
		fail(&notInData{v.Name, refusal})
	}
	fail(refusal)
	return nil
}

// checkQuoted refuses g == north, where north is no name and so probably a label.
func (r *resolver) checkQuoted(e *syntax.Binary) {
	label, isName := e.Y.(*syntax.Name)
	if !isName || e.Op != "==" && e.Op != "!=" || r.schema.Open {
		return
	}
	name := r.canonical(label)
	_, isConstant := constants[name]
	if _, hasTwin := caseTwin(name, r.schema.Columns); !isConstant && !hasTwin && !r.isKnown(name) {
		fail(label.Errorf("%s is neither defined in the model nor in the data; if it is a label, write it in quotes, as in %s %s %[1]s%[4]s",
			fault.Quote(label.Text), fault.Clip(syntax.Print(e.X)), e.Op, fault.Suggest(name, r.schema.Columns)))
	}
}

// columnList names the first few columns, for a message.
func (r *resolver) columnList() string {
	if len(r.schema.Columns) == 0 {
		return ""
	}
	return " (the data have " + fault.Some(r.schema.Columns, fault.Quote) + ")"
}

func (r *resolver) column(name string, at syntax.Pos) *expr {
	if !r.used[name] {
		r.used[name], r.Columns = true, append(r.Columns, name)
	}
	return &expr{Pos: at, kind: kindColumn, name: name, byRow: !r.columns[name]}
}

func (r *resolver) index(e *syntax.Index) *expr {
	base, isName := e.Base.(*syntax.Name)
	if !isName {
		fail(e.Errorf("only a name can take an index"))
	}
	name := r.canonical(base)
	if element, is := elementName(name, e.Indexes); is && r.variables[element] != nil {
		return &expr{Pos: e.Pos, kind: kindVariable, variable: r.variables[element]}
	}
	resolved := r.name(base)
	v := resolved.variable
	own := slices.Equal(r.indexText(e.Indexes), r.current.indexText)
	observed := v == nil || v.Role == Outcome
	switch {
	case own && observed: // a column that is constant within the statement's groups
	case own:
		resolved.own = true
	case r.isRowOf(name, e.Indexes):
	case observed && r.schema.Open && v == nil:
		fail(base.Errorf("%s has an index, so needs a prior: %s ~ …", fault.Quote(name), fault.Clip(syntax.Print(e))))
	case observed:
		fail(base.Errorf("%s is data, with a value in each row, so takes no index but [i]; if it is meant as a parameter, give it a name that is not a column's", fault.Quote(name)))
	default:
		resolved.args = r.exprs(e.Indexes)
		r.groupOf(v)
	}
	return resolved
}

func (r *resolver) call(e *syntax.Call) *expr {
	f := functions[e.Name]
	switch {
	case f == nil && dist.Lookup(e.Name) != nil:
		fail(e.Errorf("%s is a distribution, which can stand only right of ~", e.Name))
	case e.Name == "c" && !r.isKnown("c"), e.Name == "softmax":
		fail(e.Errorf("%s(…) can stand only as an argument of MultiNormal, Dirichlet or Categorical", e.Name))
	case f == nil && links[e.Name] != nil:
		fail(e.Errorf("%s is a link, which can stand only on the left, as in %s(p) = …", e.Name, e.Name))
	case f == nil && (r.variables[e.Name] != nil || r.isColumn(e.Name)):
		fail(e.Errorf("%s is not a function; to multiply, write * before the bracket, and to index, use [ ]", fault.Quote(e.Name)))
	case f == nil:
		names := slices.Sorted(maps.Keys(functions))
		hint := fault.Suggest(e.Name, names)
		if hint == "" {
			hint = "; the functions are " + fault.List(names, "and")
		}
		fail(e.Errorf("there is no function %s%s", fault.Quote(e.Name), hint))
	case len(e.Args) != f.arity:
		fail(e.Errorf("%s takes %s, not %d", e.Name, count(f.arity, "argument"), len(e.Args)))
	}
	resolved := &expr{Pos: e.Pos, kind: kindCall, function: f}
	for _, arg := range e.Args {
		if arg.Name != "" {
			fail(arg.Value.Position().Errorf("%s takes no argument called %s; to compare, write ==", e.Name, fault.Quote(arg.Name)))
		}
		resolved.args = append(resolved.args, r.expr(arg.Value))
	}
	return resolved
}

// count is "1 row" or "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fault.Number(float64(n)) + " " + noun
}
