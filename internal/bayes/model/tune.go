package model

import (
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
			tuner.tune(h.levels)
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

// expansion is a quadratic's numbers: information[k] is shared with the k-th level above, and the last is the level's own.
type expansion struct {
	linear      []float64
	information [][]float64
}

func (t tuner) tune(levels []*effects) {
	t.evaluateValues(t.x)
	values, residuals := make([][]float64, len(levels)), make([][]float64, len(levels))
	for i, e := range levels {
		values[i], residuals[i] = t.output(e, valueOutput), t.output(e, residualOutput)
	}

	t.evaluate()
	fitted := make([]expansion, len(levels))
	for i, slope := range t.slopes(levels) {
		fitted[i].linear = slope
	}
	for k := range levels {
		for i, information := range t.information(levels[k:]) {
			fitted[k+i].information = append(fitted[k+i].information, information)
		}
	}
	makeConcave(levels, fitted)
	expandAboutZero(levels, fitted, values)

	for i := range levels {
		if !special.IsFinite(vector.Sum(fitted[i].linear) + vector.Sum(residuals[i])) {
			return
		}
	}
	for i, e := range levels {
		t.set(e.tuned.linear, fitted[i].linear)
		for k, setting := range append(slices.Clone(e.tuned.shared), e.tuned.information) {
			t.set(setting, fitted[i].information[k])
		}
	}
	for i, e := range levels {
		t.evaluateValues(t.x)
		now, shrinkage := t.output(e, residualOutput), t.output(e, shrinkageOutput)
		for j := range now {
			t.x[e.offset+j] += (residuals[i][j] - now[j]) / shrinkage[j]
		}
	}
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

// makeConcave raises each level's own information by as much as it takes for no pivot of a Cholesky factorisation to be
// negative, or so small that it takes more from a level above than that has (after Gill, Murray and Wright 1981, §4.4.2.2).
// An outlier under a Student t, or a product of two effects, would otherwise leave the standardisation undefined at a large τ.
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
				if most := math.Abs(fitted[k].information[k][e.groupOf(j, level)]); most > 0 {
					pivot = max(pivot, left[i][k][j]*left[i][k][j]/most)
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

// expandAboutZero turns each slope at the values into the linear term: the slope of a quadratic is h − J a.
func expandAboutZero(levels []*effects, fitted []expansion, values [][]float64) {
	for i, e := range levels {
		vector.AddProduct(fitted[i].linear, fitted[i].information[i], values[i])
		for k, level := range e.above {
			for j, shared := range fitted[i].information[k] {
				group := e.groupOf(j, level)
				fitted[i].linear[j] += shared * values[k][group]
				fitted[k].linear[group] += shared * values[i][j]
			}
		}
	}
}
