package ir

import "slices"

// Block is an operation on whole columns that brings its own derivative, such as a factorisation or a recursion. Compilers treat it
// as opaque.
type Block struct {
	Name string
	// Len is the length of its result.
	Len int
	// Cost is about the arithmetic operations of a forward and a backward run, and Bytes the memory that a Kernel holds.
	Cost, Bytes int
	New         func() Kernel
}

// Kernel runs a block. It holds its own scratch space, and is for one goroutine. Neither method may change args.
type Kernel interface {
	// Forward sets all of out.
	Forward(out []float64, args [][]float64)
	// Backward follows a Forward of the same args. Given the derivative of the density in out, it adds that in each argument to
	// adjoints[k], which is nil where none is wanted. Two arguments may share one adjoint.
	Backward(out, outAdjoint []float64, args, adjoints [][]float64)
}

// Of is b(args...).
func (b *Block) Of(args ...*Expr) *Expr {
	if slices.ContainsFunc(args, func(arg *Expr) bool { return !arg.IsConstant() }) {
		return &Expr{Op: OpBlock, Len: b.Len, Args: args, Block: b, bounds: unbounded}
	}
	columns := make([][]float64, len(args))
	for k, arg := range args {
		columns[k] = arg.Values
	}
	out := make([]float64, b.Len)
	b.New().Forward(out, columns)
	return Column(out)
}

// Placeholder stands for a column that is not known yet. It must be substituted, or bound by a block, before it is compiled.
func Placeholder(length int) *Expr { return Input(-1, length) }

// Spread is e with that many rows, which one of length 1 otherwise only stands for.
func (e *Expr) Spread(rows int) *Expr {
	if e.Len == rows {
		return e
	}
	return e.Add(Column(make([]float64, rows)))
}

// Slice is that many of e's rows, from one on.
func (e *Expr) Slice(from, rows int) *Expr {
	index := make([]int32, rows)
	for i := range index {
		index[i] = int32(from + i)
	}
	return e.Gather(index)
}

// Sum adds up that many rows.
func (e *Expr) Sum(rows int) *Expr { return e.Scatter(make([]int32, rows), 1) }
