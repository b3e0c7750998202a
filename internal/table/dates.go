package table

import (
	"iter"
	"math"
	"regexp"
	"strconv"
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
	MonthYear  DateOrder = "month_year" // as in Jan-25
)

// readDates is read for a column of dates. It gives each row's days, and the offset of its zone in days.
func (c *Column) readDates(keep func(row int, days, offset float64)) (r reading, err error) {
	order, err := c.dateOrder()
	if err != nil {
		return r, err
	}
	if err := c.checkShortYears(order); err != nil {
		return r, err
	}
	r.style.Dates = order
	return r, c.eachDate(func(row int, d date) error {
		t := d.in(order)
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

func (d date) in(order DateOrder) time.Time {
	if order == MonthFirst {
		return d.monthFirst
	}
	return d.dayFirst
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
	note := func(first *int, row int) {
		if *first == none {
			*first = row
		}
	}
	unordered := PlainDates
	err := c.eachDate(func(row int, d date) error {
		switch {
		case d.mayLackYear:
			unordered = MonthYear
		case !d.isNumeric:
		case d.monthFirst.IsZero():
			note(&dayFirst, row)
		case d.dayFirst.IsZero():
			note(&monthFirst, row)
		case !d.dayFirst.Equal(d.monthFirst):
			note(&either, row)
		}
		if dayFirst != none && monthFirst != none {
			return c.Errorf(row, "%s has the day first, and %s the month; write them all as 2025-01-31", c.quote(dayFirst), c.quote(monthFirst))
		}
		return nil
	})
	fitted := c.expected.Dates
	switch {
	case err != nil:
		return "", err
	case either != none && fitted == DayFirst && monthFirst != none, either != none && fitted == MonthFirst && dayFirst != none:
		return "", c.Errorf(either, "%s may have the day or the month first, since %s and the fitted dates differ in that; write them as 2025-01-31",
			c.quote(either), c.quote(max(dayFirst, monthFirst)))
	case dayFirst != none:
		return DayFirst, nil
	case monthFirst != none:
		return MonthFirst, nil
	case either == none:
		return unordered, nil
	case fitted == DayFirst || fitted == MonthFirst:
		return fitted, nil
	}
	return "", c.Errorf(either, "%s may have the day or the month first, and no date in the column settles it; write them as 2025-01-31", c.quote(either))
}

// checkShortYears refuses a column in which the two digits that are taken for the year may well be the day.
func (c *Column) checkShortYears(order DateOrder) error {
	switch order {
	case c.expected.Dates, PlainDates:
		return nil
	case MonthYear:
		return c.checkMonthsHaveYears()
	default:
		return c.checkYearIsLast(order)
	}
}

// span is the least and the greatest of some numbers.
type span struct{ least, greatest float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) with(x float64) span { return span{min(s.least, x), max(s.greatest, x)} }
func (s span) width() float64      { return s.greatest - s.least }

// checkYearIsLast refuses 25/01/13, 25/01/14, 25/01/15, which lie far closer together with the year first.
func (c *Column) checkYearIsLast(order DateOrder) error {
	const farCloser = 4
	yearLast, yearFirst, lastRow := emptySpan(), emptySpan(), 0
	var parser dateParser
	for row, cell := range c.filled() {
		d, isDate := parser.parse(cell.text)
		if !isDate {
			continue
		}
		other, ok := d.yearFirst()
		if !ok {
			return nil
		}
		yearLast, yearFirst, lastRow = yearLast.with(Days(d.in(order))), yearFirst.with(Days(other)), row
	}
	if yearLast.width() > farCloser*max(yearFirst.width(), 1) {
		return c.Errorf(lastRow, "%s may have the year first or last; write the dates as 2025-01-31", c.quote(lastRow))
	}
	return nil
}

// checkMonthsHaveYears takes Jan-25 for a month where the months change faster than the numbers do, or a number is no day.
func (c *Column) checkMonthsHaveYears() error {
	months, years, lastRow := map[time.Month]bool{}, map[int]bool{}, 0
	isYear := false
	err := c.eachDate(func(row int, d date) error {
		if d.mayLackYear {
			year := d.dayFirst.Year() % 100
			months[d.dayFirst.Month()], years[year], lastRow = true, true, row
			isYear = isYear || year == 0 || year > 31
		}
		return nil
	})
	if err != nil || isYear || len(months) > len(years) {
		return err
	}
	return c.Errorf(lastRow, "%s may be a month and its year, or a day with no year; write a month as 2025-01, and a day as 2025-01-31", c.quote(lastRow))
}

var (
	dottedMonth = regexp.MustCompile(`^(0[1-9]|1[0-2])\.((?:19|20)\d\d)$`)
	season      = regexp.MustCompile(`^\d\d(\d\d)[-/](\d\d)$`)
)

// areDottedMonths tells months such as 10.2024 from numbers. No number starts as 01.2024 does. Failing that, they must be
// several months, of years that follow one another.
func areDottedMonths(texts iter.Seq[string]) bool {
	months, years, period := map[string]bool{}, map[float64]bool{}, emptySpan()
	hasZero, previous := false, ""
	for text := range texts {
		if text == previous {
			continue
		}
		parts := dottedMonth.FindStringSubmatch(text)
		if parts == nil && isAmount(text) {
			return false
		}
		if parts == nil { // a stray word, which reading them refuses
			continue
		}
		year, _ := strconv.ParseFloat(parts[2], 64)
		months[parts[1]], years[year], period = true, true, period.with(year)
		hasZero, previous = hasZero || text[0] == '0', text
	}
	return hasZero || len(months) > 1 && period.width() < float64(len(years))
}

// areSeasons is whether the texts are several of the likes of 2011-12, each a year and the next.
func areSeasons(texts iter.Seq[string]) bool {
	changes, previous := 0, ""
	for text := range texts {
		if text == previous {
			continue
		}
		parts := season.FindStringSubmatch(text)
		if parts == nil {
			return false
		}
		first, _ := strconv.Atoi(parts[1])
		second, _ := strconv.Atoi(parts[2])
		if second != (first+1)%100 {
			return false
		}
		changes, previous = changes+1, text
	}
	return changes > 1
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
