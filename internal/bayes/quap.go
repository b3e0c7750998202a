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
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// MaxQuapParameters bounds the quadratic approximation, whose cost is cubic.
const MaxQuapParameters = 300

// mostSpilt is the share of a parameter's normal approximation that may lie outside its support: its 95%
// interval must be inside.
const mostSpilt = 0.025

// mostShift is how many standard deviations a mean may be from the mode: it must be inside the 95% interval.
const mostShift = 1.96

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
	// Masses are compared where every mode is interior and latent values are averaged out. The coordinates are the same.
	withJacobian, err := r.bound.Posterior(model.ForSampling)
	if err != nil {
		return err
	}
	survey, err := newSurvey(ctx, withJacobian, firstClimbs, r.Settings.Seed)
	if err != nil {
		return err
	}
	improper, err := survey.impropriety()
	switch {
	case err != nil:
		return err
	case improper.exactFit != nil:
		return fault.At("/data", "%s", exactFit(improper.exactFit).Detail)
	}
	best := survey.summits[0]
	survey.chains[0].Restore(best.settings)
	if err := budget.Spend(ctx, posterior.ChainBytes(), "its chains"); err != nil {
		return err
	}
	c := newChain(ctx, posterior, summary.NewRand(r.Settings.Seed, streamChains))
	c.metric = metric.New(c, survey.chains[0].Unstandardised(best.metric.Centre), nil)
	peak := mode.Find(c.metric, c.rng, mode.Settings{Tolerance: 1e-6, Rounds: 40, Probe: metric.Precise})
	n := r.normalAt(c, supports)
	if err := n.check(c, peak); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	r.Diagnostics.GradientEvaluations = survey.gradients() + c.gradients
	if improper.endless != nil {
		r.Warnings = append(r.Warnings, r.improperPosterior(improper.endless))
	}
	if rivals := survey.rivals(); len(rivals) > 0 {
		r.Warnings = append(r.Warnings, r.severalModes(rivals[0], "the approximation describes only the first"))
	}
	r.Diagnostics.Converged = r.Warnings == nil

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
func (n normal) check(c *chain, peak mode.Result) error {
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
		case spilt > mostSpilt && peak.Settled:
			return declined("%.0f%% of the approximation to %s would lie outside its range", 100*spilt, n.quoted(s))
		}
		if !(marginal.Sigma <= n.marginal(widest).Sigma) {
			widest = i
		}
	}
	if !peak.Settled || !peak.Concave || !c.isRounded(peak.Density) {
		return declined("there is no smooth interior mode; the density is flat, still rising or pointed along %s", n.quoted(n.supports[widest]))
	}
	for i, shift := range n.meanShifts(c) {
		if math.Abs(shift) > mostShift {
			return declined("the mode is far from where the mass is, by about %.0f standard deviations in %s, as happens to a scale when there are very many parameters",
				math.Abs(shift), n.quoted(n.supports[i]))
		}
	}
	return nil
}

// meanShifts estimates how far each parameter's mean is from the mode, in its standard deviations. In coordinates where the
// curvature is 1, that is half the gradient of the Laplacian of the log density (Lindley 1980).
func (n normal) meanShifts(c *chain) []float64 {
	const step = 0.05
	u, gradient, shift := make([]float64, c.Dimension), make([]float64, c.Dimension), make([]float64, c.Dimension)
	for k := range u {
		for _, u[k] = range []float64{-step, step} {
			c.metric.Gradient(u, gradient)
			vector.AddScaled(shift, 1/(2*step*step), gradient)
		}
		u[k] = 0
	}
	shifts := make([]float64, len(n.factor))
	for i, row := range n.factor {
		shifts[i] = vector.Dot(row, shift) / n.marginal(i).Sigma
	}
	return shifts
}

// isRounded reports whether the density falls by about as much as its curvature says, a little way along each axis.
func (c *chain) isRounded(height float64) bool {
	const distance, leeway = 0.25, 3
	u, gradient := make([]float64, c.Dimension), make([]float64, c.Dimension)
	for k := range u {
		for _, u[k] = range []float64{-distance, distance} {
			ratio := (height - c.metric.Gradient(u, gradient)) / (distance * distance / 2)
			if !(ratio > 1.0/leeway && ratio < leeway) {
				return false
			}
		}
		u[k] = 0
	}
	return true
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
