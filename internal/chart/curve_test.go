package chart

import (
	"slices"
	"testing"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/summary"
)

func TestTheSpreadAmongGroupsDoesNotFlattenTheData(t *testing.T) {
	for upper, wantTop := range map[float64]float64{12: 12, 900: 25} {
		band := slices.Repeat([]summary.Summary{{Interval: summary.Interval{Level: 0.95, Upper: upper}}}, 2)
		f := Curve(&curve.Curve{
			Sweep:  curve.Sweep{Outcome: &graph.Variable{Name: "n"}, Grid: []float64{0, 1}, End: 1},
			Dots:   []curve.Dot{{X: 0, Y: 0}, {X: 1, Y: 10}},
			Bands:  curve.Bands{Fitted: band, Predicted: band, Line: []float64{4, 6}},
			Pooled: []string{"g"},
		})
		saysSo := slices.Contains(f.Caption, "The bands go on beyond the plot.")
		if top := f.panels[0].Y.Max; top != wantTop || saysSo != (top < upper) {
			t.Errorf("a band up to %v is drawn up to %v, over %q", upper, top, f.Caption)
		}
	}
}
