package design

import (
	"slices"
	"strconv"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// findImputed makes a parameter of each missing value of a continuous outcome that predicts another. They are reported like groups,
// with their rows as labels. Only now does it show whether an outcome with a fixed law tells anything.
func (d *Design) findImputed() {
	for _, v := range d.Model.Outcomes {
		present := d.Data.presentRows(v.Formula, d.Rows(v))
		canBeImputed := (v.IsPredictor || v.IsLagged) && !v.Law.Family().Discrete && !slices.ContainsFunc(v.Law.Tree(), needsOutcome) && !v.Formula.HasLag
		canBeSummed := v.IsPredictor && !v.IsLagged && v.Lead == nil && v.Law.HasStates()
		// The first member of a joint distribution informs its correlations through the others.
		leadsOthers := v.Law.Member != nil && v.Law.Member.Place == 0
		clear(d.usesImputed)
		switch {
		case present != nil && canBeImputed:
			d.impute(v, present)
		case present != nil && canBeSummed:
			d.Summed = append(d.Summed, v)
		case !v.Law.IsRandom() && !d.imputes(v.Law.Inputs()...) && !leadsOthers:
			fail(v.ErrUninformative())
		}
	}
	clear(d.usesImputed)
}

func needsOutcome(l *graph.Law) bool { return l.Inners != nil && l.Form.Wrapper.NeedsOutcome }

func (d *Design) impute(v *graph.Variable, present []int32) {
	d.Imputed = append(d.Imputed, v)
	d.imputedRows[v] = RowsWhere(d.Rows(v), func(row int) bool {
		_, isPresent := slices.BinarySearch(present, int32(row))
		return !isPresent
	})
	for _, row := range d.imputedRows[v] {
		if d.Data.IsInLead(v, int(row)) && (v.Starts == nil || v.StartAt(int(d.StepsOf(v)[row])) == nil) {
			fail(d.Data.ErrorInRow(v.Formula, int(row), "the value is missing in one of the first steps, which have no lags to impute it from; "+
				"drop the rows up to here, or give the step a statement, as in %s[first] ~ …", fault.Clip(v.Name)))
		}
		d.Learned.Labels[v.Name] = append(d.Learned.Labels[v.Name], strconv.Itoa(int(row)+1))
	}
}

// ImputedRows are those in which an outcome's value is a parameter, in order. They are nil if there are none.
func (d *Design) ImputedRows(v *graph.Variable) []int32 { return d.imputedRows[v] }

// IsData reports whether e depends on no parameter, and on no missing value that is imputed or summed out.
func (d *Design) IsData(e *graph.Expr) bool { return !e.IsRandom && !d.imputes(e) }

// imputes reports whether expressions of data use an imputed value.
func (d *Design) imputes(roots ...*graph.Expr) bool {
	if len(d.Imputed) == 0 && len(d.Summed) == 0 {
		return false
	}
	for e := range graph.WalkRows(roots...) {
		v := e.Variable
		if _, isKnown := d.usesImputed[v]; v != nil && !isKnown {
			d.usesImputed[v] = d.imputedRows[v] != nil || slices.Contains(d.Summed, v) || v.Role == graph.Computed && d.imputes(v.Formula)
		}
		if d.usesImputed[v] {
			return true
		}
	}
	return false
}

// filled is an outcome in the scope's rows, with its imputed values in the gaps.
func (s *Scope) filled(v *graph.Variable) *ir.Expr {
	values, gaps := s.data.Values(v.Formula), s.frame.design.imputedRows[v]
	var observed []float64
	index := make([]int32, s.Size) // into the imputed values, which the observed ones follow
	for i := range index {
		row := min(s.Row(i), values.Len-1)
		if gap, isGap := slices.BinarySearch(gaps, int32(row)); isGap {
			index[i] = int32(gap)
			continue
		}
		index[i] = int32(len(gaps) + len(observed))
		observed = append(observed, values.Values[row])
	}
	if observed == nil {
		return s.frame.Whole(v).Gather(index)
	}
	return ir.Concat(s.frame.Whole(v), ir.Column(observed)).Gather(index)
}
