package model

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/formula"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// The outputs of the program of values that follow an effects' own.
const (
	residualOutput = iota
	shrinkageOutput
	scaleOutput
	valueOutput
)

// Tune fits the settings of every hierarchy to the likelihood about the coordinates x, and changes x so that the parameters stay
// as they are. It evaluates the density through gradient, a few times for each level.
func (t *Target) Tune(x []float64, rng *rand.Rand, gradient func(x, gradient []float64) float64) {
	scratch := make([]float64, len(x))
	tuner := tuner{t, x, rng, func() { gradient(x, scratch) }}
	// From the last, so that effects which are used by the priors of later ones see those as integrated out.
	for _, h := range slices.Backward(t.hierarchies) {
		if h.isTuned {
			tuner.tune(h)
		}
	}
}

// Settings are a copy of what Tune has set. They are part of what the coordinates mean.
func (t *Target) Settings() []float64 { return slices.Clone(t.density.Inputs[t.Dimension:]) }

// Restore takes the Settings of any target of the same posterior. With nil, the effects are non-centred, as they are at first.
func (t *Target) Restore(settings []float64) {
	for _, inputs := range [][]float64{t.density.Inputs, t.values.Inputs} {
		clear(inputs[t.Dimension:])
		copy(inputs[t.Dimension:], settings)
	}
}

// Unstandardised is x with each effect's coordinate replaced by its unbounded value, which no setting affects.
func (t *Target) Unstandardised(x []float64) []float64 {
	t.evaluateValues(x)
	plain := slices.Clone(x)
	for _, e := range t.effects {
		copy(plain[e.offset:], t.output(e, valueOutput))
	}
	return plain
}

type tuner struct {
	*Target
	x        []float64
	rng      *rand.Rand
	evaluate func() // the density at x
}

// expansion is one level's settings, as numbers.
type expansion struct {
	linear []float64
	// information[k] is shared with the k-th level above, and the last is the level's own.
	information [][]float64
	responses   [][]float64
}

func (t tuner) tune(h *hierarchy) {
	fitted := t.fit(h)
	t.evaluateValues(t.x)
	residuals := t.outputs(h.levels, residualOutput)
	for i := range h.levels {
		if !special.IsFinite(vector.Sum(fitted[i].linear) + vector.Sum(residuals[i])) {
			return
		}
	}
	for i, e := range h.levels {
		settings := slices.Concat([]*formula.Expr{e.tuned.linear}, e.tuned.shared, []*formula.Expr{e.tuned.information}, e.responses)
		for k, values := range slices.Concat([][]float64{fitted[i].linear}, fitted[i].information, fitted[i].responses) {
			t.set(settings[k], values)
		}
	}
	for i, e := range h.levels {
		t.evaluateValues(t.x)
		now, shrinkage := t.output(e, residualOutput), t.output(e, shrinkageOutput)
		for j := range now {
			t.x[e.offset+j] += (residuals[i][j] - now[j]) / shrinkage[j]
		}
	}
}

func (t tuner) fit(h *hierarchy) []expansion {
	t.evaluateValues(t.x)
	fitted := make([]expansion, len(h.levels))
	for k := range h.levels {
		for i, information := range t.information(h.levels[k:]) {
			fitted[k+i].information = append(fitted[k+i].information, information)
		}
	}
	makeConcave(h.levels, fitted)

	linear := t.linearTerms(h.levels, fitted)
	for i := range fitted {
		fitted[i].linear = slices.Clone(linear[i])
	}
	for _, coordinate := range h.coefficients {
		at := t.x[coordinate]
		step := 1e-6 * cmp.Or(at, 1e-6) // relative, since its units are not known
		t.x[coordinate] += step
		for i, response := range t.linearTerms(h.levels, fitted) {
			vector.Combine(response, 0, []float64{1 / step, -1 / step}, [][]float64{response, linear[i]})
			vector.AddScaled(fitted[i].linear, -at, response)
			fitted[i].responses = append(fitted[i].responses, response)
		}
		t.x[coordinate] = at
	}
	return fitted
}

func (t *Target) outputs(levels []*effects, which int) [][]float64 {
	all := make([][]float64, len(levels))
	for i, e := range levels {
		all[i] = t.output(e, which)
	}
	return all
}

// output is a copy of one of e's outputs, with a number for each element.
func (t *Target) output(e *effects, which int) []float64 {
	values := t.values.Output(e.output + which)
	return slices.Repeat(values, e.size/len(values))
}

