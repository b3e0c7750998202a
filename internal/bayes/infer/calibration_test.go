package infer

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/dist"
)

// Simulation-based calibration (Talts et al. 2018): with parameters drawn from the prior and data from them,
// the rank of each true value among its posterior draws is uniform.
func TestRanksOfTheTruthAreUniform(t *testing.T) {
	const (
		text = "y ~ Poisson(l); log(l) = a[g] + b * x; a[g] ~ Normal(m, tau); m ~ Normal(1, 0.5); b ~ Normal(0, 0.5); " +
			"tau ~ HalfNormal(0.7)"
		groups = 5
		bins   = 5
	)
	runs := 300
	if testing.Short() {
		runs = 50
	}
	rng, counts := rand.New(rand.NewPCG(9, 9)), map[string]*[bins]float64{"m": {}, "b": {}, "tau": {}, "a[0]": {}}
	byTurns := 0
	for run := range runs {
		truth := map[string]float64{
			"m": 1 + 0.5*rng.NormFloat64(), "b": 0.5 * rng.NormFloat64(), "tau": 0.7 * math.Abs(rng.NormFloat64()),
		}
		var effects [groups]float64
		for g := range effects {
			effects[g] = truth["m"] + truth["tau"]*rng.NormFloat64()
		}
		truth["a[0]"] = effects[0]
		data := simulated(rng.Uint64(), 3*groups, func(rng *rand.Rand, i int) map[string]float64 {
			x := rng.NormFloat64()
			return map[string]float64{
				"g": float64(i % groups), "x": x, "y": dist.Poisson{Rate: math.Exp(effects[i%groups] + truth["b"]*x)}.Rand(rng),
			}
		})
		r, err := Posterior(t.Context(), bind(t, text, data), Settings{Method: NUTS, Chains: 1, Draws: 3 * 49, Seed: uint64(run)})
		if err != nil {
			t.Fatal(err)
		}
		if r.Diagnostics.Trajectories == "quarter_turns" {
			byTurns++
		}
		for q, quantity := range r.Summary {
			if counts[quantity.Name] == nil {
				continue
			}
			rank := 0
			for i := 0; i < len(r.Draws[q]); i += 3 { // thinned, to be nearly independent
				if r.Draws[q][i] < truth[quantity.Name] {
					rank++
				}
			}
			counts[quantity.Name][rank*bins/50]++
		}
	}
	if byTurns < runs/2 {
		t.Errorf("only %d of %d fits were by quarter turns", byTurns, runs)
	}
	for name, count := range counts {
		expected, chiSquare := float64(runs)/bins, 0.0
		for _, seen := range count {
			chiSquare += (seen - expected) * (seen - expected) / expected
		}
		if _, p := (dist.Gamma{Shape: (bins - 1) / 2.0, Rate: 0.5}).Tails(chiSquare); !(p >= 0.001) {
			t.Errorf("%s: ranks fall as %v (p = %.2g)", name, *count, p)
		}
	}
}
