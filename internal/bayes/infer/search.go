package infer

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
	"bayesd/internal/parallel"
)

// modeSearch looks for a posterior's modes. It climbs from a few random points, and scans each parameter's range for other
// peaks. If it then knows of more than one mode, it searches far more widely, since there may be many.
type modeSearch struct {
	ctx       context.Context
	posterior *posterior.Posterior
	supports  []posterior.Support
	seed      uint64
	// chains do the work, and are then free to sample.
	chains []*chain
	// scanned lists the coordinates that are scanned one at a time: those that are dense and not standardised.
	scanned        []int
	centre, radius []float64 // of the starting box

	// modes are distinct, have mass that matters, and come best first.
	modes        []*localMode
	isMultimodal bool // two climbs have ended apart
	isMisled     bool // the modes say nothing of where the mass is
	climbs       int
}

const (
	// firstClimbs are made whatever the number of chains. They share out the work too, so that it does not depend on the cores.
	firstClimbs = 4
	// A nonlinear model may have modes that differ in several parameters at once, which no scan joins, as when two rates swap
	// roles. Four climbs miss such a pair one time in five, so where climbs are cheap it gets this many more.
	nonlinearClimbs = 20
	// mostScanned bounds the cost of scans. It is more than a multilevel model has dense coordinates.
	mostScanned = 64
	// The first scans share out firstPoints, which cost about 3% of a fit, but none has fewer than fewestPoints.
	firstPoints, fewestPoints = 512, 24
	// A pass of the wide search shares out finePoints, and makes up to so many climbs from peaks and from random points.
	finePoints, peakClimbs, randomClimbs = 8192, 16, 64
	widePasses                           = 6
)

// newModeSearch searches, and leaves at least that many chains.
func newModeSearch(ctx context.Context, p *posterior.Posterior, chains int, seed uint64) (*modeSearch, error) {
	// A climb takes a few gradients for each dense coordinate in each round.
	const gradientsEach = 500
	chains = max(chains, firstClimbs)
	err := cmp.Or(budget.Spend(ctx, chains*p.ChainBytes(), "its chains"), admitGradients(ctx, p, chains*gradientsEach))
	if err != nil {
		return nil, err
	}
	s := &modeSearch{ctx: ctx, posterior: p, supports: p.Supports(), seed: seed, chains: make([]*chain, chains)}
	s.centre, s.radius = p.StartingBox()
	for j, support := range s.supports[:min(p.Dense(), mostScanned)] {
		if !support.Standardised {
			s.scanned = append(s.scanned, j)
		}
	}
	err = parallel.For(ctx, chains, func(i int) error {
		s.chains[i] = newChain(ctx, p, summary.NewRand(seed, streamChains+2*uint64(i)))
		return nil
	})
	if err != nil {
		return nil, err
	}

	defer p.FreeSolvers()
	if err := s.climbFromRandomPoints(firstClimbs); err != nil {
		return nil, err
	}
	if p.IsNonlinear {
		if err := s.climbFromRandomPoints(min(s.affordableClimbs(searchGradients(p)/20), nonlinearClimbs)); err != nil {
			return nil, err
		}
	}
	peaks, err := s.scan(s.modes[0], firstPoints)
	if err != nil {
		return nil, err
	}
	if err := s.climbFromPeaks(s.modes[0], peaks, firstClimbs); err != nil {
		return nil, err
	}
	if s.isMultimodal {
		return s, s.searchWidely()
	}
	return s, nil
}

// searchWidely goes on while it finds modes that matter, within its share of the budget. Each pass scans through the best
// mode that no pass has, since the other parameters' values at one may hide a peak that shows from another.
func (s *modeSearch) searchWidely() error {
	allowed := searchGradients(s.posterior)
	if err := admitGradients(s.ctx, s.posterior, allowed); err != nil {
		return err
	}
	limit := s.gradients() + allowed
	climbs := s.affordableClimbs(allowed / widePasses)
	points := min(finePoints, allowed/widePasses)
	var bases []*localMode
	for len(bases) < widePasses && s.gradients() < limit {
		if err := s.climbFromRandomPoints(min(climbs, randomClimbs)); err != nil {
			return err
		}
		i := slices.IndexFunc(s.modes, func(known *localMode) bool { return !slices.ContainsFunc(bases, known.isSame) })
		if i < 0 {
			return nil
		}
		base := s.modes[i]
		bases = append(bases, base)
		peaks, err := s.scan(base, points)
		if err != nil {
			return err
		}
		peaks = append(peaks, s.scanGroups(base, points)...)
		if err := s.climbFromPeaks(base, peaks, min(max(climbs, firstClimbs), peakClimbs)); err != nil {
			return err
		}
	}
	return nil
}

