package infer

import (
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/hmc"
	"bayesd/internal/bayes/summary"
)

// What a sampled fit must meet to have converged. The first two are those of Vehtari et al. (2021).
const (
	GreatestRHat   = 1.01
	leastESS       = 400
	leastEBFMI     = 0.2 // as in RStan, after Betancourt (2016)
	mostSaturated  = 0.1 // share of the iterations
	hopelessRHat   = 1.2 // the chains are in different places, and more of the same will not join them
	mostMonteCarlo = 0.1 // a mean's standard error, in posterior standard deviations
)

// Among thousands of well-mixed group effects, a few pass GreatestRHat by chance: under NUTS the folded draws have an
// autocorrelation of about ½, which makes that about one in 2,000. So one in excusedOneIn may go up to excusedRHat,
// which chance does not reach.
const (
	excusedOneIn = 100
	excusedRHat  = 1.02
)

// Diagnostics say whether a fit can be trusted.
type Diagnostics struct {
	Converged           bool `json:"converged"`
	Divergences         int  `json:"divergences"`
	GradientEvaluations int  `json:"gradient_evaluations"`
	*Sampling
}

// Sampling describes the last try of a sampled fit.
type Sampling struct {
	MaxRHat      float64 `json:"max_rhat"`
	MinESSBulk   float64 `json:"min_ess_bulk"`
	MinESSTail   float64 `json:"min_ess_tail"`
	MinEBFMI     float64 `json:"min_ebfmi"`
	MaxDepthHits int     `json:"max_depth_hits"`
	// Trajectories are "quarter_turns" or "no_u_turn".
	Trajectories string    `json:"trajectories"`
	Tries        int       `json:"tries"`
	WarmUp       int       `json:"warmup"`
	Thin         int       `json:"thin"`
	TargetAccept float64   `json:"target_accept"`
	StepSizes    []float64 `json:"step_sizes"`
}

// worst is a figure, and the quantity that has it.
type worst struct {
	value    float64
	quantity int
}

// verdict is what one attempt's draws show.
type verdict struct {
	job
	search   *modeSearch
	improper impropriety
	draws    design.Draws
	summary  summary.Table

	stats                              []hmc.Stats
	divergences, saturated, iterations int
	ebfmi                              float64
	rhat, bulk, tail, monteCarlo       worst
	isUnmixed                          bool
	missed                             *rival // a mode that matters, which no draw came near
}

// judged fills in the figures.
func (v verdict) judged(stats []hmc.Stats) verdict {
	v.stats = stats
	v.ebfmi = math.Inf(1)
	for _, s := range stats {
		v.divergences += s.Divergences
		v.saturated += s.Saturated
		v.iterations += len(s.Energy)
		v.ebfmi = min(v.ebfmi, summary.EBFMI(s.Energy))
	}
	v.missed = v.missedMode()

	v.bulk.value, v.tail.value = math.Inf(1), math.Inf(1)
	excuses := len(v.summary) / excusedOneIn
	for q, entry := range v.summary {
		c := *entry.Convergence
		isParameter := v.roleOf(q) == graph.Parameter || v.roleOf(q) == graph.Outcome // an imputed value
		if math.IsNaN(c.RHat) {
			if !isParameter { // a constant, or undefined
				continue
			}
			c = summary.Convergence{RHat: math.Inf(1)}
		}
		if c.RHat > GreatestRHat {
			excuses--
			isElement := v.design.Labels(v.design.Quantities[q].Variable) != nil
			v.isUnmixed = v.isUnmixed || excuses < 0 || c.RHat > excusedRHat || !isElement
		}
		if c.RHat > v.rhat.value {
			v.rhat = worst{c.RHat, q}
		}
		if c.ESSBulk < v.bulk.value {
			v.bulk = worst{c.ESSBulk, q}
		}
		if c.ESSTail < v.tail.value {
			v.tail = worst{c.ESSTail, q}
		}
		if share := c.MCSEMean / entry.SD; isParameter && share > v.monteCarlo.value {
			v.monteCarlo = worst{share, q}
		}
	}
	return v
}

// missedMode finds a mode that R-hat cannot see, because there were too few chains to start one there, or the chain left it.
func (v verdict) missedMode() *rival {
	for _, other := range v.search.rivals() {
		isNear := func(draw float64) bool { return math.Abs(draw-other.at) < apart*other.sd }
		if !slices.ContainsFunc(v.draws[other.quantity], isNear) {
			return &other
		}
	}
	return nil
}

// hasEnoughDraws reports whether the verdict can be good at all: no thinning gives many more effective draws than draws.
func (v verdict) hasEnoughDraws() bool { return v.settings.Total() >= 3*leastESS/2 }

func (v verdict) leastESS() float64 { return min(v.bulk.value, v.tail.value) }

// isShort reports whether the draws are too few, or the chains too different, for the summaries to be trusted.
func (v verdict) isShort() bool {
	return v.isUnmixed || v.leastESS() < leastESS || v.monteCarlo.value > mostMonteCarlo
}

func (v verdict) chainsDisagree() bool { return v.rhat.value > hopelessRHat }
func (v verdict) isSaturated() bool {
	return float64(v.saturated) > mostSaturated*float64(v.iterations)
}

func (v verdict) converged() bool {
	return !v.improper.isFound() && v.missed == nil && !v.isShort() && v.divergences == 0 && v.ebfmi >= leastEBFMI && !v.isSaturated()
}

func (v verdict) diagnostics(last attempt) Diagnostics {
	sampling := &Sampling{
		MaxRHat:      v.rhat.value,
		MinESSBulk:   v.bulk.value,
		MinESSTail:   v.tail.value,
		MinEBFMI:     v.ebfmi,
		MaxDepthHits: v.saturated,
		Trajectories: "no_u_turn",
		Tries:        last.number,
		WarmUp:       last.WarmUp,
		Thin:         last.Thin,
		TargetAccept: last.Accept,
	}
	if last.Turns {
		sampling.Trajectories = "quarter_turns"
	}
	for _, s := range v.stats {
		sampling.StepSizes = append(sampling.StepSizes, s.StepSize)
	}
	return Diagnostics{
		Converged: v.converged(), Divergences: v.divergences, GradientEvaluations: v.search.gradients(), Sampling: sampling,
	}
}
