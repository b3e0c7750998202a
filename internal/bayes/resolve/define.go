package resolve

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// leftSide is link(name[indexes]).
type leftSide struct {
	link    *graph.Link
	name    *syntax.Name
	indexes []syntax.Expr
	// time is the t of d(name)/d(t), or nil.
	time *syntax.Name
}

func leftSideOf(s *syntax.Statement) leftSide {
	if s.IsFormula {
		fail(s.Left.Position().Errorf("a regression formula cannot stand here"))
	}
	var side leftSide
	left := s.Left
	if state, time := derivative(s); state != nil {
		left, side.time = state, time
	}
	if call, isCall := left.(*syntax.Call); isCall && len(call.Args) == 1 && side.time == nil {
		if s.Random {
			fail(call.Errorf("only a name may stand left of ~; name the value first, as in z = %s, and then write z ~ …",
				fault.Clip(syntax.Print(call))))
		}
		side.link = graph.Links[call.Name]
		if side.link == nil {
			links := slices.Sorted(maps.Keys(graph.Links))
			fail(call.Errorf("%s is not a link; the links are %s", fault.Quote(call.Name), fault.List(links, "and")))
		}
		left = call.Args[0].Value
	}
	if index, isIndex := left.(*syntax.Index); isIndex {
		left, side.indexes = index.Base, index.Indexes
	}
	if power, isBinary := left.(*syntax.Binary); isBinary && power.Op == "^" && s.Random {
		fail(left.Position().Errorf("only a name may stand left of ~; for a prior on a variance, write v ~ … and %s = sqrt(v)",
			fault.Clip(syntax.Print(power.X))))
	}
	name, isName := left.(*syntax.Name)
	if !isName {
		fail(left.Position().Errorf("the left side must be a name, such as mu, a[group], logit(p) or d(x)/d(t), not %s",
			fault.Clip(syntax.Print(s.Left))))
	}
	side.name = name
	return side
}

// define makes a variable of the left side of each statement.
func (r *resolver) define() {
	statements := r.splitStatements()
	for _, s := range statements {
		if left := leftSideOf(s); left.time != nil {
			r.hasDerivative[r.canonical(left.name)] = true
		}
	}
	for _, s := range statements {
		r.defineStatement(s)
	}
	for _, v := range r.model.Variables {
		text := r.sources[v]
		r.checkStarts(v)
		if whole := r.variables[r.canonical(text.name)]; v.Element != nil && whole != nil {
			r.checkNumberedStart(v, whole)
			fail(v.Errorf("%s is defined twice, here and as part of %s on line %d; keep one", fault.Quote(v.Name), whole.Name, whole.Line))
		}
		if text.law != nil && slices.Contains(r.model.Absent, v.Name) { // simulated, so how it would be computed is moot
			text.formula = nil
			r.statements = slices.DeleteFunc(r.statements, func(s graph.Statement) bool { return s.Variable == v && !s.IsLaw })
		}
		switch {
		case text.law == nil:
			v.Role = graph.Derived
		case text.formula != nil || r.isColumn(v.Name):
			v.Role = graph.Outcome
		}
	}
}

func (r *resolver) defineStatement(s *syntax.Statement) {
	left := leftSideOf(s)
	if step, isStart := r.stepOfStart(left); isStart {
		r.defineStart(s, left, step)
		return
	}
	v := r.variableOf(left)
	slot := &r.sources[v].formula
	if s.Random {
		slot, v.LawPos = &r.sources[v].law, s.Left.Position()
	} else {
		v.Link = left.link
		r.checkFormula(v.Name, left, s.Right)
	}
	if length, isNumber := s.Length.(*syntax.Number); isNumber {
		v.Length = length
	}
	if *slot != nil {
		fail(left.name.Errorf("%s is defined twice, here and on line %d; keep one", fault.Quote(v.Name), (*slot).Left.Position().Line))
	}
	*slot = s
	r.statements = append(r.statements, graph.Statement{Variable: v, IsLaw: s.Random})
}

// variableOf finds or makes the variable that a left side names.
func (r *resolver) variableOf(left leftSide) *graph.Variable {
	v := &graph.Variable{Pos: left.name.Pos, Name: r.canonical(left.name)}
	if name, isElement := elementName(v.Name, left.indexes); isElement {
		v.Element = &syntax.Index{Base: syntax.NameOf(v.Name), Indexes: left.indexes}
		if r.variables[name] == nil {
			r.elements[v.Name] = append(r.elements[v.Name], v)
		}
		v.Name = name
	}
	if r.variables[v.Name] == nil {
		r.variables[v.Name] = v
		r.sources[v] = &source{name: left.name}
		r.model.Variables = append(r.model.Variables, v)
	}
	return r.variables[v.Name]
}

