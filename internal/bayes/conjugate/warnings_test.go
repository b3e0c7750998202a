package conjugate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/fault"
)

// scenario simulates one request and returns its warnings.
type scenario func(*rand.Rand) []fault.Warning

func firingRate(code string, s scenario, runs int) float64 {
	rng, fired := rand.New(rand.NewPCG(7, 8)), 0
	for range runs {
		if slices.ContainsFunc(s(rng), func(w fault.Warning) bool { return w.Code == code }) {
			fired++
		}
	}
	return float64(fired) / float64(runs)
}

// counts draws a rate from truth, and then counts whose variance is larger by mean²/shape.
func counts(prior dist.Gamma, truth dist.Distribution, exposures []float64, shape float64) scenario {
	return func(rng *rand.Rand) []fault.Warning {
		rate, y := truth.Rand(rng), make([]float64, len(exposures))
		for i, x := range exposures {
			y[i] = dist.NegativeBinomial{Size: shape, Mu: rate * x}.Rand(rng)
		}
		return must(Poisson(prior, Counts{y, exposures})).Warnings
	}
}

func batches(prior dist.Beta, truth dist.Distribution, trials []float64, precision float64) scenario {
	return func(rng *rand.Rand) []fault.Warning {
		p, y := truth.Rand(rng), make([]float64, len(trials))
		for i, n := range trials {
			y[i] = dist.BetaBinomial{Trials: n, Alpha: p * precision, Beta: (1 - p) * precision}.Rand(rng)
		}
		return must(Binomial(prior, Batches{y, trials})).Warnings
	}
}

// lifetimes draws Weibull times, each censored at a uniform time up to followUp.
func lifetimes(n int, shape, followUp float64) scenario {
	return func(rng *rand.Rand) []fault.Warning {
		prior := dist.Gamma{Shape: 8, Rate: 8}
		rate, data := prior.Rand(rng), Lifetimes{}
		for range n {
			time := math.Pow(rng.ExpFloat64(), 1/shape) / rate
			end := followUp * rng.Float64()
			data.Times = append(data.Times, min(time, end))
			data.Censored = append(data.Censored, end < time)
		}
		return must(Exponential(prior, data)).Warnings
	}
}

// measurements draws from the prior, then shifts the mean and multiplies the sd.
func measurements(n int, shift, factor float64, update func(MeanVariance, float64, float64, Sample) []fault.Warning) scenario {
	return func(rng *rand.Rand) []fault.Warning {
		prior := MeanVariance{10, 4, dist.ScaledInvChi2(12, 4)}
		sd := math.Sqrt(prior.Variance.Rand(rng))
		mean := dist.Normal{Mu: prior.Mean, Sigma: sd / 2}.Rand(rng)
		return update(prior, mean, sd, SampleOf(draws(rng, dist.Normal{Mu: mean + shift, Sigma: sd * factor}, n)))
	}
}

func bothUnknown(prior MeanVariance, _, _ float64, data Sample) []fault.Warning {
	return must(Normal(prior, data)).Warnings
}

func knownSD(prior MeanVariance, _, sd float64, data Sample) []fault.Warning {
	return must(NormalMean(dist.Normal{Mu: prior.Mean, Sigma: sd / 2}, data, sd)).Warnings
}

func knownMean(prior MeanVariance, mean, _ float64, data Sample) []fault.Warning {
	return must(NormalVariance(prior.Variance, data.N, data.SumSquaresAbout(mean))).Warnings
}

func categories(prior, truth []float64, total float64) scenario {
	return func(rng *rand.Rand) []fault.Warning {
		y := make([]float64, len(truth))
		dirichletSampler(truth)(rng, y)
		for i, share := range y {
			y[i] = dist.Poisson{Rate: share * total}.Rand(rng)
		}
		return must(Multinomial(prior, y)).Warnings
	}
}

func repeat(x float64, n int) []float64 { return slices.Repeat([]float64{x}, n) }

const noExtra = 1e15 // a shape or precision that adds no variance

var (
	ratePrior  = dist.Gamma{Shape: 3, Rate: 1}
	sharePrior = dist.Beta{Alpha: 4, Beta: 12}
)

