package curve_test

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/curve"
	"bayesd/internal/table"
)

func fitOf(t *testing.T, model string, newData *table.Table, columns ...*table.Column) *bayes.Result {
	t.Helper()
	request := bayes.Request{Model: model, Data: table.New(columns...), Asking: bayes.Asking{NewData: newData}, Settings: bayes.DefaultSettings()}
	result, err := bayes.Fit(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func requireNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// pinned makes b known, and so the curve.
const pinned = "; b ~ Normal(1, 0.0001)"

func TestACurveIsOfTheMeanOverEveryComponent(t *testing.T) {
	y, x, w := numbers("y", 0, 1, 0, 1), numbers("x", 0.5, 1, 1.5, 2), numbers("w", 1, 2, 3, 4)
	site := table.FromLabels("site", []string{"a", "b", "c", "d"})
	for model, mean := range map[string]func(float64) float64{
		"y_i ~ Normal(b * x + 10 * z_i, 1); z_i ~ Bernoulli(0.3)":                               func(x float64) float64 { return x + 3 },
		"y_i ~ Normal(b * x * z_i, 1); z_i ~ Bernoulli(0.2 + 0.4 * u_i); u_i ~ Bernoulli(0.25)": func(x float64) float64 { return 0.3 * x },
		"y ~ Bernoulli(0.6 * z[site]); z[site] ~ Bernoulli(inv_logit(b * x))":                   func(x float64) float64 { return 0.6 / (1 + math.Exp(-x)) },
		"y_i ~ Normal(m_i, 1); m_i = b * x * z_i; z_i ~ Bernoulli(0.3)":                         func(x float64) float64 { return 0.3 * x },
		"y ~ Normal(b * x + m[site], 1); m[site] = 10 * z[site]; z[site] ~ Bernoulli(0.3)":      func(x float64) float64 { return x + 3 },
		"y ~ Mixture(c(0.25, 0.75), Normal(8, 1), Normal(b * x, 1))":                            func(x float64) float64 { return 2 + 0.75*x },
		"y ~ Weighted(ZeroInflated(0.25, Poisson(exp(b * x))), w)":                              func(x float64) float64 { return 0.75 * math.Exp(x) },
		"y ~ Hurdle(0.25, Poisson(b * x))":                                                      func(x float64) float64 { return 0.75 * x / (1 - math.Exp(-x)) },
	} {
		t.Run(model, func(t *testing.T) {
			c := along(t, curvesOf(t, model+pinned, y, x, w, site), "x")
			requireFitted(t, c, mean)
			for i, s := range c.Predicted {
				requireNear(t, "the band's width", c.Fitted[i].Interval.Upper-c.Fitted[i].Interval.Lower, 0, 0.01)
				requireNear(t, "the mean of new values", s.Mean, mean(c.Grid[i]), 4*s.SD/math.Sqrt(curve.MaxDraws))
			}
		})
	}
}

func TestTheLabelOfAnUnknownIsNotSaidToBeHeld(t *testing.T) {
	const model = "y ~ Bernoulli(0.6 * z[site]); z[site] ~ Bernoulli(inv_logit(b * x))" + pinned
	curves := curvesOf(t, model, numbers("y", 0, 1), numbers("x", 1, 2), numbers("site", 1, 2))
	if c := along(t, curves, "x"); c.Held != nil || !slices.Equal(c.Averaged, []string{"z"}) || !slices.Equal(curves.Slopes, []string{"x"}) {
		t.Errorf("it holds %v, averages over %q, and runs along %q", c.Held, c.Averaged, curves.Slopes)
	}
}

// The data leave the change equally likely at each of 1 to 10.
func TestAChangePointIsABlurredStep(t *testing.T) {
	const model = "y ~ Normal(ifelse(x < change, 0, b), 1); change ~ DiscreteUniform(1, 10)" + pinned
	c := along(t, curvesOf(t, model, numbers("y", 0, 1), numbers("x", 0, 10)), "x")
	for i, x := range c.Grid {
		requireNear(t, "the line", c.Line[i], math.Floor(x)/10, 0.05)
	}
}

// Given f = 2 at 0 and nothing near, a GP's mean is 2 exp(−x²/2).
func TestASmoothFunctionRunsBetweenItsPoints(t *testing.T) {
	curves := curvesOf(t, "y ~ Normal(f[x], 0.01); f[x] ~ GP(b, 1)"+pinned, numbers("y", 2, 0), numbers("x", 0, 8))
	c := along(t, curves, "x")
	if !slices.Equal(curves.Slopes, []string{"x"}) || len(c.Grid) < 100 {
		t.Errorf("predictors %q, and %d points", curves.Slopes, len(c.Grid))
	}
	for i, x := range c.Grid {
		requireNear(t, "the mean", c.Fitted[i].Mean, 2*math.Exp(-x*x/2), 0.2)
	}
}

// The median dose is 20, which is not that of the subject with the most times.
func TestASolutionIsThatOfOneSubjectWithItsOwnDose(t *testing.T) {
	curves := curvesOf(t, "y ~ Normal(C, 1); d(C)/d(t) = -b * C; C[id, 0] = dose"+pinned,
		numbers("y", 4, 1, 7, 3, 11, 4, 1), numbers("t", 1, 2, 1, 5, 1, 2, 3),
		numbers("id", 1, 1, 2, 2, 3, 3, 3), numbers("dose", 10, 10, 20, 20, 30, 30, 30))
	c := along(t, curves, "t")
	requireFitted(t, c, func(time float64) float64 { return 30 * math.Exp(-time) })
	if !slices.Equal(curves.Slopes, []string{"t"}) || !slices.Equal(c.Dots, []curve.Dot{{X: 1, Y: 11}, {X: 2, Y: 4}, {X: 3, Y: 1}}) {
		t.Errorf("predictors %q, and dots %v", curves.Slopes, c.Dots)
	}
}
