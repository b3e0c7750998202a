package density

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// reduceSquares replaces, if that helps, a weighted sum of squares Σ wᵢ (uᵢ + xᵢ·β)², where x is
// data, β does not vary by row and u is whatever else. In cells of equal u, with weight W and
// weighted mean x̄, it is
//
//	Σ_cells W (u + x̄·β)² + |R β|²,
//
// where R is the triangular factor of the rows √wᵢ (xᵢ − x̄). The outcome is one of the x, with
// a β of 1. So a normal regression costs O(K²) a gradient, and one with group effects O(K) more
// for each group, however many rows they have.
func (c *compiler) reduceSquares(s sum) bool {
	if s.atom.unary != ir.Square || s.atom.args[0].op != ir.OpAdd {
		return false
	}
	var data, rest combination
	var restAtoms []*node
	for _, p := range s.atom.args[0].parts {
		if p.column != nil {
			data = append(data, p)
		} else {
			rest = append(rest, p)
			restAtoms = append(restAtoms, p.atom)
		}
	}
	if s.column != nil && slices.Max(s.column.values) <= 0 {
		s.k = -s.k
		s.column = c.constant(ir.Column(s.column.values).Neg().Values)
	}
	rows := s.atom.length
	if len(data) == 0 || 2*len(data) > rows || s.column != nil && slices.Min(s.column.values) < 0 {
		return false
	}
	cells, shrinks := c.partition(rows, []sum{s}, restAtoms...)
	if !shrinks || len(cells.first) == 0 {
		return false
	}

	between := c.selectRowsOfParts(rest, cells.first, map[*node]*node{})
	columns := make([]centred, len(data))
	for j, p := range data {
		columns[j] = centre(p.column.values, s, cells)
		means := ir.Column(columns[j].origins).Add(ir.Column(columns[j].offsets))
		between = c.plus(between, c.timesPart(part{k: p.k, scalar: p.scalar}, c.constantPart(means.Values)))
	}
	c.addUnary(c.weightsByCell(s, cells.cellOf, len(cells.first)), len(cells.first), ir.Square, between)

	var within combination
	for j, column := range c.triangularFactor(columns, s, cells) {
		within = c.plus(within, c.timesPart(part{k: data[j].k, scalar: data[j].scalar}, c.constantPart(column)))
	}
	c.addUnary(part{k: s.k, scalar: s.scalar}, len(data), ir.Square, within)
	return true
}

// centred is a column with its mean in each cell, as the cell's first value plus an offset. Kept
// apart, they make the deviations exactly zero where the column is constant within cells.
type centred struct {
	values, origins, offsets []float64
}

func centre(values []float64, s sum, cells partition) centred {
	x := centred{values, pick(values, cells.first), make([]float64, len(cells.first))}
	weights := make([]float64, len(cells.first))
	for row, cell := range cells.cellOf {
		if cell >= 0 {
			weights[cell] += s.weight(row)
			x.offsets[cell] += s.weight(row) * (values[row] - x.origins[cell])
		}
	}
	for cell, weight := range weights {
		x.offsets[cell] /= weight
	}
	return x
}

// triangularFactor returns the columns of R. It takes in the rows a block at a time, each stacked
// under the factor so far, by modified Gram–Schmidt, whose R is as stable as Householder's
// (Björck and Paige 1992).
func (c *compiler) triangularFactor(columns []centred, s sum, cells partition) [][]float64 {
	// The size of a block bounds the scratch memory. Smaller blocks would refactorise R more often.
	const blockRows = 512
	k := len(columns)
	factor, stacked := make([][]float64, k), make([][]float64, k)
	for j := range columns {
		factor[j], stacked[j] = make([]float64, k), make([]float64, k, k+blockRows)
	}
	roots := make([]float64, blockRows)
	for start := 0; start < len(cells.cellOf) && c.ctx.Err() == nil; start += blockRows {
		block := cells.cellOf[start:min(start+blockRows, len(cells.cellOf))]
		for i := range block {
			roots[i] = math.Sqrt(s.weight(start + i))
		}
		for j, x := range columns {
			stacked[j] = append(stacked[j][:0], factor[j]...)
			for i, cell := range block {
				if cell >= 0 {
					stacked[j] = append(stacked[j], roots[i]*((x.values[start+i]-x.origins[cell])-x.offsets[cell]))
				}
			}
			clear(factor[j])
		}
		for i, q := range stacked {
			squaredNorm := vector.Dot(q, q)
			if squaredNorm == 0 {
				continue
			}
			factor[i][i] = math.Sqrt(squaredNorm)
			for j := i + 1; j < k; j++ {
				dot := vector.Dot(q, stacked[j])
				factor[j][i] = dot / factor[i][i]
				vector.AddScaled(stacked[j], -dot/squaredNorm, q)
			}
		}
	}
	return factor
}
