package table

import (
	"regexp"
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
	isDates                         bool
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
			if _, isDate := dates.parse(cell.text); isDate {
				n.dates++
			}
		}
	}
	switch {
	case 2*n.dates <= n.values:
	case 2*n.amounts > n.values:
		n.isDates = !c.isExact() && areDottedMonths(c.texts())
	default:
		n.isDates = !areSeasons(c.texts())
	}
	return n
}

// IsDates is whether the column's Numbers are days since 1970.
func (c *Column) IsDates() bool { return c.ExpectsDates() || c.census().isDates }

// Holds is the column's contents.
func (c *Column) Holds() Contents { return c.holds() }

// findContents leaves two spellings as they were written, since they make the same model whatever they are.
func (c *Column) findContents() Contents {
	if c.IsDates() {
		return HoldsDates
	}
	n := c.census()
	areAmounts := 2*n.amounts > n.values && n.codes == 0
	areAnswers := n.answers == n.values
	if !c.IsText() || len(n.spellings) > 2 && (areAnswers || areAmounts && !c.namesGroups()) {
		return HoldsNumbers
	}
	return HoldsLabels
}

// namesGroups is whether a column that is mostly amounts has only a few values, which name groups: (1), (2), (3), or 10%, 20%
// and control. A word must have about a group's share of the rows, or else it is a stray one.
func (c *Column) namesGroups() bool {
	const mostGroups = 12
	counts, values := map[string]int{}, 0
	for text := range c.texts() {
		counts[text]++
		values++
		if len(counts) > mostGroups {
			return false
		}
	}
	hasGroup := false
	for text, count := range counts {
		if isAmount(text) {
			continue
		}
		if isPlaceholder(text) && !strings.EqualFold(text, "none") || isSpreadsheetError(text) { // none is also a dose
			return false
		}
		hasGroup = hasGroup || 3*count*len(counts) >= values
	}
	return hasGroup || c.isBracketed()
}

var bracketed = regexp.MustCompile(`^\(\d+\)$`)

// isBracketed is whether every value is like (1) or (2019), so that nothing shows the column to be one of accounts.
func (c *Column) isBracketed() bool {
	found := false
	for text := range c.texts() {
		if text[0] != '(' || !bracketed.MatchString(text) {
			return false
		}
		found = true
	}
	return found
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
