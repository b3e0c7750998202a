package model

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"bayesd/internal/fault"
	"bayesd/internal/parallel"
	"bayesd/internal/table"
)

// MaxCells bounds the work of binding a model: its operations that vary by row, times their rows.
const MaxCells = 500_000_000

// SchemaOf describes a table to Resolve.
func SchemaOf(data *table.Table) Schema {
	schema := Schema{Columns: data.Names()}
	for _, name := range schema.Columns {
		if column, err := data.Column(name); err == nil && column.Bare {
			schema.Constants = append(schema.Constants, name)
		}
	}
	return schema
}

// Memory is all that a model keeps of its data in order to predict. It holds none of their rows.
type Memory struct {
	Labels     map[string][]string // of each variable with groups
	Statistics map[string]float64  // "mean(x)", "sd(x)"
	Constants  []*table.Column
	Styles     map[string]table.Style // of the columns that have one
}

// Bound is a model with its data. It is for one goroutine.
type Bound struct {
	*Model
	Layout
	Memory Memory

	data           *dataset
	extents        map[*Variable]extent
	imputed        map[*Variable][]int32 // the missing rows of each outcome whose values are imputed
	imputedInOrder []*Variable
	imputesIn      map[*Variable]bool
	codes          map[*group]map[string][]int32 // by index: the element in each row
}

// Bind reads the data that the model names. The table must be the one that it was resolved against.
func (m *Model) Bind(ctx context.Context, data *table.Table) (b *Bound, err error) {
	defer catch(&err)
	b = &Bound{
		Model: m, Memory: Memory{Labels: map[string][]string{}, Statistics: map[string]float64{}, Styles: map[string]table.Style{}},
		extents: map[*Variable]extent{}, imputed: map[*Variable][]int32{}, imputesIn: map[*Variable]bool{}, codes: map[*group]map[string][]int32{},
	}
	b.data = m.newDataset(ctx, b.Memory.Statistics)
	b.data.fitted = true
	for _, name := range m.Columns {
		column := m.withAbsent(data, name)
		if column.Len() == 0 {
			fail(column.Errorf(-1, "it has no rows"))
		}
		b.data.columns[name] = column
		if column.Bare && !slices.ContainsFunc(m.Variables, func(v *Variable) bool { return v.Name == name }) {
			b.Memory.Constants = append(b.Memory.Constants, column)
		}
	}
	b.checkNames()
	b.measure()
	b.parseColumns()
	b.rememberData()
	m.setCutpoints(b.countCutpoints)
	for _, g := range m.groups {
		if g.numbered != nil {
			b.bindList(g)
		} else {
			b.bindGroup(g)
		}
	}
	if !m.schema.Simulating {
		b.findImputed()
		b.warnOfMissing()
	}
	b.rememberStyles()
	b.Layout = m.layout(ctx, b.Memory, func(v *Variable) bool { return v.Role != Computed || !b.data.isText(v.formula) }) // a label has no summary
	return b, nil
}

// Warnings are the model's, and those that the data have given rise to so far.
func (b *Bound) Warnings() []fault.Warning { return slices.Concat(b.Model.Warnings, b.data.warnings) }

// checkNames is no part of Resolve, so that a stored fit opens whatever its names are.
func (b *Bound) checkNames() {
	for _, v := range b.Variables {
		if utf8.RuneCountInString(v.Name) > MaxLabel {
			fail(v.errorf("a name may have at most %d characters", MaxLabel).WithKind(fault.TooLarge))
		}
	}
}

// parseColumns reads long columns as numbers on all the cores. They keep the result, or the error, for when it is needed.
func (b *Bound) parseColumns() {
	const long = 10_000
	columns := slices.DeleteFunc(slices.Collect(maps.Values(b.data.columns)), func(c *table.Column) bool { return c.Len() < long })
	if err := parallel.For(b.data.ctx, len(columns), func(i int) error {
		if !b.data.labelsOnly[columns[i].Name] {
			_, _ = columns[i].Numbers()
		}
		return nil
	}); err != nil {
		fail(err)
	}
}

// extent is a number of rows, and a column that has that many. It is zero for what does not vary by row.
type extent struct {
	rows   int
	column string
}

// measure finds the rows of every statement, and refuses one that mixes lengths.
func (b *Bound) measure() {
	cells := 0
	var of func(e *expr) extent
	joint := func(list ...*expr) (common extent) {
		for _, e := range list {
			if e == nil {
				continue
			}
			switch x := of(e); {
			case common.rows == 0:
				common = x
			case x.rows != 0 && x.rows != common.rows:
				fail(e.Errorf("%s has %s but %s has %d; one statement cannot mix lengths, and only a bare value stands for every row",
					fault.Quote(common.column), count(common.rows, "row"), fault.Quote(x.column), x.rows))
			}
		}
		return common
	}
	of = func(e *expr) extent {
		x := joint(e.args...)
		if e.kind == kindCall && !e.random {
			cells += x.rows
		}
		switch {
		case !e.byRow:
			return extent{}
		case e.kind == kindColumn:
			return extent{b.data.columns[e.name].Len(), e.name}
		case e.kind == kindVariable && e.args == nil:
			return b.extents[e.variable]
		}
		return x
	}
	for _, v := range b.ordered {
		if b.extents[v] = joint(v.formula); v.Role != Outcome {
			joint(v.expressions()...)
		}
	}
	for _, v := range b.With(Outcome) {
		if x := joint(v.expressions()...); x.rows > 1 && !v.byRow {
			fail(v.errorf("%s is a single value, but %s has %d rows; give it as a list with a value for each", fault.Quote(v.Name), fault.Quote(x.column), x.rows))
		}
	}
	if cells > MaxCells {
		fail(fault.At("/model", "the model's formulas of data take %d operations over all their rows, and the limit is %d; compute some columns beforehand", cells, MaxCells).WithKind(fault.TooLarge))
	}
}

