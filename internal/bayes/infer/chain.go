package infer

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"bayesd/internal/bayes/hmc"
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/posterior"
)

// timeSlice is how long a chain keeps its core before it lets other requests in. It is about ten exact answers.
const timeSlice = 250 * time.Microsecond

// chain is one independent walk over a posterior. It is the target that its own metric sees.
type chain struct {
	*posterior.Target
	ctx          context.Context
	metric       *metric.Metric
	kept         [][]float64 // some of its draws, as coordinates
	rng          *rand.Rand
	gradients    int
	yieldEvery   int
	nextYield    int
	timesStalled int
}

// Gradient counts the evaluations. Once the request has ended it finds every point impossible, which
// ends any search or trajectory at once.
func (c *chain) Gradient(x, gradient []float64) float64 {
	if c.ctx.Err() != nil {
		return math.NaN()
	}
	// Go would leave this goroutine on its core for 10 ms at a time, and light requests waiting.
	c.gradients++
	if c.gradients >= c.nextYield {
		c.nextYield = c.gradients + c.yieldEvery
		runtime.Gosched()
	}
	return c.Target.Gradient(x, gradient)
}

func newChain(ctx context.Context, p *posterior.Posterior, rng *rand.Rand) *chain {
	return &chain{Target: p.NewTarget(), ctx: ctx, rng: rng, yieldEvery: int(timeSlice/gradientTime(p)) + 1}
}

// startAt puts the chain at a typical point about a mode. The curvature at one that did not settle is not to be trusted.
func (c *chain) startAt(s *localMode, isForTurns bool) error {
	if !s.Settled {
		c.Restore(s.settings)
		return c.wander(s.metric.Centre)
	}
	c.metric = c.metricAt(s, isForTurns)
	c.metric.Target = c
	c.disperse()
	return nil
}

// metricAt takes the settings of a settled mode, and gives a metric whose target has its peak there.
func (c *chain) metricAt(s *localMode, isForTurns bool) *metric.Metric {
	c.Restore(s.settings)
	m := s.metric.CopyFor(s.spread.Over(c))
	m.FitShears(c.Transforms())
	if isForTurns { // long trajectories reach the ends of a skew, and diverge there
		m.FitSkews(c.Transforms())
	}
	return m
}

// wander is the plain warm-up, which assumes nothing of the posterior's shape: from a diagonal metric at x, it learns from its own
// draws alone. Its trajectories are short, since it may have far to go under a poor metric.
func (c *chain) wander(x []float64) error {
	x = slices.Clone(x)
	for _, iterations := range []int{100, 300} {
		c.Tune(x, nil, c)
		c.metric = metric.NewDiagonal(c, x, c.Blocks, c.rng)
		settings := hmc.Settings{WarmUp: iterations, Accept: firstNUTS.Accept, MaxDepth: waryDepth}
		if _, err := hmc.Run(c.ctx, c.metric, c.rng, settings, hmc.Observer{}); err != nil {
			return err
		}
		copy(x, c.metric.Centre)
	}
	return nil
}

// sample runs the chain. If it stalls, it starts again from a random point. If it stalls from there too, it only goes through
// the motions, so that the verdict comes soon and has draws to describe.
func (c *chain) sample(settings hmc.Settings, observer hmc.Observer) (hmc.Stats, error) {
	stats, err := hmc.Run(c.ctx, c.metric, c.rng, settings, observer)
	if !errors.Is(err, hmc.ErrStalled) {
		return stats, err
	}
	c.timesStalled++
	if c.timesStalled > 1 {
		settings.StopIfStalled = false
		settings.MaxDepth = waryDepth
		return c.sample(settings, observer)
	}
	if err := c.startAfresh(); err != nil {
		return stats, err
	}
	return c.sample(settings, observer)
}

// startAfresh forgets all that the climbs found.
func (c *chain) startAfresh() error {
	c.Restore(nil)
	centre, radius := c.StartingBox()
	start, err := c.findStart(centre, radius, c.rng, 1)
	if err != nil {
		return err
	}
	return c.wander(start)
}

// findStart picks a random point of the box, stretched by a factor that may be negative, and pulls it towards the
// centre for as long as that is a great gain: a slope of 1 on salaries overflows. If the whole ray is impossible
// it tries others, also from 0 and further afield.
func (c *chain) findStart(centre, radius []float64, rng *rand.Rand, stretch float64) ([]float64, error) {
	const rays, pulls = 100, 20 // Stan tries 100 starts too; each pull is to a quarter of the distance
	n := len(centre)
	x, ray, gradient := make([]float64, n), make([]float64, n), make([]float64, n)
	for attempt := range rays {
		origin, reach := centre, radius
		if attempt%2 == 1 {
			origin = make([]float64, n)
			reach = slices.Repeat([]float64{2 + float64(attempt)/4}, n)
		}
		for j := range ray {
			ray[j] = stretch * reach[j] * (2*rng.Float64() - 1)
		}
		var start []float64
		best := math.Inf(-1)
		for pull := range pulls {
			for j := range x {
				x[j] = origin[j] + math.Ldexp(ray[j], -2*pull)
			}
			density := c.Gradient(x, gradient)
			if metric.IsFinite(density, gradient) && density-best > 20+math.Abs(density) {
				start, best = slices.Clone(x), density
			} else if start != nil {
				break
			}
		}
		if start != nil {
			return start, nil
		}
	}
	return nil, c.WhyImpossible(centre)
}

// disperse moves the chain from its mode, which in many dimensions is far from any typical draw, to a draw
// from the normal approximation there, or part of the way if that is much too wide.
func (c *chain) disperse() {
	const halvings = 30
	n := c.Dimension
	u, gradient := make([]float64, n), make([]float64, n)
	peak := c.metric.Gradient(u, gradient)
	for j := range u {
		u[j] = c.rng.NormFloat64()
	}
	for range halvings {
		if density := c.metric.Gradient(u, gradient); metric.IsFinite(density, gradient) && peak-density < float64(n+10) {
			c.metric.Recentre(u)
			return
		}
		for j := range u {
			u[j] /= 2
		}
	}
}
