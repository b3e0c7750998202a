// Package envelope takes lower-triangular matrices, or symmetric ones by their lower half, as ir columns, and gives their
// factorisations, solves and products as ir expressions with adjoints.
//
// A matrix is stored row after row, each from its first entry to the diagonal. Cholesky's factorisation fills in nothing outside
// that envelope (George and Liu 1981, Computer Solution of Large Sparse Positive Definite Systems, chapter 4). An argument of
// length 1 stands for the same value in every entry.
//
//   - envelope.go has Shape.
//   - cholesky.go has the factorisation of any shape, and dense.go a faster one for a full triangle.
//   - triangular.go has the solves and products with a vector, and congruence.go has Lᵀ G L.
package envelope

import "slices"

const (
	// shortRun is the length below which a loop is faster than a call of a vector kernel.
	shortRun = 10
	// stride is the multiple to which runs are widened, since a vector kernel is slow on the odd entries at the end.
	stride = 8

	numberBytes = 8
	sliceBytes  = 24
)

// Shape says which entries of a matrix are stored. It is immutable.
type Shape struct {
	first []int32 // each row's first column
	start []int   // where each row starts, and where the last ends
}

// New is the shape whose row i holds columns first[i] to i. It must have fewer than 2³¹ entries.
func New(first []int32) *Shape {
	s := &Shape{first: slices.Clone(first), start: make([]int, len(first)+1)}
	for i, column := range first {
		if column < 0 || int(column) > i {
			panic("envelope: a row starts outside the lower triangle")
		}
		s.start[i+1] = s.start[i] + i - int(column) + 1
	}
	return s
}

// Dense is the whole lower triangle of n rows.
func Dense(n int) *Shape { return New(make([]int32, n)) }

// Rows is the order of the matrix.
func (s *Shape) Rows() int { return len(s.first) }

// Len is the number of entries stored.
func (s *Shape) Len() int { return s.start[s.Rows()] }

// Index is the place of the entry in row i and column j, for first[i] ≤ j ≤ i.
func (s *Shape) Index(i, j int) int32 {
	if j < int(s.first[i]) || j > i {
		panic("envelope: the entry is not stored")
	}
	return int32(s.origin(i) + j)
}

// Diagonal is the place of each diagonal entry.
func (s *Shape) Diagonal() []int32 {
	places := make([]int32, s.Rows())
	for i := range places {
		places[i] = s.Index(i, i)
	}
	return places
}

// Cost is about the arithmetic operations of Cholesky and its adjoint: each product of two entries where their rows overlap
// takes one multiplication and addition forwards, and two backwards.
func (s *Shape) Cost() int {
	products := s.Len()
	for i, first := range s.first {
		for j := int(first); j <= i; j++ {
			products += j - int(max(first, s.first[j]))
		}
	}
	return 6 * products
}

func (s *Shape) isDense() bool { return s.Len() == s.Rows()*(s.Rows()+1)/2 }

// origin is where row i would start if it held column 0.
func (s *Shape) origin(i int) int { return s.start[i+1] - 1 - i }

// row is the stored part of row i, which ends with the diagonal.
func (s *Shape) row(matrix []float64, i int) []float64 { return matrix[s.start[i]:s.start[i+1]] }

func roundDown(n int) int { return n - n%stride }
func roundUp(n int) int   { return roundDown(n + stride - 1) }

// newSquare is the rows of an n × n matrix of zeros, widened to a multiple of stride.
func newSquare(n int) [][]float64 {
	width := roundUp(n)
	entries := make([]float64, n*width)
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = entries[i*width : (i+1)*width]
	}
	return rows
}

func squareBytes(n int) int { return n * (roundUp(n)*numberBytes + sliceBytes) }
