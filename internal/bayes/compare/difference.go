package compare

import (
	"math"
	"math/rand/v2"
	"sync"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// difference is the distribution of arm − control. It is worked as a gap from an origin:
// the centre of a symmetric difference, or else 0, where the density may have a pole.
type difference struct {
	pair
	origin, mean float64
	spread       float64 // roughly the SD, but always finite
	farthest     float64 // if not 0, the gap past which a quantile counts as infinite

	// aboveOrigin evaluates the gap at a value that is not negative, and belowOrigin does so for the negated gap.
	aboveOrigin, belowOrigin func(gap float64) evaluation
	atOrigin                 func() evaluation
}

// withOrigin completes a difference with the evaluation that every quantile starts from.
func (d difference) withOrigin(symmetric bool) difference {
	d.atOrigin = sync.OnceValue(func() evaluation {
		c := d.aboveOrigin(0).completed()
		if symmetric {
			c.lower, c.upper = 0.5, 0.5
		}
		return c
	})
	return d
}

func (d difference) evaluateGap(gap float64) evaluation {
	switch {
	case gap == 0:
		return d.atOrigin()
	case gap >= d.Support().Upper:
		return evaluation{lower: 1}
	case gap <= d.Support().Lower:
		return evaluation{upper: 1}
	case gap < 0:
		return d.belowOrigin(-gap).completed().flipped()
	}
	return d.aboveOrigin(gap).completed()
}

// Support is symmetric about 0.
func (d difference) Support() dist.Support {
	each := d.arm.Support()
	return dist.Support{Lower: each.Lower - each.Upper, Upper: each.Upper - each.Lower}
}

// LogDensity is the log density at x.
func (d difference) LogDensity(x float64) float64 {
	return special.Log(d.evaluateGap(x - d.origin).density)
}

// Tails returns P(D ≤ x) and P(D > x).
func (d difference) Tails(x float64) (lower, upper float64) {
	c := d.evaluateGap(x - d.origin)
	return c.lower, c.upper
}

// Quantile inverts the lower tail.
func (d difference) Quantile(p float64) float64 { return d.atScore(special.NormalInverse(p, 1-p)) }

// UpperQuantile inverts the upper tail.
func (d difference) UpperQuantile(q float64) float64 { return d.atScore(special.NormalInverse(1-q, q)) }

// atScore settles the side of the origin and then the distance from it, so that a quantile
// very near the origin keeps its digits.
func (d difference) atScore(z float64) float64 {
	centre := d.atOrigin()
	miss := z - special.NormalInverse(centre.lower, centre.upper)
	side := math.Copysign(1, miss)
	limit := d.Support().Upper
	switch {
	case math.IsInf(z, 0):
		return math.Copysign(limit, z)
	case math.Abs(miss) < scoreNoise:
		return d.origin
	}
	start := side * (d.mean - d.origin + z*d.spread)
	if !(start > 0) || math.Abs(miss) < 1 {
		start = min(math.Abs(miss), 1) * d.spread
	}
	distance := findScore(side*z, min(start, limit), 1, func(distance float64) evaluation {
		if side < 0 {
			return d.evaluateGap(-distance).flipped()
		}
		return d.evaluateGap(distance)
	})
	if d.farthest > 0 && distance > d.farthest {
		distance = limit
	}
	return d.origin + side*min(distance, limit)
}

// Mean is NaN if either arm has none.
func (d difference) Mean() float64 { return d.mean }

// SD adds the variances.
func (d difference) SD() float64 { return math.Hypot(d.arm.SD(), d.control.SD()) }

// Rand draws one value.
func (d difference) Rand(rng *rand.Rand) float64 {
	x, y := d.draw(rng)
	return x - y
}
