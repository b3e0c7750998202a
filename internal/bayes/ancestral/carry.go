package ancestral

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
)

// carryStream keeps these random numbers apart from those of the chains.
const carryStream = 1 << 40

// Carry is what predictions need beyond the draws.
func Carry(d *design.Design, draws design.Draws, seed uint64) (carry design.Carry, err error) {
	defer bailout.Catch(&err)
	carry = design.Carry{}
	if d.Model.IsSimulation || len(d.Model.Outcomes) == 0 {
		return carry, nil
	}
	carryStates(d, draws, summary.NewRand(seed, carryStream), carry)
	frame := frameOfADraw(d)
	var outputs []*ir.Expr
	var names [][]string
	for _, clock := range d.Model.Clocks {
		for _, lag := range deepestLags(clock) {
			rows, carried := lastRows(d, lag)
			switch inner := lag.Args[0]; {
			case len(rows) == 0:
			case inner.Variable != nil && inner.Variable.Role == graph.Unknown:
				for i, element := range frame.InRows(inner.Variable, rows).ElementsOf(inner.Variable) {
					carry[carried[i]] = carry[design.ElementName(inner.Variable, d.Labels(inner.Variable)[element])]
				}
			case d.IsData(inner):
				carryData(d.Data, inner, rows, carried, carry)
			case !slices.ContainsFunc(d.Readings(inner), func(r design.Reading) bool { return !marginal.IsLone(r.Variable) }):
				outputs = append(outputs, frame.InRows(d.Model.Outcomes[0], rows).Lower(inner))
				names = append(names, carried)
			}
		}
	}
	for _, name := range slices.Concat(names...) {
		bailout.Check(budget.Spend(d.Data.Context(), 8*draws.Count(), "its predictions"))
		carry[name] = make([]float64, draws.Count())
	}
	forEachDraw(d, draws, outputs, func(draw int, output outputAt) {
		for i := range names {
			for j, name := range names[i] {
				carry[name][draw] = output(i, j)
			}
		}
	})
	return carry, nil
}

// carryData keeps an expression of data in some rows, under their names. Of labels it keeps only an outcome's, by their numbers.
func carryData(data *design.Data, e *graph.Expr, rows []int32, names []string, carry design.Carry) {
	values := data.Category(e)
	if values == nil && data.IsNumeric(e) {
		values = data.Values(e)
	}
	if values == nil {
		return
	}
	for i, row := range rows {
		carry[names[i]] = []float64{values.At(int(row))}
	}
}

// deepestLags has one for each name that is lagged.
func deepestLags(clock *graph.Clock) []*graph.Expr {
	lags := slices.Clone(clock.Lags)
	slices.SortStableFunc(lags, func(a, b *graph.Expr) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(b.Steps, a.Steps)) })
	return slices.CompactFunc(lags, func(a, b *graph.Expr) bool { return a.Name == b.Name })
}

// lastRows are those that a forecast's lag can reach, with the names under which they are carried. A forecast may start after the
// last step, or after the last that was observed.
func lastRows(d *design.Design, lag *graph.Expr) (rows []int32, names []string) {
	steps := d.Data.Steps(lag.Clock)
	for _, path := range steps.Paths {
		empty := emptyAtEnd(d, steps, path)
		for back := range min(empty+lag.Steps, len(path)) {
			row := path[len(path)-1-back]
			isReached := back < lag.Steps || back >= empty
			if isReached && d.Exists(lag.Args[0], int(row)) {
				rows = append(rows, row)
				names = append(names, design.Carried(lag, steps.Panel(int(row)), back))
			}
		}
	}
	return rows, names
}

// emptyAtEnd counts a path's last steps in which some outcome is missing.
func emptyAtEnd(d *design.Design, steps *design.Steps, path []int32) (count int) {
	for _, row := range slices.Backward(path) {
		isMissing := func(v *graph.Variable) bool {
			return d.Rows(v) == len(steps.Step) && !d.Data.IsPresent(v.Formula, int(row))
		}
		if !slices.ContainsFunc(d.Model.Outcomes, isMissing) {
			break
		}
		count++
	}
	return count
}
