package bayes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/fault"
)

// MaxQuapParameters bounds the quadratic approximation, whose cost is cubic.
const MaxQuapParameters = 300

// mostSpilt is the share of a parameter's normal approximation that may lie outside its support: its 95%
// interval must be inside.
const mostSpilt = 0.025

// approximate finds the normal distribution with the posterior's mode and curvature, on the parameters' own scale.
func (r *Result) approximate(ctx context.Context) error {
	posterior, err := r.bound.Posterior(model.ForMode)
	if err != nil {
		return err
	}
	supports := posterior.Supports()
	if len(supports) > MaxQuapParameters {
		return fault.At("/method", "quap takes at most %d parameters, and this model has %d; use nuts", MaxQuapParameters, len(supports)).WithKind(fault.TooLarge)
	}
	if i := slices.IndexFunc(supports, func(s model.Support) bool { return s.Pooled }); i >= 0 {
		return declined("the prior of %s has a scale that is a parameter, and the density grows without bound as that goes to 0, so there is no mode", r.quoted(supports[i]))
	}
	if i := slices.IndexFunc(supports, func(s model.Support) bool { return s.Tied }); i >= 0 {
		return declined("%s is one of shares that add up to 1, which normal variables cannot", r.quoted(supports[i]))
	}
	const starts = 4
	chains, err := climb(ctx, posterior, starts, r.Settings.Seed, mode.Settings{Tolerance: 1e-6, Rounds: 40, Probe: metric.Precise})
	if err != nil {
		return err
	}
	for _, c := range chains {
		r.Diagnostics.GradientEvaluations += c.gradients
	}
	best := slices.MaxFunc(chains, func(a, b *chain) int { return cmp.Compare(a.summit.Density, b.summit.Density) })
	// Among those that reached the same height, one that settled there.
	if i := slices.IndexFunc(chains, func(c *chain) bool { return c.summit.Settled && c.summit.Density > best.summit.Density-1e-6 }); i >= 0 {
		best = chains[i]
	}
	n := r.normalAt(best, supports)
	if err := cmp.Or(ctx.Err(), n.check(best)); err != nil {
		return err
	}
	r.Diagnostics.Converged = true
	for _, c := range chains {
		if rival := n.differsFrom(c); rival != "" && c.summit.Settled && c.logMass() > best.logMass()-negligible/2 {
			r.Diagnostics.Converged = false
			r.Warnings = []fault.Warning{fault.Warn("several_modes", "the posterior has another mode, at a different %s, and the approximation describes only one; give %[1]s a prior that picks one", rival)}
		}
	}

	marginals := map[int]dist.Distribution{}
	for i, s := range supports {
		marginals[s.Quantity] = n.marginal(i)
	}
	n.draw()
	return r.summarise(ctx, marginals)
}

func declined(format string, args ...any) error {
	return fault.At("/method", "quap does not suit this model: "+format+"; use the method nuts", args...)
}

func (r *Result) quoted(s model.Support) string { return fault.Quote(r.Quantities[s.Quantity].Name) }

// normal is the distribution of mean + factor·z, for standard normal z.
type normal struct {
	*Result
	supports []model.Support
	mean     []float64
	factor   [][]float64 // by parameter
}

// normalAt carries the chain's metric over to the parameters' scale. At a mode the gradient vanishes, so the
// curvature transforms by first derivatives alone.
func (r *Result) normalAt(c *chain, supports []model.Support) normal {
	const step = 1e-3
	u := make([]float64, len(supports))
	n := normal{r, supports, r.valuesAt(c, supports, u), make([][]float64, len(supports))}
	for k := range u {
		u[k] = step
		above := r.valuesAt(c, supports, u)
		u[k] = -step
		below := r.valuesAt(c, supports, u)
		u[k] = 0
		for i := range supports {
			n.factor[i] = append(n.factor[i], (above[i]-below[i])/(2*step))
		}
	}
	return n
}

// valuesAt is each parameter at a point of the chain's metric. It uses the first draw as scratch.
func (r *Result) valuesAt(c *chain, supports []model.Support, u []float64) []float64 {
	c.Store(c.metric.Position(u), r.Draws, 0)
	values := make([]float64, len(supports))
	for i, s := range supports {
		values[i] = r.Draws[s.Quantity][0]
	}
	return values
}

func (n normal) marginal(i int) dist.Normal {
	return dist.Normal{Mu: n.mean[i], Sigma: math.Sqrt(vector.Dot(n.factor[i], n.factor[i]))}
}

// check declines an approximation that does not describe the posterior.
func (n normal) check(c *chain) error {
	widest := 0
	for i, s := range n.supports {
		marginal := n.marginal(i)
		below, _ := marginal.Tails(s.Lower)
		_, above := marginal.Tails(s.Upper)
		switch spilt := max(below, above); {
		case math.IsNaN(s.Lower) || math.IsNaN(s.Upper):
			return declined("the bounds of %s depend on another parameter", n.quoted(s))
		case spilt > 0.49 || n.mean[i] == s.Lower || n.mean[i] == s.Upper:
			return declined("there is no interior mode, since the density of %s is greatest at the edge of its range", n.quoted(s))
		case spilt > mostSpilt && c.summit.Settled:
			return declined("%.0f%% of the approximation to %s would lie outside its range", 100*spilt, n.quoted(s))
		}
		if !(marginal.Sigma <= n.marginal(widest).Sigma) {
			widest = i
		}
	}
	if !c.summit.Settled || !c.summit.Concave || !c.isRounded() {
		return declined("there is no smooth interior mode; the density is flat, still rising or pointed along %s", n.quoted(n.supports[widest]))
	}
	return nil
}

// isRounded reports whether the density falls by about as much as its curvature says, a little way along each axis.
func (c *chain) isRounded() bool {
	const distance, leeway = 0.25, 3
	u, gradient := make([]float64, c.Dimension), make([]float64, c.Dimension)
	for k := range u {
		for _, u[k] = range []float64{-distance, distance} {
			ratio := (c.summit.Density - c.metric.Gradient(u, gradient)) / (distance * distance / 2)
			if !(ratio > 1.0/leeway && ratio < leeway) {
				return false
			}
		}
		u[k] = 0
	}
	return true
}

// differsFrom names a parameter in which another chain's mode is far from this one, if there is any.
func (n normal) differsFrom(other *chain) string {
	for i, x := range n.valuesAt(other, n.supports, make([]float64, len(n.mean))) {
		if math.Abs(x-n.mean[i]) > 2*n.marginal(i).Sigma {
			return n.quoted(n.supports[i])
		}
	}
	return ""
}

// draw fills the parameters' draws. The few values outside a support are drawn again, or in the end reflected
// into it, so that quantities derived from them are defined.
func (n normal) draw() {
	const attempts = 20
	rng, z := summary.NewRand(n.Settings.Seed, streamIndependent), make([]float64, len(n.mean))
	for draw := range n.Draws.Count() {
		inside := false
		for attempt := 0; attempt < attempts && !inside; attempt++ {
			for k := range z {
				z[k] = rng.NormFloat64()
			}
			inside = true
			for i, s := range n.supports {
				x := n.mean[i] + vector.Dot(n.factor[i], z)
				if x < s.Lower {
					x, inside = min(2*s.Lower-x, s.Upper), false
				} else if x > s.Upper {
					x, inside = max(2*s.Upper-x, s.Lower), false
				}
				n.Draws[s.Quantity][draw] = x
			}
		}
	}
}
