package resolve

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Questions are statements that are to be worked out in each draw of a fit.
type Questions struct {
	Tree *syntax.Model
	// Columns are those of the rows that they range over.
	Columns []string
}

// resolveQuestions comes last, and leaves the model as it was.
func (r *resolver) resolveQuestions() {
	questions, m := r.schema.Questions, r.model
	if questions == nil {
		return
	}
	if len(questions.Tree.Orders) > 0 {
		fail(questions.Tree.Orders[0][0].Position().Errorf("a comparison needs a name, as in better = a > b"))
	}
	columns, constants, axes := len(m.Columns), len(m.Constants), map[*graph.Axis]graph.Axis{}
	for _, axis := range m.Axes {
		axes[axis] = *axis
	}
	r.isObserved = map[*graph.Expr]bool{}
	r.schema.Columns = slices.Concat(m.Columns, questions.Columns)
	for _, name := range questions.Columns {
		r.isConstant[name] = r.isConstant[name] && r.isUsed[name]
	}
	for i := range questions.Tree.Statements {
		m.Questions = append(m.Questions, r.question(&questions.Tree.Statements[i]))
	}
	r.checkQuestionsAreUsed()
	m.Columns, m.QuestionColumns, m.Constants = m.Columns[:columns:columns], m.Columns[columns:], m.Constants[:constants]
	for axis, was := range axes {
		*axis = was
	}
}

func (r *resolver) question(s *syntax.Statement) *graph.Variable {
	if s.Random {
		fail(s.Left.Position().Errorf("a question is a formula, with =; a distribution belongs in the model"))
	}
	left := leftSideOf(s)
	v := &graph.Variable{Pos: left.name.Pos, Name: left.name.Text, Role: graph.Question, Link: left.link}
	if r.isKnown(v.Name) || r.elements[v.Name] != nil || left.time != nil {
		fail(v.Errorf("%s is a name of the model, of the data or of an earlier question; choose another", fault.Quote(v.Name)))
	}
	r.current, r.sources[v] = v, &source{name: left.name, formula: s}
	isPlaceholder := func(index syntax.Expr) bool {
		name, isName := index.(*syntax.Name)
		return isName && !r.isKnown(r.canonical(name))
	}
	if slices.ContainsFunc(left.indexes, isPlaceholder) {
		v.IndexNames = r.indexNames(left.indexes)
	} else if left.indexes != nil {
		v.Subscript = r.typedData(left.indexes...)
	}
	v.Formula = r.withPredictions(r.expr(s.Right))
	r.typeExpr(v.Formula)
	r.shapeQuestion(v, left)
	r.variables[v.Name], r.hasSlope[v] = v, v.Formula.HasSlope
	return v
}

// withPredictions puts an outcome in the place of the formula that defines it, as is_yes for answer == "yes", and exp(z) in the place
// of y under z = log(y). It refuses any other use of a column that the model knows only through such an outcome.
func (r *resolver) withPredictions(e *graph.Expr) *graph.Expr {
	if r.isObserved[e] {
		return e
	}
	for _, v := range r.model.Outcomes {
		if v.Formula.Kind == graph.Column && v.Formula.Name == v.Name || v.IsPredictor {
			continue
		}
		outcome := referenceTo(v, e.Pos)
		switch sources := graph.Sources(v.Formula); {
		case v.Formula.Text() == e.Text():
			return outcome
		case e.Kind != graph.Column || !slices.Equal(sources, []string{e.Name}) || slices.Contains(graph.Causes(outcome), e.Name):
		case v.Formula.Calls("log") && v.Formula.Args[0].Kind == graph.Column:
			return callOf(graph.Functions["exp"], e.Pos, outcome)
		default:
			fail(e.Errorf("the model predicts %s only as %s = %s; ask about %[2]s, or for the data write observed(%[1]s)", e, fault.Clip(v.Name), v.Formula))
		}
	}
	for i, arg := range e.Args {
		if isSetting := e.Kind == graph.Given && i > 0; !isSetting && e.Kind != graph.Reference && (e.Kind != graph.Reduction || i == 0) {
			e.Args[i] = r.withPredictions(arg)
		}
	}
	return e
}

