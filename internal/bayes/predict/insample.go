package predict

import (
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/ir"
)

// InSample evaluates a fit on the rows that it was fitted to. Its methods may be called from several goroutines.
type InSample struct {
	Outcomes  []design.Observed
	predictor Predictor
}

// NewInSample takes over the design's data, so the design must not be used at the same time.
func NewInSample(d *design.Design, draws design.Draws, seed uint64) (*InSample, error) {
	outcomes, err := d.Observed()
	if err != nil {
		return nil, err
	}
	rows := newRows(d.Layout, d.Data)
	rows.fitted = d
	for _, v := range d.Imputed {
		rows.isUnobserved[v] = true
	}
	return &InSample{outcomes, rows.Predictor(draws, seed)}, nil
}

// Draws is the number of the fit's draws.
func (s *InSample) Draws() int { return s.predictor.draws.Count() }

// LogLikelihood is that of an outcome in a row that is not missing, with every constant, in each draw.
func (s *InSample) LogLikelihood(o design.Observed, row int) (draws []float64, err error) {
	defer bailout.Catch(&err)
	d, _ := s.predictor.row(row).law(o.Variable.Law)
	return s.predictor.column(d.LogLikelihood(ir.Number(o.Values[row]))), nil
}

// DistancesToBounds gives, for each end of an outcome's support that depends on parameters, how far it is from a row's value in each draw.
func (s *InSample) DistancesToBounds(o design.Observed, row int) (ends [][]float64, err error) {
	defer bailout.Catch(&err)
	r := s.predictor.row(row)
	lows, highs := o.Variable.Law.Ends()
	for _, end := range slices.Concat(lows, highs) {
		if end.IsRandom {
			ends = append(ends, s.predictor.column(ir.Abs.Of(r.value(end).Plus(-o.Values[row]))))
		}
	}
	return ends, nil
}

// Replicate draws an outcome afresh in a row, once for each draw, given the row's predictors as they were observed.
func (s *InSample) Replicate(o design.Observed, row int) (draws []float64, err error) {
	defer bailout.Catch(&err)
	return s.predictor.row(row).draw(o.Variable.Law, s.predictor.stream(o.Variable.Name, row)).Values, nil
}
