package pool

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/fault"
)

// The grid is a trapezoid rule in w, the coordinate of the population's sd, and within each
// such row another in u, that of its mean. Rows have their own centres and steps, so they
// follow the funnel of a hierarchical posterior. On a normal peak the rule's relative error
// is 2·exp(−2π²(width/step)²), which is 5e-11 at a step of 0.9 widths.
const (
	depth       = 21   // how far the log density is followed below its peak: to 1e-9
	leastDepth  = 5    // the same within a row that hardly counts
	longestStep = 0.35 // since priors fall off as exp(−eᵗ), whatever the width at the peak
	mostSteps   = 4000 // in one direction

	smooth       = 1e-3 // a row's roughness; its error is about the square of that
	mostHalvings = 5    // of a rough row's step; each doubles the row's cost

	fineStep, coarseStep = 0.5, 0.9 // in widths
	manyUnits            = 200      // from which the posterior is normal enough for coarseStep
)

// mirrored is a family in which two means at one sd imply the same spread. When the data say much of the spread and
// little of the mean, a row has a peak at each.
type mirrored interface{ mirror(u float64) float64 }

// posterior is the distribution of the population, given the units.
type posterior[D dist.Distribution] struct {
	family family[D]
	groupedUnits
	columns  *columns     // scratch space for building the grid
	outliers *outliers[D] // nil if the data show none

	step float64  // in widths
	rows []row[D] // by rising sd
	sd   *gridDensity
}

// row holds the nodes that share one sd.
type row[D dist.Distribution] struct {
	top     peak
	logMass float64
	weight  float64      // sums to 1 over the rows
	mean    *gridDensity // its weights are those of the nodes
	nodes   []D
}

func newPosterior[D dist.Distribution](f family[D], units []observation) *posterior[D] {
	p := &posterior[D]{family: f, groupedUnits: group(units), step: fineStep}
	p.columns = newColumns(f, p.distinct)
	if len(units) >= manyUnits {
		p.step = coarseStep
	}
	return p
}

// integrate finds the posterior of a population that may have outliers. A refusal has the given pointer.
func integrate[D dist.Distribution](
	ctx context.Context, f family[D], units []observation, pointer string,
) (*posterior[D], error) {
	p := newPosterior(f, units)
	top := p.findJointMode(ctx)
	if top.found() && informative(units) >= fewestForOutliers {
		top = p.fitOutliers(ctx, top)
	}
	return p, p.buildGrid(ctx, top, pointer)
}

// logDensity is that of (u, w), up to a constant. It is −Inf once ctx ends, which ends every search.
func (p *posterior[D]) logDensity(ctx context.Context, u, w float64) float64 {
	population, logPrior := p.family.population(u, w)
	if !(logPrior > math.Inf(-1)) || ctx.Err() != nil {
		return math.Inf(-1)
	}
	each := logEvidences(p.family, p.columns, population)
	if p.outliers != nil {
		each, _ = p.outliers.mix(p.columns, each)
	}
	if total := logPrior + vector.Dot(p.repeats, each); special.IsFinite(total) {
		return total
	}
	return math.Inf(-1)
}

// buildGrid spreads the grid around the joint mode. A refusal has the given pointer.
func (p *posterior[D]) buildGrid(ctx context.Context, top jointMode, pointer string) error {
	built := top.found() && p.buildRows(ctx, top.outer, top.inner)
	if err := ctx.Err(); err != nil {
		return err
	}
	if !built {
		return fault.At(pointer,
			"these data span more orders of magnitude than can be pooled; check them for a slip, or rescale them")
	}
	return nil
}

