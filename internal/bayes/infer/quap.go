package infer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/posterior"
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
func (j job) approximate(ctx context.Context) (*Result, error) {
	for _, v := range j.design.Model.With(graph.Parameter) {
		if v.IsChain() || v.IsSmooth() {
			return nil, declined("%s has a value in each step or at each point, whose joint mode is no typical draw", fault.Quote(v.Name))
		}
	}
	target, err := posterior.Compile(j.design, posterior.ForMode)
	if err != nil {
		return nil, err
	}
	supports := target.Supports()
	if err := j.checkSuitsQuap(supports); err != nil {
		return nil, err
	}
	// Masses are compared where every mode is interior and latent values are averaged out. The coordinates are the same.
	withJacobian, err := posterior.Compile(j.design, posterior.ForSampling)
	if err != nil {
		return nil, err
	}
	search, err := newModeSearch(ctx, withJacobian, firstClimbs, j.settings.Seed)
	if err != nil {
		return nil, err
	}
	improper, err := search.impropriety()
	if err != nil {
		return nil, err
	}
	if improper.exactFit != nil {
		return nil, fault.At("/data", "%s", exactFit(improper.exactFit).Detail)
	}

	if err := budget.Spend(ctx, target.ChainBytes(), "its chains"); err != nil {
		return nil, err
	}
	c := newChain(ctx, target, summary.NewRand(j.settings.Seed, streamChains))
	best := search.modes[0]
	search.chains[0].Restore(best.settings)
	c.metric = metric.New(c, search.chains[0].Unstandardised(best.metric.Centre), nil)
	peak := mode.Find(c.metric, c.rng, mode.Settings{Tolerance: 1e-6, Rounds: 40, Probe: metric.Precise})
	n := j.normalAt(c, supports)
	if err := n.check(c, peak); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}

	r := Result{Method: Quap, Draws: n.draw()}
	if improper.endless != nil {
		r.Warnings = append(r.Warnings, j.improperPosterior(improper.endless))
	}
	if rivals := search.rivals(); len(rivals) > 0 {
		r.Warnings = append(r.Warnings, j.severalModes(rivals[0], "the approximation describes only the first"))
	}
	r.Diagnostics = Diagnostics{Converged: r.Warnings == nil, GradientEvaluations: search.gradients() + c.gradients}
	marginals := map[int]dist.Distribution{}
	for i, s := range supports {
		marginals[s.Quantity] = n.marginal(i)
	}
	return j.summarised(ctx, r, marginals)
}

// checkSuitsQuap refuses what can be seen to have no normal approximation before any search.
func (j job) checkSuitsQuap(supports []posterior.Support) error {
	if len(supports) > MaxQuapParameters {
		const wording = "quap takes at most %d parameters, and this model has %d; use nuts"
		return fault.At("/method", wording, MaxQuapParameters, len(supports)).WithKind(fault.TooLarge)
	}
	if i := slices.IndexFunc(supports, func(s posterior.Support) bool { return s.Pooled }); i >= 0 {
		return declined("the prior of %s has a scale that is a parameter, and the density grows without bound as that goes to 0, "+
			"so there is no mode", j.quoted(supports[i].Quantity))
	}
	if i := slices.IndexFunc(supports, func(s posterior.Support) bool { return s.Tied }); i >= 0 {
		return declined("%s is one of shares that add up to 1, which normal variables cannot", j.quoted(supports[i].Quantity))
	}
	return nil
}

func declined(format string, args ...any) error {
	return fault.At("/method", "quap does not suit this model: "+format+"; use the method nuts", args...)
}

// normal is the distribution of mean + factor·z, for standard normal z.
type normal struct {
	job
	supports []posterior.Support
	mean     []float64
	factor   [][]float64 // by parameter
}

// normalAt carries the chain's metric over to the parameters' scale. At a mode the gradient vanishes, so the
// curvature transforms by first derivatives alone.
func (j job) normalAt(c *chain, supports []posterior.Support) normal {
	const step = 1e-3
	u := make([]float64, len(supports))
	n := normal{j, supports, c.Values(c.metric.Position(u)), make([][]float64, len(supports))}
	for k := range u {
		u[k] = step
		above := c.Values(c.metric.Position(u))
		u[k] = -step
		below := c.Values(c.metric.Position(u))
		u[k] = 0
		for i := range supports {
			n.factor[i] = append(n.factor[i], (above[i]-below[i])/(2*step))
		}
	}
	return n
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
			return declined("the bounds of %s depend on another parameter", n.quoted(s.Quantity))
		case spilt > 0.49 || n.mean[i] == s.Lower || n.mean[i] == s.Upper:
			return declined("there is no interior mode, since the density of %s is greatest at the edge of its range",
				n.quoted(s.Quantity))
		case spilt > mostSpilt && peak.Settled:
			return declined("%.0f%% of the approximation to %s would lie outside its range", 100*spilt, n.quoted(s.Quantity))
		}
		if !(marginal.Sigma <= n.marginal(widest).Sigma) {
			widest = i
		}
	}
	if !peak.Settled || !peak.Concave || !c.isRounded(peak.Density) {
		return declined("there is no smooth interior mode; the density is flat, still rising or pointed along %s",
			n.quoted(n.supports[widest].Quantity))
	}
	for i, shift := range n.meanShifts(c) {
		if math.Abs(shift) > mostShift {
			return declined("the mode is far from where the mass is, by about %.0f standard deviations in %s, "+
				"as happens to a scale when there are very many parameters", math.Abs(shift), n.quoted(n.supports[i].Quantity))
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

// draw gives draws of the parameters. The few with a value outside its support are drawn again, or in the end reflected into it,
// so that quantities derived from them are defined.
func (n normal) draw() design.Draws {
	const attempts = 20
	draws := n.newDraws()
	rng := summary.NewRand(n.settings.Seed, streamIndependent)
	z := make([]float64, len(n.mean))
	for draw := range draws.Count() {
		isInside := false
		for attempt := 0; attempt < attempts && !isInside; attempt++ {
			for k := range z {
				z[k] = rng.NormFloat64()
			}
			isInside = true
			for i, s := range n.supports {
				x := n.mean[i] + vector.Dot(n.factor[i], z)
				draws[s.Quantity][draw] = reflected(x, s)
				isInside = isInside && x >= s.Lower && x <= s.Upper
			}
		}
	}
	return draws
}

func reflected(x float64, into posterior.Support) float64 {
	switch {
	case x < into.Lower:
		return min(2*into.Lower-x, into.Upper)
	case x > into.Upper:
		return max(2*into.Upper-x, into.Lower)
	}
	return x
}
