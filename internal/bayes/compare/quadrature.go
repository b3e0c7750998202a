package compare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// landmark is a place where an integrand changes, and the distance over which it does. The integration places its
// panels around the landmarks, so that it cannot step over a narrow peak.
type landmark struct {
	centre, width float64
}

// node is the place anchor + offset on the line. The parts stay apart because their sum
// would round away a narrow posterior far from 0.
type node struct {
	anchor, offset float64
	beyond         float64 // log of the factor by which the true offset passes the horizon, or 0
	logStretch     float64 // log of the true offset's derivative in the variable of integration
}

// exp returns eᵘ and u, where u is the node's place.
func (n node) exp() (value, log float64) {
	const safe = 300 // neither factor overflows
	log = n.anchor + n.offset
	if math.Abs(n.anchor) > safe || math.Abs(n.offset) > safe {
		return math.Exp(log), log
	}
	return math.Exp(n.anchor) * math.Exp(n.offset), log
}

// integrand sets the values, none negative, of several functions at a node. They include
// the node's stretch.
type integrand func(n node, values []float64)

const (
	// tolerance bounds a panel's Gauss error as a share of the whole integral. The Kronrod
	// sum that is kept is some digits better.
	tolerance = 1e-8
	// negligible is the share of the integral below which no further panel is added to a tail.
	negligible = 1e-13
	// underflow is an error too small to be told from the rounding of subnormal numbers.
	underflow = 1e-305
	// splitsPerLandmark bounds the work on an integrand that will not settle.
	splitsPerLandmark = 200
	// cellWidths is a cell's scale in widths of its landmark. The first panel then holds nearly all of a normal peak.
	cellWidths = 3
)

// cell is the part of the line around one landmark, as anchor + scale·sinh(v). Even steps
// in v are even near the anchor and geometric far from it, so they suit both a normal
// peak and a power tail.
type cell struct {
	anchor, scale float64
	horizon       float64 // the |v| past which an offset is held as a log
}

func (c cell) node(v float64) node {
	within := min(math.Abs(v), c.horizon)
	growth := math.Exp(within)
	beyond := math.Abs(v) - within
	return node{
		anchor:     c.anchor,
		offset:     math.Copysign(c.scale*(growth-1/growth)/2, v),
		beyond:     beyond,
		logStretch: math.Log(c.scale*(growth+1/growth)/2) + beyond,
	}
}

// coordinateOf is the v of a positive offset, short of where sinh overflows.
func (c cell) coordinateOf(offset float64) float64 { return min(math.Asinh(offset/c.scale), 700) }

// extent is the size of the region in which the landmarks lie, within a factor of 2.
func extent(landmarks []landmark) float64 {
	size := 0.0
	for _, l := range landmarks {
		size = max(size, l.width, math.Abs(l.centre-landmarks[0].centre))
	}
	return size
}

// horizon is a distance from which all the landmarks look like one point.
func horizon(landmarks []landmark) float64 { return min(1e20*extent(landmarks), 1e300) }

// cellsAround returns cells in ascending order. A landmark goes without one if a narrower
// is close by, since that one's steps will have grown to fit it.
func cellsAround(landmarks []landmark) []cell {
	far := horizon(landmarks)
	var cells []cell
	narrowestFirst := func(a, b landmark) int { return cmp.Compare(a.width, b.width) }
	for _, l := range slices.SortedFunc(slices.Values(landmarks), narrowestFirst) {
		c := cell{anchor: l.centre, scale: cellWidths * l.width}
		if !slices.ContainsFunc(cells, func(other cell) bool { return math.Abs(other.anchor-c.anchor) < c.scale }) {
			c.horizon = c.coordinateOf(far)
			cells = append(cells, c)
		}
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.anchor, b.anchor) })
	return cells
}

// panel is a range of v in a cell, with each function's integral over it and an error bound.
type panel struct {
	cell
	from, to     float64
	sums, errors []float64
}

// quadrature is an integration in progress.
type quadrature struct {
	f              integrand
	panels         []panel
	totals         []float64
	values, coarse []float64 // scratch
}

// integrate returns the integrals of count functions over the whole line, each to its own
// relative accuracy. They are unfinished if ctx ends. Gonum's rules have no error
// estimate and take one function at a time.
func integrate(ctx context.Context, landmarks []landmark, count int, f integrand) []float64 {
	q := quadrature{f: f, totals: make([]float64, count), values: make([]float64, count), coarse: make([]float64, count)}
	cells := cellsAround(landmarks)
	for i := 1; i < len(cells) && ctx.Err() == nil; i++ {
		half := cells[i].anchor/2 - cells[i-1].anchor/2
		q.cover(cells[i-1], 1, cells[i-1].coordinateOf(half))
		q.cover(cells[i], -1, cells[i].coordinateOf(half))
	}
	q.coverTail(cells[0], -1, extent(landmarks))
	q.coverTail(cells[len(cells)-1], 1, extent(landmarks))
	q.refine(ctx, splitsPerLandmark*len(landmarks))
	return q.totals
}

