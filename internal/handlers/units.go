package handlers

import (
	"fmt"
	"slices"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/fault"
)

// unitTotals is the data of the units to be pooled, each brought down to two numbers.
type unitTotals struct {
	first, second []float64
	warnings      []fault.Warning
}

func poolEstimates(units []estimateData) (t unitTotals, _ error) {
	for _, unit := range units {
		t.first, t.second = append(t.first, unit.Estimate), append(t.second, unit.SE)
	}
	return t, nil
}

func poolTrials(units []trialData) (unitTotals, error) {
	return effectiveTotals(units, trialData.batches)
}

func poolCounts(units []countData) (unitTotals, error) {
	if err := checkUnitExposures(units); err != nil {
		return unitTotals{}, err
	}
	return effectiveTotals(units, countData.counts)
}

// checkUnitExposures refuses to take a missing exposure for 1, which would silently be in another unit than the others.
func checkUnitExposures(units []countData) error {
	const mostNamed = 5
	if !slices.ContainsFunc(units, func(d countData) bool { return d.Exposures != nil }) {
		return nil
	}
	var missing []int
	for i, unit := range units {
		if len(unit.Counts) > 0 && unit.Exposures == nil {
			missing = append(missing, i)
		}
	}
	if missing == nil {
		return nil
	}
	var names []string
	for _, i := range missing[:min(len(missing), mostNamed)] {
		names = append(names, fmt.Sprintf("units[%d]", i))
	}
	if len(missing) > mostNamed {
		names = append(names, fmt.Sprint(len(missing)-mostNamed, " more"))
	}
	return fault.At(fmt.Sprintf("/units/%d/data/exposures", missing[0]),
		"other units have exposures, but they are missing from %s; give them for every unit or for none", fault.List(names, "and"))
}

// countedRows is the rows of one unit.
type countedRows interface {
	Totals() (count, size float64, err error)
	Scatter() conjugate.Scatter
}

// effectiveTotals adds up each unit's rows. If they vary more than the model allows, the totals count for less.
func effectiveTotals[Data any, Rows countedRows](units []Data, rowsOf func(Data) Rows) (unitTotals, error) {
	t := unitTotals{first: make([]float64, len(units)), second: make([]float64, len(units))}
	scatters := make([]conjugate.Scatter, len(units))
	for i, unit := range units {
		rows := rowsOf(unit)
		var err error
		if t.first[i], t.second[i], err = rows.Totals(); err != nil {
			return t, fault.Under(fmt.Sprint("/units/", i), err)
		}
		scatters[i] = rows.Scatter()
	}
	effects := conjugate.DesignEffects(scatters)
	for i, effect := range effects {
		t.first[i] /= effect
		t.second[i] /= effect
	}
	t.warnings = conjugate.Widened(effects, "units")
	return t, nil
}
