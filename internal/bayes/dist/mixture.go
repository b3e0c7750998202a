package dist

import (
	"slices"

	"bayesd/internal/bayes/ir"
)

// MixtureForm draws each row from one of several components, which are all discrete or all continuous:
//
//	f(x) = Σ wₖ fₖ(x) / Σ wₖ.
var MixtureForm = register(Form{
	Name:      "Mixture",
	Arguments: []Argument{{Name: "weights", Kind: List, Domain: Probability}, {Name: "components", Kind: Inners}},
	Wrapper:   &Wrapper{Wrap: mix, Objection: objectToObservers},
})

type mixture struct {
	weights []*ir.Expr
	parts   []Conditional
	widths  []int // how many Inputs each part has
}

func mix(parts []Conditional, weights []*ir.Expr) Conditional {
	m := mixture{weights: weights, parts: parts}
	for _, part := range parts {
		m.widths = append(m.widths, len(part.Inputs()))
	}
	return m
}

// Components takes apart a Mixture, which may be weighted or censored. It gives nil for anything else.
// The weights are as they were written, and are proportional to the components' shares.
func Components(d Conditional) (weights []*ir.Expr, parts []Conditional) {
	switch d := d.(type) {
	case weighted:
		return Components(d.Conditional)
	case censored:
		return Components(d.Conditional)
	case mixture:
		return d.weights, d.parts
	}
	return nil, nil
}

func (m mixture) Base() *Parametric                 { return m.parts[0].Base() }
func (m mixture) LogLikelihood(y *ir.Expr) *ir.Expr { return m.LogDensity(y).Add(m.Guard()) }

func (m mixture) Guard() *ir.Expr {
	guard := ir.Number(0)
	for k, part := range m.parts {
		guard = guard.Add(Probability.guard(m.weights[k])).Add(part.Guard())
	}
	return guard
}

func (m mixture) Support() (lower, upper *ir.Expr) {
	lower, upper = m.parts[0].Support()
	for _, part := range m.parts[1:] {
		from, to := part.Support()
		lower, upper = looser(lower, from, LesserBound), looser(upper, to, GreaterBound)
	}
	return lower, upper
}

// looser is an end of the union of two supports, which has none if either has none.
func looser(a, b *ir.Expr, outer func(a, b *ir.Expr) *ir.Expr) *ir.Expr {
	if a == nil || b == nil {
		return nil
	}
	return outer(a, b)
}

func (m mixture) LogDensity(x *ir.Expr) *ir.Expr {
	hasMass := hasMassAtZero(m)
	return m.logAverage(func(part Conditional) *ir.Expr {
		log := logDensityAnywhere(part, x)
		if hasMass && !hasMassAtZero(part) { // beside a probability, a density counts for nothing
			log = log.Add(logIndicator(isZero.Of(x).Complement()))
		}
		return log
	})
}

func (m mixture) LogMass(lower, upper *ir.Expr) *ir.Expr {
	return m.logAverage(func(part Conditional) *ir.Expr { return part.LogMass(lower, upper) })
}

// logAverage is the log of the weighted mean of something of each part, given its log.
func (m mixture) logAverage(logOf func(part Conditional) *ir.Expr) *ir.Expr {
	terms := make([]*ir.Expr, len(m.parts))
	total := ir.Number(0)
	for k, part := range m.parts {
		terms[k] = m.weights[k].Log().Add(logOf(part))
		total = total.Add(m.weights[k])
	}
	return ir.LogSumExp(terms...).Add(logPerMass.Of(total.Log()))
}

func (m mixture) Inputs() []*ir.Expr {
	inputs := slices.Clone(m.weights)
	for _, part := range m.parts {
		inputs = append(inputs, part.Inputs()...)
	}
	return inputs
}

func (m mixture) At(values []float64) Variate {
	weights, rest := values[:len(m.parts)], values[len(m.parts):]
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	blended := make(blend, 0, len(m.parts))
	for k, part := range m.parts {
		blended = blended.with(weights[k]/total, part.At(rest[:m.widths[k]]))
		rest = rest[m.widths[k]:]
	}
	return blended
}
