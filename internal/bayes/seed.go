package bayes

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/table"
)

// With no seed given, one is made from the question. Equal questions then get equal answers, while the draws of different ones
// are independent, and can be added or compared. What is only asked to be shown, such as plots or draws, does not count.

func seedOfFit(m *graph.Model, data *table.Table) uint64 {
	hash := xxhash.New()
	fmt.Fprint(hash, strings.ToLower(m.Understood().String())) // a column may be spelt in another case
	data.Fingerprint(hash, m.Columns)
	return hash.Sum64()
}

// seedOfForecast is the same within a fit as later, from its portable form.
func (s Settings) seedOfForecast(layout *design.Layout, draws design.Draws, rows *table.Table) uint64 {
	if !s.IsUnseeded {
		return s.Seed
	}
	hash := xxhash.New()
	for q, quantity := range layout.Quantities {
		if quantity.Variable.Role == graph.Parameter {
			fmt.Fprint(hash, draws[q][0])
		}
	}
	rows.Fingerprint(hash, layout.Model.Columns)
	return hash.Sum64()
}
