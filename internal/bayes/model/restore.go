package model

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Schema is what the model needs of its data's names to resolve again.
func (m *Model) Schema() Schema {
	return Schema{Columns: m.Columns, Constants: slices.DeleteFunc(slices.Clone(m.Columns), func(name string) bool { return !slices.Contains(m.schema.Constants, name) })}
}

// Restore rebuilds a fit from what was stored of it. drawsOf returns a quantity's draws, or nil if there are none.
func Restore(ctx context.Context, text string, schema Schema, memory Memory, drawsOf func(name string) []float64) (fit Fit, err error) {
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
	m.requireStatistics(memory.Statistics)
	m.recogniseCodes(memory)
	fit = Fit{Model: m, Memory: memory, Layout: m.layout(ctx, memory, (*Variable).IsStored)}
	for _, q := range fit.Quantities {
		draws := drawsOf(q.Name)
		if draws == nil || q.Role == Parameter && slices.ContainsFunc(draws, math.IsNaN) {
			fail(fault.At("/quantities", "there are no valid draws of %s, which the model has", fault.Quote(q.Name)))
		}
		if q.Role == Parameter && !fit.keepsConstraints(q, draws) {
			fail(fault.At("/quantities", "the draws of %s are out of its range or order; the fit has been altered", fault.Quote(q.Name)))
		}
		fit.Draws = append(fit.Draws, draws)
	}
	return fit, nil
}

// recogniseCodes finds, in a fit that was stored without its styles, the columns whose labels show them to be codes.
func (m *Model) recogniseCodes(memory Memory) {
	for _, g := range m.groups {
		if !table.AreCodes(memory.Labels[g.owner().Name]) {
			continue
		}
		for _, index := range g.indexes {
			if _, isStored := memory.Styles[index[0].name]; !isStored && len(index) == 1 && index[0].kind == kindColumn {
				memory.Styles[index[0].name] = table.Style{Codes: true}
			}
		}
	}
}

// statisticsUsed are those that each function keeps of the fitted data.
var statisticsUsed = map[string][]string{"mean": {"mean"}, "sd": {"sd"}, "center": {"mean"}, "standardize": {"mean", "sd"}}

func (m *Model) requireStatistics(statistics map[string]float64) {
	for _, v := range m.Variables {
		for e := range walk(v.expressions()...) {
			if e.kind != kindCall {
				continue
			}
			for _, name := range statisticsUsed[e.function.name] {
				key := statisticKey(name, e.args[0])
				if value, known := statistics[key]; !known || name == "sd" && (value < 0 || value == 0 && e.isCall("standardize")) {
					fail(fault.At("/statistics", "there is no valid %s, which the model uses", fault.Quote(key)))
				}
			}
		}
	}
}

// keepsConstraints checks the next quantity's draws for what no later check of an argument would catch.
func (f Fit) keepsConstraints(q Quantity, draws []float64) bool {
	if joint := q.law.form.Family.Joint; joint != nil {
		return slices.Min(draws) >= joint.Lower && slices.Max(draws) <= joint.Upper
	}
	if q.isOrdered && q.Element > 0 {
		for i, before := range f.Draws[len(f.Draws)-1] {
			if draws[i] < before {
				return false
			}
		}
	}
	return true
}

// IsStored reports whether predicting needs a variable's draws. Any other is computed afresh in each new row.
func (v *Variable) IsStored() bool {
	return v.Role == Parameter || v.Role == Simulated || v.group != nil
}
