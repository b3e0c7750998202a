package ode

// Ration makes a subject's solves give up once they take several times the steps that it takes in a typical evaluation, until Free is
// called. Any motion that is slow enough for the outputs to show it is still allowed. No kernel may be running during either.
func (s *Solver) Ration(typical func()) {
	s.Free()
	s.isRationing = true
	typical()
	s.isRationing = false
}

// Free undoes Ration.
func (s *Solver) Free() {
	for i := range s.subjects {
		s.subjects[i].allowed = extraSteps
	}
}

// ration takes the steps that a typical solve tried.
func (s *subject) ration(tries int) {
	// A cycle takes about 50 steps, and needs two outputs to show.
	const margin, least, perOutput = 5, 100, 25
	s.allowed = min(least+margin*tries+perOutput*len(s.times), extraSteps)
}
