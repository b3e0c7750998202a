package smooth

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/vector"
)

const (
	splinePieces = 20
	splineSize   = splinePieces + 3
	// splineRank is one less than the size, because of the centring.
	splineRank = splineSize - 1
	// linearScale is the root mean square of the linear part, in units of the wiggle's.
	linearScale = 5
	// rangeNodes is the number of nodes of the midpoint rule, for means over the range.
	rangeNodes = 1000
)

// spline is a P-spline: cubic B-splines whose coefficients follow a second-order random walk (Lang and Brezger 2004, Bayesian
// P-splines), scaled as by Sørbye and Rue 2014 but with the arithmetic mean of the variance.
type spline struct {
	lower, extent float64
	factor        []float64 // L, row after row
}

func newSpline(x []float64) *spline {
	s := &spline{lower: slices.Min(x), extent: slices.Max(x) - slices.Min(x)}
	if s.extent == 0 {
		s.extent = 1
	}
	means := make([]float64, splineSize)
	for _, point := range x {
		for _, t := range s.stencil(point) {
			means[t.index] += t.weight / float64(len(x))
		}
	}
	// B-splines sum to 1, so a shift of the coefficients is the same shift of the function.
	modes := splineModes()
	for _, mode := range modes {
		mean := vector.Dot(mode, means)
		for j := range mode {
			mode[j] -= mean
		}
	}
	s.factor = triangularRoot(modes)
	return s
}

func (s *spline) stencil(x float64) []term { return bSplines((x - s.lower) / s.extent) }

// bSplines are the four uniform cubic B-splines (de Boor 1978) that are not 0 at a fraction of the range. Beyond it they follow
// their tangents.
func bSplines(fraction float64) []term {
	u := fraction * splinePieces
	inside := max(0, min(u, splinePieces))
	piece := min(int(inside), splinePieces-1)
	t := inside - float64(piece)
	r, beyond := 1-t, u-inside
	return []term{
		{piece, r*r*r/6 - beyond*r*r/2},
		{piece + 1, 2.0/3 - t*t + t*t*t/2 + beyond*t*(1.5*t-2)},
		{piece + 2, 2.0/3 - r*r + r*r*r/2 - beyond*r*(1.5*r-2)},
		{piece + 3, t*t*t/6 + beyond*t*t/2},
	}
}

// splineModes are the coefficients of the functions whose sum, with independent standard normal weights, is the uncentred prior.
func splineModes() [][]float64 {
	// This line has mean 0 and root mean square 1 over the range.
	line := make([]float64, splineSize)
	for j := range line {
		line[j] = math.Sqrt(12) * (float64(j-1)/splinePieces - 0.5)
	}
	lineValues := overRange(line)

	// Each step of a second-order random walk starts a ramp.
	ramps := make([][]float64, splineSize-2)
	variance := 0.0
	for k := range ramps {
		ramp := make([]float64, splineSize)
		for j := range ramp {
			ramp[j] = float64(max(0, j-k-1))
		}
		values := overRange(ramp)
		mean := vector.Sum(values) / rangeNodes
		slope := vector.Dot(values, lineValues) / vector.Dot(lineValues, lineValues)
		vector.Combine(ramp, -mean, []float64{1, -slope}, [][]float64{ramp, line})
		values = overRange(ramp)
		variance += vector.Dot(values, values) / rangeNodes
		ramps[k] = ramp
	}
	for _, ramp := range ramps {
		scale(ramp, 1/math.Sqrt(variance))
	}
	scale(line, linearScale)
	return append(ramps, line)
}

// overRange is the spline with those coefficients at the nodes of the midpoint rule.
func overRange(coefficients []float64) []float64 {
	values := make([]float64, rangeNodes)
	for i := range values {
		for _, t := range bSplines((float64(i) + 0.5) / rangeNodes) {
			values[i] += t.weight * coefficients[t.index]
		}
	}
	return values
}

func scale(x []float64, factor float64) {
	for i := range x {
		x[i] *= factor
	}
}

// triangularRoot is an L for which L Lᵀ = Σ mode modeᵀ. It is Rᵀ of a QR factorisation, since Cholesky's fails on a singular
// sum.
func triangularRoot(modes [][]float64) []float64 {
	stacked := mat.NewDense(splineSize, splineSize, nil)
	for k, mode := range modes {
		stacked.SetRow(k, mode)
	}
	var qr mat.QR
	var r mat.Dense
	qr.Factorize(stacked)
	qr.RTo(&r)
	var l []float64
	for i := range splineSize {
		for j := range i + 1 {
			l = append(l, r.At(j, i)*math.Copysign(1, r.At(j, j)))
		}
	}
	return l
}

// features are Lᵀ b(x), by dimension. The dot product of two points' features is their covariance.
func (s *spline) features(x []float64) [][]float64 {
	features := newRows(splineRank, len(x))
	for i, point := range x {
		for _, t := range s.stencil(point) {
			row := s.factor[t.index*(t.index+1)/2:]
			for k := range min(t.index+1, splineRank) {
				features[k][i] += t.weight * row[k]
			}
		}
	}
	return features
}
