package ir

import (
	"math"
	"slices"
)

// Pick is options[index] row by row, counting from 0. It is NaN where the index names no option.
func Pick(index *Expr, options ...*Expr) *Expr {
	count := len(options)
	switch {
	case !index.IsConstant():
	case index.Len == 1 && isPosition(index.At(0), count):
		return options[int(index.At(0))]
	case index.Len == 1:
		return Number(math.NaN())
	case length(options...) == 1:
		return gatherOptions(index.Values, options)
	}
	picked := pick.Of(append([]*Expr{index}, options...)...)
	picked.bounds = bounds{math.Inf(1), math.Inf(-1)}
	for _, option := range options {
		span := option.valueBounds()
		picked.bounds = bounds{min(picked.bounds.lower, span.lower), max(picked.bounds.upper, span.upper)}
	}
	return picked
}

func isPosition(x float64, count int) bool { return x >= 0 && x < float64(count) && x == math.Trunc(x) }

// gatherOptions picks among single options. A row that names none reads a NaN that is put after them.
func gatherOptions(index []float64, options []*Expr) *Expr {
	none := int32(len(options))
	positions := make([]int32, len(index))
	for row, x := range index {
		positions[row] = none
		if isPosition(x, len(options)) {
			positions[row] = int32(x)
		}
	}
	if slices.Contains(positions, none) {
		options = append(slices.Clone(options), Number(math.NaN()))
	}
	return Concat(options...).Gather(positions)
}

var pick = &Function{Name: "pick", At: func(args, slopes []float64, _ []bool) float64 {
	clear(slopes)
	if !isPosition(args[0], len(args)-1) {
		return math.NaN()
	}
	chosen := 1 + int(args[0])
	slopes[chosen] = 1
	return args[chosen]
}}
