package assess

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/fault"
)

// heldOut is what is left out at one time: a row of all the outcomes that have the same rows, or a group of rows that share a
// discrete unknown.
type heldOut struct {
	outcomes []design.Observed
	row      int // the first
	// count is its weight. One of that many like it is left out.
	count float64
	// summed are the log likelihoods, by draw, of the outcomes that read discrete unknowns. Those of the others are found by row.
	summed [][]float64
	others []cell
}

// cell is an outcome in a row.
type cell struct {
	outcome *design.Observed
	row     int
}

// together sorts the outcomes into those that are left out at one time.
func together(outcomes []design.Observed) (sets [][]design.Observed) {
	for _, o := range outcomes {
		i := slices.IndexFunc(sets, func(set []design.Observed) bool {
			return len(set[0].Values) == len(o.Values) && slices.Equal(set[0].Weights, o.Weights)
		})
		if i < 0 {
			i, sets = len(sets), append(sets, nil)
		}
		sets[i] = append(sets[i], o)
	}
	return sets
}

// unitsToHoldOut also gives the unknown whose groups they are, which is nil if they are all rows.
func unitsToHoldOut(fit *predict.InSample, outcomes []design.Observed) (units []heldOut, groups *graph.Variable, err error) {
	summed, err := fit.SumRows(outcomes)
	if err != nil {
		return nil, nil, err
	}
	for _, set := range together(outcomes) {
		own := slices.DeleteFunc(slices.Clone(summed), func(s ancestral.SummedRows) bool {
			return !slices.ContainsFunc(set, func(o design.Observed) bool { return slices.Contains(s.Outcomes, o.Variable) })
		})
		coarsest, err := coarsestOf(own, len(set[0].Values))
		if err != nil {
			return nil, nil, err
		}
		if coarsest != nil {
			groups = coarsest.Of
		}
		units = append(units, unitsOf(set, own, coarsest)...)
	}
	return units, groups, nil
}

// coarsestOf is the sum whose units hold those of all the others, or nil if all are single rows.
func coarsestOf(summed []ancestral.SummedRows, rows int) (*ancestral.SummedRows, error) {
	if len(summed) == 0 {
		return nil, nil
	}
	coarsest := slices.MinFunc(summed, func(a, b ancestral.SummedRows) int { return cmp.Compare(len(a.LogLikelihood), len(b.LogLikelihood)) })
	for _, s := range summed {
		if len(s.UnitOf) != rows || design.Nesting(s.UnitOf, coarsest.UnitOf, len(s.LogLikelihood)) == nil {
			return nil, fault.At("/model", "%s ties together rows of different groups or lengths, so none can be left out by itself; "+
				"judge the model by its checks, or by predictions of rows that you hold back", fault.Quote(s.Of.Name))
		}
	}
	if len(coarsest.LogLikelihood) == rows {
		return nil, nil
	}
	return &coarsest, nil
}

// unitsOf has those that hold some observation, in the order of their first rows.
func unitsOf(set []design.Observed, summed []ancestral.SummedRows, groups *ancestral.SummedRows) (units []heldOut) {
	placeOf := map[int32]int{} // of each group
	isTaken := make([]map[int32]bool, len(summed))
	for k := range isTaken {
		isTaken[k] = map[int32]bool{}
	}
	for row := range set[0].Values {
		count := 1.0
		if set[0].Weights != nil {
			count = set[0].Weights[row]
		}
		if count == 0 || !slices.ContainsFunc(set, func(o design.Observed) bool { return !math.IsNaN(o.Values[row]) }) {
			continue
		}
		place, isBegun := len(units), false
		if groups != nil {
			if _, isBegun = placeOf[groups.UnitOf[row]]; !isBegun {
				placeOf[groups.UnitOf[row]] = place
			}
			place = placeOf[groups.UnitOf[row]]
		}
		if !isBegun {
			units = append(units, heldOut{outcomes: set, row: row, count: count})
		}
		unit := &units[place]
		for k, s := range summed {
			if element := s.UnitOf[row]; !isTaken[k][element] {
				isTaken[k][element] = true
				unit.summed = append(unit.summed, s.LogLikelihood[element])
			}
		}
		for i, o := range set {
			isSummed := slices.ContainsFunc(summed, func(s ancestral.SummedRows) bool { return slices.Contains(s.Outcomes, o.Variable) })
			if !isSummed && !math.IsNaN(o.Values[row]) {
				unit.others = append(unit.others, cell{&set[i], row})
			}
		}
	}
	return units
}

func (h heldOut) logLikelihood(fit *predict.InSample) ([]float64, error) {
	sum := make([]float64, fit.Draws())
	for _, logLikelihood := range h.summed {
		vector.AddScaled(sum, 1, logLikelihood)
	}
	for _, c := range h.others {
		logLikelihood, err := fit.LogLikelihood(*c.outcome, c.row)
		if err != nil {
			return nil, err
		}
		vector.AddScaled(sum, 1, logLikelihood)
	}
	return sum, nil
}

// Question is what a cross-validation asks of a model. Answers to different ones cannot be set side by side.
type Question struct {
	// Groups is the index of the groups that are left out whole. It is empty if rows are.
	Groups string
	// UsesPast means that a row is predicted from the rows before it, and UsesFuture that the rows after it tell of it too.
	UsesPast, UsesFuture bool
}

func questionOf(model *graph.Model, outcomes []design.Observed, groups *graph.Variable) (q Question) {
	if groups != nil {
		q.Groups = graph.IndexKey(groups.DefiningIndex())
	}
	for _, o := range outcomes {
		for _, v := range model.Variables {
			isLagged := v.IsLagged && graph.HasSteps(o.Variable.Inputs()...)
			if (v.IsChain() || isLagged) && graph.Uses(v, o.Variable.Inputs()...) {
				q.UsesPast = true
				q.UsesFuture = q.UsesFuture || v.Role == graph.Parameter
			}
		}
		if lagsOwnParameter(o.Variable) {
			q.UsesPast, q.UsesFuture = true, true
		}
	}
	return q
}

// lagsOwnParameter reports whether an outcome depends on a parameter that belongs to an earlier step. That makes a hidden level by
// another name, as level[t] = level[t-1] + drift * shock[t] is.
func lagsOwnParameter(outcome *graph.Variable) (found bool) {
	var lags []*graph.Expr
	graph.Reach(func(e *graph.Expr) bool {
		if e.Kind == graph.Lag {
			lags = append(lags, e)
		}
		return true
	}, outcome.Inputs()...)
	graph.Reach(func(e *graph.Expr) bool {
		v := e.Variable
		found = found || v != nil && v.Role == graph.Parameter && (v.IsOfSteps || v.IsPerRow())
		return !found
	}, lags...)
	return found
}

// String says what was left out.
func (q Question) String() string {
	switch {
	case q.Groups != "":
		return "each group of " + q.Groups + " in turn, whole, since its rows share a discrete unknown"
	case q.UsesFuture:
		return "each row in turn, while the rows before and after it still inform its hidden level; this judges filling a gap, not forecasting"
	case q.UsesPast:
		return "each step in turn, predicted from the steps before it; the later steps still inform the parameters"
	}
	return "each row in turn"
}
