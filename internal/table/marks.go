package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// 1,234 and 1.234 are each a thousand times what they may also be. This file settles which, from the rest of the column, and then
// from the rest of the file.

// role is what such a mark does.
type role uint8

const (
	unsettled role = iota
	decimal
	grouping
)

// markUse is what a column's amounts show of their marks. Its rows count from 1, so that 0 is none.
type markUse struct {
	decimal, ambiguous       byte // the mark that is surely decimal, and the one in 1,234
	decimalRow, ambiguousRow int
	groupedBy                rune
	unit                     string
	// The whole numbers that have no separator, and the ambiguous ones as decimals.
	greatestWhole, leastAmbiguous float64
	isPadded                      bool // an ambiguous one ends in 0
}

// add returns the row that the amount contradicts, or 0.
func (u *markUse) add(a amount, text string, row int) (contradicted int) {
	u.unit, u.groupedBy = cmp.Or(u.unit, a.unit), cmp.Or(u.groupedBy, a.thousands)
	switch mark := a.decimalMark(); {
	case mark != 0 && u.decimal == 0:
		u.decimal, u.decimalRow = mark, row+1
	case mark != 0 && mark != u.decimal:
		return u.decimalRow
	case a.ambiguous && u.ambiguous == 0:
		u.ambiguous, u.ambiguousRow, u.leastAmbiguous = a.mark, row+1, math.Inf(1)
	case a.ambiguous && a.mark != u.ambiguous:
		return u.ambiguousRow
	case a.mark == 0 && a.thousands == 0:
		u.greatestWhole = max(u.greatestWhole, math.Abs(a.value))
	}
	if a.ambiguous && u.decimal != u.ambiguous {
		u.leastAmbiguous = min(u.leastAmbiguous, math.Abs(a.value))
		u.isPadded = u.isPadded || text[strings.IndexByte(text, a.mark)+3] == '0'
	}
	return 0
}

// locale is what a file says of its decimal mark.
type locale struct {
	customary    byte // in files with its separator, or 0
	point, comma bool // whether some column certainly uses it
}

// programs is the locale of JSON.
var programs = locale{customary: '.'}

func (l locale) shows(mark byte) bool { return mark == '.' && l.point || mark == ',' && l.comma }

// role is that of the column's ambiguous mark.
func (u *markUse) role(fileLocale func() locale) role {
	mark, other := u.ambiguous, otherMark(u.ambiguous)
	switch {
	case u.decimal == mark:
		return decimal
	case u.groupedBy == rune(mark):
		return grouping
	}
	file := fileLocale()
	isMoney := u.unit != "" && u.unit != percent
	// Some countries leave four digits ungrouped, but none five.
	mayGroup := u.greatestWhole < 1e4
	// Decimals are padded in every cell or in none, and seldom lie so far below the whole numbers beside them.
	looksGrouped := mayGroup && u.greatestWhole > 0 && (u.isPadded || u.greatestWhole > 10*u.leastAmbiguous)
	isForeign := !file.shows(mark) && (file.shows(other) || file.customary == other)

	switch {
	case u.decimal == other:
		return groupingIf(mayGroup && (isMoney || mark == ',' && file.customary == '.'))
	case looksGrouped:
		return groupingIf(isForeign || u.isPadded && !file.shows(mark) && file.customary != mark)
	case isForeign:
		// One witness may be a column of codes, such as 1,2, so the separator must agree with it.
		isDollars := mark == ',' && strings.ContainsAny(u.unit, "$£¥₹")
		return groupingIf(mayGroup && file.customary == other && (file.shows(other) || isDollars))
	case isMoney: // which seldom has three decimals, whatever the other columns have
		return unsettled
	case file.shows(mark) && (!file.shows(other) || mark == ',' && file.customary == ','), file.customary == '.' && mark == '.' && !file.comma:
		return decimal
	}
	return unsettled
}

// roleAfter is role for new rows, which are taken to be written as the fitted ones were unless they show otherwise.
func (u *markUse) roleAfter(fitted Style, fileLocale func() locale) role {
	mark, other := u.ambiguous, otherMark(u.ambiguous)
	alone := u.role(fileLocale)
	if u.decimal == mark || u.groupedBy == rune(mark) {
		return alone
	}
	file := fileLocale()
	usesMark := file.shows(mark) && !file.shows(other) // for its decimals
	usesOther := file.shows(other) && !file.shows(mark) || u.decimal == other
	switch {
	case fitted.Thousands == string(mark):
		return groupingIf(!usesMark)
	case fitted.Decimal == string(other) && alone == decimal && !usesMark:
		return unsettled
	case fitted.Decimal != string(mark), usesOther:
		return alone
	case file.customary == other && !file.shows(mark):
		return unsettled
	}
	return decimal
}

func groupingIf(isSure bool) role {
	if isSure {
		return grouping
	}
	return unsettled
}

// withoutMark is an ambiguous amount's value, if its mark separates thousands.
func withoutMark(text string, mark byte) float64 {
	whole, _ := parseAmount(strings.Replace(text, string(mark), "", 1))
	return whole.value
}

// findLocale looks at the top of each column that holds amounts.
func (s *sheet) findLocale() locale {
	const witnessCells = 100_000
	found := locale{customary: '.'}
	rows := min(s.rows, witnessCells/s.width)
	for column := 0; column < s.width && s.ctx.Err() == nil; column++ {
		if s.hasDottedDates(column, rows) {
			found.customary = 0
			continue
		}
		if use, isNumeric := s.markUse(column, rows); isNumeric {
			found.point = found.point || use.decimal == '.'
			found.comma = found.comma || use.decimal == ','
		}
	}
	if s.separator == ';' {
		found.customary = ','
	}
	return found
}

// markUse is that of a column's first rows. They are numeric if nine in ten values are, which forgives a TBD or a Total.
func (s *sheet) markUse(column, rows int) (use markUse, isNumeric bool) {
	amounts, others := 0, 0
	for row := range rows {
		text := s.at(row, column).text
		if a, ok := parseAmount(text); ok {
			use.add(a, text, row)
			amounts++
		} else if text != "" && !isGap(text) {
			others++
		}
	}
	return use, others <= max(amounts/9, 1) && amounts > others
}

// hasDottedDates holds for 31.01.2024 and 01.2024, whose writers seldom use a decimal point.
func (s *sheet) hasDottedDates(column, rows int) bool {
	if s.exact[column] {
		return false
	}
	var texts []string
	for row := range rows {
		text := s.at(row, column).text
		if text == "" || isGap(text) || summaryKindOf(text) != observation {
			continue
		}
		point := strings.IndexByte(text, '.')
		if point < 1 || point > 2 || !isDate(text) {
			return false
		}
		texts = append(texts, text)
	}
	return len(texts) > 0 && (!isNumber(texts[0]) || areDottedMonths(slices.Values(texts)))
}
