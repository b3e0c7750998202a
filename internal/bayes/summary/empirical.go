package summary

import (
	"math"
	"slices"
	"sort"
)

// empirical is the distribution that gives each draw equal weight.
type empirical struct {
	sorted   []float64
	discrete bool
}

func newEmpirical(sorted []float64) empirical {
	fractional := slices.ContainsFunc(sorted, func(x float64) bool { return x != math.Floor(x) })
	// Past 2⁵³ every float64 is whole, count or not.
	return empirical{sorted, !fractional && math.Abs(sorted[len(sorted)/2]) <= 1<<53}
}

// drawsHolding is the least number of draws whose share is at least p.
func (e empirical) drawsHolding(p float64) int {
	const rounding = 1e-15 // (1 − 0.95)/2 is a little over 0.025
	return max(1, int(math.Ceil((p-rounding)*float64(len(e.sorted)))))
}

// quantile follows Hyndman and Fan (1996): their type 1 for counts, and otherwise type 7.
func (e empirical) quantile(p float64) float64 {
	if e.discrete {
		return e.sorted[e.drawsHolding(p)-1]
	}
	return e.interpolate(p)
}

func (e empirical) interpolate(p float64) float64 {
	index, fraction := math.Modf(p * float64(len(e.sorted)-1))
	below := e.sorted[int(index)]
	if fraction == 0 {
		return below
	}
	above := e.sorted[int(index)+1]
	if gap := above - below; gap <= math.MaxFloat64 {
		return below + fraction*gap
	}
	return (1-fraction)*below + fraction*above
}

// shortest is the narrowest interval that holds a share level of the draws. Of equally
// narrow ones, as counts have, it is the one that holds most.
func (e empirical) shortest(level float64) Interval {
	lowers, uppers := e.sorted, e.sorted[e.drawsHolding(level)-1:]
	best := 0
	bestWidth := math.Inf(1)
	bestSurplus := 0
	surplus := 0
	for i, upper := range uppers {
		// Each repeat of the same ends is one more draw between them.
		surplus++
		if i == 0 || upper != uppers[i-1] || lowers[i] != lowers[i-1] {
			surplus = 0
		}
		if width := upper - lowers[i]; width < bestWidth || width == bestWidth && surplus > bestSurplus {
			best, bestWidth, bestSurplus = i, width, surplus
		}
	}
	return Interval{level, lowers[best], uppers[best]}
}

func (e empirical) countBelow(value float64) int {
	return sort.SearchFloat64s(e.sorted, value)
}

func (e empirical) countThrough(value float64) int {
	return sort.Search(len(e.sorted), func(i int) bool { return e.sorted[i] > value })
}

func (e empirical) threshold(value float64) Threshold {
	n := float64(len(e.sorted))
	below := float64(e.countBelow(value))
	through := float64(e.countThrough(value))
	return Threshold{value, below / n, (through - below) / n, (n - through) / n}
}
