// Package pool takes the data of many units, and gives the posterior of each under partial pooling, with their ranks.
// The units are draws from a population whose mean and sd are integrated over by quadrature, so only ranks and
// requested draws depend on the seed.
//
//  1. A family (poisson.go, binomial.go, normal.go) gives the conjugate algebra and the hyperprior, and information.go
//     computes the units' marginal likelihoods.
//  2. jointmode.go finds the mode of the population's mean and sd, and outliers.go gives the population a heavy
//     tail if the data favour one.
//  3. grid.go places nodes over the population's posterior, and griddensity.go interpolates between them.
//  4. marginal.go mixes each unit's conjugate posteriors over the nodes. sketch.go and eventless.go make that
//     cheaper when there are many units.
//  5. draws.go simulates the ranks, and any requested draws.
//
// An alert (anomaly.go) treats the periods of a history as units. It sets incidents aside (incidents.go and
// recurrence.go), fits the rest (history.go), and predicts the current periods.
package pool

import (
	"context"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// MaxUnits bounds the units of one request. Callers enforce it, and that there are at least two.
const MaxUnits = 100_000

// Options say what to report.
type Options struct {
	Summary  summary.Options
	Minimize bool // whether the lowest value ranks first
	Top      int  // the last rank that ProbTop counts; zero means 1
	Seed     uint64

	ofComplement bool // the units' values are to be reported as 1 minus themselves
}

func (o Options) reported(d dist.Distribution) dist.Distribution {
	if o.ofComplement {
		return dist.Complement{Of: d}
	}
	return d
}

func (o Options) reportedDraw(x float64) float64 {
	if o.ofComplement {
		return 1 - x
	}
	return x
}

// Rank is a unit's place, where 1 is best, with an interval at the summary's level.
type Rank struct {
	Median int `json:"median"`
	Lower  int `json:"lower"`
	Upper  int `json:"upper"`
}

// Unit is what is known of one unit.
type Unit struct {
	Summary summary.Table
	Rank    Rank
	ProbTop float64
}

// Result describes the population, a unit not yet seen, and the units in the order given.
type Result struct {
	Population summary.Table // "mean" and "sd", of the units that are not outliers
	NewUnit    summary.Table
	Units      []Unit
	Warnings   []fault.Warning
}

// observation is one unit's data: events over an exposure, successes in trials, or an
// estimate with the reciprocal of its standard error. The zero value is no data.
type observation struct{ value, size float64 }

func observations(values, sizes []float64) []observation {
	units := make([]observation, len(values))
	for i := range units {
		units[i] = observation{values[i], sizes[i]}
	}
	return units
}

// family is a kind of population, D, with a likelihood to which it is conjugate.
type family[D dist.Distribution] interface {
	// axes give the population's mean and sd the coordinates u and w.
	axes() (mean, sd dist.Axis)
	// start is a rough guess at u and w.
	start() (u, w float64)
	// population also gives the log hyperprior density of (u, w) up to a constant, which is
	// −Inf or NaN where there is no such population.
	population(u, w float64) (population D, logPrior float64)
	// logEvidence is log p(unit | population), up to a term in the unit alone.
	logEvidence(population D, unit observation) float64
	update(population D, unit observation) D
	// withMoments reports false if rounding leaves no such member of the family.
	withMoments(mean, variance float64) (D, bool)
	// estimate is what a unit's own data say of its value.
	estimate(unit observation) (value, se float64)
	// wide has about that sd. Its mean is the centre, or as near as leaves its density finite at a boundary.
	wide(centre, sd float64) D
}

// logSpreadPrior is the log density of log s, for s ~ Exponential(1). Each family measures
// the differences between its units by an s without dimension.
func logSpreadPrior(s float64) float64 { return dist.Gamma{Shape: 2, Rate: 1}.LogDensity(s) }

// analyse pools the units, and calls the value of each by the name of the quantity.
func analyse[D dist.Distribution](
	ctx context.Context, f family[D], quantity string, units []observation, o Options,
) (*Result, error) {
	if err := o.Summary.CheckSize(len(units) + 3); err != nil {
		return nil, err
	}
	p, err := integrate(ctx, f, units, "/units")
	if err != nil {
		return nil, err
	}
	// The first three summaries are of the population's mean, its sd and a new unit. The distinct units follow.
	quantities := func(scratch *mixture[D], i int) summary.Joint {
		switch i {
		case 0:
			return summary.Single("mean", o.reported(dist.Numerical{Density: p.populationMean()}))
		case 1:
			return summary.Single("sd", dist.Numerical{Density: p.sd})
		case 2:
			return summary.Single(quantity, o.reported(dist.Numerical{Density: p.marginal(observation{})}))
		}
		return summary.Single(quantity, o.reported(p.unitDistribution(scratch, p.distinct[i-3], o.Summary.Level)))
	}
	withoutDraws := o.Summary
	withoutDraws.Draws = 0
	described := make(summary.Table, 3+len(p.distinct))
	standIns := p.standIns(ctx)
	newScratch := func() *mixture[D] { return new(mixture[D]) }
	err = parallel.WithState(ctx, len(described), newScratch, func(scratch *mixture[D], i int) error {
		if i >= 3 && standIns[i-3] != i-3 {
			return nil
		}
		table, err := summary.Exact(ctx, quantities(scratch, i), withoutDraws, 0)
		copy(described[i:], table)
		return err
	})
	if err != nil {
		return nil, err
	}

	result := &Result{Population: described[:2:2], NewUnit: described[2:3:3], Units: make([]Unit, len(units))}
	result.Warnings = append(fewUnits(units, "units"), p.outliers.warnings(len(units))...)
	for i, kind := range p.distinctIndex {
		result.Units[i].Summary = summary.Table{described[3+standIns[kind]]}
	}
	if err := p.addRanks(ctx, result, o); err != nil {
		return nil, err
	}
	if err := p.addDraws(ctx, result, o); err != nil {
		return nil, err
	}
	return result, nil
}

// fewUnits warns when the data say next to nothing about the population's sd.
func fewUnits(units []observation, noun string) []fault.Warning {
	// The value is a judgement. Even five normal values give their sd only to about 35%.
	const enough = 5
	count := informative(units)
	if count >= enough {
		return nil
	}
	return []fault.Warning{fault.Warn("few_units",
		"with data on only %d of the %s, how much they differ rests largely on the hyperprior; "+
			"%d or more let the data speak",
		count, noun, enough)}
}
