package curve

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/predict"
	"bayesd/internal/table"
)

// A curve is drawn through the dots of every group, so it must not pass for all of them while it is of one.

// unseenLabel has a control character, as no group is likely to.
const unseenLabel = "\x00new"

// mostTried bounds the held columns for each of which the model is evaluated.
const mostTried = 100

// releaseGroups gives a new label to each held column whose effects are pooled, so that the curve is of their population.
func (t *Tracer) releaseGroups(ctx context.Context, c *Curve) {
	if c.Subject != nil {
		return
	}
	tried := 0
	c.Held = slices.DeleteFunc(c.Held, func(held Held) bool {
		if tried++; tried > mostTried || !isGrouping(t.model, held.Name) {
			return false
		}
		rows := c.Rows.With(bare(table.FromLabels(held.Name, []string{unseenLabel}), "").Column)
		if _, err := t.meanAt(ctx, c, rows); err != nil { // the model has no effect for a new label
			return false
		}
		c.Rows, c.Pooled = rows, append(c.Pooled, held.Name)
		return true
	})
}

// meanAt is the outcome's mean in the middle of a sweep, in one draw.
func (t *Tracer) meanAt(ctx context.Context, c *Curve, sweep *table.Table) (float64, error) {
	rows, err := predict.NewRows(ctx, t.design.WithFixedGroups(), sweep)
	if err != nil {
		return math.NaN(), err
	}
	means, err := rows.Predictor(t.draws.Thinned(1), t.carry, 0).Means(c.Outcome, len(c.Grid)/2)
	if err != nil {
		return math.NaN(), err
	}
	return means[0], nil
}

// ofOtherLabels marks the rows that have another label than one at which the curve is held.
func (t *Tracer) ofOtherLabels(c *Curve) []bool {
	isOther := make([]bool, len(c.Observed))
	for _, held := range c.Held {
		column, _ := t.data.Column(held.Name) // the sweep has read it
		if t.isNumeric(column) && !isGrouping(t.model, held.Name) {
			continue
		}
		labels, err := column.Labels()
		own := slices.Index(labels.Levels, held.Text)
		if err != nil || own < 0 || len(labels.Codes) != len(isOther) {
			continue
		}
		for row, code := range labels.Codes {
			isOther[row] = isOther[row] || int(code) != own
		}
	}
	return isOther
}
