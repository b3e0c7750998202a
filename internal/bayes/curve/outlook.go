package curve

import (
	"cmp"
	"context"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/table"
)

// Outlook is the predictions of some rows, laid along an axis.
type Outlook struct {
	Along   string
	IsDates bool // whether places are days since 1970
	// IsPath means that a line through the rows has a meaning.
	IsPath bool
	// Labels, if not nil, name the rows of each strip.
	Labels []string
	Strips []Strip
	// Hidden counts the strips that there is no room for.
	Hidden int
}

// Strip is one predicted quantity.
type Strip struct {
	Name      string
	Places    []float64
	Summaries []summary.Summary
	// Rows counts those that were not kept too.
	Rows int
}

// More would not show in a plot.
const mostRowsInAStrip, mostLabelled = 200, 40

// NewOutlook lays predictions along the one predictor that varies, or else by row. Outcomes come before their formulas.
func NewOutlook(ctx context.Context, model *graph.Model, future Future) (*Outlook, error) {
	const bytesPerRow = 32
	if err := budget.Spend(ctx, len(future.Predictions)*bytesPerRow, "its plot"); err != nil {
		return nil, err
	}
	o, rows := &Outlook{}, upTo(len(future.Predictions))
	places := o.place(model, loneVarying(model, future.Rows), len(rows))
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	var outcomes, others []string
	for _, e := range future.Predictions[0] {
		if outcomeOf(model, e) != nil {
			outcomes = append(outcomes, e.Name)
		} else {
			others = append(others, e.Name)
		}
	}
	for _, name := range slices.Concat(outcomes, others) {
		o.add(TitleIn(model, name), name, rows, places, future.Predictions)
	}
	return o, nil
}

// NewPriorSeries lays the simulated outcomes of each panel along their time.
func NewPriorSeries(ctx context.Context, layout *design.Layout, future Future) (*Outlook, error) {
	outcomes, err := SeriesOutcomes(layout.Model)
	if err != nil {
		return nil, err
	}
	rows, err := predict.NewRows(ctx, layout, future.Rows)
	if err != nil {
		return nil, err
	}
	clock := clockOf(outcomes[0])
	timeline, err := rows.Timeline(clock)
	if err != nil {
		return nil, err
	}
	o := &Outlook{Along: timeName(clock), IsPath: true}
	if column, err := future.Rows.Column(o.Along); err == nil {
		o.IsDates = column.IsDates()
	}
	for _, outcome := range outcomes {
		if clockOf(outcome).Key() != clock.Key() {
			o.Hidden++
			continue
		}
		for _, path := range timeline.Paths {
			title := Title(outcome)
			if panel := timeline.Panel(int(path[0])); panel != "" {
				title += "[" + panel + "]"
			}
			steps := make([]int, len(path))
			for i, row := range path {
				steps[i] = int(row)
			}
			o.add(title, outcome.Name, steps, timeline.Times, future.Predictions)
		}
	}
	return o, nil
}

// add makes a strip of the quantity with that name, from rows that are in order.
func (o *Outlook) add(title, name string, rows []int, places []float64, predictions []summary.Table) {
	target := slices.IndexFunc(predictions[0], func(e summary.Entry) bool { return e.Name == name })
	if target < 0 || len(o.Strips) == mostTracks {
		o.Hidden++
		return
	}
	strip := Strip{Name: title, Rows: len(rows)}
	for _, row := range spaced(rows, mostRowsInAStrip) {
		strip.Places = append(strip.Places, places[row])
		strip.Summaries = append(strip.Summaries, predictions[row][target].Summary)
	}
	o.Strips = append(o.Strips, strip)
}

// place settles the axis, and gives each row's place on it. The column may be nil.
func (o *Outlook) place(model *graph.Model, column *table.Column, rows int) []float64 {
	if column != nil {
		numbers, err := column.Numbers()
		isUndrawable := func(x float64) bool { return !special.IsFinite(x) }
		if err == nil && !slices.ContainsFunc(numbers, isUndrawable) && (column.IsDates() || !isGrouping(model, column.Name)) {
			o.Along, o.IsDates, o.IsPath = column.Name, column.IsDates(), true
			return numbers
		}
		if labels, err := column.Labels(); err == nil && rows <= mostLabelled && !slices.Contains(labels.Codes, -1) {
			o.Along, o.Labels = column.Name, design.Pick(labels.Levels, labels.Codes)
		}
	}
	o.Along = cmp.Or(o.Along, "row")
	places := make([]float64, rows)
	for row := range places {
		places[row] = float64(row + 1)
	}
	return places
}

// isGrouping holds for a column that picks among separate effects, so that nothing lies between its values.
func isGrouping(model *graph.Model, name string) (is bool) {
	for _, outcome := range model.With(graph.Outcome) {
		graph.Reach(func(e *graph.Expr) bool {
			if v := e.Variable; v != nil && v.Axis != nil && v.Clock == nil && !isContinuous(v) {
				is = is || slices.Contains(graph.Sources(e.Args...), name)
			}
			return !e.IsStatistic()
		}, inputsOf(outcome.Law)...)
	}
	return is
}

// loneVarying is the only predictor that differs among the rows, or nil.
func loneVarying(model *graph.Model, data *table.Table) (lone *table.Column) {
	var predictors []string
	for _, outcome := range model.With(graph.Outcome) {
		predictors = append(predictors, columnsOf(outcome.Law)...)
		if clock := clockOf(outcome); clock != nil {
			predictors = append(predictors, timeName(clock))
		}
	}
	for _, name := range data.Names() {
		column, err := data.Column(name)
		switch {
		case err != nil || !slices.Contains(predictors, name) || !varies(column):
		case lone != nil:
			return nil
		default:
			lone = column
		}
	}
	return lone
}

func varies(column *table.Column) bool {
	if numbers, err := column.Numbers(); err == nil {
		return len(slices.Compact(design.SortedPresent(numbers))) > 1
	}
	labels, err := column.Labels()
	return err == nil && len(labels.Levels) > 1
}

// outcomeOf is the one that an entry predicts, or nil.
func outcomeOf(model *graph.Model, e summary.Entry) *graph.Variable {
	for _, v := range model.With(graph.Outcome) {
		if v.Name == e.Name || v.Name == e.Variable() {
			return v
		}
	}
	return nil
}
