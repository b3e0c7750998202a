package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/special"
)

// Density is a distribution without its inverses.
type Density interface {
	Support() Support
	LogDensity(x float64) float64
	Tails(x float64) (lower, upper float64)
	Mean() float64
	SD() float64
	Mode() float64
	Rand(rng *rand.Rand) float64
}

// Numerical makes a Distribution of a Density with one main peak and a finite sd, by searching
// for its quantiles and its highest-density interval.
type Numerical struct{ Density }

// Quantile inverts the lower tail.
func (d Numerical) Quantile(p float64) float64 { return d.invert(p, 1-p, math.NaN()) }

// UpperQuantile inverts the upper tail.
func (d Numerical) UpperQuantile(q float64) float64 { return d.invert(1-q, q, math.NaN()) }

// invert searches from near, or if that is NaN from a normal approximation.
func (d Numerical) invert(lower, upper, near float64) float64 {
	support := d.Support()
	z := special.NormalInverse(lower, upper)
	switch {
	case support.Discrete:
		return discreteQuantile(d, lower, upper, d.Mean()+z*d.SD())
	case lower == 0:
		return support.Lower
	case upper == 0:
		return support.Upper
	}
	axis, centre, width := AxisOf(d)
	start := axis.Position(near)
	if !special.IsFinite(start) {
		start = centre + z*min(width, 2)
	}
	root := special.FindRoot(math.Exp(start), func(v float64) special.Residual {
		x := axis.Value(math.Log(v))
		below, above := d.Tails(x)
		slope := math.Exp(d.LogDensity(x)) * axis.Slope(x)
		if lower <= upper {
			return special.Residual{Value: math.Log(below / lower), Slope: slope / below}
		}
		return special.Residual{Value: math.Log(upper / above), Slope: slope / above}
	})
	return axis.Value(math.Log(root))
}

// highestDensity is the shortest interval: one whose ends have equal density, or one that
// starts at a boundary. The unknown is the ratio of the masses left out below and above.
func (d Numerical) highestDensity(level float64) (lower, upper float64) {
	support := d.Support()
	if support.Discrete {
		return shortestRun(d, level)
	}
	const lopsided = 1e7 // a ratio at which the interval has as good as reached a boundary
	lower, upper = math.NaN(), math.NaN()
	moveEnds := func(ratio float64) {
		below, above := special.FromOdds(ratio)
		below, above = below*(1-level), above*(1-level)
		lower = d.invert(below, 1-below, lower)
		upper = d.invert(1-above, above, upper)
	}
	lastRatio, lastGap := math.NaN(), math.NaN()
	moveEnds(special.FindRoot(1, func(ratio float64) special.Residual {
		moveEnds(ratio)
		gap := d.LogDensity(lower) - d.LogDensity(upper)
		if math.IsNaN(gap) || ratio > lopsided || ratio < 1/lopsided {
			return special.Residual{}
		}
		secant := (gap - lastGap) / math.Log(ratio/lastRatio)
		if !(secant > 0) || math.IsInf(secant, 0) {
			secant = 1
		}
		lastRatio, lastGap = ratio, gap
		return special.Residual{Value: gap, Slope: secant}
	}))
	width := upper - lower
	if below, _ := d.Tails(support.Lower + width); below >= level {
		return support.Lower, d.Quantile(level)
	}
	if _, above := d.Tails(support.Upper - width); above >= level {
		return d.UpperQuantile(level), support.Upper
	}
	return lower, upper
}

// Axis spreads a continuous support over the whole line of positions t. A support with a
// boundary starts at 0.
//
//	whole line  x = Origin + Scale·t
//	half-line   x = Scale·eᵗ
//	interval    x = Upper/(1 + e⁻ᵗ)
type Axis struct {
	Support
	Origin, Scale float64
}

// AxisOf returns an axis for d, the position of its mean, and its sd in positions.
func AxisOf(d Density) (axis Axis, centre, width float64) {
	const stride = 32 // in sd, so that FindRoot's range of ±700 holds any tail
	axis = Axis{Support: d.Support(), Origin: d.Mean(), Scale: stride * d.SD()}
	return axis, axis.Position(d.Mean()), d.SD() / axis.Slope(d.Mean())
}

// Value is the x at position t.
func (a Axis) Value(t float64) float64 {
	switch {
	case math.IsInf(a.Lower, -1):
		return a.Origin + a.Scale*t
	case math.IsInf(a.Upper, 1):
		return a.Scale * math.Exp(t)
	}
	return a.Upper / (1 + math.Exp(-t))
}

// Position is the t of x, and infinite outside the support.
func (a Axis) Position(x float64) float64 {
	x = min(max(x, a.Lower), a.Upper)
	switch {
	case math.IsInf(a.Lower, -1):
		return (x - a.Origin) / a.Scale
	case math.IsInf(a.Upper, 1):
		return math.Log(x / a.Scale)
	}
	return math.Log(x / (a.Upper - x))
}

// Slope is dx/dt at x.
func (a Axis) Slope(x float64) float64 {
	if math.IsInf(a.Lower, -1) {
		return a.Scale
	}
	return x * (1 - x/a.Upper)
}
