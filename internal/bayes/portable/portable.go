// Package portable is a fit as a caller stores it: enough to predict from, with no more of the data than a forecast goes on from.
//
// What one release has written, every later one must read. So a field's meaning never changes, and nor does the text
// by which a statistic or a quantity is known. A field that may be left out can be added. Anything else takes a new format,
// with a migration from the old.
package portable

import (
	"encoding/base64"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/table"
)

// Format is the version that this release writes, and the newest that it reads.
// Format 2 adds Clocks, Origins, Places and Carried, so a fit of format 1 is one that has none.
const Format = 2

// Fit is the stored form.
type Fit struct {
	Format     int         `json:"format"`
	Model      string      `json:"model"`
	Columns    []string    `json:"columns"`
	Constants  []Constant  `json:"constants"`
	Statistics []Statistic `json:"statistics"`
	Labels     []Labels    `json:"labels"`
	Categories []Labels    `json:"categories,omitzero"`
	Groups     []Groups    `json:"groups,omitzero"`
	Styles     []Style     `json:"styles,omitzero"` // nil only in a fit from before there were any
	Clocks     []Clock     `json:"clocks,omitzero"`
	Origins    []Origin    `json:"origins,omitzero"`
	Places     []Places    `json:"places,omitzero"`
	Converged  bool        `json:"converged"`
	Draws      int         `json:"draws"`
	Quantities []Quantity  `json:"quantities"`
	// Carried is design.Carry. Each has a draw for each of the fit's, or one for all.
	Carried []Quantity `json:"carried,omitzero"`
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

// Labels are those of a variable's elements, or of an outcome's categories.
type Labels struct {
	Of     string   `json:"of"`
	Values []string `json:"values"`
}

// Groups is design.Groups, of one parameter.
type Groups struct {
	Of         string      `json:"of"`
	AreRows    bool        `json:"are_rows,omitzero"`
	Predictors []Predictor `json:"predictors,omitzero"`
}

// Predictor has a digest of its value in each group.
type Predictor struct {
	Of      string `json:"of"`
	Digests []int  `json:"digests"`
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
func Of(layout *design.Layout, draws design.Draws, carry design.Carry, converged bool) *Fit {
	model, learned := layout.Model, layout.Learned
	f := &Fit{Format: Format, Model: model.Understood().String(), Columns: model.Columns, Converged: converged, Draws: draws.Count()}
	for _, name := range model.Constants {
		f.Constants = append(f.Constants, constantOf(name, learned.Constants))
	}
	for _, of := range slices.Sorted(maps.Keys(learned.Statistics)) {
		f.Statistics = append(f.Statistics, Statistic{of, learned.Statistics[of]})
	}
	for _, of := range slices.Sorted(maps.Keys(learned.Categories)) {
		f.Categories = append(f.Categories, Labels{of, learned.Categories[of]})
	}
	for _, of := range slices.Sorted(maps.Keys(learned.Groups)) {
		f.Groups = append(f.Groups, groupsOf(of, learned.Groups[of]))
	}
	f.Styles = []Style{}
	for _, of := range slices.Sorted(maps.Keys(learned.Styles)) {
		f.Styles = append(f.Styles, Style{of, learned.Styles[of]})
	}
	for _, v := range model.With(graph.Parameter, graph.Derived, graph.Simulated, graph.Unknown) {
		if labels := layout.Labels(v); labels != nil {
			f.Labels = append(f.Labels, Labels{v.Name, labels})
		}
	}
	f.keepTimesAndPlaces(learned)
	for q, quantity := range layout.Quantities {
		if quantity.Variable.IsStored() {
			f.Quantities = append(f.Quantities, encode(quantity.Name, draws[q]))
		}
	}
	carry = maps.Clone(carry)
	for _, v := range model.With(graph.Unknown) {
		for _, label := range layout.Labels(v) {
			if v.IsPerRow() { // no new row has the number of a fitted one
				delete(carry, design.ElementName(v, label))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(carry)) {
		f.Carried = append(f.Carried, encode(name, carry[name]))
	}
	return f
}

func encode(name string, draws []float64) Quantity {
	raw := make([]byte, 8*len(draws))
	for i, x := range draws {
		binary.LittleEndian.PutUint64(raw[8*i:], math.Float64bits(x))
	}
	return Quantity{name, base64.StdEncoding.EncodeToString(raw)}
}

func groupsOf(name string, groups design.Groups) Groups {
	stored := Groups{Of: name, AreRows: groups.AreRows}
	for _, of := range slices.Sorted(maps.Keys(groups.Digests)) {
		stored.Predictors = append(stored.Predictors, Predictor{of, groups.Digests[of]})
	}
	return stored
}

func constantOf(name string, columns []*table.Column) Constant {
	c := Constant{Name: name}
	i := slices.IndexFunc(columns, func(column *table.Column) bool { return column.Name == name })
	if i < 0 {
		return c
	}
	if numbers, err := columns[i].Numbers(); err == nil && !math.IsNaN(numbers[0]) && !columns[i].IsText() {
		c.Number = &numbers[0]
	} else if labels, err := columns[i].Labels(); err == nil && len(labels.Levels) == 1 {
		c.Label = &labels.Levels[0]
	}
	return c
}
