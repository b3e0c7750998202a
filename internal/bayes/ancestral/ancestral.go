// Package ancestral takes a design.Design and some of its draws, and fills in others by going forward through the model: each
// variable from its law or its formula, given those that it depends on (ancestral sampling). Discrete unknowns are drawn given
// the data (states.go), and carry.go keeps what a forecast goes on from.
package ancestral

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// DrawPrior fills the parameters' draws from their priors. It returns, by quantity, the distributions that depend on no other
// parameter and are not truncated.
func DrawPrior(d *design.Design, draws design.Draws, rng *rand.Rand) (marginals map[int]dist.Distribution, err error) {
	defer bailout.Catch(&err)
	marginals = map[int]dist.Distribution{}
	for _, v := range d.Model.Sorted {
		isDrawn := v.Role == graph.Parameter || v.Role == graph.Unknown && d.Model.IsSimulation
		if !isDrawn || v.IsTransient {
			continue
		}
		if v.Law.Family().IsImproper() {
			return nil, v.Law.Errorf("the prior of %s is improper, so cannot be drawn from; give it a proper one", fault.Quote(v.Name))
		}
		if order := d.Model.OrderOf(v); order != nil {
			simulateInOrder(d, v, order, draws, rng)
			continue
		}
		prior, isPlain := simulate(d, v, draws, rng).(*dist.Parametric)
		if isPlain && dist.IsFixed(prior) && !v.IsJoint() && d.Model.Symmetries == nil {
			for j := range d.Size(v) {
				marginals[d.First(v)+j] = prior.In(j)
			}
		}
	}
	relabel(d, draws)
	return marginals, nil
}

// Complete fills in, from the draws of the parameters, those of the simulated and derived quantities.
func Complete(d *design.Design, draws design.Draws, rng *rand.Rand) (err error) {
	defer bailout.Catch(&err)
	for _, v := range d.Model.Sorted {
		if v.Role == graph.Simulated {
			simulate(d, v, draws, rng)
		}
	}
	if !d.Model.IsSimulation {
		drawLoneStates(d, draws, rng)
	}
	derived := slices.DeleteFunc(d.Model.With(graph.Derived, graph.Computed), func(v *graph.Variable) bool { return !d.IsReported(v) })
	frame := frameOfADraw(d)
	var outputs []*ir.Expr
	for _, v := range derived {
		outputs = append(outputs, frame.Whole(v))
	}
	forEachDraw(d, draws, outputs, func(draw int, output outputAt) {
		for i, v := range derived {
			for j := range d.Size(v) {
				draws[d.First(v)+j][draw] = output(i, j)
			}
		}
	})
	return nil
}

// simulate draws a variable from its law, which it returns, given the draws of those before it.
func simulate(d *design.Design, v *graph.Variable, draws design.Draws, rng *rand.Rand) dist.Conditional {
	law := frameOfADraw(d).Scope(v, nil).Law()
	joint := law.Base().Family.Joint
	inputs := make([]float64, len(law.Inputs()))
	outputs := append(slices.Clone(law.Inputs()), law.Guard())
	drawn := make([]float64, d.Size(v))
	forEachDraw(d, draws, outputs, func(draw int, output outputAt) {
		for j := range drawn {
			d.Data.CheckContext()
			for i := range inputs {
				inputs[i] = output(i, j)
			}
			switch guard := output(len(inputs), j); {
			case guard != 0:
				drawn[j] = math.NaN()
			case joint == nil:
				drawn[j] = law.At(inputs).Rand(rng)
			case j == 0:
				joint.Draw(rng, inputs, drawn)
			}
		}
		if v.IsOrdered {
			slices.Sort(drawn)
		}
		for j, x := range drawn {
			draws[d.First(v)+j][draw] = x
		}
	})
	return law
}

// frameOfADraw has the quantities of one draw as its inputs.
func frameOfADraw(d *design.Design) *design.Frame {
	frame := d.NewFrame()
	for _, v := range d.Model.With(graph.Parameter, graph.Simulated, graph.Unknown, graph.Outcome) {
		if d.IsReported(v) {
			frame.Set(v, ir.Input(d.First(v), d.Size(v)))
		}
	}
	return frame
}

// outputAt is an element of the i-th output, in the draw at hand.
type outputAt func(i, element int) float64

func forEachDraw(d *design.Design, draws design.Draws, outputs []*ir.Expr, use func(draw int, output outputAt)) {
	if len(outputs) == 0 {
		return
	}
	program := bailout.Must(density.Compile(d.Data.Context(), len(draws), nil, outputs))
	evaluator, read := program.NewEvaluator(), program.InputsRead()
	output := func(i, element int) float64 {
		values := evaluator.Output(i)
		return values[min(element, len(values)-1)]
	}
	for draw := range draws.Count() {
		d.Data.CheckContext()
		for _, q := range read {
			evaluator.Inputs[q] = draws[q][draw]
		}
		evaluator.Run()
		use(draw, output)
	}
}
