package design

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Steps are the rows of one table in the order of a clock.
type Steps struct {
	// Previous is, for each row, one that is a step earlier in its panel, or −1.
	Previous []int32
	// Step counts from the start of the row's panel. For a new row that lies between the fit's steps, or beyond a gap, it is −1.
	Step []int32
	// Paths have one row for each step: for each panel, or among new rows for each run of steps that has no gap.
	Paths  [][]int32
	panels table.Labels
}

// ClockEnd is what a forecast must know of the fitted steps.
type ClockEnd struct {
	// Step is the least time between two, and 0 if no panel had two.
	Step        float64
	IsFileOrder bool
	Rows        int
	Panels      map[string]Span // by label, which is empty if there are no panels
}

// Span is the times of a panel's first and last steps, and their number.
type Span struct {
	First, Last float64
	Steps       int
}

// Panel is the label of a row's.
func (s *Steps) Panel(row int) string { return LabelAt(s.panels, row) }

// Back is a row that is so many steps before another, or −1.
func (s *Steps) Back(row, steps int) int {
	for ; steps > 0 && row >= 0; steps-- {
		row = int(s.Previous[row])
	}
	return row
}

func (s *Steps) back(steps int) []int32 {
	earlier := make([]int32, len(s.Previous))
	for row := range earlier {
		earlier[row] = int32(s.Back(row, steps))
	}
	return earlier
}

func (s *Steps) lagged(labels table.Labels, steps int) []int32 {
	codes := s.back(steps)
	for row, from := range codes {
		if from >= 0 {
			codes[row] = codeAt(labels, int(from))
		}
	}
	return codes
}

func (d *Design) learnClocks() {
	for _, clock := range d.Model.Clocks {
		if !clock.Time().ByRow {
			fail(clock.Time().Errorf("%s is one value, so cannot put the rows in order", clock.Time()))
		}
		(&measurer{design: d}).common(clock.Index)
		d.Data.Steps(clock)
	}
}

// Steps refuses a gap in the fitted rows. Among new rows one matters only where a lag must cross it.
func (d *Data) Steps(clock *graph.Clock) *Steps {
	if d.stepsOf[clock] != nil {
		return d.stepsOf[clock]
	}
	t := d.timeline(clock.Panel(), clock.Time())
	end := d.learned.Clocks[clock.Key()]
	if d.isFitted {
		end = ClockEnd{Step: t.leastStep(), IsFileOrder: clock.Time().Kind == graph.Row, Rows: len(t.times), Panels: map[string]Span{}}
		d.learned.Clocks[clock.Key()] = end
	}
	s := &Steps{Previous: make([]int32, len(t.times)), Step: make([]int32, len(t.times)), panels: t.panels}
	for _, rows := range t.rowsByPanel {
		span, isSeen := end.Panels[s.Panel(int(rows[0]))]
		for i, row := range rows {
			before := rows[max(i-1, 0)]
			switch gap := t.times[row] - t.times[before]; {
			case i > 0 && gap == 0:
				t.checkRepeat(clock, row, before)
				s.Previous[row], s.Step[row] = s.Previous[before], s.Step[before]
				continue
			case i > 0 && (end.IsFileOrder || t.isOneStep(gap, end.Step)):
				s.Previous[row], s.Step[row] = before, s.Step[before]+1
				if s.Step[before] < 0 {
					s.Step[row] = -1
				}
			case i > 0 && d.isFitted:
				t.failGap(clock, row, before, end.Step)
			default:
				s.Previous[row], s.Step[row] = -1, t.firstStep(row, span, end, i == 0 && (!isSeen || d.startsAfresh))
				s.Paths = append(s.Paths, nil)
			}
			s.Paths[len(s.Paths)-1] = append(s.Paths[len(s.Paths)-1], row)
		}
		if last := rows[len(rows)-1]; d.isFitted {
			end.Panels[s.Panel(int(last))] = Span{t.times[rows[0]], t.times[last], int(s.Step[last]) + 1}
		}
	}
	d.stepsOf[clock] = s
	return s
}

// timeline is rows by panel, and then by time.
type timeline struct {
	data        *Data
	time        *graph.Expr
	times       []float64
	panels      table.Labels
	rowsByPanel [][]int32
}