func TestWarningsAreRareUnderTheModel(t *testing.T) {
	rare := dist.Beta{Alpha: 2, Beta: 400}
	for name, s := range map[string]scenario{
		"two counts":           counts(ratePrior, ratePrior, []float64{10, 10}, noExtra),
		"many counts":          counts(ratePrior, ratePrior, repeat(5, 40), noExtra),
		"sparse counts":        counts(ratePrior, ratePrior, repeat(0.02, 60), noExtra),
		"one tiny exposure":    counts(ratePrior, ratePrior, append(repeat(4, 5), 0.008), noExtra),
		"very unequal":         counts(ratePrior, ratePrior, []float64{0.01, 0.1, 0.3, 1, 30, 5000}, noExtra),
		"two batches":          batches(sharePrior, sharePrior, []float64{30, 50}, noExtra),
		"pairs":                batches(sharePrior, sharePrior, repeat(2, 30), noExtra),
		"rare successes":       batches(rare, rare, repeat(20, 30), noExtra),
		"unequal batches":      batches(sharePrior, sharePrior, []float64{1, 2, 5, 40, 300}, noExtra),
		"five times":           lifetimes(5, 1, 1e9),
		"censored times":       lifetimes(15, 1, 2),
		"heavily censored":     lifetimes(80, 1, 0.3),
		"normal":               measurements(6, 0, 1, bothUnknown),
		"normal, sd known":     measurements(6, 0, 1, knownSD),
		"normal, mean known":   measurements(6, 0, 1, knownMean),
		"twelve categories":    categories(repeat(3, 12), repeat(3, 12), 100),
		"unequal three shares": categories([]float64{30, 5, 1}, []float64{30, 5, 1}, 100),
	} {
		for _, code := range []string{CodePriorConflict, CodeOverdispersion, codeHazard} {
			if rate := firingRate(code, s, 2000); !(rate <= 0.01) {
				t.Errorf("%s: %s fires in %.1f%% of requests", name, code, 100*rate)
			}
		}
	}
}

func TestWarningsFireWhenTheModelIsWrong(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		scenario
	}{
		"variable rate":        {CodeOverdispersion, counts(ratePrior, ratePrior, repeat(10, 20), 4)},
		"variable probability": {CodeOverdispersion, batches(sharePrior, sharePrior, repeat(100, 20), 20)},
		"sd is not as known":   {CodeOverdispersion, measurements(20, 0, 2.5, knownSD)},
		"wear-out":             {codeHazard, lifetimes(60, 2, 5)},
		"early failures":       {codeHazard, lifetimes(60, 0.5, 5)},
		"rate":                 {CodePriorConflict, counts(ratePrior, dist.Gamma{Shape: 300, Rate: 10}, []float64{5}, noExtra)},
		"probability": {CodePriorConflict,
			batches(sharePrior, dist.Beta{Alpha: 800, Beta: 200}, []float64{100}, noExtra)},
		"mean":             {CodePriorConflict, measurements(10, 10, 1, knownSD)},
		"mean, sd unknown": {CodePriorConflict, measurements(10, 10, 1, bothUnknown)},
		"variance":         {CodePriorConflict, measurements(20, 0, 5, knownMean)},
		"shares":           {CodePriorConflict, categories([]float64{30, 30, 30}, []float64{700, 200, 100}, 200)},
	} {
		if rate := firingRate(c.code, c.scenario, 300); !(rate >= 0.9) {
			t.Errorf("%s: %s fires in only %.0f%% of requests", name, c.code, 100*rate)
		}
	}
}

func TestVaguePriorsAreInConflictWithNothing(t *testing.T) {
	for name, warnings := range map[string][]fault.Warning{
		"Jeffreys, 3 in 1e10": must(Binomial(JeffreysBinomial, Batches{[]float64{3}, []float64{1e10}})).Warnings,
		"uniform, 0 in 1e12":  must(Binomial(dist.Beta{Alpha: 1, Beta: 1}, Batches{[]float64{0}, []float64{1e12}})).Warnings,
		"Gamma(0.001, 0.001)": must(Poisson(dist.Gamma{Shape: 0.001, Rate: 0.001}, Counts{Counts: []float64{900}})).Warnings,
		"Jeffreys shares":     must(Multinomial(JeffreysMultinomial(3), []float64{5e9, 2e7, 3})).Warnings,
	} {
		if len(warnings) > 0 {
			t.Errorf("%s: %v", name, warnings)
		}
	}
}
