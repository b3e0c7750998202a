package model

import (
	"slices"
	"strings"

	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// group is the set of labels that some variables have an element for. Variables that are defined
// element by element from one another share one.
type group struct {
	members  []*Variable
	numbered []string  // its labels, if it is a list of a distribution rather than groups of the data
	indexes  [][]*expr // every index of a member that the model writes
}

// owner is the member that the group is known by.
func (g *group) owner() *Variable { return g.members[0] }

func (r *resolver) groupOf(v *Variable) *group {
	if v.group == nil {
		v.group = &group{members: []*Variable{v}}
	}
	return v.group
}

func (r *resolver) merge(a, b *Variable) {
	kept, merged := r.groupOf(a), r.groupOf(b)
	if kept == merged {
		return
	}
	if merged.numbered != nil {
		r.number(a, merged.numbered, b.name.Pos)
	}
	kept.members, kept.indexes = append(kept.members, merged.members...), append(kept.indexes, merged.indexes...)
	for _, v := range merged.members {
		v.group = kept
	}
}

// join gives v the group of every variable that e uses whole.
func (r *resolver) join(v *Variable, e *expr) {
	for inner := range walk(e) {
		if inner.kind == kindVariable && inner.whole != nil {
			r.merge(v, inner.variable)
		}
	}
}

func (r *resolver) addIndex(v *Variable, index []*expr) {
	for _, e := range index {
		if e.random {
			fail(e.Errorf("an index must be data, not depend on a parameter"))
		}
	}
	if index != nil {
		v.group.indexes = append(v.group.indexes, index)
	}
}

func (r *resolver) finishGroups() {
	for _, v := range r.Variables {
		g := v.group
		if g == nil || slices.Contains(r.groups, g) {
			continue
		}
		if len(g.indexes) == 0 && g.numbered == nil && !r.schema.Open {
			name, written := fault.Clip(v.Name), fault.Clip(strings.Join(v.indexText, ", "))
			fail(v.errorf("nothing says what the groups of %s are, since %s is not in the data; index it somewhere by a column of labels, as in %[1]s[group]%[3]s",
				name, fault.Quote(written), fault.Suggest(written, r.schema.Columns)))
		}
		for _, index := range g.indexes {
			if first := g.indexes[0]; len(index) != len(first) {
				fail(index[0].Errorf("%s has %s here and %d on line %d", fault.Quote(v.Name), count(len(index), "subscript"), len(first), first[0].Line))
			}
		}
		r.groups = append(r.groups, g)
	}
}

// checkSubscripts refuses a[h] ~ … where a is only ever used as a[g], and h lacks some of g's labels.
func (g *group) checkSubscripts(labelsBy map[string]table.Labels, levels []string) {
	uses := map[string]int{}
	for _, index := range g.indexes {
		uses[indexKey(index)]++
	}
	for _, v := range g.members {
		uses[indexKey(v.subscript)]--
	}
	for _, v := range g.members {
		key := indexKey(v.subscript)
		held, isColumn := labelsBy[key]
		if !isColumn || uses[key] > 0 || len(held.Levels) == len(levels) {
			continue
		}
		position := positions(held.Levels)
		lacking := levels[slices.IndexFunc(levels, func(label string) bool { _, is := position[label]; return !is })]
		fail(v.subscript[0].Errorf("%s is defined here for the labels of %s, but is used with the label %s, which that never holds; index it by the same column in both places",
			fault.Quote(v.Name), fault.Clip(key), fault.Quote(lacking)))
	}
}

// isLiteralIndex reports whether an index names one element, as in a[2] or a["north"].
func isLiteralIndex(index []*expr) bool {
	return !slices.ContainsFunc(index, func(e *expr) bool { return !e.isLiteral() && (e.function != negation || !e.args[0].isLiteral()) })
}

// indexKey is equal for indexes that are written alike.
func indexKey(index []*expr) string {
	parts := make([]string, len(index))
	for i, e := range index {
		parts[i] = e.text()
	}
	return strings.Join(parts, ", ")
}
