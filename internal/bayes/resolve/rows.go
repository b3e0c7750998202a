package resolve

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// A parameter with a value in each row is one that is indexed by the row's number, and so is like any other with groups.

// findPerRow finds the parameters that have the row's index both left of their ~ and where they are used, and those that are
// declared as vectors and have no other index.
func (r *resolver) findPerRow() {
	hasRows := r.schema.IsOpen || len(r.schema.Columns) > len(r.schema.Constants)
	for _, v := range r.model.With(graph.Parameter) {
		law := r.sources[v].law
		_, isIndexedOnTheLeft := law.Left.(*syntax.Index)
		isVector := law.Length != nil && !isIndexedOnTheLeft && !r.isIndexed[v.Name] && !r.standsForList(v)
		_, mayBeColumn := fault.CaseTwin(v.Name, r.schema.Columns)
		isSubscripted := r.hasRowIndexOnTheLeft(v) && r.takesRowIndex[v.Name] && !mayBeColumn
		r.isPerRow[v] = hasRows && v.Clock == nil && (isVector || isSubscripted && (!r.schema.IsOpen || r.feedsALaw(v)))
	}
}

// feedsALaw tells a latent value from an outcome, where there are no data to.
func (r *resolver) feedsALaw(v *graph.Variable) bool {
	if r.inLaws == nil {
		var laws []syntax.Expr
		for _, s := range r.tree.Statements {
			if s.Random {
				laws = append(laws, s.Right)
			}
		}
		r.inLaws = r.namesWithin(r.formulas, laws...)
	}
	return r.inLaws[v.Name]
}

func (r *resolver) hasRowIndexOnTheLeft(v *graph.Variable) bool {
	side := leftSideOf(r.sources[v].law)
	if side.indexes == nil {
		return r.hasRowSuffix(side.name)
	}
	return isRowIndex(side.indexes)
}

// standsForList reports whether a parameter is by itself an argument of a distribution that takes lists, or has such a prior.
func (r *resolver) standsForList(v *graph.Variable) bool {
	isIt := func(arg syntax.Arg) bool {
		named, _ := r.namedParameter(arg.Value)
		return named == v
	}
	return listForm(r.sources[v].law.Right) != nil || slices.ContainsFunc(r.tree.Statements, func(s syntax.Statement) bool {
		call, _ := s.Right.(*syntax.Call)
		return listForm(s.Right) != nil && slices.ContainsFunc(call.Args, isIt)
	})
}

// rowIndex is the column i if the data have one, and otherwise the row's number.
func (r *resolver) rowIndex(at syntax.Pos) *graph.Expr {
	if r.isColumn(graph.RowIndex) {
		return r.column(graph.RowIndex, at)
	}
	return rowNumber(graph.RowIndex, at)
}

func rowNumber(name string, at syntax.Pos) *graph.Expr {
	e := &graph.Expr{Pos: at, Kind: graph.Row, Name: name}
	e.ByRow = true
	return e
}

// inItsRow is v[i].
func (r *resolver) inItsRow(v *graph.Variable, at syntax.Pos) *graph.Expr {
	e := referenceTo(v, at)
	if r.isPerRow[r.current] && !r.isInLag {
		e.HasOwnIndex = true
	} else {
		e.Args = []*graph.Expr{r.rowIndex(at)}
		axisOf(v)
	}
	return e
}

// checkGroupInName refuses a_store[i] and a_j[i], which on paper are the effect of the row's group.
func (r *resolver) checkGroupInName(v *graph.Variable, at syntax.Pos) {
	if v == nil || v.Role == graph.Outcome {
		return
	}
	for i, letter := range v.Name {
		if letter != '_' || i == 0 {
			continue
		}
		base, group := v.Name[:i], v.Name[i+1:]
		_, isColumn := fault.CaseTwin(group, r.schema.Columns)
		isColumn = isColumn || r.isColumn(group)
		isPlaceholder := slices.Contains([]string{"j", "k", "g", "s"}, group)
		isByRow := v.Role == graph.Derived && hasRowIndex(r.sources[v].formula)
		if isByRow || !isColumn && !isPlaceholder {
			continue
		}
		if !isColumn {
			group = "group"
		}
		fail(at.Errorf("%s[i] would not differ by group; for the effect of each row's group, write %s[%s] here and left of its ~, "+
			"with a column of labels as the index", fault.Clip(v.Name), fault.Clip(base), fault.Clip(group)))
	}
}

func hasRowIndex(s *syntax.Statement) bool {
	indexes := leftSideOf(s).indexes
	return indexes != nil && isRowIndex(indexes)
}

// checkRowSubscripts looks at parameters that have the row's index only left of their ~, and so are one number.
func (r *resolver) checkRowSubscripts() {
	for _, v := range r.model.With(graph.Parameter, graph.Unknown) {
		if v.Axis != nil || v.Clock != nil || !r.hasRowIndexOnTheLeft(v) {
			continue
		}
		name := fault.Clip(v.Name)
		advice := "for one in each row, write " + name + "[i] where it is used too"
		if v.Law.IsRandom() {
			fail(v.Errorf("%s has the subscript i only here, so would be one number for all rows; %s", name, advice))
		}
		r.warn("row_subscript", "line %d: %s is one number for all rows, and is reported without its subscript; %s", v.Line, name, advice)
	}
}
