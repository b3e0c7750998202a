package predict

import (
	"math"
	"slices"
	"sync"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/budget"
)

// Predictor is rows with the draws to predict them from. Its methods may be called from several goroutines.
type Predictor struct {
	rows  *Rows
	draws design.Draws
	carry design.Carry
	seed  uint64
	// shared holds the values that several rows need, by element, and the turns that have been taken.
	shared *sync.Map
}

// Predictor takes draws of the layout that the rows were checked against.
func (r *Rows) Predictor(draws design.Draws, carry design.Carry, seed uint64) Predictor {
	return Predictor{r, draws, carry, seed, new(sync.Map)}
}

// once gives every row that asks for it the same value, which the first computes.
func (p Predictor) once(key element, compute func() *ir.Expr) *ir.Expr {
	stored, _ := p.shared.LoadOrStore(key, sync.OnceValue(func() *ir.Expr {
		bailout.Check(budget.Spend(p.rows.data.Context(), 8*p.draws.Count(), "its predictions"))
		return compute()
	}))
	value, _ := stored.(func() *ir.Expr)
	return value()
}

// Row gives the draws of each target in a row.
func (p Predictor) Row(index int) (draws [][]float64, err error) {
	defer bailout.Catch(&err)
	r := p.row(index)
	if r.isIncomplete() {
		return slices.Repeat([][]float64{p.column(ir.Number(math.NaN()))}, len(p.rows.Targets)), nil
	}
	for _, target := range p.rows.Targets {
		draws = append(draws, p.column(r.target(target)))
	}
	return draws, nil
}

// isIncomplete reports whether CompleteRows would leave the row out, in which case it gets no prediction either.
func (r row) isIncomplete() bool {
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	for _, e := range r.rows.required {
		if !r.rows.data.IsPresent(e, r.index) {
			r.rows.isIncomplete[r.index] = true
		}
	}
	return r.rows.isIncomplete[r.index]
}

func (r row) target(t Target) *ir.Expr {
	switch v := t.variable; {
	case v.Axis != nil:
		return r.value(r.rows.inItsRow[v])
	case t.category == 0:
		return r.predicted(v)
	case r.danglingLag(r.lawOf(v).Inputs()...) != nil:
		if r.given(v) == nil {
			r.requirePast(v, r.lawOf(v).Inputs()...)
		}
		r.noteNoPast()
		return ir.Number(math.NaN())
	}
	d, _ := r.law(r.lawOf(t.variable).Generative())
	return d.LogDensity(ir.Number(float64(t.category))).Exp()
}

// column has a value for each draw, even if they are all the same.
func (p Predictor) column(value *ir.Expr) []float64 {
	if value.Len == 1 {
		return slices.Repeat(value.Values, p.draws.Count())
	}
	return value.Values
}

// Means gives an outcome's mean in a row, for each draw. It is not finite where there is none in closed form. Like Medians and
// Draw, it takes a member of a joint distribution without regard to the others.
func (p Predictor) Means(outcome *graph.Variable, row int) (means []float64, err error) {
	defer bailout.Catch(&err)
	return p.row(row).overStates(outcome, 1, dist.Variate.Mean), nil
}

// Medians gives an outcome's median in a row. Each is a search, so only some hundreds of the draws are used.
func (p Predictor) Medians(outcome *graph.Variable, row int) (medians []float64, err error) {
	const enough = 500
	defer bailout.Catch(&err)
	median := func(d dist.Variate) float64 { return d.Quantile(0.5) }
	return p.row(row).overStates(outcome, max(1, p.draws.Count()/enough), median), nil
}

// Draw gives a new value of an outcome in a row, for each draw. Every row takes the same random numbers, so that a band through
// the rows is smooth.
func (p Predictor) Draw(outcome *graph.Variable, row int) (draws []float64, err error) {
	defer bailout.Catch(&err)
	rng := p.stream(outcome.Name, 0)
	return p.row(row).overStates(outcome, 1, func(d dist.Variate) float64 { return d.Rand(rng) }), nil
}
