package posterior

import (
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
)

// Target evaluates a posterior. It is for one goroutine.
type Target struct {
	*Posterior
	density, values *density.Evaluator
	elements        [][]float64 // scratch
}

// NewTarget sets aside all the memory that evaluating takes.
func (p *Posterior) NewTarget() *Target {
	return &Target{Posterior: p, density: p.density.NewEvaluator(), values: p.values.NewEvaluator()}
}

// Gradient returns the log density at the coordinates x, and fills gradient.
func (t *Target) Gradient(x, gradient []float64) float64 {
	copy(t.density.Inputs, x)
	logDensity := t.density.Run()
	copy(gradient, t.density.Gradient)
	return logDensity
}

func (t *Target) evaluateValues(x []float64) {
	copy(t.values.Inputs, x)
	t.values.Run()
}

// Values are the parameters at the coordinates x, in the same order. The last of a Dirichlet's shares is left out, and a field gives
// only as many of its elements as it has coordinates.
func (t *Target) Values(x []float64) []float64 {
	t.evaluateValues(x)
	values := make([]float64, t.Dimension)
	for i, elements := range t.labelled() {
		q := t.parameters[i]
		copy(values[q.offset:][:q.size], elements)
	}
	return values
}

// Store writes the parameters' values at the coordinates x as one of the draws. What was integrated out is drawn afresh.
func (t *Target) Store(x []float64, draws design.Draws, draw int, rng *rand.Rand) {
	t.evaluateWithNoise(x, rng)
	for i, elements := range t.labelled() {
		for j, value := range elements {
			draws[t.parameters[i].quantity+j][draw] = value
		}
	}
}

func (t *Target) evaluateWithNoise(x []float64, rng *rand.Rand) {
	noise := t.values.Inputs[t.noise.From:][:t.noise.Size]
	for i := range noise {
		noise[i] = rng.NormFloat64()
	}
	t.evaluateValues(x)
	clear(noise)
}

// labelled is each parameter's elements as last evaluated, with states that are alike numbered by their keys.
func (t *Target) labelled() [][]float64 {
	t.elements = t.elements[:0]
	for i := range t.parameters {
		t.elements = append(t.elements, t.values.Output(i))
	}
	if symmetries := t.design.Model.Symmetries; symmetries != nil {
		byVariable := map[*graph.Variable][]float64{}
		for i, q := range t.parameters {
			t.elements[i] = slices.Clone(t.elements[i])
			byVariable[q.Variable] = t.elements[i]
		}
		for _, symmetry := range symmetries {
			symmetry.Relabel(byVariable)
		}
	}
	return t.elements
}
