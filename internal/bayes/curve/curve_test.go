package curve_test

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/table"
)

func curvesOf(t *testing.T, model string, columns ...*table.Column) *curve.Tracer {
	t.Helper()
	data := table.New(columns...)
	result, err := bayes.Fit(t.Context(), bayes.Request{Model: model, Data: data, Settings: bayes.DefaultSettings()})
	if err != nil {
		t.Fatal(err)
	}
	curves, err := result.Curves(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return curves
}

func along(t *testing.T, curves *curve.Tracer, predictor string) *curve.Curve {
	t.Helper()
	c, err := curves.Along(t.Context(), predictor, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func numbers(name string, values ...float64) *table.Column { return table.FromNumbers(name, values) }

// In these tests a prior pins the parameters, so that the curve is known.
func requireFitted(t *testing.T, c *curve.Curve, want func(x float64) float64) {
	t.Helper()
	for i, x := range c.Grid {
		if got := c.Fitted[i].Median; !(math.Abs(got-want(x)) <= 0.001*(1+math.Abs(got))) {
			t.Fatalf("at %v the %s of %s is %v, want %v", x, c.Centre, c.Outcome.Name, got, want(x))
		}
	}
}

func TestCountsOfUnequalSizesAreDrawnAsRates(t *testing.T) {
	for law, rate := range map[string]func(float64) float64{
		"Binomial(n, inv_logit(b * x))": func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
		"Poisson(exp(log(n) + b * x))":  math.Exp,
	} {
		text := "b ~ Normal(1, 0.0001); y ~ " + law
		c := along(t, curvesOf(t, text, numbers("y", 0, 3, 9), numbers("x", -2.5, 0, 3), numbers("n", 4, 6, 12)), "x")
		if c.Per != "n" || c.Held[0].Text != "6" || !slices.Equal(c.Data.Values, []float64{0, 0.5, 0.75}) || c.Grid[0] != -2.5 ||
			slices.Max(c.Grid) != 3 {
			t.Errorf("%s: %v per %q, over %v", law, c.Data.Values, c.Per, c.Grid)
		}
		requireFitted(t, c, rate)
		for i, x := range c.Grid {
			if s := c.Predicted[i]; !(math.Abs(s.Mean-rate(x)) <= 4*s.SD/math.Sqrt(curve.MaxDraws)) {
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
	if len(smooth.Grid) != 60 || !slices.Equal(stepped.Grid, []float64{0, 1, 2, 20}) {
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
		c := along(t, curvesOf(t, "b ~ Normal(1, 0.0001); y ~ "+law, numbers("y", 2, 3, 4), numbers("x", 0.5, 1, 3)), "x")
		if requireFitted(t, c, median); c.Centre != "median" {
			t.Errorf("%s shows its %s", law, c.Centre)
		}
	}
}

func TestACurveIsOfTheOutcomeThatItsPredictorActsOn(t *testing.T) {
	curves := curvesOf(t, "y ~ Normal(a[g] + b * x, se); z ~ Normal(b * w, 1); a[g] ~ Normal(0, 1); b ~ Normal(0, 1)",
		numbers("y", 1, 2, 3), numbers("g", 1, 2, 2), numbers("x", 0.5, 1, 3), numbers("se", 1, 2, 3), numbers("z", 4, 5),
		numbers("w", 1.5, 2))
	if !slices.Equal(curves.Slopes, []string{"x", "w"}) {
		t.Errorf("slopes %q", curves.Slopes)
	}
	if c := along(t, curves, "w"); c.Outcome.Name != "z" || c.Held != nil || !slices.Equal(c.Data.Values, []float64{4, 5}) {
		t.Errorf("%s is %v, holding %v", c.Outcome.Name, c.Data.Values, c.Held)
	}
}
