package design

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// MaxLabel bounds the characters of a name in a model, and of a label in the data that it is fitted to.
const MaxLabel = 2000

// content says whether an expression of data is text, or a date.
func (d *Data) content(e *graph.Expr) graph.Content {
	content, isKnown := d.contentOf[e]
	switch v := e.Variable; {
	case isKnown:
	case e.Kind == graph.Text:
		_, isDate := table.ParseISO(e.Name)
		content = graph.Content{IsText: true, IsDate: isDate}
	case e.Kind == graph.Column && d.columns[e.Name] != nil:
		content = graph.Content{IsText: d.columns[e.Name].IsText(), IsDate: d.columns[e.Name].IsDates()}
	case e.Kind == graph.Lag:
		content = d.content(e.Args[0])
	case v != nil && v.Link == nil && v.Formula != nil && !e.IsRandom:
		content = d.content(v.Formula)
	case e.Kind == graph.Call && e.Function.Gives != nil:
		args := make([]graph.Content, len(e.Args))
		for i, arg := range e.Args {
			args[i] = d.content(arg)
		}
		content = e.Function.Gives(args)
	}
	d.contentOf[e] = content
	return content
}

// IsText reports whether an expression of data gives labels rather than numbers.
func (d *Data) IsText(e *graph.Expr) bool { return d.content(e).IsText }

// IsNumeric reports whether an expression of data can be read as numbers.
func (d *Data) IsNumeric(e *graph.Expr) bool { return !d.IsText(e) || d.readsAsNumbers(e) }

// isOnlyLabels reports whether the model uses a column in no other way.
func (d *Data) isOnlyLabels(name string) bool { return d.uses[name].AsLabels == d.uses[name].All }

// comparesLabels reports whether == or != is between labels. Text is compared as a number with a number, if it reads as one, and
// as a date with a date.
func (d *Data) comparesLabels(e *graph.Expr) bool {
	x, y := e.Args[0], e.Args[1]
	switch {
	case d.isDate(x) && d.isDate(y):
		return d.holdsOtherLabels(x, y) || d.holdsOtherLabels(y, x)
	case d.IsText(x) == d.IsText(y):
		return d.IsText(x)
	case d.IsText(y):
		return !d.readsAsNumbers(y)
	}
	return !d.readsAsNumbers(x)
}

// holdsOtherLabels reports whether a column that looks like dates cannot be read as dates, and has a quoted one among its labels.
// Seasons such as 2011-12 are of this kind.
func (d *Data) holdsOtherLabels(column, quoted *graph.Expr) bool {
	if quoted.Kind != graph.Text || column.Kind != graph.Column || d.readsAsNumbers(column) {
		return false
	}
	return !d.isFitted && !d.columns[column.Name].ExpectsDates() || slices.Contains(d.labels(column).Levels, quoted.Name)
}

func (d *Data) readsAsNumbers(e *graph.Expr) bool {
	switch e.Kind {
	case graph.Reference:
		return d.readsAsNumbers(e.Variable.Formula)
	case graph.Lag:
		return d.readsAsNumbers(e.Args[0])
	default:
	}
	if e.Kind != graph.Column {
		return false
	}
	_, err := d.columns[e.Name].Numbers()
	return err == nil
}

// labels is an expression of data as labels, for each row or once for all.
func (d *Data) labels(e *graph.Expr) table.Labels {
	if e.Kind == graph.Text {
		return table.Labels{Levels: []string{cmp.Or(d.respellings[e.Pos], e.Name)}, Codes: []int32{0}}
	}
	labels, isKnown := d.labelsOf[e]
	switch {
	case isKnown:
	case e.Kind == graph.Column:
		labels = d.columnLabels(e.Name)
	case e.Kind == graph.Reference && e.Variable.Link == nil:
		labels = d.labels(e.Variable.Formula)
	case e.Kind == graph.Lag:
		labels = d.labels(e.Args[0])
		labels.Codes = d.Steps(e.Clock).lagged(labels, e.Steps)
	case e.Calls(graph.Contrast):
		labels = d.withoutReference(e)
	case e.FixesLabels():
		labels = d.labels(e.Args[0])
	case d.IsText(e):
		labels = d.chosenLabels(e)
	default:
		values := d.Values(e)
		d.RequireFinite(e, d.presentRows(e, values.Len))
		labels = bailout.Must(table.LabelNumbers(d.ctx, values.Values))
	}
	d.labelsOf[e] = labels
	return labels
}

func (d *Data) columnLabels(name string) table.Labels {
	column := d.columns[name]
	labels := bailout.Must(column.Labels())
	if !d.isFitted {
		return labels
	}
	isTooLong := func(label string) bool { return utf8.RuneCountInString(label) > MaxLabel }
	if code := slices.IndexFunc(labels.Levels, isTooLong); code >= 0 {
		row := slices.Index(labels.Codes, int32(code))
		fail(column.Errorf(row, "a label may have at most %d characters", MaxLabel).WithKind(fault.TooLarge))
	}
	if alike := labels.Lookalikes(); len(alike) > 0 {
		d.Warn(graph.CodeLetterCase, "the labels %s of column %s look alike, but are kept apart; spell them the same if they are one group",
			fault.Some(alike, fault.Quote), fault.Quote(name))
	}
	return labels
}

