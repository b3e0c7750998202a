package density

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
)

// maxCellShare is the most cells, as a share of the rows, at which rows are merged. The value is a judgement: merging
// saves work in every gradient, but costs a copy of the data.
const maxCellShare = 0.9

// partition puts the rows of a sum in cells, numbered in order of appearance.
type partition struct {
	cellOf []int32 // −1 for a row that counts for nothing
	first  []int32 // the first row of each cell
}

// mergeRows replaces the sums of an atom, if that helps, by sums over its distinct rows. It always
// drops rows of no weight, where the atom may be infinite.
func (c *compiler) mergeRows(atom *node, sums []sum) bool {
	if !atom.isElementwise() {
		return false
	}
	cells, shrinks := c.partition(atom.length, sums, atom)
	if !shrinks && !slices.Contains(cells.cellOf, -1) {
		return false
	}
	if len(cells.first) > 0 {
		merged := c.combinationOfNode(c.selectRows(atom, cells.first, map[*node]*node{}))
		for _, s := range sums {
			c.addSum(c.weightsByCell(s, cells.cellOf, len(cells.first)), len(cells.first), merged)
		}
	}
	return true
}

// partition groups the rows that have a weight in some sum by the values of the nodes. If that
// leaves too many cells to be worthwhile, it reports false and gives each row a cell of its own.
func (c *compiler) partition(rows int, sums []sum, nodes ...*node) (partition, bool) {
	p := partition{cellOf: make([]int32, rows)}
	for row := range p.cellOf {
		if !slices.ContainsFunc(sums, func(s sum) bool { return s.weight(row) != 0 }) {
			p.cellOf[row] = -1
		}
	}
	limit := int(maxCellShare * float64(rows))
	shrinks := p.refine(limit, func(int) uint64 { return 0 })
	for _, leaf := range leaves(nodes) {
		switch {
		case !shrinks || c.ctx.Err() != nil:
		case leaf.isConstant():
			shrinks = p.refine(limit, func(row int) uint64 { return math.Float64bits(leaf.values[row]) })
		case leaf.op == ir.OpGather:
			shrinks = p.refine(limit, func(row int) uint64 { return uint64(leaf.index[row]) })
		default:
			shrinks = false
		}
	}
	if !shrinks {
		p.first = nil
		for row, cell := range p.cellOf {
			if cell >= 0 {
				p.cellOf[row] = int32(len(p.first))
				p.first = append(p.first, int32(row))
			}
		}
	}
	return p, shrinks
}

// refine splits the cells by a value, and gives up once there are more than limit.
func (p *partition) refine(limit int, value func(row int) uint64) bool {
	// A table with open addressing, of the first row of each new cell plus 1.
	size, shift := 2, 63
	for size < 2*len(p.cellOf) {
		size, shift = 2*size, shift-1
	}
	table := make([]int32, size)
	old := slices.Clone(p.cellOf)
	p.first = p.first[:0]
	for row, cell := range old {
		if cell < 0 {
			continue
		}
		// This is 2⁶⁴ over the golden ratio, the multiplier of Fibonacci hashing.
		const golden = 0x9e3779b97f4a7c15
		v := value(row)
		slot := int(((v^v>>32)*golden + uint64(cell)) * golden >> shift)
		for table[slot] != 0 && (old[table[slot]-1] != cell || value(int(table[slot]-1)) != v) {
			slot = (slot + 1) & (size - 1)
		}
		if table[slot] != 0 {
			p.cellOf[row] = p.cellOf[table[slot]-1]
			continue
		}
		if len(p.first) == limit {
			return false
		}
		table[slot] = int32(row + 1)
		p.cellOf[row] = int32(len(p.first))
		p.first = append(p.first, int32(row))
	}
	return true
}

// leaves are the columns on which the rows of the nodes depend.
func leaves(nodes []*node) []*node {
	var found []*node
	seen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if n == nil || n.length == 1 || seen[n] {
			return
		}
		seen[n] = true
		if !n.isElementwise() {
			found = append(found, n)
			return
		}
		for _, arg := range n.args {
			visit(arg)
		}
	}
	for _, n := range nodes {
		visit(n)
	}
	return found
}

// selectRows returns n in the given rows only. taken holds the results so far, so that shared nodes stay shared.
func (c *compiler) selectRows(n *node, rows []int32, taken map[*node]*node) *node {
	if n.length == 1 {
		return n
	}
	if result, done := taken[n]; done {
		return result
	}
	var result *node
	switch {
	case !n.isElementwise():
		result = c.gather(n, rows)
	case n.op == ir.OpAdd:
		result = c.materialise(c.selectRowsOfParts(n.parts, rows, taken), len(rows))
	default:
		copied := *n
		copied.length = len(rows)
		copied.args = nil
		for _, arg := range n.args {
			copied.args = append(copied.args, c.selectRows(arg, rows, taken))
		}
		result = c.intern(copied)
	}
	taken[n] = result
	return result
}

func (c *compiler) selectRowsOfParts(parts combination, rows []int32, taken map[*node]*node) combination {
	var l combination
	for _, p := range parts {
		product := combination{{k: p.k, scalar: p.scalar}}
		for _, factor := range []*node{p.column, p.atom} {
			if factor != nil {
				product = c.times(product, c.combinationOfNode(c.selectRows(factor, rows, taken)))
			}
		}
		l = c.plus(l, product...)
	}
	return l
}

// scatter adds each row of l to the element that its index names. Constant parts are summed at once, and rows that
// differ only in their weight are merged, so that the cost of a gradient follows the number of distinct rows.
func (c *compiler) scatter(l combination, index []int32, length int) combination {
	var sums combination
	var elements *node
	for _, p := range l {
		if p.atom == nil {
			sums = c.plus(sums, c.weightsByCell(p, index, length))
			continue
		}
		if elements == nil {
			values := make([]float64, len(index))
			for row, element := range index {
				values[row] = float64(element)
			}
			elements = c.constant(values)
		}
		cells, _ := c.partition(len(index), []sum{p}, p.atom, elements)
		if len(cells.first) == 0 {
			continue
		}
		weights := c.weightsByCell(part{k: 1, column: p.column}, cells.cellOf, len(cells.first))
		distinct := c.combinationOfNode(c.selectRows(p.atom, cells.first, map[*node]*node{}))
		merged := c.materialise(c.times(combination{weights}, distinct), len(cells.first))
		n := node{op: ir.OpScatter, length: length, args: []*node{merged}, index: pick(index, cells.first)}
		sums = c.plus(sums, c.times(combination{{k: p.k, scalar: p.scalar}}, c.combinationOfNode(c.intern(n)))...)
	}
	return sums
}
