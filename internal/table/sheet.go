package table

import (
	"context"
	"sync"
)

// witnessCells is how many cells are searched for a file's decimal mark.
const witnessCells = 100_000

// sheet is the rows of a CSV, left where they are in its text.
type sheet struct {
	text      string
	separator byte
	width     int
	rows      int
	bounds    []uint32 // width+1 for each row

	marks  func() marksSeen
	totals func() totals
}

func newSheet(ctx context.Context, from scanner, width int, bounds []uint32) *sheet {
	s := &sheet{text: from.text, separator: from.separator, width: width, rows: len(bounds) / (width + 1), bounds: bounds}
	s.marks = sync.OnceValue(s.findMarks)
	s.totals = sync.OnceValue(func() totals { return s.findTotals(ctx) })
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

func isMissing(text string) bool { return text == "" || text == "NA" || text == "NaN" }

func (s *sheet) line(row int) int { return lineAt(s.text, int(s.bounds[row*(s.width+1)])) }

// startsWithUnits is whether the second row has numbers and the first has none.
func (s *sheet) startsWithUnits() bool {
	return s.rows > 1 && !s.hasNumber(0) && s.hasNumber(1)
}

func (s *sheet) hasNumber(row int) bool {
	for column := range s.width {
		if isNumber(s.at(row, column).text) {
			return true
		}
	}
	return false
}

// marksSeen is which decimal marks a file is certain to use.
type marksSeen struct{ point, comma bool }

func (s *sheet) findMarks() marksSeen {
	var seen marksSeen
	for i := range min(s.rows*s.width, witnessCells) {
		text := s.at(i/s.width, i%s.width).text
		if n, ok := parseNumeral(text); ok {
			seen.point = seen.point || n.mark == '.' && !n.ambiguous
			seen.comma = seen.comma || n.mark == ',' && !n.ambiguous
		} else if isNumber(text) {
			seen.point = seen.point || groupedByCommas.MatchString(text)
			seen.comma = seen.comma || groupedByPoints.MatchString(text)
		}
	}
	return seen
}

// isDecimal is whether the rest of the file shows the mark in 1,234 or 1.234 to be
// decimal, for a column that does not show it itself.
func (s *sheet) isDecimal(mark byte) bool {
	if s.separator == ',' {
		return mark == '.'
	}
	seen, semicolons := s.marks(), s.separator == ';'
	if mark == ',' {
		return seen.comma && (semicolons || !seen.point)
	}
	return !seen.comma && (seen.point || !semicolons)
}

type sheetColumn struct {
	sheet *sheet
	index int
}

func (c sheetColumn) len() int        { return c.sheet.rows }
func (c sheetColumn) at(row int) cell { return c.sheet.at(row, c.index) }
