package infer

// checkSolverAtMode refuses a system that is too stiff at the best mode, before every gradient of a sample has paid for that.
func (s *modeSearch) checkSolverAtMode() error {
	c, best := s.chains[0], s.modes[0]
	settings := c.Settings()
	defer c.Restore(settings)
	c.Restore(best.settings)
	return c.TooStiff([][]float64{best.metric.Centre})
}

// rationSolvers keeps the rest of a search from where each gradient costs a hundred of those at the best mode so far.
func (s *modeSearch) rationSolvers() {
	c, best := s.chains[0], s.modes[0]
	c.Restore(best.settings)
	c.RationSolvers(best.metric.Centre)
}

// checkSolverAtDraws refuses one that is too stiff where some chain has been.
func (s *modeSearch) checkSolverAtDraws() error {
	for _, c := range s.chains {
		if err := c.TooStiff(c.kept); err != nil {
			return err
		}
	}
	return nil
}
