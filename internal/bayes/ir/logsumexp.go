package ir

import (
	"math"
	"slices"

	"bayesd/internal/bayes/vector"
)

// LogSumExp is log Σ exp(args[k]), row by row. An argument of −∞ counts for nothing, and has a slope of 0.
func LogSumExp(args ...*Expr) *Expr {
	possible := slices.DeleteFunc(slices.Clone(args), func(arg *Expr) bool { return arg.Is(math.Inf(-1)) })
	switch len(possible) {
	case 0:
		return Number(math.Inf(-1))
	case 1:
		return possible[0]
	}
	return logSumExp.Of(possible...)
}

// logSumExp is m + log Σ exp(xₖ − m), where m is the greatest x, so that nothing overflows. The slope in xₖ is its
// share of the sum. m is kept finite, since ∞ − ∞ would be NaN.
var logSumExp = &Function{Name: "log_sum_exp", At: logSumExpAt, Kernel: logSumExpColumn}

func logSumExpAt(args, slopes []float64, _ []bool) float64 {
	shift := min(max(slices.Max(args), -math.MaxFloat64), math.MaxFloat64)
	total := 0.0
	for k, x := range args {
		slopes[k] = math.Exp(x - shift)
		total += slopes[k]
	}
	if total > 0 {
		for k := range args {
			slopes[k] /= total
		}
	}
	return shift + math.Log(total)
}

// logSumExpColumn needs two arguments or more, for its scratch to be long enough.
func logSumExpColumn(value, slopes, scratch []float64, args [][]float64) {
	rows := len(value)
	shifted, spare := scratch[:len(slopes)], scratch[len(slopes):]
	subtractGreatest(value, shifted, args)
	vector.Exp(slopes, spare, shifted)

	totals, logs, reciprocals := shifted[:rows], spare[:rows], spare[rows:2*rows]
	clear(totals)
	for terms := range slices.Chunk(slopes, rows) {
		vector.AddScaled(totals, 1, terms)
	}
	vector.Log(logs, reciprocals, totals)
	vector.AddScaled(value, 1, logs)

	for i, total := range totals {
		if total == 0 {
			reciprocals[i] = 0
		}
	}
	for terms := range slices.Chunk(slopes, rows) {
		vector.Mul(terms, terms, reciprocals)
	}
}

// subtractGreatest sets each row's m, and xₖ − m by argument and then row.
func subtractGreatest(greatest, shifted []float64, args [][]float64) {
	rows := len(greatest)
	for i := range greatest {
		greatest[i] = -math.MaxFloat64
	}
	for _, arg := range args {
		last := len(arg) - 1
		for i := range greatest {
			greatest[i] = max(greatest[i], arg[min(i, last)])
		}
	}
	for i, m := range greatest {
		if m > math.MaxFloat64 {
			greatest[i] = math.MaxFloat64
		}
	}
	for k, arg := range args {
		last, column := len(arg)-1, shifted[k*rows:][:rows]
		for i, m := range greatest {
			column[i] = arg[min(i, last)] - m
		}
	}
}
