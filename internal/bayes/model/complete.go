package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

var nan = math.NaN()

// Complete fills in, from the draws of the parameters, those of the simulated and derived quantities.
func (b *Bound) Complete(draws Draws, rng *rand.Rand) (err error) {
	defer catch(&err)
	for _, v := range b.ordered {
		if v.Role == Simulated {
			b.simulate(v, draws, rng)
		}
	}
	derived := slices.DeleteFunc(b.With(Derived, Computed), func(v *Variable) bool { _, reported := b.first[v]; return !reported })
	l := b.ofDraws()
	var outputs []*ir.Expr
	for _, v := range derived {
		outputs = append(outputs, l.whole(v))
	}
	l.forEachDraw(draws, outputs, func(draw int, output func(i, element int) float64) {
		for i, v := range derived {
			for j := range b.Memory.size(v) {
				draws[b.first[v]+j][draw] = output(i, j)
			}
		}
	})
	return nil
}

// IsProperPrior reports whether the model has no outcome, and can be drawn from directly.
func (m *Model) IsProperPrior() bool {
	return len(m.With(Outcome)) == 0 && !slices.ContainsFunc(m.With(Parameter), func(v *Variable) bool { return v.law.isImproper() })
}

// DrawPrior fills the parameters' draws from their priors, each given those that it depends on. It
// returns, by quantity, the distributions that depend on none and are not truncated.
func (b *Bound) DrawPrior(draws Draws, rng *rand.Rand) (marginals map[int]dist.Distribution, err error) {
	defer catch(&err)
	marginals = map[int]dist.Distribution{}
	for _, v := range b.ordered {
		if v.Role != Parameter {
			continue
		}
		if v.law.isImproper() {
			fail(v.law.Errorf("the prior of %s is improper, so cannot be drawn from; give it a proper one", fault.Quote(v.Name)))
		}
		d := b.simulate(v, draws, rng)
		for j := 0; d.isConstant() && !v.law.isTruncated() && !v.isJoint() && j < b.Memory.size(v); j++ {
			marginals[b.first[v]+j] = d.at(j)
		}
	}
	return marginals, nil
}

// simulate draws a variable from its distribution, given the draws of those before it.
func (b *Bound) simulate(v *Variable, draws Draws, rng *rand.Rand) distribution {
	l := b.ofDraws()
	d := l.scope(v, nil).distribution()
	outputs := append(d.formulas(), d.guard)
	values, drawn := make([]float64, len(outputs)-1), make([]float64, b.Memory.size(v))
	l.forEachDraw(draws, outputs, func(draw int, output func(i, element int) float64) {
		for j := range drawn {
			b.data.checkContext()
			for i := range values {
				values[i] = output(i, j)
			}
			switch guard := output(len(values), j); {
			case guard != 0:
				drawn[j] = nan
			case d.Joint == nil:
				drawn[j] = drawAt(d.Family, values, rng)
			case j == 0:
				d.Joint.Draw(rng, values[:len(d.p)], drawn)
			}
		}
		if v.isOrdered {
			slices.Sort(drawn)
		}
		for j, x := range drawn {
			draws[b.first[v]+j][draw] = x
		}
	})
	return d
}

// ofDraws is a lowering whose inputs are the quantities of one draw.
func (b *Bound) ofDraws() *lowering {
	l := &lowering{b, map[*Variable]*ir.Expr{}}
	for _, v := range b.With(Parameter, Simulated) {
		l.wholes[v] = ir.Input(b.first[v], b.Memory.size(v))
	}
	return l
}

func (l *lowering) forEachDraw(draws Draws, outputs []*ir.Expr, use func(draw int, output func(i, element int) float64)) {
	if len(outputs) == 0 {
		return
	}
	program := must(density.Compile(l.data.ctx, len(draws), nil, outputs))
	e, read := program.NewEvaluator(), program.InputsRead()
	output := func(i, element int) float64 {
		values := e.Output(i)
		return values[min(element, len(values)-1)]
	}
	for draw := range draws.Count() {
		l.data.checkContext()
		for _, q := range read {
			e.Inputs[q] = draws[q][draw]
		}
		e.Run()
		use(draw, output)
	}
}
