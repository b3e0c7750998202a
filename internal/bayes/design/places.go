package design

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/smooth"
	"bayesd/internal/fault"
)

// Places are where a smooth function has its elements.
type Places struct {
	// Points are by dimension, and then by element.
	Points [][]float64
}

// MostExactPoints is the most at which a GP is always exact. Its cost goes as their cube, and is then about 0.4 ms a gradient.
const MostExactPoints = 100

func (d *Design) learnPlaces() {
	for _, v := range d.Model.Variables {
		if !v.IsSmooth() {
			continue
		}
		points := make([][]float64, len(v.DefiningIndex()))
		for dimension := range points {
			points[dimension] = make([]float64, d.Size(v))
		}
		for _, index := range v.Axis.Indexes {
			for dimension, e := range index {
				values := d.Data.Values(e)
				for row, element := range d.codes[v.Axis][graph.IndexKey(index)] {
					if element >= 0 {
						points[dimension][element] = values.At(row)
					}
				}
			}
		}
		if KindOf(v) == smooth.Spline && slices.Min(points[0]) == slices.Max(points[0]) {
			fail(v.Law.Errorf("a Spline needs at least two different values of %s", v.DefiningIndex()[0]))
		}
		if slices.ContainsFunc(points, overflows) {
			fail(v.Law.Errorf("the points of %s are too far apart for their distance to be a number; give them in a larger unit", fault.Quote(v.Name)))
		}
		d.Learned.Places[v.Name] = Places{points}
	}
}

// overflows reports whether the range of some coordinates is more than a number can hold.
func overflows(coordinates []float64) bool {
	return math.IsInf(slices.Max(coordinates)-slices.Min(coordinates), 0)
}

// KindOf is that of a smooth function's prior.
func KindOf(v *graph.Variable) smooth.Kind {
	matern := []smooth.Kind{smooth.Matern12, smooth.Matern32, smooth.Matern52}
	switch {
	case v.Law.Family() == dist.SplineFamily:
		return smooth.Spline
	case v.Law.Kernel != "":
		return matern[slices.Index(dist.Kernels, v.Law.Kernel)]
	case len(v.Law.Args) > 2:
		return smooth.Periodic
	}
	return smooth.SquaredExponential
}