func (s *modeSearch) affordableClimbs(gradients int) int {
	return gradients / (s.gradients()/s.climbs + 1)
}

// gradients counts those of the search and of any sampling since.
func (s *modeSearch) gradients() (count int) {
	for _, c := range s.chains {
		count += c.gradients
	}
	return count
}

// share does that many jobs, each on a chain that no other is using.
func (s *modeSearch) share(jobs int, work func(c *chain, job int) error) error {
	return parallel.For(s.ctx, min(jobs, firstClimbs), func(i int) error {
		for job := i; job < jobs; job += firstClimbs {
			if err := work(s.chains[i], job); err != nil {
				return err
			}
		}
		return nil
	})
}

// climbAll makes that many climbs, and records their modes.
func (s *modeSearch) climbAll(count int, climb func(c *chain, job int) (*localMode, error)) error {
	if err := budget.Spend(s.ctx, count*s.posterior.ModeBytes(), "its search for modes"); err != nil {
		return err
	}
	found := make([]*localMode, count)
	err := s.share(count, func(c *chain, job int) (err error) {
		found[job], err = climb(c, job)
		return err
	})
	if err == nil {
		s.record(found)
		s.rationSolvers()
	}
	return err
}

// floor is a log density so far below the best mode's that no width could make up for it: that would take a mode e¹⁰ times as wide in
// every dense coordinate, and more.
func (s *modeSearch) floor() float64 {
	const least, each = 50, 10
	if s.modes == nil || !s.modes[0].Settled {
		return math.Inf(-1)
	}
	return s.modes[0].Density - float64(least+each*s.posterior.Dense())
}

// streamOf is the random numbers of a job in the next call of climbAll.
func (s *modeSearch) streamOf(job int) *rand.Rand {
	return summary.NewRand(s.seed, streamChains+1+2*uint64(s.climbs+job))
}

// climbFromRandomPoints starts pairs of climbs opposite each other, so that a mode that has a mirror image cannot hide it. After the first
// climbs, every other pair starts from a box twice as wide, since a mode that matters may lie in the prior's tail.
func (s *modeSearch) climbFromRandomPoints(count int) error {
	return s.climbAll(count, func(c *chain, job int) (*localMode, error) {
		rng := s.streamOf(job - job%2)
		stretch := float64(1 - 2*(job%2))
		if s.modes != nil && job/2%2 == 1 {
			stretch *= 2
		}
		c.Restore(nil)
		start, err := c.findStart(s.centre, s.radius, rng, stretch)
		switch {
		case err == nil:
			return c.climb(c, start, rng, s.seed, s.floor()), nil
		case s.modes != nil: // others have found where the posterior is
			return nil, nil
		}
		return nil, err
	})
}

// scan looks along each of the scanned coordinates, through a mode.
func (s *modeSearch) scan(base *localMode, points int) ([]mode.Peak, error) {
	byLine := make([][]mode.Peak, len(s.scanned))
	err := s.share(len(byLine), func(c *chain, job int) error {
		c.Restore(base.settings)
		byLine[job] = mode.Scan(c, base.metric.Centre, s.line(base, s.scanned[job]), max(points/len(byLine), fewestPoints))
		return nil
	})
	return slices.Concat(byLine...), err
}

// scanGroups looks along all the elements of each grouped parameter at once. Each may have modes of its own, and their
// combinations are far too many for random starts to find the best.
func (s *modeSearch) scanGroups(base *localMode, points int) (peaks []mode.Peak) {
	const mostSamples = 1 << 18 // of 32 bytes each
	c := s.chains[0]
	spans := s.posterior.Grouped()
	c.Restore(base.settings)
	for _, span := range spans {
		lines := make([]mode.Line, span.Size)
		for j := range lines {
			lines[j] = s.line(base, span.From+j)
		}
		if each := min(points/len(spans), mostSamples/span.Size); each >= fewestPoints {
			peaks = append(peaks, mode.ScanTogether(c, base.metric.Centre, lines, each)...)
		}
	}
	return peaks
}