// typedData resolves expressions that must depend on no parameter.
func (r *resolver) typedData(list ...syntax.Expr) []*graph.Expr {
	resolved := r.exprs(list)
	for _, e := range resolved {
		if r.typeExpr(e); e.IsRandom {
			fail(e.Errorf("%s must be data here, not depend on a parameter", e))
		}
	}
	return resolved
}

func (r *resolver) shapeQuestion(v *graph.Variable, left leftSide) {
	f := v.Formula
	switch {
	case v.Subscript != nil:
		r.requireOneValuePerLabel(v)
		v.Axis = &graph.Axis{Members: []*graph.Variable{v}, Indexes: [][]*graph.Expr{v.Subscript}}
	case f.Axis != nil && f.ByRow:
		failUnindexed(f)
	case f.Axis != nil:
		v.Axis = f.Axis
	case left.indexes != nil:
		name := r.indexNames(left.indexes)[0]
		fail(left.indexes[0].Position().Errorf("the rows have no column %s to give %s its labels%s",
			fault.Quote(name), fault.Quote(v.Name), fault.Suggest(name, r.schema.Columns)))
	default:
		v.ByRow = f.ByRow
	}
}

// requireOneValuePerLabel refuses what varies among a label's rows, unless it is reduced.
func (r *resolver) requireOneValuePerLabel(v *graph.Variable) {
	isIndex := func(e *graph.Expr) bool {
		return slices.ContainsFunc(v.Subscript, func(index *graph.Expr) bool { return index.Text() == e.Text() })
	}
	graph.Reach(func(e *graph.Expr) bool {
		isOutcome := e.Variable != nil && e.Variable.Role == graph.Outcome
		if e.ByRow && !isIndex(e) && (e.Kind == graph.Column || e.Kind == graph.Row || isOutcome) {
			fail(v.Errorf("%s is one value for each label of %s, but %s can differ among a label's rows; put it within sum(…) or mean(…)",
				fault.Quote(v.Name), graph.IndexKey(v.Subscript), e))
		}
		return e.ByRow && !isIndex(e) && (e.Variable == nil || e.Variable.Axis == nil || slices.ContainsFunc(e.Args, func(arg *graph.Expr) bool { return !isIndex(arg) }))
	}, v.Formula)
}

func (r *resolver) checkQuestionsAreUsed() {
	for i, v := range r.model.Questions {
		isUsed := slices.ContainsFunc(r.model.Questions[i+1:], func(later *graph.Variable) bool { return graph.Uses(v, later.Formula) })
		if v.ByRow && !isUsed {
			fail(v.Errorf("%s has a value in each row, and no later question uses it; put it within sum(…) or mean(…), "+
				"give it an index, as in %s[group] = mean(…), or move it to the model to have it among the predictions",
				fault.Quote(v.Name), fault.Clip(v.Name)))
		}
	}
}

// questionCall resolves the functions that only a question has. It is nil for any other.
func (r *resolver) questionCall(call *syntax.Call) *graph.Expr {
	if call.Name == "given" {
		return r.given(call)
	}
	isExtreme := (call.Name == graph.Max || call.Name == "min") && len(call.Args) == 1 // of two, they go row by row
	if !isExtreme && !slices.Contains([]string{graph.Sum, graph.Mean, graph.SD, "observed"}, call.Name) {
		return nil
	}
	if len(call.Args) != 1 || call.Args[0].Name != "" {
		fail(call.Errorf("%s takes one argument, with no name", call.Name))
	}
	inner := r.expr(call.Args[0].Value)
	reduce := func(name string, e *graph.Expr) *graph.Expr {
		return &graph.Expr{Pos: call.Pos, Kind: graph.Reduction, Name: name, Args: append([]*graph.Expr{e}, r.current.Subscript...)}
	}
	apply := func(operator string, x, y *graph.Expr) *graph.Expr {
		return callOf(graph.Operators[operator], call.Pos, x, y)
	}
	switch call.Name {
	case "observed":
		observed := *inner
		if inner.Variable != nil && inner.Variable.Role == graph.Outcome {
			observed = *inner.Variable.Formula
		} else if inner.Kind != graph.Column {
			fail(inner.Errorf("observed takes an outcome, and gives its value in the data in place of its prediction"))
		}
		observed.Pos = call.Pos
		r.isObserved[&observed] = true
		return &observed
	case "min":
		return callOf(graph.Negation, call.Pos, reduce(graph.Max, callOf(graph.Negation, call.Pos, inner)))
	case graph.SD:
		one := apply("^", inner, number(0, call.Pos)) // which has the shape of what is counted
		squares := reduce(graph.Sum, apply("^", apply("-", inner, reduce(graph.Mean, inner)), number(2, call.Pos)))
		return callOf(graph.Functions["sqrt"], call.Pos, apply("/", squares, apply("-", reduce(graph.Sum, one), number(1, call.Pos))))
	}
	return reduce(call.Name, inner)
}

