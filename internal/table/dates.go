package table

import (
	"math"
	"time"

	"bayesd/internal/fault"
)

// DateOrder is how a column writes its dates.
type DateOrder string

// Plain dates can be read in only one way, as 2025-01-31 and 31 Jan 2025 can.
const (
	PlainDates DateOrder = "plain"
	DayFirst   DateOrder = "day_first"
	MonthFirst DateOrder = "month_first"
)

// readDates is read for a column of dates. It gives each row's days, and the offset of its zone in days.
func (c *Column) readDates(keep func(row int, days, offset float64)) (r reading, err error) {
	order, err := c.dateOrder()
	if err != nil {
		return r, err
	}
	r.style.Dates = order
	return r, c.eachDate(func(row int, d date) error {
		t := d.dayFirst
		if order == MonthFirst {
			t = d.monthFirst
		}
		// Package time reads 69 as 1969 and 68 as 2068, while spreadsheets turn at 30.
		if d.hasShortYear && t.Year() >= 2040 {
			return c.Errorf(row, "%s may be in %d or in %d; write the year in full", c.quote(row), t.Year()-100, t.Year())
		}
		_, offset := t.Zone()
		keep(row, Days(t), float64(offset)/secondsPerDay)
		r.values++
		return nil
	})
}

func (c *Column) eachDate(visit func(row int, d date) error) error {
	var parser dateParser
	for row, cell := range c.filled() {
		if isGap(cell.text) {
			continue
		}
		d, ok := parser.parse(cell.text)
		if !ok {
			return c.notADate(row)
		}
		if err := visit(row, d); err != nil {
			return err
		}
	}
	return c.ctx.Err()
}

// dateOrder is settled by any date that can be read in only one way, or else by the fitted data's.
func (c *Column) dateOrder() (DateOrder, error) {
	const none = -1
	dayFirst, monthFirst, either := none, none, none
	err := c.eachDate(func(row int, d date) error {
		switch {
		case !d.isNumeric:
		case d.monthFirst.IsZero() && dayFirst == none:
			dayFirst = row
		case d.dayFirst.IsZero() && monthFirst == none:
			monthFirst = row
		case either == none && !d.dayFirst.Equal(d.monthFirst):
			either = row
		}
		if dayFirst != none && monthFirst != none {
			return c.Errorf(row, "%s has the day first, and %s the month; write them all as 2025-01-31", c.quote(dayFirst), c.quote(monthFirst))
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case dayFirst != none:
		return DayFirst, nil
	case monthFirst != none:
		return MonthFirst, nil
	case either == none:
		return PlainDates, nil
	case c.expected.Dates == DayFirst || c.expected.Dates == MonthFirst:
		return c.expected.Dates, nil
	}
	return "", c.Errorf(either, "%s may have the day or the month first, and no date in the column settles it; write them as 2025-01-31", c.quote(either))
}

func (c *Column) notADate(row int) error {
	cell := c.cells.at(row)
	switch {
	case cell.kind == nested:
		return c.notAValue(row)
	case c.expected.Dates != "":
		return c.Errorf(row, "%s is not a date, and the fit was to dates; write it as 2025-01-31", fault.Quote(cell.text))
	}
	return c.Errorf(row, "%s is not a date, as the others are; write it as 2025-01-31 or 2025-01-31T09:30:00+01:00, or leave it empty", fault.Quote(cell.text))
}

// ZoneOffsets gives, for a column of dates, what to add to each row's Numbers for the time as it was written.
func (c *Column) ZoneOffsets() ([]float64, error) {
	offsets, err := c.allocate()
	if _, isMade := c.cells.(numberCells); err != nil || isMade {
		clear(offsets)
		return offsets, err
	}
	_, err = c.readDates(func(row int, _, offset float64) { offsets[row] = offset })
	return offsets, err
}

// disguisedDates says what dates the numbers of a column look like, if any.
func disguisedDates(numbers []float64) string {
	const firstSecond, lastSecond = 946_684_800, 2_208_988_800 // 2000 and 2040
	all := func(holds func(x float64) bool) bool {
		for _, x := range numbers {
			if !holds(x) {
				return false
			}
		}
		return len(numbers) > 0
	}
	isCompact := func(x float64) bool {
		day, err := time.Parse("20060102", NumberLabel(x))
		return err == nil && math.Abs(float64(day.Year()-2000)) <= 100
	}
	isMonth := func(x float64) bool { return isCompact(100*x+1) && x == math.Trunc(x) }
	switch {
	case all(isCompact):
		return "dates without dashes, such as " + NumberLabel(numbers[0])
	case all(isMonth):
		return "months without dashes, such as " + NumberLabel(numbers[0])
	case all(func(x float64) bool { return 1000*firstSecond < x && x < 1000*lastSecond }):
		return "times in milliseconds since 1970"
	}
	return ""
}
