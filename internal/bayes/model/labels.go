package model

import (
	"slices"
	"strings"
	"unicode/utf8"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// isText reports whether an expression of data gives labels rather than numbers.
func (d *dataset) isText(e *expr) bool {
	switch {
	case e.kind == kindColumn:
		return d.columns[e.name].IsText()
	case e.kind == kindVariable:
		if _, known := d.textIn[e.variable]; !known {
			d.textIn[e.variable] = e.variable.link == nil && d.isText(e.variable.formula)
		}
		return d.textIn[e.variable]
	case e.isCall("ifelse"):
		return d.isText(e.args[1]) || d.isText(e.args[2])
	}
	return e.kind == kindText
}

// comparesLabels reports whether == or != is between labels. Text is compared as a number with a number, if it reads as one, and
// as a date with a date.
func (d *dataset) comparesLabels(e *expr) bool {
	x, y := e.args[0], e.args[1]
	switch {
	case d.isDate(x) && d.isDate(y):
		return false
	case d.isText(x) == d.isText(y):
		return d.isText(x)
	case d.isText(y):
		x = y
	}
	return !d.readsAsNumbers(x)
}

func (d *dataset) readsAsNumbers(e *expr) bool {
	for e.kind == kindVariable {
		e = e.variable.formula
	}
	if e.kind != kindColumn {
		return false
	}
	_, err := d.columns[e.name].Numbers()
	return err == nil
}

// uses counts the places where a column stands: all of them, and those as an index or beside a quoted label.
type uses struct{ all, asLabels int }

func (m *Model) columnUses() map[string]*uses {
	found := map[string]*uses{}
	for _, name := range m.Columns {
		found[name] = new(uses)
	}
	asLabels := func(list ...*expr) {
		for _, e := range list {
			if e.kind == kindColumn {
				found[e.name].asLabels++
			}
		}
	}
	for _, v := range m.Variables {
		asLabels(v.subscript...)
		for e := range walk(v.expressions()...) {
			switch {
			case e.kind == kindColumn:
				found[e.name].all++
			case e.kind == kindVariable, e.isEquality() && slices.ContainsFunc(e.args, isQuotedLabel):
				asLabels(e.args...)
			}
		}
	}
	return found
}

func (m *Model) columnsOfLabels() map[string]bool {
	only := map[string]bool{}
	for name, uses := range m.columnUses() {
		only[name] = uses.asLabels == uses.all
	}
	return only
}

func isQuotedLabel(e *expr) bool {
	_, isDate := table.ParseISO(e.name)
	return e.kind == kindText && !isDate
}

// MaxLabel bounds the characters of a name in a model, and of a label in the data that it is fitted to.
const MaxLabel = 2000

func (d *dataset) checkLengths(column *table.Column, labels table.Labels) {
	code := slices.IndexFunc(labels.Levels, func(label string) bool { return utf8.RuneCountInString(label) > MaxLabel })
	if code >= 0 && d.fitted {
		fail(column.Errorf(slices.Index(labels.Codes, int32(code)), "a label may have at most %d characters", MaxLabel).WithKind(fault.TooLarge))
	}
}

// labels is an expression of data as labels, for each row or once for all.
func (d *dataset) labels(e *expr) table.Labels {
	labels, known := d.labelsOf[e]
	switch {
	case known:
	case e.kind == kindText:
		labels = table.Labels{Levels: []string{e.name}, Codes: []int32{0}}
	case e.kind == kindColumn:
		labels = must(d.columns[e.name].Labels())
		d.checkLengths(d.columns[e.name], labels)
		if alike := labels.Lookalikes(); len(alike) > 0 && d.fitted {
			d.warn(fault.Warn(codeLetterCase, "the labels %s of column %s look alike, but are kept apart; spell them the same if they are one group", fault.Some(alike, fault.Quote), fault.Quote(e.name)))
		}
	case e.kind == kindVariable && e.variable.link == nil:
		labels = d.labels(e.variable.formula)
	case d.isText(e):
		condition, yes, no := d.values(e.args[0]), d.labels(e.args[1]), d.labels(e.args[2])
		rows := max(condition.Len, len(yes.Codes), len(no.Codes))
		pay(d.ctx, 16*rows, "its labels")
		chosen := make([]string, rows)
		for row := range chosen {
			if chosen[row] = labelAt(no, row); condition.At(row) != 0 {
				chosen[row] = labelAt(yes, row)
			}
		}
		labels = must(table.LabelTexts(d.ctx, chosen))
	default:
		values := d.values(e)
		d.requireFinite(e, d.presentRows(e, values.Len))
		labels = must(table.LabelNumbers(d.ctx, values.Values))
	}
	d.labelsOf[e] = labels
	return labels
}

func (d *dataset) warn(w fault.Warning) {
	if !slices.Contains(d.warnings, w) {
		d.warnings = append(d.warnings, w)
	}
}

// labelAt is "" where the label is missing.
func labelAt(labels table.Labels, row int) string {
	if code := labels.Codes[min(row, len(labels.Codes)-1)]; code >= 0 {
		return labels.Levels[code]
	}
	return ""
}

func (d *dataset) compareLabels(e *expr) *ir.Expr {
	for i, side := range e.args {
		other := e.args[1-i]
		switch {
		case side.kind == kindNumber && other.kind != kindText:
			d.compute(other) // text beside a bare number: refused with advice
		case side.kind == kindText && other.byRow && d.fitted:
			d.requireLabel(side, d.labels(other).Levels, other.String())
		case side.kind == kindText && other.byRow:
			for _, label := range d.labels(other).Levels {
				if label != side.name && strings.EqualFold(label, side.name) {
					d.warn(fault.Warn(codeLetterCase, "the new label %s of %s differs from %s only in letter case, but does not count as equal to it", fault.Quote(label), other, side))
				}
			}
		}
	}
	x, y := d.labels(e.args[0]), d.labels(e.args[1])
	holds := make([]float64, max(len(x.Codes), len(y.Codes)))
	for row := range holds {
		holds[row] = indicator((labelAt(x, row) == labelAt(y, row)) == e.isCall("=="))
	}
	return ir.Column(holds)
}

// requireLabel refuses a quoted label that is not among the levels, or respells it if only its case is off.
func (d *dataset) requireLabel(e *expr, levels []string, holder string) {
	if slices.Contains(levels, e.name) {
		return
	}
	twin, found := caseTwin(e.name, levels)
	if !found {
		failNoLabel(e, e.name, levels, holder)
	}
	d.warn(fault.Warn(codeLetterCase, "the label %s is read as %s, which differs only in letter case", fault.Quote(e.name), fault.Quote(twin)))
	e.name = twin
	delete(d.labelsOf, e)
}

func failNoLabel(e *expr, label string, levels []string, holder string) {
	fail(e.Errorf("%s never holds the label %s, only %s%s", holder, fault.Quote(label), fault.Some(levels, fault.Quote), fault.Suggest(label, levels)))
}

// indexLabels is the label of each row under an index. That of a pair is its two labels with a comma between.
func (d *dataset) indexLabels(index []*expr) table.Labels {
	for _, e := range index {
		d.requirePresent(e)
	}
	joined := d.labels(index[0])
	for _, e := range index[1:] {
		joined = d.pairUp(joined, d.labels(e), e)
	}
	return joined
}

// pairUp has a level for each pair that occurs, in the order of the first and then the second.
func (d *dataset) pairUp(first, second table.Labels, at *expr) table.Labels {
	width := int64(len(second.Levels))
	const bytesPerRow, bytesPerPair = 28, 100
	rows := max(len(first.Codes), len(second.Codes))
	pay(d.ctx, bytesPerRow*rows, "its labels")
	keys := make([]int64, rows)
	for row := range keys {
		keys[row] = int64(first.Codes[min(row, len(first.Codes)-1)])*width + int64(second.Codes[min(row, len(second.Codes)-1)])
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(keys)))
	pairs := table.Labels{Codes: make([]int32, len(keys))}
	seen := map[string]bool{}
	for _, key := range distinct {
		label := strings.Join([]string{first.Levels[key/width], second.Levels[key%width]}, ",")
		pay(d.ctx, bytesPerPair+len(label), "its labels")
		if seen[label] {
			fail(at.Errorf("two different pairs of labels would both be reported as %s; take the commas out of the labels", fault.Quote(label)))
		}
		seen[label], pairs.Levels = true, append(pairs.Levels, label)
	}
	for row, key := range keys {
		code, _ := slices.BinarySearch(distinct, key)
		pairs.Codes[row] = int32(code)
	}
	return pairs
}
