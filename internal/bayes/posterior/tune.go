package posterior

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// What the program of values gives of each effects: its unbounded values, their slopes in their coordinates, and its prior's scale.
const (
	valueOutput = iota
	slopeOutput
	scaleOutput
)

// Tune fits the settings of every hierarchy to the likelihood about the coordinates x, and changes x so that the parameters stay
// as they are. It evaluates t through density, a few times for each level.
//
// With a spread, the likelihood is averaged over x ± spread. Where effects multiply one another, as an item's slope does a person's
// ability, what the rows say of each depends on how uncertain the other is.
func (t *Target) Tune(x []float64, spread mode.Spread, density metric.Target) {
	scratch := make([]float64, len(x))
	tuner := tuner{t, x, func() { density.Gradient(x, scratch) }}
	tuner.tuneSites()
	if spread != nil {
		tuner.evaluate = t.averaging(x, spread, density)
	}
	// From the last, so that effects which are used by the priors of later ones see those as integrated out.
	for _, h := range slices.Backward(t.hierarchies) {
		if h.isTuned {
			tuner.tune(h)
		}
	}
}

// averaging gives a function that leaves in the density's gradient its mean at x ± spread, for the settings too.
func (t *Target) averaging(x []float64, spread mode.Spread, density metric.Target) func() {
	shifted, scratch, plus := make([]float64, len(x)), make([]float64, len(x)), make([]float64, t.inputs)
	return func() {
		spread.Shift(shifted, x, 1)
		density.Gradient(shifted, scratch)
		copy(plus, t.density.Gradient)
		spread.Shift(shifted, x, -1)
		density.Gradient(shifted, scratch)
		vector.Combine(t.density.Gradient, 0, []float64{0.5, 0.5}, [][]float64{t.density.Gradient, plus})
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
	t.evaluateValues(t.x)
	values := t.outputs(h.levels, valueOutput)
	fitted := t.fit(h, values)
	if slices.ContainsFunc(fitted, func(level expansion) bool { return !special.IsFinite(vector.Sum(level.linear)) }) {
		return
	}
	for i, e := range h.levels {
		settings := slices.Concat([]*ir.Expr{e.tuned.linear}, e.tuned.shared, []*ir.Expr{e.tuned.information}, e.responses)
		for k, numbers := range slices.Concat([][]float64{fitted[i].linear}, fitted[i].information, fitted[i].responses) {
			t.set(settings[k], numbers)
		}
	}
	t.moveTo(h.levels, values)
}

// moveTo changes the levels' coordinates so that they have the given values.
func (t tuner) moveTo(levels []*effects, values [][]float64) {
	for i, e := range levels {
		t.evaluateValues(t.x)
		now, slope := t.output(e, valueOutput), t.output(e, slopeOutput)
		for j := range now {
			t.x[e.offset+j] += (values[i][j] - now[j]) / slope[j]
		}
	}
}

func (t tuner) fit(h *hierarchy, values [][]float64) []expansion {
	fitted := make([]expansion, len(h.levels))
	for k := range h.levels {
		for i, information := range t.information(h.levels[k:]) {
			fitted[k+i].information = append(fitted[k+i].information, information)
		}
	}
	makeConcave(h.levels, fitted)

	t.evaluate()
	slopes, start := t.slopes(h.levels), slices.Clone(t.x)
	for i := range fitted {
		fitted[i].linear = slices.Clone(slopes[i])
	}
	expandAboutZero(h.levels, fitted, values)
	for _, coordinate := range h.coefficients {
		at := t.x[coordinate]
		step := 1e-6 * cmp.Or(at, 1e-6) // relative, since its units are not known
		t.x[coordinate] += step
		t.moveTo(h.levels, values)
		t.evaluate()
		for i, response := range t.slopes(h.levels) {
			vector.Combine(response, 0, []float64{1 / step, -1 / step}, [][]float64{response, slopes[i]})
			vector.AddScaled(fitted[i].linear, -at, response)
			fitted[i].responses = append(fitted[i].responses, response)
		}
		copy(t.x, start)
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

func (t tuner) set(setting *ir.Expr, values []float64) {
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

// information returns minus the second derivatives of the log likelihood in the first of the levels and each of them. Elements
// that interact are nudged in several patterns of signs, the rows of a Hadamard matrix, over which their parts in one another's
// slopes cancel: wholly among as many elements as there are patterns, and otherwise but for one pair in that many.
func (t tuner) information(levels []*effects) [][]float64 {
	const (
		mostPatterns = 32
		share        = 0.5 // of a standard deviation, which sees through the cusp of a Laplace likelihood
	)
	e, patterns := levels[0], 1
	if e.interact() {
		patterns = min(1<<bits.Len(uint(e.size-1)), mostPatterns)
	}
	steps, known := t.output(e, scaleOutput), t.density.Inputs[e.tuned.information.Offset:]
	for j, scale := range steps {
		steps[j] = share / math.Sqrt(1/(scale*scale)+known[j])
	}
	const (
		tolerated = 4 * share * share // information × step², four times what it should be
		shrinking = 16
		attempts  = 12
	)
	var information [][]float64
	for range attempts {
		information = t.differences(levels, steps, patterns)
		isGentle := true
		for j, step := range steps {
			if !(math.Abs(information[0][j])*step*step <= tolerated) {
				steps[j] /= shrinking
				isGentle = false
			}
		}
		if isGentle {
			break
		}
	}
	return information
}

// differences are central differences of the levels' slopes, over steps in the first level, averaged over the patterns.
func (t tuner) differences(levels []*effects, steps []float64, patterns int) [][]float64 {
	e := levels[0]
	nudge := t.density.Inputs[e.nudge.Offset:][:e.size]
	defer clear(nudge)
	sums := make([][]float64, len(levels))
	for i, level := range levels {
		sums[i] = make([]float64, level.size)
	}
	for pattern := range patterns {
		for _, side := range []float64{-1, 1} {
			for j, step := range steps {
				nudge[j] = side * step * float64(1-2*(bits.OnesCount(uint(j&pattern))%2))
			}
			t.evaluate()
			for i, slopes := range t.slopes(levels) {
				for j, slope := range slopes {
					sums[i][j] -= slope / nudge[levels[i].groupOf(j, e)] / float64(2*patterns)
				}
			}
		}
	}
	return sums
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
