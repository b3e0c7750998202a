package model

import (
	"errors"
	"math"
	"slices"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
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
func (m *Model) IsConjugate() bool { return m.conjugacy() != notConjugate }

func (m *Model) conjugacy() conjugacy {
	parameters, outcomes := m.With(Parameter, Simulated), m.With(Outcome)
	if len(parameters) != 1 || len(outcomes) == 0 || parameters[0].group != nil {
		return notConjugate
	}
	common := outcomes[0].law.conjugacy()
	if slices.ContainsFunc(outcomes, func(v *Variable) bool { return v.law.conjugacy() != common || v.isPredictor }) || !parameters[0].law.suits(common) {
		return notConjugate
	}
	return common
}

// conjugacy is that of an outcome's law, in a model of one parameter.
func (l *law) conjugacy() conjugacy {
	family := l.form.Family
	if l.written != nil || l.isImplied || l.isTruncated() || l.left != nil || l.until != nil || l.right != nil && family != dist.ExponentialFamily {
		return notConjugate
	}
	last := l.args[len(l.args)-1].unaliased()
	switch {
	case family == dist.PoissonFamily && last.isProportional():
		return poissonRate
	case family == dist.ExponentialFamily && last.isProportional():
		return exponentialRate
	case family == dist.BinomialFamily && last.parameter() != nil:
		return binomialProbability
	case family == dist.NormalFamily && l.args[0].parameter() != nil && !last.random:
		return normalMean
	case family == dist.NormalFamily && !l.args[0].random && last.isCall("sqrt") && last.args[0].parameter() != nil:
		return normalVariance
	}
	return notConjugate
}

// isProportional reports whether e is the parameter, alone or times data.
func (e *expr) isProportional() bool {
	switch e = e.unaliased(); {
	case e.isCall("*") && !e.args[0].random:
		return e.args[1].isProportional()
	case (e.isCall("*") || e.isCall("/")) && !e.args[1].random:
		return e.args[0].isProportional()
	}
	return e.parameter() != nil
}

// suits reports whether a prior is conjugate.
func (l *law) suits(c conjugacy) bool {
	family := l.form.Family
	lower, upper := l.literalBounds()
	flat := family == dist.FlatFamily || family == dist.UniformFamily
	switch c {
	case poissonRate, exponentialRate:
		return (flat || family == dist.GammaFamily || family == dist.ExponentialFamily) && lower == 0 && math.IsInf(upper, 1)
	case binomialProbability:
		return (flat || family == dist.BetaFamily) && lower == 0 && upper == 1
	case normalMean:
		return (flat || family == dist.NormalFamily) && math.IsInf(lower, -1) && math.IsInf(upper, 1)
	case normalVariance:
		return family == dist.InverseGammaFamily && lower == 0 && math.IsInf(upper, 1)
	default:
		return false
	}
}

// Exact is the posterior of a conjugate model's one parameter, with any warning that the data contradict the model.
func (b *Bound) Exact() (posterior dist.Distribution, warnings []fault.Warning, err error) {
	defer catch(&err)
	v := b.With(Parameter)[0]
	// With the parameter at 1, an argument that is proportional to it is its multiplier.
	l := &lowering{b, map[*Variable]*ir.Expr{v: ir.Number(1)}}
	var p []float64
	for _, e := range l.scope(v, nil).distribution().p {
		p = append(p, e.At(0))
	}
	rows, family := l.conjugateRows(), v.law.form.Family

	var evidence conjugate.Evidence
	switch b.conjugacy() {
	case poissonRate:
		evidence, err = evidenceOf(conjugate.Poisson(gammaPrior(family, p), conjugate.Counts{Counts: rows.y, Exposures: rows.last}))
	case exponentialRate:
		times := ir.Column(rows.y).Mul(ir.Column(rows.last)).Values
		evidence, err = evidenceOf(conjugate.Exponential(gammaPrior(family, p), conjugate.Lifetimes{Times: times, Censored: rows.censored}))
	case binomialProbability:
		prior := dist.Beta{Alpha: 1, Beta: 1}
		if family == dist.BetaFamily {
			prior = dist.Beta{Alpha: p[0], Beta: p[1]}
		}
		evidence, err = evidenceOf(conjugate.Binomial(prior, conjugate.Batches{Successes: rows.y, Trials: rows.first}))
	case normalMean:
		prior := conjugate.FlatMean
		if family == dist.NormalFamily {
			prior = dist.Normal{Mu: p[0], Sigma: p[1]}
		}
		sample, sd := conjugate.WeightedSampleOf(rows.y, rows.last)
		evidence, err = evidenceOf(conjugate.NormalMean(prior, sample, sd))
	default:
		deviations := conjugate.SampleOf(ir.Column(rows.y).Sub(ir.Column(rows.first)).Values)
		evidence, err = evidenceOf(conjugate.NormalVariance(dist.InverseGamma{Shape: p[0], Scale: p[1]}, deviations.N, deviations.SumSquaresAbout(0)))
	}
	if refusal, refused := errors.AsType[*fault.Error](err); refused {
		return nil, nil, v.errorf("%s", refusal.Error())
	}
	return evidence.Quantities.Quantities[0].Distribution, evidence.Warnings, err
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

func (l *lowering) conjugateRows() conjugateRows {
	rows := conjugateRows{last: []float64{}}
	for _, v := range l.With(Outcome) {
		for seen, s := range l.observed(v) {
			if s == nil {
				continue
			}
			d := s.distribution()
			y := s.observations(d, sight(seen))
			for i := range s.size {
				last := d.p[len(d.p)-1].At(i)
				if last == 0 && y.At(i) > 0 {
					fail(s.errorAt(v.formula, i, "%s is %s, where its rate on line %d is 0", fault.Clip(v.Name), fault.Number(y.At(i)), v.law.Line))
				}
				rows.y, rows.first, rows.last = append(rows.y, y.At(i)), append(rows.first, d.p[0].At(i)), append(rows.last, last)
				rows.censored = append(rows.censored, sight(seen) == seenAtLeast)
			}
		}
	}
	return rows
}
