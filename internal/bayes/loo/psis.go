// Package loo takes each row's log likelihood at the draws of one fit, and gives an estimate of how well the model
// would predict that row had it been left out.
//
// psis.go makes the estimate for one row, by Pareto-smoothed importance sampling. stacking.go then weighs several
// models by their estimates.
package loo

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/vector"
)

// Point is what one row's log likelihood, over the draws, says.
type Point struct {
	// ELPD is the log of the row's predictive density given the other rows, and LPPD that given all rows.
	ELPD, LPPD float64
	// Variance is that of the log likelihood, which is WAIC's penalty.
	Variance float64
	// ParetoK is the shape of the importance ratios' tail. The greater it is, the less ELPD can be trusted.
	ParetoK float64
}

// Smoother does Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024), taking the draws as
// independent, which NUTS's nearly are. It is scratch space for one goroutine.
type Smoother struct {
	shifted, exps, slopes, tail, terms []float64
}

// NewSmoother is for that many draws.
func NewSmoother(draws int) *Smoother {
	fresh := func() []float64 { return make([]float64, draws) }
	return &Smoother{fresh(), fresh(), fresh(), fresh(), fresh()}
}

// exp sets s.exps to exp(sign × x + shift), and returns their sum.
func (s *Smoother) exp(x []float64, sign, shift float64) float64 {
	vector.Combine(s.shifted, shift, []float64{sign}, [][]float64{x})
	vector.Exp(s.exps, s.slopes, s.shifted)
	return vector.Sum(s.exps)
}

// Point weights each draw by 1/likelihood, which leaves the row out, and replaces the largest weights by quantiles of a
// generalised Pareto distribution fitted to them.
func (s *Smoother) Point(logLikelihood []float64) Point {
	draws := float64(len(logLikelihood))
	least, greatest := floats.Min(logLikelihood), floats.Max(logLikelihood)
	p := Point{LPPD: greatest + math.Log(s.exp(logLikelihood, 1, -greatest)/draws)}
	mean := vector.Sum(s.shifted) / draws
	p.Variance = max(vector.Dot(s.shifted, s.shifted)-draws*mean*mean, 0) / (draws - 1)

	// The greatest weight is 1. Weight × likelihood is exp(least) for every draw whose weight is left as it is.
	weights := s.exp(logLikelihood, -1, least)
	products := draws
	// The size of the tail is the paper's. Two parameters cannot be fitted to fewer than leastTail weights.
	const leastTail = 5
	if size := int(math.Ceil(min(draws/5, 3*math.Sqrt(draws)))); size < leastTail {
		p.ParetoK = math.Inf(1)
	} else if tail := s.largest(size + 1); tail[1+size/4] > tail[0] {
		cutoff, excess := tail[0], tail[1:]
		floats.AddConst(-cutoff, excess)
		shape, scale := s.fitPareto(excess)
		for i, x := range excess {
			level := (float64(i) + 0.5) / float64(size)
			smoothed := min(cutoff+scale*math.Expm1(-shape*math.Log1p(-level))/shape, 1)
			weights = weights + smoothed - (cutoff + x)
			products = products + smoothed/(cutoff+x) - 1
		}
		p.ParetoK = shape
	}
	p.ELPD = least + math.Log(products/weights)
	return p
}

// largest returns the count greatest values of s.exps, in increasing order. It sorts only the values above a
// threshold, which it takes from a subsample so that about twice as many as needed pass. If too few do, it sorts all.
func (s *Smoother) largest(count int) []float64 {
	// A sparser subsample is quicker to sort, and gives a noisier threshold. The result is the same.
	const every = 16
	sample := s.tail[:0]
	for i := 0; i < len(s.exps); i += every {
		sample = append(sample, s.exps[i])
	}
	slices.Sort(sample)
	for _, threshold := range []float64{sample[max(len(sample)-2*count/every-2, 0)], math.Inf(-1)} {
		s.tail = s.tail[:0]
		for _, x := range s.exps {
			if !(x < threshold) {
				s.tail = append(s.tail, x)
			}
		}
		if len(s.tail) >= count {
			break
		}
	}
	slices.Sort(s.tail)
	return s.tail[len(s.tail)-count:]
}

// fitPareto is the posterior mean of Zhang and Stephens (2009) over a grid of θ = −shape/scale, for sorted x. The
// shape is then drawn towards ½ as if by ten more values.
func (s *Smoother) fitPareto(x []float64) (shape, scale float64) {
	n := float64(len(x))
	shapeAt := func(theta float64) float64 {
		vector.Combine(s.shifted[:len(x)], 0, []float64{-theta}, [][]float64{x})
		vector.Log1p(s.terms[:len(x)], s.slopes, s.shifted)
		return vector.Sum(s.terms[:len(x)]) / n
	}
	points := 30 + int(math.Sqrt(n))
	quartile := x[int(n/4+0.5)-1]
	if quartile == 0 {
		quartile = x[len(x)/4]
	}
	grid, weights := make([]float64, points), make([]float64, points)
	for j := range grid {
		grid[j] = 1/x[len(x)-1] + (1-math.Sqrt(float64(points)/(float64(j)+0.5)))/(3*quartile)
		k := shapeAt(grid[j])
		weights[j] = n * (math.Log(-grid[j]/k) - k - 1)
	}
	greatest := floats.Max(weights)
	for j := range weights {
		weights[j] = math.Exp(weights[j] - greatest)
	}
	theta := stat.Mean(grid, weights)
	shape = shapeAt(theta)
	return (n*shape + 5) / (n + 10), -shape / theta
}

// TrustedK is the greatest Pareto k at which an estimate from that many draws is reliable (Vehtari et al. 2024).
func TrustedK(draws int) float64 { return min(1-1/math.Log10(float64(draws)), 0.7) }

// Total is the sum of a figure over rows that each count so many times, and its standard error.
func Total(pointwise, counts []float64) (sum, se float64) {
	return floats.Dot(pointwise, counts), math.Sqrt(floats.Sum(counts) * stat.Variance(pointwise, counts))
}
