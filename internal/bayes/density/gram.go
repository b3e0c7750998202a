package density

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/budget"
)

// reduceByGram replaces, if that helps, a weighted sum of squares Σ wᵢ (xᵢ·θ)² by θᵀ A θ, where θ is every scalar and vector that the rows
// read, and A = Σ wᵢ xᵢ xᵢᵀ is sparse. A normal model with slopes by group then costs the same for any number of rows, and one with
// crossed factors a multiplication for each pair of groups that meet.
func (c *compiler) reduceByGram(s sum) bool {
	// A row costs about this many of the matrix's entries for each vector that it reads. The value is measured.
	const entriesPerRead = 2
	if s.atom.unary != ir.Square || s.atom.args[0].op != ir.OpAdd || s.column != nil && slices.Min(s.column.values) < 0 {
		return false
	}
	terms, reads := termsOf(s.atom.args[0].parts)
	if reads == 0 {
		return false
	}
	g := newGram(terms, s)
	if !g.multiplyOut(c.ctx, entriesPerRead*reads*g.rows) {
		return false
	}
	square := node{op: ir.OpBlock, length: 1, block: g.block()}
	for _, t := range terms {
		unknowns := c.times(combination{{k: 1, scalar: t.scalar}}, c.unknownsOf(t))
		square.args = append(square.args, c.materialise(unknowns, t.size))
	}
	c.total = c.plus(c.total, c.timesPart(part{k: s.k, scalar: s.scalar}, part{k: 1, scalar: c.intern(square)}))
	return true
}

// rowTerm is k × column × scalar × source[index], where a nil factor is 1. Its unknowns are scalar × source.
type rowTerm struct {
	k              float64
	column         []float64
	scalar, source *node
	index          []int32
	offset, size   int // of its unknowns, in θ
}

func (c *compiler) unknownsOf(t rowTerm) combination {
	if t.source == nil {
		return combination{{k: 1}}
	}
	return c.combinationOfNode(t.source)
}

// at is the element of θ that a row reads, and its coefficient.
func (t *rowTerm) at(row int) (element int, coefficient float64) {
	element, coefficient = t.offset, t.k
	if t.index != nil {
		element += int(t.index[row])
	}
	if t.column != nil {
		coefficient *= t.column[row]
	}
	return element, coefficient
}

// termsOf also counts the terms that read a vector. That is 0 if any part is no rowTerm. The longest come first, which makes the rows of
// the lower triangle few and long.
func termsOf(parts combination) (terms []rowTerm, reads int) {
	for _, p := range parts {
		t := rowTerm{k: p.k, scalar: p.scalar, size: 1}
		column, atom := p.column, p.atom
		if atom != nil && atom.op == ir.OpMul {
			if i := slices.IndexFunc(atom.args, (*node).isConstant); i >= 0 {
				column, atom = atom.args[i], atom.args[1-i]
			}
		}
		if column != nil {
			t.column = column.values
		}
		if atom != nil {
			if atom.op != ir.OpGather {
				return nil, 0
			}
			t.source, t.index, t.size = atom.args[0], atom.index, atom.args[0].length
			reads++
		}
		terms = append(terms, t)
	}
	slices.SortStableFunc(terms, func(a, b rowTerm) int { return cmp.Compare(b.size, a.size) })
	return terms, reads
}

// gram is the matrix A, with the rows that it was made from.
type gram struct {
	terms      []rowTerm
	weight     func(row int) float64
	rows, size int

	diagonal []float64
	// The entries to the left of the i-th diagonal are those from starts[i] up to starts[i+1].
	starts  []int
	columns []int32
	entries []float64
}

func newGram(terms []rowTerm, s sum) *gram {
	g := &gram{terms: terms, weight: s.weight, rows: s.atom.length}
	for i := range terms {
		terms[i].offset = g.size
		g.size += terms[i].size
	}
	return g
}

// multiplyOut fills the matrix, unless it would cost more than that many entries. They are counted first, so that a matrix which is
// not worth having takes no memory.
func (g *gram) multiplyOut(ctx context.Context, limit int) bool {
	const entriesPerUnknown = 6
	const entryBytes, unknownBytes, scratchRowBytes, scratchUnknownBytes = 12, 16, 4, 48
	scratch := scratchRowBytes*g.rows + scratchUnknownBytes*g.size
	if budget.Spend(ctx, scratch, "its formulas") != nil {
		return false
	}
	defer budget.Release(ctx, scratch)

	count := 0
	for row := range g.triangle(ctx) {
		if count += len(row.columns); count+entriesPerUnknown*g.size > limit {
			return false
		}
	}
	if budget.Spend(ctx, entryBytes*count+unknownBytes*g.size, "its formulas") != nil {
		return false
	}
	g.diagonal, g.starts = make([]float64, 0, g.size), make([]int, 1, g.size+1)
	g.columns, g.entries = make([]int32, 0, count), make([]float64, 0, count)
	for row := range g.triangle(ctx) {
		slices.Sort(row.columns)
		for _, j := range row.columns {
			g.columns, g.entries = append(g.columns, j), append(g.entries, row.entries[j])
		}
		g.diagonal, g.starts = append(g.diagonal, row.diagonal), append(g.starts, len(g.entries))
	}
	return ctx.Err() == nil
}

