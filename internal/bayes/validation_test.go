package bayes

import (
	"math/rand/v2"
	"testing"

	"bayesd/internal/table"
)

// BenchmarkLOO is a logistic regression of 2,000 rows and 4,000 draws. The time is in proportion to both.
func BenchmarkLOO(b *testing.B) {
	const rows = 2000
	rng := rand.New(rand.NewPCG(1, 1))
	x, z, y := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	for i := range y {
		if x[i], z[i] = rng.NormFloat64(), rng.NormFloat64(); x[i]+rng.NormFloat64() > 0 {
			y[i] = 1
		}
	}
	request := Request{
		Model: "y ~ Bernoulli(p); logit(p) = a + b * x + d * z; a ~ Normal(0, 2); b ~ Normal(0, 1); d ~ Normal(0, 1)",
		Data:  table.New(table.FromNumbers("x", x), table.FromNumbers("z", z), table.FromNumbers("y", y)), Settings: DefaultSettings(),
	}
	result, err := Fit(b.Context(), request)
	b.ReportAllocs()
	for request.LOO = true; err == nil && b.Loop(); {
		err = result.examine(b.Context(), request)
	}
	if err != nil {
		b.Fatal(err)
	}
}
