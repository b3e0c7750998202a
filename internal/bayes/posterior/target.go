package posterior

import (
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
)

// Target evaluates a posterior. It is for one goroutine.
type Target struct {
	*Posterior
	density, values *density.Evaluator
}

// NewTarget sets aside all the memory that evaluating takes.
func (p *Posterior) NewTarget() *Target {
	return &Target{p, p.density.NewEvaluator(), p.values.NewEvaluator()}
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

// Values are the parameters at the coordinates x, in the same order. The last of a Dirichlet's shares is left out.
func (t *Target) Values(x []float64) []float64 {
	t.evaluateValues(x)
	values := make([]float64, t.Dimension)
	for i, q := range t.parameters {
		copy(values[q.offset:][:q.size], t.values.Output(i))
	}
	return values
}

// Store writes the parameters' values at the coordinates x as one of the draws.
func (t *Target) Store(x []float64, draws design.Draws, draw int) {
	t.evaluateValues(x)
	for i, q := range t.parameters {
		for j, value := range t.values.Output(i) {
			draws[q.quantity+j][draw] = value
		}
	}
}
