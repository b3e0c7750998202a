package smooth

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/vector"
)

const (
	// mostFitted is the most fitted points that are conditioned on, and mostPivots the most points in all.
	mostFitted = 400
	mostPivots = 512
	// A point with less residual variance than this, over sd², would add little but the errors of the fit.
	exactThreshold        = 1e-7
	interpolatedThreshold = 1e-5
	// tilePoints is how many points are conditioned together, by the vector kernels.
	tilePoints = 32
	// correlationCost is about the operations of one correlation.
	correlationCost = 30
)

// Extender draws a function at wanted points, given its values at fitted ones. It is immutable.
//
// It takes the points in turn, and keeps the Cholesky factor of the covariance of the pivots: those that the earlier pivots
// left uncertain (Harbrecht, Peters and Schneider 2012, On the low-rank approximation by the pivoted Cholesky decomposition).
// Farthest-point order stands in for their search for the greatest variance, which would differ from draw to draw. Once there
// is no room for more pivots, each point still has its right variance, but is independent of the others given the pivots.
type Extender struct {
	kind      Kind
	fitted    int         // how many of the points are fitted ones, which come first
	source    []int       // each point's place among the fitted or the wanted
	points    [][]float64 // by dimension; a Spline's are its features
	capacity  int         // the most pivots
	threshold float64
	nugget    float64 // the variance of a fitted value's error: the jitter, or more for an interpolation
}

// NewExtender prepares for draws at the wanted points. isExact is that of the fit's Basis.
func NewExtender(kind Kind, fitted, wanted [][]float64, isExact bool) *Extender {
	given, drawn := farthestFirst(fitted, mostFitted), farthestFirst(wanted, mostPivots)
	given = given[:min(len(given), mostFitted)]
	e := &Extender{kind: kind, fitted: len(given), source: append(given, drawn...), threshold: exactThreshold, nugget: jitter}
	if !isExact {
		e.threshold, e.nugget = interpolatedThreshold, interpolatedThreshold/10
	}
	e.capacity = min(len(e.source), mostPivots)
	e.points = newRows(len(wanted), len(e.source))
	for d, x := range e.points {
		for p, i := range e.source {
			if p < e.fitted {
				x[p] = fitted[d][i]
			} else {
				x[p] = wanted[d][i]
			}
		}
	}
	if kind == Spline {
		e.points = newSpline(fitted[0]).features(e.points[0])
		e.capacity, e.nugget = min(e.capacity, splineRank), 0
	}
	return e
}

// farthestFirst orders the points so that each of the leading ones is the farthest from those before it (Gonzalez 1985). The
// rest keep their order, so that the time is linear.
func farthestFirst(points [][]float64, leading int) []int {
	if len(points) == 0 {
		return nil
	}
	const taken = -1
	gaps := make([]float64, len(points[0]))
	for i := range gaps {
		gaps[i] = math.Inf(1)
	}
	order := make([]int, 0, len(gaps))
	for next := 0; len(order) < min(leading, len(gaps)); {
		latest := next
		order = append(order, latest)
		gaps[latest] = taken
		for i := range gaps {
			if gap := squaredDistance(points, i, latest); gap < gaps[i] {
				gaps[i] = gap
			}
			if gaps[i] > gaps[next] {
				next = i
			}
		}
	}
	for i, gap := range gaps {
		if gap != taken {
			order = append(order, i)
		}
	}
	return order
}

// Cost is about the operations of a Draw that needs every pivot, as a rough function does. A smooth one takes far fewer.
func (e *Extender) Cost() int {
	pivots, others := e.capacity, len(e.source)-e.capacity
	perPivot := correlationCost + 2*len(e.points)
	return pivots*pivots*(pivots/3+perPivot/2) + others*pivots*(pivots+perPivot)
}

// Workspace is the memory for an Extender's draws. It is for one goroutine.
type Workspace struct {
	extender       *Extender
	length, period float64
	pivots         []pivot
	factor         [][]float64 // a row for each pivot, left of the diagonal

	// These are for the tile of points from one to before another.
	from, to                    int
	tile                        [][]float64 // its part of the points
	columns                     [][]float64 // of the factor, one for each pivot
	mean, variance              []float64   // given the pivots; the variance is over sd²
	features, distance, scratch []float64
}

type pivot struct {
	point      int
	root       float64 // the factor's diagonal
	innovation float64 // (value − conditional mean)/root
}

