package pool

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
)

// Normal pools the means of units, given an estimate of each and its standard error.
func Normal(ctx context.Context, estimates, ses []float64, o Options) (*Result, error) {
	return analyse(ctx, newNormalNormal(estimates, ses), "mean", estimated(estimates, ses), o)
}

func estimated(estimates, ses []float64) []observation {
	units := observations(estimates, ses)
	for i, se := range ses {
		units[i].size = 1 / se
	}
	return units
}

// normalNormal is the model
//
//	estimate ~ Normal(mean, se)    mean ~ Normal(μ, s·scale)
//	μ ~ Flat()                     s ~ Exponential(1)
//
// where scale² is the variance of the estimates plus the square of their median se.
type normalNormal struct{ origin, scale float64 }

func newNormalNormal(estimates, ses []float64) family[dist.Normal] {
	sorted := slices.Sorted(slices.Values(ses))
	return normalNormal{
		origin: estimates[slices.Index(ses, sorted[0])], // digits are needed most near the surest estimate
		scale:  math.Hypot(stat.StdDev(estimates, nil), stat.Quantile(0.5, stat.Empirical, sorted, nil)),
	}
}

func (f normalNormal) axes() (mean, sd dist.Axis) {
	return dist.Axis{Support: dist.Normal{}.Support(), Origin: f.origin, Scale: f.scale},
		dist.Axis{Support: dist.Support{Upper: math.Inf(1)}, Scale: f.scale}
}

func (normalNormal) start() (u, w float64) { return 0, 0 }

func (f normalNormal) population(u, w float64) (dist.Normal, float64) {
	s := math.Exp(w)
	return dist.Normal{Mu: f.origin + u*f.scale, Sigma: s * f.scale}, logSpreadPrior(s)
}

func (normalNormal) logEvidence(population dist.Normal, unit observation) float64 {
	return dist.Normal{Mu: population.Mu, Sigma: math.Hypot(population.Sigma, 1/unit.size)}.LogDensity(unit.value)
}

func (normalNormal) update(population dist.Normal, unit observation) dist.Normal {
	ratio := population.Sigma * unit.size
	shrinkage := 1 / (1 + ratio*ratio)
	mean := shrinkage*population.Mu + ratio*ratio*shrinkage*unit.value
	return dist.Normal{Mu: mean, Sigma: population.Sigma * math.Sqrt(shrinkage)}
}

func (normalNormal) withMoments(mean, variance float64) (dist.Normal, bool) {
	return dist.Normal{Mu: mean, Sigma: math.Sqrt(variance)}, variance > 0
}

func (normalNormal) estimate(unit observation) (value, se float64) { return unit.value, 1 / unit.size }

func (normalNormal) wide(centre, sd float64) dist.Normal { return dist.Normal{Mu: centre, Sigma: sd} }
