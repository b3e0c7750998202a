package assess_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/assess"
	"bayesd/internal/table"
)

// BenchmarkLOO is a logistic regression of 2,000 rows and 4,000 draws. The time is in proportion to both.
func BenchmarkLOO(b *testing.B) {
	const rows = 2000
	rng := rand.New(rand.NewPCG(1, 1))
	x, z, y := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	for i := range y {
		x[i], z[i] = rng.NormFloat64(), rng.NormFloat64()
		if x[i]+rng.NormFloat64() > 0 {
			y[i] = 1
		}
	}
	request := bayes.Request{
		Model:    "y ~ Bernoulli(p); logit(p) = a + b * x + d * z; a ~ Normal(0, 2); b ~ Normal(0, 1); d ~ Normal(0, 1)",
		Data:     table.New(table.FromNumbers("x", x), table.FromNumbers("z", z), table.FromNumbers("y", y)),
		Settings: bayes.DefaultSettings(),
	}
	result, err := bayes.Fit(b.Context(), request)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		fit, err := assess.Begin(b.Context(), result.Design, result.Draws, 1)
		if err == nil {
			_, _, err = assess.CrossValidate(b.Context(), fit, fit.Outcomes)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func TestLOOIsRefusedWhereOneRowHoldsBackABound(t *testing.T) {
	loo := func(prior string, y ...float64) (*bayes.Result, error) {
		data := table.New(table.FromNumbers("y", y))
		return bayes.Fit(t.Context(), bayes.Request{
			Model: "y ~ Uniform(0, top); top ~ " + prior, Data: data, Settings: bayes.DefaultSettings(), LOO: true,
		})
	}
	if _, err := loo("Uniform(0, 100)", 1, 2, 9, 0.5, 1.2); err == nil || !strings.Contains(err.Error(), "row 3") {
		t.Error(err)
	}
	// With a tie, or a prior that keeps the bound away, each row's predictive density is ∫ top⁻⁵ / ∫ top⁻⁴.
	for prior, least := range map[string]float64{"Uniform(0, 100)": 9, "Uniform(20, 100)": 20} {
		r, err := loo(prior, 1, 9, 9, 0.5, 1.2)
		if err != nil {
			t.Fatal(err)
		}
		want := 5 * math.Log(0.75*(math.Pow(least, -4)-1e-8)/(math.Pow(least, -3)-1e-6))
		if !(math.Abs(r.LOO.ELPD-want) < 0.3) {
			t.Errorf("%s: elpd %v, want %v", prior, r.LOO.ELPD, want)
		}
	}
}
