package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"bayesd/internal/bayes/design"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// mostAwaited bounds the rows of the data that a forecast repeats.
const mostAwaited = 1000

// writeForecast carries the first date among the predictors on from the last outcome. Rows that await their outcome come first,
// with their own values. Past those, the other predictors are held at typical values.
func (d *Draft) writeForecast(y column, predictors []column, horizon *int) error {
	place := slices.IndexFunc(predictors, func(c column) bool { return c.IsDates() && !c.isGroup })
	if place < 0 {
		if horizon != nil && *horizon > 0 {
			return fault.At("/horizon", "a forecast needs a column of dates among the predictors")
		}
		return nil
	}
	when := predictors[place]
	awaited := rowsAwaited(y, when)
	steps := slices.Compact(design.Pick(when.numbers, awaited))
	switch {
	case horizon != nil:
		d.Horizon = horizon
	case len(awaited) > 0:
		d.Horizon = new(len(steps))
	default:
		d.Horizon = new(usualHorizon(when.values))
	}
	if *d.Horizon == 0 {
		return nil
	}
	if *d.Horizon < len(steps) {
		awaited = slices.DeleteFunc(awaited, func(row int32) bool { return when.numbers[row] >= steps[*d.Horizon] })
	}
	if len(awaited) > mostAwaited {
		d.Horizon = new(0)
		d.Warnings = append(d.Warnings, fault.Warn("no_forecast",
			"%d rows await their outcome, and a forecast repeats up to %d; ask for fewer steps, or give them as new rows", len(awaited), mostAwaited))
		return nil
	}
	return d.writeRows(predictors, awaited, place, datesAfter(when.values, *d.Horizon-len(steps)))
}

// writeRows repeats some rows of the data, and adds one for each further date of the predictor at that place.
func (d *Draft) writeRows(predictors []column, rows []int32, place int, dates []float64) (err error) {
	typical := make([]string, len(predictors))
	for i := range predictors {
		x := &predictors[i]
		if x.written, err = x.Labels(); err != nil {
			return err
		}
		typical[i] = x.typicalCell()
	}
	lines := []string{csvLine(d.Predictors)}
	for _, row := range rows {
		cells := make([]string, len(predictors))
		for i, x := range predictors {
			cells[i] = cmp.Or(x.cell(int(row)), typical[i])
		}
		lines = append(lines, csvLine(cells))
	}
	for _, date := range dates {
		typical[place] = table.DateText(date)
		lines = append(lines, csvLine(typical))
	}
	d.Forecast = strings.Join(lines, "")
	return nil
}

// rowsAwaited are those dated after the last outcome, in order of date.
func rowsAwaited(y, when column) []int32 {
	last := when.values[0]
	for row, date := range when.numbers {
		if date > last && y.has(row) {
			last = date
		}
	}
	rows := design.RowsWhere(when.Len(), func(row int) bool { return when.numbers[row] > last })
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(when.numbers[a], when.numbers[b]) })
	return rows
}

var plainCell = regexp.MustCompile(`^[\pL\pN_ .:%+-]*$`)

// csvLine quotes more than encoding/csv would, since a reader that guesses the format could take ; for the separator, or { for JSON.
func csvLine(cells []string) string {
	written := slices.Clone(cells)
	for i, cell := range cells {
		if !plainCell.MatchString(cell) {
			written[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	return strings.Join(written, ",") + "\n"
}
