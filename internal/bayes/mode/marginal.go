package mode

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/vector"
)

// Span is a run of coordinates.
type Span struct{ From, Size int }

// Marginal is a density with its latent values averaged out, which is what to climb where there are any.
//
// The joint density has no useful mode then. Latent values can fit their rows exactly, and the density grows without
// bound as the rows' scale goes to 0, in a spike that holds no mass. So each latent value u is given a spread s, and
// the climb is on
//
//	F(θ, u, log s) = ½ log p(θ, u + s ε) + ½ log p(θ, u − s ε) + Σ log s,
//
// for fixed random signs ε. That is the variational bound on the marginal density of θ (Giordano, Ingram and Broderick
// 2024), from one antithetic pair. For independent normal latent values, its greatest value over u and s is that
// marginal exactly.
//
// Its coordinates are the target's, and then the log spreads. With no latent values it is the target.
type Marginal struct {
	pair    *pair
	latents []int // their coordinates
	blocks  []int // their numbers in each span

	signs, sizes, scratch []float64 // by latent value
}

// NewMarginal takes the signs from rng. Heights are comparable only between marginals with the same signs.
func NewMarginal(target metric.Target, dimension int, latents []Span, rng *rand.Rand) *Marginal {
	m := &Marginal{pair: newPair(target, make(Spread, dimension))}
	for _, span := range latents {
		m.blocks = append(m.blocks, span.Size)
		for j := range span.Size {
			m.latents = append(m.latents, span.From+j)
			m.signs = append(m.signs, float64(2*rng.IntN(2)-1))
		}
	}
	m.sizes, m.scratch = slices.Clone(m.signs), slices.Clone(m.signs)
	return m
}

func (m *Marginal) dimension() int { return len(m.pair.spread) }

// NewMetric starts a climb from the target's coordinates x, whose last ones form the given blocks.
func (m *Marginal) NewMetric(x []float64, blocks []int) *metric.Metric {
	// The start is small, so that the shifted points are likely to be possible. FitLatentSDs soon corrects it.
	const firstLogSpread = -3
	logSpreads := slices.Repeat([]float64{firstLogSpread}, len(m.latents))
	started := metric.New(m, slices.Concat(x, logSpreads), slices.Concat(blocks, m.blocks))
	started.Auxiliary = len(m.blocks)
	return started
}

// Gradient returns F at x, and fills its gradient.
func (m *Marginal) Gradient(x, gradient []float64) float64 {
	if len(m.latents) == 0 {
		return m.pair.target.Gradient(x, gradient)
	}
	n := m.dimension()
	m.setSpread(x)
	bound := m.pair.Gradient(x[:n], gradient[:n]) + vector.Sum(x[n:])
	for k, j := range m.latents {
		gradient[n+k] = 1 + m.pair.spread[j]*(gradient[j]-m.pair.minusGradient[j])
	}
	return bound
}

func (m *Marginal) setSpread(x []float64) {
	vector.Exp(m.sizes, m.scratch, x[m.dimension():])
	for k, j := range m.latents {
		m.pair.spread[j] = m.signs[k] * m.sizes[k]
	}
}

// SpreadAt is the spread at x.
func (m *Marginal) SpreadAt(x []float64) Spread {
	if len(m.latents) == 0 {
		return nil
	}
	m.setSpread(x)
	return slices.Clone(m.pair.spread)
}

// LogMass is, up to a constant, the log of the mass about a mode of that log density: Laplace's method for the
// coordinates that are not latent, since F has integrated the others out.
func (m *Marginal) LogMass(fitted *metric.Metric, height float64) float64 {
	isLatent := make([]bool, m.dimension())
	for _, j := range m.latents {
		isLatent[j] = true
	}
	var others []int
	for j, latent := range isLatent {
		if !latent {
			others = append(others, j)
		}
	}
	return height + fitted.LogVolume(others)
}

// FitLatentSDs moves the log spreads in x towards their best values, for as long as that gains. The slope of F in one is
// 1 − s²H, where H is the latent value's curvature, so for a normal one step is enough. Newton's method would
// overshoot.
func (m *Marginal) FitLatentSDs(x []float64) {
	const (
		// Together these reach spreads up to e⁴⁸ times greater or less than the first, which covers any likely units.
		attempts    = 12
		longestStep = 4
		// A spread within a factor of e^½ of its best is left for Find to finish.
		nearEnough = 0.5
	)
	if len(m.latents) == 0 {
		return
	}
	n := m.dimension()
	trial := slices.Clone(x)
	gradient := make([]float64, len(x))
	best := math.Inf(-1)
	for range attempts {
		bound := m.Gradient(trial, gradient)
		if !metric.IsFinite(bound, gradient) && math.IsInf(best, -1) {
			for j := n; j < len(x); j++ {
				trial[j] -= longestStep
			}
			continue
		}
		if !metric.IsFinite(bound, gradient) || bound <= best {
			return
		}
		best = bound
		copy(x, trial)
		longest := 0.0
		for j := n; j < len(x); j++ {
			step := min(max(-math.Log(math.Abs(1-gradient[j]))/2, -longestStep), longestStep)
			trial[j] += step
			longest = max(longest, math.Abs(step))
		}
		if longest < nearEnough {
			return
		}
	}
}
