package design

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Categories are the labels of an outcome whose values are labels, in the order that numbers them. They are nil for any other.
func (l *Layout) Categories(v *graph.Variable) []string { return l.Learned.Categories[v.Name] }

// Words are the Categories of a lagged outcome, unless they read as numbers, as no and yes do. A forecast can then carry the number of
// a category forward, since no formula can mean another number by it.
func (l Learned) Words(v *graph.Variable) []string {
	if v == nil || !v.IsLagged || l.Categories[v.Name] == nil {
		return nil
	}
	if _, err := table.FromLabels(v.Name, l.Categories[v.Name]).InStyle(l.Styles[v.Name]).Numbers(); err == nil {
		return nil
	}
	return l.Categories[v.Name]
}

// Category is part of lower.Environment.
func (d *Data) Category(e *graph.Expr) *ir.Expr {
	words := d.learned.Words(e.Source())
	if words == nil {
		return nil
	}
	labels, places := d.labels(e), Positions(words)
	numbers := slices.Repeat([]float64{math.NaN()}, len(labels.Codes))
	for row := range numbers {
		if place, isKnown := places[LabelAt(labels, row)]; isKnown {
			numbers[row] = float64(place + 1)
		}
	}
	return d.paid(ir.Column(numbers))
}

// Category is part of lower.Environment.
func (s *Scope) Category(e *graph.Expr) *ir.Expr {
	numbers := s.data.Category(e)
	if numbers == nil {
		return nil
	}
	rows := s.rows(e, numbers.Len, numbers.At)
	s.data.RequirePresent(e, rows)
	if rows == nil {
		return numbers
	}
	return s.data.paid(numbers.Gather(rows))
}

func isCategorical(v *graph.Variable) bool {
	return v.Role == graph.Outcome && v.Law.Family() == dist.SoftmaxFamily
}

func (d *Design) findCategories() {
	for _, v := range d.Model.Outcomes {
		if !isCategorical(v) || !d.Data.IsText(v.Formula) || d.areNumbered(v) {
			continue
		}
		labels := d.Data.labels(v.Formula).Levels
		if count := len(v.Law.Base().Args); len(labels) != count {
			fail(v.Law.Errorf("%s has %s (%s), but this distribution has %d categories; give it one for each label, in that order",
				fault.Quote(v.Name), fault.Count(len(labels), "label"), fault.Some(labels, fault.Quote), count))
		}
		d.Learned.Categories[v.Name] = labels
	}
}

// areNumbered reports whether an outcome's text is the numbers of its categories, unlike yes and no.
func (d *Design) areNumbered(v *graph.Variable) bool {
	isBelowOne := func(x float64) bool { return x < 1 }
	return d.Data.readsAsNumbers(v.Formula) && !d.Data.isDate(v.Formula) && !slices.ContainsFunc(d.Data.Values(v.Formula).Values, isBelowOne)
}

// listLabels are an axis's own, unless it is that of the shares of some categories.
func (l *Layout) listLabels(axis *graph.Axis) []string {
	labels, owner := axis.Labels, ""
	for _, v := range l.Model.Outcomes {
		categories := l.Categories(v)
		if categories == nil || !isCategorical(v) || !isItemOf(axis, v.Law.Base().Args[0]) || len(categories) != len(labels) {
			continue
		}
		if owner != "" && !slices.Equal(categories, labels) {
			fail(v.Law.Errorf("%s and %s have the same shares, but not the same labels", fault.Quote(owner), fault.Quote(v.Name)))
		}
		labels, owner = categories, v.Name
	}
	return labels
}

func isItemOf(axis *graph.Axis, e *graph.Expr) bool {
	return e.Variable != nil && e.Variable.Axis == axis
}
