package table

import (
	"slices"
	"strings"
)

// Contents is what a column was most likely meant to hold. A model may still use any column as labels.
type Contents string

// A column with a stray word among its numbers still holds numbers, and reading them is refused at that word.
const (
	HoldsNumbers Contents = "numbers"
	HoldsDates   Contents = "dates"
	HoldsLabels  Contents = "labels"
)

// census counts the kinds of a column's first values.
type census struct {
	values, amounts, dates, answers int
	codes                           int      // amounts such as 007
	spellings                       []string // the first three that differ
	first                           []float64
}

func (c *Column) takeCensus() (n census) {
	const enough, witnesses = 200, 32
	var dates dateParser
	for _, cell := range c.filled() {
		if n.values == enough {
			break
		}
		if isGap(cell.text) {
			continue
		}
		n.values++
		if len(n.spellings) < 3 && !slices.Contains(n.spellings, cell.text) {
			n.spellings = append(n.spellings, cell.text)
		}
		a, isAmount := parseAmount(cell.text)
		if _, isAnswer := parseAnswer(cell.text); isAnswer {
			n.answers++
		}
		if isAmount {
			n.amounts++
		}
		if isAmount && len(n.first) < witnesses {
			n.first = append(n.first, a.value)
		}
		if isAmount && hasCodePrefix(cell.text) {
			n.codes++
		}
		// 01.2024 is both, and looking at every word of a wide table would be slow.
		mayBeMonth := cell.kind != literal && a.decimals == 4 && strings.IndexByte(cell.text, '.') == 2
		if isHopeless := n.values-n.dates > 8+n.dates; (!isAmount || mayBeMonth) && !isHopeless {
			if d, isDate := dates.parse(cell.text); isDate && (!isAmount || 1900 <= d.year() && d.year() <= 2100) {
				n.dates++
			}
		}
	}
	return n
}

// IsDates is whether the column's Numbers are days since 1970.
func (c *Column) IsDates() bool {
	if c.ExpectsDates() {
		return true
	}
	n := c.census()
	if n.amounts == n.values { // of the form 01.2024
		return n.values > 0 && n.dates == n.values && (n.codes > 0 || len(n.spellings) > 1)
	}
	return 2*n.dates > n.values
}

// Holds is the column's contents. Two spellings make the same model whatever they are, and are best left as they were written.
func (c *Column) Holds() Contents {
	if c.IsDates() {
		return HoldsDates
	}
	n := c.census()
	areAmounts := 2*n.amounts > n.values && n.codes == 0
	areAnswers := n.answers == n.values
	if !c.IsText() || len(n.spellings) > 2 && (areAmounts || areAnswers) {
		return HoldsNumbers
	}
	return HoldsLabels
}

// Doubt says why the column's numbers may not be what they seem, if they may not.
func (c *Column) Doubt() string {
	if dates := disguisedDates(c.census().first); dates != "" && !c.IsDates() {
		return "its values look like " + dates + ", but are read as plain numbers; if they are dates, write them as 2025-01-31"
	}
	return ""
}

// holdsText is IsText, worked out.
func (c *Column) holdsText() bool {
	found := false
	for _, cell := range c.filled() {
		if !cell.isUnquoted() {
			found = found || cell.kind == quoted
			continue
		}
		if isNumber(cell.text) {
			return false
		}
		_, isTruth := parseTruth(cell.text)
		found = found || !isTruth && !isGap(cell.text)
	}
	return found
}
