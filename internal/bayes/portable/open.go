package portable

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Opened is a stored fit that is ready to predict from.
type Opened struct {
	Layout *design.Layout
	Draws  design.Draws
	Carry  design.Carry
}

// Open checks a stored fit, and resolves any questions against its model. Pointers in its refusals are relative to the fit.
// Memory is spent only on draws that are really there, whatever sizes the fit claims.
func (f *Fit) Open(ctx context.Context, questions *resolve.Questions) (*Opened, error) {
	if f.Format < 1 || f.Format > Format {
		return nil, fault.At("/format", "this release reads formats up to %d, not %d; if a newer release wrote it, upgrade this one",
			Format, f.Format)
	}
	byName, err := decode(ctx, "/quantities", f.Quantities, f.Draws)
	if err != nil {
		return nil, err
	}
	carry, err := decode(ctx, "/carried", f.Carried, f.Draws, 1)
	if err != nil {
		return nil, err
	}
	hasAllDraws := func(draws []float64) bool { return len(draws) == f.Draws }
	if f.Draws < 1 || len(byName) == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(carry)), hasAllDraws) {
		return nil, fault.At("/quantities", "the fit has no draws")
	}
	layout, err := f.layout(ctx, questions)
	if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
		refusal.Kind = fault.Invalid
	}
	if err != nil {
		return nil, err
	}
	draws, err := inOrder(layout, byName)
	if len(layout.Quantities) == 0 {
		draws = layout.NewDraws(f.Draws)
	}
	return &Opened{layout, draws, carry}, err
}

// decode takes quantities that each have one of those numbers of draws.
func decode(ctx context.Context, pointer string, quantities []Quantity, counts ...int) (map[string][]float64, error) {
	byName := map[string][]float64{}
	for _, q := range quantities {
		if err := budget.Spend(ctx, 2*len(q.Draws), "its draws"); err != nil {
			return nil, err
		}
		raw, err := base64.StdEncoding.DecodeString(q.Draws)
		if err != nil || len(raw)%8 != 0 || !slices.Contains(counts, len(raw)/8) || byName[q.Name] != nil {
			return nil, fault.At(pointer, "%s must appear once, with %d draws of 8 bytes each in base64; "+
				"the fit has been cut short or altered", fault.Quote(q.Name), counts[0])
		}
		values := make([]float64, len(raw)/8)
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
		}
		byName[q.Name] = values
	}
	return byName, nil
}

// inOrder has the draws of exactly the layout's quantities.
func inOrder(layout *design.Layout, byName map[string][]float64) (all design.Draws, err error) {
	for _, q := range layout.Quantities {
		draws, isParameter := byName[q.Name], q.Variable.Role == graph.Parameter
		if draws == nil || isParameter && slices.ContainsFunc(draws, math.IsNaN) {
			return nil, fault.At("/quantities", "there are no valid draws of %s, which the model has", fault.Quote(q.Name))
		}
		if isParameter && !keepsConstraints(q, draws, all) {
			return nil, fault.At("/quantities", "the draws of %s are out of its range or order; the fit has been altered", fault.Quote(q.Name))
		}
		all = append(all, draws)
	}
	if len(all) != len(byName) {
		return nil, fault.At("/quantities", "the fit has draws of %d quantities, but its model has %d", len(byName), len(all))
	}
	return all, nil
}

// keepsConstraints checks a parameter's draws for what no later check of an argument would catch.
func keepsConstraints(q design.Quantity, draws []float64, earlier design.Draws) bool {
	if joint := q.Variable.Law.Family().Joint; joint != nil {
		return slices.Min(draws) >= joint.Lower && slices.Max(draws) <= joint.Upper
	}
	if q.Variable.IsOrdered && q.Element > 0 {
		for i, before := range earlier[len(earlier)-1] {
			if draws[i] < before {
				return false
			}
		}
	}
	return true
}

func (f *Fit) layout(ctx context.Context, questions *resolve.Questions) (*design.Layout, error) {
	schema, learned := resolve.Schema{Columns: f.Columns, IsStored: true, Questions: questions}, design.NewLearned()
	for _, c := range f.Constants {
		schema.Constants = append(schema.Constants, c.Name)
		if c.Number != nil {
			learned.Constants = append(learned.Constants, table.Constant(c.Name, *c.Number))
		} else if c.Label != nil {
			column := table.FromLabels(c.Name, []string{*c.Label})
			column.Bare = true
			learned.Constants = append(learned.Constants, column)
		}
	}
	for _, s := range f.Statistics {
		learned.Statistics[s.Of] = s.Value
	}
	for _, s := range f.Styles {
		learned.Styles[s.Of] = s.Style
	}
	for _, l := range f.Labels {
		learned.Labels[l.Of] = l.Values
	}
	for _, c := range f.Categories {
		learned.Categories[c.Of] = c.Values
	}
	for _, g := range f.Groups {
		learned.Groups[g.Of] = design.Groups{AreRows: g.AreRows, Digests: map[string][]int{}}
		for _, p := range g.Predictors {
			learned.Groups[g.Of].Digests[p.Of] = p.Digests
		}
	}
	f.restoreTimesAndPlaces(learned)
	model, err := resolve.Model(f.Model, schema)
	if err != nil {
		return nil, err
	}
	layout, err := design.Restore(ctx, model, learned)
	if err == nil && f.Styles == nil {
		assumeDecimalPoints(learned.Styles, f.Columns)
	}
	return layout, err
}

// assumeDecimalPoints is for a fit from before there were styles, when no point separated thousands.
func assumeDecimalPoints(styles map[string]table.Style, columns []string) {
	for _, name := range columns {
		style := styles[name]
		style.Decimal = "."
		styles[name] = style
	}
}
