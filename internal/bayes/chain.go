package bayes

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/parallel"
)

const timeSlice = 250 * time.Microsecond

// chain is one independent walk over a posterior. It is the target that its own metric sees.
type chain struct {
	*model.Target
	ctx        context.Context
	metric     *metric.Metric
	rng        *rand.Rand
	gradients  int
	yieldEvery int
	summit     mode.Result
}

// Gradient counts the evaluations. Once the request has ended it finds every point impossible, which
// ends any search or trajectory at once.
func (c *chain) Gradient(x, gradient []float64) float64 {
	if c.ctx.Err() != nil {
		return math.NaN()
	}
	// Go would leave this goroutine on its core for 10 ms at a time, and light requests waiting.
	if c.gradients++; c.gradients%c.yieldEvery == 0 {
		runtime.Gosched()
	}
	return c.Target.Gradient(x, gradient)
}

// climb starts each chain from a point of its own, and takes it to a mode, by each of the searches
// in turn until one settles.
func climb(ctx context.Context, posterior *model.Posterior, count int, seed uint64, searches ...mode.Settings) ([]*chain, error) {
	// A climb takes a few gradients for each dense coordinate in each round.
	const gradientsEach = 500
	if err := cmp.Or(budget.Spend(ctx, count*posterior.ChainBytes(), "its chains"), admitGradients(ctx, posterior, count*gradientsEach)); err != nil {
		return nil, err
	}
	centre, radius := posterior.StartingBox()
	chains := make([]*chain, count)
	return chains, parallel.For(ctx, count, func(i int) error {
		c := &chain{Target: posterior.NewTarget(), ctx: ctx, rng: summary.NewRand(seed, streamChains+2*uint64(i))}
		chains[i], c.yieldEvery = c, int(timeSlice/gradientTime(posterior))+1
		// Pairs of chains start opposite each other, so a mode that has a mirror image cannot hide it.
		start, err := c.findStart(centre, radius, summary.NewRand(seed, streamChains+1+2*uint64(i/2)), float64(1-2*(i%2)))
		if err != nil {
			return err
		}
		c.metric = metric.New(c, start, posterior.Blocks)
		for _, search := range searches {
			if !c.summit.Settled {
				search.BeforeRound = func() { c.Tune(c.metric.Centre, c.rng, c.Gradient) }
				c.summit = mode.Find(c.metric, c.rng, search)
			}
		}
		return nil
	})
}

// findStart picks a random point of the box, and pulls it towards the centre for as long as that is a great
// gain: a slope of 1 on salaries overflows. If the whole ray is impossible it tries others, also from 0
// and further afield.
func (c *chain) findStart(centre, radius []float64, rng *rand.Rand, side float64) ([]float64, error) {
	const rays, pulls = 100, 20
	n := len(centre)
	x, ray, gradient := make([]float64, n), make([]float64, n), make([]float64, n)
	for attempt := range rays {
		origin, reach := centre, radius
		if attempt%2 == 1 {
			origin, reach = make([]float64, n), slices.Repeat([]float64{2 + float64(attempt)/4}, n)
		}
		for j := range ray {
			ray[j] = side * reach[j] * (2*rng.Float64() - 1)
		}
		var start []float64
		best := math.Inf(-1)
		for pull := range pulls {
			for j := range x {
				x[j] = origin[j] + math.Ldexp(ray[j], -2*pull)
			}
			density := c.Gradient(x, gradient)
			if metric.IsPossible(density, gradient) && density-best > 20+math.Abs(density) {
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

// logMass is, up to a constant, the log of the posterior mass about the chain's mode (Laplace's method).
func (c *chain) logMass() float64 { return c.summit.Density + c.metric.LogVolume() }

// negligible is the log ratio of masses beyond which a mode is not worth a chain.
const negligible = 10

// regroup moves each chain that has ended in a mode of negligible mass to the best one. Chains in modes that
// do matter stay apart, for R-hat to see.
func regroup(chains []*chain) {
	var best *chain
	for _, c := range chains {
		if c.summit.Settled && (best == nil || c.logMass() > best.logMass()) {
			best = c
		}
	}
	for _, c := range chains {
		if best == nil || c.summit.Settled && c.logMass() > best.logMass()-negligible {
			continue
		}
		// A climb that did not settle has no mass to go by, but may be as high as the best.
		if c.summit.Settled || c.summit.Density < best.summit.Density-negligible {
			c.metric.CopyFrom(best.metric)
			c.Restore(best.Settings())
		}
	}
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
		if density := c.metric.Gradient(u, gradient); metric.IsPossible(density, gradient) && peak-density < float64(n+10) {
			c.metric.Recentre(u)
			return
		}
		for j := range u {
			u[j] /= 2
		}
	}
}

// isEndless reports whether the density has stopped falling far out along a coordinate with a flat prior. The
// chains may never find such a plateau, as that of a Student t whose df grows without end, and yet it has all the mass.
func (c *chain) isEndless(coordinate int, s model.Support, sd float64) bool {
	steps := [][2]float64{{10, 12}, {20, 22}, {40, 42}} // the coordinate is a log, and its density falls at the low end
	if math.IsInf(s.Lower, -1) && math.IsInf(s.Upper, 1) {
		steps = [][2]float64{{1e4 * sd, 2e4 * sd}, {-1e4 * sd, -2e4 * sd}}
	}
	gradient := make([]float64, c.Dimension)
	x := slices.Clone(c.metric.Position(gradient))
	start := x[coordinate]
	at := func(step float64) float64 {
		x[coordinate] = start + step
		return c.Gradient(x, gradient)
	}
	return slices.ContainsFunc(steps, func(step [2]float64) bool {
		const leastFall = 0.1 // where the density goes as 1/x, at the edge of being improper, it is log 2
		far := at(step[0])
		return special.IsFinite(far) && far-at(step[1]) < leastFall
	})
}
