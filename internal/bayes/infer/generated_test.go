package infer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"bayesd/internal/bayes/dist"
)

// scenario is the structure of a multilevel or latent model: terms of the predictor, their priors, and their values in a row.
type scenario struct {
	name, terms, priors string
	// value may add columns to the row. Its effects are standard normal, one for each name and label.
	value func(row map[string]float64, effect func(name string, label float64) float64) float64
}

var scenarios = []scenario{
	{"correlated slopes", "u[g] + w[g] * x", "c(u, w)[g] ~ MultiNormal(0, R, c(t1, t2)); t2 ~ Exponential(1); R ~ LKJcorr(2)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			u := effect("u", row["g"])
			return u + (0.6*u+0.8*effect("w", row["g"]))*row["x"]/4
		}},
	{"nested", "u[g] + w[h]", "u ~ Normal(0, t1); w ~ Normal(0, t2); t2 ~ Exponential(1)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			row["h"] = 3*row["g"] + math.Mod(row["id"], 3)
			return effect("u", row["g"]) + effect("w", row["h"])/2
		}},
	{"crossed", "u[g] + w[h]", "u ~ StudentT(4, 0, t1); w ~ Normal(0, t2); t2 ~ Exponential(1)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			row["h"] = math.Mod(row["id"], 23)
			return effect("u", row["g"]) + effect("w", row["h"])/2
		}},
	{"crossed, with no interaction", "u[g] + w[h] + z[g, h]", "u ~ Normal(0, t1); w ~ Normal(0, t1); z ~ Normal(0, t2); " +
		"t2 ~ Exponential(1)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			row["h"] = math.Mod(row["id"], 3)
			return effect("u", row["g"]) + effect("w", row["h"])
		}},
	{"two members in a row", "(u[g] + u[h]) / 2", "u ~ Normal(0, t1)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			row["h"] = math.Mod(row["id"], 7)
			return effect("u", row["g"]) + effect("u", row["h"])
		}},
	{"contests", "u[g] - u[h]", "u ~ Normal(0, t1)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			row["h"] = math.Mod(row["id"], 7)
			return effect("u", row["g"]) - effect("u", row["h"])
		}},
	{"a noisy predictor", "u[g] + t2 * z[id]", "u ~ Logistic(0, t1); measured ~ Normal(z[id], 0.5); z ~ Normal(0, 1); " +
		"t2 ~ Exponential(1)",
		func(row map[string]float64, effect func(string, float64) float64) float64 {
			row["measured"] = effect("z", row["id"]) + effect("error", row["id"])/2
			return effect("u", row["g"]) + effect("z", row["id"])
		}},
}

var generatedOutcomes = []struct {
	text string
	draw func(rng *rand.Rand, eta float64) float64
}{
	{"y ~ Normal(eta, sigma); sigma ~ Exponential(1)", func(rng *rand.Rand, eta float64) float64 { return eta + rng.NormFloat64()/2 }},
	{"y ~ Poisson(exp(eta))", func(rng *rand.Rand, eta float64) float64 { return dist.Poisson{Rate: math.Exp(eta)}.Rand(rng) }},
	{"y ~ Binomial(10, inv_logit(eta))", func(rng *rand.Rand, eta float64) float64 {
		return dist.Binomial{Trials: 10, Prob: 1 / (1 + math.Exp(-eta))}.Rand(rng)
	}},
}

// Each scenario meets each outcome, at a random size and strength, with a predictor that is not centred.
func TestGeneratedModelsConvergeOnTheTruth(t *testing.T) {
	const slope = 0.3
	count := len(scenarios) * len(generatedOutcomes)
	if testing.Short() {
		count = len(scenarios)
	}
	logEfficiency := 0.0
	for k := range count {
		rng := rand.New(rand.NewPCG(uint64(k), 1))
		d, outcome := scenarios[k%len(scenarios)], generatedOutcomes[k%len(generatedOutcomes)]
		groups, size, strength := 8+rng.IntN(20), 4+rng.IntN(5), 0.2+rng.Float64()
		effects := map[string]float64{}
		effect := func(name string, label float64) float64 {
			key := fmt.Sprint(name, label)
			if _, drawn := effects[key]; !drawn {
				effects[key] = rng.NormFloat64()
			}
			return effects[key]
		}
		data := simulated(rng.Uint64(), groups*size, func(rng *rand.Rand, i int) map[string]float64 {
			row := map[string]float64{"id": float64(i), "g": float64(i / size), "x": 3 + rng.NormFloat64()}
			row["y"] = outcome.draw(rng, slope*row["x"]+strength*d.value(row, effect))
			return row
		})
		text := strings.Join([]string{
			outcome.text, "eta = a + b * x + " + d.terms, d.priors, "a ~ Normal(0, 5); b ~ Normal(0, 2); t1 ~ Exponential(1)",
		}, "\n")

		r := fit(t, text, data, Auto)
		if b := r.of("b"); !r.Diagnostics.Converged || !(math.Abs(b.Mean-slope) < 4*b.SD) {
			t.Errorf("model %d, %s:\n%s\nslope %v ± %v; %v", k, d.name, text, b.Mean, b.SD, r.Warnings)
		}
		logEfficiency += math.Log(r.Diagnostics.MinESSBulk / float64(r.Diagnostics.GradientEvaluations))
	}
	if efficiency := math.Exp(logEfficiency / float64(count)); !(efficiency > 0.02) {
		t.Errorf("%.3g effective draws for each gradient", efficiency)
	}
}

