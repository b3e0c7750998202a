package table

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"bayesd/internal/fault"
)

// markUse is how a column has used a decimal mark so far.
type markUse struct {
	mark     byte
	firstRow int
	certain  bool // some cell can be read in no other way
}

func (c *Column) readNumbers(ctx context.Context) ([]float64, error) {
	values := make([]float64, c.Len())
	var use markUse
	for row := range values {
		if err := interrupted(ctx, row); err != nil {
			return nil, err
		}
		cell := c.cells.at(row)
		if cell.kind == missing {
			values[row] = math.NaN()
			continue
		}
		n, ok := parseNumeral(cell.text)
		if !ok {
			n.value, ok = parseWord(cell.text)
		}
		if !ok || !cell.mayBeNumber() || math.IsInf(n.value, 0) {
			return nil, c.notANumber(row)
		}
		values[row] = n.value
		switch {
		case n.mark == 0:
		case use.mark == 0:
			use = markUse{n.mark, row, !n.ambiguous}
		case use.mark == n.mark:
			use.certain = use.certain || !n.ambiguous
		default:
			return nil, c.Errorf(row, "%s and %s in %s mix commas and points; use one decimal mark and no thousands separators",
				c.quote(row), c.quote(use.firstRow), c.describeRow(use.firstRow))
		}
	}
	if c.sheet == nil {
		return values, nil
	}
	if use.mark != 0 && !use.certain && !c.sheet.isDecimal(use.mark) {
		return nil, c.ambiguous(use)
	}
	if err := c.checkTotal(); err != nil {
		return nil, err
	}
	return values, nil
}

func (c *Column) quote(row int) string { return fault.Quote(c.cells.at(row).text) }

func (c *Column) ambiguous(use markUse) error {
	text := c.cells.at(use.firstRow).text
	whole := strings.Replace(text, string(use.mark), "", 1)
	return c.Errorf(use.firstRow, "%s is ambiguous: %q may be a thousands separator or a decimal mark; write %s for the one or %s0 for the other",
		fault.Quote(text), string(use.mark), whole, text)
}

func (c *Column) notANumber(row int) error {
	cell := c.cells.at(row)
	if cell.kind == nested {
		return c.notAValue(row)
	}
	return c.Errorf(row, "%s %s", fault.Quote(cell.text), c.diagnose(row, cell))
}

func (c *Column) notAValue(row int) error {
	if c.Bare {
		return c.Errorf(wholeColumn, "an object is not a column; send a list of values, or one value")
	}
	return c.Errorf(row, "a cell holds one number or label, not a list or an object")
}

var (
	date         = regexp.MustCompile(`^(\d{1,4}[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4})\b`)
	infinities   = []string{"inf", "infinity", "∞"}
	placeholders = []string{"na", "nan", "n/a", "#n/a", "n.a.", "<na>", "null", "none", "missing", ".", "-", "--", "–", "—", "?"}
)

// diagnose says why a cell is not a number, and what to do about it.
func (c *Column) diagnose(row int, cell cell) string {
	text := cell.text
	unsigned, _ := cutSign(strings.ToLower(text))
	_, isNumeral := parseNumeral(text)
	_, isWord := parseWord(text)
	hasDigit := strings.ContainsFunc(text, unicode.IsDigit)
	isPlaceholder := slices.Contains(placeholders, strings.ToLower(text))
	switch {
	case cell.kind == quoted && isPlaceholder:
		return "is not a number; write a missing value as null"
	case cell.kind == quoted && (isNumeral || isWord):
		return "is a string, not a number; remove the quotes"
	case isNumeral:
		return "is too large for a 64-bit number"
	case slices.Contains(infinities, unsigned):
		return "is infinite; every value must be finite or missing"
	case groupedAnyhow.MatchString(text):
		return "has thousands separators; remove them"
	case hasDigit && strings.Contains(text, "%"):
		return "has a percent sign; write the number alone, as a percentage or as a proportion"
	case hasDigit && strings.ContainsFunc(text, isCurrencySign):
		return "has a currency sign; write the number alone"
	case date.MatchString(text):
		return "is a date; to use it as a number, add a column of the days since a start"
	case isNumber(strings.Trim(text, "()")), isNumber(strings.TrimSuffix(text, "-")):
		return "is not a number; write a negative with a minus sign before it"
	case isNumber(norm.NFKC.String(text)):
		return "is not in plain digits; write it with 0 to 9"
	case cell.kind == untyped && tidy(text) == c.Name:
		return "repeats the header; delete that line"
	case strings.HasPrefix(text, "#") && strings.ContainsAny(text, "!?"):
		return "is a spreadsheet's error, not a number; mend the formula or empty the cell"
	case cell.kind == untyped && row == 0 && c.sheet.startsWithUnits() && (c.sheet.width > 1 || !isPlaceholder):
		return "is not a number; if this is a row of units or a second header, delete it"
	case isPlaceholder:
		return "is not a number; write a missing value as NA or an empty cell"
	case cell.kind == untyped && row == c.Len()-1 && isTotalLabel(text):
		return "is not a number; delete the row of totals"
	case c.IsText():
		return "is not a number; this column holds labels"
	}
	return "is not a number"
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }
