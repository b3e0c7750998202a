package envelope

import (
	"math"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// Cholesky is the L, in the same shape, for which L Lᵀ = A. It is all NaN unless A is finite and positive definite.
func (s *Shape) Cholesky(a *ir.Expr) *ir.Expr {
	n := s.Rows()
	block := &ir.Block{Name: "cholesky", Len: s.Len(), Cost: s.Cost()}
	if s.isDense() && n >= shortRun {
		block.Bytes = squareBytes(n) + n*(2*numberBytes+sliceBytes)
		block.New = func() ir.Kernel { return newDenseCholesky(s) }
	} else {
		block.Bytes = (n + s.Len()) * numberBytes
		block.New = func() ir.Kernel { return newRowCholesky(s) }
	}
	return block.Of(a.Spread(s.Len()))
}

// rowCholesky factorises a row at a time, by the bordering method:
//
//	L[i,j] = (A[i,j] − Σ L[i,k] L[j,k]) / L[j,j], and L[i,i]² = A[i,i] − Σ L[i,k]², over the k < j that both rows hold.
type rowCholesky struct {
	*Shape
	reciprocal []float64 // of L's diagonal
	pending    []float64 // L's adjoint, as the later rows add to it
}

func newRowCholesky(s *Shape) *rowCholesky {
	return &rowCholesky{Shape: s, reciprocal: make([]float64, s.Rows()), pending: make([]float64, s.Len())}
}

func (c *rowCholesky) Forward(l []float64, args [][]float64) {
	a, reciprocal := args[0], c.reciprocal
	for i, first := range c.first {
		own := c.origin(i)
		pivot := a[own+i]
		for j := int(first); j < i; j++ {
			other, from := c.origin(j), int(max(first, c.first[j]))
			entry := a[own+j]
			if j-from < shortRun {
				for k := from; k < j; k++ {
					entry -= l[own+k] * l[other+k]
				}
			} else {
				entry -= vector.Dot(l[own+from:own+j], l[other+from:])
			}
			entry *= reciprocal[j]
			l[own+j] = entry
			pivot -= entry * entry
		}
		if !isPivot(pivot) {
			fillNaN(l)
			return
		}
		root := math.Sqrt(pivot)
		l[own+i] = root
		// The division need not wait for the root, and the next row waits for both.
		reciprocal[i] = root * (1 / pivot)
	}
}

// Backward undoes Forward's steps in reverse order (Smith 1995, Differentiation of the Cholesky algorithm).
func (c *rowCholesky) Backward(l, lAdjoint []float64, _, adjoints [][]float64) {
	aAdjoint, pending, reciprocal := adjoints[0], c.pending, c.reciprocal
	if aAdjoint == nil {
		return
	}
	copy(pending, lAdjoint)
	for i := c.Rows() - 1; i >= 0; i-- {
		own, first := c.origin(i), int(c.first[i])
		twicePivotAdjoint := pending[own+i] * reciprocal[i]
		aAdjoint[own+i] += twicePivotAdjoint / 2
		for j := i - 1; j >= first; j-- {
			other, from := c.origin(j), max(first, int(c.first[j]))
			adjoint := (pending[own+j] - twicePivotAdjoint*l[own+j]) * reciprocal[j]
			aAdjoint[own+j] += adjoint
			pending[other+j] -= adjoint * l[own+j]
			if j-from < shortRun {
				for k := from; k < j; k++ {
					pending[own+k] -= adjoint * l[other+k]
					pending[other+k] -= adjoint * l[own+k]
				}
			} else {
				vector.AddScaled(pending[own+from:own+j], -adjoint, l[other+from:])
				vector.AddScaled(pending[other+from:other+j], -adjoint, l[own+from:])
			}
		}
	}
}

// isPivot reports whether x and its reciprocal are positive and finite.
func isPivot(x float64) bool { return x >= 0x1p-1022 && x <= math.MaxFloat64 }

func fillNaN(x []float64) {
	for i := range x {
		x[i] = math.NaN()
	}
}
