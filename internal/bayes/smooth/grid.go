package smooth

import (
	"math"
	"slices"
)

// cubicKnots is the number of knots that fix a cubic.
const cubicKnots = 4

// axis is evenly spaced knots over an interval, or around a circle if it wraps.
type axis struct {
	lower, extent float64
	knots         int
	wraps         bool
}

// grid is the product of its axes. Knots are numbered with the first axis changing fastest.
type grid []axis

// newGrid covers the points' bounding box, or one period if that is positive, with at most that many knots.
func newGrid(points [][]float64, period float64, most int) grid {
	if period > 0 {
		return grid{{lower: slices.Min(points[0]), extent: period, knots: max(1, most), wraps: true}}
	}
	g := make(grid, len(points))
	for d, x := range points {
		g[d] = axis{lower: slices.Min(x), extent: slices.Max(x) - slices.Min(x), knots: 1}
	}
	for {
		// Refining the widest side first keeps the cells about square.
		var widest *axis
		width := 0.0
		for d, a := range g {
			hasRoom := g.size()/a.knots*(a.knots+1) <= most
			if side := a.extent / float64(a.knots-1); hasRoom && a.extent > 0 && side > width {
				widest, width = &g[d], side
			}
		}
		if widest == nil {
			return g
		}
		widest.knots++
	}
}

func (g grid) size() int {
	size := 1
	for _, a := range g {
		size *= a.knots
	}
	return size
}

// distance is that between two knots. It comes from whole steps, so that equal distances are equal to the last bit.
func (g grid) distance(i, j int) float64 {
	sum := 0.0
	for _, a := range g {
		steps := math.Abs(float64(i%a.knots - j%a.knots))
		if a.wraps {
			steps = min(steps, float64(a.knots)-steps)
		}
		gap := steps * a.step()
		sum += gap * gap
		i, j = i/a.knots, j/a.knots
	}
	return math.Sqrt(sum)
}

// distanceFrom is that from point i to a knot.
func (g grid) distanceFrom(points [][]float64, i, knot int) float64 {
	sum := 0.0
	for d, a := range g {
		gap := points[d][i] - a.lower - float64(knot%a.knots)*a.step()
		sum += gap * gap
		knot /= a.knots
	}
	return math.Sqrt(sum)
}

// stencil interpolates at point i, by the tensor product of the axes' stencils.
func (g grid) stencil(points [][]float64, i int) []term {
	terms, stride := []term{{0, 1}}, 1
	for d, a := range g {
		product := make([]term, 0, cubicKnots*len(terms))
		for _, along := range a.stencil(points[d][i]) {
			for _, t := range terms {
				product = append(product, term{t.index + stride*along.index, t.weight * along.weight})
			}
		}
		terms, stride = product, stride*a.knots
	}
	return terms
}

func (a axis) step() float64 {
	if a.wraps {
		return a.extent / float64(a.knots)
	}
	return a.extent / float64(max(1, a.knots-1))
}

// stencil is Lagrange's interpolation through the four knots nearest x, or all if there are fewer. At u steps from the first,
// knot k has the weight Π (u − m)/(k − m), over the other knots m (Abramowitz and Stegun 25.2.2).
func (a axis) stencil(x float64) []term {
	if a.knots == 1 {
		return []term{{0, 1}}
	}
	offset := x - a.lower
	if a.wraps {
		offset = math.Mod(offset, a.extent)
	}
	u := offset / a.step()
	terms := make([]term, min(cubicKnots, a.knots))
	first := int(u) - (len(terms)-1)/2
	if !a.wraps {
		first = max(0, min(first, a.knots-len(terms)))
	}
	for k := range terms {
		weight := 1.0
		for m := range terms {
			if m != k {
				weight *= (u - float64(first+m)) / float64(k-m)
			}
		}
		terms[k] = term{(first + k + a.knots) % a.knots, weight}
	}
	return terms
}
