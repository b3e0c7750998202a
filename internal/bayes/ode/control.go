package ode

import "math"

const (
	// A step may err in a state by tolerance × its magnitude + a floor × its peak, neither of which depends on units.
	tolerance = 1e-7
	// deepFloor keeps the log of a state right while it decays by over twenty orders of magnitude.
	deepFloor = 1e-30
	// A state that settles at 0 by cancellation is rounding noise long before that, and would stall the solve.
	// So after patience steps beyond its outputs a subject gets shallowFloor.
	shallowFloor = 1e-12
	patience     = 1500

	extraSteps    = 5000 // beyond one for each output, counting those rejected
	stepsPerCheck = 256  // of the context
	strainedSteps = extraSteps * 4 / 5

	// Where a rate jumps, or a state leaves 0 as a high power of time, no step is short enough for a small relative error.
	// So a step this brief, as a share of the time between outputs, is held only to tolerance × peak.
	briefShare = 1e-8
	epsilon    = 0x1p-52
)

// course is the progress of one subject.
type course struct {
	time, size     float64 // size is that of the next step, or 0 before the first
	tries, allowed int     // beyond one for each output
	undefined      bool    // whether the last rejected step met a rate that is not finite
}

func (k *kernel) begin(s subject) course {
	for i, y := range k.y {
		k.peak[i] = math.Abs(y)
	}
	k.runStages(0, 0, s.start, s.start)
	return course{time: s.start, allowed: s.allowed}
}

// firstSize is a tenth of the least time in which a state would change by its own magnitude, within 10⁻⁶ to 0.1 of interval.
func (k *kernel) firstSize(interval float64) float64 {
	least := interval
	for i, y := range k.y {
		if time := math.Abs(y / k.stageRates[i][0]); time > 0 {
			least = min(least, time)
		}
	}
	return max(least/10, 1e-6*interval)
}

// advance carries y to the target time, and reports whether it got there.
func (k *kernel) advance(c *course, target float64) bool {
	interval := target - c.time
	if interval == 0 {
		return true
	}
	resolution := 4 * epsilon * max(math.Abs(c.time), math.Abs(target))
	brief := max(briefShare*interval, 16*resolution)
	if c.size == 0 {
		c.size = k.firstSize(interval)
	}
	for c.tries < c.allowed {
		// A step stretches a little rather than leave a sliver.
		c.size = max(c.size, resolution)
		to := c.time + c.size
		if c.time+1.05*c.size >= target {
			to = target
		}
		h := to - c.time
		k.runStages(1, lastStage, c.time, to)
		ratio := k.errorRatio(h, c.floor(), h <= brief)
		if ratio <= 1 {
			k.accept(c.time, to)
			c.time = to
			if to == target {
				// A step that was cut short says little of the next.
				c.size = max(c.size, h*growth(ratio))
				return true
			}
		} else {
			c.undefined = math.IsNaN(ratio)
		}
		c.size = h * growth(ratio)
		c.tries++
		if c.tries == strainedSteps {
			k.strains.Add(1)
		}
		if c.tries%stepsPerCheck == 0 && k.ctx.Err() != nil {
			return false
		}
		if c.size < resolution {
			if c.undefined {
				return false
			}
			break
		}
	}
	k.failures.Add(1)
	return false
}

func (c *course) floor() float64 {
	if c.tries < patience {
		return deepFloor
	}
	return shallowFloor
}

// errorRatio is the greatest ratio of a state's error in the step just tried to what is allowed. It is NaN if a rate or a state
// is not finite.
func (k *kernel) errorRatio(h, floor float64, isBrief bool) float64 {
	if isBrief {
		floor = tolerance
	}
	worst := 0.0
	for i, y := range k.y {
		sum := 0.0
		for s := range stages {
			sum += errorWeights[s] * k.stageRates[i][s]
		}
		estimate, next := math.Abs(h*sum), math.Abs(k.stageValues[i])
		if !(estimate+next <= math.MaxFloat64) {
			return math.NaN()
		}
		if isBrief && k.peak[i] == 0 {
			continue
		}
		// Below the least normal numbers, no relative error can be kept.
		allowed := tolerance*max(math.Abs(y), next) + floor*k.peak[i] + 1e-300
		worst = max(worst, estimate/allowed)
	}
	return worst
}

// growth is the factor 0.9 ratio^(−1/5) on the size of a step, within 0.2 to 5 (Hairer, Nørsett and Wanner, Solving Ordinary
// Differential Equations I, II.4).
func growth(ratio float64) float64 {
	const least, most = 0.2, 5
	if math.IsNaN(ratio) {
		return least
	}
	return min(max(0.9*math.Exp(-0.2*math.Log(ratio)), least), most)
}

// accept moves y to the end of the step just tried.
func (k *kernel) accept(from, to float64) {
	if k.keepSteps {
		k.steps = append(k.steps, step{from, to, noOutput})
		k.origins = append(k.origins, k.y...)
	}
	for i, y := range k.stageValues {
		k.y[i] = y
		k.peak[i] = max(k.peak[i], math.Abs(y))
		k.stageRates[i][0] = k.stageRates[i][lastStage]
	}
}
