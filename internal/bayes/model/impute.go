package model

import (
	"slices"
	"strconv"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// markPredictors finds the outcomes that another outcome's distribution uses.
func (r *resolver) markPredictors() {
	var inputs []*expr
	for _, v := range r.outcomes {
		inputs = append(inputs, v.law.inputs()...)
	}
	reach(func(e *expr) bool {
		if e.kind == kindVariable && e.variable.Role == Outcome {
			e.variable.isPredictor = true
			return false
		}
		return !e.isStatistic()
	}, inputs...)
}

// findImputed makes a parameter of each missing value of a continuous outcome that predicts another. They are
// reported like groups, with their rows as labels.
func (b *Bound) findImputed() {
	for _, v := range b.predictedInOrder {
		if v.Role != Outcome {
			continue
		}
		rows := max(b.extents[v].rows, 1)
		if present := b.data.presentRows(v.formula, rows); present != nil && v.isPredictor && !v.law.form.Family.Discrete && !v.law.isCensored() {
			b.imputed[v] = rowsWhere(rows, func(row int) bool { _, is := slices.BinarySearch(present, int32(row)); return !is })
			for _, row := range b.imputed[v] {
				b.Memory.Labels[v.Name] = append(b.Memory.Labels[v.Name], strconv.Itoa(int(row)+1))
			}
			b.imputedInOrder = append(b.imputedInOrder, v)
		} else if !v.law.isRandom() && !b.imputes(v.law.inputs()...) && !v.leadsMultiNormal() {
			failUninformative(v)
		}
	}
}

// leadsMultiNormal holds for the first of several outcomes, which informs their correlations through the others.
func (v *Variable) leadsMultiNormal() bool {
	return v.law.form.Name == "MultiNormal" && !v.law.isImplied
}

func failUninformative(v *Variable) {
	fail(v.statements.law.Left.Position().Errorf("%s is in the data, so this statement would inform no parameter; if %s is meant as a parameter, rename it or the column",
		fault.Quote(v.Name), fault.Clip(v.Name)))
}

// imputes reports whether expressions of data use an imputed value.
func (b *Bound) imputes(roots ...*expr) (found bool) {
	if len(b.imputed) == 0 {
		return false
	}
	walkRows(func(e *expr) {
		v := e.variable
		if _, known := b.imputesIn[v]; e.kind == kindVariable && !known {
			b.imputesIn[v] = b.imputed[v] != nil || v.Role == Computed && b.imputes(v.formula)
		}
		found = found || b.imputesIn[v]
	}, roots...)
	return found
}

// lowerImputed is an expression of data in which some values are parameters.
func (s *scope) lowerImputed(e *expr) *ir.Expr {
	switch {
	case e.kind == kindVariable && s.imputed[e.variable] != nil:
		return s.filled(e.variable)
	case e.kind == kindVariable:
		return s.variable(e)
	case e.isCall("ifelse") && !s.imputes(e.args[0]):
		return s.choose(e)
	case e.isCall("ifelse") || operators[e.function.name] != nil && e.function.onData:
		s.data.requirePresent(e) // a condition has no gradient
	}
	args := make([]*ir.Expr, len(e.args))
	for i, arg := range e.args {
		args[i] = s.lower(arg)
	}
	return s.data.apply(e, args)
}

// filled is an outcome in the scope's rows, with its imputed values in the gaps.
func (s *scope) filled(v *Variable) *ir.Expr {
	values, gaps := s.data.values(v.formula), s.imputed[v]
	var observed []float64
	index := make([]int32, s.size)
	for i := range index {
		row := min(rowAt(s.picked, i), values.Len-1)
		gap, isGap := slices.BinarySearch(gaps, int32(row))
		if index[i] = int32(gap); !isGap {
			index[i], observed = int32(len(gaps)+len(observed)), append(observed, values.Values[row])
		}
	}
	if observed == nil {
		return s.wholes[v].Gather(index)
	}
	return ir.Concat(s.wholes[v], ir.Column(observed)).Gather(index)
}
