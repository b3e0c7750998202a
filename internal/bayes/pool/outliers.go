package pool

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/fault"
)

const (
	fewestForOutliers = 20  // among fewer units, an outlier widens the population enough to stand out
	mostOutlying      = 0.1 // as a share of the units
	leastOutlierGain  = 3   // in log evidence: a Bayes factor of 20
)

// outliers is the heavy tail of a population: a share of the units comes from one of several much wider members of its
// family, each as likely. The share is estimated by maximum likelihood, as in adaptive shrinkage (Stephens 2017).
type outliers[D dist.Distribution] struct {
	share float64
	wide  []D
	// logEvidences is each distinct unit's, given that it is an outlier.
	logEvidences []float64
}

// fitOutliers gives the population a heavy tail if the data clearly favour one, and returns the joint mode of the
// model that it chose.
func (p *posterior[D]) fitOutliers(ctx context.Context, plain jointMode) jointMode {
	// The share and the mode are estimated by turns. Each further round would cost another search for the mode.
	const firstShare, rounds = 0.02, 3
	centre, spread, farthest := p.bulk()
	p.outliers = &outliers[D]{share: firstShare, wide: wideMembers(p.family, centre, spread, farthest)}
	p.outliers.setLogEvidences(p.family, p.columns)

	meanAxis, sdAxis := p.family.axes()
	spread = min(spread, sdAxis.Upper/2)
	width := spread / meanAxis.Slope(centre) / math.Sqrt(float64(len(p.distinctIndex)))
	top := p.maximiseFrom(ctx, sdAxis.Position(spread), peak{at: meanAxis.Position(centre), width: width})
	for i := 0; i < rounds && top.found(); i++ {
		population, _ := p.family.population(top.inner.at, top.outer.at)
		p.estimateShare(population)
		top = p.maximiseFrom(ctx, top.outer.at, top.inner)
	}
	if top.found() && top.logMass() > plain.logMass()+leastOutlierGain {
		return top
	}
	p.outliers = nil
	return plain
}

// bulk describes the units' own estimates in terms that outliers do not move, and how far from them the farthest
// surely lies.
func (p *posterior[D]) bulk() (centre, spread, farthest float64) {
	var estimates, ses []float64
	for _, kind := range p.distinctIndex {
		if unit := p.distinct[kind]; unit.size > 0 {
			estimate, se := p.family.estimate(unit)
			estimates = append(estimates, estimate)
			ses = append(ses, se)
		}
	}
	centre, spread = medianAndSD(estimates)
	for i, estimate := range estimates {
		farthest = max(farthest, math.Abs(estimate-centre)-2*ses[i])
	}
	return centre, max(spread, median(ses)), farthest
}

// wideMembers returns ever wider members of the family, so that an extreme outlier does not hide a moderate one.
func wideMembers[D dist.Distribution](f family[D], centre, spread, farthest float64) []D {
	// The first is five times as wide as the bulk, so that it does not compete for ordinary units. The ratio is a
	// judgement: a smaller one would fit the outliers more closely, and cost more members.
	const first, ratio, mostMembers = 5, 4, 40
	sd := first * spread
	members := []D{f.wide(centre, sd)}
	for sd < farthest && len(members) < mostMembers {
		sd *= ratio
		members = append(members, f.wide(centre, sd))
	}
	return members
}

func (o *outliers[D]) setLogEvidences(f family[D], c *columns) {
	o.logEvidences = slices.Clone(logEvidences(f, c, o.wide[0]))
	for _, member := range o.wide[1:] {
		for i, logEvidence := range logEvidences(f, c, member) {
			o.logEvidences[i] = floats.LogSumExp([]float64{o.logEvidences[i], logEvidence})
		}
	}
	floats.AddConst(-math.Log(float64(len(o.wide))), o.logEvidences)
}

// logOdds are those of being ordinary, before a unit's data are seen.
func (o *outliers[D]) logOdds() float64 { return math.Log((1 - o.share) / o.share) }

// mix takes each unit's log evidence if ordinary, L, to log((1−share)·eᴸ + share·eᵂ), where W is that if outlying.
// It also gives the probability that each is ordinary. Both last until c is used again.
func (o *outliers[D]) mix(c *columns, ifOrdinary []float64) (mixed, ordinary []float64) {
	vector.Combine(c.argument, o.logOdds(), []float64{1, -1}, [][]float64{ifOrdinary, o.logEvidences})
	vector.Softplus(c.value, c.slope, c.argument)
	vector.Combine(c.value, math.Log(o.share), []float64{1, 1}, [][]float64{c.value, o.logEvidences})
	return c.value, c.slope
}

// estimateShare takes steps of the EM algorithm.
func (p *posterior[D]) estimateShare(population D) {
	const steps = 20
	ifOrdinary := logEvidences(p.family, p.columns, population)
	units := float64(len(p.distinctIndex))
	for range steps {
		_, ordinary := p.outliers.mix(p.columns, ifOrdinary)
		p.outliers.share = min(max(1-vector.Dot(p.repeats, ordinary)/units, 0.5/units), mostOutlying)
	}
}

// given is the probability of each wide member if the unit is an outlier, and the unit's log evidence in that case.
func (o *outliers[D]) given(f family[D], unit observation) (weights []float64, logTotal float64) {
	weights = make([]float64, len(o.wide))
	for i, member := range o.wide {
		weights[i] = logEvidence(f, member, unit)
	}
	return weights, normalise(weights) - math.Log(float64(len(o.wide)))
}

// draw is the value of a unit that is an outlier.
func (o *outliers[D]) draw(f family[D], unit observation, rng *rand.Rand) float64 {
	weights, _ := o.given(f, unit)
	return f.update(o.wide[drawIndex(weights, rng)], unit).Rand(rng)
}

func (o *outliers[D]) warnings(units int) []fault.Warning {
	if o == nil {
		return nil
	}
	return []fault.Warning{fault.Warn("outliers",
		"the outliers, about %.0f of the %d units, are drawn towards the rest far less; "+
			"population describes the rest, and new_unit both kinds",
		max(o.share*float64(units), 1), units)}
}
