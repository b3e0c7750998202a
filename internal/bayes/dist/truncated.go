package dist

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/special"
)

// DrawBetween draws from d truncated to [lower, upper], in bounded time.
func DrawBetween(d Distribution, lower, upper float64, rng *rand.Rand) float64 {
	const tries = 4 // a draw costs far less than a quantile, and most bounds cut off little
	for range tries {
		if x := d.Rand(rng); lower <= x && x <= upper {
			return x
		}
	}
	return QuantileBetween(d, lower, upper, openUniform(rng))
}

// openUniform is never 0 or 1, whose quantiles may be infinite.
func openUniform(rng *rand.Rand) float64 { return (float64(rng.Uint64()>>12) + 0.5) * 0x1p-52 }

// QuantileBetween is the p quantile of d truncated to [lower, upper], which may be infinite.
// It is NaN if the bounds hold none of the support, and otherwise lies within them.
func QuantileBetween(d Distribution, lower, upper, p float64) float64 {
	support := d.Support()
	lower, upper = max(lower, support.Lower), min(upper, support.Upper)
	spacing := 0.0
	if support.Discrete {
		lower, upper, spacing = math.Ceil(lower), math.Floor(upper), 1
	}
	if !(lower <= upper && p >= 0 && p <= 1) {
		return math.NaN()
	}
	belowStart, aboveStart := d.Tails(lower - spacing)
	belowEnd, aboveEnd := d.Tails(upper)
	below, above := (1-p)*belowStart+p*belowEnd, (1-p)*aboveStart+p*aboveEnd

	var x float64
	switch {
	case aboveStart < special.FarTail:
		share := farShare(d, lower, 1)
		target := 1 - p + p*share(upper+spacing)
		x = firstFloat(lower, upper, func(x float64) bool { return share(x+spacing) <= target })
	case belowEnd < special.FarTail:
		share := farShare(d, upper, -1)
		target := p + (1-p)*share(lower-spacing)
		x = firstFloat(lower, upper, func(x float64) bool { return share(x) >= target })
	case below <= above:
		x = d.Quantile(below)
	default:
		x = d.UpperQuantile(above)
	}
	if support.Discrete {
		x = math.Floor(x)
	}
	return min(max(x, lower), upper)
}

// farShare gives the mass from x outwards as a share of that from start, where both underflow.
// So far out a tail is the density over its rate of decay, times a factor that is so nearly
// constant that the share is good to about 1e-6.
func farShare(d Distribution, start, outwards float64) func(x float64) float64 {
	support, median := d.Support(), d.Quantile(0.5)
	logTail := func(x float64) float64 {
		if support.Discrete {
			here := d.LogDensity(math.Floor(x))
			return here - math.Log(-math.Expm1(d.LogDensity(math.Floor(x)+outwards)-here))
		}
		step := 1e-4 * min(math.Abs(x-median), x-support.Lower, support.Upper-x)
		fall := math.Abs(d.LogDensity(x+step) - d.LogDensity(x-step))
		return d.LogDensity(x) - math.Log(fall) + special.Log(step)
	}
	logWhole := logTail(start)
	return func(x float64) float64 {
		if share := math.Exp(logTail(x) - logWhole); share < math.Inf(1) {
			return share
		}
		return 0 // x is where the density itself has vanished
	}
}

// firstFloat is the least float64 from least to greatest that passes a monotone test; greatest
// is taken to pass. It halves the run of floats between them, so it takes at most 64 steps.
func firstFloat(least, greatest float64, passes func(x float64) bool) float64 {
	// Flipping the low bits of a negative float makes integers sort as the floats do.
	flip := func(bits int64) int64 { return bits ^ (bits >> 63 & math.MaxInt64) }
	at := func(rank int64) float64 { return math.Float64frombits(uint64(flip(rank))) }
	low, high := flip(int64(math.Float64bits(least))), flip(int64(math.Float64bits(greatest)))
	for low < high {
		if middle := low&high + (low^high)>>1; passes(at(middle)) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return at(high)
}
