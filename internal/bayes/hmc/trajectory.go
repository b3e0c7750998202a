package hmc

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/vector"
)

// maxEnergyError is the rise in energy at which a trajectory counts as divergent: Δmax of Hoffman and Gelman (2014).
const maxEnergyError = 1000

// point is a position, with what is known there.
type point struct {
	u, gradient     []float64 // halves of both
	both            []float64
	density, energy float64
}

func newPoint(n int) point {
	both := make([]float64, 2*n)
	return point{u: both[:n], gradient: both[n:], both: both}
}

func (p *point) copyFrom(other *point) {
	copy(p.both, other.both)
	p.density, p.energy = other.density, other.energy
}

// edge is an end of the trajectory.
type edge struct {
	point
	momentum []float64
}

// subtree is a stretch of the trajectory, as its first and last momenta and the sum of them all.
type subtree struct{ first, last, sum []float64 }

func (s *subtree) set(momentum []float64) {
	copy(s.first, momentum)
	copy(s.last, momentum)
	copy(s.sum, momentum)
}

// join extends s by the subtree that follows it, which it overwrites, and reports whether they make a U-turn. Besides
// the whole, it tests each half together with the nearest step of the other. Without that, a trajectory on a
// well-scaled normal target can go right round between two tests.
func (s *subtree) join(next *subtree) (turned bool) {
	var wholeFirst, wholeLast, earlyFirst, earlyLast, lateFirst, lateLast float64
	n := len(s.sum)
	aFirst, aLast, bFirst, bLast, bSum := s.first[:n], s.last[:n], next.first[:n], next.last[:n], next.sum[:n]
	for i, sum := range s.sum {
		whole, early, late := sum+bSum[i], sum+bFirst[i], bSum[i]+aLast[i]
		wholeFirst, wholeLast = wholeFirst+whole*aFirst[i], wholeLast+whole*bLast[i]
		earlyFirst, earlyLast = earlyFirst+early*aFirst[i], earlyLast+early*bFirst[i]
		lateFirst, lateLast = lateFirst+late*aLast[i], lateLast+late*bLast[i]
		s.sum[i] = whole
	}
	s.last, next.last = next.last, s.last
	return !(wholeFirst > 0 && wholeLast > 0 && earlyFirst > 0 && earlyLast > 0 && lateFirst > 0 && lateLast > 0)
}

// iteration is what one transition reports.
type iteration struct {
	accept, energy float64
	diverged       *edge // where it did, or nil
	saturated      bool
}

// sampler builds trajectories, in memory that it allocates once.
type sampler struct {
	*metric.Metric
	rng      *rand.Rand
	current  point
	edges    [2]edge // backwards and forwards
	whole    subtree
	subtrees []subtree // by depth

	// The state of the iteration, and of the subtree that is being built.
	initialEnergy float64
	steps         int
	acceptSum     float64
	diverged      *edge
	candidate     point
	weight        float64
}

func newSampler(m *metric.Metric, rng *rand.Rand, maxDepth int) *sampler {
	n := m.Dimension()
	newSubtree := func() subtree { return subtree{make([]float64, n), make([]float64, n), make([]float64, n)} }
	s := &sampler{Metric: m, rng: rng, current: newPoint(n), candidate: newPoint(n), whole: newSubtree()}
	for i := range s.edges {
		s.edges[i] = edge{newPoint(n), make([]float64, n)}
	}
	for range maxDepth {
		s.subtrees = append(s.subtrees, newSubtree())
	}
	return s
}

// reevaluate evaluates the current point afresh, after the metric has changed.
func (s *sampler) reevaluate() { s.current.density = s.Gradient(s.current.u, s.current.gradient) }

// drawMomentum draws a momentum, and puts both edges at the current point.
func (s *sampler) drawMomentum() {
	momentum := s.edges[0].momentum
	for i := range momentum {
		momentum[i] = s.rng.NormFloat64()
	}
	copy(s.edges[1].momentum, momentum)
	s.initialEnergy = vector.Dot(momentum, momentum)/2 - s.current.density
	s.current.energy = s.initialEnergy
	s.edges[0].copyFrom(&s.current)
	s.edges[1].copyFrom(&s.current)
}

// leapfrog moves an edge by one step, and returns its energy.
func (s *sampler) leapfrog(e *edge, step float64) float64 { return s.move(e, step/2, step) }

// move is reversible and keeps volume, whatever its kick and its drift.
func (s *sampler) move(e *edge, kick, drift float64) float64 {
	vector.AddScaled(e.momentum, kick, e.gradient)
	vector.AddScaled(e.u, drift, e.momentum)
	e.density = s.Gradient(e.u, e.gradient)
	vector.AddScaled(e.momentum, kick, e.gradient)
	e.energy = vector.Dot(e.momentum, e.momentum)/2 - e.density
	return e.energy
}

// transition doubles a trajectory through the current point until it turns, and moves to a point on it.
func (s *sampler) transition(step float64) iteration {
	s.drawMomentum()
	s.whole.set(s.edges[0].momentum)
	s.steps = 0
	s.acceptSum = 0
	s.diverged = nil
	weight := 1.0
	facing := 1
	ended := false
	directions := s.rng.Uint64()
	for depth := 0; depth < len(s.subtrees) && !ended; depth++ {
		direction := int(directions >> depth & 1)
		s.weight = 0
		ended = !s.buildTree(&s.edges[direction], float64(2*direction-1)*step, depth, &s.subtrees[depth])
		if ended {
			break
		}
		// Favouring the new half moves further, and leaves the posterior invariant.
		if s.weight >= weight || s.rng.Float64()*weight < s.weight {
			s.current, s.candidate = s.candidate, s.current
		}
		weight += s.weight
		if direction != facing {
			s.whole.first, s.whole.last = s.whole.last, s.whole.first
			facing = direction
		}
		ended = s.whole.join(&s.subtrees[depth])
	}
	return iteration{s.acceptSum / float64(s.steps), s.current.energy, s.diverged, !ended}
}

// buildTree takes 2^depth steps from an edge, and reports whether they neither turned nor diverged.
func (s *sampler) buildTree(e *edge, step float64, depth int, built *subtree) bool {
	if depth > 0 {
		second := &s.subtrees[depth-1]
		return s.buildTree(e, step, depth-1, built) && s.buildTree(e, step, depth-1, second) && !built.join(second)
	}
	s.steps++
	energyError := s.leapfrog(e, step) - s.initialEnergy
	if !(energyError < maxEnergyError) || math.IsInf(energyError, -1) {
		s.diverged = e
		return false
	}
	// math.Exp overflows near 709, and weights are summed. Only a chain on its way in from a poor start gets this
	// far.
	const largestLog = 600
	weight := math.Exp(min(-energyError, largestLog))
	s.acceptSum += min(weight, 1)
	// Each point replaces the candidate with its share of the weight so far, which picks in proportion to weight.
	s.weight += weight
	if weight == s.weight || s.rng.Float64()*s.weight < weight {
		s.candidate.copyFrom(&e.point)
	}
	built.set(e.momentum)
	return true
}
