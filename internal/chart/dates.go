package chart

import (
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"bayesd/internal/table"
)

// dateTicks marks an axis of days since 1970 at round times of the calendar, in UTC.
type dateTicks struct {
	room vg.Length // for the labels, or 0 if that is not known
}

// calendarStep is a number of months, or else a duration.
type calendarStep struct {
	months   int
	duration time.Duration
	layout   string
}

var calendarSteps = func() (steps []calendarStep) {
	add := func(layout string, unit time.Duration, counts ...time.Duration) {
		for _, count := range counts {
			steps = append(steps, calendarStep{duration: count * unit, layout: layout})
		}
	}
	add("15:04:05.000", time.Millisecond, 1, 10, 100, 500)
	add(time.TimeOnly, time.Second, 1, 2, 5, 15, 30)
	add("15:04", time.Minute, 1, 2, 5, 15, 30, 60)
	add("Jan 2 15:04", time.Hour, 2, 3, 6, 12)
	add(time.DateOnly, 24*time.Hour, 1, 2, 7, 14)
	for _, months := range []int{1, 2, 3, 6} {
		steps = append(steps, calendarStep{months: months, layout: "2006-01"})
	}
	for _, years := range []int{1, 2, 5, 10, 20, 50, 100, 200, 500} {
		steps = append(steps, calendarStep{months: 12 * years, layout: "2006"})
	}
	return steps
}()

// Ticks takes the shortest step whose labels fit.
func (d dateTicks) Ticks(lower, upper float64) (ticks []plot.Tick) {
	const usual = 7
	for _, step := range calendarSteps {
		most := usual
		if d.room > 0 {
			most = min(most, max(int(d.room/(textStyle().Width(step.layout)+2*textSize)), 2))
		}
		if ticks = step.ticks(lower, upper, most+1); len(ticks) <= most {
			break
		}
	}
	return ticks
}

// ticks stops once it has so many.
func (s calendarStep) ticks(lower, upper float64, enough int) (ticks []plot.Tick) {
	first := table.Time(lower)
	at := first.Truncate(s.duration)
	if s.months > 0 {
		months := (12*first.Year() + int(first.Month()) - 1) / s.months * s.months
		at = time.Date(0, time.Month(months+1), 1, 0, 0, 0, 0, time.UTC)
	}
	for ; table.Days(at) <= upper && len(ticks) < enough; at = at.AddDate(0, s.months, 0).Add(s.duration) {
		if table.Days(at) >= lower {
			ticks = append(ticks, plot.Tick{Value: table.Days(at), Label: at.Format(s.layout)})
		}
	}
	return ticks
}