// NewWorkspace allocates all that Draw needs, which is at most 1.3 MB.
func (e *Extender) NewWorkspace() *Workspace {
	factor := make([][]float64, e.capacity)
	for r := range factor {
		factor[r] = make([]float64, r)
	}
	return &Workspace{
		extender: e, pivots: make([]pivot, 0, e.capacity), factor: factor,
		tile: make([][]float64, len(e.points)), columns: newRows(e.capacity, tilePoints),
		mean: make([]float64, tilePoints), variance: make([]float64, tilePoints),
		features: make([]float64, len(e.points)), distance: make([]float64, tilePoints), scratch: make([]float64, tilePoints),
	}
}

// Draw sets out to a joint draw at the wanted points, given the value at each fitted point i. If fittedValue is nil, the draw is
// from the prior. A Periodic function needs its period here even if it is known.
func (w *Workspace) Draw(out []float64, fittedValue func(i int) float64, sd, length, period float64, rng *rand.Rand) {
	e := w.extender
	w.length, w.period, w.pivots = length, period, w.pivots[:0]
	if fittedValue != nil {
		w.sweep(0, e.fitted, e.nugget, func(i int, _, _ float64) float64 { return fittedValue(i) })
	}
	w.sweep(e.fitted, len(e.source), 0, func(i int, mean, variance float64) float64 {
		out[i] = mean + sd*math.Sqrt(variance)*rng.NormFloat64()
		return out[i]
	})
}

// sweep goes through a run of the points, and asks for the value of each given its conditional mean and variance.
func (w *Workspace) sweep(from, to int, nugget float64, valueAt func(i int, mean, variance float64) float64) {
	e := w.extender
	for ; from < to; from += tilePoints {
		w.startTile(from, min(from+tilePoints, to))
		for r := range w.pivots {
			w.condition(r)
		}
		for t, i := range e.source[w.from:w.to] {
			variance := max(0, w.variance[t]) + nugget
			value := valueAt(i, w.mean[t], variance)
			if variance > e.threshold && len(w.pivots) < e.capacity {
				w.addPivot(t, value, math.Sqrt(variance))
			}
		}
	}
}

// startTile gives a tile of points their prior means and variances.
func (w *Workspace) startTile(from, to int) {
	w.from, w.to = from, to
	for d, x := range w.extender.points {
		w.tile[d] = x[from:to]
	}
	clear(w.mean)
	if w.extender.kind != Spline {
		vector.Combine(w.variance, 1, nil, nil)
		return
	}
	clear(w.variance)
	for _, feature := range w.tile {
		vector.AddProduct(w.variance[:to-from], feature, feature)
	}
}

// addPivot conditions on the value at the tile's point t.
func (w *Workspace) addPivot(t int, value, root float64) {
	r := len(w.pivots)
	for k := range r {
		w.factor[r][k] = w.columns[k][t]
	}
	w.pivots = append(w.pivots, pivot{point: w.from + t, root: root, innovation: (value - w.mean[t]) / root})
	w.condition(r)
}

// condition updates the tile for pivot r, by that column of the factor: L[i,r] = (K[i,r] − Σ L[i,k] L[r,k])/L[r,r], over k < r.
func (w *Workspace) condition(r int) {
	p, column := w.pivots[r], w.columns[r][:w.to-w.from]
	w.covariances(column, p.point)
	explained := w.scratch[:len(column)]
	vector.Combine(explained, 0, w.factor[r], w.columns[:r])
	reciprocal := 1 / p.root
	for t := range column {
		entry := (column[t] - explained[t]) * reciprocal
		column[t] = entry
		w.mean[t] += entry * p.innovation
		w.variance[t] -= entry * entry
	}
}

// covariances sets dst to those of the tile with a point, over sd².
func (w *Workspace) covariances(dst []float64, point int) {
	e := w.extender
	if e.kind == Spline {
		for k, feature := range e.points {
			w.features[k] = feature[point]
		}
		vector.Combine(dst, 0, w.features, w.tile)
		return
	}
	distance := w.distance[:len(dst)]
	for t := range distance {
		distance[t] = math.Sqrt(squaredDistance(e.points, w.from+t, point))
	}
	e.kind.correlate(dst, distance, w.scratch, w.length, w.period)
}

func newRows(rows, length int) [][]float64 {
	matrix := make([][]float64, rows)
	for i := range matrix {
		matrix[i] = make([]float64, length)
	}
	return matrix
}
