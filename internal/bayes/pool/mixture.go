package pool

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
)

// moments accumulates the mean and variance of a mixture, by Welford's update.
type moments struct {
	weight, mean    float64
	between, within float64 // weighted sums of the two parts of the variance
}

func (m *moments) add(weight, mean, sd float64) {
	if weight == 0 {
		return
	}
	before := m.weight
	gap := mean - m.mean
	m.weight += weight
	share := weight / m.weight
	m.mean += share * gap
	m.between += before * share * gap * gap
	m.within += weight * sd * sd
}

func (m *moments) variance() float64 { return (m.between + m.within) / m.weight }
func (m *moments) Mean() float64     { return m.mean }
func (m *moments) SD() float64       { return math.Sqrt(m.variance()) }

// mixture is a weighted sum of distributions with one support. The weights sum to 1.
type mixture[D dist.Density] struct {
	weights []float64
	parts   []D
	moments
}

func (m *mixture[D]) include(weight float64, part D) { m.includeAs(weight, part, part) }

// includeAs takes the moments of part, and the shape of its stand-in.
func (m *mixture[D]) includeAs(weight float64, part, standIn D) {
	if weight > 0 {
		m.weights = append(m.weights, weight)
		m.parts = append(m.parts, standIn)
		m.add(weight, part.Mean(), part.SD())
	}
}

func (m *mixture[D]) Support() dist.Support { return m.parts[0].Support() }
func (m *mixture[D]) Mode() float64         { return modeOf(m) }

func (m *mixture[D]) LogDensity(x float64) float64 {
	density := 0.0
	for i, part := range m.parts {
		density += m.weights[i] * math.Exp(part.LogDensity(x))
	}
	return math.Log(density)
}

func (m *mixture[D]) Tails(x float64) (lower, upper float64) {
	for i, part := range m.parts {
		below, above := part.Tails(x)
		lower += m.weights[i] * below
		upper += m.weights[i] * above
	}
	return lower / (lower + upper), upper / (lower + upper)
}

func (m *mixture[D]) Rand(rng *rand.Rand) float64 {
	return m.parts[drawIndex(m.weights, rng)].Rand(rng)
}

// drawIndex picks one of the weights, which sum to 1.
func drawIndex(weights []float64, rng *rand.Rand) int {
	rest := rng.Float64()
	for i, weight := range weights {
		rest -= weight
		if rest < 0 {
			return i
		}
	}
	return len(weights) - 1
}

// normalise turns logs of weights into weights that sum to 1, and returns the log of their former sum.
func normalise(weights []float64) (logTotal float64) {
	logTotal = floats.LogSumExp(weights)
	for i, logWeight := range weights {
		weights[i] = math.Exp(logWeight - logTotal)
	}
	return logTotal
}

// modeOf is the top of the peak that holds the median, or the boundary if the density rises
// all the way to it. The highest point would not do: any mixture with a gamma or beta shape
// below 1, however slight its weight, is infinite at a boundary.
func modeOf(d dist.Density) float64 {
	median := dist.Numerical{Density: d}.Quantile(0.5)
	if d.Support().Discrete {
		falls := func(k int) bool { return d.LogDensity(float64(k)+1) <= d.LogDensity(float64(k)) }
		return float64(sort.Search(int(median+d.SD())+1, falls))
	}
	const precision, negligible = 0.01, 1e-6
	axis, _, width := dist.AxisOf(d)
	start := axis.Position(median)
	if math.IsInf(start, 0) {
		return median
	}
	top := maximise(func(t float64) float64 { return d.LogDensity(axis.Value(t)) }, start, min(width, 1)/4, precision)
	mode := axis.Value(top.at)
	if lower, upper := d.Tails(mode); math.IsInf(axis.Lower, -1) || (top.found && min(lower, upper) > negligible) {
		return mode
	}
	if top.at > start && !math.IsInf(axis.Upper, 1) {
		return axis.Upper
	}
	return axis.Lower
}
