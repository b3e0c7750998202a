package envelope

import (
	"math"

	"bayesd/internal/bayes/vector"
)

// denseCholesky factorises a full triangle a column at a time, so that one call of a vector kernel serves all the rows below.
type denseCholesky struct {
	*Shape
	symmetric    [][]float64 // A's adjoint, mirrored and with its diagonal doubled
	rows         [][]float64
	column, sums []float64
}

func newDenseCholesky(s *Shape) *denseCholesky {
	n := s.Rows()
	return &denseCholesky{
		Shape: s, symmetric: newSquare(n), rows: make([][]float64, n),
		column: make([]float64, n), sums: make([]float64, roundUp(n)),
	}
}

func (c *denseCholesky) Forward(l []float64, args [][]float64) {
	a, rows, sums := args[0], c.rows, c.sums
	for i := range rows {
		rows[i] = c.row(l, i)
	}
	for j, row := range rows {
		vector.Dots(sums[j:len(rows)], row[:j], rows[j:])
		pivot := a[c.start[j]+j] - sums[j]
		if !isPivot(pivot) {
			fillNaN(l)
			return
		}
		row[j] = math.Sqrt(pivot)
		reciprocal := 1 / row[j]
		for i := j + 1; i < len(rows); i++ {
			at := c.start[i] + j
			l[at] = (a[at] - sums[i]) * reciprocal
		}
	}
}

// Backward finds S, which is A's adjoint mirrored and with its diagonal doubled. Since dA = dL Lᵀ + L dLᵀ, L's adjoint L̄ is the
// lower triangle of S L. That gives each column of S from those to its right:
//
//	S[i,j] = (L̄[i,j] − Σ S[i,k] L[k,j]) / L[j,j], over k > j.
func (c *denseCholesky) Backward(l, lAdjoint []float64, _, adjoints [][]float64) {
	aAdjoint, s, n := adjoints[0], c.symmetric, c.Rows()
	if aAdjoint == nil {
		return
	}
	rows, column, sums := c.rows, c.column, c.sums
	for j := n - 1; j >= 0; j-- {
		below, diagonal := j+1, c.start[j]+j
		from := roundDown(below)
		for k := below; k < n; k++ {
			column[k] = l[c.start[k]+j]
			rows[k] = s[k][from:]
		}
		vector.Combine(sums[from:], 0, column[below:], rows[below:])
		reciprocal, own := 1/l[diagonal], s[j]
		for i := below; i < n; i++ {
			at := c.start[i] + j
			adjoint := (lAdjoint[at] - sums[i]) * reciprocal
			own[i], s[i][j] = adjoint, adjoint
			aAdjoint[at] += adjoint
		}
		own[j] = (lAdjoint[diagonal] - vector.Dot(column[below:], own[below:])) * reciprocal
		aAdjoint[diagonal] += own[j] / 2
	}
}
