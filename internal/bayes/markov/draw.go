package markov

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
)

// WithDrawnPath is LogLikelihood, but its gradient is of one draw of all the states together: 1 in the weights that the drawn path takes,
// and 0 in the others. uniforms has a number from 0 to 1 for each position.
//
// The last state is drawn from α, and each earlier one with weights αₜ₋₁(j) Aₜ(j, k), given the next (Chib 1996).
func (c Chain) WithDrawnPath(uniforms *ir.Expr) *ir.Expr {
	return c.block("markov_draw", len(c.Paths), func() ir.Kernel { return drawnPath{likelihood{newFilter(c)}} }, uniforms)
}

type drawnPath struct{ likelihood }

func (f drawnPath) Forward(out []float64, args [][]float64) {
	f.likelihood.Forward(out, args[:len(args)-1])
}

func (f drawnPath) Backward(out, outAdjoint []float64, args, adjoints [][]float64) {
	uniforms, emission, transition := args[len(args)-1], adjoints[:f.states], adjoints[f.states:]
	for i, path := range f.paths {
		if outAdjoint[i] == 0 || isImpossible(out[i]) {
			continue
		}
		next := 0
		for t, position := range slices.Backward(path) {
			isLast := t == len(path)-1
			for j, alpha := range f.row(f.filtered, position) {
				f.work[j] = alpha
				if !f.inLogs[i] {
					f.work[j] = math.Log(alpha)
				}
				if !isLast {
					f.work[j] += at(f.logTransition[j*f.states+next], path[t+1])
				}
			}
			state := choose(f.work, at(uniforms, position))
			addAt(emission[state], position, outAdjoint[i])
			if !isLast {
				addAt(transition[state*f.states+next], path[t+1], outAdjoint[i])
			}
			next = state
		}
	}
}

// choose is the state at which the cumulative share of some log weights passes a uniform number.
func choose(logWeights []float64, uniform float64) (chosen int) {
	logTotal := logSumExp(logWeights)
	for k, logWeight := range logWeights {
		if uniform >= 0 && !isImpossible(logWeight) {
			chosen = k
			uniform -= math.Exp(logWeight - logTotal)
		}
	}
	return chosen
}
