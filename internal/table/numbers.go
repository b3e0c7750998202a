package table

import (
	"math"
	"strings"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// reading is what came of reading a column as numbers.
type reading struct {
	values int // those that are not missing
	style  Style
}

// allocate gives a NaN for each row.
func (c *Column) allocate() ([]float64, error) {
	if err := budget.Spend(c.ctx, 8*c.Len(), "its data"); err != nil {
		return nil, err
	}
	values := make([]float64, c.Len())
	for row := range values {
		values[row] = math.NaN()
	}
	return values, nil
}

// read checks the whole column, and fills in as many of its first rows as there are values.
func (c *Column) read(values []float64) (reading, error) {
	if err := c.checkTotals(); err != nil {
		return reading{}, err
	}
	keep := func(row int, x, _ float64) {
		if row < len(values) {
			values[row] = x
		}
	}
	if c.IsDates() {
		return c.readDates(keep)
	}
	r := amountReader{column: c, values: values}
	for row, cell := range c.filled() {
		if err := r.add(row, cell); err != nil {
			return reading{}, err
		}
	}
	if err := c.ctx.Err(); err != nil {
		return reading{}, err
	}
	return r.finish()
}

// amountReader reads the cells of a column, and holds them to one way of writing numbers. Its rows count from 1, so that 0 is none.
type amountReader struct {
	column *Column
	values []float64
	count  int
	marks  markUse
	// The first rows with a unit, with none, with a yes or a no, and with a number that is neither 0 nor 1.
	unitRow, plainRow, answerRow, quantityRow int
}

func noteFirst(first *int, row int) {
	if *first == 0 {
		*first = row + 1
	}
}

func (r *amountReader) add(row int, cell cell) error {
	// Nearly every cell is a plain number that shows nothing new, and this path takes half the time.
	if n, ok := parseNumeral(cell.text); ok && r.quantityRow != 0 && r.marks.unit == "" && !math.IsInf(n.value, 0) {
		if cell.kind == literal || r.marks.decimal != 0 && n.mark == r.marks.decimal {
			r.keep(row, n.value)
			return nil
		}
	}
	a, ok := parseAmount(cell.text)
	if !ok {
		return r.addWord(row, cell)
	}
	c := r.column
	if math.IsInf(a.value, 0) {
		return c.Errorf(row, "%s is too large for a 64-bit number", c.quote(row))
	}
	if cell.kind != literal {
		if other := r.marks.add(a, cell.text, row); other != 0 {
			return c.mixed(row, other-1, "commas and points; write them all one way")
		}
	}
	if a.value != 0 && a.value != 1 {
		noteFirst(&r.quantityRow, row)
	}
	switch {
	case a.unit != "":
		noteFirst(&r.unitRow, row)
	case a.value != 0:
		noteFirst(&r.plainRow, row)
	}
	// Ledgers show the currency on some rows only, but 5 among percentages may be 5% or 500%.
	switch {
	case a.unit != "" && a.unit != r.marks.unit:
		return c.mixed(row, r.unitRow-1, "units; convert them to one")
	case r.plainRow != 0 && r.marks.unit == percent:
		return c.mixed(row, min(r.unitRow, r.plainRow)-1, "percentages and plain numbers; write them all one way")
	}
	r.keep(row, a.value)
	return nil
}

func (r *amountReader) addWord(row int, cell cell) error {
	if isGap(cell.text) {
		return nil
	}
	value, ok := parseTruth(cell.text)
	if !ok {
		value, ok = parseAnswer(cell.text)
		noteFirst(&r.answerRow, row)
	}
	if !ok {
		return r.column.notANumber(row)
	}
	r.keep(row, value)
	return nil
}

func (r *amountReader) keep(row int, value float64) {
	r.count++
	if row < len(r.values) {
		r.values[row] = value
	}
}

// finish settles what only the whole column can.
func (r *amountReader) finish() (reading, error) {
	c, mark := r.column, r.marks.ambiguous
	if r.answerRow != 0 && r.quantityRow != 0 { // such as T, for a trace of rain
		return reading{}, c.notANumber(r.answerRow - 1)
	}
	read := reading{values: r.count}
	if r.marks.groupedBy == '.' || r.marks.groupedBy == ',' {
		read.style.Thousands = string(r.marks.groupedBy)
	}
	if mark == 0 {
		return read, nil
	}
	switch c.roleOf(&r.marks) {
	case decimal:
	case grouping:
		read.style.Thousands = string(mark)
		for row := range r.values {
			cell := c.cells.at(row)
			if a, _ := parseAmount(cell.text); a.ambiguous && cell.kind != literal {
				r.values[row] = withoutMark(cell.text, mark)
			}
		}
	case unsettled:
		if r.marks.decimal != 0 {
			return read, c.mixed(r.marks.ambiguousRow-1, r.marks.decimalRow-1, "commas and points; write them all one way")
		}
		return read, c.ambiguous(r.marks.ambiguousRow-1, mark)
	}
	return read, nil
}

func (c *Column) roleOf(use *markUse) role {
	switch {
	case c.expected.Thousands == string(use.ambiguous) && use.decimal != use.ambiguous:
		return grouping
	case c.sheet != nil:
		return use.role(c.sheet.locale)
	}
	return use.role(func() locale { return programs })
}

func (c *Column) quote(row int) string { return fault.Quote(c.cells.at(row).text) }

func (c *Column) mixed(row, other int, what string) error {
	return c.Errorf(row, "%s and %s in %s mix %s", c.quote(row), c.quote(other), c.describeRow(other), what)
}

func (c *Column) ambiguous(row int, mark byte) error {
	text := c.cells.at(row).text
	end := strings.IndexByte(text, mark) + len(".234")
	return c.Errorf(row, "%s is ambiguous: %q may be a thousands separator or a decimal mark; write %s for the one or %s for the other",
		fault.Quote(text), string(mark), fault.Quote(strings.Replace(text, string(mark), "", 1)), fault.Quote(text[:end]+"0"+text[end:]))
}
