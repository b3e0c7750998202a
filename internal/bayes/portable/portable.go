// Package portable is a fit as a caller stores it: enough to predict from, with none of the data's rows.
//
// What one release has written, every later one must read. So a field's meaning never changes, and nor does the text
// by which a statistic or a quantity is known. A field that may be left out can be added; anything else takes a new format, with a migration from the old.
package portable

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Format is the version that this release writes, and the newest that it reads.
const Format = 1

// Fit is the stored form.
type Fit struct {
	Format     int         `json:"format"`
	Model      string      `json:"model"`
	Columns    []string    `json:"columns"`
	Constants  []Constant  `json:"constants"`
	Statistics []Statistic `json:"statistics"`
	Labels     []Labels    `json:"labels"`
	Styles     []Style     `json:"styles,omitzero"`
	Converged  bool        `json:"converged"`
	Draws      int         `json:"draws"`
	Quantities []Quantity  `json:"quantities"`
}

// Constant is a column that was a bare value. An outcome's has neither number nor label.
type Constant struct {
	Name   string   `json:"name"`
	Number *float64 `json:"number,omitzero"`
	Label  *string  `json:"label,omitzero"`
}

// Statistic is a mean or an sd of the fitted data, known by its text: mean(x).
type Statistic struct {
	Of    string  `json:"of"`
	Value float64 `json:"value"`
}

// Labels are those of a variable's elements.
type Labels struct {
	Of     string   `json:"of"`
	Values []string `json:"values"`
}

// Style is how a column was written, for one whose new rows could be read in another way.
type Style struct {
	Of string `json:"of"`
	table.Style
}

// Quantity has its draws as little-endian float64, in base64.
type Quantity struct {
	Name  string `json:"name"`
	Draws string `json:"draws"`
}

// Of is the stored form of a fit. It leaves out imputed values, which belong to rows of the data.
func Of(fit model.Fit, converged bool) *Fit {
	schema := fit.Schema()
	f := &Fit{Format: Format, Model: fit.Understood().String(), Columns: schema.Columns, Converged: converged, Draws: fit.Draws.Count()}
	for _, name := range schema.Constants {
		c := Constant{Name: name}
		if i := slices.IndexFunc(fit.Memory.Constants, func(c *table.Column) bool { return c.Name == name }); i >= 0 {
			column := fit.Memory.Constants[i]
			if numbers, err := column.Numbers(); err == nil && !math.IsNaN(numbers[0]) && !column.IsText() {
				c.Number = &numbers[0]
			} else if labels, err := column.Labels(); err == nil && len(labels.Levels) == 1 {
				c.Label = &labels.Levels[0]
			}
		}
		f.Constants = append(f.Constants, c)
	}
	for _, of := range slices.Sorted(maps.Keys(fit.Memory.Statistics)) {
		f.Statistics = append(f.Statistics, Statistic{of, fit.Memory.Statistics[of]})
	}
	for _, of := range slices.Sorted(maps.Keys(fit.Memory.Styles)) {
		f.Styles = append(f.Styles, Style{of, fit.Memory.Styles[of]})
	}
	for _, v := range fit.With(model.Parameter, model.Derived, model.Simulated) {
		if labels := fit.Memory.Labels[v.Name]; labels != nil {
			f.Labels = append(f.Labels, Labels{v.Name, labels})
		}
	}
	raw := make([]byte, 8*f.Draws)
	for q, quantity := range fit.Quantities {
		if !quantity.IsStored() {
			continue
		}
		for i, x := range fit.Draws[q] {
			binary.LittleEndian.PutUint64(raw[8*i:], math.Float64bits(x))
		}
		f.Quantities = append(f.Quantities, Quantity{quantity.Name, base64.StdEncoding.EncodeToString(raw)})
	}
	return f
}

// Open checks a stored fit and makes it ready to predict from. Pointers in its refusals are relative to the fit.
// Memory is spent only on draws that are really there, whatever sizes the fit claims.
func (f *Fit) Open(ctx context.Context) (model.Fit, error) {
	if f.Format != Format {
		return model.Fit{}, fault.At("/format", "this release reads format %d, not %d; if a newer release wrote it, upgrade this one", Format, f.Format)
	}
	if f.Draws < 1 || len(f.Quantities) == 0 {
		return model.Fit{}, fault.At("/quantities", "the fit has no draws")
	}
	draws := map[string][]float64{}
	for _, q := range f.Quantities {
		if err := budget.Spend(ctx, 2*len(q.Draws), "its draws"); err != nil {
			return model.Fit{}, err
		}
		raw, err := base64.StdEncoding.DecodeString(q.Draws)
		if err != nil || len(raw)%8 != 0 || len(raw)/8 != f.Draws || draws[q.Name] != nil {
			return model.Fit{}, fault.At("/quantities", "%s must appear once, with %d draws of 8 bytes each in base64; the fit has been cut short or altered", fault.Quote(q.Name), f.Draws)
		}
		values := make([]float64, f.Draws)
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
		}
		draws[q.Name] = values
	}
	schema, memory := f.memory()
	fit, err := model.Restore(ctx, f.Model, schema, memory, func(name string) []float64 { return draws[name] })
	if refusal, refused := errors.AsType[*fault.Error](err); refused {
		refusal.Kind = fault.Invalid
	}
	if err == nil && len(fit.Quantities) != len(draws) {
		err = fault.At("/quantities", "the fit has draws of %d quantities, but its model has %d", len(draws), len(fit.Quantities))
	}
	return fit, err
}

func (f *Fit) memory() (model.Schema, model.Memory) {
	schema, memory := model.Schema{Columns: f.Columns}, model.Memory{Labels: map[string][]string{}, Statistics: map[string]float64{}, Styles: map[string]table.Style{}}
	for _, c := range f.Constants {
		schema.Constants = append(schema.Constants, c.Name)
		if c.Number != nil {
			memory.Constants = append(memory.Constants, table.Constant(c.Name, *c.Number))
		} else if c.Label != nil {
			column := table.FromLabels(c.Name, []string{*c.Label})
			column.Bare = true
			memory.Constants = append(memory.Constants, column)
		}
	}
	for _, s := range f.Statistics {
		memory.Statistics[s.Of] = s.Value
	}
	for _, s := range f.Styles {
		memory.Styles[s.Of] = s.Style
	}
	for _, l := range f.Labels {
		memory.Labels[l.Of] = l.Values
	}
	return schema, memory
}
