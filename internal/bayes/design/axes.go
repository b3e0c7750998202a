package design

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

func (d *Design) bindAxes() {
	for _, axis := range d.Model.Axes {
		d.codes[axis] = map[string][]int32{}
		switch {
		case axis.HasStates():
			d.bindList(axis, d.stateLabels(axis))
		case axis.Labels != nil:
			d.bindList(axis, d.listLabels(axis))
		case axis.IsList:
			d.bindList(axis, graph.Numerals(d.countCutpoints(axis)))
		default:
			d.bindGroups(axis)
		}
	}
}

func (d *Design) learnLabels(axis *graph.Axis, levels []string) {
	for _, v := range axis.Members {
		d.Learned.Labels[v.Name] = levels
	}
}

// bindList is for an axis whose labels are fixed.
func (d *Design) bindList(axis *graph.Axis, levels []string) {
	d.learnLabels(axis, levels)
	elementOf := d.Elements(axis)
	for _, index := range axis.Indexes {
		if graph.IsStateIndex(index) {
			continue
		}
		labels := d.Data.IndexLabels(index)
		for _, label := range labels.Levels {
			if _, exists := elementOf[label]; !exists {
				fail(index[0].Errorf("%s has no element %s, only %s",
					fault.Quote(axis.Owner().Name), fault.Quote(label), fault.Some(levels, fault.Quote)))
			}
		}
		d.codes[axis][graph.IndexKey(index)] = recode(labels, elementOf)
	}
}

// bindGroups gives an axis the labels of all the columns that index it or, if none does, those that the text names.
func (d *Design) bindGroups(axis *graph.Axis) {
	defining := slices.DeleteFunc(slices.Clone(axis.Indexes), graph.IsLiteralIndex)
	if len(defining) == 0 {
		defining = axis.Indexes
	}
	labelsBy := map[string]table.Labels{}
	var distinct [][]*graph.Expr
	for _, index := range defining {
		if key := graph.IndexKey(index); labelsBy[key].Codes == nil {
			labelsBy[key] = d.Data.IndexLabels(index)
			distinct = append(distinct, index)
		}
	}
	var levels []string
	for _, key := range slices.Sorted(maps.Keys(labelsBy)) {
		levels = append(levels, labelsBy[key].Levels...)
	}
	if len(labelsBy) > 1 {
		levels = bailout.Must(table.LabelTexts(d.Data.ctx, levels)).Levels
	}
	if len(levels) == 0 {
		for _, e := range distinct[0] {
			d.Data.RequirePresent(e, nil)
		}
	}
	d.learnLabels(axis, levels)
	checkSubscripts(axis, labelsBy, levels)

	elementOf := Positions(levels)
	for _, index := range axis.Indexes {
		key := graph.IndexKey(index)
		if d.codes[axis][key] != nil {
			continue
		}
		labels, isDefining := labelsBy[key]
		if !isDefining {
			labels = d.literalLabel(index, distinct)
			if _, exists := elementOf[labels.Levels[0]]; !exists {
				fail(noSuchLabel(index[0], labels.Levels[0], levels, fault.Clip(graph.IndexKey(distinct[0]))))
			}
		}
		spend(d.Data.ctx, 4*len(labels.Codes), "its labels")
		d.codes[axis][key] = recode(labels, elementOf)
	}
}

// literalLabel is the label that a literal index names. Each quoted part of it must be one that the defining indexes hold there.
func (d *Design) literalLabel(index []*graph.Expr, defining [][]*graph.Expr) table.Labels {
	for place, e := range index {
		if e.Kind != graph.Text {
			continue
		}
		var held []string
		for _, other := range defining {
			held = append(held, d.Data.labels(other[place]).Levels...)
		}
		slices.Sort(held)
		d.Data.requireLabel(e, slices.Compact(held), defining[0][place].String())
	}
	return d.Data.IndexLabels(index)
}

// checkSubscripts refuses a[h] ~ … where a is only ever used as a[g], and h lacks some of g's labels.
func checkSubscripts(axis *graph.Axis, labelsBy map[string]table.Labels, levels []string) {
	usesOnTheRight := map[string]int{}
	for _, index := range axis.Indexes {
		usesOnTheRight[graph.IndexKey(index)]++
	}
	for _, v := range axis.Members {
		usesOnTheRight[graph.IndexKey(v.Subscript)]--
	}
	for _, v := range axis.Members {
		key := graph.IndexKey(v.Subscript)
		held, isColumn := labelsBy[key]
		if !isColumn || usesOnTheRight[key] > 0 {
			continue
		}
		isHeld := Positions(held.Levels)
		for _, label := range levels {
			if _, is := isHeld[label]; !is {
				fail(v.Subscript[0].Errorf("%s is defined here for the labels of %s, but is used with the label %s, which that never holds; "+
					"index it by the same column in both places", fault.Quote(v.Name), fault.Clip(key), fault.Quote(label)))
			}
		}
	}
}

// Positions gives each label's place among the levels.
func Positions(levels []string) map[string]int32 {
	positions := make(map[string]int32, len(levels))
	for i, level := range levels {
		positions[level] = int32(i)
	}
	return positions
}

// recode gives the element that each row's label stands for, and −1 where that is missing.
func recode(labels table.Labels, elementOf map[string]int32) []int32 {
	byCode := make([]int32, len(labels.Levels))
	for code, level := range labels.Levels {
		byCode[code] = elementOf[level]
	}
	elements := slices.Clone(labels.Codes)
	for row, code := range elements {
		if code >= 0 {
			elements[row] = byCode[code]
		}
	}
	return elements
}

// ElementsByRow is the element of v that the first of its indexes from the data picks in each row, or nil if it has none.
func (d *Design) ElementsByRow(v *graph.Variable) []int32 {
	if v.Axis == nil || v.Axis.HasStates() {
		return nil
	}
	for _, index := range v.Axis.Indexes {
		if !graph.IsLiteralIndex(index) {
			return d.codes[v.Axis][graph.IndexKey(index)]
		}
	}
	return nil
}

// Nesting gives, for each element of inner, the element of outer in whose rows it lies. It is nil if some element of inner is found
// with two of outer.
func Nesting(innerRows, outerRows []int32, innerSize int) []int32 {
	if innerRows == nil || len(innerRows) != len(outerRows) {
		return nil
	}
	groups, isSeen := make([]int32, innerSize), make([]bool, innerSize)
	for row, element := range innerRows {
		if element < 0 || outerRows[row] < 0 {
			continue
		}
		if isSeen[element] && groups[element] != outerRows[row] {
			return nil
		}
		groups[element], isSeen[element] = outerRows[row], true
	}
	return groups
}

// Rising lists a parameter's elements in the order in which they rise: those that an order names, or with none, all.
func (d *Design) Rising(v *graph.Variable, order []*graph.Expr) (elements []int32) {
	if order == nil {
		return RowsWhere(d.Size(v), func(int) bool { return true })
	}
	for _, e := range order {
		elements = append(elements, d.codes[v.Axis][graph.IndexKey(e.Args)][0])
	}
	return elements
}
