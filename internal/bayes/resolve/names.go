package resolve

import (
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

func (r *resolver) isColumn(name string) bool {
	_, is := r.isConstant[name]
	return is
}

// isKnown reports whether a name is a variable or a column, or will be read as a column in another letter case.
func (r *resolver) isKnown(name string) bool {
	_, hasTwin := fault.CaseTwin(name, r.schema.Columns)
	return r.variables[name] != nil || r.isColumn(name) || hasTwin && r.isMentioned[name] && len(name) > 1
}

// canonical is a name without the row subscript of x_i, and as the data spell it.
func (r *resolver) canonical(n *syntax.Name) string {
	name := n.Text
	if r.hasRowSuffix(n) {
		name = strings.TrimSuffix(name, rowSuffix)
	}
	if column, isRespelt := r.respelt[name]; isRespelt {
		return column
	}
	return name
}

const rowSuffix = "_" + graph.RowIndex

func (r *resolver) hasRowSuffix(n *syntax.Name) bool {
	return strings.HasSuffix(n.Text, rowSuffix) && n.Text != rowSuffix && !n.Quoted && !r.isColumn(n.Text)
}

func (r *resolver) noteMentions() {
	for _, s := range r.tree.Statements {
		for e := range syntax.Walk(s.Right) {
			switch e := e.(type) {
			case *syntax.Name:
				r.isMentioned[r.canonical(e)] = true
				r.takesRowIndex[r.canonical(e)] = r.takesRowIndex[r.canonical(e)] || r.hasRowSuffix(e)
			case *syntax.Index:
				if base, isName := e.Base.(*syntax.Name); isName && isRowIndex(e.Indexes) {
					r.takesRowIndex[r.canonical(base)] = true
				} else if isName {
					r.isIndexed[r.canonical(base)] = true
				}
			}
		}
	}
}

func isRowIndex(indexes []syntax.Expr) bool {
	name, isName := indexes[0].(*syntax.Name)
	return len(indexes) == 1 && isName && name.Text == graph.RowIndex && !name.Quoted
}

// isRowOf reports whether name[indexes] is just name. Only for a parameter can i be a column of labels.
func (r *resolver) isRowOf(name string, indexes []syntax.Expr) bool {
	v := r.variables[name]
	return isRowIndex(indexes) && (v == nil || v.Role != graph.Parameter || !r.isColumn(graph.RowIndex))
}

// indexNames are equal for indexes that mean the same, as g and g[i] do.
func (r *resolver) indexNames(indexes []syntax.Expr) []string {
	names := make([]string, len(indexes))
	for i, index := range indexes {
		if inner, isIndex := index.(*syntax.Index); isIndex && isRowIndex(inner.Indexes) {
			index = inner.Base
		}
		if name, isName := index.(*syntax.Name); isName {
			names[i] = r.canonical(name)
		} else {
			names[i] = syntax.Print(index)
		}
	}
	return names
}

// elementName is "b[1]" if every index is a literal. Elements that are defined one by one are variables of their own.
func elementName(base string, indexes []syntax.Expr) (name string, isElement bool) {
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

// columnHint suggests a column for a name, or else lists the first few.
func (r *resolver) columnHint(name string) string {
	if hint := fault.Suggest(name, r.schema.Columns); hint != "" {
		return hint
	}
	return r.columnList()
}

func (r *resolver) columnList() string {
	if len(r.schema.Columns) == 0 {
		return ""
	}
	return " (the data have " + fault.Some(r.schema.Columns, fault.Quote) + ")"
}

func (r *resolver) failNotInData(v *graph.Variable, reason string) {
	fail(&notInData{v.Name, v.Errorf("%s is not in the data, and %s%s", fault.Quote(v.Name), reason, r.columnHint(v.Name))})
}
