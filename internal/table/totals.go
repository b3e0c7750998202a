package table

import (
	"context"
	"math"
	"slices"
	"strings"
)

// totals is what shows a sheet's last row to be the sum of the others.
type totals struct {
	label   string // such as "Total", if the row says so itself
	columns []int  // that end in their sum; none if the row is an observation
}

// evidence is how far a column's last value looks like a total.
type evidence int

const (
	silent   evidence = iota // no last number
	contrary                 // not the sum
	possible                 // the sum, as honest data often is: 1, 2, 3 or 10, 20, 30, 60
	likely                   // the sum, which is seldom chance
	decisive                 // the sum of many, and far beyond any of them
)

// checkTotal refuses a column that would count a row of totals as an observation.
func (c *Column) checkTotal() error {
	column, ok := c.cells.(sheetColumn)
	if !ok {
		return nil
	}
	switch totals, last := column.sheet.totals(), c.Len()-1; {
	case len(totals.columns) > 0 && totals.label != "":
		return c.Errorf(last, "the last row, %q, is the sum of the others; delete this row of totals", totals.label)
	case slices.Contains(totals.columns, column.index):
		return c.Errorf(last, "%s is the sum of the rows above it; delete this row if it is a total, or move it up if it is an observation", c.quote(last))
	}
	return nil
}

func (s *sheet) findTotals(ctx context.Context) totals {
	if s.rows < 3 {
		return totals{}
	}
	found := totals{label: s.totalLabel()}
	tolerance := 1e-7
	if found.label != "" {
		tolerance = 0.01 // the cells may have been rounded for display
	}
	var count [decisive + 1]int
	for column := range s.width {
		e := s.weigh(ctx, column, tolerance)
		if count[e]++; e >= possible {
			found.columns = append(found.columns, column)
		}
	}
	if found.label != "" || count[decisive] > 0 || count[likely] > min(count[contrary], 1) {
		return found
	}
	return totals{}
}

// totalLabel returns the word by which the last row calls itself a total, if it does.
func (s *sheet) totalLabel() string {
	for column := range s.width {
		label := s.at(s.rows-1, column).text
		if isTotalLabel(label) && !s.occursAbove(column, label) {
			return label
		}
	}
	return ""
}

func (s *sheet) occursAbove(column int, text string) bool {
	for row := range s.rows - 1 {
		if s.at(row, column).text == text {
			return true
		}
	}
	return false
}

var totalLabels = []string{
	"total", "totals", "grand total", "subtotal", "sum", "overall", "summe", "gesamt", "insgesamt",
	"totale", "totaal", "totalt", "somme", "suma", "summa", "итого", "всего", "合計", "合计", "总计", "합계",
}

func isTotalLabel(text string) bool {
	return slices.Contains(totalLabels, strings.ToLower(strings.TrimSuffix(text, ":")))
}

func (s *sheet) weigh(ctx context.Context, column int, tolerance float64) evidence {
	const (
		patience     = 1000 // rows after which a total would exceed every value
		smallCount   = 20   // below it, whole numbers often add up by chance
		fineDecimals = 3    // with fewer, so do values of both signs
	)
	last, ok := parseNumeral(s.at(s.rows-1, column).text)
	if !ok || last.value == 0 {
		return silent
	}
	size := math.Abs(last.value)
	sum, largest, previous := 0.0, 0.0, math.Inf(-1)
	terms, ascending, whole := 0, true, true
	for row := range s.rows - 1 {
		if row > patience && largest >= size || interrupted(ctx, row) != nil {
			return contrary
		}
		if n, ok := parseNumeral(s.at(row, column).text); ok && n.value != 0 {
			sum, largest, terms = sum+n.value, max(largest, math.Abs(n.value)), terms+1
			ascending, previous = ascending && n.value >= previous, n.value
			whole = whole && n.value == math.Trunc(n.value)
		}
	}
	switch {
	case !(math.Abs(sum-last.value) <= tolerance*size):
		return contrary
	case terms < 3, whole && size < smallCount, size <= largest && last.decimals < fineDecimals:
		return possible
	case terms >= 5 && size >= 2.5*largest:
		return decisive
	case ascending && whole:
		return possible
	}
	return likely
}
