package draft

import (
	"math"
	"slices"
	"time"

	"bayesd/internal/table"
)

// usualStep is the median gap between two or more sorted dates, and the share of the gaps that are about that.
func usualStep(dates []float64) (step, share float64) {
	const tolerance = 0.12 // for months of 28 to 31 days
	gaps := make([]float64, len(dates)-1)
	for i := range gaps {
		gaps[i] = dates[i+1] - dates[i]
	}
	slices.Sort(gaps)
	step = gaps[(len(gaps)-1)/2]
	regular := slices.DeleteFunc(gaps, func(gap float64) bool { return math.Abs(gap-step) > tolerance*step })
	return step, float64(len(regular)) / float64(len(dates)-1)
}

// usualHorizon is 0 for the times of events, which have no next step.
func usualHorizon(dates []float64) int {
	const most, pastPerStepAhead, leastRegular = 12, 4, 0.6
	if _, share := usualStep(dates); share < leastRegular {
		return 0
	}
	return min(most, max(1, len(dates)/pastPerStepAhead))
}

// datesAfter go on from two or more sorted dates by their usual step, which may be calendar months or working days.
func datesAfter(dates []float64, count int) (next []float64) {
	const daysInAMonth, leastInAMonth, mostInAMonth, fortnight = 30.44, 28, 31, 14
	step, _ := usualStep(dates)
	last := dates[len(dates)-1]
	all := func(holds func(time.Time) bool) bool {
		return !slices.ContainsFunc(dates, func(date float64) bool { return !holds(table.Time(date)) })
	}
	after := func(steps int) time.Time { return table.Time(last + float64(steps)*step).Round(time.Second) }
	months := int(math.Round(step / daysInAMonth))
	for day := mostInAMonth; day > 0 && step >= leastInAMonth; day-- {
		if all(func(t time.Time) bool { return t.Equal(dayOfMonth(t, 0, day)) }) {
			after = func(steps int) time.Time { return dayOfMonth(table.Time(last), steps*months, day) }
			break
		}
	}
	skipsWeekends := step == 1 && last-dates[0] >= fortnight && all(isWorkingDay)
	for steps := 1; len(next) < count; steps++ {
		if date := after(steps); !skipsWeekends || isWorkingDay(date) {
			next = append(next, table.Days(date))
		}
	}
	return next
}

// dayOfMonth is that day in the month so many after t's, or the last day of a month that is too short.
func dayOfMonth(t time.Time, months, day int) time.Time {
	first := t.AddDate(0, months, 1-t.Day())
	return first.AddDate(0, 0, min(day, first.AddDate(0, 1, -1).Day())-1)
}

func isWorkingDay(t time.Time) bool {
	return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday
}
