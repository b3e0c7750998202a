package marginal

import (
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Lone unknowns have one element each, but may have thousands of states. So their factors are columns with a row for each
// combination of states, and summing over them takes a few operations however many those are.

// loneFactor is a factor that reads only lone unknowns.
type loneFactor struct {
	combinations
	logs *ir.Expr
}

// addAsLone adds up a factor over its positions.
func (s *summer) addAsLone(f *factor) {
	totals := make([]*ir.Expr, len(f.table))
	for i, value := range f.table {
		totals[i] = sumByElement(value, make([]int32, f.size), 1)
	}
	s.loneFactors = append(s.loneFactors, loneFactor{f.combinations, ir.Concat(totals...)})
}

// eliminateLone replaces the lone factors that read v by one that does not.
func (s *summer) eliminateLone(v *graph.Variable) {
	var bucket []loneFactor
	readings := []design.Reading{{Variable: v}}
	s.loneFactors = slices.DeleteFunc(s.loneFactors, func(f loneFactor) bool {
		if f.reads(v) {
			bucket = append(bucket, f)
		}
		return f.reads(v)
	})
	for _, f := range bucket {
		for _, reading := range f.readings {
			if !slices.Contains(readings, reading) {
				readings = append(readings, reading)
			}
		}
	}
	if s.Nudge != nil {
		bucket = append(bucket, s.nudgesOf(v))
	}
	joint, sum := s.combine(v, readings), ir.Number(0)
	for _, f := range bucket {
		sum = sum.Add(f.over(joint))
	}
	logs := logSumRuns(sum.Spread(joint.total), joint.counts[0])
	s.loneFactors = append(s.loneFactors, loneFactor{s.combine(v, readings[1:]), logs})
}

func (s *summer) nudgesOf(v *graph.Variable) loneFactor {
	own := s.combine(v, []design.Reading{{Variable: v}})
	nudges := make([]*ir.Expr, own.total)
	for k := range nudges {
		nudges[k] = s.Nudge(v, k)
	}
	return loneFactor{own, ir.Concat(nudges...)}
}

// over is the factor in each combination of some unknowns that include its own.
func (f loneFactor) over(joint combinations) *ir.Expr {
	if slices.Equal(f.readings, joint.readings) {
		return f.logs
	}
	places := make([]int32, joint.total)
	for i := range places {
		places[i] = int32(f.placeOf(joint.statesAt(i)))
	}
	return f.logs.Gather(places)
}

// logSumRuns is log Σ exp x over each run of that many rows.
func logSumRuns(x *ir.Expr, length int) *ir.Expr {
	block := &ir.Block{Name: "log_sum_runs", Len: x.Len / length, Cost: 20 * x.Len, Bytes: 8 * (x.Len + 2*length), New: func() ir.Kernel {
		return runSummer{length: length, shares: make([]float64, x.Len), shifted: make([]float64, length), spare: make([]float64, length)}
	}}
	return block.Of(x)
}

type runSummer struct {
	length         int
	shares         []float64 // each row's, of the sum of its run
	shifted, spare []float64 // scratch for one run
}

func (r runSummer) Forward(out []float64, args [][]float64) {
	for j := range out {
		out[j] = r.logSum(args[0][j*r.length:][:r.length], r.shares[j*r.length:][:r.length])
	}
}

func (r runSummer) logSum(run, shares []float64) float64 {
	const negligible = -50 // even design.MaxStates such terms would not change a sum's last digit
	greatest := slices.Max(run)
	if !special.IsFinite(greatest) {
		clear(shares)
		return greatest
	}
	for k, x := range run {
		r.shifted[k] = max(x-greatest, negligible) // exp is slow near underflow
	}
	vector.Exp(shares, r.spare, r.shifted)
	total := 0.0
	for k, x := range r.shifted {
		if x == negligible {
			shares[k] = 0
		}
		total += shares[k]
	}
	scale := 1 / total
	for k := range shares {
		shares[k] *= scale
	}
	return greatest + math.Log(total)
}

func (r runSummer) Backward(_, outAdjoint []float64, _, adjoints [][]float64) {
	if adjoints[0] == nil {
		return
	}
	for j, slope := range outAdjoint {
		adjoint := adjoints[0][j*r.length:][:r.length]
		for k, share := range r.shares[j*r.length:][:r.length] {
			adjoint[k] += slope * share
		}
	}
}
