package envelope

import (
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// Congruence is Lᵀ G L, in the shape Dense(s.Rows()). L is in the shape s, and G is symmetric in the shape inner.
func (s *Shape) Congruence(l *ir.Expr, inner *Shape, g *ir.Expr) *ir.Expr {
	n := s.Rows()
	if inner.Rows() != n {
		panic("envelope: a congruence of matrices of different orders")
	}
	plan := &congruencePlan{outer: s, inner: inner, result: Dense(n), lColumns: s.columns(), gColumns: inner.columns()}
	block := &ir.Block{
		Name: "congruence", Len: plan.result.Len(), Cost: plan.cost(), Bytes: 3*squareBytes(n) + n*(2*numberBytes+sliceBytes),
		New: func() ir.Kernel {
			return &congruence{
				congruencePlan: plan, factor: newSquare(n), product: newSquare(n), symmetric: newSquare(n),
				rows: make([][]float64, n), weights: make([]float64, n), sums: make([]float64, roundUp(n)),
			}
		},
	}
	return block.Of(l.Spread(s.Len()), g.Spread(inner.Len()))
}

// entry is a stored entry of some column.
type entry struct{ row, place int32 }

// columns lists the entries of each column, from the diagonal down.
func (s *Shape) columns() [][]entry {
	columns := make([][]entry, s.Rows())
	for i, first := range s.first {
		for j := int(first); j <= i; j++ {
			columns[j] = append(columns[j], entry{int32(i), s.Index(i, j)})
		}
	}
	return columns
}

// congruencePlan is what the kernels of one congruence share.
type congruencePlan struct {
	outer, inner, result *Shape
	lColumns, gColumns   [][]entry
}

// reach is the number of columns up to the last in row i of the whole G.
func (p *congruencePlan) reach(i int) int { return int(p.gColumns[i][len(p.gColumns[i])-1].row) + 1 }

func (p *congruencePlan) cost() int {
	products := 2 * p.result.Len()
	for i, gColumn := range p.gColumns {
		lWidth := i + 1 - int(p.outer.first[i])
		gWidth := i - int(p.inner.first[i]) + len(gColumn)
		products += (gWidth + len(p.lColumns[i])) * (i + 1)
		products += (p.reach(i) + gWidth + len(gColumn)) * lWidth
	}
	return 2 * products
}

// congruence forms every product as combinations of rows, with one term for each stored entry of L or G.
type congruence struct {
	*congruencePlan
	factor        [][]float64 // L, with its zeros
	product       [][]float64 // G L forwards, and L S backwards
	symmetric     [][]float64 // S: the result's adjoint, mirrored and with its diagonal doubled
	rows          [][]float64
	weights, sums []float64
}

func (c *congruence) Forward(out []float64, args [][]float64) {
	l, g := args[0], args[1]
	for i, first := range c.outer.first {
		copy(c.factor[i][first:], c.outer.row(l, i))
	}
	// Lᵀ is upper triangular, so the result's lower half needs only that of G L.
	for i, row := range c.product {
		c.innerTimes(row[:roundUp(i+1)], g, i, c.factor, 0)
	}
	for j, column := range c.lColumns {
		for k, e := range column {
			c.weights[k], c.rows[k] = l[e.place], c.product[e.row]
		}
		vector.Combine(c.sums[:roundUp(j+1)], 0, c.weights[:len(column)], c.rows[:len(column)])
		copy(c.result.row(out, j), c.sums)
	}
}

// innerTimes sets dst to row i of G × matrix, from a column on.
func (c *congruence) innerTimes(dst, g []float64, i int, matrix [][]float64, from int) {
	first := int(c.inner.first[i])
	left := copy(c.weights[:i-first], c.inner.row(g, i))
	column := c.gColumns[i]
	weights := c.weights[:left+len(column)]
	for k, e := range column {
		weights[left+k] = g[e.place]
	}
	rows := matrix[first:c.reach(i)]
	// The rows serve as they are unless some must be skipped or cut.
	if from > 0 || len(rows) > len(weights) {
		rows = c.rows[:len(weights)]
		for k, row := range matrix[first:i] {
			rows[k] = row[from:]
		}
		for k, e := range column {
			rows[left+k] = matrix[e.row][from:]
		}
	}
	vector.Combine(dst, 0, weights, rows)
}

// Backward differentiates ½ tr(S Lᵀ G L): L's adjoint is G L S, and G's is L S Lᵀ with its diagonal halved.
func (c *congruence) Backward(_, outAdjoint []float64, args, adjoints [][]float64) {
	l, g := args[0], args[1]
	c.mirror(outAdjoint)
	for i, first := range c.outer.first {
		vector.Combine(c.product[i][:roundUp(c.reach(i))], 0, c.outer.row(l, i), c.symmetric[first:i+1])
	}
	if adjoints[0] != nil {
		c.addFactorAdjoint(adjoints[0], g)
	}
	if adjoints[1] != nil {
		c.addInnerAdjoint(adjoints[1], l)
	}
}

func (c *congruence) mirror(outAdjoint []float64) {
	for i, row := range c.symmetric {
		copy(row, c.result.row(outAdjoint, i))
		for j, above := range c.symmetric[:i] {
			above[i] = row[j]
		}
		row[i] *= 2
	}
}

func (c *congruence) addFactorAdjoint(lAdjoint, g []float64) {
	for i, first := range c.outer.first {
		from := roundDown(int(first))
		c.innerTimes(c.sums[from:roundUp(i+1)], g, i, c.product, from)
		vector.AddScaled(c.outer.row(lAdjoint, i), 1, c.sums[first:])
	}
}

func (c *congruence) addInnerAdjoint(gAdjoint, l []float64) {
	for j, column := range c.gColumns {
		for k, e := range column {
			c.rows[k] = c.product[e.row][c.outer.first[j]:]
		}
		vector.Dots(c.sums[:len(column)], c.outer.row(l, j), c.rows[:len(column)])
		c.sums[0] /= 2
		for k, e := range column {
			gAdjoint[e.place] += c.sums[k]
		}
	}
}
