package design

import (
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"bayesd/internal/bayes/graph"
)

// Groups is what predicting must know of a variable's groups, beyond their labels.
type Groups struct {
	// AreRows means that each had one row, so that the parameter is that row's true value, of which outcomes are measurements.
	AreRows bool
	// Digests has one for each element, for each predictor in the variable's prior or formula, by its text. A fitted effect holds only for
	// the values that those had.
	Digests map[string][]int
}

func (d *Design) learnGroups() {
	for _, v := range d.Model.With(graph.Parameter, graph.Derived, graph.Unknown) {
		index := v.DefiningIndex()
		if !v.IsGrouped() || index == nil || v.IsPerRow() || v.IsChain() || v.IsSmooth() {
			continue
		}
		elements := d.codes[v.Axis][graph.IndexKey(index)]
		groups := Groups{AreRows: v.Law != nil && len(elements) == d.Size(v) && len(d.Model.Outcomes) > 1}
		for _, e := range GroupPredictors(v) {
			if (&measurer{design: d}).of(e).rows != len(elements) {
				continue // and is refused where it is used
			}
			digests := make([]int, d.Size(v))
			for row, element := range elements {
				if element >= 0 && digests[element] == 0 {
					digests[element] = d.Data.Digest(e, row)
				}
			}
			if groups.Digests == nil {
				groups.Digests = map[string][]int{}
			}
			groups.Digests[e.Text()] = digests
		}
		if groups.AreRows || groups.Digests != nil {
			d.Learned.Groups[v.Name] = groups
		}
	}
}

// WithFixedGroups is the layout under which a fitted parameter holds for its group whatever a row's predictors are.
func (l *Layout) WithFixedGroups() *Layout {
	fixed := *l
	fixed.Learned.Groups = nil
	return &fixed
}

// GroupPredictors are those in the prior or the formula of a variable with groups, other than its own index.
func GroupPredictors(v *graph.Variable) []*graph.Expr {
	return slices.DeleteFunc(graph.Predictors(v.Expressions()...), func(e *graph.Expr) bool {
		return e.HasLag || slices.ContainsFunc(v.DefiningIndex(), func(own *graph.Expr) bool { return own.Text() == e.Text() })
	})
}

// Digest is equal for rows in which e has the same label, or the same number to seven digits.
func (d *Data) Digest(e *graph.Expr, row int) int {
	var text string
	if !d.IsNumeric(e) {
		text = LabelAt(d.labels(e), row)
	} else if x := d.Values(e).At(row); x != 0 { // which may have either sign
		text = strconv.FormatFloat(x, 'e', 6, 64)
	}
	return int(xxhash.Sum64String(text) >> 33) // 31 bits fit any language's int
}
