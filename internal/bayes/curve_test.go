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

// In these tests a prior pins the parameters, so that the curve is known.
func requireFitted(t *testing.T, curve *Curve, want func(x float64) float64) {
	t.Helper()
	for i, x := range curve.Grid {
		if got := curve.Fitted[i].Median; math.Abs(got-want(x)) > 0.001*(1+math.Abs(got)) {
			t.Fatalf("at %v the %s of %s is %v, want %v", x, curve.Centre, curve.Outcome.Name, got, want(x))
		}
	}
}

func TestCountsOfUnequalSizesAreDrawnAsRates(t *testing.T) {
	for law, rate := range map[string]func(float64) float64{
		"Binomial(n, inv_logit(b * x))": func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
		"Poisson(exp(log(n) + b * x))":  math.Exp,
	} {
		curve := along(t, curvesOf(t, "b ~ Normal(1, 0.0001); y ~ "+law, numbers("y", 0, 3, 9), numbers("x", -2.5, 0, 3), numbers("n", 4, 6, 12)), "x")
		if curve.Per != "n" || curve.Held[0].Text != "6" || !slices.Equal(curve.Data.Values, []float64{0, 0.5, 0.75}) || curve.Grid[0] != -2.5 || slices.Max(curve.Grid) != 3 {
			t.Errorf("%s: %v per %q, over %v", law, curve.Data.Values, curve.Per, curve.Grid)
		}
		requireFitted(t, curve, rate)
		for i, x := range curve.Grid {
			if s := curve.Predicted[i]; math.Abs(s.Mean-rate(x)) > 4*s.SD/math.Sqrt(curveDraws) {
				t.Errorf("%s at %v: new values have the mean %v, want %v", law, x, s.Mean, rate(x))
			}
		}
	}
}

func TestWholeNumbersAreStepsOnlyWhereNothingLiesBetween(t *testing.T) {
	y, x := numbers("y", 0, 1, 4, 400), numbers("x", 0, 1, 2, 20)
	smooth := along(t, curvesOf(t, "y ~ Normal(b * x^2, 1); b ~ Normal(1, 0.0001)", y, x), "x")
	requireFitted(t, smooth, func(x float64) float64 { return x * x })
	stepped := along(t, curvesOf(t, "y ~ Normal(a[x], 1); a[x] ~ Normal(0, 99)", y, x), "x")
	if len(smooth.Grid) != curvePoints || !slices.Equal(stepped.Grid, []float64{0, 1, 2, 20}) {
		t.Errorf("grids %v and %v", smooth.Grid, stepped.Grid)
	}
}

// With y held at 5 as well as x at 1, z would be 0.9 × (5 − 3) higher.
func TestAMemberOfAMultiNormalIsDrawnByItself(t *testing.T) {
	curves := curvesOf(t, "c(y, z) ~ MultiNormal(c(3 * b * x, b * x + b * w), 0.9, 1); b ~ Normal(1, 0.0001)",
		numbers("y", 1, 5, 9), numbers("z", 1, 3, 6), numbers("x", 0.5, 1, 3), numbers("w", 0.5, 2, 3))
	requireFitted(t, along(t, curves, "x"), func(x float64) float64 { return 3 * x })
	requireFitted(t, along(t, curves, "w"), func(w float64) float64 { return 1 + w })
}

func TestACurveWithNoMeanShowsTheMedian(t *testing.T) {
	for law, median := range map[string]func(x float64) float64{
		"Cauchy(b * x, 1)":                         func(x float64) float64 { return x },
		"Truncated(Exponential(b * x), lower = 1)": func(x float64) float64 { return 1 + math.Ln2/x },
	} {
		curve := along(t, curvesOf(t, "b ~ Normal(1, 0.0001); y ~ "+law, numbers("y", 2, 3, 4), numbers("x", 0.5, 1, 3)), "x")
		if requireFitted(t, curve, median); curve.Centre != "median" {
			t.Errorf("%s shows its %s", law, curve.Centre)
		}
	}
}

func TestACurveIsOfTheOutcomeThatItsPredictorActsOn(t *testing.T) {
	curves := curvesOf(t, "y ~ Normal(a[g] + b * x, se); z ~ Normal(b * w, 1); a[g] ~ Normal(0, 1); b ~ Normal(0, 1)",
		numbers("y", 1, 2, 3), numbers("g", 1, 2, 2), numbers("x", 0.5, 1, 3), numbers("se", 1, 2, 3), numbers("z", 4, 5), numbers("w", 1.5, 2))
	if !slices.Equal(curves.Slopes, []string{"x", "w"}) {
		t.Errorf("slopes %q", curves.Slopes)
	}
	if curve := along(t, curves, "w"); curve.Outcome.Name != "z" || curve.Held != nil || !slices.Equal(curve.Data.Values, []float64{4, 5}) {
		t.Errorf("%s is %v, holding %v", curve.Outcome.Name, curve.Data.Values, curve.Held)
	}
}
