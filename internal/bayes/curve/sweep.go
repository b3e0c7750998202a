package curve

import (
	"math"
	"slices"
	"strconv"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Sweep is new rows in which one predictor runs over its range, and the other columns are held at typical values.
type Sweep struct {
	Outcome *graph.Variable
	Rows    *table.Table
	// Observed is the predictor in the data, and Grid in the new rows.
	Observed, Grid []float64
	IsDates        bool // whether those are days since 1970
	// End is the greatest value in the data, or of dates the last that has an outcome. Any of the Grid beyond it is a forecast.
	End  float64
	Held []Held
	// Subject, if not nil, marks the rows of the one subject whose differential equation is followed through time.
	Subject []bool
}

// Held is a column's typical value.
type Held struct {
	*table.Column
	Text string
}

// sweeper makes the sweeps of one data set.
type sweeper struct {
	// Slopes are the columns of numbers that parameters act on, unlike a group's number or a count of trials.
	Slopes []string

	design   *design.Design
	model    *graph.Model
	data     *table.Table
	uses     map[string]graph.ColumnUse
	outcomes []*graph.Variable // those that predict another come last
	// isStepped holds the columns that mean nothing between their values: indexes, trials, and what is compared.
	isStepped map[string]bool
	typical   map[string]Held
}

func newSweeper(d *design.Design, data *table.Table) *sweeper {
	model := d.Model
	s := &sweeper{design: d, model: model, data: data, uses: model.ColumnUses(), isStepped: map[string]bool{}, typical: map[string]Held{}}
	var predictors []*graph.Variable
	for _, v := range model.With(graph.Outcome) {
		if v.IsPredictor && v.Law.Member == nil {
			predictors = append(predictors, v)
		} else {
			s.outcomes = append(s.outcomes, v)
		}
	}
	s.outcomes = append(s.outcomes, predictors...)
	for _, v := range s.outcomes {
		for _, input := range inputsOf(v.Law.Marginal()) {
			s.classifyColumns(input, input.IsRandom && !isUnordered(v) && clockOf(v) == nil)
		}
	}
	return s
}

// isNumeric holds for a column whose numbers can stand for it in new rows.
func (s *sweeper) isNumeric(column *table.Column) bool {
	return !column.IsText() || column.Holds() != table.HoldsLabels && s.uses[column.Name].AsLabels == 0
}

func isUnordered(v *graph.Variable) bool { return v.Law.Family() == dist.SoftmaxFamily }

func (s *sweeper) classifyColumns(input *graph.Expr, hasSlopes bool) {
	step := func(roots ...*graph.Expr) {
		for _, name := range graph.Sources(roots...) {
			s.isStepped[name] = true
		}
	}
	if !input.IsRandom {
		step(input)
	}
	graph.Reach(func(e *graph.Expr) bool {
		switch v := e.Variable; {
		case v != nil && isSolution(v):
			s.classifyColumn(v.System.Time, hasSlopes)
			return false
		case v != nil && v.Axis != nil && !isContinuous(v):
			step(e.Args...)
			return false
		case e.IsEquality():
			step(e.Args...)
		case e.Kind == graph.Column:
			s.classifyColumn(e, hasSlopes)
		}
		return !e.IsStatistic()
	}, input)
}

func (s *sweeper) classifyColumn(e *graph.Expr, hasSlope bool) {
	if column, _ := s.data.Column(e.Name); hasSlope && !slices.Contains(s.Slopes, e.Name) && !column.Bare && s.isNumeric(column) {
		s.Slopes = append(s.Slopes, e.Name)
	}
}

// columnsOf lists the columns on which a law depends.
func columnsOf(l *graph.Law) []string { return graph.Sources(inputsOf(l)...) }

// influencesOf leaves out the columns that only label a discrete unknown, since a curve is averaged over that whatever its label.
func influencesOf(l *graph.Law) (columns []string) {
	unknowns := predict.Unknowns(l)
	graph.Reach(func(e *graph.Expr) bool {
		if e.Kind == graph.Column {
			columns = append(columns, e.Name)
		}
		return !e.IsStatistic() && !slices.Contains(unknowns, e)
	}, inputsOf(l)...)
	return columns
}

// CheckPredictor refuses one along which the model can have no curve, whatever its fit.
func CheckPredictor(d *design.Design, data *table.Table, predictor string) error {
	_, err := newSweeper(d, data).outcomeOf(predictor)
	return err
}

func (s *sweeper) outcomeOf(predictor string) (*graph.Variable, error) {
	uses := func(v *graph.Variable) bool { return slices.Contains(influencesOf(v.Law.Marginal()), predictor) }
	i := slices.IndexFunc(s.outcomes, func(v *graph.Variable) bool { return uses(v) && clockOf(v) == nil })
	ordered := slices.IndexFunc(s.outcomes, uses)
	switch {
	case i < 0 && ordered >= 0:
		return nil, fault.At("/plot", `%s depends on the steps before it, which a curve cannot hold still; ask for the plot "series"`,
			fault.Quote(s.outcomes[ordered].Name))
	case i < 0 && slices.Contains(s.model.Columns, predictor):
		return nil, fault.At("/predictor", "a curve needs a column that stands in an outcome's distribution or in its formulas, "+
			"but %s is only an outcome, or in a prior", fault.Quote(predictor))
	case i < 0:
		return nil, fault.At("/predictor", "the model has no predictor %s%s", fault.Quote(predictor), fault.Suggest(predictor, s.Slopes))
	case isUnordered(s.outcomes[i]):
		return nil, fault.At("/plot", "the categories of %s have no order, so it has no curve", fault.Quote(s.outcomes[i].Name))
	}
	return s.outcomes[i], checkSolutions(s.outcomes[i], predictor)
}

// sweep varies a column of numbers, for the first outcome that depends on it.
func (s *sweeper) sweep(predictor string, newRows *table.Table) (sweep Sweep, err error) {
	defer bailout.Catch(&err)
	sweep.Outcome = bailout.Must(s.outcomeOf(predictor))
	varied := bailout.Must(s.data.Column(predictor))
	if s.isNumeric(varied) {
		sweep.Observed = bailout.Must(varied.Numbers())
		sweep.IsDates = varied.IsDates()
	}
	subject := s.subjectOf(sweep.Outcome)
	spanned := sweep.Observed
	if subject.rows != nil && predictor == subject.time && len(spanned) == len(subject.isMember) {
		sweep.Subject, spanned = subject.isMember, design.Pick(spanned, subject.rows)
	}
	values := slices.Compact(design.SortedPresent(spanned))
	if len(values) < 2 {
		return sweep, fault.At("/predictor", "a curve needs a predictor whose values are numbers that vary, and %s is not one",
			fault.Quote(predictor))
	}
	sweep.End = values[len(values)-1]
	if sweep.IsDates {
		values = append(values, s.datesAfter(sweep.End, newRows, predictor)...)
	}
	sweep.Grid = gridOver(values, pointsFor(s.model), s.isStepped[predictor])
	columns := []*table.Column{varied.WithNumbers(sweep.Grid)}
	influential := influencesOf(sweep.Outcome.Law.Marginal())
	for _, name := range columnsOf(sweep.Outcome.Law) {
		column := bailout.Must(s.data.Column(name))
		if name == predictor || column.Bare { // the fit remembers a bare value
			continue
		}
		held := s.hold(column, subject)
		columns = append(columns, held.Column)
		if slices.Contains(influential, name) {
			sweep.Held = append(sweep.Held, held)
		}
	}
	sweep.Rows = table.New(columns...)
	return sweep, nil
}

// datesAfter are those of a column of new rows that come after the end, in order.
func (s *sweeper) datesAfter(end float64, newRows *table.Table, name string) []float64 {
	column, _ := newRows.Column(name)
	if column == nil {
		return nil
	}
	dates := design.SortedPresent(bailout.Must(column.InStyle(s.design.Learned.Styles[name]).Numbers()))
	return slices.DeleteFunc(dates, func(date float64) bool { return date <= end })
}

// hold gives a column its typical value: within the subject, if there is one, so that the values belong together.
func (s *sweeper) hold(column *table.Column, within subject) Held {
	if within.rows != nil && column.Len() == len(within.isMember) {
		return s.typicalOf(column, within.rows)
	}
	if s.typical[column.Name].Column == nil {
		s.typical[column.Name] = s.typicalOf(column, nil)
	}
	return s.typical[column.Name]
}

// among picks some rows, or with nil keeps all.
func among[T any](values []T, rows []int32) []T {
	if rows == nil {
		return values
	}
	return design.Pick(values, rows)
}

func bare(column *table.Column, text string) Held {
	column.Bare = true
	return Held{column, text}
}

// gridOver spaces points evenly over sorted values, or if stepped, moves each up to one of them.
func gridOver(values []float64, points int, isStepped bool) []float64 {
	grid := make([]float64, points)
	for i := range grid {
		share := float64(i) / float64(points-1)
		grid[i] = values[0]*(1-share) + values[len(values)-1]*share
		if isStepped {
			next, _ := slices.BinarySearch(values, grid[i])
			grid[i] = values[min(next, len(values)-1)]
		}
	}
	return slices.Compact(grid)
}

// typicalOf is the commonest label, or the lower median, which is a value that was seen.
func (s *sweeper) typicalOf(column *table.Column, rows []int32) Held {
	if numbers, err := column.Numbers(); err == nil && s.isNumeric(column) {
		values := design.SortedPresent(among(numbers, rows))
		if len(values) == 0 {
			bailout.Fail(column.Errorf(-1, "it has no value at which to hold it"))
		}
		median := values[(len(values)-1)/2]
		text := fault.Number(median)
		if column.IsDates() {
			text = table.DateText(median)
		} else if median != math.Trunc(median) {
			text = strconv.FormatFloat(median, 'g', 6, 64)
		}
		return bare(column.WithNumbers([]float64{median}), text)
	}
	labels := bailout.Must(column.Labels())
	text := table.Labels{Levels: labels.Levels, Codes: among(labels.Codes, rows)}.Commonest()
	return bare(table.FromLabels(column.Name, []string{text}), text)
}
