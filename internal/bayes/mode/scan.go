package mode

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/metric"
)

// Line is one coordinate's range, to be searched for other modes.
type Line struct {
	Coordinate int
	// Centre and Radius hold the middle 80% of the prior.
	Centre, Radius float64
	// SD is that of the known mode, and Reach how far from it to look.
	SD, Reach float64
}

// Peak is a point beside a local maximum, from which to climb.
type Peak struct {
	// Moves take the known mode there.
	Moves []Move
	// Gain is the log density there, less that at the known mode.
	Gain float64
}

// Move sets one coordinate.
type Move struct {
	Coordinate int
	To         float64
}

// Scan evaluates a target at about that many points of a line through the mode x. It returns the peaks other than the
// mode's own.
func Scan(target metric.Target, x []float64, line Line, points int) []Peak {
	moved := slices.Clone(x)
	gradient := make([]float64, len(x))
	var along profile
	for _, at := range line.grid(x[line.Coordinate], points) {
		moved[line.Coordinate] = at
		density := target.Gradient(moved, gradient)
		if metric.IsFinite(density, gradient) {
			along = append(along, profilePoint{at, density, gradient[line.Coordinate]})
		}
	}
	return along.peaks(line.Coordinate, x[line.Coordinate])
}

// ScanTogether scans many lines for the cost of one, if their coordinates do not interact, as is so for the effects
// of groups. Each line's profile is the integral of its own slope. It returns at most one peak, which moves every
// coordinate that has found a higher mode or, if none has, only the coordinate that loses least.
func ScanTogether(target metric.Target, x []float64, lines []Line, points int) []Peak {
	grids := make([][]float64, len(lines))
	profiles := make([]profile, len(lines))
	for k, line := range lines {
		grids[k] = line.grid(x[line.Coordinate], points)
	}
	moved := slices.Clone(x)
	gradient := make([]float64, len(x))
	for i := range grids[0] {
		for k, line := range lines {
			moved[line.Coordinate] = grids[k][i]
		}
		if !metric.IsFinite(target.Gradient(moved, gradient), gradient) {
			continue
		}
		for k, line := range lines {
			profiles[k] = append(profiles[k], profilePoint{at: grids[k][i], slope: gradient[line.Coordinate]})
		}
	}

	var bests []Peak
	for k, line := range lines {
		profiles[k].integrate(x[line.Coordinate])
		if peaks := profiles[k].peaks(line.Coordinate, x[line.Coordinate]); len(peaks) > 0 {
			bests = append(bests, slices.MinFunc(peaks, HighestFirst))
		}
	}
	if bests == nil {
		return nil
	}
	slices.SortStableFunc(bests, HighestFirst)
	joined := bests[0]
	for _, peak := range bests[1:] {
		if peak.Gain > 0 {
			joined = Peak{append(joined.Moves, peak.Moves...), joined.Gain + peak.Gain}
		}
	}
	return []Peak{joined}
}

// HighestFirst orders peaks.
func HighestFirst(a, b Peak) int { return cmp.Compare(b.Gain, a.Gain) }

// grid has half its points where the prior has its mass, as quantiles of a logistic distribution, which are evenly
// spaced values of a parameter with a uniform prior. The others spread out from the mode, at first evenly and then
// geometrically.
func (l Line) grid(origin float64, points int) []float64 {
	half := points / 2
	grid := []float64{origin}
	widest := math.Asinh(l.Reach / l.SD)
	for i := range half {
		share := (float64(i) + 0.5) / float64(half)
		grid = append(grid,
			l.Centre+l.Radius*math.Log(share/(1-share))/math.Log(9),
			origin+l.SD*math.Sinh(widest*(2*float64(i)/float64(half-1)-1)))
	}
	slices.Sort(grid)
	return grid
}
