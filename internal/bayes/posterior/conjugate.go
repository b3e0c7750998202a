package posterior

import (
	"errors"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// conjugacy is a way for an outcome to depend on one parameter so that its posterior has a closed form.
type conjugacy uint8

const (
	notConjugate conjugacy = iota
	poissonRate
	exponentialRate
	binomialProbability
	normalMean
	normalVariance
)

// IsConjugate reports whether the posterior has a closed form.
func IsConjugate(m *graph.Model) bool { return conjugacyOf(m) != notConjugate }

func conjugacyOf(m *graph.Model) conjugacy {
	parameters, outcomes := m.With(graph.Parameter, graph.Simulated, graph.Unknown), m.With(graph.Outcome)
	if len(parameters) != 1 || len(outcomes) == 0 || parameters[0].Axis != nil || parameters[0].Role != graph.Parameter {
		return notConjugate
	}
	common := conjugacyOfLaw(outcomes[0].Law)
	differs := func(v *graph.Variable) bool {
		return conjugacyOfLaw(v.Law) != common || v.IsPredictor || v.IsLagged || v.Starts != nil
	}
	if slices.ContainsFunc(outcomes, differs) || !common.suits(parameters[0].Law) {
		return notConjugate
	}
	return common
}

// conjugacyOfLaw is that of an outcome, in a model of one parameter.
func conjugacyOfLaw(l *graph.Law) conjugacy {
	family := l.Family()
	isRightCensored := l.Form == dist.CensoredForm && l.Args[dist.CensoredLeft] == nil && l.Args[dist.CensoredUpper] == nil
	if isRightCensored && family == dist.ExponentialFamily {
		l = l.Inners[0]
	}
	if l.Inners != nil || l.Member != nil || l.Form.Half {
		return notConjugate
	}
	first, last := l.Args[0], l.Args[len(l.Args)-1].Unaliased()
	switch {
	case family == dist.PoissonFamily && isProportional(last):
		return poissonRate
	case family == dist.ExponentialFamily && isProportional(last):
		return exponentialRate
	case family == dist.BinomialFamily && last.Parameter() != nil:
		return binomialProbability
	case family == dist.NormalFamily && first.Parameter() != nil && !last.IsRandom:
		return normalMean
	case family == dist.NormalFamily && !first.IsRandom && hasParameterAsVariance(l):
		return normalVariance
	}
	return notConjugate
}

func hasParameterAsVariance(normal *graph.Law) bool {
	argument, scale := normal.Form.Arguments[1], normal.Args[1].Unaliased()
	if argument.IsSD {
		return scale.Calls("sqrt") && scale.Args[0].Parameter() != nil
	}
	return argument.Name == dist.Variance && scale.Parameter() != nil
}

// isProportional reports whether e is the parameter, alone or times data.
func isProportional(e *graph.Expr) bool {
	e = e.Unaliased()
	switch {
	case e.Calls("*") && !e.Args[0].IsRandom:
		return isProportional(e.Args[1])
	case e.Calls("*", "/") && !e.Args[1].IsRandom:
		return isProportional(e.Args[0])
	}
	return e.Parameter() != nil
}

// suits reports whether a prior is conjugate.
func (c conjugacy) suits(prior *graph.Law) bool {
	if !prior.IsPlain() {
		return false
	}
	family := prior.Family()
	lower, upper := prior.LiteralBounds()
	isFlat := family == dist.FlatFamily || family == dist.UniformFamily
	isOnHalfLine := lower == 0 && math.IsInf(upper, 1)
	switch c {
	case poissonRate, exponentialRate:
		return (isFlat || family == dist.GammaFamily || family == dist.ExponentialFamily) && isOnHalfLine
	case binomialProbability:
		return (isFlat || family == dist.BetaFamily) && lower == 0 && upper == 1
	case normalMean:
		return (isFlat || family == dist.NormalFamily) && math.IsInf(lower, -1) && math.IsInf(upper, 1)
	case normalVariance:
		return family == dist.InverseGammaFamily && isOnHalfLine
	default:
		return false
	}
}

// Solve gives the posterior of a conjugate model's one parameter, with any warning that the data contradict the model.
func Solve(d *design.Design) (_ dist.Distribution, _ []fault.Warning, err error) {
	defer bailout.Catch(&err)
	v := d.Model.With(graph.Parameter)[0]
	frame := d.NewFrame()
	frame.Set(v, ir.Number(1)) // so that an argument that is proportional to it is its multiplier
	prior := frame.Scope(v, nil).Law().Base()
	evidence, err := conjugacyOf(d.Model).update(prior, conjugateRowsOf(d.Model, frame))
	if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
		return nil, nil, v.Errorf("%s", refusal.Error())
	}
	if err != nil {
		return nil, nil, err
	}
	return evidence.Quantities.Quantities[0].Distribution, evidence.Warnings, nil
}

