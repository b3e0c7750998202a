package summary

import (
	"slices"
	"strings"
)

// Thresholds are the values to set quantities against: one list for all, or a list for each by name.
type Thresholds struct {
	All    []float64         `form:"array"`
	ByName []NamedThresholds `form:"object"`
}

// NamedThresholds are those of one quantity, or of all the elements of one variable.
type NamedThresholds struct {
	Name   string    `member:"name"`
	Values []float64 `member:"value"`
}

// Covers reports whether they are for a quantity: those of a are for a[north] too.
func (n NamedThresholds) Covers(quantity string) bool {
	rest, matches := strings.CutPrefix(quantity, n.Name)
	return matches && (rest == "" || rest[0] == '[')
}

func (t Thresholds) of(quantity string) []float64 {
	values := slices.Clip(t.All)
	for _, named := range t.ByName {
		if named.Covers(quantity) {
			values = append(values, named.Values...)
		}
	}
	return values
}

// most is at least as many as any quantity has.
func (t Thresholds) most() int {
	count := len(t.All)
	for _, named := range t.ByName {
		count += len(named.Values)
	}
	return count
}