func (r *resolver) given(call *syntax.Call) *graph.Expr {
	const usage = "given takes an expression, and then columns by name, as in given(mu, treated = 1)"
	if len(call.Args) < 2 || call.Args[0].Name != "" {
		fail(call.Errorf(usage))
	}
	e := &graph.Expr{Pos: call.Pos, Kind: graph.Given, Args: []*graph.Expr{r.expr(call.Args[0].Value)}}
	columns := graph.Causes(e.Args[0])
	for _, arg := range call.Args[1:] {
		at := arg.Value.Position()
		name, hasTwin := fault.CaseTwin(arg.Name, columns)
		switch {
		case arg.Name == "":
			fail(at.Errorf(usage))
		case slices.Contains(columns, arg.Name):
			name = arg.Name
		case !hasTwin:
			fail(at.Errorf("%s does not depend on a column %s, so setting that would change nothing; it depends on %s",
				fault.Clip(syntax.Print(call.Args[0].Value)), fault.Quote(arg.Name), cmp.Or(fault.Some(columns, fault.Quote), "none")))
		}
		for column := range e.Settings {
			if column.Name == name {
				fail(at.Errorf("%s is set twice", fault.Quote(name)))
			}
		}
		e.Args = append(e.Args, r.column(name, at), r.setting(arg.Value))
	}
	return e
}

// setting is data, which may be reduced over the rows, as in x + sd(x).
func (r *resolver) setting(written syntax.Expr) *graph.Expr {
	value := r.expr(written)
	if r.typeExpr(value); !value.IsRandom {
		return value
	}
	graph.Reach(func(e *graph.Expr) bool {
		switch v := e.Variable; {
		case v == nil || v.Role == graph.Computed || v.Role == graph.Question:
		case v.Role == graph.Outcome:
			fail(written.Position().Errorf("a column can be set only to data, and %s is a prediction here; write observed(%[1]s)", e))
		default:
			fail(written.Position().Errorf("a column can be set only to data, and %s differs from draw to draw", e))
		}
		return true
	}, value)
	return value
}

// checkIndexInQuestion refuses an index that would make the model another.
func (r *resolver) checkIndexInQuestion(name string, e *syntax.Index) {
	v := r.variables[name]
	if steps, now := splitLag(e); steps > 0 && r.isLag(name, now) {
		fail(e.Errorf("a question cannot use a lag; give the lag a name in the model, and ask about that"))
	}
	if v != nil && v.Axis == nil && !v.ByRow {
		fail(e.Errorf("%s is one number, so takes no index", fault.Quote(name)))
	}
	if v != nil && v.Axis == nil && !isRowIndex(e.Indexes) && r.clockOf(e.Indexes) == nil {
		fail(e.Errorf("%s has a value in each row, so takes no index; for one value for each label, write total[group] = sum(%s)",
			fault.Quote(name), fault.Clip(name)))
	}
	if v != nil && v.Axis != nil && len(v.Axis.Indexes) > 0 && len(e.Indexes) != len(v.Axis.Indexes[0]) && v.Element == nil {
		fail(e.Errorf("%s takes %s", fault.Quote(name), fault.Count(len(v.Axis.Indexes[0]), "subscript")))
	}
}
