package predict

import (
	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
)

// Timeline is rows in the order of a clock.
type Timeline struct {
	*design.Steps
	// Times has one for each row. In the file's order, it is the row's step within its panel, from 1.
	Times []float64
}

// Timeline refuses rows that lack the clock's columns.
func (r *Rows) Timeline(clock *graph.Clock) (t Timeline, err error) {
	defer bailout.Catch(&err)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if absent := r.needOf(clock.Index...).absent; absent != "" {
		return t, clock.Time().Errorf("the new rows have no place in time without the column %s", absent)
	}
	t.Steps = r.data.Steps(clock)
	if clock.Time().Kind != graph.Row {
		t.Times = r.data.Values(clock.Time()).Spread(len(t.Step)).Values
		return t, nil
	}
	for _, step := range t.Step {
		t.Times = append(t.Times, float64(step+1))
	}
	return t, nil
}

// Timeline is that of the fitted rows.
func (s *InSample) Timeline(clock *graph.Clock) (Timeline, error) {
	return s.predictor.rows.Timeline(clock)
}

// Predictor is that of the fitted rows, each given the past as it was observed.
func (s *InSample) Predictor() Predictor { return s.predictor }
