package curve

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Series is outcomes against time.
type Series struct {
	Tracks []Track
	// Hidden counts the tracks that there is no room for.
	Hidden int
	// Unplaced counts the new rows that do not come after a fitted series.
	Unplaced int
}

// Track is one outcome in one panel.
type Track struct {
	Outcome *graph.Variable
	Panel   string // empty if there are no panels
	Time    string
	IsDates bool // whether times are days since 1970
	// IsSmoothed means that a hidden level or state has seen all the data. Otherwise each step has seen only its past.
	IsSmoothed bool
	// SharesSteps means that some step has several rows, of which the bands describe the first.
	SharesSteps bool
	// Of all the Steps, the last Spanned are in view, and Drawn of those are kept.
	Steps, Spanned, Drawn int

	// End is the time of the last fitted step.
	End float64

	Data []Dot
	// Times are those of the bands.
	Times []float64
	Bands
	// Ahead are the times of the Forecast, which is of new values.
	Ahead    []float64
	Forecast []summary.Summary
}

// Dot is an observation.
type Dot struct {
	X, Y    float64
	IsBound bool
	// IsOfOtherLabel means that the line beside it is held at a label that its row does not have.
	IsOfOtherLabel bool
}

// Future is new rows with their predictions.
type Future struct {
	Rows        *table.Table
	Predictions []summary.Table
}

// More would not show in a plot.
const (
	mostTracks        = 6
	mostStepsInATrack = 500
	mostSteps         = 1200
)

// SeriesOutcomes are those that have a series. It refuses a model with none.
func SeriesOutcomes(model *graph.Model) ([]*graph.Variable, error) {
	ordered := slices.DeleteFunc(model.With(graph.Outcome), func(v *graph.Variable) bool { return clockOf(v) == nil })
	if len(ordered) == 0 {
		return nil, fault.At("/plot", "a series needs an outcome that depends on a lag, a recursion or a hidden level or state; "+
			"for any other, name the column of times as the predictor of a curve")
	}
	first := ordered[0]
	if ordered = slices.DeleteFunc(ordered, isUnordered); len(ordered) == 0 {
		return nil, fault.At("/plot", "the categories of %s have no order, so it has no series", fault.Quote(first.Name))
	}
	return ordered, nil
}

// NewSeries follows the first few outcomes and panels through their fitted steps, and on into the future if that has rows.
func NewSeries(ctx context.Context, fit *predict.InSample, future Future, options summary.Options) (_ *Series, err error) {
	defer bailout.Catch(&err)
	d, s := fit.Design(), &Series{}
	outcomes, err := SeriesOutcomes(d.Model)
	if err != nil {
		return nil, err
	}
	options = summary.Options{Level: options.Level}
	if err := options.ReserveForDraws(ctx, 2*mostSteps, fit.Draws(), d.Model.Size()*combinations(d)); err != nil {
		return nil, err
	}
	outcomes, s.Hidden = outcomes[:min(len(outcomes), mostTracks)], max(len(outcomes)-mostTracks, 0)
	for _, outcome := range outcomes {
		t, err := newTracker(ctx, fit, outcome, future, options)
		if err != nil {
			return nil, err
		}
		shown := t.past.Paths[:min(len(t.past.Paths), mostTracks/len(outcomes))]
		s.Hidden += len(t.past.Paths) - len(shown)
		s.Unplaced = max(s.Unplaced, t.unplaced())
		for _, path := range shown {
			track, err := t.track(ctx, path, min(mostStepsInATrack, mostSteps/(len(shown)*len(outcomes))))
			if err != nil {
				return nil, err
			}
			s.Tracks = append(s.Tracks, track)
		}
	}
	return s, nil
}

// tracker makes the tracks of one outcome.
type tracker struct {
	bander
	clock       *graph.Clock
	observed    design.Observed
	past, ahead predict.Timeline
	predictions []summary.Table
}

func newTracker(ctx context.Context, fit *predict.InSample, outcome *graph.Variable, future Future, options summary.Options) (_ *tracker, err error) {
	t := &tracker{
		bander:      bander{fit.Design(), outcome, fit.Predictor(), options, 1},
		clock:       clockOf(outcome),
		observed:    observationsOf(outcome, fit.Outcomes),
		ahead:       predict.Timeline{Steps: &design.Steps{}},
		predictions: future.Predictions,
	}
	if t.past, err = fit.Timeline(t.clock); err != nil {
		return nil, err
	}
	if len(t.past.Times) != len(t.observed.Values) {
		return nil, fault.At("/plot", "%s and the outcome %s have different rows", t.clock.Time(), fault.Quote(outcome.Name))
	}
	if future.Rows == nil {
		return t, nil
	}
	rows, err := predict.NewRows(ctx, t.design.Layout, future.Rows)
	if err != nil {
		return nil, err
	}
	t.ahead, err = rows.Timeline(t.clock)
	return t, err
}

