package handlers

import (
	"fmt"
	"slices"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/fault"
)

// Arms and units are both members: each has rows of counts or of trials. The field is "arms" or "units".

// countedRows is the rows of one member.
type countedRows interface {
	Rows() (conjugate.Rows, error)
}

// tally adds up each member's rows. If they vary more than the model allows, the totals count for less.
func tally[Data any, Rows countedRows](
	field string, members []Data, rowsOf func(Data) Rows,
) ([]conjugate.Tally, []fault.Warning, error) {
	all := make([]conjugate.Rows, len(members))
	for i, member := range members {
		var err error
		all[i], err = rowsOf(member).Rows()
		if err != nil {
			return nil, nil, fault.Under(fmt.Sprintf("/%s/%d", field, i), err)
		}
	}
	tallies, widened := conjugate.Tallies(all, field)
	return tallies, widened, nil
}

// checkExposures refuses to take a missing exposure for 1, which would silently be in another unit than the others.
func checkExposures(field string, members []countData) error {
	if !slices.ContainsFunc(members, func(d countData) bool { return d.Exposures != nil }) {
		return nil
	}
	var missing []int
	for i, member := range members {
		if len(member.Counts) > 0 && member.Exposures == nil {
			missing = append(missing, i)
		}
	}
	if missing == nil {
		return nil
	}
	places := fault.Some(missing, func(i int) string { return fmt.Sprintf("%s[%d]", field, i) })
	return fault.At(fmt.Sprintf("/%s/%d/data/exposures", field, missing[0]),
		"other %s have exposures, but they are missing from %s; give them for all, in the same unit, or for none", field, places)
}
