package curve

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
)

// Bins divide a range evenly.
type Bins struct {
	From, Width float64
	Count       int
}

// Edge is where a bin starts.
func (b Bins) Edge(i int) float64 { return b.From + float64(i)*b.Width }

// Middle is that of a bin.
func (b Bins) Middle(i int) float64 { return b.Edge(i) + b.Width/2 }

// Histogram is an outcome's density in the data.
type Histogram struct {
	Bins    Bins
	Heights []float64
	// Outside counts the rows that lie too far out to be drawn.
	Outside int
}

const (
	mostBins  = 60
	mostCells = 3 * mostBins
)

// finer divides the bins enough for a smooth line. Those of counts stay, so that a line can be held against the bars.
func (b Bins) finer(isDiscrete bool) Bins {
	if isDiscrete {
		return b
	}
	parts := mostCells / b.Count
	return Bins{b.From, b.Width / float64(parts), b.Count * parts}
}

// weightOf is 0 for a row that is not scored.
func weightOf(o design.Observed, row int) float64 {
	switch {
	case math.IsNaN(o.Values[row]):
		return 0
	case o.Weights == nil:
		return 1
	}
	return o.Weights[row]
}

func newHistogram(o design.Observed, rows []int32, isDiscrete bool) Histogram {
	h := Histogram{Bins: binsOver(design.SortedPresent(design.Pick(o.Values, rows)), isDiscrete)}
	h.Heights = make([]float64, h.Bins.Count)
	total := 0.0
	for _, row := range rows {
		total += weightOf(o, int(row))
	}
	for _, row := range rows {
		place := math.Floor((o.Values[row] - h.Bins.From) / h.Bins.Width)
		if !(place >= 0 && place < float64(h.Bins.Count)) {
			h.Outside++
			continue
		}
		h.Heights[int(place)] += weightOf(o, int(row)) / (total * h.Bins.Width)
	}
	return h
}

// binsOver covers sorted values, but for any so far out that they would squeeze the rest into one bar.
func binsOver(values []float64, isDiscrete bool) Bins {
	const leastBins, tailShare, reach = 12, 50, 2
	low, high := values[len(values)/tailShare], values[len(values)-1-len(values)/tailShare]
	if room := reach * (high - low); room > 0 {
		values = slices.DeleteFunc(values, func(x float64) bool { return x < low-room || x > high+room })
	}
	low, high = values[0], values[len(values)-1]
	if isDiscrete {
		width := math.Ceil((high - low + 1) / mostBins)
		return Bins{low - 0.5, width, int(math.Ceil((high - low + 1) / width))}
	}
	count := min(max(int(2*math.Sqrt(float64(len(values)))), leastBins), mostBins)
	width := cmp.Or(high-low, math.Abs(low), 1) / float64(count-1)
	return Bins{low - width/2, width, count}
}
