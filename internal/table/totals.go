package table

import (
	"math"
	"slices"

	"bayesd/internal/fault"
)

// totals is what shows that some of a sheet's rows are no observations.
type totals struct {
	labelled   *summaryRow // one that says so itself
	unlabelled *summaryRow // one whose labels are missing
	columns    []int       // those that end in their sum, where no label says so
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

// checkTotals refuses a column that would count a total or an average as an observation.
func (c *Column) checkTotals() error {
	column, ok := c.cells.(sheetColumn)
	if !ok {
		return nil
	}
	switch totals, last := column.sheet.totals(), c.Len()-1; {
	case totals.labelled != nil:
		label := column.sheet.at(totals.labelled.row, totals.labelled.column).text
		return c.Errorf(totals.labelled.row,
			"the row %s is a total or an average of other rows; delete it and any like it, or change its label if it is an observation", fault.Quote(label))
	case totals.unlabelled != nil:
		return c.Errorf(totals.unlabelled.row,
			"the row has no label, and is a total or an average of other rows; delete it and any like it, or give it a label if it is an observation")
	case slices.Contains(totals.columns, column.index):
		return c.Errorf(last, "%s is the sum of the rows above it; delete this row if it is a total, or move it up if it is an observation", c.quote(last))
	}
	return nil
}

func (s *sheet) findTotals() (found totals) {
	if s.rows < 3 {
		return found
	}
	if summary, ok := s.findSummary(); ok {
		return totals{labelled: &summary}
	}
	var count [decisive + 1]int
	for column := 0; column < s.width && s.ctx.Err() == nil; column++ {
		e := s.weigh(column)
		count[e]++
		if e >= possible {
			found.columns = append(found.columns, column)
		}
	}
	if count[decisive] > 0 || count[likely] > min(count[contrary], 1) {
		return found
	}
	if row, ok := s.findRollup(); ok {
		return totals{unlabelled: &summaryRow{row: row}}
	}
	return totals{}
}

func (s *sheet) weigh(column int) evidence {
	const (
		tolerance    = 1e-7
		patience     = 1000 // rows after which a total would exceed every value
		smallCount   = 20   // below it, whole numbers often add up by chance
		fineDecimals = 3    // with fewer, so do values of both signs
	)
	valueAt := s.amounts(column)
	last, ok := valueAt(s.rows - 1)
	if !ok || last.value == 0 {
		return silent
	}
	size := math.Abs(last.value)
	sum, largest, previous := 0.0, 0.0, math.Inf(-1)
	terms, ascending, whole := 0, true, true
	for row := range s.rows - 1 {
		if row > patience && largest >= size || interrupted(s.ctx, row) != nil {
			return contrary
		}
		if n, ok := valueAt(row); ok && n.value != 0 {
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
