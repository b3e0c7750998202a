package density

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/budget"
)

// part is one term of a linear combination: k × column × scalar × atom, where a nil factor is 1. The factors are kept
// apart by what they depend on, since only the atom has to be computed for every row of every gradient.
type part struct {
	k      float64
	column *node // a constant that varies by row
	scalar *node // depends on the inputs, not on the row
	atom   *node // depends on both
}

// combination is a sum of parts, no two of which have the same scalar and atom.
type combination []part

func (l combination) hasAtoms() bool {
	return slices.ContainsFunc(l, func(p part) bool { return p.atom != nil })
}

func (l combination) variesByRow() bool {
	return slices.ContainsFunc(l, func(p part) bool { return p.atom != nil || p.column != nil })
}

func (l combination) isConstant() bool {
	return len(l) == 0 || len(l) == 1 && l[0].scalar == nil && l[0].atom == nil
}

// longestScalarSum is the most parts that a sum of scalars may have before it becomes one node. The value is a
// judgement: separate parts can cancel or merge with others, but are computed again wherever the sum is used.
const longestScalarSum = 16

// combinationOf finds the linear structure of an expression.
func (c *compiler) combinationOf(e *ir.Expr) combination {
	l, done := c.combinations[e]
	if done || c.ctx.Err() != nil {
		return l
	}
	switch e.Op {
	case ir.OpConstant:
		l = c.plus(nil, c.constantPart(e.Values))
	case ir.OpAdd:
		l = c.plus(slices.Clone(c.combinationOf(e.Args[0])), c.combinationOf(e.Args[1])...)
		// A running total of parameters would otherwise be written out afresh at each of its uses.
		if len(l) > longestScalarSum && !l.variesByRow() {
			l = c.asOnePart(l)
		}
	case ir.OpMul:
		l = c.times(c.combinationOf(e.Args[0]), c.combinationOf(e.Args[1]))
	case ir.OpGather:
		l = c.combinationOfNode(c.gather(c.nodeOf(e.Args[0]), e.Index))
	case ir.OpScatter:
		l = c.scatter(c.combinationOf(e.Args[0]), e.Index, e.Len)
	case ir.OpInput, ir.OpUnary, ir.OpCall, ir.OpConcat, ir.OpBlock:
		n := node{op: e.Op, length: e.Len, offset: e.Offset, isSetting: e.IsSetting, unary: e.Unary, function: e.Function, block: e.Block}
		for _, arg := range e.Args {
			n.args = append(n.args, c.nodeOf(arg))
		}
		l = c.combinationOfNode(c.intern(n))
	default:
		panic(unknownOp(e.Op))
	}
	const perPart = 32                                      // bytes: a float64 and three pointers
	_ = budget.Spend(c.ctx, perPart*cap(l), "its formulas") // a refusal ends the context
	c.combinations[e] = l
	return l
}

func (c *compiler) nodeOf(e *ir.Expr) *node { return c.materialise(c.combinationOf(e), e.Len) }

func (c *compiler) combinationOfNode(n *node) combination {
	switch {
	case n.isConstant():
		return c.plus(nil, c.constantPart(n.values))
	case n.length == 1:
		return combination{{k: 1, scalar: n}}
	}
	return combination{{k: 1, atom: n}}
}

func (c *compiler) constantPart(values []float64) part {
	if slices.ContainsFunc(values, func(x float64) bool { return x != values[0] }) {
		return part{k: 1, column: c.constant(values)}
	}
	return part{k: values[0]}
}

// coefficients is the constant factor of p.
func (p part) coefficients() *ir.Expr {
	if p.column == nil {
		return ir.Number(p.k)
	}
	return ir.Column(p.column.values).Scale(p.k)
}

// plus adds parts to l, in place.
func (c *compiler) plus(l combination, parts ...part) combination {
	for _, p := range parts {
		i := slices.IndexFunc(l, func(q part) bool { return q.scalar == p.scalar && q.atom == p.atom })
		switch {
		case i < 0:
			i = len(l)
			l = append(l, p)
		case l[i].column == p.column:
			l[i].k += p.k
		default:
			merged := c.constantPart(l[i].coefficients().Add(p.coefficients()).Values)
			l[i].k, l[i].column = merged.k, merged.column
		}
		if l[i].k == 0 {
			l = slices.Delete(l, i, i+1)
		}
	}
	return l
}

func (c *compiler) timesPart(p, q part) part {
	product := part{
		k:      ir.Times(p.k, q.k),
		column: c.product(p.column, q.column),
		scalar: c.product(p.scalar, q.scalar),
		atom:   c.product(p.atom, q.atom),
	}
	// In a run, an infinite k times a zero of the column would be NaN.
	if math.IsInf(product.k, 0) && product.column != nil {
		folded := c.constantPart(product.coefficients().Values)
		product.k, product.column = folded.k, folded.column
	}
	return product
}

// times multiplies out only where that adds no work by row. In particular it never expands a
// product of two sums, whose terms could cancel.
func (c *compiler) times(a, b combination) combination {
	if !a.isConstant() && !b.isConstant() {
		if !a.variesByRow() {
			a = c.asOnePart(a)
		}
		if !b.variesByRow() {
			b = c.asOnePart(b)
		}
		if len(a) > len(b) {
			a, b = b, a
		}
		if len(a) > 1 || a.hasAtoms() && (b.hasAtoms() || len(b) > 2) {
			a, b = c.asOnePart(a), c.asOnePart(b)
		}
	}
	var product combination
	for _, p := range a {
		for _, q := range b {
			if c.ctx.Err() != nil {
				return nil
			}
			product = c.plus(product, c.timesPart(p, q))
		}
	}
	return product
}

// asOnePart returns l as a combination of one part, by making a node of it if it has several.
func (c *compiler) asOnePart(l combination) combination {
	if len(l) == 1 {
		return l
	}
	length := 1
	for _, p := range l {
		for _, factor := range p.factors() {
			length = max(length, factor.length)
		}
	}
	return c.combinationOfNode(c.materialise(l, length))
}

func (p part) factors() []*node {
	return slices.DeleteFunc([]*node{p.column, p.scalar, p.atom}, func(n *node) bool { return n == nil })
}

// materialise makes a node of the given length whose value is l. In the node's parts, a column and
// an atom have been multiplied into one atom.
func (c *compiler) materialise(l combination, length int) *node {
	if l.isConstant() {
		values := make([]float64, length)
		for _, p := range l {
			coefficients := p.coefficients()
			for i := range values {
				values[i] = coefficients.At(i)
			}
		}
		return c.constant(values)
	}
	n := node{op: ir.OpAdd, length: length}
	for _, p := range l {
		if p.atom != nil {
			p.atom = c.product(p.column, p.atom)
			p.column = nil
		}
		n.parts = append(n.parts, p)
		n.args = append(n.args, p.factors()...)
	}
	if len(l) == 1 && l[0].k == 1 && len(n.args) == 1 && n.args[0].length == length {
		return n.args[0]
	}
	return c.intern(n)
}
