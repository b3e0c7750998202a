package dist

import (
	"math"
	"math/rand/v2"
)

// blend is a mixture at numbers. Its shares add up to 1.
type blend []component

type component struct {
	Variate
	share float64
}

// Blend is the mixture of some parts, whose shares add up to 1.
func Blend(shares []float64, parts []Variate) Variate {
	b := make(blend, 0, len(parts))
	for k, part := range parts {
		b = b.with(shares[k], part)
	}
	return b
}

// with adds a component, unless it has no share: then even a mean of NaN must not matter.
func (b blend) with(share float64, part Variate) blend {
	if share == 0 {
		return b
	}
	return append(b, component{part, share})
}

func (b blend) Rand(rng *rand.Rand) float64 {
	left, last := rng.Float64(), len(b)-1
	for _, c := range b[:last] {
		left -= c.share
		if left < 0 {
			return c.Rand(rng)
		}
	}
	return b[last].Rand(rng)
}

func (b blend) Mean() (mean float64) {
	for _, c := range b {
		mean += c.share * c.Mean()
	}
	return mean
}

func (b blend) Tails(x float64) (lower, upper float64) {
	for _, c := range b {
		below, above := c.Tails(x)
		lower += c.share * below
		upper += c.share * above
	}
	return min(lower, 1), min(upper, 1)
}

// Quantile lies between the least and the greatest of the components' own.
func (b blend) Quantile(p float64) float64 {
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, c := range b {
		x := c.Quantile(p)
		least, greatest = min(least, x), max(greatest, x)
	}
	return searchQuantile(b, p, least, greatest)
}

// searchQuantile halves a range that holds the quantile. That needs no density, so it copes with steps and gaps.
func searchQuantile(v Variate, p, least, greatest float64) float64 {
	switch {
	case !(least <= greatest && p >= 0 && p <= 1):
		return math.NaN()
	case p == 1:
		return greatest
	}
	x := firstFloat(least, greatest, func(x float64) bool {
		lower, upper := v.Tails(x)
		if p <= 0.5 {
			return lower >= p*(1-tieTolerance)
		}
		return upper <= (1-p)*(1+tieTolerance)
	})
	if x == 0 {
		return 0 // and not −0, which comes first
	}
	return x
}

// cut is any variate truncated at numbers, which are included. A Distribution has between, which reaches farther into its tails.
type cut struct {
	whole        Variate
	lower, upper float64
}

func (c cut) Rand(rng *rand.Rand) float64 {
	const tries = 32 // a quantile costs some sixty tails
	for range tries {
		if x := c.whole.Rand(rng); c.lower <= x && x <= c.upper {
			return x
		}
	}
	return c.Quantile(openUniform(rng))
}

func (c cut) Mean() float64 {
	below, _ := c.whole.Tails(justBelow(c.lower))
	if _, above := c.whole.Tails(c.upper); below > 0 || above > 0 {
		return math.NaN()
	}
	return c.whole.Mean()
}

func (c cut) Tails(x float64) (lower, upper float64) {
	start := justBelow(c.lower)
	x = min(max(x, start), c.upper)
	lower, upper = massIn(c.whole, start, x), massIn(c.whole, x, c.upper)
	return lower / (lower + upper), upper / (lower + upper)
}

func (c cut) Quantile(p float64) float64 {
	if !(massIn(c.whole, justBelow(c.lower), c.upper) > 0) {
		return math.NaN()
	}
	// The least p above 0 finds the first value that can occur, which a bound need not be.
	p = max(p, math.SmallestNonzeroFloat64)
	return searchQuantile(c, p, max(c.lower, c.whole.Quantile(0)), min(c.upper, c.whole.Quantile(1)))
}

// justBelow is where P(X ≤ ·) is P(X < x).
func justBelow(x float64) float64 { return math.Nextafter(x, math.Inf(-1)) }

// massIn is P(from < X ≤ to), from the pair of smaller tails.
func massIn(v Variate, from, to float64) float64 {
	belowFrom, aboveFrom := v.Tails(from)
	belowTo, aboveTo := v.Tails(to)
	if belowTo < aboveFrom {
		return max(belowTo-belowFrom, 0)
	}
	return max(aboveFrom-aboveTo, 0)
}