// withoutReference has no label in the rows that hold a contrast's reference.
func (d *Data) withoutReference(contrast *graph.Expr) table.Labels {
	labels, written := d.labels(contrast.Args[0]), contrast.Args[1]
	if !written.IsLiteral() {
		fail(written.Errorf(`the second argument of contrast is the label that the others are set against, as in contrast(plan, "free")`))
	}
	if d.isFitted && written.Kind == graph.Text {
		d.requireLabel(written, labels.Levels, contrast.Args[0].String())
	}
	reference := d.labels(written).Levels[0]
	if d.isFitted && !slices.Contains(labels.Levels, reference) {
		fail(noSuchLabel(written, reference, labels.Levels, contrast.Args[0].String()))
	}
	spend(d.ctx, 4*len(labels.Codes), "its labels")
	others := slices.DeleteFunc(slices.Clone(labels.Levels), func(label string) bool { return label == reference })
	places := Positions(others)
	places[reference] = -1
	return table.Labels{Levels: others, Codes: recode(labels, places)}
}

// chosenLabels is a choice between labels, as in ifelse(age < 18, "child", "adult").
func (d *Data) chosenLabels(e *graph.Expr) table.Labels {
	condition, yes, no := d.Values(e.Args[0]), d.labels(e.Args[1]), d.labels(e.Args[2])
	rows := max(condition.Len, len(yes.Codes), len(no.Codes))
	spend(d.ctx, 16*rows, "its labels")
	chosen := make([]string, rows)
	for row := range chosen {
		chosen[row] = LabelAt(no, row)
		if condition.At(row) != 0 {
			chosen[row] = LabelAt(yes, row)
		}
	}
	return bailout.Must(table.LabelTexts(d.ctx, chosen))
}

// LabelAt is "" where the label is missing.
func LabelAt(labels table.Labels, row int) string {
	if code := codeAt(labels, row); code >= 0 {
		return labels.Levels[code]
	}
	return ""
}

// codeAt lets one code stand for every row.
func codeAt(labels table.Labels, row int) int32 { return labels.Codes[min(row, len(labels.Codes)-1)] }

func (d *Data) compareLabels(e *graph.Expr) *ir.Expr {
	for i, side := range e.Args {
		other := e.Args[1-i]
		switch {
		case side.Kind == graph.Number && other.Kind != graph.Text:
			d.compute(other) // text beside a bare number is refused there, with advice
		case side.Kind == graph.Text && other.ByRow && d.isFitted:
			d.requireLabel(side, d.labels(other).Levels, other.String())
		case side.Kind == graph.Text && other.ByRow:
			d.warnOfLetterCase(side, other)
		}
	}
	x, y := d.labels(e.Args[0]), d.labels(e.Args[1])
	holds := make([]float64, max(len(x.Codes), len(y.Codes)))
	for row := range holds {
		holds[row] = graph.Indicator((LabelAt(x, row) == LabelAt(y, row)) == e.Calls("=="))
	}
	return ir.Column(holds)
}

func (d *Data) warnOfLetterCase(quoted, holder *graph.Expr) {
	for _, label := range d.labels(holder).Levels {
		if label != quoted.Name && strings.EqualFold(label, quoted.Name) {
			d.Warn(graph.CodeLetterCase, "the new label %s of %s differs from %s only in letter case, but does not count as equal to it",
				fault.Quote(label), holder, quoted)
		}
	}
}

// requireLabel refuses a quoted label that is not among the levels, or respells it if only its case is off.
func (d *Data) requireLabel(e *graph.Expr, levels []string, holder string) {
	if slices.Contains(levels, e.Name) {
		return
	}
	twin, hasTwin := fault.CaseTwin(e.Name, levels)
	if !hasTwin {
		fail(noSuchLabel(e, e.Name, levels, holder))
	}
	d.respellings[e.Pos] = twin
}

func noSuchLabel(e *graph.Expr, label string, levels []string, holder string) error {
	return e.Errorf("%s never holds the label %s, only %s%s",
		holder, fault.Quote(label), fault.Some(levels, fault.Quote), fault.Suggest(label, levels))
}

// IndexLabels is the label of each row under an index. That of a pair is its two labels with a comma between.
// It is missing where any part is.
func (d *Data) IndexLabels(index []*graph.Expr) table.Labels {
	joined := d.labels(index[0])
	for _, e := range index[1:] {
		joined = d.pairUp(joined, d.labels(e), e)
	}
	return joined
}

// pairUp has a level for each pair that occurs, in the order of the first and then the second.
func (d *Data) pairUp(first, second table.Labels, at *graph.Expr) table.Labels {
	const bytesPerRow, bytesPerPair = 28, 100
	width := int64(len(second.Levels))
	rows := max(len(first.Codes), len(second.Codes))
	spend(d.ctx, bytesPerRow*rows, "its labels")
	keys := make([]int64, rows)
	for row := range keys {
		keys[row] = -1
		if a, b := codeAt(first, row), codeAt(second, row); a >= 0 && b >= 0 {
			keys[row] = int64(a)*width + int64(b)
		}
	}
	distinct := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key int64) bool { return key < 0 })
	pairs := table.Labels{Codes: make([]int32, len(keys))}
	isTaken := map[string]bool{}
	for _, key := range distinct {
		label := first.Levels[key/width] + "," + second.Levels[key%width]
		spend(d.ctx, bytesPerPair+len(label), "its labels")
		if isTaken[label] {
			fail(at.Errorf("two different pairs of labels would both be reported as %s; take the commas out of the labels", fault.Quote(label)))
		}
		isTaken[label] = true
		pairs.Levels = append(pairs.Levels, label)
	}
	for row, key := range keys {
		pairs.Codes[row] = -1
		if code, isPresent := slices.BinarySearch(distinct, key); isPresent {
			pairs.Codes[row] = int32(code)
		}
	}
	return pairs
}
