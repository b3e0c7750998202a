package scan

import (
	"slices"

	"bayesd/internal/bayes/ir"
)

// Cumulative is the running sums of x: its element j is x[0] + … + x[j]. Nothing is subtracted, so x may hold −∞.
func Cumulative(x *ir.Expr) *ir.Expr {
	block := &ir.Block{Name: "cumulative", Len: x.Len, Cost: 3 * x.Len, New: func() ir.Kernel { return cumulative{} }}
	return block.Of(x)
}

type cumulative struct{}

func (cumulative) Forward(out []float64, args [][]float64) {
	x, sum := args[0], 0.0
	for j := range out {
		sum += x[min(j, len(x)-1)]
		out[j] = sum
	}
}

func (cumulative) Backward(_, outAdjoint []float64, _, adjoints [][]float64) {
	adjoint, sum := adjoints[0], 0.0
	if adjoint == nil {
		return
	}
	for j, term := range slices.Backward(outAdjoint) {
		sum += term
		adjoint[min(j, len(adjoint)-1)] += sum
	}
}
