package curve_test

import (
	"math"
	"testing"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/table"
)

func mixtureOf(t *testing.T, model string, columns ...*table.Column) *curve.Mixture {
	t.Helper()
	m, err := fitOf(t, model, nil, columns...).Mixture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Components) != 2 {
		t.Fatalf("%d components", len(m.Components))
	}
	return m
}

func normalDensity(x, mean float64) float64 {
	return math.Exp(-(x-mean)*(x-mean)/2) / math.Sqrt(2*math.Pi)
}

func TestComponentsAreWeightedAndAveragedOverTheRows(t *testing.T) {
	for _, model := range []string{
		"y ~ Mixture(c(0.7, 0.3), Normal(0, 1), Normal(b * x, 1))",
		"y_i ~ Normal(z_i * b * x, 1); z_i ~ Bernoulli(0.3)",
	} {
		m := mixtureOf(t, model+pinned, numbers("y", -1, 0, 3, 6), numbers("x", 3, 3, 3, 5))
		requireNear(t, "the second share", m.Components[1].Share, 0.3, 1e-9)
		for cell := range m.Cells.Count {
			y := m.Cells.Middle(cell)
			first, second := 0.7*normalDensity(y, 0), 0.3*(0.75*normalDensity(y, 3)+0.25*normalDensity(y, 5))
			requireNear(t, "the first density", m.Components[0].Density[cell], first, 1e-4)
			requireNear(t, "the total", m.Total[cell], first+second, 1e-4)
		}
	}
}

func TestWeightedCountsHaveABarEach(t *testing.T) {
	m := mixtureOf(t, "y ~ Weighted(Mixture(c(0.5, 0.5), Poisson(b), Poisson(4)), w)"+pinned, numbers("y", 0, 1, 3), numbers("w", 5, 3, 2))
	for k, height := range []float64{0.5, 0.3, 0, 0.2} {
		requireNear(t, "the bar's place", m.Bins.Middle(k), float64(k), 0)
		requireNear(t, "its height", m.Heights[k], height, 1e-12)
		requireNear(t, "the mass", m.Components[1].Density[k], 0.5*math.Exp(-4)*math.Pow(4, float64(k))/math.Gamma(float64(k+1)), 1e-9)
	}
}