// nextEdge is the end of the first panel that starts at v. The first three end 3.5, 8.4 and
// 30 widths out.
func nextEdge(v float64) float64 { return max(1, 1.75*v) }

// cover lays panels from a cell's anchor to end, on the side of the given sign.
func (q *quadrature) cover(c cell, side, end float64) {
	for v := 0.0; v < end; v = nextEdge(v) {
		q.panels = append(q.panels, q.measure(c, side*v, side*min(nextEdge(v), end)))
	}
}

// coverTail lays panels outwards until one adds nothing. It goes at least the given distance,
// over which the power tail of a far landmark is still gathering mass.
func (q *quadrature) coverTail(c cell, side, distance float64) {
	const (
		normalReach = 3   // far enough to see any normal peak that does not underflow
		greatest    = 1e7 // a t with 1e-3 degrees of freedom has fallen by e⁻¹⁰⁰⁰⁰
	)
	least := max(normalReach, c.coordinateOf(distance))
	for v := 0.0; v < greatest; {
		end := nextEdge(v)
		if v < c.horizon {
			end = min(end, c.horizon)
		}
		p := q.measure(c, side*v, side*end)
		q.panels = append(q.panels, p)
		if end >= least && end != c.horizon && !q.exceeds(p.sums, negligible) {
			return
		}
		v = end
	}
}

// refine halves the panels whose errors matter, until none does or the splits are spent.
func (q *quadrature) refine(ctx context.Context, splits int) {
	for settled := false; !settled; {
		settled = true
		for i := range len(q.panels) {
			p := q.panels[i]
			if splits == 0 || !q.exceeds(p.errors, tolerance) || ctx.Err() != nil {
				continue
			}
			middle := (p.from + p.to) / 2
			q.panels[i] = q.measure(p.cell, p.from, middle)
			q.panels = append(q.panels, q.measure(p.cell, middle, p.to))
			settled = false
			splits--
			floats.Sub(q.totals, p.sums)
		}
		// Summing afresh drops the rounding of a first estimate that was far too large.
		clear(q.totals)
		for _, p := range q.panels {
			floats.Add(q.totals, p.sums)
		}
	}
}

// exceeds reports whether any amount is more than a share of its function's integral.
func (q *quadrature) exceeds(amounts []float64, share float64) bool {
	for k, amount := range amounts {
		if amount > share*q.totals[k]+underflow {
			return true
		}
	}
	return false
}

// measure integrates over one panel and adds it to the totals.
func (q *quadrature) measure(c cell, from, to float64) panel {
	count := len(q.totals)
	store := make([]float64, 2*count)
	p := panel{cell: c, from: from, to: to, sums: store[:count], errors: store[count:]}
	middle, radius := (from+to)/2, math.Abs(to-from)/2
	clear(q.coarse)
	for _, rule := range gaussKronrod {
		for _, side := range [...]float64{-1, 1} {
			q.f(c.node(middle+side*radius*rule.abscissa), q.values)
			for k, value := range q.values {
				p.sums[k] += radius * rule.kronrod * value
				q.coarse[k] += radius * rule.gauss * value
			}
			if rule.abscissa == 0 {
				break
			}
		}
	}
	for k, sum := range p.sums {
		p.errors[k] = math.Abs(sum - q.coarse[k])
		q.totals[k] += sum
	}
	return p
}

// gaussKronrod is half of the 10-point Gauss rule on [−1, 1] and of its 21-point extension
// (Kronrod 1965), which are exact to degrees 19 and 31.
var gaussKronrod = [...]struct{ abscissa, kronrod, gauss float64 }{
	{0, 0.149445554002916905665, 0},
	{0.148874338981631210885, 0.147739104901338491375, 0.295524224714752870174},
	{0.294392862701460198131, 0.142775938577060080797, 0},
	{0.433395394129247190799, 0.134709217311473325928, 0.269266719309996355091},
	{0.562757134668604683339, 0.123491976262065851078, 0},
	{0.679409568299024406234, 0.109387158802297641899, 0.219086362515982043996},
	{0.780817726586416897064, 0.093125454583697605535, 0},
	{0.865063366688984510732, 0.075039674810919952767, 0.149451349150580593146},
	{0.930157491355708226001, 0.054755896574351996031, 0},
	{0.973906528517171720078, 0.032558162307964727479, 0.066671344308688137594},
	{0.995657163025808080736, 0.011694638867371874278, 0},
}
