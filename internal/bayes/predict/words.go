package predict

import (
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// A lagged outcome whose values are words, as sun and rain are, goes from row to row as the number of its category. That turns back
// into a word where it is an index, or is compared.

// wordsOf are the categories of such an outcome, if e is one or a lag of one. Otherwise they are nil.
func (r *Rows) wordsOf(e *graph.Expr) []string { return r.words[e.Source()] }

// Category is part of lower.Environment.
func (r row) Category(e *graph.Expr) *ir.Expr {
	if r.rows.wordsOf(e) == nil {
		return nil
	}
	return r.value(e)
}

// givenCategory is the number of an outcome's label in this row. The caller holds the mutex.
func (r row) givenCategory(v *graph.Variable) *ir.Expr {
	categories := r.rows.layout.Categories(v)
	label := design.LabelAt(r.rows.data.IndexLabels([]*graph.Expr{v.Formula}), r.index)
	place := slices.Index(categories, label)
	if place < 0 {
		fail(r.rows.data.ErrorInRow(v.Formula, r.index, "the fit has not seen the label %s, only %s%s",
			fault.Quote(label), fault.Some(categories, fault.Quote), fault.Suggest(label, categories)))
	}
	return ir.Number(float64(place + 1))
}

// wordAt is empty for a number that is no category's.
func wordAt(words []string, category float64) string {
	if category >= 1 && category <= float64(len(words)) {
		return words[int(category)-1]
	}
	return ""
}

// comparedWords is nil unless e is == or != with such an outcome on one side.
func (r row) comparedWords(e *graph.Expr) *ir.Expr {
	if !e.IsEquality() || r.rows.wordsOf(e.Args[0]) == nil && r.rows.wordsOf(e.Args[1]) == nil {
		return nil
	}
	left, right := r.wordByDraw(e.Args[0]), r.wordByDraw(e.Args[1])
	holds := make([]float64, r.draws.Count())
	for draw := range holds {
		holds[draw] = graph.Indicator((left(draw) == right(draw)) == e.Calls("=="))
		if left(draw) == "" || right(draw) == "" {
			holds[draw] = math.NaN()
		}
	}
	return ir.Draws(holds)
}

// wordByDraw reads one side of such a comparison.
func (r row) wordByDraw(e *graph.Expr) func(draw int) string {
	words := r.rows.wordsOf(e)
	if words == nil {
		label := r.labelOf(e, []*graph.Expr{e})
		return func(int) string { return label }
	}
	categories := r.value(e)
	return func(draw int) string { return wordAt(words, categories.At(draw)) }
}
