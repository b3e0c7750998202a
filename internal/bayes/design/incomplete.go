package design

import (
	"slices"
	"strconv"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// gappyPredictors are the columns with empty cells that an outcome under CompleteRows needs, and that nothing fills.
func (d *Design) gappyPredictors(v *graph.Variable) (names []string) {
	if v.Law.Within(dist.CompleteRowsForm) == nil {
		return nil
	}
	graph.Reach(func(e *graph.Expr) bool {
		if e.Kind == graph.Column && e.ByRow && len(d.Data.missing(e.Name)) > 0 && !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
		isFilled := d.imputedRows[e.Variable] != nil || slices.Contains(d.Summed, e.Variable)
		return !e.IsStatistic() && !isFilled
	}, v.Law.Expressions()...)
	return names
}

// incompleteRows are those that CompleteRows leaves out, in order.
func (d *Design) incompleteRows(v *graph.Variable) (rows []int32) {
	for _, name := range d.gappyPredictors(v) {
		rows = append(rows, d.Data.missing(name)...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func (d *Design) warnOfIncomplete() {
	for _, v := range d.Model.With(graph.Outcome) {
		rows := d.incompleteRows(v)
		if len(rows) == 0 {
			continue
		}
		columns := fault.Some(d.gappyPredictors(v), fault.Quote)
		if len(d.scoredRows(v)) == 0 {
			fail(v.LawPos.Errorf("no row is complete, with a value of %s and of %s", fault.Quote(v.Name), columns))
		}
		numbers := make([]string, len(rows))
		for i, row := range rows {
			numbers[i] = "row " + strconv.Itoa(int(row)+1)
		}
		d.Data.Warn("incomplete_rows", "the fit of %s leaves out %d of %s for an empty cell in %s, namely %s", fault.Quote(v.Name), len(rows),
			fault.Count(d.Rows(v), "row"), columns, fault.Some(numbers, fault.Clip))
	}
}
