package draft

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// column is what a draft needs to know of one.
type column struct {
	*table.Column
	spelt    string    // its name in the notation
	labels   []string  // nil if it holds numbers
	values   []float64 // its distinct numbers, in order
	mean, sd float64
	hasGaps  bool
}

func readColumn(ctx context.Context, data *table.Table, name, pointer string) (c column, err error) {
	c.Column, err = data.Column(name)
	if err != nil {
		return c, err
	}
	if c.Column == nil {
		return c, fault.At(pointer, "the data have no column %s%s", fault.Quote(name), fault.Suggest(name, data.Names()))
	}
	c.spelt = syntax.Print(syntax.NameOf(c.Name))
	if c.Holds() == table.HoldsLabels {
		labels, err := c.Labels()
		if err != nil {
			return c, err
		}
		c.labels = labels.Levels
	} else {
		numbers, err := c.Numbers()
		if err != nil {
			return c, err
		}
		if err := budget.Spend(ctx, 8*len(numbers), "its data"); err != nil {
			return c, err
		}
		present := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
		c.mean, c.sd = stat.MeanStdDev(present, nil)
		slices.Sort(present)
		c.hasGaps = len(present) < len(numbers)
		c.values = slices.Compact(present)
	}
	switch {
	case hasLineBreak(c.Name):
		return c, c.Errorf(-1, "a model cannot name a column whose name has a line break; rename it")
	case c.distinct() == 0:
		return c, c.Errorf(-1, "it has no values")
	case c.distinct() == 1:
		return c, c.Errorf(-1, "it does not vary, so a regression can learn nothing from it")
	case c.labels == nil && !(special.IsFinite(c.sd) && c.sd > 0):
		return c, c.Errorf(-1, "its numbers are too large or too small to scale priors by; change its unit")
	}
	return c, nil
}

func hasLineBreak(text string) bool { return len(syntax.Lines(text)) > 1 }

func (c column) distinct() int { return len(c.labels) + len(c.values) }

func (c column) isZeroOrOne() bool { return slices.Equal(c.values, []float64{0, 1}) }

// is writes a test for a label.
func (c column) is(label string) string {
	return "(" + c.spelt + " == " + syntax.Print(&syntax.Text{Value: label}) + ")"
}

// centred writes the column less its mean, so that the intercept's prior is about a typical row.
func (c column) centred() string {
	switch centre := rounded(c.mean, c.sd); {
	case c.IsDates():
		step := 1.0 // a day
		if c.sd < step {
			step /= 24 * 60
		}
		return "(" + c.spelt + " - " + syntax.Print(&syntax.Text{Value: table.DateText(math.Round(c.mean/step) * step)}) + ")"
	case centre == "0" || c.isZeroOrOne():
		return c.spelt
	case centre[0] == '-':
		return "(" + c.spelt + " + " + centre[1:] + ")"
	default:
		return "(" + c.spelt + " - " + centre + ")"
	}
}

// rounded writes x to the place of a scale's second digit.
func rounded(x, scale float64) string {
	place := math.Floor(math.Log10(scale)) - 1
	digits := strconv.FormatFloat(math.Round(x/math.Pow(10, place)), 'f', 0, 64)
	x, _ = strconv.ParseFloat(digits+"e"+fault.Number(place), 64) // in decimal, so that 0.3 is not 0.30000000000000004
	if x == 0 {                                                   // not −0
		return "0"
	}
	return fault.Number(x)
}

func twoDigits(x float64) string { return rounded(x, x) }