func timeName(clock *graph.Clock) string {
	if clock.Time().Kind == graph.Row {
		return "step"
	}
	return clock.Time().Text()
}

// track keeps at most so many of a panel's fitted steps, and as many of its new ones.
func (t *tracker) track(ctx context.Context, path []int32, most int) (_ Track, err error) {
	const pastPerStepAhead = 30 // beside a longer past, a forecast would be a sliver
	time := t.clock.Time()
	track := Track{
		Outcome:    t.outcome,
		Panel:      t.past.Panel(int(path[0])),
		Time:       timeName(t.clock),
		IsDates:    time.Kind == graph.Column && t.design.Data.Column(time.Name).IsDates(),
		IsSmoothed: variablesOf(t.outcome, (*graph.Variable).IsChain) != nil,
		Steps:      len(path),
		End:        t.past.Times[path[len(path)-1]],
	}
	if ahead := t.rowsAhead(track.Panel); len(ahead) > 0 {
		path = path[max(len(path)-max(most, pastPerStepAhead*len(ahead)), 0):]
		t.addForecast(&track, spaced(ahead, most))
	}
	kept := spaced(path, most)
	track.Spanned, track.Drawn = len(path), len(kept)
	t.addData(&track, kept)
	var rows []int
	for _, row := range kept {
		if t.isFitted(int(row)) {
			rows = append(rows, int(row))
			track.Times = append(track.Times, t.past.Times[row])
		}
	}
	track.Bands, err = t.at(ctx, rows)
	return track, err
}

// isFitted holds for a row that is scored, and for one with no outcome that still has all that predicts it.
func (t *tracker) isFitted(row int) bool {
	if !math.IsNaN(t.observed.Values[row]) {
		return true
	}
	lacks := func(e *graph.Expr) bool { return e.ByRow && !t.design.Exists(e, row) }
	return !t.isConditioned(row) && !slices.ContainsFunc(t.outcome.Inputs(), lacks)
}

func (t *tracker) isConditioned(row int) bool {
	_, is := slices.BinarySearch(t.observed.Unscored, int32(row))
	return is
}

// addData gives a track every row of the steps that it keeps.
func (t *tracker) addData(track *Track, kept []int32) {
	isKept := make([]bool, track.Steps)
	for _, row := range kept {
		isKept[t.past.Step[row]] = true
	}
	rows := 0
	for row, y := range t.observed.Values {
		if t.past.Panel(row) != track.Panel || !isKept[t.past.Step[row]] {
			continue
		}
		rows++
		if data := t.design.Data; t.isConditioned(row) && data.IsNumeric(t.outcome.Formula) {
			y = data.Values(t.outcome.Formula).At(row)
		}
		if !math.IsNaN(y) {
			track.Data = append(track.Data, Dot{X: t.past.Times[row], Y: y, IsBound: t.observed.IsBound(row)})
		}
	}
	track.SharesSteps = rows > len(kept)
}

// isAhead holds for a new row that comes after the last fitted step of its panel.
func (t *tracker) isAhead(row int) bool {
	end := t.design.Learned.Clocks[t.clock.Key()]
	span, isFitted := end.Panels[t.ahead.Panel(row)]
	return isFitted && (end.IsFileOrder || t.ahead.Times[row] > span.Last)
}

func (t *tracker) unplaced() (count int) {
	for row := range t.ahead.Times {
		if !t.isAhead(row) {
			count++
		}
	}
	return count
}

// rowsAhead has a new row for each of a panel's steps to come, in order.
func (t *tracker) rowsAhead(panel string) []int32 {
	return slices.DeleteFunc(slices.Concat(t.ahead.Paths...), func(row int32) bool {
		return t.ahead.Panel(int(row)) != panel || !t.isAhead(int(row))
	})
}

func (t *tracker) addForecast(track *Track, rows []int32) {
	for _, row := range rows {
		entries := t.predictions[row]
		if i := slices.IndexFunc(entries, func(e summary.Entry) bool { return e.Name == t.outcome.Name }); i >= 0 {
			track.Ahead = append(track.Ahead, t.ahead.Times[row])
			track.Forecast = append(track.Forecast, entries[i].Summary)
		}
	}
}
