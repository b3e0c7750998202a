package dist

import (
	"math"

	"bayesd/internal/bayes/special"
)

// HDI returns the highest-density interval that holds the given mass, 0 < level < 1.
//
// A continuous density is equal at the two ends, unless it is J-shaped and the interval
// starts at its boundary. On whole numbers it is the shortest run with at least that
// mass, and of those the one with the most. A flat density gives the equal-tailed
// interval, and a U-shaped one NaN, NaN, since its region is not one interval.
func HDI(d Distribution, level float64) (lower, upper float64) {
	if !(level > 0 && level < 1) {
		return math.NaN(), math.NaN()
	}
	if shaped, ok := d.(densityShape); ok {
		return shaped.highestDensity(level)
	}
	if d.Support().Discrete {
		return shortestRun(d, level)
	}
	return math.NaN(), math.NaN()
}

// densityShape is implemented by every continuous distribution, and by a discrete one
// for which shortestRun is not always the answer.
type densityShape interface {
	highestDensity(level float64) (lower, upper float64)
}

func equalTailed[D Distribution](d D, level float64) (lower, upper float64) {
	tail := (1 - level) / 2
	return d.Quantile(tail), d.UpperQuantile(tail)
}

// normalHalfWidth is the z for which a standard normal has the given mass within ±z.
func normalHalfWidth(level float64) float64 { return math.Sqrt2 * math.Erfinv(level) }

// shortestRun is the highest-density interval of a unimodal distribution on whole numbers.
func shortestRun(d Distribution, level float64) (first, last float64) {
	support := d.Support()
	mode := d.Mode()
	switch {
	case math.IsNaN(mode):
		return math.NaN(), math.NaN()
	case mode == support.Lower:
		return mode, d.Quantile(level)
	}
	widest := support.Upper - support.Lower
	start := min(2*normalHalfWidth(level)*d.SD(), widest)
	width := firstWhole(0, widest, start, func(width float64) (bool, float64) {
		first := heaviestRun(d, mode, width)
		below, _ := d.Tails(first - 1)
		_, above := d.Tails(first + width)
		edge := math.Exp(min(d.LogDensity(first), d.LogDensity(first+width)))
		if level < 0.5 {
			return risesTo(1-below-above, level, edge)
		}
		return fallsTo(below+above, 1-level, edge)
	})
	first = heaviestRun(d, mode, width)
	return first, first + width
}

// heaviestRun is the k for which k, …, k+width has the most mass: the first from which a
// move to the right would gain no more than it loses.
func heaviestRun(d Distribution, mode, width float64) float64 {
	support := d.Support()
	least, greatest := max(mode-width, support.Lower), min(mode, support.Upper-width)
	return firstWhole(least, greatest, math.NaN(), func(k float64) (bool, float64) {
		return d.LogDensity(k+width+1) <= d.LogDensity(k)+tieTolerance, math.NaN()
	})
}

// unimodal is a continuous density with one interior peak, in a coordinate v > 0 of its own
// choosing. Derivatives are in log v.
type unimodal interface {
	// depth is how far the log density at v lies below its peak, with two derivatives.
	// A difference of two log densities would lose the digits of a short interval.
	depth(v float64) (depth, slope, curvature float64)

	// guess approximates the v at the depth root²/2, on the side that root's sign gives.
	guess(root float64) float64

	// tails returns the mass on each side of v, the derivative of the lower, and the
	// ratio of its second derivative to its first.
	tails(v float64) (lower, upper, slope, curvatureRatio float64)
}

// unimodalInterval is the highest-density interval in the density's own coordinate. Its one unknown
// is the depth that both ends share, taken as root²/2 since mass is then nearly normal.
func unimodalInterval[H unimodal](h H, level float64) (lower, upper float64) {
	root := special.FindRoot(normalHalfWidth(level), func(root float64) special.Residual {
		left, right := evaluateAtDepth(h, -root), evaluateAtDepth(h, root)
		slope := right.slope - left.slope
		curvatureRatio := (right.curvature - left.curvature) / slope
		if level < 0.5 {
			return special.LogResidual(max(right.lower-left.lower, 0), level, slope, curvatureRatio)
		}
		return special.LogResidual(left.lower+right.upper, 1-level, -slope, curvatureRatio).Negated()
	})
	return pointAtDepth(h, -root), pointAtDepth(h, root)
}

// pointAtDepth is the v at the depth root²/2, on the side that root's sign gives.
func pointAtDepth[H unimodal](h H, root float64) float64 {
	return special.FindRoot(h.guess(root), func(v float64) special.Residual {
		depth, slope, curvature := h.depth(v)
		here := math.Copysign(math.Sqrt(2*depth), slope)
		return special.Residual{Value: here - root, Slope: slope / here, Bend: curvature/slope - slope/(2*depth)}
	})
}

// tailsAtDepth holds the tails at a pointAtDepth, and two derivatives of the lower in log |root|.
type tailsAtDepth struct {
	lower, upper     float64
	slope, curvature float64
}

func evaluateAtDepth[H unimodal](h H, root float64) tailsAtDepth {
	v := pointAtDepth(h, root)
	lower, upper, density, curvatureRatio := h.tails(v)
	if density == 0 {
		return tailsAtDepth{lower: lower, upper: upper}
	}
	_, slope, curvature := h.depth(v)
	speed := root * root / slope // of log v
	return tailsAtDepth{
		lower:     lower,
		upper:     upper,
		slope:     density * speed,
		curvature: density * speed * (2 + speed*(curvatureRatio-curvature/slope)),
	}
}
