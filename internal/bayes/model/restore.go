package model

import (
	"math"
	"slices"

	"bayesd/internal/fault"
)

// Schema is what the model needs of its data's names to resolve again.
func (m *Model) Schema() Schema {
	return Schema{Columns: m.Columns, Constants: slices.DeleteFunc(slices.Clone(m.Columns), func(name string) bool { return !slices.Contains(m.schema.Constants, name) })}
}

// Restore rebuilds a fit from what was stored of it. drawsOf returns a quantity's draws, or nil if there are none.
func Restore(text string, schema Schema, memory Memory, drawsOf func(name string) []float64) (fit Fit, err error) {
	m, err := Resolve(text, schema)
	if err != nil {
		return fit, err
	}
	defer catch(&err)
	m.setCutpoints(func(cutpoints *Variable) int { return min(memory.size(cutpoints), maxCategories) })
	for _, v := range m.Variables {
		labels := memory.Labels[v.Name]
		switch g := v.group; {
		case g == nil && labels == nil:
		case g == nil || len(labels) == 0 || len(positions(labels)) < len(labels) ||
			!slices.Equal(labels, memory.Labels[g.owner().Name]) || g.numbered != nil && !slices.Equal(labels, g.numbered):
			fail(fault.At("/labels", "the labels of %s do not suit the model", fault.Quote(v.Name)))
		}
	}
	fit = Fit{Model: m, Memory: memory, Layout: m.layout(memory, (*Variable).IsStored)}
	for _, q := range fit.Quantities {
		draws := drawsOf(q.Name)
		if draws == nil || q.Role == Parameter && slices.ContainsFunc(draws, math.IsNaN) {
			fail(fault.At("/quantities", "there are no valid draws of %s, which the model has", fault.Quote(q.Name)))
		}
		fit.Draws = append(fit.Draws, draws)
	}
	return fit, nil
}

// IsStored reports whether predicting needs a variable's draws. Any other is computed afresh in each new row.
func (v *Variable) IsStored() bool {
	return v.Role == Parameter || v.Role == Simulated || v.group != nil
}
