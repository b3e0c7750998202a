package marginal

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/ir"
)

// stretch is the rows of a column from one up to, but without, another. Their sum goes to a place in the result.
type stretch struct{ from, to, place int32 }

// sumStretches has, in each of that many places, the sum of its stretches. Each column has a list of its own.
func sumStretches(columns []*ir.Expr, stretches [][]stretch, places int) *ir.Expr {
	var kernel stretchSummer
	block := &ir.Block{Name: "sum_stretches", Len: places, New: func() ir.Kernel { return kernel }}
	for k, column := range columns {
		w := newWalk(stretches[k], int32(column.Len), false)
		if back := newWalk(stretches[k], int32(column.Len), true); back.steps() < w.steps() {
			w = back
		}
		kernel = append(kernel, w)
		block.Cost += 4 * (w.steps() + len(w.stretches))
	}
	return block.Of(columns...)
}

// walk goes through a column's stretches in order, so that those with the same start share a running sum. Differences of one running
// sum would be simpler, but would lose digits, and make NaN of −∞.
type walk struct {
	stretches []stretch
	// The j-th row of the walk is origin + direction × j in the column.
	origin, direction int32
}

func newWalk(stretches []stretch, rows int32, isBackwards bool) walk {
	w := walk{stretches: slices.Clone(stretches), direction: 1}
	if isBackwards {
		w.origin, w.direction = rows-1, -1
		for i, s := range stretches {
			w.stretches[i] = stretch{rows - s.to, rows - s.from, s.place}
		}
	}
	slices.SortStableFunc(w.stretches, func(a, b stretch) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	return w
}

// resumes is the first row of the i-th stretch that the one before it has not summed, and whether that had the same start.
func (w walk) resumes(i int) (row int32, isShared bool) {
	if i > 0 && w.stretches[i-1].from == w.stretches[i].from {
		return w.stretches[i-1].to, true
	}
	return w.stretches[i].from, false
}

func (w walk) steps() (count int) {
	for i, s := range w.stretches {
		row, _ := w.resumes(i)
		count += int(s.to - row)
	}
	return count
}

// stretchSummer has a walk for each column.
type stretchSummer []walk

func (walks stretchSummer) Forward(out []float64, args [][]float64) {
	clear(out)
	for k, w := range walks {
		column, sum := args[k], 0.0
		for i, s := range w.stretches {
			row, isShared := w.resumes(i)
			if !isShared {
				sum = 0
			}
			for ; row < s.to; row++ {
				sum += column[w.origin+w.direction*row]
			}
			out[s.place] += sum
		}
	}
}

func (walks stretchSummer) Backward(_, outAdjoint []float64, _, adjoints [][]float64) {
	for k, w := range walks {
		adjoint, sum := adjoints[k], 0.0
		for i := len(w.stretches) - 1; i >= 0 && adjoint != nil; i-- {
			s := w.stretches[i]
			sum += outAdjoint[s.place]
			row, isShared := w.resumes(i)
			for ; row < s.to; row++ {
				adjoint[w.origin+w.direction*row] += sum
			}
			if !isShared {
				sum = 0
			}
		}
	}
}
