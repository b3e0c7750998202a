// Package mode takes a log density, seen through a metric, and gives a mode of it, whatever the units of its
// parameters. The metric that it leaves is the normal approximation at that mode.
//
//   - marginal.go averages latent values out of a density, since the joint density may have no useful mode. spread.go has
//     the pair of points over which it does.
//   - mode.go climbs, by turns rescaling by the local curvature and taking a few quasi-Newton steps.
//   - scan.go searches along lines through a mode for other modes, and profile.go finds the peaks on each line.
package mode

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/vector"
)

// Settings say how hard to try.
type Settings struct {
	// Tolerance is the distance from the mode, in standard deviations, that is near enough.
	Tolerance float64
	Rounds    int
	Probe     metric.Probe
	// BeforeRound, if not nil, may change the target and move the centre to match.
	BeforeRound func()
	// IsHopeless, if not nil, reports whether a mode of that log density would be of no interest.
	IsHopeless func(density float64) bool
}

// Result is where a climb ended, which is the metric's centre.
type Result struct {
	Density float64
	// Settled means that the gradient vanished and the curvature stopped changing.
	Settled bool
	// Concave means that the density curves down in every dense direction.
	Concave bool
}

// Find climbs from the centre of m, which must be a possible point. It stops early if the target
// turns impossible there, as one that is cancelled does.
func Find(m *metric.Metric, rng *rand.Rand, settings Settings) Result {
	c := newLBFGS(m)
	var result Result
	gained, hopelessRounds := 0.0, 0
	for round := range settings.Rounds {
		if settings.BeforeRound != nil {
			settings.BeforeRound()
		}
		curvature := m.FitCurvature(rng, settings.Probe)
		c.density = m.Gradient(c.u, c.gradient)
		if !metric.IsFinite(c.density, c.gradient) {
			return Result{Density: math.Inf(-1)}
		}
		// The curvature counts as unchanged if no axis was rescaled by this factor. A value nearer 1 would cost more
		// rounds, and a greater one could take a density that only levels off for one that has a mode.
		const steady = 1.5
		// At a cusp the gradient never vanishes, so a round that gains nothing counts as arriving.
		arrived := c.isNear(settings.Tolerance) || settings.Probe == metric.Wide && gained < settings.Tolerance
		result = Result{c.density, round > 0 && arrived && curvature.Change < steady, curvature.Concave}
		if result.Settled {
			break
		}
		c.maximise(settings.Tolerance / 2)
		m.Recentre(c.u)
		gained = c.density - result.Density
		result.Density = c.density

		// A climb can stall and then go on, so it is given up only if its pace falls short for some rounds in a row.
		const patience = 3
		hopelessRounds++
		if settings.IsHopeless == nil || !settings.IsHopeless(c.density+gained*float64(settings.Rounds-round)) {
			hopelessRounds = 0
		}
		if hopelessRounds == patience {
			break
		}
	}
	return result
}

// lbfgs is L-BFGS (Nocedal and Wright, Numerical Optimization, algorithm 7.4), with a line search
// that backs away from points where the density is not finite.
type lbfgs struct {
	*metric.Metric
	density                float64
	u, gradient, direction []float64
	trialU, trialGradient  []float64
	history                []secant
}

// secant is a step, and the fall in the gradient over it.
type secant struct {
	step, gradientDrop []float64
	product            float64
}

func newLBFGS(m *metric.Metric) *lbfgs {
	fresh := func() []float64 { return make([]float64, m.Dimension()) }
	return &lbfgs{
		Metric: m, u: fresh(), gradient: fresh(), direction: fresh(),
		trialU: fresh(), trialGradient: fresh(),
	}
}

func (c *lbfgs) isNear(tolerance float64) bool {
	for _, g := range c.gradient {
		if math.Abs(g) > tolerance {
			return false
		}
	}
	return true
}

func (c *lbfgs) maximise(tolerance float64) {
	// Even a tiny gradient is followed for fewestSteps. Where the density only levels off, as under separation, those
	// steps change the curvature, and so Find does not report a mode. After mostSteps the curvature is measured
	// afresh; more steps would save some measuring, but in coordinates that fit less and less well.
	const fewestSteps, mostSteps = 2, 10
	c.history = c.history[:0]
	for i := 0; i < fewestSteps || i < mostSteps && !c.isNear(tolerance); i++ {
		c.chooseDirection()
		s := secant{step: append([]float64(nil), c.u...), gradientDrop: append([]float64(nil), c.gradient...)}
		if !c.lineSearch() {
			return
		}
		vector.Combine(s.step, 0, []float64{-1, 1}, [][]float64{s.step, c.u})
		vector.AddScaled(s.gradientDrop, -1, c.gradient)
		s.product = vector.Dot(s.step, s.gradientDrop)
		if s.product > 0 {
			c.history = append(c.history, s)
		}
	}
}

func (c *lbfgs) chooseDirection() {
	copy(c.direction, c.gradient)
	shares := make([]float64, len(c.history))
	for i := len(c.history) - 1; i >= 0; i-- {
		s := c.history[i]
		shares[i] = vector.Dot(s.step, c.direction) / s.product
		vector.AddScaled(c.direction, -shares[i], s.gradientDrop)
	}
	for i, s := range c.history {
		vector.AddScaled(c.direction, shares[i]-vector.Dot(s.gradientDrop, c.direction)/s.product, s.step)
	}
}

// lineSearch moves along the direction, and reports whether it gained. It shrinks a step that loses, and
// doubles one after which the slope is still steep, as on the flank of an exponential.
func (c *lbfgs) lineSearch() (gained bool) {
	// Each shrinking divides the step by 4, so the last is 2⁻⁶⁰ of the first, which is below rounding. The doublings
	// together go about a thousand times as far as the first step.
	const shrinkings, doublings = 30, 10
	slope := vector.Dot(c.direction, c.gradient)
	if !c.try(1) {
		for i := 1; i <= shrinkings && !gained; i++ {
			gained = c.try(math.Ldexp(1, -2*i))
		}
		return gained
	}
	if vector.Dot(c.direction, c.gradient) > slope/4 {
		for i := range doublings {
			if !c.try(math.Ldexp(1, i)) {
				break
			}
		}
	}
	return true
}

// try takes a step if it gains. Close to the mode the gain is lost in the rounding of the density,
// and a smaller gradient counts instead.
func (c *lbfgs) try(step float64) bool {
	copy(c.trialU, c.u)
	vector.AddScaled(c.trialU, step, c.direction)
	density := c.Gradient(c.trialU, c.trialGradient)
	rounding := 1e-12 * (1 + math.Abs(c.density))
	if !metric.IsFinite(density, c.trialGradient) || density < c.density-rounding ||
		density < c.density+rounding && vector.Dot(c.trialGradient, c.trialGradient) >= vector.Dot(c.gradient, c.gradient) {
		return false
	}
	c.density = density
	c.u, c.trialU = c.trialU, c.u
	c.gradient, c.trialGradient = c.trialGradient, c.gradient
	return true
}
