package infer

import (
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// What a GP's grid leaves out may be this share of the function's posterior variance, which makes its intervals 2.5% too narrow.
// At a mode it is held to less, so that a sample from that grid is seldom wasted.
const (
	mostOmitted       = 0.05
	mostOmittedAtMode = mostOmitted / 3
)

// checkGrids looks at some of the first chain's draws, or with none at the best mode. It gives a GP whose grid is too coarse, if
// there is one, and then a finer posterior, if there can be one.
func (s *modeSearch) checkGrids(draws [][]float64) (coarse *graph.Variable, finer *posterior.Posterior, err error) {
	if !s.posterior.IsInterpolated() {
		return nil, nil, nil
	}
	c, share := s.chains[0], mostOmitted
	if draws == nil {
		c.Restore(s.modes[0].settings)
		draws, share = [][]float64{s.modes[0].metric.Centre}, mostOmittedAtMode
	}
	coarse, err = c.Unresolved(draws, share, summary.NewRand(s.seed, streamSigns))
	if coarse != nil {
		finer, err = s.posterior.Refined()
	}
	return coarse, finer, err
}

// keepSome keeps the coordinates of a few of a run's draws.
func (c *chain) keepSome(x []float64, draw, draws int) {
	const most = 20
	if draw == 0 {
		c.kept = nil
	}
	if (c.IsInterpolated() || c.HasSystems()) && draw%(draws/most+1) == 0 {
		c.kept = append(c.kept, slices.Clone(x))
	}
}

func coarseGrid(v *graph.Variable) fault.Warning {
	return fault.Warn("coarse_grid", "%s has too many points to be exact, and finer detail than the finest grid for it can hold; "+
		"fit a shorter range, choose a smoother kernel, or for a rough function of even steps write a hidden level", fault.Quote(v.Name))
}
