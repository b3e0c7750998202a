package ancestral

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/budget"
)

// stateFinder gives the probabilities of discrete unknowns' states, given the data and one draw. They are the gradient of the summed
// terms in their nudges. Its methods may bail out.
type stateFinder struct {
	design    *design.Design
	draws     design.Draws
	evaluator *density.Evaluator
	read      []int // the quantities on which the terms depend
	// nudges has, for each unknown, the first of its inputs. They go by state, and then by element.
	nudges map[*graph.Variable]int
	// uniforms has, for each chain whose path is drawn, the first of the inputs that hold its random numbers.
	uniforms map[*graph.Variable]int
}

// newStateFinder, if it drawsPaths, gives a chain's steps the probabilities 0 and 1, of one draw of them all together.
func newStateFinder(d *design.Design, draws design.Draws, drawsPaths bool) *stateFinder {
	f := &stateFinder{design: d, draws: draws, nudges: map[*graph.Variable]int{}, uniforms: map[*graph.Variable]int{}}
	inputs := len(draws)
	for _, v := range marginal.Unknowns(d) {
		f.nudges[v] = inputs
		inputs += d.States(v).Count * marginal.Size(d, v)
		if drawsPaths && v.IsChain() {
			f.uniforms[v] = inputs
			inputs += marginal.Size(d, v)
		}
	}
	nudge := func(v *graph.Variable, state int) *ir.Expr {
		size := marginal.Size(d, v)
		return ir.Input(f.nudges[v]+state*size, size)
	}
	options := marginal.Options{Nudge: nudge}
	if drawsPaths {
		options.Uniforms = func(v *graph.Variable) *ir.Expr { return ir.Setting(f.uniforms[v], marginal.Size(d, v)) }
	}
	ctx := d.Data.Context()
	program := bailout.Must(density.Compile(ctx, inputs, marginal.Terms(d, frameOfADraw(d), options), nil))
	bailout.Check(cmp.Or(budget.Spend(ctx, program.EvaluatorBytes(), "its discrete unknowns"), budget.Admit(ctx, time.Duration(draws.Count()*program.Cost()))))
	f.evaluator = program.NewEvaluator()
	f.read = slices.DeleteFunc(program.InputsRead(), func(input int) bool { return input >= len(draws) })
	return f
}

// load takes a draw, with no state held.
func (f *stateFinder) load(draw int) {
	f.design.Data.CheckContext()
	clear(f.evaluator.Inputs)
	for _, q := range f.read {
		f.evaluator.Inputs[q] = f.draws[q][draw]
	}
}

// hold rules out all of an element's states but one.
func (f *stateFinder) hold(v *graph.Variable, element, state int) {
	size := marginal.Size(f.design, v)
	for k := range f.design.States(v).Count {
		if k != state {
			f.evaluator.Inputs[f.nudges[v]+k*size+element] = math.Inf(-1)
		}
	}
}

// draw gives each of an unknown's elements a state, given those that are held, and then holds those too.
func (f *stateFinder) draw(v *graph.Variable, rng *rand.Rand, keep func(element int, state float64)) {
	states, size := f.design.States(v), marginal.Size(f.design, v)
	if first, isPath := f.uniforms[v]; isPath {
		for step := range size {
			f.evaluator.Inputs[first+step] = rng.Float64()
		}
	}
	f.evaluator.Run()
	probabilities := f.evaluator.Gradient[f.nudges[v]:]
	for element := range size {
		chosen, left := 0, rng.Float64()
		for k := 0; k < states.Count && left >= 0; k++ {
			if p := probabilities[k*size+element]; p > 0 {
				chosen = k
				left -= p
			}
		}
		keep(element, states.At(chosen))
		f.hold(v, element, chosen)
	}
}

// drawLoneStates fills the draws of the unknowns that are one for the whole model.
func drawLoneStates(d *design.Design, draws design.Draws, rng *rand.Rand) {
	lone := slices.DeleteFunc(marginal.Unknowns(d), func(v *graph.Variable) bool { return !marginal.IsLone(v) })
	if len(lone) == 0 {
		return
	}
	f := newStateFinder(d, draws, false)
	for draw := range draws.Count() {
		f.load(draw)
		for _, v := range lone {
			f.draw(v, rng, func(_ int, state float64) { draws[d.First(v)][draw] = state })
		}
	}
}

