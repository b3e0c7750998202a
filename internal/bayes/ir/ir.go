// Package ir takes constants and a program's inputs, and gives immutable expressions over whole columns, which
// package density compiles.
//
// An expression has a length, and one of length 1 stands for the same value in every row. Constructors fold whatever
// is constant, so that an expression of data alone is just its values, and undo links: Log(Exp(x)) is x.
//
//   - ir.go has Expr, its arithmetic and its indexing.
//   - unary.go and function.go have the functions of one number and of several, with their derivatives.
//   - logsumexp.go and pick.go have the functions of any number of arguments.
//   - simplify.go has the constructors that rewrite, such as Log and Pow, and bounds.go the ranges that they rely
//     on.
//   - block.go has the operations on whole columns that bring their own derivatives.
//   - draws.go folds arithmetic on posterior draws with the vector kernels.
//   - affine.go and substitute.go analyse and rewrite finished expressions.
package ir

import (
	"math"

	"bayesd/internal/bayes/vector"
)

// Op is the kind of an expression.
type Op uint8

// The kinds of expression, and the fields that each uses.
const (
	OpConstant Op = iota // Values
	OpInput              // Offset
	OpAdd                // two Args
	OpMul                // two Args
	OpUnary              // Unary of one Arg
	OpCall               // Function of the Args
	OpGather             // one Arg at each Index
	OpConcat             // the Args end to end
	OpScatter            // the rows of one Arg, each added to the element at its Index
	OpBlock              // Block of the Args
)

// Expr is an immutable expression. Its fields are for compilers to read.
type Expr struct {
	Op       Op
	Len      int
	Args     []*Expr
	Values   []float64
	Index    []int32
	Offset   int
	Unary    *Unary
	Function *Function
	Block    *Block
	// IsSetting marks an input that has no gradient.
	IsSetting bool

	isDraws bool   // a constant whose rows are draws, for which speed matters more than the last bit
	bounds  bounds // of an expression that is not constant
}

// Number is the same constant in every row.
func Number(x float64) *Expr { return Column([]float64{x}) }

// Column is a constant for each row. The caller must not change values afterwards.
func Column(values []float64) *Expr {
	return &Expr{Op: OpConstant, Len: len(values), Values: values}
}

// Draws is a Column of random draws. Functions of it may differ in the last bit from those of the same numbers as data.
func Draws(values []float64) *Expr {
	e := Column(values)
	e.isDraws = true
	return e
}

// Input is that many of a program's inputs, from offset on.
func Input(offset, length int) *Expr {
	return &Expr{Op: OpInput, Len: length, Offset: offset, bounds: unbounded}
}

// Setting is an Input in which no gradient is wanted, and so none is paid for.
func Setting(offset, length int) *Expr {
	e := Input(offset, length)
	e.IsSetting = true
	return e
}

// IsConstant reports whether e depends on no input, and so has Values.
func (e *Expr) IsConstant() bool { return e.Op == OpConstant }

// Is reports whether e is the single constant x.
func (e *Expr) Is(x float64) bool { return e.IsConstant() && e.Len == 1 && e.Values[0] == x }

// At is the value of a constant in the given row.
func (e *Expr) At(row int) float64 {
	if e.Len == 1 {
		return e.Values[0]
	}
	return e.Values[row]
}

// length is the common length of expressions, some of which may be single.
func length(args ...*Expr) int {
	for _, arg := range args {
		if arg.Len != 1 {
			return arg.Len
		}
	}
	return 1
}

// Zip applies f to each row of two constants.
func Zip(a, b *Expr, f func(x, y float64) float64) *Expr {
	values := make([]float64, length(a, b))
	switch x, y := a.Values, b.Values; {
	case a.Len == 1 && b.Len != 1:
		for i := range values {
			values[i] = f(x[0], y[i])
		}
	case b.Len == 1:
		for i := range values {
			values[i] = f(x[i], y[0])
		}
	default:
		for i := range values {
			values[i] = f(x[i], y[i])
		}
	}
	return &Expr{Op: OpConstant, Len: len(values), Values: values, isDraws: a.isDraws || b.isDraws}
}

