// Package density takes a log density, as a sum of ir expressions over rows, and gives a Program whose Evaluator
// computes the value and the gradient, by reverse-mode differentiation and without allocating.
//
// Compile first shrinks the problem, by rewrites that keep the value and know nothing of distributions:
//
//  1. Each expression becomes a linear combination (linear.go) of nodes, and equal nodes are shared (node.go).
//  2. The linear parts of a sum over rows are summed in advance, as are rising factorials (terms.go).
//  3. A sum of squares of linear combinations is reduced by a QR factorisation (squares.go), or to a sparse matrix (gram.go).
//  4. Rows that differ only in their weight are merged (rows.go).
//  5. The nodes that remain are put in order, and grouped into loops over rows (schedule.go).
//
// NewEvaluator then gives each node its memory (evaluator.go), and a forward and a backward step (steps.go).
package density

import (
	"context"

	"bayesd/internal/bayes/ir"
)

// Term is an expression summed over that many rows. An expression of length 1 counts once for each row.
type Term struct {
	Expr *ir.Expr
	Rows int
}

// Program is a compiled log density. It is immutable, and is run through an Evaluator.
type Program struct {
	inputs  int
	nodes   []*node // every argument before its uses
	total   *node   // the part of the density that is no sum over rows
	sums    []sum
	outputs []*node
	plan    schedule
}

// Compile makes a program of that many inputs for the sum of the terms. It also computes the outputs.
func Compile(ctx context.Context, inputs int, terms []Term, outputs []*ir.Expr) (*Program, error) {
	c := &compiler{
		ctx:          ctx,
		interned:     map[key][]*node{},
		combinations: map[*ir.Expr]combination{},
		pending:      map[*node]*pendingSums{},
	}
	for _, term := range terms {
		c.addSum(part{k: 1}, term.Rows, c.combinationOf(term.Expr))
	}
	p := &Program{inputs: inputs, sums: c.shrinkSums()}
	p.total = c.materialise(c.total, 1)
	for _, output := range outputs {
		p.outputs = append(p.outputs, c.nodeOf(output))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p.nodes = c.nodes
	p.plan = p.schedule()
	return p, nil
}

type compiler struct {
	ctx          context.Context // once it ends, the costly steps are skipped and the result is discarded
	nodes        []*node
	interned     map[key][]*node
	combinations map[*ir.Expr]combination

	total   combination
	pending map[*node]*pendingSums
	queue   []*pendingSums // in a fixed order, so that rounding is the same every time
}

// Cost is about the number of arithmetic operations in one gradient.
func (p *Program) Cost() int {
	cost := 0
	for _, n := range p.plan.all() {
		cost += n.length * max(len(n.parts), 1)
		if n.block != nil {
			cost += n.block.Cost
		}
	}
	return cost
}

// InputsRead lists the inputs on which the density or an output depends.
func (p *Program) InputsRead() []int {
	var read []int
	for _, n := range p.plan.shared {
		for i := 0; n.op == ir.OpInput && i < n.length; i++ {
			read = append(read, n.offset+i)
		}
	}
	return read
}
