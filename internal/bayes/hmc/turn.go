package hmc

import "math"

// Under a good metric the posterior is nearly a standard normal, in which a trajectory goes round a circle, and a quarter of a turn
// gives an independent draw. So no search for a U-turn is needed. Leapfrog steps of angle h that kick by tan(h/2) and drift by sin h
// follow that circle exactly, so the error comes only from what is not normal, and one or two steps often do in any dimension (compare
// Casas, Sanz-Serna and Shaw 2022, Split Hamiltonian Monte Carlo revisited). The Metropolis test keeps the posterior exact.

const (
	// A turn is between these angles, at random. Past a quarter, it makes up for directions that are wider than the metric says.
	leastTurn, greatestTurn = 0.45 * math.Pi, 0.65 * math.Pi
	// A turn that is this unlikely to be accepted has probably met a place where the steps are too long. It is tried again with
	// steps that are so many times finer, or else the chain would seldom enter such a place and would stick there.
	doubtful, finer = 0.5, 4
)

// mostTurnSteps is the most that are worth taking. A posterior that needs more is far from normal, and a quarter turn
// would not cross it.
const mostTurnSteps = 32

// turn is one iteration, with delayed rejection (Modi, Barnett and Carpenter 2024).
func (s *sampler) turn(step float64) iteration {
	s.drawMomentum()
	angle := leastTurn + (greatestTurn-leastTurn)*s.rng.Float64()
	steps := min(max(int(angle/step+s.rng.Float64()), 1), 2*mostTurnSteps)
	first, second := &s.edges[0], &s.edges[1]
	accept := acceptance(s.rotate(first, angle, steps) - s.initialEnergy)
	if s.rng.Float64() < accept {
		s.current.copyFrom(&first.point)
		return iteration{accept: accept, energy: s.current.energy}
	}
	if accept >= doubtful {
		return iteration{accept: accept, energy: s.current.energy}
	}
	energy := s.rotate(second, angle, finer*steps)
	if math.IsInf(energy, 1) {
		return iteration{accept: accept, energy: s.current.energy, diverged: second}
	}
	// The way back must begin as this did: with a coarse turn that is doubtful, and is rejected.
	first.copyFrom(&second.point)
	copy(first.momentum, second.momentum)
	acceptBack := acceptance(s.rotate(first, -angle, steps) - energy)
	if acceptBack < doubtful && s.rng.Float64()*(1-accept) < (1-acceptBack)*math.Exp(s.initialEnergy-energy) {
		s.current.copyFrom(&second.point)
	}
	return iteration{accept: accept, energy: s.current.energy}
}

func acceptance(energyError float64) float64 { return math.Exp(min(-energyError, 0)) }

// rotate moves an edge by an angle, and returns its energy. That is +∞ if it diverged.
func (s *sampler) rotate(e *edge, angle float64, steps int) float64 {
	step := angle / float64(steps)
	kick, drift, initial := math.Tan(step/2), math.Sin(step), e.energy
	for range steps {
		if energy := s.move(e, kick, drift); !(math.Abs(energy-initial) < maxEnergyError) {
			return math.Inf(1)
		}
	}
	return e.energy
}
