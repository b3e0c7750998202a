package draft

import (
	"encoding/csv"
	"math"
	"slices"
	"strings"
	"time"

	"bayesd/internal/bayes/design"
	"bayesd/internal/table"
)

// writeForecast carries the first date among the predictors on, and holds the others at typical values.
func (d *Draft) writeForecast(predictors []column, horizon *int) error {
	place := slices.IndexFunc(predictors, func(c column) bool { return c.IsDates() && !c.isGroup })
	if place < 0 {
		return nil
	}
	dates := predictors[place].values
	if d.Horizon = horizon; horizon == nil {
		d.Horizon = new(usualHorizon(dates))
	}
	if *d.Horizon == 0 {
		return nil
	}
	typical := make([]string, len(predictors))
	for i, x := range predictors {
		var err error
		if typical[i], err = x.typicalCell(); err != nil {
			return err
		}
	}
	records := [][]string{d.Predictors}
	for _, date := range datesAfter(dates, *d.Horizon) {
		typical[place] = table.DateText(date)
		records = append(records, slices.Clone(typical))
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(records)
	d.Forecast = text.String()
	return err
}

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

// typicalCell is the commonest label or the median, as the column writes it, since new rows are read in the column's style.
func (c column) typicalCell() (string, error) {
	if c.IsDates() {
		return table.DateText(c.values[len(c.values)/2]), nil
	}
	labels, err := c.Labels()
	if err != nil {
		return "", err
	}
	if c.labels != nil || c.isGroup {
		return labels.Commonest(), nil
	}
	numbers, err := c.Numbers()
	if err != nil {
		return "", err
	}
	sorted := design.SortedPresent(numbers)
	return design.LabelAt(labels, slices.Index(numbers, sorted[(len(sorted)-1)/2])), nil
}

// datesAfter go on from two or more sorted dates by their usual step, which may be calendar months or working days.
func datesAfter(dates []float64, count int) (next []float64) {
	const daysInAMonth, leastInAMonth, fortnight = 30.44, 28, 14
	step, _ := usualStep(dates)
	last := dates[len(dates)-1]
	all := func(holds func(time.Time) bool) bool {
		return !slices.ContainsFunc(dates, func(date float64) bool { return !holds(table.Time(date)) })
	}
	end, months := table.Time(last), int(math.Round(step/daysInAMonth))
	after := func(steps int) time.Time { return table.Time(last + float64(steps)*step).Round(time.Second) }
	switch {
	case step < leastInAMonth:
	case all(func(t time.Time) bool { return t.AddDate(0, 0, 1).Day() == 1 }):
		after = func(steps int) time.Time { return end.AddDate(0, 0, 1).AddDate(0, steps*months, -1) }
	case all(func(t time.Time) bool { return t.Day() == end.Day() }):
		after = func(steps int) time.Time { return end.AddDate(0, steps*months, 0) }
	}
	skipsWeekends := step == 1 && last-dates[0] >= fortnight && all(isWorkingDay)
	for steps := 1; len(next) < count; steps++ {
		if date := after(steps); !skipsWeekends || isWorkingDay(date) {
			next = append(next, table.Days(date))
		}
	}
	return next
}

func isWorkingDay(t time.Time) bool {
	return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday
}
