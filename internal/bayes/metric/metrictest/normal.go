// Package metrictest has a target whose posterior is known exactly, for tests of metrics and samplers.
package metrictest

import (
	"math"
	"math/rand/v2"
)

// Normal is a normal target with the structure of a multilevel model, in units that differ by many orders of
// magnitude. Each coordinate is its mean, plus slopes on the dense coordinates before it, plus noise of its own.
type Normal struct {
	Mean, noise []float64
	slopes      [][]float64
	Gradients   int
}

// NewNormal has that many dense coordinates, and then the rest.
func NewNormal(rng *rand.Rand, dense, rest int) *Normal {
	n := &Normal{}
	for j := range dense + rest {
		unit := math.Pow(10, 8*rng.Float64()-4)
		slopes := make([]float64, min(j, dense))
		for k := range slopes {
			slopes[k] = 2 * rng.NormFloat64() * unit / n.noise[k] / float64(dense)
		}
		n.Mean = append(n.Mean, 30*unit*rng.NormFloat64())
		n.noise = append(n.noise, unit)
		n.slopes = append(n.slopes, slopes)
	}
	return n
}

// Standardise returns the independent standard normal variables that x comes from.
func (n *Normal) Standardise(x []float64) []float64 {
	z := make([]float64, len(x))
	for j := range z {
		z[j] = n.standardised(x, j)
	}
	return z
}

func (n *Normal) standardised(x []float64, j int) float64 {
	residual := x[j] - n.Mean[j]
	for k, slope := range n.slopes[j] {
		residual -= slope * (x[k] - n.Mean[k])
	}
	return residual / n.noise[j]
}

// Gradient returns the log density at x, and fills gradient.
func (n *Normal) Gradient(x, gradient []float64) (density float64) {
	n.Gradients++
	clear(gradient)
	for j := range x {
		z := n.standardised(x, j)
		density -= z * z / 2
		gradient[j] -= z / n.noise[j]
		for k, slope := range n.slopes[j] {
			gradient[k] += z * slope / n.noise[j]
		}
	}
	return density
}

// Draw is one x from the target.
func (n *Normal) Draw(rng *rand.Rand) []float64 {
	x := make([]float64, len(n.Mean))
	for j := range x {
		x[j] = n.Mean[j] + n.noise[j]*rng.NormFloat64()
		for k, slope := range n.slopes[j] {
			x[j] += slope * (x[k] - n.Mean[k])
		}
	}
	return x
}
