package pool

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/fault"
)

// Poisson pools the rates of units, given the total events and exposure of each.
func Poisson(ctx context.Context, events, exposures []float64, o Options) (*Result, error) {
	f, err := newGammaPoisson(events, exposures, "/units")
	if err != nil {
		return nil, err
	}
	return analyse(ctx, f, "rate", observations(events, exposures), o)
}

// gammaPoisson is the model
//
//	events ~ Poisson(rate·exposure)    rate ~ Gamma(1/s², 1/(s²μ))
//	μ ~ Gamma(½, 1/(20·typical))       s ~ Exponential(1)
//
// where s is the rates' coefficient of variation. The prior of μ is Jeffreys's, tapered far
// above the data: untapered, it leaves the posterior improper where s is large.
type gammaPoisson struct{ typical float64 }

// newGammaPoisson takes as typical the greater of the overall rate and the units' average rate.
func newGammaPoisson(events, exposures []float64, pointer string) (counting[dist.Gamma], error) {
	var rates, exposed float64
	for i, exposure := range exposures {
		if exposure > 0 {
			rates += events[i] / exposure
			exposed++
		}
	}
	if exposed == 0 {
		return nil, fault.At(pointer,
			"every exposure is 0, so nothing is known of the rate; give data with some exposure")
	}
	return gammaPoisson{max((floats.Sum(events)+0.5)/floats.Sum(exposures), rates/exposed)}, nil
}

func (f gammaPoisson) axes() (mean, sd dist.Axis) {
	axis := dist.Axis{Support: dist.Gamma{}.Support(), Scale: f.typical}
	return axis, axis
}

func (gammaPoisson) start() (u, w float64) { return 0, 0 }

func (f gammaPoisson) population(u, w float64) (dist.Gamma, float64) {
	s := math.Exp(w - u)
	population, logPrior := f.withSpread(u, s)
	return population, logPrior + logSpreadPrior(s)
}

func (f gammaPoisson) withSpread(u, s float64) (dist.Gamma, float64) {
	mean := math.Exp(u)
	return dist.Gamma{Shape: 1 / (s * s), Rate: 1 / (s * s * mean * f.typical)}, u/2 - mean/20
}

// logEvidence is the negative binomial's log mass in saddle-point form, for events that need not be whole.
func (gammaPoisson) logEvidence(population dist.Gamma, unit observation) float64 {
	shape := population.Shape
	expected := population.Mean() * unit.size
	deviance := gammaDeviance(unit.value, expected, shape)
	return special.LogBinomialPeak(shape, unit.value) - deviance/2 - math.Log1p(unit.value/shape)
}

// gammaDeviance is that of a Poisson count whose mean is gamma with the given shape: the negative binomial's.
func gammaDeviance(count, expected, shape float64) float64 {
	p, q := shape/(shape+expected), expected/(shape+expected)
	return 2 * special.BinomialDeviance(shape, count, p, q, p*(expected-count))
}

func (gammaPoisson) greatestCount(unit observation) float64 { return unit.value }

// addLogEvidences adds log(Γ(a+y) / (Γ(a)·aʸ)) + y·log(μ/typical) − (a+y)·log(1 + x/b), for y events over the exposure
// x.
func (f gammaPoisson) addLogEvidences(c *columns, population dist.Gamma) {
	c.addLogRising(1, population.Shape, c.values)
	floats.ScaleTo(c.argument, 1/population.Rate, c.sizes)
	vector.Log1p(c.value, c.slope, c.argument)
	vector.Mul(c.argument, c.value, c.values)
	weights := []float64{1, math.Log(population.Mean() / f.typical), -population.Shape, -1}
	vector.Combine(c.sum, 0, weights, [][]float64{c.sum, c.values, c.value, c.argument})
}

func (gammaPoisson) outcome(population dist.Gamma, exposure float64) dist.Density {
	return conjugate.CountOver(population, exposure)
}

func (gammaPoisson) estimate(unit observation) (value, se float64) {
	own := dist.Gamma{Shape: unit.value + 0.5, Rate: unit.size}
	return own.Mean(), own.SD()
}

func (f gammaPoisson) wide(centre, sd float64) dist.Gamma {
	member, _ := f.withMoments(max(centre, sd), sd*sd)
	return member
}

func (gammaPoisson) update(population dist.Gamma, unit observation) dist.Gamma {
	return dist.Gamma{Shape: population.Shape + unit.value, Rate: population.Rate + unit.size}
}

func (gammaPoisson) withMoments(mean, variance float64) (dist.Gamma, bool) {
	rate := mean / variance
	return dist.Gamma{Shape: mean * rate, Rate: rate}, variance > 0
}