func (c conjugacy) update(prior *dist.Parametric, rows conjugateRows) (conjugate.Evidence, error) {
	var p []float64
	for _, e := range prior.P {
		p = append(p, e.At(0))
	}
	switch c {
	case poissonRate:
		counts := conjugate.Counts{Counts: rows.y, Exposures: rows.last}
		return evidenceOf(conjugate.Poisson(gammaPrior(prior.Family, p), counts))
	case exponentialRate:
		lifetimes := conjugate.Lifetimes{Times: ir.Column(rows.y).Mul(ir.Column(rows.last)).Values, Censored: rows.censored}
		return evidenceOf(conjugate.Exponential(gammaPrior(prior.Family, p), lifetimes))
	case binomialProbability:
		beta := dist.Beta{Alpha: 1, Beta: 1}
		if prior.Family == dist.BetaFamily {
			beta = dist.Beta{Alpha: p[0], Beta: p[1]}
		}
		return evidenceOf(conjugate.Binomial(beta, conjugate.Batches{Successes: rows.y, Trials: rows.first}))
	case normalMean:
		normal := conjugate.FlatMean
		if prior.Family == dist.NormalFamily {
			normal = dist.Normal{Mu: p[0], Sigma: p[1]}
		}
		sample, sd := conjugate.WeightedSampleOf(rows.y, rows.last)
		return evidenceOf(conjugate.NormalMean(normal, sample, sd))
	default:
		deviations := conjugate.SampleOf(ir.Column(rows.y).Sub(ir.Column(rows.first)).Values)
		inverseGamma := dist.InverseGamma{Shape: p[0], Scale: p[1]}
		return evidenceOf(conjugate.NormalVariance(inverseGamma, deviations.N, deviations.SumSquaresAbout(0)))
	}
}

func evidenceOf[Family any](update conjugate.Update[Family], err error) (conjugate.Evidence, error) {
	return update.Evidence, err
}

func gammaPrior(family *dist.Family, p []float64) dist.Gamma {
	switch family {
	case dist.GammaFamily:
		return dist.Gamma{Shape: p[0], Rate: p[1]}
	case dist.ExponentialFamily:
		return dist.Gamma{Shape: 1, Rate: p[0]}
	}
	return dist.Gamma{Shape: 1} // flat
}

// conjugateRows are the observed rows of every outcome, with the first and last of their distribution's parameters.
type conjugateRows struct {
	y, first, last []float64
	censored       []bool
}

func conjugateRowsOf(m *graph.Model, frame *design.Frame) conjugateRows {
	rows := conjugateRows{last: []float64{}}
	for _, v := range m.With(graph.Outcome) {
		for _, block := range frame.Blocks(v) {
			rows.add(block)
		}
	}
	return rows
}

func (rows *conjugateRows) add(block design.Block) {
	v, d := block.Owner, block.Law()
	y, p := block.CheckedValues(d), d.Base().P
	for i := range block.Size {
		last := p[len(p)-1].At(i)
		if last == 0 && y.At(i) > 0 {
			fail(block.ErrorAt(v.Formula, i, "%s is %s, where its rate on line %d is 0", fault.Clip(v.Name), fault.Number(y.At(i)), v.Law.Line))
		}
		rows.y = append(rows.y, y.At(i))
		rows.first = append(rows.first, p[0].At(i))
		rows.last = append(rows.last, last)
		rows.censored = append(rows.censored, block.Seen == dist.AtLeast)
	}
}
