package dist

import (
	"math"

	"bayesd/internal/bayes/ir"
)

// LogMass is log P(lower ≤ X ≤ upper), and 0 for an improper family. Either bound may be nil.
// The bounds of a discrete family must be constants, and need not be whole.
func (f *Family) LogMass(lower, upper *ir.Expr, p []*ir.Expr) *ir.Expr {
	hasLower := lower != nil && !lower.Is(math.Inf(-1))
	hasUpper := upper != nil && !upper.Is(math.Inf(1))
	if hasLower && f.Discrete {
		lower = mapConstant(lower, math.Ceil).Plus(-1)
	}
	switch {
	case f.LogTail == nil || !hasLower && !hasUpper:
		return ir.Number(0)
	case !hasLower:
		return f.LogTail(upper, p, false)
	case !hasUpper:
		return f.LogTail(lower, p, true)
	}
	return logTailDifference.Of(f.LogTail(upper, p, false), f.LogTail(lower, p, false), f.LogTail(lower, p, true), f.LogTail(upper, p, true))
}

// logTailDifference is log(eᵃ − eᵇ), given that this equals log(eᶜ − eᵈ). It takes the pair of
// smaller tails, since the other may have rounded to 1 − 1.
var logTailDifference = &ir.Function{Name: "log_tail_difference", At: func(args, slopes []float64, _ []bool) float64 {
	clear(slopes[:4])
	if args[2] < args[0] {
		args, slopes = args[2:], slopes[2:]
	}
	whole, part := args[0], args[1]
	if part >= whole {
		return math.Inf(-1)
	}
	rest, slope := ir.Log1mExp.At(part - whole)
	slopes[0], slopes[1] = 1-slope, slope
	return whole + rest
}}
