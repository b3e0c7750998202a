package infer

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
)

// Under a flat prior the density may stop falling far from the mode. The chains may never find such a plateau, and yet it has
// all the mass. It can lie along one parameter, as that of a Student t whose df grows without end does, or along a ridge, as that
// of Beta(a, b) does when both grow together.

// impropriety is what was found to give the posterior infinite mass.
type impropriety struct {
	endless []posterior.Support
	// exactFit is an outcome that the model reproduces with no error, so that the density has no bound as its scale falls.
	exactFit *posterior.Collapse
}

func (i impropriety) isFound() bool { return i.endless != nil || i.exactFit != nil }

// impropriety also marks the search as misled if it ended in a spike that has no mass.
func (s *modeSearch) impropriety() (found impropriety, err error) {
	highest := slices.MaxFunc(s.modes, func(a, b *localMode) int { return cmp.Compare(a.Density, b.Density) })
	// Rounding can make a mode of its own, at a scale near the last digit. A climb that is still falling may not have got there.
	rounding := 1e-14
	if !highest.Settled {
		rounding = 1e-10
	}
	s.chains[0].Restore(highest.settings)
	collapse, err := s.chains[0].Collapse(highest.metric.Centre, rounding)
	switch {
	case err != nil:
	case collapse == nil:
		found.endless, err = s.endless()
	case collapse.IsImproper:
		found.exactFit = collapse
	default:
		s.isMisled = true
		s.modes = []*localMode{highest}
	}
	return found, err
}

// mostProbed bounds the search along single parameters, which takes a few gradients for each.
const mostProbed = 2000

// endless lists the parameters with flat priors along which the posterior has infinite mass.
func (s *modeSearch) endless() ([]posterior.Support, error) {
	var flat []int
	for coordinate, support := range s.supports[:min(len(s.supports), mostProbed)] {
		if support.Improper {
			flat = append(flat, coordinate)
		}
	}
	isEndless := make([]bool, len(flat))
	allowed := searchGradients(s.posterior) / firstClimbs
	limits := map[*chain]int{}
	for _, c := range s.chains {
		limits[c] = c.gradients + allowed
	}
	err := s.share(len(flat), func(c *chain, job int) error {
		coordinate := flat[job]
		isEndless[job] = s.levelsOff(c, coordinate) ||
			slices.Contains(s.scanned, coordinate) && c.gradients < limits[c] && s.hasEndlessRidge(c, coordinate)
		return nil
	})
	var endless []posterior.Support
	for job, coordinate := range flat {
		if isEndless[job] {
			endless = append(endless, s.supports[coordinate])
		}
	}
	return endless, err
}

// levelsOff reports whether the density has stopped falling far out along a coordinate, with the others at the best mode.
func (s *modeSearch) levelsOff(c *chain, coordinate int) bool {
	best := s.modes[0]
	steps := [][2]float64{{10, 12}, {20, 22}, {40, 42}} // the coordinate is a log, and its density falls at the low end
	if s.supports[coordinate].IsUnbounded() {
		far := 1e4 * best.metric.SD(coordinate)
		steps = [][2]float64{{far, 2 * far}, {-far, -2 * far}}
	}
	c.Restore(best.settings)
	x := slices.Clone(best.metric.Centre)
	gradient := make([]float64, c.Dimension)
	at := func(step float64) float64 {
		x[coordinate] = best.metric.Centre[coordinate] + step
		return c.Gradient(x, gradient)
	}
	return slices.ContainsFunc(steps, func(step [2]float64) bool {
		const leastFall = 0.1 // where the density goes as 1/x, at the edge of being improper, it is log 2
		far := at(step[0])
		return special.IsFinite(far) && far-at(step[1]) < leastFall
	})
}

// hasEndlessRidge holds a parameter further and further out, each time e⁴ times as far, and lets the others climb. The ridge is
// endless if the mass for each such factor stops falling.
func (s *modeSearch) hasEndlessRidge(c *chain, coordinate int) bool {
	const (
		stages, stride = 5, 4
		leastFall      = 0.2 // in one stride; a density that goes as 1/x² falls by the whole stride
		// Below this, no range that a float64 can hold would make up for the depth.
		deepest = 700
		// The pin's width, as a share of the distance gone.
		looseness = 1e-4
	)
	best := s.modes[0]
	rng := summary.NewRand(s.seed, streamSigns)
	isUnbounded := s.supports[coordinate].IsUnbounded()
	sides := []float64{1}
	if isUnbounded {
		sides = append(sides, -1)
	}
	return slices.ContainsFunc(sides, func(side float64) bool {
		last := best
		c.Restore(best.settings)
		for stage := 1.0; stage <= stages; stage++ {
			distance := stage * stride
			pin := pinned{Target: c, coordinate: coordinate, width: looseness}
			if isUnbounded {
				distance = best.metric.SD(coordinate) * math.Exp(distance)
				pin.width *= distance
			}
			pin.at = best.metric.Centre[coordinate] + side*distance
			start := slices.Clone(last.metric.Centre)
			start[coordinate] = pin.at
			before := last
			last = c.climb(pin, start, rng, s.seed, math.Inf(-1))
			if !(last.Density > best.Density-deepest) {
				return false
			}
			if stage > 2 && before.Settled && last.Settled && before.logMass-last.logMass < leastFall {
				return true
			}
		}
		return false
	})
}

// pinned is a target with a narrow normal prior added for one coordinate.
type pinned struct {
	metric.Target
	coordinate int
	at, width  float64
}

func (p pinned) Gradient(x, gradient []float64) float64 {
	density := p.Target.Gradient(x, gradient)
	z := (x[p.coordinate] - p.at) / p.width
	gradient[p.coordinate] -= z / p.width
	return density - z*z/2
}