// moments are the mean and sd of a density on a range, by the midpoint rule.
func moments(lower, upper float64, logDensity func(float64) float64) (mean, sd float64) {
	const points = 20_000
	logs, highest := make([]float64, points), math.Inf(-1)
	at := func(i int) float64 { return lower + (upper-lower)*(float64(i)+0.5)/points }
	for i := range logs {
		logs[i] = logDensity(at(i))
		highest = max(highest, logs[i])
	}
	var mass, first, second float64
	for i, log := range logs {
		p := math.Exp(log - highest)
		mass, first, second = mass+p, first+p*at(i), second+p*at(i)*at(i)
	}
	return first / mass, math.Sqrt(second/mass - first*first/mass/mass)
}

// measured has a true value for each row, which x measures with an sd of ½ and y with one of ¾.
var measured = simulated(5, 80, func(rng *rand.Rand, i int) map[string]float64 {
	truth := rng.NormFloat64()
	return map[string]float64{"id": float64(i), "x": truth + rng.NormFloat64()/2, "y": truth + 0.75*rng.NormFloat64()}
})

// The joint density has no bound as sigma goes to 0, whatever the true values' prior is.
func TestAValueForEachRowAgreesWithQuadrature(t *testing.T) {
	// Given x, a true value is normal with these shares of x and of x's variance.
	for prior, shrinkage := range map[string]float64{"Normal(0, 1)": 0.8, "Uniform(-20, 20)": 1} {
		r := fit(t, "y ~ Normal(z[id], sigma); x ~ Normal(z[id], 0.5); sigma ~ Exponential(1); z ~ "+prior, measured, Auto)
		if d := r.Diagnostics; !d.Converged || d.GradientEvaluations > 300_000 {
			t.Errorf("%s: %+v %v", prior, d, r.Warnings)
		}
		mean, sd := moments(0, 3, func(sigma float64) float64 {
			sum := -sigma
			for i, y := range measured["y"] {
				sum += dist.Normal{Mu: shrinkage * measured["x"][i], Sigma: math.Sqrt(sigma*sigma + shrinkage/4)}.LogDensity(y)
			}
			return sum
		})
		agrees(t, prior, r.of("sigma"), mean, sd)
	}
}

func TestAPowerOfARowOfZeroAgreesWithQuadrature(t *testing.T) {
	data := columns{"t": {0, 1, 2, 4, 9}, "y": {0.1, 1.3, 2.2, 2.7, 4.4}}
	for text, curve := range map[string]func(k, t float64) float64{
		"sqrt(k * t)": func(k, t float64) float64 { return math.Sqrt(k * t) },
		"(k * t)^0.4": func(k, t float64) float64 { return math.Pow(k*t, 0.4) },
	} {
		mean, sd := moments(0, 10, func(k float64) float64 {
			sum := -k
			for i, y := range data["y"] {
				sum += dist.Normal{Mu: curve(k, data["t"][i]), Sigma: 0.3}.LogDensity(y)
			}
			return sum
		})
		agrees(t, text, fit(t, "k ~ Exponential(1); y ~ Normal("+text+", 0.3)", data, Auto).of("k"), mean, sd)
	}
	_, err := tryFit(t, "y ~ Normal(5 * inv_logit(h * log(t / k)), 0.3); k ~ Exponential(1); h ~ Exponential(1)", data, Auto)
	if err == nil || !strings.Contains(err.Error(), "row 1") || !strings.Contains(err.Error(), "log of 0") {
		t.Error(err)
	}
}
