package nuts

import "math"

// stepSize tunes the step by dual averaging (Hoffman and Gelman 2014, §3.2.1). It is centred on the
// first guess and more damped than theirs, since under a fitted metric that guess is close and the
// warm-up is short.
type stepSize struct {
	current                  float64
	target, centre           float64
	shortfall, average, seen float64
}

func newStepSize(guess, target float64) stepSize {
	return stepSize{current: guess, target: target, centre: math.Log(guess), average: math.Log(guess)}
}

func (s *stepSize) learn(accept float64) {
	const damping, delay, forgetting = 0.15, 10, 0.75 // γ, t₀ and κ
	s.seen++
	s.shortfall += (s.target - accept - s.shortfall) / (s.seen + delay)
	logStep := s.centre - math.Sqrt(s.seen)/damping*s.shortfall
	s.average += math.Pow(s.seen, -forgetting) * (logStep - s.average)
	s.current = math.Exp(logStep)
}

func (s *stepSize) final() float64 { return math.Exp(s.average) }

// firstStepSize halves the step that suits a standard normal until one leapfrog keeps most of its energy.
func (s *sampler) firstStepSize() float64 {
	const halvings, tolerated = 60, 2.0
	step := 1.3 * math.Pow(float64(s.Dimension()), -0.25)
	for range halvings {
		s.refresh()
		if math.Abs(s.leapfrog(&s.edges[0], step)-s.initialEnergy) < tolerated+0.1*float64(s.Dimension())*step*step {
			break
		}
		step /= 2
	}
	return step
}
