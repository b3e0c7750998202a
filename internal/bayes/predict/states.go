package predict

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// isByState reports whether the last part of an index is a number that may differ from draw to draw.
func (r row) isByState(index []*graph.Expr) bool {
	last := index[len(index)-1]
	if last.IsRandom || r.rows.wordsOf(last) != nil {
		return true
	}
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	return last.Kind != graph.Row && r.rows.needOf(last).absent == "" && !r.rows.isFromDataAlone(last) && r.rows.data.IsNumeric(last)
}

// byState takes, in each draw, the element that the state in that draw picks.
func (r row) byState(e *graph.Expr) *ir.Expr {
	last, group := len(e.Args)-1, ""
	if last > 0 {
		group = r.labelOf(e, e.Args[:last])
	}
	states, words := r.value(e.Args[last]), r.rows.wordsOf(e.Args[last])
	inState := map[float64]*ir.Expr{}
	picked := make([]float64, r.draws.Count())
	for draw := range picked {
		state := states.At(draw)
		if math.IsNaN(state) {
			picked[draw] = state
			continue
		}
		if inState[state] == nil {
			r.label, r.labelledBy = design.StateLabel(group, state), e.Args
			if words != nil {
				r.label = design.WithinGroup(group, wordAt(words, state))
			}
			inState[state] = r.labelled(e)
		}
		picked[draw] = inState[state].At(draw)
	}
	return ir.Draws(picked)
}

// statesOf are those that a discrete unknown's law allows in this row, in any draw.
func (r row) statesOf(l *graph.Law) design.States {
	d, _ := r.law(l)
	low, high := d.Support()
	lowest, highest := slices.Min(low.Values), slices.Max(high.Values)
	if !(highest >= lowest && highest-lowest < design.MaxStates) {
		fail(l.Errorf("in new row %d, this would have %s possible values, and at most %d can be summed over",
			r.index+1, fault.Number(highest-lowest+1), design.MaxStates))
	}
	return design.States{Lowest: lowest, Count: int(highest-lowest) + 1}
}

// drawAnyState is how a chain starts if it has no statement for that.
func (r row) drawAnyState(l *graph.Law, rng *rand.Rand) *ir.Expr {
	r.asked = nobody // the lags in the law are not needed
	states, drawn := r.statesOf(l), make([]float64, r.draws.Count())
	for i := range drawn {
		drawn[i] = states.At(rng.IntN(states.Count))
	}
	return ir.Draws(drawn)
}

// drawStateGiven draws a discrete unknown given its readings in some rows. The state with the greatest log probability plus a Gumbel
// variate is such a draw.
func (r row) drawStateGiven(v *graph.Variable, rows []int) *ir.Expr {
	for _, reading := range r.rows.measurements[v] {
		if r.rows.measuresAnother(reading, v) || len(r.rows.isChanged) > 0 {
			fail(reading.Law.Errorf("%s tells of %s in its row, which can be worked out only if it tells of nothing else there, and no column is set; "+
				`for the fitted rows, include "states"`, fault.Quote(reading.Name), fault.Quote(v.Name)))
		}
	}
	first := r.at(rows[0]).withLabelOf(r)
	prior, _ := first.law(v.Law)
	states, rng := first.statesOf(v.Law), r.stream(v.Name, rows[0])
	drawn := slices.Repeat([]float64{math.NaN()}, r.draws.Count())
	greatest := slices.Repeat([]float64{math.Inf(-1)}, len(drawn))
	for k := range states.Count {
		state := ir.Number(states.At(k))
		logProbability := prior.LogLikelihood(state)
		for _, index := range rows {
			in := r.at(index)
			in.known[element{v, r.label}] = state
			for _, reading := range r.rows.measurements[v] {
				if value := in.given(reading); value != nil {
					d, _ := in.law(reading.Law)
					logProbability = logProbability.Add(d.LogLikelihood(value))
				}
			}
		}
		for i := range drawn {
			if score := logProbability.At(i) - math.Log(rng.ExpFloat64()); score > greatest[i] {
				drawn[i], greatest[i] = states.At(k), score
			}
		}
	}
	return ir.Draws(drawn)
}