// carryStates draws the unknowns that have groups or steps. Those of rows are drawn afresh in every prediction.
func carryStates(d *design.Design, draws design.Draws, rng *rand.Rand, carry design.Carry) {
	unknowns := slices.DeleteFunc(marginal.Unknowns(d), func(v *graph.Variable) bool { return v.Role == graph.Outcome || v.IsPerRow() && !v.IsChain() })
	if len(unknowns) == 0 || marginal.IsLone(unknowns[len(unknowns)-1]) {
		return
	}
	kept := map[*graph.Variable][][]float64{}
	for _, v := range unknowns {
		bailout.Check(budget.Spend(d.Data.Context(), 8*len(d.Labels(v))*draws.Count(), "its discrete unknowns"))
		for _, label := range d.Labels(v) {
			carry[design.ElementName(v, label)] = make([]float64, draws.Count())
			kept[v] = append(kept[v], carry[design.ElementName(v, label)])
		}
	}
	f := newStateFinder(d, draws, true)
	for draw := range draws.Count() {
		f.load(draw)
		for _, v := range unknowns {
			if marginal.IsLone(v) {
				f.hold(v, 0, int(draws[d.First(v)][draw]-d.States(v).Lowest))
			} else {
				f.draw(v, rng, func(element int, state float64) { kept[v][element][draw] = state })
			}
		}
	}
}

// StateProbabilities are those of one discrete unknown.
type StateProbabilities struct {
	Name  string `member:"name"`
	Table States `member:"value"`
}

// States has a row of probabilities for each label, with one for each state. An unknown that stands alone has one row, and no label.
type States struct {
	States        []float64   `json:"states"`
	Labels        []string    `json:"labels"`
	Probabilities [][]float64 `json:"probabilities"`
}

// Probabilities are the posterior ones, of each state of each discrete unknown. Those of an outcome are of the rows where it is missing.
func Probabilities(d *design.Design, draws design.Draws) (all []StateProbabilities, err error) {
	defer bailout.Catch(&err)
	all = []StateProbabilities{}
	if len(marginal.Unknowns(d)) == 0 {
		return all, nil
	}
	f := newStateFinder(d, draws, false)
	means := make([]float64, len(f.evaluator.Gradient))
	for draw := range draws.Count() {
		f.load(draw)
		f.evaluator.Run()
		vector.AddScaled(means, 1/float64(draws.Count()), f.evaluator.Gradient)
	}
	for _, v := range slices.DeleteFunc(slices.Clone(d.Model.Variables), func(v *graph.Variable) bool { return !d.IsSummedOut(v) }) {
		all = append(all, StateProbabilities{v.Name, tabulate(d, v, means[f.nudges[v]:])})
	}
	return all, nil
}

func tabulate(d *design.Design, v *graph.Variable, probabilities []float64) (t States) {
	const bytesPerNumber = 70 // with its text
	states, size := d.States(v), marginal.Size(d, v)
	bailout.Check(budget.Spend(d.Data.Context(), bytesPerNumber*size*(states.Count+1), "its discrete unknowns"))
	for k := range states.Count {
		t.States = append(t.States, states.At(k))
	}
	t.Labels = d.Labels(v)
	for element := range size {
		if v.Role == graph.Outcome {
			if d.Data.IsPresent(v.Formula, element) {
				continue
			}
			t.Labels = append(t.Labels, strconv.Itoa(element+1))
		}
		row := make([]float64, states.Count)
		for k := range row {
			row[k] = min(probabilities[k*size+element], 1)
		}
		t.Probabilities = append(t.Probabilities, row)
	}
	return t
}

// SummedRows is the log likelihood of the units of some outcomes, with their discrete unknowns summed out.
type SummedRows struct {
	// Of is the unknown whose elements the units are, and UnitOf gives that of each row.
	Of       *graph.Variable
	UnitOf   []int32
	Outcomes []*graph.Variable
	// LogLikelihood is by unit, and then by draw.
	LogLikelihood [][]float64
}

// SumRows has one for each set of the outcomes that share unknowns of rows, groups or steps.
func SumRows(d *design.Design, draws design.Draws, outcomes []*graph.Variable) (all []SummedRows, err error) {
	defer bailout.Catch(&err)
	for _, units := range marginal.UnitsOf(d, frameOfADraw(d), outcomes) {
		rows := SummedRows{Of: units.Of, UnitOf: marginal.ElementsByRow(d, units.Of), Outcomes: units.Outcomes}
		size := marginal.Size(d, units.Of)
		bailout.Check(budget.Spend(d.Data.Context(), 8*size*draws.Count(), "its checks"))
		rows.LogLikelihood = slices.Collect(slices.Chunk(make([]float64, size*draws.Count()), draws.Count()))
		forEachDraw(d, draws, units.LogLikelihoods, func(draw int, output outputAt) {
			combination := 0
			for _, v := range slices.Backward(units.Lone) {
				states := d.States(v)
				combination = combination*states.Count + int(draws[d.First(v)][draw]-states.Lowest)
			}
			for unit, byDraw := range rows.LogLikelihood {
				byDraw[draw] = output(combination, unit)
			}
		})
		all = append(all, rows)
	}
	return all, nil
}
