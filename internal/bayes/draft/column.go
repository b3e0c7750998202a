package draft

import (
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// column is what a draft needs to know of one.
type column struct {
	*table.Column
	spelt   string       // its name in the notation
	labels  []string     // nil if it holds numbers
	numbers []float64    // by row
	values  []float64    // its distinct numbers, in order
	gaps    int          // among its numbers
	written table.Labels // of numbers, read only for a forecast
	isGroup bool
}

func readColumn(data *table.Table, name, pointer string) (c column, err error) {
	c.Column, err = data.Column(name)
	if err != nil {
		return c, err
	}
	if c.Column == nil {
		return c, fault.At(pointer, "the data have no column %s%s", fault.Quote(name), fault.Suggest(name, data.Names()))
	}
	if hasLineBreak(c.Name) {
		return c, c.Errorf(-1, "a model cannot name a column whose name has a line break; rename it")
	}
	c.spelt = syntax.Print(syntax.NameOf(c.Name))
	if c.Holds() == table.HoldsLabels {
		c.written, err = c.Labels()
		c.labels = c.written.Levels
		return c, err
	}
	c.numbers, err = c.Numbers()
	present := design.SortedPresent(c.numbers)
	c.gaps, c.values = len(c.numbers)-len(present), slices.Compact(present)
	return c, err
}

func hasLineBreak(text string) bool { return len(syntax.Lines(text)) > 1 }

func (c column) distinct() int { return len(c.labels) + len(c.values) }

func (c column) isZeroOrOne() bool { return slices.Equal(c.values, []float64{0, 1}) }

// needsPooling holds for labels that cannot each be set against the first.
func (c column) needsPooling() bool {
	const mostContrasts = 5
	return len(c.labels) > mostContrasts || slices.ContainsFunc(c.labels, hasLineBreak)
}

// has is false for a row whose cell is empty.
func (c column) has(row int) bool {
	if c.numbers != nil {
		return !math.IsNaN(c.numbers[row])
	}
	return design.LabelAt(c.written, row) != ""
}

// cell is as the column writes it, since new rows are read in the column's style.
func (c column) cell(row int) string {
	if c.IsDates() && !c.isGroup && c.has(row) {
		return table.DateText(c.numbers[row])
	}
	return design.LabelAt(c.written, row)
}

// typicalCell is the commonest label, or the median.
func (c column) typicalCell() string {
	if c.labels != nil || c.isGroup {
		return c.written.Commonest()
	}
	sorted := design.SortedPresent(c.numbers)
	return c.cell(slices.Index(c.numbers, sorted[(len(sorted)-1)/2]))
}
