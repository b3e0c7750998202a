package model

import (
	"math"
	"slices"
	"strconv"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Sweep is new rows in which one predictor runs over its range, and the other columns are held at typical values.
type Sweep struct {
	Outcome *Variable
	Rows    *table.Table
	// Observed is the predictor in the data, and Grid in the new rows.
	Observed, Grid []float64
	Held           []string // such as age = 31
}

// Sweeper makes the sweeps of one data set.
type Sweeper struct {
	// Slopes are the columns of numbers that parameters act on, unlike a group's number or a count of trials.
	Slopes []string

	data     *table.Table
	outcomes []*Variable // those that predict another come last
	columns  map[*Variable][]string
	typical  map[string]held
}

// held is a column's typical value, and that value in words.
type held struct {
	*table.Column
	text string
}

// Sweeper takes the data that the model was bound to.
func (m *Model) Sweeper(data *table.Table) *Sweeper {
	s := &Sweeper{data: data, columns: map[*Variable][]string{}, typical: map[string]held{}}
	for _, predicts := range []bool{false, true} {
		s.outcomes = append(s.outcomes, slices.DeleteFunc(m.With(Outcome), func(v *Variable) bool { return v.isPredictor != predicts })...)
	}
	for _, v := range s.outcomes {
		for _, input := range v.law.inputs() {
			sources(input, func(name string) { s.columns[v] = appendNew(s.columns[v], name) })
			if !input.random {
				continue
			}
			reach(func(e *expr) bool {
				if e.kind == kindColumn {
					if column, _ := data.Column(e.name); !column.Bare && !column.IsText() {
						s.Slopes = appendNew(s.Slopes, e.name)
					}
				}
				return !e.isStatistic() && (e.kind != kindVariable || e.variable.group == nil)
			}, input)
		}
	}
	return s
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// Along varies a column of numbers, for the first outcome that depends on it.
func (s *Sweeper) Along(predictor string, points int) (sweep Sweep, err error) {
	defer catch(&err)
	i := slices.IndexFunc(s.outcomes, func(v *Variable) bool { return slices.Contains(s.columns[v], predictor) })
	if i < 0 {
		return sweep, fault.At("/predictor", "no outcome of the model has the predictor %s%s", fault.Quote(predictor), fault.Suggest(predictor, s.Slopes))
	}
	sweep.Outcome = s.outcomes[i]
	var columns []*table.Column
	for _, name := range s.columns[sweep.Outcome] {
		column := must(s.data.Column(name))
		switch {
		case name == predictor:
			if !column.IsText() {
				sweep.Observed = must(column.Numbers())
			}
			values := present(sweep.Observed)
			if len(values) == 0 || values[0] == values[len(values)-1] {
				return sweep, fault.At("/predictor", "a curve needs a predictor whose values are numbers that vary, and %s is not one", fault.Quote(name))
			}
			sweep.Grid = gridOver(slices.Compact(values), points)
			columns = append(columns, table.FromNumbers(name, sweep.Grid))
		case !column.Bare: // the fit remembers a bare value
			if s.typical[name].Column == nil {
				s.typical[name] = typicalOf(column)
				s.typical[name].Bare = true
			}
			columns, sweep.Held = append(columns, s.typical[name].Column), append(sweep.Held, name+" = "+s.typical[name].text)
		}
	}
	sweep.Rows = table.New(columns...)
	return sweep, nil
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
func typicalOf(column *table.Column) held {
	if numbers, err := column.Numbers(); err == nil {
		values := present(numbers)
		if len(values) == 0 {
			fail(column.Errorf(-1, "it has no value at which to hold it"))
		}
		median := values[(len(values)-1)/2]
		text := fault.Number(median)
		if median != math.Trunc(median) {
			text = strconv.FormatFloat(median, 'g', 6, 64)
		}
		return held{table.FromNumbers(column.Name, []float64{median}), text}
	}
	labels := must(column.Labels())
	counts := make([]int, len(labels.Levels))
	for _, code := range labels.Codes {
		if code >= 0 {
			counts[code]++
		}
	}
	text := labels.Levels[slices.Index(counts, slices.Max(counts))]
	return held{table.FromLabels(column.Name, []string{text}), text}
}

// Means gives an outcome's mean in a row, for each draw. It is not finite where there is none in closed form.
func (p *Predictor) Means(outcome *Variable, row int) ([]float64, error) {
	return p.centres(outcome, row, 1, func(d dist.Distribution, lower, upper float64) float64 {
		if support := d.Support(); lower > support.Lower || upper < support.Upper {
			return nan
		}
		return d.Mean()
	})
}

// Medians gives an outcome's median in a row. Each is a search, so only some hundreds of the draws are used.
func (p *Predictor) Medians(outcome *Variable, row int) ([]float64, error) {
	return p.centres(outcome, row, max(1, p.fit.Draws.Count()/500), func(d dist.Distribution, lower, upper float64) float64 {
		return dist.QuantileBetween(d, lower, upper, 0.5)
	})
}

func (p *Predictor) centres(outcome *Variable, row, step int, centre func(d dist.Distribution, lower, upper float64) float64) (values []float64, err error) {
	defer catch(&err)
	d, invalid := p.row(row).distribution(outcome)
	if d.New == nil {
		return nil, fault.At("/plot", "a curve cannot be drawn for %s, since its distribution is joint", fault.Quote(outcome.Name))
	}
	formulas, count := d.formulas(), len(d.p)
	arguments := make([]float64, len(formulas))
	for draw := 0; draw < len(invalid); draw += step {
		for i, e := range formulas {
			arguments[i] = e.At(draw)
		}
		if values = append(values, nan); !invalid[draw] {
			values[len(values)-1] = centre(d.New(arguments[:count]), arguments[count], arguments[count+1])
		}
	}
	return values, nil
}

// Draw gives a new value of an outcome in a row, for each draw. Every row takes the same random numbers, so that a band
// through the rows is smooth.
func (p *Predictor) Draw(outcome *Variable, row int) (draws []float64, err error) {
	defer catch(&err)
	r := p.row(row)
	return r.draw(outcome, r.stream(outcome.Name, 0)).Values, nil
}
