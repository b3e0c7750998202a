package infer

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/vector"
)

// A poor choice of coordinates passes every test of accuracy, and is only slow.
func expectEfficient(t *testing.T, text string, data columns, essPerGradient float64) {
	t.Helper()
	d := fit(t, text, data, Auto).Diagnostics
	if got := min(d.MinESSBulk, d.MinESSTail) / float64(d.GradientEvaluations); !d.Converged || !(got >= essPerGradient) {
		t.Errorf("%.3f effective draws for each gradient: %+v %+v", got, d, d.Sampling)
	}
}

func normals(seed uint64, count int, sd float64) []float64 {
	rng, values := rand.New(rand.NewPCG(seed, seed)), make([]float64, count)
	for i := range values {
		values[i] = sd * rng.NormFloat64()
	}
	return values
}

// Rows say much of a shop's effect and its region's together, and little of the region's alone.
func TestNestedGroupsBesideACrossedFactorAreSampledEfficiently(t *testing.T) {
	const regions, shops, buyers = 8, 120, 60
	region, shop, buyer := normals(1, regions, 0.1), normals(2, shops, 0.7), normals(3, buyers, 0.5)
	data := simulated(4, 3000, func(rng *rand.Rand, _ int) map[string]float64 {
		s, b := rng.IntN(shops), rng.IntN(buyers)
		y := region[s%regions] + shop[s] + buyer[b] + rng.NormFloat64()
		return map[string]float64{"region": float64(s % regions), "shop": float64(s), "buyer": float64(b), "y": y}
	})
	expectEfficient(t, `y ~ Normal(a + u[region] + v[shop] + w[buyer], s); u ~ Normal(0, su); v ~ Normal(0, sv); w ~ Normal(0, sw)
		a ~ Normal(0, 2); c(s, su, sv, sw) ~ Exponential(1)`, data, 0.025)
}

// Each person's ability is uncertain, and shrunk at the mode, where the items' slopes would seem steeper than they are.
func TestEffectsThatMultiplyAreCentredOnTheirPosteriors(t *testing.T) {
	const items, people = 12, 100
	slope, ability := normals(5, items, 0.5), normals(6, people, 1)
	data := simulated(7, items*people, func(rng *rand.Rand, i int) map[string]float64 {
		item, person, y := i%items, i/items, 0.0
		if rng.Float64() < 1/(1+math.Exp(-math.Exp(slope[item])*ability[person])) {
			y = 1
		}
		return map[string]float64{"item": float64(item), "person": float64(person), "y": y}
	})
	s := searchOf(t, `y ~ Bernoulli(p); logit(p) = a[item] * ability[person]
		ability ~ Normal(0, 1); a ~ LogNormal(0, s); s ~ Exponential(1)`, data, 1)
	// The coordinates are the scale, the slopes and the abilities. Each slope's should be about a standard normal.
	if mean := vector.Sum(s.modes[0].metric.Centre[1:][:items]) / items; !(math.Abs(mean) < 0.3) {
		t.Errorf("the slopes' coordinates are about %v", mean)
	}
}
