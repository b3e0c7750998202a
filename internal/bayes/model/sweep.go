package model

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Sweep is new rows in which one predictor runs over its range, and the other columns are held at typical values.
type Sweep struct {
	Rows *table.Table
	// Observed is the predictor in the data, and Grid in the new rows.
	Observed, Grid []float64
	Held           []string // such as age = 31
}

// Sweep varies a column of numbers on which an outcome may depend.
func (m *Model) Sweep(data *table.Table, outcome *Variable, predictor string, points int) (s Sweep, err error) {
	defer catch(&err)
	names := slices.Clone(m.Columns)
	sources(outcome.formula, func(source string) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == source })
	})
	if !slices.Contains(names, predictor) {
		return s, fault.At("/predictor", "the model has no predictor %s%s", fault.Quote(predictor), fault.Suggest(predictor, names))
	}
	var columns []*table.Column
	for _, name := range names {
		column := must(data.Column(name))
		switch {
		case name == predictor:
			if !column.IsText() {
				s.Observed = must(column.Numbers())
			}
			values := present(s.Observed)
			if len(values) == 0 || values[0] == values[len(values)-1] {
				return s, fault.At("/predictor", "a curve needs a predictor whose values are numbers that vary, and %s is not one", fault.Quote(name))
			}
			s.Grid = gridOver(slices.Compact(values), points)
			columns = append(columns, table.FromNumbers(name, s.Grid))
		case !column.Bare: // the fit remembers a bare value
			typical, text := typicalOf(column)
			typical.Bare = true
			columns, s.Held = append(columns, typical), append(s.Held, name+" = "+text)
		}
	}
	s.Rows = table.New(columns...)
	return s, nil
}

// present is the values that are not missing, in order.
func present(values []float64) []float64 {
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN)))
}

// gridOver spaces points evenly over sorted values. Whole numbers may be labels or counts, so among them it stays on
// those that were seen.
func gridOver(values []float64, points int) []float64 {
	whole := !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) })
	grid := make([]float64, points)
	for i := range grid {
		share := float64(i) / float64(points-1)
		if grid[i] = values[0]*(1-share) + values[len(values)-1]*share; whole {
			next, _ := slices.BinarySearch(values, grid[i])
			grid[i] = values[min(next, len(values)-1)]
		}
	}
	return slices.Compact(grid)
}

// typicalOf is the commonest label, or the lower median, which is a value that was seen.
func typicalOf(column *table.Column) (typical *table.Column, text string) {
	if !column.IsText() {
		values := present(must(column.Numbers()))
		if len(values) == 0 {
			fail(column.Errorf(-1, "it has no value at which to hold it"))
		}
		median := values[(len(values)-1)/2]
		return table.FromNumbers(column.Name, []float64{median}), fault.Number(median)
	}
	labels := must(column.Labels())
	counts := make([]int, len(labels.Levels))
	for _, code := range labels.Codes {
		if code >= 0 {
			counts[code]++
		}
	}
	text = labels.Levels[slices.Index(counts, slices.Max(counts))]
	return table.FromLabels(column.Name, []string{text}), text
}

// Expected gives, for each draw, an outcome's mean in a row and a value drawn about it.
func (p *Predictor) Expected(outcome *Variable, row int) (means, drawn []float64, err error) {
	defer catch(&err)
	r := p.row(row)
	d, invalid := r.distribution(outcome)
	if d.New == nil || cmp.Or(d.lower, d.upper) != nil {
		return nil, nil, fault.At("/plot", "a curve cannot be drawn for %s, since its distribution is truncated or joint", fault.Quote(outcome.Name))
	}
	means, parameters := slices.Repeat([]float64{nan}, len(invalid)), make([]float64, len(d.p))
	for draw := range means {
		for i, e := range d.p {
			parameters[i] = e.At(draw)
		}
		if !invalid[draw] {
			means[draw] = d.New(parameters).Mean()
		}
	}
	return means, p.column(r.predicted(outcome)), nil
}
