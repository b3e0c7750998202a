package model

import (
	"maps"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// resolver holds what the passes of Resolve share.
type resolver struct {
	*Model
	tree      *syntax.Model
	columns   map[string]bool // true for a constant
	used      map[string]bool // columns
	respelt   map[string]string
	variables map[string]*Variable
	mentioned map[string]bool // on the right of some statement
	indexed   map[string]bool // there, by something other than i
	members   map[*syntax.Statement]member
	current   *Variable // whose statement is being resolved
}

func newResolver(tree *syntax.Model, schema Schema, respelt map[string]string) *resolver {
	r := &resolver{
		Model: &Model{schema: schema}, tree: tree, respelt: respelt,
		columns: map[string]bool{}, used: map[string]bool{}, variables: map[string]*Variable{},
		mentioned: map[string]bool{}, indexed: map[string]bool{}, members: map[*syntax.Statement]member{},
	}
	for _, name := range schema.Columns {
		r.columns[name] = false
	}
	for _, name := range schema.Constants {
		r.columns[name] = true
	}
	for _, s := range tree.Statements {
		r.noteMentions(s.Right)
	}
	return r
}

func (r *resolver) isColumn(name string) bool {
	_, is := r.columns[name]
	return is
}

// canonical is a name without the row subscript of x_i.
func (r *resolver) canonical(n *syntax.Name) string {
	name := n.Text
	if base, subscripted := strings.CutSuffix(name, "_i"); subscripted && base != "" && !n.Quoted && !r.isColumn(name) {
		name = base
	}
	if column, is := r.respelt[name]; is {
		return column
	}
	return name
}

func isRowIndex(indexes []syntax.Expr) bool {
	name, isName := indexes[0].(*syntax.Name)
	return len(indexes) == 1 && isName && name.Text == "i" && !name.Quoted
}

func (r *resolver) noteMentions(e syntax.Expr) {
	var inner []syntax.Expr
	switch e := e.(type) {
	case *syntax.Name:
		r.mentioned[r.canonical(e)] = true
	case *syntax.Index:
		if base, isName := e.Base.(*syntax.Name); isName && !isRowIndex(e.Indexes) {
			r.indexed[r.canonical(base)] = true
		}
		inner = append([]syntax.Expr{e.Base}, e.Indexes...)
	case *syntax.Unary:
		inner = []syntax.Expr{e.X}
	case *syntax.Binary:
		inner = []syntax.Expr{e.X, e.Y}
	case *syntax.Call:
		for _, arg := range e.Args {
			inner = append(inner, arg.Value)
		}
	}
	for _, e := range inner {
		r.noteMentions(e)
	}
}

// target is the left side of a statement: link(name[indexes]).
type target struct {
	link    *link
	name    *syntax.Name
	indexes []syntax.Expr
}

func targetOf(s *syntax.Statement) target {
	var t target
	left := s.Left
	if call, isCall := left.(*syntax.Call); isCall && len(call.Args) == 1 {
		if s.Random {
			fail(call.Errorf("only a name may stand left of ~; name the value first, as in z = %s, and then write z ~ …", fault.Clip(syntax.Print(call))))
		}
		if t.link = links[call.Name]; t.link == nil {
			fail(call.Errorf("%s is not a link; the links are %s", fault.Quote(call.Name), fault.List(slices.Sorted(maps.Keys(links)), "and")))
		}
		left = call.Args[0].Value
	}
	if index, isIndex := left.(*syntax.Index); isIndex {
		left, t.indexes = index.Base, index.Indexes
	}
	if power, is := left.(*syntax.Binary); is && power.Op == "^" && s.Random {
		fail(left.Position().Errorf("only a name may stand left of ~; for a prior on a variance, write v ~ … and %s = sqrt(v)", fault.Clip(syntax.Print(power.X))))
	}
	var isName bool
	if t.name, isName = left.(*syntax.Name); !isName {
		fail(left.Position().Errorf("the left side must be a name, such as mu, a[group] or logit(p), not %s", fault.Clip(syntax.Print(s.Left))))
	}
	return t
}

// elementName is "b[1]" if every index is a literal. Elements that are defined one by one are
// variables of their own.
func elementName(base string, indexes []syntax.Expr) (string, bool) {
	var labels []string
	for _, index := range indexes {
		switch index := index.(type) {
		case *syntax.Number:
			labels = append(labels, table.NumberLabel(index.Value))
		case *syntax.Text:
			labels = append(labels, index.Value)
		default:
			return "", false
		}
	}
	return base + "[" + strings.Join(labels, ",") + "]", len(labels) > 0
}

// define makes a variable of the left side of each statement.
func (r *resolver) define() {
	for _, s := range r.splitStatements() {
		t := targetOf(s)
		name := r.canonical(t.name)
		var element *syntax.Index
		if whole, is := elementName(name, t.indexes); is {
			element, name = &syntax.Index{Base: syntax.NameOf(name), Indexes: t.indexes}, whole
		}
		v := r.variables[name]
		if v == nil {
			v = &Variable{Name: name, name: t.name, element: element}
			r.variables[name], r.Variables = v, append(r.Variables, v)
		}
		slot := &v.statements.formula
		if s.Random {
			slot = &v.statements.law
		} else {
			v.link = t.link
			r.checkFormula(name, t, s.Right)
		}
		if *slot != nil {
			fail(t.name.Errorf("%s is defined twice, here and on line %d; keep one", fault.Quote(name), (*slot).Left.Position().Line))
		}
		*slot = s
		r.statements = append(r.statements, statement{v, s.Random})
	}
	for _, v := range r.Variables {
		if base := r.canonical(v.name); v.element != nil && r.variables[base] != nil {
			fail(v.errorf("%s is defined twice, here and as part of %s on line %d; keep one", fault.Quote(v.Name), base, r.variables[base].name.Line))
		}
		if v.statements.law != nil && slices.Contains(r.schema.absent, v.Name) { // simulated, so how it would be computed is moot
			v.statements.formula = nil
			r.statements = slices.DeleteFunc(r.statements, func(s statement) bool { return s.Variable == v && !s.random })
		}
		switch {
		case v.statements.law == nil:
			v.Role = Derived
		case v.statements.formula != nil || r.isColumn(v.Name):
			v.Role = Outcome
		}
	}
}

// checkFormula refuses a formula for a column, and = where ~ is meant.
func (r *resolver) checkFormula(name string, left target, right syntax.Expr) {
	call, isCall := right.(*syntax.Call)
	switch {
	case isCall && functions[call.Name] == nil && dist.Lookup(call.Name) != nil && !r.isColumn(call.Name):
		fail(call.Errorf("%s is a distribution, so needs ~ in place of =, as in %s ~ %[1]s(…)", call.Name, fault.Clip(name)))
	case !r.isColumn(name) || slices.Contains(r.schema.absent, name):
	case left.link != nil:
		fail(left.name.Errorf("%s is a column of the data, and a link defines a new name; to model its %s, write z = %[2]s(%s) and z ~ …",
			fault.Quote(name), left.link.name, fault.Clip(name)))
	default:
		fail(left.name.Errorf("%s is a column of the data, so a formula cannot define it; use another name, or ~ and a distribution if it is the outcome", fault.Quote(name)))
	}
}

func (r *resolver) resolveStatements() {
	for _, s := range r.statements {
		v := s.Variable
		r.current = v
		if !s.random {
			r.resolveSubscript(v, targetOf(v.statements.formula).indexes)
			v.formula = r.expr(v.statements.formula.Right)
			continue
		}
		r.resolveSubscript(v, targetOf(v.statements.law).indexes)
		if v.law = r.severalLaw(v); v.law == nil {
			v.law = r.law(v.statements.law.Right)
		}
		if v.Role == Outcome && v.statements.formula == nil {
			v.formula = r.column(v.Name, v.name.Pos)
		}
	}
	if r.schema.Open {
		r.guessOutcomes()
	}
	for _, written := range slices.Sorted(maps.Keys(r.respelt)) {
		r.Warnings = append(r.Warnings, fault.Warn(codeLetterCase, "%s is read as the column %s, which differs only in letter case", fault.Quote(written), fault.Quote(r.respelt[written])))
	}
}

// resolveSubscript reads the index on the left of a statement: columns, or names that stand for any label.
func (r *resolver) resolveSubscript(v *Variable, indexes []syntax.Expr) {
	if _, isElement := elementName("", indexes); isElement || indexes == nil || r.isRowOf(v.Name, indexes) && !r.indexed[v.Name] {
		return
	}
	if v.Role == Outcome {
		fail(v.errorf("%s is observed, with a value in each row, so takes no index but [i]; index its parameters by a column of labels", fault.Quote(v.Name)))
	}
	free := 0
	for _, index := range indexes {
		if name, isName := index.(*syntax.Name); isName && !r.isKnown(r.canonical(name)) {
			free++
		}
	}
	if free == 0 {
		v.subscript = r.exprs(indexes)
	}
	v.indexText = r.indexText(indexes)
	r.groupOf(v)
}

// isRowOf reports whether name[indexes] is just name. Only for a parameter can i be a column of labels.
func (r *resolver) isRowOf(name string, indexes []syntax.Expr) bool {
	v := r.variables[name]
	return isRowIndex(indexes) && (v == nil || v.Role != Parameter || !r.isColumn("i"))
}

func (r *resolver) isKnown(name string) bool {
	_, twin := caseTwin(name, r.schema.Columns)
	return r.variables[name] != nil || r.isColumn(name) || twin && r.mentioned[name] && len(name) > 1
}

func (r *resolver) indexText(indexes []syntax.Expr) []string {
	text := make([]string, len(indexes))
	for i, index := range indexes {
		if inner, isIndex := index.(*syntax.Index); isIndex && isRowIndex(inner.Indexes) {
			index = inner.Base
		}
		if name, isName := index.(*syntax.Name); isName {
			text[i] = r.canonical(name)
		} else {
			text[i] = syntax.Print(index)
		}
	}
	return text
}

// codeLetterCase warns of names or labels that differ only in letter case.
const codeLetterCase = "letter_case"

// caseTwin is the one candidate that equals name apart from letter case, if there is exactly one.
func caseTwin(name string, candidates []string) (twin string, found bool) {
	for _, candidate := range candidates {
		if strings.EqualFold(candidate, name) {
			if found {
				return "", false
			}
			twin, found = candidate, true
		}
	}
	return twin, found
}
