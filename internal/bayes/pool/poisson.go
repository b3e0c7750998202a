package pool

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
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
func newGammaPoisson(events, exposures []float64, pointer string) (family[dist.Gamma], error) {
	var rates, exposed float64
	for i, exposure := range exposures {
		if exposure > 0 {
			rates += events[i] / exposure
			exposed++
		}
	}
	if exposed == 0 {
		return nil, fault.At(pointer, "every exposure is 0, so nothing is known of the rate; give data with some exposure")
	}
	return gammaPoisson{max((floats.Sum(events)+0.5)/floats.Sum(exposures), rates/exposed)}, nil
}

func (f gammaPoisson) axes() (mean, sd dist.Axis) {
	axis := dist.Axis{Support: dist.Gamma{}.Support(), Scale: f.typical}
	return axis, axis
}

func (gammaPoisson) start() (u, w float64) { return 0, 0 }

func (f gammaPoisson) population(u, w float64) (dist.Gamma, float64) {
	s, mean := math.Exp(w-u), math.Exp(u)
	return dist.Gamma{Shape: 1 / (s * s), Rate: 1 / (s * s * mean * f.typical)}, u/2 - mean/20 + logSpreadPrior(s)
}

func (gammaPoisson) logEvidence(population dist.Gamma, unit observation) float64 {
	return conjugate.CountOver(population, unit.size).LogDensity(unit.value)
}

func (gammaPoisson) update(population dist.Gamma, unit observation) dist.Gamma {
	return dist.Gamma{Shape: population.Shape + unit.value, Rate: population.Rate + unit.size}
}

func (gammaPoisson) withMoments(mean, variance float64) (dist.Gamma, bool) {
	rate := mean / variance
	return dist.Gamma{Shape: mean * rate, Rate: rate}, variance > 0
}
