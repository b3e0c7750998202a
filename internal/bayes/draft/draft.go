// Package draft takes a table with the names of an outcome and its predictors, and gives a first regression, for its owner to edit.
//
// It chooses a family and a term for each column, and leaves the rest to the formula that those make.
package draft

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Family is what kind of thing the outcome is.
type Family string

// Without one, an outcome of two labels or of 0s and 1s is Binary, and any other Continuous.
const (
	Continuous Family = "continuous"
	Count      Family = "count"
	Binary     Family = "binary"
)

// Regression is an outcome and what predicts it.
type Regression struct {
	Outcome    string   `json:"outcome"`
	Predictors []string `json:"predictors"`
	Family     Family   `json:"family"`
}

// Draft is a formula, and the model in the full notation that it stands for.
type Draft struct {
	Formula  string          `json:"formula"`
	Model    string          `json:"model"`
	Family   Family          `json:"family"`
	Warnings []fault.Warning `json:"warnings"`
}

// mostContrasts is the most labels that are each set against the first. More are pooled.
const mostContrasts = 5

// Write drafts the regression.
func Write(ctx context.Context, data *table.Table, r Regression) (*Draft, error) {
	y, err := readColumn(data, r.Outcome, "/outcome")
	if err != nil {
		return nil, err
	}
	d := &Draft{Family: r.Family}
	if r.Family == "" && (y.labels != nil || y.isZeroOrOne()) {
		d.Family = Binary
	}
	d.Family = cmp.Or(d.Family, Continuous)
	family, err := y.familyOption(d.Family)
	if err != nil {
		return nil, err
	}
	used := []column{y}
	var terms, imputations []string
	for i, name := range r.Predictors {
		pointer := fmt.Sprint("/predictors/", i)
		x, err := readColumn(data, name, pointer)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(used, func(c column) bool { return c.Column == x.Column }) {
			return nil, fault.At(pointer, "%s is in the model already", fault.Quote(name))
		}
		if len(x.labels) == x.Len() {
			return nil, x.Errorf(-1, "every row has a label of its own, so their effects could not be told from noise")
		}
		used, terms = append(used, x), append(terms, x.term())
		if x.hasGaps && !x.isZeroOrOne() {
			imputations = append(imputations, fmt.Sprintf("\n%s ~ Normal(mean(%[1]s), sd(%[1]s))", x.spelt))
		}
	}
	d.Formula = y.spelt + " ~ " + cmp.Or(strings.Join(terms, " + "), "1") + family + strings.Join(imputations, "")
	reading, err := bayes.Check(ctx, d.Formula, data)
	if err != nil {
		return nil, err
	}
	d.Model, d.Warnings = reading.Model+"\n", reading.Warnings
	for _, c := range used {
		if doubt := c.Doubt(); doubt != "" {
			d.Warnings = append(d.Warnings, fault.Warn("looks_like_dates", "column %s: %s", fault.Quote(c.Name), doubt))
		}
	}
	return d, nil
}

// column is what a draft needs to know of one.
type column struct {
	*table.Column
	spelt   string    // its name in the notation
	labels  []string  // nil if it holds numbers
	values  []float64 // its distinct numbers, in order
	hasGaps bool      // among its numbers
}

func readColumn(data *table.Table, name, pointer string) (c column, err error) {
	c.Column, err = data.Column(name)
	if err != nil {
		return c, err
	}
	if c.Column == nil {
		return c, fault.At(pointer, "the data have no column %s%s", fault.Quote(name), fault.Suggest(name, data.Names()))
	}
	if len(syntax.Lines(c.Name)) > 1 {
		return c, c.Errorf(-1, "a model cannot name a column whose name has a line break; rename it")
	}
	c.spelt = syntax.Print(syntax.NameOf(c.Name))
	if c.Holds() == table.HoldsLabels {
		labels, err := c.Labels()
		c.labels = labels.Levels
		return c, err
	}
	numbers, err := c.Numbers()
	c.hasGaps = slices.ContainsFunc(numbers, math.IsNaN)
	c.values = slices.Compact(design.SortedPresent(numbers))
	return c, err
}

func (c column) isZeroOrOne() bool { return slices.Equal(c.values, []float64{0, 1}) }

func (c column) term() string {
	hasLineBreak := func(label string) bool { return len(syntax.Lines(label)) > 1 }
	if len(c.labels) > mostContrasts || slices.ContainsFunc(c.labels, hasLineBreak) {
		return "(1 | " + c.spelt + ")"
	}
	return c.spelt
}

// familyOption ends the formula of an outcome.
func (c column) familyOption(family Family) (string, error) {
	switch distinct := len(c.labels) + len(c.values); {
	case family == Binary && distinct != 2:
		return "", c.Errorf(-1, "it has %s, but the outcome of a draft must be numbers, or have just two values", fault.Count(distinct, "different value"))
	case family == Binary:
		return ", family = bernoulli", nil
	case c.labels != nil:
		return "", c.Errorf(-1, "it holds labels, so it cannot be a %s outcome", family)
	case family == Count:
		return ", family = negbinomial", nil
	}
	return "", nil
}
