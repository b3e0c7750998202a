package predict

import (
	"math"
	"slices"
	"strconv"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// A lag is what it lags, in an earlier row or in the fit's carry. Random numbers depend only on what is drawn and where, so a later
// row sees the very draws that the earlier one reports. What feeds on its own past is kept, so that each step is worked out once.

// Lag is NaN where there is no such step.
func (r row) Lag(e *graph.Expr) *ir.Expr {
	earlier, carried := r.earlier(e)
	switch {
	case earlier >= 0:
		return r.at(earlier).value(e.Args[0])
	case carried != nil:
		return ir.Draws(carried)
	}
	r.noteNoPast()
	return ir.Number(math.NaN())
}

func (r row) earlier(lag *graph.Expr) (index int, carried []float64) {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	index, name := r.rows.data.Earlier(lag, r.index)
	return index, r.carry[name]
}

func (r row) steps(clock *graph.Clock) *design.Steps {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	return r.rows.data.Steps(clock)
}

func (r row) isFittedStep(clock *graph.Clock) bool {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	return r.rows.data.IsFittedStep(clock, r.index)
}

// respeltStep refuses a fitted step of a hidden level or chain under another label, which would lose what the fit knows of it.
func (r row) respeltStep(v *graph.Variable) error {
	return r.rows.data.ErrorInRow(v.Clock.Time(), r.index, "%s is a step that was fitted, but written another way; write it as in the labels of %s: %s",
		fault.Quote(r.label), fault.Quote(v.Name), fault.Some(r.rows.layout.Labels(v), fault.Quote))
}

func (r row) noteNoPast() {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	r.rows.hasNoPast[r.asked] = true
}

// start is the statement that a variable has for this row's step alone, or nil.
func (r row) start(v *graph.Variable) *graph.Start {
	if v.Starts == nil {
		return nil
	}
	return v.StartAt(int(r.steps(v.Clock).Step[r.index]))
}

// lawOf is the one that holds in this row.
func (r row) lawOf(v *graph.Variable) *graph.Law {
	if start := r.start(v); start != nil {
		return start.Law
	}
	return v.Law
}

// danglingLag is one on which the expressions depend, and which has no value in this row. It is nil if there is none.
func (r row) danglingLag(roots ...*graph.Expr) (dangling *graph.Expr) {
	graph.Reach(func(e *graph.Expr) bool {
		if e.Kind != graph.Lag {
			v := e.Variable
			hasOnlyItsIndex := v != nil && v.Formula == nil
			return dangling == nil && !e.IsStatistic() && (v == nil || v.IsPlainStep() || hasOnlyItsIndex)
		}
		earlier, carried := r.earlier(e)
		if earlier < 0 && carried == nil || earlier >= 0 && r.at(earlier).danglingLag(e.Args[0]) != nil {
			dangling = e
		}
		return false
	}, roots...)
	return dangling
}

func (r row) requirePast(v *graph.Variable, roots ...*graph.Expr) {
	if lag := r.danglingLag(roots...); lag != nil {
		r.rows.mutex.Lock()
		defer r.rows.mutex.Unlock()
		fail(r.rows.data.ErrNoPast(v, lag, r.index))
	}
}

// turn marks that a variable has its value in a row, and in all before it.
type turn struct {
	variable *graph.Variable
	index    int
}

// catchUp evaluates a variable in the earlier steps, from the first that lacks it, so that no call goes as deep as a series is long.
func (r row) catchUp(v *graph.Variable, clock *graph.Clock, evaluate func(row) *ir.Expr) {
	steps := r.steps(clock)
	var waiting []int
	for index := steps.Back(r.index, 1); index >= 0; index = steps.Back(index, 1) {
		if _, isDone := r.shared.Load(turn{v, index}); isDone {
			break
		}
		waiting = append(waiting, index)
	}
	for _, index := range slices.Backward(waiting) {
		evaluate(r.at(index))
		r.shared.Store(turn{v, index}, nil)
	}
}

func (r row) ownElement(v *graph.Variable) element { return element{v, strconv.Itoa(r.index)} }

// recursion is a formula that is defined by steps.
func (r row) recursion(v *graph.Variable) *ir.Expr {
	r.catchUp(v, v.Clock, func(before row) *ir.Expr { return before.recursion(v) })
	return r.once(r.ownElement(v), func() *ir.Expr {
		formula, link := v.Formula, v.Link
		if start := r.start(v); start != nil {
			formula, link = start.Formula, start.Link
		}
		r.requirePast(v, formula)
		return link.Undo(r.value(formula))
	})
}

// nextInChain is a hidden level or state in a step for which the fit has none.
func (r row) nextInChain(v *graph.Variable) *ir.Expr {
	r.catchUp(v, v.Clock, func(before row) *ir.Expr { return before.value(r.rows.inItsRow[v]) })
	return r.once(element{v, r.label}, func() *ir.Expr {
		law, rng := r.lawOf(v), r.stream(design.ElementName(v, r.label), 0)
		if v.Starts == nil && r.steps(v.Clock).Step[r.index] == 0 && graph.HasSteps(law.Expressions()...) {
			return r.drawAnyState(law, rng)
		}
		r.requirePast(v, law.Inputs()...)
		return r.draw(law, rng)
	})
}

// newOutcome is a draw of an outcome in a new row. Where its lags do not exist, it is the value that the row gives.
func (r row) newOutcome(v *graph.Variable) *ir.Expr {
	law := r.lawOf(v)
	draw := func() *ir.Expr { return r.draw(law, r.stream(v.Name, r.index)) }
	if v.Lead == nil {
		return draw()
	}
	given := r.given(v)
	switch {
	case given != nil && r.danglingLag(law.Inputs()...) != nil:
		r.noteNoPast()
		return given
	case given != nil && !r.rows.isUnobserved[v]:
		return draw()
	}
	for _, clock := range r.rows.layout.Model.Clocks {
		if v.Lead[clock] > 0 && v.IsLagged {
			r.catchUp(v, clock, func(before row) *ir.Expr { return before.outcome(v) })
			break
		}
	}
	r.requirePast(v, law.Inputs()...)
	if !v.IsLagged {
		return draw()
	}
	return r.once(r.ownElement(v), draw)
}

// outcome is the value that other statements see: the row's own, if the new rows may give one, and otherwise its prediction.
func (r row) outcome(v *graph.Variable) *ir.Expr {
	if !r.rows.isPartlyGiven(v) {
		return r.predicted(v)
	}
	if given := r.given(v); given != nil {
		return given
	}
	return r.predicted(v)
}

// given is an outcome's value in this row, or nil if it has none.
func (r row) given(v *graph.Variable) *ir.Expr {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	switch {
	case r.rows.needOf(v.Formula).absent != "" || !r.rows.data.IsPresent(v.Formula, r.index):
		return nil
	case r.rows.data.IsNumeric(v.Formula) && r.rows.words[v] == nil:
	case r.rows.layout.Categories(v) != nil:
		return r.givenCategory(v)
	default:
		return nil
	}
	r.rows.data.RequireFinite(v.Formula, r.alone())
	return ir.Number(r.rows.data.Values(v.Formula).At(r.index))
}

// isPartlyGiven holds for an outcome that later rows lag, and that the new rows hold, if perhaps not all of them.
func (r *Rows) isPartlyGiven(v *graph.Variable) bool {
	return v.IsLagged && r.fitted == nil && !r.isUnobserved[v] && !r.isOnlyData(v)
}

// warningsOfSteps say where a prediction is no forecast.
func (r *Rows) warningsOfSteps() (warnings []fault.Warning) {
	for _, v := range r.layout.Model.Outcomes {
		if r.isPartlyGiven(v) {
			warnings = append(warnings, fault.Warn("one_step_ahead", "the new rows give values of %s, so the step after each is predicted "+
				"from that value; for a forecast, leave them empty", fault.Quote(v.Name)))
		}
	}
	delete(r.hasNoPast, nobody)
	if len(r.hasNoPast) > 0 {
		warnings = append(warnings, fault.Warn("no_past", "in %s some lags do not exist, so a formula that needs one has no summary there, "+
			"and an outcome is as it was given", fault.Count(len(r.hasNoPast), "row")))
	}
	return warnings
}
