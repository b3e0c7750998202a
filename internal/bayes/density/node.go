package density

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/budget"
)

// node is one operation of a program. Equal nodes are one pointer.
type node struct {
	id     int
	op     ir.Op
	length int
	args   []*node // of an OpAdd: the factors of its parts

	parts     combination // OpAdd
	values    []float64   // OpConstant
	index     []int32     // OpGather and OpScatter
	offset    int         // OpInput
	isSetting bool        // OpInput
	unary     *ir.Unary
	function  *ir.Function
	block     *ir.Block
}

func (n *node) isConstant() bool { return n.op == ir.OpConstant }

// scratchPerRow is how many spare numbers the node's kernel needs for each row.
func (n *node) scratchPerRow() int {
	if n.function == nil || n.function.Kernel == nil {
		return 0
	}
	return ir.ScratchPerSlope * len(n.args)
}

// isElementwise reports whether each row of n comes from the same row of its arguments.
func (n *node) isElementwise() bool {
	switch n.op {
	case ir.OpAdd, ir.OpMul, ir.OpUnary, ir.OpCall:
		return true
	case ir.OpConstant, ir.OpInput, ir.OpGather, ir.OpConcat, ir.OpScatter, ir.OpBlock:
		return false
	default:
		panic(unknownOp(n.op))
	}
}

// unknownOp is the message of the panic at an operation that package ir has and this package lacks.
func unknownOp(op ir.Op) string { return fmt.Sprintf("density: unknown operation %d", op) }

// key is a node's hash key. It holds only a sample of the node's values and none of its index, so nodes with one key
// must still be compared in full.
type key struct {
	op             ir.Op
	length, offset int
	unary          *ir.Unary
	function       *ir.Function
	block          *ir.Block
	rest           string
}

// intern returns the existing node that equals n, or else adds n to the program.
func (c *compiler) intern(n node) *node {
	// More sampled values make a key slower to build, and fewer leave more columns to compare in full.
	const sampled = 16
	var rest []byte
	for _, arg := range n.args {
		rest = binary.AppendUvarint(rest, uint64(arg.id))
	}
	for _, p := range n.parts {
		rest = binary.AppendUvarint(rest, math.Float64bits(p.k))
	}
	for i := 0; i < len(n.values); i += len(n.values)/sampled + 1 {
		rest = binary.AppendUvarint(rest, math.Float64bits(n.values[i]))
	}
	k := key{n.op, n.length, n.offset, n.unary, n.function, n.block, string(rest)}
	for _, known := range c.interned[k] {
		sameData := slices.Equal(known.values, n.values) && slices.Equal(known.index, n.index)
		if sameData && slices.Equal(known.parts, n.parts) {
			return known
		}
	}
	// Columns that the expressions brought with them are counted again, which leaves room for scratch copies.
	const perNode, perPart = 400, 100
	bytes := perNode + perPart*len(n.parts) + 8*len(n.values) + 4*len(n.index)
	_ = budget.Spend(c.ctx, bytes, "its formulas") // a refusal ends the context
	n.id = len(c.nodes)
	c.nodes = append(c.nodes, &n)
	c.interned[k] = append(c.interned[k], &n)
	return &n
}

func (c *compiler) constant(values []float64) *node {
	return c.intern(node{op: ir.OpConstant, length: len(values), values: values})
}

// product multiplies nodes of one length, either of which may be nil for 1.
func (c *compiler) product(a, b *node) *node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.isConstant() && b.isConstant():
		return c.constant(ir.Column(a.values).Mul(ir.Column(b.values)).Values)
	case a.id > b.id:
		a, b = b, a
	}
	return c.intern(node{op: ir.OpMul, length: a.length, args: []*node{a, b}})
}

func (c *compiler) gather(source *node, index []int32) *node {
	identity := len(index) == source.length
	for i := 0; identity && i < len(index); i++ {
		identity = int(index[i]) == i
	}
	switch {
	case identity:
		return source
	case source.isConstant():
		return c.constant(pick(source.values, index))
	case source.op == ir.OpGather:
		return c.gather(source.args[0], pick(source.index, index))
	}
	return c.intern(node{op: ir.OpGather, length: len(index), args: []*node{source}, index: index})
}

func pick[T any](values []T, index []int32) []T {
	picked := make([]T, len(index))
	for i, j := range index {
		picked[i] = values[j]
	}
	return picked
}
