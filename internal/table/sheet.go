package table

import (
	"context"
	"sync"
)

// sheet is the rows of a CSV, left where they are in its text.
type sheet struct {
	ctx       context.Context
	text      string
	separator byte
	exact     map[int]bool // as for ReadSheet
	width     int
	rows      int
	bounds    []uint32 // width+1 for each row

	locale func() locale
	totals func() totals
}

func newSheet(ctx context.Context, from scanner, width int, bounds []uint32) *sheet {
	s := &sheet{ctx: ctx, text: from.text, separator: from.separator, width: width, rows: len(bounds) / (width + 1), bounds: bounds}
	s.locale = sync.OnceValue(s.findLocale)
	s.totals = sync.OnceValue(s.findTotals)
	return s
}

func (s *sheet) at(row, column int) cell {
	i := row*(s.width+1) + column
	text := field(s.text, s.bounds[i], s.bounds[i+1])
	if isMissing(text) {
		return cell{}
	}
	return cell{untyped, text}
}

func (s *sheet) line(row int) int { return lineAt(s.text, int(s.bounds[row*(s.width+1)])) }

// startsWithUnits is whether the first row has no numbers, and has text over a number of the second.
func (s *sheet) startsWithUnits() bool {
	if s.rows < 2 || s.hasNumber(0) {
		return false
	}
	for column := range s.width {
		if above := s.at(0, column).text; above != "" && !isGap(above) && isAmount(s.at(1, column).text) {
			return true
		}
	}
	return false
}

func (s *sheet) hasNumber(row int) bool {
	for column := range s.width {
		if isAmount(s.at(row, column).text) {
			return true
		}
	}
	return false
}

// amounts reads a column's cells one by one, for a check that must not fail as reading the column may.
func (s *sheet) amounts(column int) func(row int) (amount, bool) {
	const witnesses = 1000
	isGrouped := sync.OnceValue(func() bool {
		use, _ := s.markUse(column, min(s.rows, witnesses))
		return !s.exact[column] && use.ambiguous != 0 && use.role(s.locale) == grouping
	})
	return func(row int) (amount, bool) {
		text := s.at(row, column).text
		a, ok := parseAmount(text)
		if a.ambiguous && isGrouped() {
			a.value, a.decimals = withoutMark(text, a.mark), 0
		}
		return a, ok
	}
}

type sheetColumn struct {
	sheet *sheet
	index int
}

func (c sheetColumn) len() int        { return c.sheet.rows }
func (c sheetColumn) at(row int) cell { return c.sheet.at(row, c.index) }
