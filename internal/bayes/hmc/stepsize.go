package hmc

import "math"

// stepSize tunes the step by dual averaging (Hoffman and Gelman 2014, §3.2.1). It is centred on the
// first guess and more damped than theirs, since under a fitted metric that guess is close and the
// warm-up is short.
type stepSize struct {
	current                  float64
	target, centre, greatest float64
	shortfall, average, seen float64
}

func newStepSize(guess, target, greatest float64) stepSize {
	return stepSize{current: guess, target: target, greatest: math.Log(greatest), centre: math.Log(guess), average: math.Log(guess)}
}

func (s *stepSize) learn(accept float64) {
	// These are γ, t₀ and κ. The last two are the paper's, and its γ is 0.05.
	const damping, delay, forgetting = 0.15, 10, 0.75
	s.seen++
	s.shortfall += (s.target - accept - s.shortfall) / (s.seen + delay)
	logStep := s.centre - math.Sqrt(s.seen)/damping*s.shortfall
	logStep = min(logStep, s.greatest)
	s.average += math.Pow(s.seen, -forgetting) * (logStep - s.average)
	s.current = math.Exp(logStep)
}

func (s *stepSize) final() float64 { return math.Exp(s.average) }

// firstStepSize halves the step that suits a standard normal until one leapfrog keeps most of its energy.
func (s *sampler) firstStepSize() float64 {
	// After that many halvings a step is below rounding. The tolerated energy error is a judgement, and is generous
	// because dual averaging goes on from this guess.
	const halvings, tolerated = 60, 2.0
	// The best step for d independent coordinates falls as d^(−1/4) (Beskos et al. 2013).
	step := 1.3 * math.Pow(float64(s.Dimension()), -0.25)
	for range halvings {
		s.drawMomentum()
		energyError := s.leapfrog(&s.edges[0], step) - s.initialEnergy
		if math.Abs(energyError) < tolerated+0.1*float64(s.Dimension())*step*step {
			break
		}
		step /= 2
	}
	return step
}
