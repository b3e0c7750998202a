package bayes

import (
	"context"
	"slices"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Reading is a model as it was understood.
type Reading struct {
	Model      string   `json:"model"`
	LaTeX      string   `json:"latex"`
	Parameters []string `json:"parameters"`
	Outcomes   []string `json:"outcomes"`
	// Columns are those of the data that the model uses, if there are data.
	Columns []string `json:"columns,omitzero"`
	// ColumnsNeeded are the names that the data would have to give, if there are no data.
	ColumnsNeeded []string        `json:"columns_needed"`
	Method        infer.Method    `json:"method"`
	Warnings      []fault.Warning `json:"warnings"`
}

// Check reads a model without fitting it. With data it refuses whatever Fit would refuse before it
// samples. Without, it takes every undefined name for a column.
func Check(ctx context.Context, text string, data *table.Table) (*Reading, error) {
	if len(data.Names()) == 0 {
		return checkAlone(ctx, text)
	}
	d, err := bind(ctx, text, data, resolve.SchemaOf(data))
	if err != nil {
		return nil, err
	}
	if _, err := posterior.Compile(d, posterior.ForSampling); err != nil {
		return nil, err
	}
	reading := readingOf(d.Model)
	reading.Columns, reading.Warnings = slices.Clone(d.Model.Columns), d.Warnings()
	for _, q := range d.Quantities {
		if role := q.Variable.Role; role != graph.Derived && role != graph.Computed {
			reading.Parameters = append(reading.Parameters, q.Name)
		}
	}
	return reading, nil
}

func checkAlone(ctx context.Context, text string) (*Reading, error) {
	model, err := read(ctx, text, nil, resolve.Schema{IsOpen: true})
	if err != nil {
		return nil, err
	}
	reading := readingOf(model)
	reading.ColumnsNeeded = slices.Clone(model.Columns)
	for _, v := range model.With(graph.Parameter, graph.Simulated) {
		reading.Parameters = append(reading.Parameters, v.Written())
	}
	return reading, nil
}

func readingOf(model *graph.Model) *Reading {
	understood := model.Understood()
	reading := &Reading{
		Model:    understood.String(),
		LaTeX:    understood.LaTeX(),
		Method:   infer.MethodFor(model, infer.Auto),
		Warnings: model.Warnings,
	}
	for _, v := range model.With(graph.Outcome) {
		reading.Outcomes = append(reading.Outcomes, v.Name)
	}
	return reading
}