// climbFromPeaks climbs from the highest of the peaks that were seen from a mode.
func (s *modeSearch) climbFromPeaks(base *localMode, peaks []mode.Peak, mostClimbs int) error {
	slices.SortStableFunc(peaks, mode.HighestFirst)
	return s.climbAll(min(len(peaks), mostClimbs), func(c *chain, job int) (*localMode, error) {
		start := slices.Clone(base.metric.Centre)
		for _, move := range peaks[job].Moves {
			start[move.Coordinate] = move.To
		}
		c.Restore(base.settings)
		return c.climb(c, start, s.streamOf(job), s.seed, s.floor()), nil
	})
}

// line reaches far beyond the prior's bulk, since a pooled scale can have a second mode near 0.
func (s *modeSearch) line(through *localMode, coordinate int) mode.Line {
	const logReach, reachInSDs = 15, 1000
	line := mode.Line{
		Coordinate: coordinate,
		Centre:     s.centre[coordinate],
		Radius:     s.radius[coordinate],
		SD:         through.metric.SD(coordinate),
		Reach:      logReach,
	}
	if s.supports[coordinate].IsUnbounded() {
		line.Reach = reachInSDs * line.SD
	}
	return line
}

// record adds the modes that are new, and drops those that no longer matter. A climb that could not start is nil.
func (s *modeSearch) record(found []*localMode) {
	s.climbs += len(found)
	all := slices.DeleteFunc(slices.Concat(s.modes, found), func(found *localMode) bool { return found == nil })
	slices.SortStableFunc(all, bestFirst)
	s.isMultimodal = s.isMultimodal || slices.ContainsFunc(all, func(other *localMode) bool { return !all[0].isSame(other) })
	// Those that did not settle go first. Heights and masses may disagree, so modes could otherwise dwarf one another in a ring.
	for _, settled := range []bool{false, true} {
		judges := slices.Clone(all)
		all = slices.DeleteFunc(all, func(judged *localMode) bool {
			return judged.Settled == settled && slices.ContainsFunc(judges, func(judge *localMode) bool { return judge.dwarfs(judged) })
		})
	}
	s.modes = nil
	for _, candidate := range all {
		if !slices.ContainsFunc(s.modes, candidate.isSame) {
			s.modes = append(s.modes, candidate)
		}
	}
}

// start puts the i-th chain at a typical point. The chains take the main modes in turn, so that R-hat sees them. A chain in a
// minor mode would stay there, and give it far more than its share of the draws.
func (s *modeSearch) start(i int, isForTurns bool) error {
	const mainShare = 0.01
	if s.isMisled {
		return s.chains[i].startAfresh()
	}
	main := slices.DeleteFunc(slices.Clone(s.modes), func(other *localMode) bool {
		return other.Settled && other.logMass < s.modes[0].logMass+math.Log(mainShare)
	})
	return s.chains[i].startAt(main[i%len(main)], isForTurns)
}

// isNearlyNormal reports whether quarter turns can be trusted. They seldom go far along a heavy tail, and the draws of a run
// that never did show nothing amiss.
func (s *modeSearch) isNearlyNormal() bool {
	const mostFarVariance = 0.3 // which, if it were all missed, would leave an sd an eighth too small
	if len(s.modes) > 1 || !s.modes[0].Settled || s.isMisled {
		return false
	}
	return s.chains[0].metricAt(s.modes[0], true).FarVariance() <= mostFarVariance
}

// rival is a mode other than the best.
type rival struct {
	quantity  int     // in which it differs most from the best
	at, sd    float64 // of that quantity
	bestAt    float64
	massShare float64
}

// rivals are the settled modes but the best, in order of their mass.
func (s *modeSearch) rivals() (rivals []rival) {
	best := s.modes[0]
	total := 0.0
	for _, other := range s.modes {
		if !other.Settled {
			break
		}
		mass := math.Exp(other.logMass - best.logMass)
		total += mass
		if other != best {
			_, j := other.distanceTo(best)
			rivals = append(rivals, rival{s.supports[j].Quantity, other.values[j], other.sds[j], best.values[j], mass})
		}
	}
	for i := range rivals {
		rivals[i].massShare /= total
	}
	return rivals
}
