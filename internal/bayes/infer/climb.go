package infer

import (
	"cmp"
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/summary"
)

// localMode is where a climb ended, with the normal approximation there. With latent values it is a mode of the other parameters'
// marginal density.
type localMode struct {
	mode.Result
	metric   *metric.Metric
	settings []float64 // of the target
	spread   mode.Spread
	// logMass is, up to a constant, the log of the posterior mass about the mode (Laplace's method).
	logMass float64
	// values are the parameters themselves, by coordinate, which unlike the coordinates mean the same at every mode.
	values, sds []float64
}

// climb goes up from the coordinates x. The target is the chain itself, or its density with something added. A climb
// that seems unable to reach the floor, a log density, is given up.
func (c *chain) climb(target metric.Target, x []float64, rng *rand.Rand, seed uint64, floor float64) *localMode {
	marginal := mode.NewMarginal(target, c.Dimension, c.Latents(), summary.NewRand(seed, streamSigns))
	m := marginal.NewMetric(x, c.Blocks)
	search := mode.Settings{Tolerance: 0.1, Rounds: 20, BeforeRound: func() {
		c.Tune(m.Centre[:c.Dimension], marginal.SpreadAt(m.Centre), c)
		marginal.FitLatentSDs(m.Centre)
	}}
	search.IsHopeless = func(density float64) bool { return density < floor }
	result := mode.Find(m, rng, search)
	// A wide probe sees through a few cusps, but not through one for each latent value.
	if !result.Settled && len(c.Latents()) == 0 && !search.IsHopeless(result.Density) {
		search.Probe = metric.Wide
		result = mode.Find(m, rng, search)
	}
	s := &localMode{Result: result, metric: m.CopyFor(nil), settings: c.Settings(), logMass: marginal.LogMass(m, result.Density)}
	s.spread = marginal.SpreadAt(m.Centre)
	s.values, s.sds = c.describe(s.metric, rng)
	return s
}

// describe gives the parameters at a metric's centre, and their standard deviations to within about a fifth.
func (c *chain) describe(m *metric.Metric, rng *rand.Rand) (values, sds []float64) {
	const probes, step = 12, 0.1
	values = c.Values(m.Centre)
	sds = make([]float64, c.Dimension)
	u := make([]float64, c.Dimension)
	for range probes {
		for j := range u {
			u[j] = step * float64(2*rng.IntN(2)-1)
		}
		for j, moved := range c.Values(m.Position(u)) {
			sds[j] += (moved - values[j]) * (moved - values[j])
		}
	}
	for j, squares := range sds {
		sds[j] = math.Sqrt(squares/probes) / step
	}
	return values, sds
}

// negligible is the log ratio of masses beyond which a mode is not worth a chain: it would get under 4 of 4,000 draws.
const negligible = 7

// dwarfs reports whether another mode can be ignored beside s. A climb that did not settle has no mass to go by, so then the
// heights count. One that is still below a settled mode was most likely on its way there.
func (s *localMode) dwarfs(other *localMode) bool {
	const onItsWay = 2
	higher := s.Density > other.Density+negligible
	heavier := s.logMass > other.logMass+negligible
	switch {
	case s.Settled && other.Settled:
		return heavier
	case s.Settled:
		return s.Density > other.Density+onItsWay
	case other.Settled:
		return higher && heavier
	}
	return higher
}

// bestFirst orders modes: those that settled by their mass, and then the others by their height.
func bestFirst(a, b *localMode) int {
	switch {
	case a.Settled && b.Settled:
		return cmp.Compare(b.logMass, a.logMass)
	case a.Settled:
		return -1
	case b.Settled:
		return 1
	}
	return cmp.Compare(b.Density, a.Density)
}

// apart is the distance, in standard deviations, from which two climbs have found different modes. Two equal normal distributions
// have a valley between them from 2, and one too deep for a chain to cross often from about 6.
const apart = 3

// distanceTo is how many of its own standard deviations s is from another mode, in the coordinate where that is most.
func (s *localMode) distanceTo(other *localMode) (distance float64, coordinate int) {
	for j, value := range s.values {
		if d := math.Abs(other.values[j]-value) / s.sds[j]; d > distance {
			distance, coordinate = d, j
		}
	}
	return distance, coordinate
}

func (s *localMode) isSame(other *localMode) bool {
	there, _ := s.distanceTo(other)
	back, _ := other.distanceTo(s)
	return max(there, back) < apart
}
