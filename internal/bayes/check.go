package bayes

import (
	"context"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Reading is a model as it was understood.
type Reading struct {
	Model      string   `json:"model"`
	LaTeX      string   `json:"latex"`
	Parameters []string `json:"parameters"`
	Outcomes   []string `json:"outcomes"`
	// ColumnsNeeded are the names that the data would have to give, if there are no data.
	ColumnsNeeded []string        `json:"columns_needed"`
	Method        Method          `json:"method"`
	Warnings      []fault.Warning `json:"warnings"`
}

// Check reads a model without fitting it. With data it refuses whatever Fit would refuse before it
// samples. Without, it takes every undefined name for a column.
func Check(ctx context.Context, text string, data *table.Table) (*Reading, error) {
	if err := admitModel(ctx, text); err != nil {
		return nil, err
	}
	schema := model.SchemaOf(data)
	schema.Open = len(schema.Columns) == 0
	m, err := model.Resolve(text, schema)
	if err != nil {
		return nil, err
	}
	understood := m.Understood()
	reading := &Reading{Model: understood.String(), LaTeX: understood.LaTeX(), Method: methodFor(m, Auto), Warnings: m.Warnings}
	for _, v := range m.With(model.Outcome) {
		reading.Outcomes = append(reading.Outcomes, v.Name)
	}
	if schema.Open {
		reading.ColumnsNeeded = slices.Clone(m.Columns)
		for _, v := range m.With(model.Parameter, model.Simulated) {
			reading.Parameters = append(reading.Parameters, v.Written())
		}
		return reading, nil
	}

	bound, err := m.Bind(ctx, data)
	if err != nil {
		return nil, err
	}
	if _, err := bound.Posterior(model.ForSampling); err != nil {
		return nil, err
	}
	for _, q := range bound.Quantities {
		if q.Role != model.Derived && q.Role != model.Computed {
			reading.Parameters = append(reading.Parameters, q.Name)
		}
	}
	reading.Warnings = bound.Warnings()
	return reading, nil
}