func (d *Data) timeline(panel []*graph.Expr, time *graph.Expr) timeline {
	const bytesPerRow = 32
	for _, e := range append(slices.Clone(panel), time) {
		d.RequirePresent(e, nil)
	}
	d.RequireFinite(time, nil)
	t := timeline{data: d, time: time, times: d.Values(time).Spread(max(d.Values(time).Len, d.newRows())).Values}
	spend(d.ctx, bytesPerRow*len(t.times), "its data")
	t.panels = table.Labels{Levels: []string{""}, Codes: []int32{0}}
	if len(panel) > 0 {
		t.panels = d.IndexLabels(panel)
	}
	t.rowsByPanel = make([][]int32, len(t.panels.Levels))
	for row := range t.times {
		code := codeAt(t.panels, row)
		t.rowsByPanel[code] = append(t.rowsByPanel[code], int32(row))
	}
	t.rowsByPanel = slices.DeleteFunc(t.rowsByPanel, func(rows []int32) bool { return rows == nil })
	for _, rows := range t.rowsByPanel {
		slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(t.times[a], t.times[b]) })
	}
	return t
}

// newRows is their number, for which a bare value stands, and 0 for the fitted data.
func (d *Data) newRows() int {
	if d.isFitted {
		return 0
	}
	return d.rows.rows
}

func (t timeline) leastStep() (least float64) {
	for _, rows := range t.rowsByPanel {
		for i := 1; i < len(rows); i++ {
			if gap := t.times[rows[i]] - t.times[rows[i-1]]; gap > 0 && (least == 0 || gap < least) {
				least = gap
			}
		}
	}
	return least
}

// tolerance is the share of a step by which a time may be off. It allows for rounding, as in 2020.083, and among dates for months of
// 28 to 31 days and days of 23 to 25 hours.
func (t timeline) tolerance() float64 {
	if t.data.isDate(t.time) {
		return 0.12
	}
	return 0.03
}

func (t timeline) isOneStep(gap, step float64) bool { return math.Abs(gap-step) <= t.tolerance()*step }

// firstStep is the step of a row that follows no other.
func (t timeline) firstStep(row int32, fitted Span, end ClockEnd, startsAfresh bool) int32 {
	time := t.times[row]
	switch {
	case startsAfresh:
		return 0
	case end.IsFileOrder || t.isOneStep(time-fitted.Last, end.Step) && time > fitted.Last:
		return int32(fitted.Steps)
	case time == fitted.First:
		return 0
	case time < fitted.First || time > fitted.Last:
		return -1
	}
	step := float64(fitted.Steps-1) * (time - fitted.First) / (fitted.Last - fitted.First)
	if math.Abs(step-math.Round(step)) > t.tolerance() {
		return -1
	}
	return int32(math.Round(step))
}

func (t timeline) text(row int32) string {
	if t.data.isDate(t.time) {
		return table.DateText(t.times[row])
	}
	return fault.Number(t.times[row])
}

func (t timeline) within(row int32) string {
	if label := LabelAt(t.panels, int(row)); label != "" {
		return " within " + fault.Quote(label)
	}
	return ""
}

func (t timeline) checkRepeat(clock *graph.Clock, row, before int32) {
	if clock.NeedsOwnRows {
		fail(t.data.ErrorInRow(t.time, int(row), "%s comes twice%s, here and in row %d, so a lag could mean either; keep one row for each step, "+
			"or for several series write x[series, %s - 1]", t.text(row), t.within(row), before+1, t.time))
	}
}

func (t timeline) failGap(clock *graph.Clock, row, before int32, step float64) {
	fail(t.data.ErrorInRow(t.time, int(row), "%s comes %s after %s%s, where the step of %s is %s; add a row with an empty outcome for each step "+
		"that is missing, or if the rows are meant as even steps, index by a name that is no column",
		t.text(row), fault.Number(t.times[row]-t.times[before]), t.text(before), t.within(row), clock.Time(), fault.Number(step)))
}

// Exists reports whether an expression has a value in a row: whether its lags reach no further back than the first step, and the data
// that it uses are there.
func (d *Design) Exists(e *graph.Expr, row int) bool {
	switch v := e.Variable; {
	case d.IsData(e):
		return d.Data.IsPresent(e, row)
	case e.Kind == graph.Lag:
		earlier := d.Data.Steps(e.Clock).Back(row, e.Steps)
		return earlier >= 0 && d.Exists(e.Args[0], earlier)
	case v != nil && v.ByRow && v.Law == nil && v.Starts == nil:
		return d.Exists(v.Formula, row)
	}
	d.Data.CheckContext()
	return !slices.ContainsFunc(e.Args, func(arg *graph.Expr) bool { return arg.ByRow && !d.Exists(arg, row) })
}
