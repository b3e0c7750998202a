package density

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// sum is the sum over its rows of a part that has an atom. The part's column is the rows' weights.
type sum = part

// pendingSums are all the sums of one atom, which shrink together.
type pendingSums struct {
	atom *node
	sums combination
}

// addSum adds Σ factor × l over that many rows to the density. What is linear in the inputs is
// summed here and now, which is how Σ yᵢ(a + b xᵢ) becomes a Σy + b Σxy.
func (c *compiler) addSum(factor part, rows int, l combination) {
	for _, p := range l {
		p = c.timesPart(factor, p)
		atom := p.atom
		switch {
		case p.k == 0:
		case atom == nil:
			count := float64(rows)
			if p.column != nil {
				count = vector.Sum(p.column.values)
			}
			c.total = c.plus(c.total, part{k: ir.Times(p.k, count), scalar: p.scalar})
		case atom.op == ir.OpAdd:
			p.atom = nil
			c.addSum(p, rows, atom.parts)
		case atom.op == ir.OpGather:
			source := atom.args[0]
			c.addSum(c.weightsByCell(p, atom.index, source.length), source.length, c.combinationOfNode(source))
		default:
			if c.pending[atom] == nil {
				c.pending[atom] = &pendingSums{atom: atom}
				c.queue = append(c.queue, c.pending[atom])
			}
			c.pending[atom].sums = c.plus(c.pending[atom].sums, p)
		}
	}
}

// weightsByCell returns s without its atom, and with its weights added up by cell. A row of cell −1 is left out.
func (c *compiler) weightsByCell(s sum, cellOf []int32, cells int) part {
	weights := make([]float64, cells)
	for row, cell := range cellOf {
		if cell >= 0 {
			weights[cell] += s.weight(row)
		}
	}
	return c.timesPart(part{k: s.k, scalar: s.scalar}, c.constantPart(weights))
}

// weight is that of a row, apart from k.
func (p part) weight(row int) float64 {
	if p.column == nil {
		return 1
	}
	return p.column.values[row]
}

// shrinkSums rewrites the pending sums over fewer rows until none can be, and returns them.
func (c *compiler) shrinkSums() []sum {
	var final []sum
	for len(c.queue) > 0 && c.ctx.Err() == nil {
		next := c.queue[0]
		c.queue = c.queue[1:]
		delete(c.pending, next.atom)
		sums := slices.DeleteFunc(next.sums, func(s sum) bool { return c.reduceSquares(s) || c.reduceByGram(s) || c.reduceRising(s) })
		if len(sums) > 0 && !c.mergeRows(next.atom, sums) {
			final = append(final, sums...)
		}
	}
	return final
}

// reduceRising replaces, if that helps, Σ wᵢ log[x(x+1)…(x+kᵢ−1)], for a scalar x and counts k, by Σ Wⱼ log(x+j),
// where Wⱼ is the weight of the counts above j. A log costs a small fraction of a log-gamma.
func (c *compiler) reduceRising(s sum) bool {
	// The rewrite costs one log for each whole number up to the greatest count, and saves one log-gamma for each row.
	// logsPerRow is a cautious judgement of how many logs a log-gamma is worth.
	const logsPerRow = 4
	if s.atom.function != ir.LogRising || s.atom.args[0].length > 1 || !s.atom.args[1].isConstant() {
		return false
	}
	counts := s.atom.args[1].values
	unsuited := func(k float64) bool { return k < 0 || k != math.Trunc(k) || k > float64(logsPerRow*len(counts)) }
	if slices.ContainsFunc(counts, unsuited) {
		return false
	}
	most := int(slices.Max(counts))
	if most == 0 {
		return true
	}
	weights, offsets := make([]float64, most+1), make([]float64, most)
	for row, k := range counts {
		weights[int(k)] += s.weight(row)
	}
	for j := most - 1; j >= 0; j-- {
		offsets[j] = float64(j)
		weights[j] += weights[j+1]
	}
	shifted := c.plus(c.combinationOfNode(s.atom.args[0]), c.constantPart(offsets))
	c.addUnary(c.timesPart(part{k: s.k, scalar: s.scalar}, c.constantPart(weights[1:])), most, ir.Log, shifted)
	return true
}

// addUnary adds Σ factor × u(l) over that many rows to the density.
func (c *compiler) addUnary(factor part, rows int, u *ir.Unary, l combination) {
	arg := c.materialise(l, rows)
	if arg.isConstant() {
		c.addSum(factor, rows, c.combinationOf(u.Of(ir.Column(arg.values))))
		return
	}
	applied := c.intern(node{op: ir.OpUnary, length: rows, args: []*node{arg}, unary: u})
	c.addSum(factor, rows, c.combinationOfNode(applied))
}
