package markov

import (
	"math"

	"bayesd/internal/bayes/vector"
)

// Underflow takes at most 10⁻³⁰⁷/leastScale from a filtered probability, and so at most mostTransition times that, 10⁻¹⁸⁷,
// from a predicted one. That is nothing beside leastPredicted. To watch the scale alone would not do: a state that is lost
// in one step, and that no other leads to, may prove the likeliest by degrees.
const (
	leastScale     = 1e-100
	leastPredicted = 1e-150
	mostTransition = 1e20
)

// manyStates is about where a call of a vector kernel for each row of the matrix begins to pay.
const manyStates = 8

func (f *filter) exponentiateEmissions() {
	for position := range f.shift {
		greatest := math.Inf(-1)
		for _, column := range f.logEmission {
			greatest = max(greatest, at(column, int32(position)))
		}
		f.shift[position] = greatest
	}
	shifted := f.increment // free until the end of the run
	for k, column := range f.logEmission {
		for position, shift := range f.shift {
			shifted[position] = at(column, int32(position)) - shift
		}
		vector.Exp(f.emission[k], f.scratch, shifted)
	}
}

func (f *filter) exponentiateTransitions() {
	f.isModerate = true
	varying := 0
	for i, column := range f.logTransition {
		if len(column) == 1 {
			f.transition[i] = math.Exp(column[0])
			f.isModerate = f.isModerate && f.transition[i] <= mostTransition
			continue
		}
		if varying == len(f.varying) { // only in the first run
			f.varying = append(f.varying, entry{i / f.states, i % f.states, make([]float64, len(column))})
		}
		vector.Exp(f.varying[varying].weights, f.scratch, column)
		varying++
	}
}

// load puts the varying transitions of a position in the matrix, and reports whether the whole is moderate.
func (f *filter) load(position int32) bool {
	isModerate := f.isModerate
	for _, e := range f.varying {
		f.transition[e.from*f.states+e.to] = e.weights[position]
		isModerate = isModerate && e.weights[position] <= mostTransition
	}
	return isModerate
}

// filterScaled goes forwards along a path, and reports whether the result can be trusted.
func (f *filter) filterScaled(path []int32) bool {
	for t, position := range path {
		predicted, filtered := f.row(f.predicted, position), f.row(f.filtered, position)
		if t == 0 {
			for k := range predicted {
				predicted[k] = 1
			}
		} else {
			if !f.load(position) {
				return false
			}
			f.predict(predicted, f.row(f.filtered, path[t-1]))
		}
		scale := 0.0
		for k, p := range predicted {
			if p < leastPredicted && f.isReachable(k, path[t-1], position) {
				return false
			}
			filtered[k] = p * f.emission[k][position]
			scale += filtered[k]
		}
		if !(scale >= leastScale) {
			return false
		}
		f.scale[position] = scale
		inverse := 1 / scale
		for k := range filtered {
			filtered[k] *= inverse
		}
	}
	return true
}

func (f *filter) predict(predicted, before []float64) {
	states, transition := f.states, f.transition
	if states >= manyStates {
		clear(predicted)
		for j, alpha := range before {
			vector.AddScaled(predicted, alpha, transition[j*states:])
		}
		return
	}
	for k := range predicted {
		sum := 0.0
		for j, alpha := range before {
			sum += alpha * transition[j*states+k]
		}
		predicted[k] = sum
	}
}

// isReachable tells a state whose predicted probability has underflowed from one for which it is exactly 0.
// Any 0 predicted at the position before has passed this test, and so is exact.
func (f *filter) isReachable(k int, before, position int32) bool {
	for j, p := range f.row(f.predicted, before) {
		if p != 0 && !isImpossible(at(f.logEmission[j], before)) && !isImpossible(at(f.logTransition[j*f.states+k], position)) {
			return true
		}
	}
	return false
}

func isImpossible(logWeight float64) bool { return math.IsInf(logWeight, -1) }

// smoothScaled adds weight × the smoothed probabilities to the adjoints, but leaves those of fixed transitions in flow.
func (f *filter) smoothScaled(path []int32, weight float64, emissionAdjoints, transitionAdjoints [][]float64) {
	smoothed, ratio := f.smoothed, f.work
	copy(smoothed, f.row(f.filtered, path[len(path)-1]))
	for t := len(path) - 1; ; t-- {
		position := path[t]
		for k, p := range f.row(f.predicted, position) {
			addAt(emissionAdjoints[k], position, weight*smoothed[k])
			ratio[k] = 0
			if p != 0 {
				ratio[k] = smoothed[k] / p
			}
		}
		if t == 0 {
			return
		}
		before := f.row(f.filtered, path[t-1])
		f.load(position)
		for _, e := range f.varying {
			xi := before[e.from] * e.weights[position] * ratio[e.to]
			addAt(transitionAdjoints[e.from*f.states+e.to], position, weight*xi)
		}
		f.stepBack(before, ratio, weight)
	}
}

// stepBack sets smoothed to γₜ₋₁ from αₜ₋₁ and the ratio γₜ/pₜ, and adds to flow.
func (f *filter) stepBack(before, ratio []float64, weight float64) {
	states := len(ratio)
	for j, alpha := range before {
		transition, flow := f.transition[j*states:][:states], f.flow[j*states:][:states]
		sum, share := 0.0, weight*alpha
		if states >= manyStates {
			sum = vector.Dot(transition, ratio)
			vector.AddScaled(flow, share, ratio)
		} else {
			for k, r := range ratio {
				sum += transition[k] * r
				flow[k] += share * r
			}
		}
		f.smoothed[j] = alpha * sum
	}
}
