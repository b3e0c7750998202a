package marginal

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/scan"
)

// stretch is the rows of a column from one up to, but without, another.
type stretch struct{ from, to int }

// sumStretches adds up each stretch of a column. Those that share an end share a running sum. Differences of one running sum would
// be simpler, but would lose digits, and make NaN of −∞.
func sumStretches(x *ir.Expr, stretches []stretch) *ir.Expr {
	farthest, earliest := map[int]int{}, map[int]int{} // the other end of the longest stretch from each start, and to each end
	for _, s := range stretches {
		if s.to-s.from > 1 {
			farthest[s.from] = max(farthest[s.from], s.to)
			if from, isKnown := earliest[s.to]; !isKnown || s.from < from {
				earliest[s.to] = s.from
			}
		}
	}
	if len(earliest) < len(farthest) {
		return sumStretches(mirror(x, stretches))
	}
	parts, length := []*ir.Expr{x}, x.Len
	offsets := map[int]int{}
	for _, from := range slices.Sorted(maps.Keys(farthest)) {
		sums := scan.Cumulative(x.Slice(from, farthest[from]-from))
		parts, offsets[from] = append(parts, sums), length
		length += sums.Len
	}
	places := make([]int32, len(stretches))
	for i, s := range stretches {
		places[i] = int32(s.from)
		if s.to-s.from > 1 {
			places[i] = int32(offsets[s.from] + s.to - s.from - 1)
		}
	}
	return ir.Concat(parts...).Gather(places)
}

// mirror turns a column and its stretches end to end.
func mirror(x *ir.Expr, stretches []stretch) (*ir.Expr, []stretch) {
	reversed := make([]int32, x.Len)
	for i := range reversed {
		reversed[i] = int32(x.Len - 1 - i)
	}
	mirrored := make([]stretch, len(stretches))
	for i, s := range stretches {
		mirrored[i] = stretch{x.Len - s.to, x.Len - s.from}
	}
	return x.Gather(reversed).Whole(), mirrored
}
