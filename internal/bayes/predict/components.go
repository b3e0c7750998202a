package predict

import (
	"maps"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// MaxCombinations bounds those of the states over which one row is averaged.
const MaxCombinations = 100

// Component is one of the distributions from which a row may come.
type Component struct {
	// Names say which: the states of discrete unknowns, and then the part of a Mixture.
	Names []string

	share     *ir.Expr
	law       dist.Conditional
	isInvalid []bool
}

// At is its probability and its distribution in one draw. The probability is NaN where an argument is invalid.
func (c Component) At(draw int) (share float64, _ dist.Variate) {
	if share = c.share.At(draw); share > 0 && c.isInvalid[draw] {
		share = math.NaN()
	}
	if !(share > 0) {
		return share, nil
	}
	inputs := c.law.Inputs()
	values := make([]float64, len(inputs))
	for i, e := range inputs {
		values[i] = e.At(draw)
	}
	return share, c.law.At(values)
}

// Components takes an outcome's distribution in a row apart, by the states of its discrete unknowns and the parts of a Mixture.
func (p Predictor) Components(outcome *graph.Variable, row int) (components []Component, err error) {
	defer bailout.Catch(&err)
	r := p.row(row)
	law := r.lawOf(outcome).Marginal().Generative()
	for _, whole := range r.inEveryState(law, r.averaged(law)) {
		weights, parts := dist.Components(whole.law)
		if parts == nil {
			components = append(components, whole)
		}
		total := ir.Number(0)
		for _, weight := range weights {
			total = total.Add(weight)
		}
		for k, part := range parts {
			names := append(slices.Clone(whole.Names), law.Inners[k].Text())
			components = append(components, Component{names, whole.share.Mul(weights[k]).Div(total), part, whole.isInvalid})
		}
	}
	return components, nil
}

// Unknowns lists the references to discrete unknowns of rows or groups that a law reads in its own row. Each comes after those
// that its own law reads.
func Unknowns(l *graph.Law) (references []*graph.Expr) {
	graph.Reach(func(e *graph.Expr) bool {
		v := e.Variable
		if v != nil && v.Role == graph.Unknown && v.IsGrouped() && !v.IsChain() && v.DefiningIndex() != nil {
			references = append(append(references, Unknowns(v.Law)...), e)
		}
		return e.IsRandom && e.Kind != graph.Lag && (v == nil || v.Starts == nil)
	}, l.Inputs()...)
	return references
}

// averaged are the Unknowns that are taken at their prior probabilities. A fitted group keeps the state that its data gave it.
func (r row) averaged(l *graph.Law) []*graph.Expr {
	return slices.DeleteFunc(Unknowns(l), func(e *graph.Expr) bool { return r.rows.fitted != nil && !e.Variable.IsPerRow() })
}

// combination is some discrete unknowns in one state each.
type combination struct {
	names  []string
	states map[element]*ir.Expr
	share  *ir.Expr
}

// in is the row with nothing known but a combination's states.
func (r row) in(c combination) row {
	other := r.at(r.index)
	maps.Copy(other.known, c.states)
	return other
}

// inEveryState has a component for each combination of the unknowns' states.
func (r row) inEveryState(l *graph.Law, unknowns []*graph.Expr) (components []Component) {
	combinations := []combination{{share: ir.Number(1)}}
	for _, e := range unknowns {
		var longer []combination
		for _, c := range combinations {
			if longer = append(longer, r.split(c, e)...); len(longer) > MaxCombinations {
				fail(fault.At("/plot", "a plot can average over %d states in a row, and with %s there are more",
					MaxCombinations, fault.Quote(e.Variable.Name)))
			}
		}
		combinations = longer
	}
	for _, c := range combinations {
		law, isInvalid := r.in(c).law(l.Generative())
		components = append(components, Component{c.names, c.share, law, isInvalid})
	}
	return components
}

// split goes on from a combination to each state of one more unknown.
func (r row) split(c combination, unknown *graph.Expr) (longer []combination) {
	v, given := unknown.Variable, r.in(c)
	index := unknown.Args
	if index == nil { // it has the label of the statement that it stands in
		index = v.DefiningIndex()
	}
	given.label, given.labelledBy = r.labelOf(unknown, index), index
	key := element{v, given.label}
	if c.states[key] != nil {
		return []combination{c}
	}
	prior, _ := given.law(v.Law)
	states := given.statesOf(v.Law)
	for k := range min(states.Count, MaxCombinations+1) {
		state := ir.Number(states.At(k))
		next := combination{
			names:  append(slices.Clone(c.names), v.Name+" = "+fault.Number(states.At(k))),
			states: r.in(c).known,
			share:  c.share.Mul(prior.LogLikelihood(state).Exp()),
		}
		next.states[key] = state
		longer = append(longer, next)
	}
	return longer
}

// overStates is overDraws for an outcome whose discrete unknowns are averaged over, so that f sees the whole mixture.
func (r row) overStates(outcome *graph.Variable, step int, f func(dist.Variate) float64) (results []float64) {
	law := r.lawOf(outcome).Marginal()
	unknowns := r.averaged(law)
	if len(unknowns) == 0 {
		return r.overDraws(law, step, f)
	}
	components := r.inEveryState(law, unknowns)
	shares, parts := make([]float64, len(components)), make([]dist.Variate, len(components))
	for draw := 0; draw < r.draws.Count(); draw += step {
		r.rows.data.CheckContext()
		total := 0.0
		for k, c := range components {
			shares[k], parts[k] = c.At(draw)
			total += shares[k]
		}
		result := math.NaN()
		if total > 0 {
			result = f(dist.Blend(shares, parts))
		}
		results = append(results, result)
	}
	return results
}
