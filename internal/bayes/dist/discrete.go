package dist

import (
	"math"

	"bayesd/internal/bayes/special"
)

// tieTolerance is the relative difference within which two probabilities count as equal, so that rounding does not
// decide an exact tie. It is ten times the error of the Poisson and binomial terms of package special.
const tieTolerance = 1e-13

// firstWhole is the least whole number from least to greatest that passes a monotone
// test; greatest is taken to pass. Besides its verdict the test estimates the distance to
// the boundary, or gives NaN. Above 2⁵³ the answer is the least float64 that passes.
func firstWhole(least, greatest, start float64, test func(k float64) (passes bool, distance float64)) float64 {
	const (
		guidedSteps = 20 // after which only halving is trusted
		halvings    = 70 // enough to single out one float64
	)
	next := math.Round(start)
	for i := 0; i < guidedSteps+halvings && least < greatest; i++ {
		if i >= guidedSteps || !(least-1 <= next && next <= greatest) || math.IsInf(next, 0) {
			next = wholeBetween(least, greatest)
		}
		k := max(least, min(next, math.Floor(math.Nextafter(greatest, -1))))
		passes, distance := test(k)
		if passes {
			greatest = k
		} else {
			least = math.Ceil(math.Nextafter(k, greatest))
		}
		next = math.Ceil(k + distance)
	}
	return greatest
}

// wholeBetween halves a range of non-negative numbers, geometrically if it is wide.
func wholeBetween(least, greatest float64) float64 {
	if greatest > 4*(least+1) {
		return math.Floor(math.Sqrt(least+1) * math.Sqrt(min(greatest, math.MaxFloat64)))
	}
	return math.Floor(least/2 + min(greatest, math.MaxFloat64)/2)
}

// discreteQuantile is the least k with P(X ≤ k) ≥ lower, or equally P(X > k) ≤ upper. It
// takes Newton steps on the log of the smaller tail, from a start that may be poor or NaN.
func discreteQuantile[D Distribution](d D, lower, upper, start float64) float64 {
	support := d.Support()
	switch sd := d.SD(); {
	case !(lower >= 0 && upper >= 0) || math.IsNaN(sd):
		return math.NaN()
	case sd == 0:
		return d.Mean()
	case lower == 0:
		return support.Lower
	case upper == 0:
		return support.Upper
	}
	if !(start >= support.Lower) {
		start = support.Lower
	}
	return firstWhole(support.Lower, support.Upper, min(start, support.Upper), func(k float64) (bool, float64) {
		below, above := d.Tails(k)
		mass := math.Exp(d.LogDensity(k))
		if lower <= upper {
			return risesTo(below, lower, mass)
		}
		return fallsTo(above, upper, mass)
	})
}

// risesTo reports whether a probability that grows by slope with each step has reached its
// target, and Newton's estimate, from its log, of the steps that remain.
func risesTo(probability, target, slope float64) (reached bool, distance float64) {
	target *= 1 - tieTolerance
	return probability >= target, math.Log(target/probability) * probability / slope
}

// fallsTo is risesTo for a probability that shrinks by slope with each step.
func fallsTo(probability, target, slope float64) (reached bool, distance float64) {
	target *= 1 + tieTolerance
	return probability <= target, math.Log(probability/target) * probability / slope
}

// cornishFisher approximates a quantile from the first three cumulants; skewRatio is the third
// over the second.
func cornishFisher(mean, sd, skewRatio, lower, upper float64) float64 {
	z := special.NormalInverse(lower, upper)
	return mean + sd*z + skewRatio*(z*z-1)/6
}

// wholeBelow is the greatest whole number below x, or 0. An x that rounding has lifted just
// above a whole number counts as that number, so that the lower of two tied modes wins.
func wholeBelow(x float64) float64 {
	const rounding = 0x1p-51
	return max(math.Ceil(x-min(x*rounding, 1e-3))-1, 0)
}
