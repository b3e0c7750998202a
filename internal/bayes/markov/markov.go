// Package markov takes the log weights of a hidden Markov chain, and gives its log likelihood, with the states summed out.
//
// With emission weights e and transition weights A, the forward algorithm (Rabiner 1989, "A tutorial on hidden Markov
// models") goes along a path by
//
//	predicted  pₜ(k) = Σⱼ αₜ₋₁(j) Aₜ(j, k), or 1 at the first position
//	scale      cₜ    = Σₖ pₜ(k) eₜ(k)
//	filtered   αₜ(k) = pₜ(k) eₜ(k) / cₜ
//
// and the log likelihood is Σ log cₜ. Its gradients in log e and log A are the smoothed probabilities γ and ξ, which go back
// from γ = α at the last position by
//
//	ξₜ(j, k) = αₜ₋₁(j) Aₜ(j, k) γₜ(k) / pₜ(k),   γₜ₋₁(j) = Σₖ ξₜ(j, k).
//
// scaled.go does this in probabilities, and logspace.go in logs, for a path on which underflow could change the answer.
// draw.go draws a whole path. Any log weight may be −∞.
package markov

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// Chain is a hidden Markov chain in each of some panels. Each expression has length Positions or 1.
type Chain struct {
	// Paths has, for each panel, its positions in time order. No position comes twice.
	Paths     [][]int32
	Positions int
	// Emission[k] is the log weight of state k. At a path's first position it includes the initial log probability.
	Emission []*ir.Expr
	// Transition[j][k] is the log weight of going from j to k on arriving at a position. It is unused at a path's first.
	Transition [][]*ir.Expr
}

// LogLikelihood has one element for each path. Its gradient in Emission[k] is the smoothed probability of k.
// For an impossible path it is −∞, with a gradient of 0.
func (c Chain) LogLikelihood() *ir.Expr {
	return c.block("markov", len(c.Paths), func() ir.Kernel { return likelihood{newFilter(c)} })
}

// Increments is, by position, log p(this step | the steps before). It is −∞ from an impossible step on, and 0 off the paths.
// It has no gradient.
func (c Chain) Increments() *ir.Expr {
	return c.block("markov_increments", c.Positions, func() ir.Kernel { return increments{newFilter(c)} })
}

// block has as arguments the emissions, the transitions row by row, and any others.
func (c Chain) block(name string, length int, newKernel func() ir.Kernel, others ...*ir.Expr) *ir.Expr {
	const perExp = 10
	states := len(c.Emission)
	transitions := slices.Concat(c.Transition...)
	varying := 0
	for _, transition := range transitions {
		if transition.Len != 1 {
			varying++
		}
	}
	block := &ir.Block{
		Name: name, Len: length, New: newKernel,
		Cost:  c.Positions*(6*states*states+8*states+perExp*(states+varying+1)) + perExp*states*states,
		Bytes: 8*c.Positions*(3*states+varying+5) + 16*states*states + 48*(states+varying) + len(c.Paths),
	}
	return block.Of(slices.Concat(c.Emission, transitions, others)...)
}

// filter runs the forward algorithm, and keeps what smoothing needs.
type filter struct {
	paths  [][]int32
	states int
	// The arguments of the current run.
	logEmission, logTransition [][]float64

	emission   [][]float64 // by state and position, over the greatest at the position
	transition []float64   // the matrix, with its varying entries at the position last loaded
	varying    []entry
	isModerate bool // whether no fixed transition is too great for scaled probabilities

	// By position and then state. They hold logs on a path that is inLogs.
	predicted, filtered []float64
	inLogs              []bool

	// By position. An increment is shift + log scale.
	shift, scale, increment, scratch []float64

	smoothed, work []float64 // by state
	flow           []float64 // Σₜ ξₜ/A, for the fixed transitions
}

// entry is a transition that differs between positions.
type entry struct {
	from, to int
	weights  []float64
}

func newFilter(c Chain) *filter {
	states := len(c.Emission)
	floats := func(n int) []float64 { return make([]float64, n) }
	f := &filter{
		paths: c.Paths, states: states, inLogs: make([]bool, len(c.Paths)),
		transition: floats(states * states), flow: floats(states * states), smoothed: floats(states), work: floats(states),
		predicted: floats(states * c.Positions), filtered: floats(states * c.Positions),
		shift: floats(c.Positions), scale: floats(c.Positions), increment: floats(c.Positions), scratch: floats(c.Positions),
	}
	for range states {
		f.emission = append(f.emission, floats(c.Positions))
	}
	return f
}

// row is the part of a table by position and state at one position.
func (f *filter) row(table []float64, position int32) []float64 {
	return table[int(position)*f.states:][:f.states]
}

// at reads a column, which may be of length 1.
func at(column []float64, position int32) float64 { return column[min(int(position), len(column)-1)] }

// addAt adds to an adjoint, which may be of length 1, or nil.
func addAt(adjoint []float64, position int32, x float64) {
	if len(adjoint) > 0 {
		adjoint[min(int(position), len(adjoint)-1)] += x
	}
}

// run sets the increment at every position of a path.
func (f *filter) run(args [][]float64) {
	f.logEmission, f.logTransition = args[:f.states], args[f.states:]
	f.exponentiateEmissions()
	f.exponentiateTransitions()
	for i, path := range f.paths {
		f.inLogs[i] = !f.filterScaled(path)
		if f.inLogs[i] {
			f.filterInLogs(path)
		}
	}
	vector.Log(f.increment, f.scratch, f.scale)
	vector.AddScaled(f.increment, 1, f.shift)
}

type likelihood struct{ *filter }

func (f likelihood) Forward(out []float64, args [][]float64) {
	f.run(args)
	for i, path := range f.paths {
		sum := 0.0
		for _, position := range path {
			sum += f.increment[position]
		}
		out[i] = sum
	}
}

func (f likelihood) Backward(out, outAdjoint []float64, _, adjoints [][]float64) {
	emission, transition := adjoints[:f.states], adjoints[f.states:]
	clear(f.flow)
	for i, path := range f.paths {
		switch {
		case len(path) == 0 || outAdjoint[i] == 0 || math.IsInf(out[i], -1):
		case f.inLogs[i]:
			f.smoothInLogs(path, outAdjoint[i], emission, transition)
		default:
			f.smoothScaled(path, outAdjoint[i], emission, transition)
		}
	}
	for i, adjoint := range transition {
		if len(adjoint) == 1 {
			adjoint[0] += ir.Times(f.flow[i], f.transition[i])
		}
	}
}

type increments struct{ *filter }

func (f increments) Forward(out []float64, args [][]float64) {
	f.run(args)
	clear(out)
	for _, path := range f.paths {
		for _, position := range path {
			out[position] = f.increment[position]
		}
	}
}

// Backward lets an adjoint of 0 pass, which is what a mere output of a program has.
func (increments) Backward(_, outAdjoint []float64, _, _ [][]float64) {
	if slices.ContainsFunc(outAdjoint, func(adjoint float64) bool { return adjoint != 0 }) {
		panic("markov: the increments have no gradient")
	}
}
