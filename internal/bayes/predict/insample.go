package predict

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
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
	carry, err := ancestral.Carry(d, draws, seed)
	if err != nil {
		return nil, err
	}
	rows := newRows(d.Layout, d.Data)
	rows.fitted = d
	for _, v := range slices.Concat(d.Imputed, d.Summed) {
		rows.isUnobserved[v] = true
	}
	rows.findNeeds()
	return &InSample{outcomes, rows.Predictor(draws, carry, seed)}, nil
}

// Draws is the number of the fit's draws.
func (s *InSample) Draws() int { return s.predictor.draws.Count() }

// Design is the fit's.
func (s *InSample) Design() *design.Design { return s.predictor.rows.fitted }

// RowsWithoutLabels are those in which a predictor of labels is summed over. Nothing can be replicated there.
func (s *InSample) RowsWithoutLabels() (rows []int32) {
	d := s.Design()
	for _, o := range s.Outcomes {
		if d.IsSummedOut(o.Variable) && d.Categories(o.Variable) != nil {
			rows = append(rows, design.RowsWhere(len(o.Values), func(row int) bool { return math.IsNaN(o.Values[row]) })...)
		}
	}
	return rows
}

// SumRows is the log likelihood of those of the outcomes that read discrete unknowns of rows, groups or steps. No other method may
// be running.
func (s *InSample) SumRows(outcomes []design.Observed) ([]ancestral.SummedRows, error) {
	variables := make([]*graph.Variable, len(outcomes))
	for i, o := range outcomes {
		variables[i] = o.Variable
	}
	return ancestral.SumRows(s.Design(), s.predictor.draws, variables)
}

// LogLikelihood is that of an outcome in a row that is not missing, in each draw. It has every constant, and no weight.
func (s *InSample) LogLikelihood(o design.Observed, row int) (draws []float64, err error) {
	defer bailout.Catch(&err)
	r := s.predictor.row(row)
	law := r.lawOf(o.Variable)
	for law.Form == dist.WeightedForm || law.Form == dist.CompleteRowsForm {
		law = law.Inners[0]
	}
	d, _ := r.law(law)
	return s.predictor.column(d.LogLikelihood(ir.Number(o.Values[row]))), nil
}

// DistancesToBounds gives, for each end of an outcome's support that depends on parameters, how far it is from a row's value in each draw.
func (s *InSample) DistancesToBounds(o design.Observed, row int) (ends [][]float64, err error) {
	defer bailout.Catch(&err)
	r := s.predictor.row(row)
	lows, highs := r.lawOf(o.Variable).Ends()
	for _, end := range slices.Concat(lows, highs) {
		if end.IsRandom {
			ends = append(ends, s.predictor.column(ir.Abs.Of(r.value(end).Plus(-o.Values[row]))))
		}
	}
	return ends, nil
}

// Replicate draws an outcome afresh in a row, once for each draw, given the row's predictors as they were observed. Each repeat
// has its own random numbers.
func (s *InSample) Replicate(o design.Observed, row, repeat int) (draws []float64, err error) {
	defer bailout.Catch(&err)
	r := s.predictor.row(row)
	return r.draw(r.lawOf(o.Variable), r.stream(o.Variable.Name, row+repeat*len(o.Values))).Values, nil
}
