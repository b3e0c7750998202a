package bayes

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/table"
)

func curvesOf(t *testing.T, model string, columns ...*table.Column) *Curves {
	t.Helper()
	data := table.New(columns...)
	result, err := Fit(t.Context(), Request{Model: model, Data: data, Settings: DefaultSettings()})
	if err != nil {
		t.Fatal(err)
	}
	curves, err := result.Curves(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return curves
}

func along(t *testing.T, curves *Curves, predictor string) *Curve {
	t.Helper()
	curve, err := curves.Along(t.Context(), predictor)
	if err != nil {
		t.Fatal(err)
	}
	return curve
}

func numbers(name string, values ...float64) *table.Column { return table.FromNumbers(name, values) }

// The prior pins b at 1, so the mean is a known logistic curve, times the median number of trials.
func TestACurveIsOnTheOutcomesScale(t *testing.T) {
	curve := along(t, curvesOf(t, "y ~ Binomial(n, p); logit(p) = b * x; b ~ Normal(1, 0.0001)",
		numbers("y", 0, 3, 9), numbers("x", -2.5, 0, 3), numbers("n", 4, 6, 11)), "x")
	if !slices.Equal(curve.Held, []string{"n = 6"}) || curve.Grid[0] != -2.5 || slices.Max(curve.Grid) != 3 {
		t.Errorf("held %q, over %v", curve.Held, curve.Grid)
	}
	for i, x := range curve.Grid {
		if want := 6 / (1 + math.Exp(-x)); math.Abs(curve.Fitted[i].Median-want) > 0.001 || math.Abs(curve.Predicted[i].Mean-want) > 0.1 {
			t.Errorf("at %v: mean %v and predicted %v, want %v", x, curve.Fitted[i].Median, curve.Predicted[i].Mean, want)
		}
	}
}

func TestACurveWithNoMeanShowsTheMedian(t *testing.T) {
	for law, median := range map[string]func(x float64) float64{
		"Cauchy(b * x, 1)":                         func(x float64) float64 { return x },
		"Truncated(Exponential(b * x), lower = 1)": func(x float64) float64 { return 1 + math.Ln2/x },
	} {
		curve := along(t, curvesOf(t, "b ~ Normal(1, 0.0001); y ~ "+law, numbers("y", 2, 3, 4), numbers("x", 0.5, 1, 3)), "x")
		for i, x := range curve.Grid {
			if curve.Centre != "median" || math.Abs(curve.Fitted[i].Median-median(x)) > 0.001 {
				t.Fatalf("%s at %v: the %s is %v, want %v", law, x, curve.Centre, curve.Fitted[i].Median, median(x))
			}
		}
	}
}

func TestACurveIsOfTheOutcomeThatItsPredictorActsOn(t *testing.T) {
	curves := curvesOf(t, "y ~ Normal(a[g] + b * x, se); z ~ Normal(b * w, 1); a[g] ~ Normal(0, 1); b ~ Normal(0, 1)",
		numbers("y", 1, 2, 3), numbers("g", 1, 2, 2), numbers("x", 0.5, 1, 3), numbers("se", 1, 2, 3), numbers("z", 4, 5), numbers("w", 1.5, 2))
	if !slices.Equal(curves.Slopes, []string{"x", "w"}) {
		t.Errorf("slopes %q", curves.Slopes)
	}
	if curve := along(t, curves, "w"); curve.Outcome.Name != "z" || curve.Held != nil || !slices.Equal(curve.Values, []float64{4, 5}) {
		t.Errorf("%s is %v, holding %q", curve.Outcome.Name, curve.Values, curve.Held)
	}
}
