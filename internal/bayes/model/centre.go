package model

import "bayesd/internal/bayes/dist"

// alone is an outcome with the distribution that it has whatever the other members of its MultiNormal are.
func (v *Variable) alone() *Variable {
	if v.law.marginal == nil {
		return v
	}
	member := *v
	member.law = v.law.marginal
	return &member
}

// Means gives an outcome's mean in a row, for each draw. It is not finite where there is none in closed form.
func (p *Predictor) Means(outcome *Variable, row int) ([]float64, error) {
	return p.centres(outcome, row, 1, func(d dist.Distribution, lower, upper float64) float64 {
		if support := d.Support(); lower > support.Lower || upper < support.Upper {
			return nan
		}
		return d.Mean()
	})
}

// Medians gives an outcome's median in a row. Each is a search, so only some hundreds of the draws are used.
func (p *Predictor) Medians(outcome *Variable, row int) ([]float64, error) {
	return p.centres(outcome, row, max(1, p.fit.Draws.Count()/500), func(d dist.Distribution, lower, upper float64) float64 {
		return dist.QuantileBetween(d, lower, upper, 0.5)
	})
}

func (p *Predictor) centres(outcome *Variable, row, step int, centre func(d dist.Distribution, lower, upper float64) float64) (centres []float64, err error) {
	defer catch(&err)
	return p.row(row).overDraws(outcome.alone(), step, func(family *dist.Family, values []float64) float64 {
		parameters := len(values) - 2 // the bounds follow
		return centre(family.New(values[:parameters]), values[parameters], values[parameters+1])
	}), nil
}

// Draw gives a new value of an outcome in a row, for each draw. Every row takes the same random numbers, so that a band
// through the rows is smooth.
func (p *Predictor) Draw(outcome *Variable, row int) (draws []float64, err error) {
	defer catch(&err)
	r := p.row(row)
	return r.draw(outcome.alone(), r.stream(outcome.Name, 0)).Values, nil
}