// rememberData evaluates every statistic and comparison now, even one that only a prediction will
// use, since only the fitted data can give the one and vouch for the labels in the other.
func (b *Bound) rememberData() {
	for _, v := range b.Variables {
		for e := range walk(v.expressions()...) {
			if e.kind == kindCall && e.function.onData {
				b.data.values(e)
			}
		}
	}
}

// rememberStyles keeps what new rows may be too few to show.
func (b *Bound) rememberStyles() {
	for name, column := range b.data.columns {
		if !b.data.labelsOnly[name] {
			_, _ = column.Numbers() // a refusal comes where they are used
		}
		if style := column.Style(); style != (table.Style{}) {
			b.Memory.Styles[name] = style
		}
	}
}

// bindGroup gives a group the labels of all the columns that index it, or if none does, those that the text names.
func (b *Bound) bindGroup(g *group) {
	labelsBy := map[string]table.Labels{}
	defining := slices.DeleteFunc(slices.Clone(g.indexes), isLiteralIndex)
	if len(defining) == 0 {
		defining = g.indexes
	}
	defining = slices.DeleteFunc(slices.Clone(defining), func(index []*expr) bool {
		_, repeated := labelsBy[indexKey(index)]
		if !repeated {
			labelsBy[indexKey(index)] = b.data.indexLabels(index)
		}
		return repeated
	})
	var levels []string
	for _, key := range slices.Sorted(maps.Keys(labelsBy)) {
		levels = append(levels, labelsBy[key].Levels...)
	}
	if len(labelsBy) > 1 {
		levels = must(table.LabelTexts(b.data.ctx, levels)).Levels
	}
	for _, v := range g.members {
		b.Memory.Labels[v.Name] = levels
	}

	g.checkSubscripts(labelsBy, levels)

	element := positions(levels)
	b.codes[g] = map[string][]int32{}
	for _, index := range g.indexes {
		if b.codes[g][indexKey(index)] != nil {
			continue
		}
		labels, defines := labelsBy[indexKey(index)]
		if !defines {
			labels = b.namedElement(index, defining, levels, element)
		}
		pay(b.data.ctx, 4*len(labels.Codes), "its labels")
		b.codes[g][indexKey(index)] = recode(labels, element)
	}
}

// bindList is bindGroup for a list, whose labels are fixed.
func (b *Bound) bindList(g *group) {
	for _, v := range g.members {
		b.Memory.Labels[v.Name] = g.numbered
	}
	element := positions(g.numbered)
	b.codes[g] = map[string][]int32{}
	for _, index := range g.indexes {
		labels := b.data.indexLabels(index)
		for _, label := range labels.Levels {
			if _, exists := element[label]; !exists {
				fail(index[0].Errorf("%s has no element %s, only %s", fault.Quote(g.owner().Name), fault.Quote(label), fault.Some(g.numbered, fault.Quote)))
			}
		}
		b.codes[g][indexKey(index)] = recode(labels, element)
	}
}

// namedElement is the label that a literal index names, which must exist.
func (b *Bound) namedElement(index []*expr, defining [][]*expr, levels []string, element map[string]int32) table.Labels {
	for i, e := range index {
		if e.kind == kindText {
			b.data.requireLabel(e, b.labelsAt(defining, i), defining[0][i].String())
		}
	}
	labels := b.data.indexLabels(index)
	if _, exists := element[labels.Levels[0]]; !exists {
		failNoLabel(index[0], labels.Levels[0], levels, fault.Clip(indexKey(defining[0])))
	}
	return labels
}

// labelsAt lists the labels that the indexes hold in their i-th place.
func (b *Bound) labelsAt(indexes [][]*expr, i int) []string {
	var labels []string
	for _, index := range indexes {
		labels = append(labels, b.data.labels(index[i]).Levels...)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

func positions(levels []string) map[string]int32 {
	position := make(map[string]int32, len(levels))
	for i, level := range levels {
		position[level] = int32(i)
	}
	return position
}

func recode(labels table.Labels, element map[string]int32) []int32 {
	byCode := make([]int32, len(labels.Levels))
	for code, level := range labels.Levels {
		byCode[code] = element[level]
	}
	return pick(byCode, labels.Codes)
}

func pick[T any](values []T, index []int32) []T {
	picked := make([]T, len(index))
	for i, j := range index {
		picked[i] = values[j]
	}
	return picked
}

// size is the number of a variable's elements.
func (m Memory) size(v *Variable) int { return max(len(m.Labels[v.Name]), 1) }

// Observations counts an outcome's rows.
type Observations struct {
	Name    string `json:"name"`
	Rows    int    `json:"rows"`
	Missing int    `json:"missing"`
}

// Observations are those of each outcome.
func (b *Bound) Observations() []Observations {
	var all []Observations
	for _, v := range b.With(Outcome) {
		o := Observations{Name: v.Name, Rows: max(b.extents[v].rows, 1)}
		if present := b.data.presentRows(v.formula, o.Rows); present != nil {
			o.Missing = o.Rows - len(present)
		}
		all = append(all, o)
	}
	return all
}

func (b *Bound) warnOfMissing() {
	for _, o := range b.Observations() {
		if b.Memory.Labels[o.Name] != nil {
			b.data.warn(fault.Warn("imputed_values", "%s is missing in %d of %s, where it is imputed", fault.Quote(o.Name), o.Missing, count(o.Rows, "row")))
		} else if o.Missing > 0 {
			b.data.warn(fault.Warn("missing_outcomes", "%s is missing in %d of %s, which add nothing to the likelihood", fault.Quote(o.Name), o.Missing, count(o.Rows, "row")))
		}
	}
}