func (p *posterior[D]) buildRows(ctx context.Context, outer, inner peak) (ok bool) {
	// Where u and w are correlated, rows must lie as close as w's width at a fixed u.
	width := outer.width
	alongW := func(w float64) float64 { return p.logDensity(ctx, inner.at, w) }
	if across := maximise(alongW, outer.at, 0.7*width, 1); across.found {
		width = min(width, across.width)
	}
	step := min(p.step*width, longestStep)
	centre := p.buildRow(ctx, outer.at, inner, math.Inf(-1))
	logMass := func(r row[D]) float64 { return r.logMass }
	rows, before := walkOutwards(centre, depth, 0, logMass, func(k int, last row[D]) row[D] {
		w := outer.at + float64(k)*step
		top := p.rowPeak(ctx, w, last.top)
		top.width = min(top.width, 1.5*last.top.width) // curvature says too little of a flat top
		return p.buildRow(ctx, w, top, inner.height-depth)
	})
	if centre.mean == nil || len(rows) < 3 {
		return false
	}
	logMasses := make([]float64, len(rows))
	for i, r := range rows {
		logMasses[i] = r.logMass
	}
	_, axis := p.family.axes()
	p.rows = rows
	p.sd = newGridDensity(axis, outer.at-float64(before)*step, step, logMasses)
	for i := range rows {
		rows[i].weight = p.sd.weights[i]
	}
	return p.sd.SD() > 0 && p.sd.SD() < math.Inf(1)
}

// buildRow follows the row at w from its peak down to about the floor. A row that cannot be built has no mass.
func (p *posterior[D]) buildRow(ctx context.Context, w float64, top peak, floor float64) row[D] {
	if !top.found {
		return row[D]{logMass: math.Inf(-1)}
	}
	step := min(p.step*top.width, longestStep)
	fall := min(max(top.height-floor, leastDepth), depth)
	density := func(u float64) float64 { return p.logDensity(ctx, u, w) }
	follow := func(through float64) ([]float64, int) {
		at := func(k int, _ float64) float64 { return density(top.at + float64(k)*step) }
		return walkOutwards(at(0, 0), fall, int((through-top.at)/step), func(h float64) float64 { return h }, at)
	}
	var heights []float64
	var before int
	if f, isMirrored := p.family.(mirrored); isMirrored && density(f.mirror(top.at)) > top.height-fall {
		// The curvature at one top says little of two peaks with steep outer sides, so the step is halved until the
		// row is smooth.
		heights, before = follow(f.mirror(top.at))
		tolerance := smooth * math.Exp((depth-fall)/2) // a light row may be rough
		for i := 0; i < mostHalvings && 2*len(heights) < mostSteps && roughness(heights) > tolerance; i++ {
			step /= 2
			heights, before = follow(f.mirror(top.at))
		}
	} else {
		heights, before = follow(top.at)
	}
	if len(heights) < 3 {
		return row[D]{logMass: math.Inf(-1)}
	}
	axis, _ := p.family.axes()
	mean := newGridDensity(axis, top.at-float64(before)*step, step, heights)
	nodes := make([]D, len(heights))
	for i := range nodes {
		nodes[i], _ = p.family.population(mean.position(float64(i)), w)
	}
	return row[D]{top: top, logMass: floats.LogSumExp(heights) + math.Log(step), mean: mean, nodes: nodes}
}

// roughness is the share of a row's mass by which its odd and even nodes disagree.
func roughness(heights []float64) float64 {
	total := floats.LogSumExp(heights)
	difference := 0.0
	for _, height := range heights {
		difference = math.Exp(height-total) - difference
	}
	return math.Abs(difference)
}

// walkOutwards makes the items at k = ±1, ±2, … until they fall that far below the highest, crossing any
// valley up to k = through. It returns them in order, with the number that come before the centre.
func walkOutwards[T any](
	centre T, fall float64, through int, height func(T) float64, next func(k int, last T) T,
) (items []T, before int) {
	items = []T{centre}
	highest := height(centre)
	for _, direction := range []int{-1, 1} {
		slices.Reverse(items)
		before = len(items) - 1
		for k := 1; k <= mostSteps; k++ {
			item := next(direction*k, items[len(items)-1])
			crossing := k <= direction*through && height(item) > math.Inf(-1)
			if !crossing && !(height(item) > highest-fall) {
				break
			}
			items = append(items, item)
			highest = max(highest, height(item))
		}
	}
	return items, before
}
