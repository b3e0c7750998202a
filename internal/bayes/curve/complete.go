package curve

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/budget"
	"bayesd/internal/table"
)

// CompleteRows are those of the design's data that a fit under CompleteRows would keep. Where a series needs every row in its
// place, or nothing is left out, they are the data themselves.
func CompleteRows(ctx context.Context, d *design.Design, data *table.Table) (_ *table.Table, err error) {
	const bytesPerCell = 32
	defer bailout.Catch(&err)
	s, gaps, count := newSweeper(d, data), map[int]bool{}, 0
	for _, outcome := range d.Model.With(graph.Outcome) {
		if clockOf(outcome) != nil {
			return data, nil
		}
		if outcome.Law.Within(dist.CompleteRowsForm) == nil {
			continue
		}
		count = d.Rows(outcome)
		bailout.Check(budget.Spend(ctx, count*len(d.Model.Columns)*bytesPerCell, "its plot"))
		for _, name := range columnsOf(outcome.Law) {
			s.markGaps(bailout.Must(data.Column(name)), gaps)
		}
	}
	if len(gaps) == 0 {
		return data, nil
	}
	rows := design.RowsWhere(count, func(row int) bool { return !gaps[row] })
	var columns []*table.Column
	for _, name := range data.Names() {
		if slices.Contains(d.Model.Columns, name) {
			columns = append(columns, s.pick(bailout.Must(data.Column(name)), rows, count))
		}
	}
	return table.New(columns...), nil
}

func (s *sweeper) markGaps(column *table.Column, gaps map[int]bool) {
	if s.isNumeric(column) {
		for row, x := range bailout.Must(column.Numbers()) {
			if math.IsNaN(x) {
				gaps[row] = true
			}
		}
		return
	}
	for row, code := range bailout.Must(column.Labels()).Codes {
		if code < 0 {
			gaps[row] = true
		}
	}
}

// pick keeps some of so many rows. A column of another length is left whole.
func (s *sweeper) pick(column *table.Column, rows []int32, count int) *table.Column {
	switch {
	case column.Len() != count:
		return column
	case s.isNumeric(column):
		return column.WithNumbers(design.Pick(bailout.Must(column.Numbers()), rows))
	}
	labels, texts := bailout.Must(column.Labels()), make([]string, len(rows))
	for i, row := range rows {
		if code := labels.Codes[row]; code >= 0 {
			texts[i] = labels.Levels[code]
		}
	}
	return table.FromLabels(column.Name, texts)
}
