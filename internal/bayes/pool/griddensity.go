package pool

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"bayesd/internal/bayes/dist"
)

// gridDensity is a distribution whose log density is known at evenly spaced positions on an axis,
// and interpolated between them. An index counts steps from the first position.
type gridDensity struct {
	axis         dist.Axis
	first, step  float64
	heights      []float64 // log density of the index
	weights      []float64 // of the trapezoid rule; they sum to 1
	below, above []float64 // the mass on each side of each position
	moments
}

// Gauss–Legendre points on [0, 1], enough for one step of a gridDensity.
var gaussPoints, gaussWeights = func() (points, weights [5]float64) {
	quad.Legendre{}.FixedLocations(points[:], weights[:], 0, 1)
	return points, weights
}()

func newGridDensity(axis dist.Axis, first, step float64, logDensities []float64) *gridDensity {
	n := len(logDensities)
	c := &gridDensity{
		axis: axis, first: first, step: step, heights: slices.Clone(logDensities),
		weights: make([]float64, n), below: make([]float64, n), above: make([]float64, n),
	}
	floats.AddConst(-floats.Max(c.heights), c.heights)
	floats.AddConst(-floats.LogSumExp(c.heights), c.heights)
	for i, height := range c.heights {
		c.weights[i] = math.Exp(height)
		c.add(c.weights[i], axis.Value(c.position(float64(i))), 0)
	}
	for i := 1; i < n; i++ {
		c.above[i-1] = c.mass(float64(i-1), float64(i))
		c.below[i] = c.below[i-1] + c.above[i-1]
	}
	for i := n - 2; i >= 0; i-- {
		c.above[i] += c.above[i+1]
	}
	total := c.above[0]
	floats.Scale(1/total, c.below)
	floats.Scale(1/total, c.above)
	floats.AddConst(-math.Log(total), c.heights)
	return c
}

func (c *gridDensity) position(index float64) float64 { return c.first + index*c.step }
func (c *gridDensity) index(x float64) float64        { return (c.axis.Position(x) - c.first) / c.step }
func (c *gridDensity) last() float64                  { return float64(len(c.heights) - 1) }

// height is the polynomial through the six nearest heights, by Neville's scheme.
func (c *gridDensity) height(index float64) float64 {
	var values [6]float64
	from := max(min(int(index)-2, len(c.heights)-len(values)), 0)
	n := copy(values[:], c.heights[from:])
	t := index - float64(from)
	for span := 1; span < n; span++ {
		for i := range n - span {
			values[i] += (values[i+1] - values[i]) * (t - float64(i)) / float64(span)
		}
	}
	return values[0]
}

// mass lies between two indices at most one apart.
func (c *gridDensity) mass(from, to float64) float64 {
	sum := 0.0
	for i, point := range gaussPoints {
		sum += gaussWeights[i] * math.Exp(c.height(from+point*(to-from)))
	}
	return sum * (to - from)
}

func (c *gridDensity) Support() dist.Support { return c.axis.Support }
func (c *gridDensity) Mode() float64         { return modeOf(c) }

func (c *gridDensity) LogDensity(x float64) float64 {
	index := c.index(x)
	if !(index >= 0 && index <= c.last()) {
		return math.Inf(-1)
	}
	return c.height(index) - math.Log(c.step*c.axis.Slope(x))
}

func (c *gridDensity) Tails(x float64) (lower, upper float64) {
	index := c.index(x)
	switch {
	case !(index > 0):
		return 0, 1
	case index >= c.last():
		return 1, 0
	}
	i := int(index)
	if c.below[i] < 0.5 {
		lower = c.below[i] + c.mass(float64(i), index)
		return lower, 1 - lower
	}
	upper = c.above[i+1] + c.mass(index, float64(i+1))
	return 1 - upper, upper
}

func (c *gridDensity) Rand(rng *rand.Rand) float64 { return c.axis.Value(c.position(c.drawIndex(rng))) }

// drawIndex picks a step by its mass, and a place within it by rejection.
func (c *gridDensity) drawIndex(rng *rand.Rand) float64 {
	const bulge = 0.25 // a peak within a step rises step²/8 above its ends, in widths
	i := min(max(sort.SearchFloat64s(c.below, rng.Float64()), 1), len(c.below)-1)
	ceiling := max(c.heights[i-1], c.heights[i]) + bulge
	for {
		if index := float64(i) - rng.Float64(); !(ceiling-rng.ExpFloat64() > c.height(index)) {
			return index
		}
	}
}