// Add is e + other.
func (e *Expr) Add(other *Expr) *Expr {
	switch {
	case e.Is(0):
		return other
	case other.Is(0):
		return e
	case e.IsConstant() && other.IsConstant():
		return signedSum(e, 1, other)
	}
	sumBounds := e.valueBounds().plus(other.valueBounds())
	return &Expr{Op: OpAdd, Len: length(e, other), Args: []*Expr{e, other}, bounds: sumBounds}
}

// Times is the product in which zero times anything is zero, as 0·log 0 is in a log density.
func Times(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	return x * y
}

// Mul is e × other. A constant factor of zero makes it zero even where the other is infinite, so
// long as the product is folded or is a term of a log density.
func (e *Expr) Mul(other *Expr) *Expr {
	switch {
	case e.Is(1) || other.Is(0):
		return other
	case other.Is(1) || e.Is(0):
		return e
	case e.IsConstant() && other.IsConstant():
		return product(e, other)
	}
	productBounds := e.valueBounds().times(other.valueBounds())
	return &Expr{Op: OpMul, Len: length(e, other), Args: []*Expr{e, other}, bounds: productBounds}
}

// Sub is e − other.
func (e *Expr) Sub(other *Expr) *Expr {
	if e.IsConstant() && other.IsConstant() {
		return signedSum(e, -1, other)
	}
	return e.Add(other.Neg())
}

// Div is e ÷ other.
func (e *Expr) Div(other *Expr) *Expr {
	if e.IsConstant() && other.IsConstant() {
		return Zip(e, other, func(x, y float64) float64 { return x / y })
	}
	return e.Mul(other.Reciprocal())
}

// Neg is −e.
func (e *Expr) Neg() *Expr { return e.Scale(-1) }

// Scale is k × e.
func (e *Expr) Scale(k float64) *Expr { return e.Mul(Number(k)) }

// Plus is e + k.
func (e *Expr) Plus(k float64) *Expr { return e.Add(Number(k)) }

// Gather is e[index[0]], e[index[1]], ….
func (e *Expr) Gather(index []int32) *Expr {
	switch {
	case e.Len == 1, e.Len == len(index) && isIdentity(index):
		return e
	case e.IsConstant():
		values := make([]float64, len(index))
		for i, j := range index {
			values[i] = e.Values[j]
		}
		return Column(values)
	}
	return &Expr{Op: OpGather, Len: len(index), Args: []*Expr{e}, Index: index, bounds: e.bounds}
}

// Scatter is the transpose of Gather: its element j is the sum of e over the rows whose index is j.
func (e *Expr) Scatter(index []int32, length int) *Expr {
	if e.Is(0) || length == len(index) && isIdentity(index) {
		return e
	}
	e = e.Spread(len(index))
	if e.IsConstant() {
		sums := make([]float64, length)
		vector.AddScattered(sums, e.Values, index)
		return Column(sums)
	}
	return &Expr{Op: OpScatter, Len: length, Args: []*Expr{e}, Index: index, bounds: unbounded}
}

func isIdentity(index []int32) bool {
	for i, j := range index {
		if int(j) != i {
			return false
		}
	}
	return true
}

// Concat joins expressions end to end.
func Concat(parts ...*Expr) *Expr {
	joined := &Expr{Op: OpConcat, Args: parts, bounds: bounds{math.Inf(1), math.Inf(-1)}}
	var values []float64
	for _, part := range parts {
		joined.Len += part.Len
		values = append(values, part.Values...)
		span := part.valueBounds()
		joined.bounds = bounds{min(joined.bounds.lower, span.lower), max(joined.bounds.upper, span.upper)}
	}
	if len(values) == joined.Len {
		return Column(values)
	}
	return joined
}

// Whole is e, computed once for all its rows. The compiler would otherwise compute it afresh for each subset of the
// rows that is used. That pays for a column of data, but not for a long expression of a few group effects.
func (e *Expr) Whole() *Expr { return Concat(e) }
