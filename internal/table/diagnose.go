package table

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bayesd/internal/fault"
)

func (c *Column) notANumber(row int) error {
	cell := c.cells.at(row)
	if cell.kind == nested {
		return c.notAValue(row)
	}
	return c.Errorf(row, "%s %s", fault.Quote(cell.text), c.diagnose(row, cell))
}

func (c *Column) notAValue(row int) error {
	return c.Errorf(row, "a cell holds one number or label, not a list or an object")
}

var (
	infinities   = []string{"inf", "infinity", "∞"}
	placeholders = []string{"none", "missing", "tbd", "tba", "tbc", "unknown", "pending", "-", "--", "–", "—", "?"}
	clockAlone   = regexp.MustCompile(`^\d\d?:\d\d$`)
	nearlyDate   = regexp.MustCompile(`^(\d{1,4}[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}|\d\d?[-. ]+\pL{3,}\.?([- ]\d{2,4})?$)`)
)

func isPlaceholder(text string) bool { return slices.Contains(placeholders, strings.ToLower(text)) }

func isSpreadsheetError(text string) bool {
	return strings.HasPrefix(text, "#") && strings.ContainsAny(text, "!?")
}

// diagnose says why a cell is not a number, and what to do about it.
func (c *Column) diagnose(row int, cell cell) string {
	text := cell.text
	unsigned, _ := cutSign(strings.ToLower(text))
	switch {
	case slices.Contains(infinities, unsigned):
		return "is infinite; every value must be finite or missing"
	case isDate(text):
		return "is a date, among values that are not"
	case clockAlone.MatchString(text):
		return "may be hours and minutes, or minutes and seconds; write all three, as in 06:30:00"
	case nearlyDate.MatchString(text):
		return "is not a number, nor a date that can be read; write a date as 2025-01-31, and a zone as +01:00"
	case isAmount(norm.NFKC.String(text)) && !isAmount(text):
		return "is not in plain digits; write it with 0 to 9"
	case cell.kind == untyped && tidy(text) == c.Name:
		return "repeats the header; delete that line"
	case isSpreadsheetError(text):
		return "is a spreadsheet's error, not a number; mend the formula or empty the cell"
	case cell.kind == untyped && row == 0 && c.sheet.startsWithUnits() && (c.sheet.width > 1 || !isPlaceholder(text)):
		return "is not a number; if this is a row of units or a second header, delete it"
	case isPlaceholder(text) && cell.kind == quoted:
		return "is not a number; write a missing value as null"
	case isPlaceholder(text):
		return "is not a number; write a missing value as NA or an empty cell"
	case cell.kind == untyped && summaryKindOf(text) != observation:
		return "is not a number; delete the rows of totals"
	case c.Holds() == HoldsLabels:
		return "is not a number; this column holds labels"
	}
	return "is not a number"
}
