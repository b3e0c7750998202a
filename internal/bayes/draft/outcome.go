package draft

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Family is what kind of thing the outcome is.
type Family string

// Without one, an outcome of two labels or of 0s and 1s is Binary, one of more labels Categorical, and any other Continuous.
const (
	Continuous  Family = "continuous"
	Robust      Family = "robust"
	Positive    Family = "positive"
	Proportion  Family = "proportion"
	Count       Family = "count"
	Binary      Family = "binary"
	Ordered     Family = "ordered"
	Categorical Family = "categorical"
)

var formulaFamilies = map[Family]string{
	Robust: "student", Positive: "lognormal", Proportion: "beta", Count: "negbinomial",
	Binary: "bernoulli", Ordered: "cumulative", Categorical: "categorical",
}

// option ends a formula.
func (f Family) option() string {
	if f == Continuous {
		return ""
	}
	return ", family = " + formulaFamilies[f]
}

// possibleEvents are a column's labels, or its numbers if it has just two.
func (c column) possibleEvents() []string {
	if len(c.values) == 2 && !c.IsDates() {
		return []string{table.NumberLabel(c.values[0]), table.NumberLabel(c.values[1])}
	}
	if len(c.labels) > graph.MaxCategories {
		return nil
	}
	return c.labels
}

func (c column) usualFamily() Family {
	switch {
	case len(c.labels) > 2:
		return Categorical
	case c.labels != nil || c.isZeroOrOne():
		return Binary
	}
	return Continuous
}

// settleOutcome fills in the family and the event, and gives the left side of the formula.
func (d *Draft) settleOutcome(y column) (string, error) {
	switch {
	case d.Family == "" && d.Event != "":
		d.Family = Binary
	case d.Family == "":
		d.Family = y.usualFamily()
	}
	switch {
	case d.Family == Binary:
		return d.settleEvent(y)
	case d.Event != "":
		return "", fault.At("/event", "only a binary outcome has an event")
	case y.labels != nil && d.Family != Categorical:
		return "", y.Errorf(-1, "it holds labels, but an outcome of the family %s must be numbers", d.Family)
	case len(y.labels) == y.Len():
		return "", y.Errorf(-1, "every row has a label of its own, so there is nothing to predict")
	}
	return y.spelt, nil
}

// settleEvent writes the comparison out, so that the formula shows what it gives the chance of.
func (d *Draft) settleEvent(y column) (string, error) {
	switch {
	case y.IsDates():
		return "", y.Errorf(-1, "it holds dates, so it cannot be a yes or no outcome")
	case y.distinct() < 2 || d.Values == nil:
		return "", y.Errorf(-1, "it has %s, but a yes or no outcome must have two", fault.Count(y.distinct(), "different value"))
	case d.Event == "" && y.distinct() > 2:
		return "", y.Errorf(-1, "it has %d different values; choose which of them is the event", y.distinct())
	case d.Event == "":
		d.Event = d.Values[1]
	case !slices.Contains(d.Values, d.Event):
		return "", fault.At("/event", "%s never holds %s, only %s", fault.Quote(y.Name), fault.Quote(d.Event), fault.Some(d.Values, fault.Quote))
	}
	switch {
	case hasLineBreak(d.Event):
		return "", y.Errorf(-1, "a model cannot name a label that has a line break; rename it")
	case y.labels != nil:
		return y.spelt + " == " + syntax.Print(&syntax.Text{Value: d.Event}), nil
	case y.isZeroOrOne() && d.Event == "1":
		return y.spelt, nil
	}
	return y.spelt + " == " + d.Event, nil
}
