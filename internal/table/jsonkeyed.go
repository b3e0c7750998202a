package table

import (
	"cmp"
	"math"
	"strconv"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json/jsontext"
)

// keyedColumn reads {"0": 1.5, "1": 2.5}, which is how pandas writes a column by default.
func (r *jsonReader) keyedColumn(c *Column, cells *jsonCells, spare int) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	keys := xxhash.New()
	for row := 0; r.decoder.PeekKind() != '}'; row++ {
		key, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		_, _ = keys.Write(key) // a hash does not fail
		if err := cmp.Or(r.checkRow(row, spare), r.remember(row)); err != nil {
			return err
		}
		if err := r.cell(cells, row); err != nil {
			return err
		}
	}
	r.rowKeys = cmp.Or(r.rowKeys, keys.Sum64())
	if keys.Sum64() != r.rowKeys {
		c.defect = "its keys are not those of the first column that is an object, so their rows cannot be matched; send lists"
	}
	ofList := c.pointer
	c.pointer = func(int) string { return ofList(wholeColumn) }
	const yearDays = 365.25
	switch dates, farthest := pandasDates(cells); {
	case farthest > 20*yearDays:
		c.cells = dates
	case farthest > yearDays:
		c.defect = `its numbers may be durations, or dates near 1970, in milliseconds; use to_json(date_format="iso") for dates, and dt.days for durations`
	}
	return r.close()
}

// pandasDates reads dates as pandas writes them, in milliseconds since 1970, and gives the most days that one lies from then.
// Only midnights are told from other large numbers, and for those it gives 0.
func pandasDates(cells *jsonCells) (dates *jsonCells, farthest float64) {
	const millisecondsPerDay, mostDays = 1000 * secondsPerDay, 100_000
	const round = 100_000_000 // as 54 billion is, and only one midnight in 125
	dates = new(jsonCells)
	areRound := true
	for row := range cells.length {
		raw := cells.raw(row)
		if raw != "null" {
			milliseconds, err := strconv.ParseInt(raw, 10, 64)
			days := float64(milliseconds / millisecondsPerDay)
			if err != nil || milliseconds%millisecondsPerDay != 0 || math.Abs(days) > mostDays {
				return nil, 0
			}
			raw, farthest = strconv.Quote(DateText(days)), max(farthest, math.Abs(days))
			areRound = areRound && milliseconds%round == 0
		}
		dates.add(row, jsontext.Value(raw))
	}
	if areRound {
		return nil, 0
	}
	return dates, farthest
}
