package model

import (
	"math"
	"slices"
	"strconv"

	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Sweep is new rows in which one predictor runs over its range, and the other columns are held at typical values.
type Sweep struct {
	Outcome *Variable
	Rows    *table.Table
	// Observed is the predictor in the data, and Grid in the new rows.
	Observed, Grid []float64
	IsDates        bool // whether those are days since 1970
	Held           []Held
}

// Held is a column's typical value.
type Held struct {
	*table.Column
	Text string
}

// Sweeper makes the sweeps of one data set.
type Sweeper struct {
	// Slopes are the columns of numbers that parameters act on, unlike a group's number or a count of trials.
	Slopes []string

	model    *Model
	data     *table.Table
	outcomes []*Variable // those that predict another come last
	// stepped holds the columns that mean nothing between their values: indexes, trials, and what is compared.
	stepped map[string]bool
	typical map[string]Held
	// labelled holds the columns that stand somewhere as labels, so that a number would not do in their place.
	labelled map[string]bool
}

// Sweeper takes the data that the model was bound to.
func (m *Model) Sweeper(data *table.Table) *Sweeper {
	s := &Sweeper{model: m, data: data, stepped: map[string]bool{}, typical: map[string]Held{}, labelled: map[string]bool{}}
	for name, uses := range m.columnUses() {
		s.labelled[name] = uses.asLabels > 0
	}
	for _, predicts := range []bool{false, true} {
		s.outcomes = append(s.outcomes, slices.DeleteFunc(m.With(Outcome), func(v *Variable) bool {
			return predicts != (v.isPredictor && v.law.marginal == nil)
		})...)
	}
	for _, v := range s.outcomes {
		for _, input := range v.alone().law.inputs() {
			s.classifyColumns(input, input.random && !v.isUnordered())
		}
	}
	return s
}

// isNumeric holds for a column whose numbers can stand for it in new rows.
func (s *Sweeper) isNumeric(column *table.Column) bool {
	if !column.IsText() {
		return true
	}
	return column.Holds() != table.HoldsLabels && !s.labelled[column.Name]
}

func (v *Variable) isUnordered() bool { return v.law.form.Name == "Categorical" }

func (s *Sweeper) classifyColumns(input *expr, hasSlopes bool) {
	step := func(roots ...*expr) {
		for _, e := range roots {
			sources(e, func(name string) { s.stepped[name] = true })
		}
	}
	if !input.random {
		step(input)
	}
	reach(func(e *expr) bool {
		switch {
		case e.kind == kindVariable && e.variable.group != nil:
			step(e.args...)
			return false
		case e.isEquality():
			step(e.args...)
		case e.kind == kindColumn && hasSlopes && !slices.Contains(s.Slopes, e.name):
			if column, _ := s.data.Column(e.name); !column.Bare && s.isNumeric(column) {
				s.Slopes = append(s.Slopes, e.name)
			}
		}
		return !e.isStatistic()
	}, input)
}

// columnsOf lists the columns on which an outcome's distribution depends.
func columnsOf(v *Variable) (names []string) {
	seen := map[string]bool{}
	for _, input := range v.law.inputs() {
		sources(input, func(name string) {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		})
	}
	return names
}

func (s *Sweeper) outcomeOf(predictor string) *Variable {
	i := slices.IndexFunc(s.outcomes, func(v *Variable) bool { return slices.Contains(columnsOf(v.alone()), predictor) })
	switch {
	case i < 0 && slices.Contains(s.model.Columns, predictor):
		fail(fault.At("/predictor", "a curve needs a column that stands in an outcome's distribution or in its formulas, but %s is only an outcome, or in a prior", fault.Quote(predictor)))
	case i < 0:
		fail(fault.At("/predictor", "the model has no predictor %s%s", fault.Quote(predictor), fault.Suggest(predictor, s.Slopes)))
	case s.outcomes[i].isUnordered():
		fail(fault.At("/plot", "the categories of %s have no order, so it has no curve", fault.Quote(s.outcomes[i].Name)))
	}
	return s.outcomes[i]
}

// Along varies a column of numbers, for the first outcome that depends on it.
func (s *Sweeper) Along(predictor string, points int) (sweep Sweep, err error) {
	defer catch(&err)
	sweep.Outcome = s.outcomeOf(predictor)
	varied := must(s.data.Column(predictor))
	if s.isNumeric(varied) {
		sweep.Observed, sweep.IsDates = must(varied.Numbers()), varied.IsDates()
	}
	values := slices.Compact(present(sweep.Observed))
	if len(values) < 2 {
		return sweep, fault.At("/predictor", "a curve needs a predictor whose values are numbers that vary, and %s is not one", fault.Quote(predictor))
	}
	sweep.Grid = gridOver(values, points, s.stepped[predictor])
	columns, matter := []*table.Column{varied.WithNumbers(sweep.Grid)}, columnsOf(sweep.Outcome.alone())
	for _, name := range columnsOf(sweep.Outcome) {
		column := must(s.data.Column(name))
		if name == predictor || column.Bare { // the fit remembers a bare value
			continue
		}
		if s.typical[name].Column == nil {
			s.typical[name] = s.typicalOf(column)
			s.typical[name].Bare = true
		}
		if columns = append(columns, s.typical[name].Column); slices.Contains(matter, name) {
			sweep.Held = append(sweep.Held, s.typical[name])
		}
	}
	sweep.Rows = table.New(columns...)
	return sweep, nil
}

// present is the values that are not missing, in order.
func present(values []float64) []float64 {
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN)))
}

// gridOver spaces points evenly over sorted values, or if stepped, moves each up to one of them.
func gridOver(values []float64, points int, stepped bool) []float64 {
	grid := make([]float64, points)
	for i := range grid {
		share := float64(i) / float64(points-1)
		if grid[i] = values[0]*(1-share) + values[len(values)-1]*share; stepped {
			next, _ := slices.BinarySearch(values, grid[i])
			grid[i] = values[min(next, len(values)-1)]
		}
	}
	return slices.Compact(grid)
}

// typicalOf is the commonest label, or the lower median, which is a value that was seen.
func (s *Sweeper) typicalOf(column *table.Column) Held {
	if numbers, err := column.Numbers(); err == nil && s.isNumeric(column) {
		values := present(numbers)
		if len(values) == 0 {
			fail(column.Errorf(-1, "it has no value at which to hold it"))
		}
		median := values[(len(values)-1)/2]
		text := fault.Number(median)
		if column.IsDates() {
			text = table.DateText(median)
		} else if median != math.Trunc(median) {
			text = strconv.FormatFloat(median, 'g', 6, 64)
		}
		return Held{column.WithNumbers([]float64{median}), text}
	}
	labels := must(column.Labels())
	counts := make([]int, len(labels.Levels))
	for _, code := range labels.Codes {
		if code >= 0 {
			counts[code]++
		}
	}
	text := labels.Levels[slices.Index(counts, slices.Max(counts))]
	return Held{table.FromLabels(column.Name, []string{text}), text}
}