func (t tuner) set(setting *formula.Expr, values []float64) {
	copy(t.density.Inputs[setting.Offset:], values)
	copy(t.values.Inputs[setting.Offset:], values)
}

// slopes are those of the log likelihood in each level's values, at the last evaluation.
func (t tuner) slopes(levels []*effects) [][]float64 {
	slopes := make([][]float64, len(levels))
	for i, e := range levels {
		slopes[i] = slices.Clone(t.density.Gradient[e.nudge.Offset:][:e.size])
	}
	return slopes
}

// information nudges the first of the levels both ways, and returns minus the second derivatives of the log likelihood in that
// level and each of them. The nudge is some part of a standard deviation, which sees through the cusp of a Laplace likelihood.
// Its signs are random, because a[home] − a[away] does not change if all move together.
func (t tuner) information(levels []*effects) [][]float64 {
	const (
		share     = 0.5 // of a standard deviation
		tolerated = 4   // times the change in the log likelihood that such a nudge should make
		shrinking = 16  // at each attempt
		attempts  = 12
	)
	e := levels[0]
	nudge := t.density.Inputs[e.nudge.Offset:][:e.size]
	defer clear(nudge)
	steps, known := t.output(e, scaleOutput), t.density.Inputs[e.tuned.information.Offset:]
	for j, scale := range steps {
		steps[j] = float64(2*t.rng.IntN(2)-1) * share / math.Sqrt(1/(scale*scale)+known[j])
	}
	slopesAt := func(side float64) [][]float64 {
		vector.Combine(nudge, 0, []float64{side}, [][]float64{steps})
		t.evaluate()
		return t.slopes(levels)
	}

	var information [][]float64
	for range attempts {
		information = slopesAt(-1)
		for i, ahead := range slopesAt(1) {
			for j := range ahead {
				information[i][j] = (information[i][j] - ahead[j]) / (2 * steps[levels[i].groupOf(j, e)])
			}
		}
		gentle := true
		for j, step := range steps {
			if !(math.Abs(information[0][j])*step*step <= tolerated*share*share) {
				steps[j], gentle = step/shrinking, false
			}
		}
		if gentle {
			break
		}
	}
	return information
}

// groupOf is the element of a level, which is e or one above it, that e's j-th element lies in.
func (e *effects) groupOf(j int, level *effects) int {
	if level == e {
		return j
	}
	return int(e.within[len(level.above)][j])
}

// makeConcave raises the levels' own information until no pivot of a Cholesky factorisation is negative. An outlier under a
// Student t, or a product of two effects, would otherwise leave the standardisation undefined at a large τ.
//
// A pivot that would take more from a level above than that has left is raised to the size of what they share, so that it takes
// only about that much. Nested levels leave each other nothing, so their pivots are mere noise, and must not be divided by.
func makeConcave(levels []*effects, fitted []expansion) {
	left := make([][][]float64, len(levels))
	for i := range levels {
		for _, information := range fitted[i].information {
			left[i] = append(left[i], slices.Clone(information))
		}
	}
	for i, e := range slices.Backward(levels) {
		for j, own := range left[i][i] {
			pivot := max(own, 0)
			for k, level := range e.above {
				group, shared := e.groupOf(j, level), left[i][k][j]
				units := math.Sqrt(math.Abs(fitted[i].information[i][j] / fitted[k].information[k][group]))
				if shared*shared > pivot*left[k][k][group] && special.IsFinite(units) {
					pivot = max(pivot, math.Abs(shared)*units)
				}
			}
			fitted[i].information[i][j] += pivot - own
			for k, level := range e.above {
				if pivot == 0 {
					fitted[i].information[k][j] -= left[i][k][j]
					continue
				}
				for l := range k + 1 {
					left[k][l][e.groupOf(j, level)] -= left[i][k][j] * left[i][l][j] / pivot
				}
			}
		}
	}
}

// linearTerms are those at x, given the information: the slope of a quadratic is h − J a.
func (t tuner) linearTerms(levels []*effects, fitted []expansion) [][]float64 {
	t.evaluate()
	t.evaluateValues(t.x)
	linear, values := t.slopes(levels), t.outputs(levels, valueOutput)
	for i, e := range levels {
		vector.AddProduct(linear[i], fitted[i].information[i], values[i])
		for k, level := range e.above {
			for j, shared := range fitted[i].information[k] {
				group := e.groupOf(j, level)
				linear[i][j] += shared * values[k][group]
				linear[k][group] += shared * values[i][j]
			}
		}
	}
	return linear
}
