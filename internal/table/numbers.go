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
	if !c.isNew && c.isBracketed() {
		return reading{}, c.Errorf(wholeColumn, "every value is a whole number in brackets, which may be a label or a loss; write a loss with a minus sign")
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
	column          *Column
	values          []float64
	count           int
	marks           markUse
	hasJSONFraction bool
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
	if n, ok := parseNumeral(cell.text); ok && r.quantityRow != 0 && r.column.expected.Unit != percent && r.marks.unit == "" && !math.IsInf(n.value, 0) {
		if cell.kind == literal && (n.mark == 0 || r.hasJSONFraction) || r.marks.decimal != 0 && n.mark == r.marks.decimal {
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
	if err := c.checkUnit(row, a); err != nil {
		return err
	}
	if cell.kind == literal {
		r.hasJSONFraction = r.hasJSONFraction || a.mark != 0
	} else if other := r.marks.add(a, cell.text, row); other != 0 {
		return c.mixed(row, other-1, "commas and points; write them all one way")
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

// checkUnit holds a new row to the unit of the fitted ones. It may leave out a currency, or give a percentage as its fraction.
func (c *Column) checkUnit(row int, a amount) error {
	switch fitted := c.expected.Unit; {
	case !c.isNew, a.unit == fitted:
	case fitted == percent && a.unit == "" && math.Abs(a.value) >= 1:
		return c.Errorf(row, "%s is ambiguous, since the fit was to percentages; write it with a percent sign", c.quote(row))
	case fitted == "" && a.unit == percent:
		return c.Errorf(row, "%s is ambiguous, since the fit was to plain numbers; write it on their scale, with no percent sign", c.quote(row))
	case fitted != "" && a.unit != "":
		return c.Errorf(row, "%s is in %s, but the fit was to amounts in %s; convert it", c.quote(row), fault.Quote(a.unit), fault.Quote(fitted))
	}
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
	read := reading{values: r.count, style: Style{Unit: strings.Clone(r.marks.unit)}} // a copy, which does not keep the file
	switch {
	case r.marks.decimal != 0:
		read.style.Decimal = string(r.marks.decimal)
	case r.hasJSONFraction:
		read.style.Decimal = "."
	}
	if r.marks.groupedBy == '.' || r.marks.groupedBy == ',' {
		read.style.Thousands = string(r.marks.groupedBy)
	}
	if mark == 0 {
		return read, nil
	}
	switch c.roleOf(&r.marks) {
	case decimal:
		read.style.Decimal = string(mark)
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
	case c.isExact() && use.ambiguous == '.':
		return decimal
	case c.sheet != nil:
		return use.roleAfter(c.expected, c.sheet.locale)
	}
	return use.roleAfter(c.expected, func() locale { return programs })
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