// triangleRow is a row of the matrix, as far as its diagonal.
type triangleRow struct {
	diagonal float64
	columns  []int32   // that have entries, in no order
	entries  []float64 // by column
}

// triangle works out the matrix a row at a time (Gustavson 1978), each in the memory of the last. It stops once ctx has ended.
func (g *gram) triangle(ctx context.Context) iter.Seq[triangleRow] {
	return func(yield func(triangleRow) bool) {
		sums, isMet, sorted := make([]float64, g.size), make([]bool, g.size), make([]int32, g.rows)
		var columns []int32
		for k, t := range g.terms {
			for _, rows := range rowsByElement(t, sorted) {
				own := 0.0
				for _, row := range rows {
					_, x := t.at(int(row))
					weighted := g.weight(int(row)) * x
					own += weighted * x
					for l := range k {
						j, other := g.terms[l].at(int(row))
						sums[j] += weighted * other
						if !isMet[j] && sums[j] != 0 {
							isMet[j] = true
							columns = append(columns, int32(j))
						}
					}
				}
				if ctx.Err() != nil || !yield(triangleRow{own, columns, sums}) {
					return
				}
				for _, j := range columns {
					sums[j], isMet[j] = 0, false
				}
				columns = columns[:0]
			}
		}
	}
}

// rowsByElement lists the rows that read each of a term's unknowns. The lists share out memory, which has a place for each row.
func rowsByElement(t rowTerm, memory []int32) [][]int32 {
	rows, counts, lists := len(memory), make([]int, t.size), make([][]int32, t.size)
	for row := range rows {
		element, _ := t.at(row)
		counts[element-t.offset]++
	}
	for i, count := range counts {
		lists[i], memory = memory[:0], memory[count:]
	}
	for row := range rows {
		element, _ := t.at(row)
		lists[element-t.offset] = append(lists[element-t.offset], int32(row))
	}
	return lists
}

// multiply sets product to A x.
func (g *gram) multiply(product, x []float64) {
	vector.Mul(product, g.diagonal, x)
	for i, own := range x {
		from, to := g.starts[i], g.starts[i+1]
		if from < to {
			product[i] += vector.SparseExchange(product, x, own, g.entries[from:to], g.columns[from:to])
		}
	}
}

func (g *gram) block() *ir.Block {
	const vectors = 6
	return &ir.Block{Name: "squares", Len: 1, Cost: 2*len(g.entries) + 2*vectors*g.size, Bytes: 8 * vectors * g.size, New: func() ir.Kernel {
		fresh := func() []float64 { return make([]float64, g.size) }
		return &gramKernel{gram: g, theta: fresh(), anchor: fresh(), anchorSlope: fresh(), offset: fresh(), slope: fresh(), scratch: fresh()}
	}}
}

// gramKernel expands about an anchor θ₀, at which it has added up the rows one by one. With δ = θ − θ₀,
//
//	f(θ) = f(θ₀) + δ·(2 A θ₀ + A δ).
//
// The terms cancel where the residuals are small beside the values, and then the anchor is moved to θ.
type gramKernel struct {
	*gram
	anchorValue         float64
	anchor, anchorSlope []float64 // θ₀ and A θ₀
	theta, slope        []float64 // θ and A θ
	offset, scratch     []float64
}

func (k *gramKernel) Forward(out []float64, args [][]float64) {
	const mostCancelled = 1e3 // which loses three digits of sixteen
	for i, t := range k.terms {
		copy(k.theta[t.offset:], args[i])
	}
	copy(k.offset, k.theta)
	vector.AddScaled(k.offset, -1, k.anchor)
	k.multiply(k.slope, k.offset)
	vector.AddScaled(k.slope, 1, k.anchorSlope)
	out[0] = k.anchorValue + vector.Dot(k.offset, k.anchorSlope) + vector.Dot(k.offset, k.slope)

	vector.Mul(k.scratch, k.offset, k.offset)
	if !(k.anchorValue+vector.Dot(k.scratch, k.diagonal) <= mostCancelled*out[0]) {
		k.moveAnchor()
		out[0] = k.anchorValue
		copy(k.slope, k.anchorSlope)
	}
}

func (k *gramKernel) moveAnchor() {
	copy(k.anchor, k.theta)
	clear(k.anchorSlope)
	k.anchorValue = 0
	for row := range k.rows {
		weight, residual := k.weight(row), 0.0
		if weight == 0 {
			continue
		}
		for i := range k.terms {
			j, x := k.terms[i].at(row)
			residual += ir.Times(x, k.theta[j])
		}
		k.anchorValue += weight * residual * residual
		for i := range k.terms {
			j, x := k.terms[i].at(row)
			k.anchorSlope[j] += weight * residual * x
		}
	}
}

func (k *gramKernel) Backward(_, outAdjoint []float64, _, adjoints [][]float64) {
	for i, t := range k.terms {
		vector.AddScaled(adjoints[i], 2*outAdjoint[0], k.slope[t.offset:])
	}
}
