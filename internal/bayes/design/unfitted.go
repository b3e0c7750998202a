package design

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/table"
)

// dropUnfittedLabels takes from each fixed term the labels that occur only in rows that are left out. The fit has not seen those, and
// their effects would be the prior's alone. With steps or several outcomes, a row that is left out may still bear on another.
func (d *Design) dropUnfittedLabels() {
	if len(d.Model.Outcomes) != 1 {
		return
	}
	y := d.Model.Outcomes[0]
	scored := d.scoredRows(y)
	if len(scored) == 0 || graph.HasSteps(y.Inputs()...) {
		return
	}
	for _, axis := range d.Model.Axes {
		if axis.IsFixed() && !axis.HasStates() && !axis.IsList && axis.Labels == nil {
			d.keepLabelsIn(axis, scored, d.Rows(y))
		}
	}
}

// keepLabelsIn keeps those of the scored rows, and any that the text names.
func (d *Design) keepLabelsIn(axis *graph.Axis, scored []int32, rows int) {
	levels := d.Labels(axis.Owner())
	isUsed := map[int32]bool{}
	for _, codes := range d.codes[axis] {
		for row, code := range codes {
			if _, isScored := slices.BinarySearch(scored, int32(row)); isScored || len(codes) != rows {
				isUsed[code] = true
			}
		}
	}
	var kept []string
	places := map[string]int32{}
	for code, label := range levels {
		places[label] = -1
		if isUsed[int32(code)] {
			places[label], kept = int32(len(kept)), append(kept, label)
		}
	}
	if len(kept) == 0 {
		return
	}
	d.learnLabels(axis, kept)
	for key, codes := range d.codes[axis] {
		d.codes[axis][key] = recode(table.Labels{Levels: levels, Codes: codes}, places)
	}
}