// checkFormula refuses a formula for a column, and = where ~ is meant.
func (r *resolver) checkFormula(name string, left leftSide, right syntax.Expr) {
	call, isCall := right.(*syntax.Call)
	switch {
	case isCall && graph.Functions[call.Name] == nil && dist.Lookup(call.Name) != nil && !r.isColumn(call.Name):
		fail(call.Errorf("%s is a distribution, so needs ~ in place of =, as in %s ~ %[1]s(…)", call.Name, fault.Clip(name)))
	case !r.isColumn(name) || slices.Contains(r.model.Absent, name):
	case left.link != nil:
		fail(left.name.Errorf("%s is a column of the data, and a link defines a new name; to model its %s, write z = %[2]s(%s) and z ~ …",
			fault.Quote(name), left.link.Name, fault.Clip(name)))
	default:
		fail(left.name.Errorf("%s is a column of the data, so a formula cannot define it; "+
			"use another name, or ~ and a distribution if it is the outcome", fault.Quote(name)))
	}
}

func (r *resolver) resolveStatements() {
	for _, s := range r.statements {
		r.current, r.start = s.Variable, s.Start
		r.resolveStatement(&s)
		r.start = nil
		isLaterMember := s.IsLaw && s.Start == nil && s.Variable.Law.Member != nil && s.Variable.Law.Member.Place > 0
		if !isLaterMember {
			r.model.Statements = append(r.model.Statements, s)
		}
	}
	r.resolveSystems()
	for _, written := range slices.Sorted(maps.Keys(r.respelt)) {
		r.warn(graph.CodeLetterCase, "%s is read as the column %s, which differs only in letter case",
			fault.Quote(written), fault.Quote(r.respelt[written]))
	}
}

func (r *resolver) resolveStatement(s *graph.Statement) {
	v, text := s.Variable, r.sources[s.Variable]
	switch {
	case s.Start != nil && s.IsLaw:
		s.Start.Law, s.Written = r.lawOf(v, text.starts[s.Start])
	case s.Start != nil:
		s.Start.Formula = r.expr(text.starts[s.Start].Right)
	case s.IsLaw:
		r.resolveSubscript(v, leftSideOf(text.law).indexes)
		v.Law, s.Written = r.lawOf(v, text.law)
		if v.Role == graph.Outcome && text.formula == nil {
			v.Formula = r.column(v.Name, v.Pos)
		}
	default:
		r.resolveSubscript(v, leftSideOf(text.formula).indexes)
		v.Formula = r.expr(text.formula.Right)
	}
}

func (r *resolver) warn(code, format string, args ...any) {
	r.model.Warnings = append(r.model.Warnings, fault.Warn(code, format, args...))
}

// resolveSubscript reads the index on the left of a statement: columns, or names that stand for any label.
func (r *resolver) resolveSubscript(v *graph.Variable, indexes []syntax.Expr) {
	if v.Clock != nil || r.hasDerivative[v.Name] || v.Role == graph.Outcome && r.clockOf(indexes) != nil {
		return
	}
	if r.isPerRow[v] {
		v.Subscript, v.IndexNames = []*graph.Expr{r.rowIndex(v.Pos)}, []string{graph.RowIndex}
		axisOf(v)
		return
	}
	_, isElement := elementName("", indexes)
	if isElement || indexes == nil || r.isRowOf(v.Name, indexes) && !r.isIndexed[v.Name] {
		return
	}
	if v.Role == graph.Outcome {
		fail(v.Errorf("%s is observed, with a value in each row, so takes no index but [i]; index its parameters by a column of labels",
			fault.Quote(v.Name)))
	}
	isPlaceholder := func(index syntax.Expr) bool {
		name, isName := index.(*syntax.Name)
		return isName && !r.isKnown(r.canonical(name)) && r.clockOf(indexes) == nil
	}
	if !slices.ContainsFunc(indexes, isPlaceholder) {
		v.Subscript = r.exprs(indexes)
	}
	v.IndexNames = r.indexNames(indexes)
	v.IsOfSteps = r.clockOf(indexes) != nil
	axisOf(v)
}
