package envelope

import (
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// Solve is L⁻¹ b.
func (s *Shape) Solve(l, b *ir.Expr) *ir.Expr {
	return s.apply("solve", operator{isInverse: true}, l, b)
}

// SolveTransposed is L⁻ᵀ b.
func (s *Shape) SolveTransposed(l, b *ir.Expr) *ir.Expr {
	return s.apply("solve_transposed", operator{isInverse: true, isTransposed: true}, l, b)
}

// Times is L x.
func (s *Shape) Times(l, x *ir.Expr) *ir.Expr { return s.apply("times", operator{}, l, x) }

// TimesTransposed is Lᵀ x.
func (s *Shape) TimesTransposed(l, x *ir.Expr) *ir.Expr {
	return s.apply("times_transposed", operator{isTransposed: true}, l, x)
}

// operator is one of L, Lᵀ, L⁻¹ and L⁻ᵀ.
type operator struct{ isInverse, isTransposed bool }

func (o operator) transposed() operator { return operator{o.isInverse, !o.isTransposed} }

func (s *Shape) apply(name string, o operator, l, x *ir.Expr) *ir.Expr {
	block := &ir.Block{
		Name: name, Len: s.Rows(), Cost: 6 * s.Len(), Bytes: s.Rows() * numberBytes,
		New: func() ir.Kernel { return &triangular{Shape: s, operator: o, xAdjoint: make([]float64, s.Rows())} },
	}
	return block.Of(l.Spread(s.Len()), x.Spread(s.Rows()))
}

// triangular applies an operator to a vector x, to give y.
type triangular struct {
	*Shape
	operator operator
	xAdjoint []float64
}

func (t *triangular) Forward(y []float64, args [][]float64) { t.run(t.operator, y, args[0], args[1]) }

// Backward follows Giles 2008, Collected matrix derivative results: x̄ is the transposed operator applied to ȳ, and L̄ is ȳ
// xᵀ for a product and −x̄ yᵀ for a solve, transposed if L is.
func (t *triangular) Backward(y, yAdjoint []float64, args, adjoints [][]float64) {
	t.run(t.operator.transposed(), t.xAdjoint, args[0], yAdjoint)
	if adjoints[1] != nil {
		vector.AddScaled(adjoints[1], 1, t.xAdjoint)
	}
	if adjoints[0] == nil {
		return
	}
	sign, left, right := 1.0, yAdjoint, args[1]
	if t.operator.isInverse {
		sign, left, right = -1, t.xAdjoint, y
	}
	if t.operator.isTransposed {
		left, right = right, left
	}
	t.addOuter(adjoints[0], sign, left, right)
}

func (s *Shape) run(o operator, y, l, x []float64) {
	switch {
	case o.isInverse && o.isTransposed:
		s.substituteBackwards(y, l, x)
	case o.isInverse:
		s.substituteForwards(y, l, x)
	case o.isTransposed:
		s.multiplyTransposed(y, l, x)
	default:
		s.multiply(y, l, x)
	}
}

func (s *Shape) substituteForwards(y, l, b []float64) {
	for i, first := range s.first {
		own, rest := s.origin(i), b[i]
		if i-int(first) < shortRun {
			for j := int(first); j < i; j++ {
				rest -= l[own+j] * y[j]
			}
		} else {
			rest -= vector.Dot(y[first:i], s.row(l, i))
		}
		// Unlike a quotient, the reciprocal need not wait for the row before.
		y[i] = rest * (1 / l[own+i])
	}
}

func (s *Shape) substituteBackwards(y, l, b []float64) {
	copy(y, b)
	for i := s.Rows() - 1; i >= 0; i-- {
		own, first := s.origin(i), int(s.first[i])
		solved := y[i] * (1 / l[own+i])
		y[i] = solved
		if i-first < shortRun {
			for j := first; j < i; j++ {
				y[j] -= solved * l[own+j]
			}
		} else {
			vector.AddScaled(y[first:i], -solved, s.row(l, i))
		}
	}
}

func (s *Shape) multiply(y, l, x []float64) {
	for i, first := range s.first {
		row, sum := s.row(l, i), 0.0
		if len(row) < shortRun {
			for k, entry := range row {
				sum += entry * x[int(first)+k]
			}
		} else {
			sum = vector.Dot(row, x[first:])
		}
		y[i] = sum
	}
}

func (s *Shape) multiplyTransposed(y, l, x []float64) {
	clear(y)
	for i, first := range s.first {
		if row := s.row(l, i); len(row) < shortRun {
			for k, entry := range row {
				y[int(first)+k] += x[i] * entry
			}
		} else {
			vector.AddScaled(y[first:i+1], x[i], row)
		}
	}
}

// addOuter adds scale × left rightᵀ to the stored entries of a matrix.
func (s *Shape) addOuter(matrix []float64, scale float64, left, right []float64) {
	for i, first := range s.first {
		weight := scale * left[i]
		if row := s.row(matrix, i); len(row) < shortRun {
			for k := range row {
				row[k] += weight * right[int(first)+k]
			}
		} else {
			vector.AddScaled(row, weight, right[first:])
		}
	}
}
