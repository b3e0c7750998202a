package predict

import (
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/bayes/vector"
)

// weightedSum is a constant, plus columns of draws with a weight each. A linear predictor in one row is one. It is worked out in one
// pass, where a new column for each + and * would spend most of the time clearing memory.
type weightedSum struct {
	constant float64
	weights  []float64
	columns  [][]float64
}

func weightedSumOf(e *graph.Expr, env lower.Environment) (s weightedSum) {
	s.add(1, e, env)
	return s
}

// add takes apart sums, and products with data.
func (s *weightedSum) add(weight float64, e *graph.Expr, env lower.Environment) {
	switch {
	case !e.IsRandom:
	case e.Calls("+"):
		s.add(weight, e.Args[0], env)
		s.add(weight, e.Args[1], env)
		return
	case e.Calls("-"):
		s.add(weight, e.Args[0], env)
		s.add(-weight, e.Args[1], env)
		return
	case e.Calls("*"):
		for k, factor := range e.Args {
			if factor.IsRandom {
				continue
			}
			if scale := lower.Expr(factor, env); scale.Len == 1 { // an outcome that is predicted has a value for each draw
				s.add(weight*scale.Values[0], e.Args[1-k], env)
				return
			}
		}
	}
	if value := lower.Expr(e, env); value.Len == 1 {
		s.constant += weight * value.Values[0]
	} else {
		s.weights, s.columns = append(s.weights, weight), append(s.columns, value.Values)
	}
}

func (s *weightedSum) value() *ir.Expr {
	if s.columns == nil {
		return ir.Number(s.constant)
	}
	values := make([]float64, len(s.columns[0]))
	vector.Combine(values, s.constant, s.weights, s.columns)
	return ir.Draws(values)
}
