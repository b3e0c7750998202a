package infer

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bayesd/internal/bayes/dist"
)

func flip(rng *rand.Rand, p float64) int {
	if rng.Float64() < p {
		return 1
	}
	return 0
}

func risingPair(rng *rand.Rand, sd float64) []float64 {
	return slices.Sorted(slices.Values([]float64{sd * rng.NormFloat64(), sd * rng.NormFloat64()}))
}

// Each kind draws its true values from the prior, and then its data.
var discreteKinds = map[string]struct {
	text string
	draw func(rng *rand.Rand) (truth map[string]float64, row func(rng *rand.Rand, i int) map[string]float64)
}{
	"mixture": {
		"y_i ~ Normal(mu[z_i], 1); z_i ~ Bernoulli(p); p ~ Beta(3, 3); mu ~ Normal(0, 2)",
		func(rng *rand.Rand) (map[string]float64, func(*rand.Rand, int) map[string]float64) {
			mu, p := risingPair(rng, 2), dist.Beta{Alpha: 3, Beta: 3}.Rand(rng)
			return map[string]float64{"mu[0]": mu[0], "mu[1]": mu[1], "p": p}, func(rng *rand.Rand, _ int) map[string]float64 {
				return map[string]float64{"y": mu[flip(rng, p)] + rng.NormFloat64()}
			}
		},
	},
	"chain": {
		"y[t] ~ Normal(mu[z[t]], 1); z[t] ~ Bernoulli(p[z[t-1]]); p ~ Beta(3, 3); mu ~ Normal(0, 2)",
		func(rng *rand.Rand) (map[string]float64, func(*rand.Rand, int) map[string]float64) {
			mu, p := risingPair(rng, 2), []float64{dist.Beta{Alpha: 3, Beta: 3}.Rand(rng), dist.Beta{Alpha: 3, Beta: 3}.Rand(rng)}
			next := 0.5
			return map[string]float64{"mu[0]": mu[0], "p[0]": p[0], "p[1]": p[1]}, func(rng *rand.Rand, _ int) map[string]float64 {
				z := flip(rng, next)
				next = p[z]
				return map[string]float64{"y": mu[z] + rng.NormFloat64()}
			}
		},
	},
	"change point": {
		"y ~ Normal(b * (t >= s), 1); s ~ DiscreteUniform(0, 14); b ~ Normal(0, 1)",
		func(rng *rand.Rand) (map[string]float64, func(*rand.Rand, int) map[string]float64) {
			s, b := rng.IntN(15), rng.NormFloat64()
			return map[string]float64{"s": float64(s), "b": b}, func(rng *rand.Rand, i int) map[string]float64 {
				y := rng.NormFloat64()
				if i >= s {
					y += b
				}
				return map[string]float64{"t": float64(i), "y": y}
			}
		},
	},
	"extra zeros": {
		"y ~ ZeroInflated(p, Poisson(exp(a))); p ~ Beta(3, 3); a ~ Normal(1, 0.5)",
		func(rng *rand.Rand) (map[string]float64, func(*rand.Rand, int) map[string]float64) {
			p, a := dist.Beta{Alpha: 3, Beta: 3}.Rand(rng), 1+rng.NormFloat64()/2
			return map[string]float64{"p": p, "a": a}, func(rng *rand.Rand, _ int) map[string]float64 {
				return map[string]float64{"y": float64(flip(rng, 1-p)) * dist.Poisson{Rate: math.Exp(a)}.Rand(rng)}
			}
		},
	},
}

// rankAmong breaks ties at random, as a discrete value needs.
func rankAmong(draws []float64, thin int, truth float64, rng *rand.Rand) int {
	below, equal := 0, 0
	for i := 0; i < len(draws); i += thin {
		if draws[i] < truth {
			below++
		} else if draws[i] == truth {
			equal++
		}
	}
	return below + rng.IntN(equal+1)
}

func TestRanksAreUniformWithDiscreteUnknowns(t *testing.T) {
	const rows, bins, ranks, thin = 20, 5, 50, 4
	runs := 150
	if testing.Short() {
		runs = 30
	}
	for name, kind := range discreteKinds {
		rng, counts := rand.New(rand.NewPCG(7, 7)), map[string][]float64{}
		for run := range runs {
			truth, row := kind.draw(rng)
			d := bind(t, kind.text, simulated(rng.Uint64(), rows, row))
			r, err := Posterior(t.Context(), d, Settings{Method: NUTS, Chains: 1, Draws: thin * (ranks - 1), Seed: uint64(run)})
			if err != nil {
				t.Fatal(err)
			}
			for q, quantity := range r.Summary {
				if value, isKnown := truth[quantity.Name]; isKnown {
					if counts[quantity.Name] == nil {
						counts[quantity.Name] = make([]float64, bins)
					}
					counts[quantity.Name][rankAmong(r.Draws[q], thin, value, rng)*bins/ranks]++
				}
			}
			if len(counts) != len(truth) {
				t.Fatalf("%s: not all of %v are reported", name, truth)
			}
		}
		for quantity, count := range counts {
			expected, chiSquare := float64(runs)/bins, 0.0
			for _, seen := range count {
				chiSquare += (seen - expected) * (seen - expected) / expected
			}
			if _, p := (dist.Gamma{Shape: (bins - 1) / 2.0, Rate: 0.5}).Tails(chiSquare); !(p >= 0.001) {
				t.Errorf("%s, %s: ranks fall as %v (p = %.2g)", name, quantity, count, p)
			}
		}
	}
}

// Two components can share three like clusters in two ways, which no numbering makes the same.
func TestAMixtureWithTwoRealModesHasNotConverged(t *testing.T) {
	data := simulated(1, 120, func(_ *rand.Rand, i int) map[string]float64 {
		return map[string]float64{"y": 6*float64(i%3-1) + float64(i/3%5-2)/4}
	})
	r := fit(t, "y_i ~ Normal(mu[z_i], 1); z_i ~ Bernoulli(p); p ~ Beta(2, 2); mu ~ Normal(0, 10)", data, Auto)
	if r.Diagnostics.Converged || len(r.Warnings) == 0 || r.Warnings[0].Code != "several_modes" {
		t.Errorf("%+v %v", r.Diagnostics, r.Warnings)
	}
}

func TestWeightedCategoriesAgreeWithTheirDirichlet(t *testing.T) {
	r := fit(t, "y ~ Weighted(Categorical(w), n); w ~ Dirichlet(c(1, 1, 1))", columns{"y": {1, 2, 3, 1}, "n": {4, 9, 1.5, 2.5}}, Auto)
	const own, total = 1 + 4 + 2.5, 20.0
	agrees(t, "the first share", r.of("w[1]"), own/total, math.Sqrt(own*(total-own)/(total+1))/total)
}

func TestDataThatNoStateAllowsAreRefusedAtTheUnknown(t *testing.T) {
	_, err := tryFit(t, "y ~ Binomial(n[g], p)\nn[g] ~ DiscreteUniform(0, 3)\np ~ Beta(1, 1)", columns{"y": {1, 5, 2}, "g": {1, 1, 2}}, Auto)
	if err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), `in any state of "n"`) {
		t.Error(err)
	}
}
