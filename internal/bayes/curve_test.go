package bayes

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/table"
)

// The prior pins b at 1, so the mean is a known logistic curve, times the median number of trials.
func TestACurveIsOnTheOutcomesScale(t *testing.T) {
	data := table.New(table.FromNumbers("y", []float64{0, 3, 9}), table.FromNumbers("x", []float64{-2.5, 0, 3}), table.FromNumbers("n", []float64{4, 6, 11}))
	result, err := Fit(t.Context(), Request{Model: "y ~ Binomial(n, p); logit(p) = b * x; b ~ Normal(1, 0.0001)", Data: data, Settings: DefaultSettings()})
	if err != nil {
		t.Fatal(err)
	}
	curve, err := result.Along(t.Context(), data, "x")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(curve.Held, []string{"n = 6"}) || curve.Grid[0] != -2.5 || slices.Max(curve.Grid) != 3 {
		t.Errorf("held %q, over %v", curve.Held, curve.Grid)
	}
	for i, x := range curve.Grid {
		if want := 6 / (1 + math.Exp(-x)); math.Abs(curve.Mean[i].Median-want) > 0.001 || math.Abs(curve.Predicted[i].Mean-want) > 0.1 {
			t.Errorf("at %v: mean %v and predicted %v, want %v", x, curve.Mean[i].Median, curve.Predicted[i].Mean, want)
		}
	}
}
