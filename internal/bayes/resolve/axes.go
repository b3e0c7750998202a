package resolve

import (
	"slices"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// axisOf gives a variable an axis of its own if it has none.
func axisOf(v *graph.Variable) *graph.Axis {
	if v.Axis == nil {
		v.Axis = &graph.Axis{Members: []*graph.Variable{v}}
	}
	return v.Axis
}

// mergeAxes moves b, and all that share its axis, onto that of a.
func mergeAxes(a, b *graph.Variable) {
	kept, merged := axisOf(a), axisOf(b)
	if kept == merged {
		return
	}
	if merged.Labels != nil {
		makeList(a, merged.Labels, b.Pos)
	}
	kept.IsList = kept.IsList || merged.IsList
	kept.Members = append(kept.Members, merged.Members...)
	kept.Indexes = append(kept.Indexes, merged.Indexes...)
	for _, v := range merged.Members {
		v.Axis = kept
	}
}

// joinAxes gives v the axis of every variable that e uses with no index.
func joinAxes(v *graph.Variable, e *graph.Expr) {
	for inner := range graph.Walk(e) {
		if inner.Kind == graph.Reference && inner.Args == nil && inner.Axis != nil {
			mergeAxes(v, inner.Variable)
		}
	}
}

func addIndex(v *graph.Variable, index []*graph.Expr) {
	if index == nil {
		return
	}
	checkIndex(index)
	v.Axis.Indexes = append(v.Axis.Indexes, index)
	v.Axis.IsList = v.Axis.IsList || graph.IsStateIndex(index)
}

func checkIndex(index []*graph.Expr) {
	for place, e := range index {
		switch state, _ := e.State(); {
		case e.HasSlope:
			fail(e.Errorf("an index must be data or a discrete unknown, not depend on a parameter"))
		case e.IsRandom && state == nil:
			fail(e.Errorf("a discrete unknown must stand in an index by itself, or plus a whole number; " +
				"to choose by a condition, write ifelse(t < change, a[1], a[2])"))
		case e.IsRandom && place < len(index)-1:
			fail(e.Errorf("a discrete unknown must stand last in an index, as in a[g, z]"))
		}
	}
}

// finishAxes lists and checks the axes that are left once all have been merged.
func (r *resolver) finishAxes() {
	for _, v := range r.model.Variables {
		for e := range graph.Walk(v.Expressions()...) {
			if e.Axis != nil {
				e.Axis = e.Axis.Owner().Axis
			}
		}
		if v.Axis != nil && !slices.Contains(r.model.Axes, v.Axis) {
			r.checkAxis(v)
			r.model.Axes = append(r.model.Axes, v.Axis)
		}
	}
}

func (r *resolver) checkAxis(v *graph.Variable) {
	indexes := v.Axis.Indexes
	if len(indexes) == 0 && !v.Axis.IsList && !r.schema.IsOpen {
		written := fault.Clip(strings.Join(v.IndexNames, ", "))
		fail(v.Errorf("nothing says what the groups of %s are, since %s is not in the data; "+
			"index it somewhere by a column of labels, as in %[1]s[group]%[3]s",
			fault.Clip(v.Name), fault.Quote(written), fault.Suggest(written, r.schema.Columns)))
	}
	for _, index := range indexes {
		if first := indexes[0]; len(index) != len(first) {
			fail(index[0].Errorf("%s has %s here and %d on line %d",
				fault.Quote(v.Name), fault.Count(len(index), "subscript"), len(first), first[0].Line))
		}
	}
}
