package bayes

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bayesd/internal/bayes/model"
	"bayesd/internal/table"
)

// With no seed given, one is made from the question. Equal questions then get equal answers, while the draws of different ones
// are independent, and can be added or compared. What is only asked to be shown, such as plots or draws, does not count.

func seedOfFit(m *model.Model, data *table.Table) uint64 {
	hash := xxhash.New()
	fmt.Fprint(hash, strings.ToLower(m.Understood().String())) // a column may be spelt in another case
	data.Fingerprint(hash, m.Columns)
	return hash.Sum64()
}

// seedOfForecast is the same within a fit as later, from its portable form.
func seedOfForecast(fit model.Fit, rows *table.Table) uint64 {
	hash := xxhash.New()
	for q, quantity := range fit.Quantities {
		if quantity.Role == model.Parameter {
			fmt.Fprint(hash, fit.Draws[q][0])
		}
	}
	rows.Fingerprint(hash, fit.Columns)
	return hash.Sum64()
}
