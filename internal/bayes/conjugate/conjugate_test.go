package conjugate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
)

func must[Family any](update Update[Family], err error) Update[Family] {
	if err != nil {
		panic(err)
	}
	return update
}

func draws(rng *rand.Rand, d dist.Distribution, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = d.Rand(rng)
	}
	return values
}

// step updates a prior, given as its parameters, with observations from to to of a fixed data set.
type step func(prior []float64, from, to int) (posterior []float64, evidence Evidence)

const observations = 12

// models has, for each conjugate model, a random proper prior and data set.
var models = map[string]func(*rand.Rand) ([]float64, step){
	"poisson": func(rng *rand.Rand) ([]float64, step) {
		y := draws(rng, dist.Poisson{Rate: 7}, observations)
		x := positives(rng, observations)
		return positives(rng, 2), func(p []float64, i, j int) ([]float64, Evidence) {
			u := must(Poisson(dist.Gamma{Shape: p[0], Rate: p[1]}, Counts{y[i:j], x[i:j]}))
			return []float64{u.Posterior.Shape, u.Posterior.Rate}, u.Evidence
		}
	},
	"exponential": func(rng *rand.Rand) ([]float64, step) {
		times := positives(rng, observations)
		censored := make([]bool, observations)
		for i := range censored {
			censored[i] = rng.IntN(3) == 0
		}
		return positives(rng, 2), func(p []float64, i, j int) ([]float64, Evidence) {
			u := must(Exponential(dist.Gamma{Shape: p[0], Rate: p[1]}, Lifetimes{times[i:j], censored[i:j]}))
			return []float64{u.Posterior.Shape, u.Posterior.Rate}, u.Evidence
		}
	},
	"binomial": func(rng *rand.Rand) ([]float64, step) {
		y := draws(rng, dist.Poisson{Rate: 9}, observations)
		n := draws(rng, dist.Poisson{Rate: 9}, observations)
		floats.Add(n, y)
		return positives(rng, 2), func(p []float64, i, j int) ([]float64, Evidence) {
			u := must(Binomial(dist.Beta{Alpha: p[0], Beta: p[1]}, Batches{y[i:j], n[i:j]}))
			return []float64{u.Posterior.Alpha, u.Posterior.Beta}, u.Evidence
		}
	},
	"normal mean": func(rng *rand.Rand) ([]float64, step) {
		y := positives(rng, observations)
		return positives(rng, 2), func(p []float64, i, j int) ([]float64, Evidence) {
			u := must(NormalMean(dist.Normal{Mu: p[0], Sigma: p[1]}, SampleOf(y[i:j]), 1.7))
			return []float64{u.Posterior.Mu, u.Posterior.Sigma}, u.Evidence
		}
	},
	"normal variance": func(rng *rand.Rand) ([]float64, step) {
		y := positives(rng, observations)
		return positives(rng, 2), func(p []float64, i, j int) ([]float64, Evidence) {
			prior := dist.InverseGamma{Shape: p[0], Scale: p[1]}
			u := must(NormalVariance(prior, float64(j-i), SampleOf(y[i:j]).SumSquaresAbout(1)))
			return []float64{u.Posterior.Shape, u.Posterior.Scale}, u.Evidence
		}
	},
	"normal": func(rng *rand.Rand) ([]float64, step) {
		y := positives(rng, observations)
		return positives(rng, 4), func(p []float64, i, j int) ([]float64, Evidence) {
			u := must(Normal(MeanVariance{p[0], p[1], dist.InverseGamma{Shape: p[2], Scale: p[3]}}, SampleOf(y[i:j])))
			variance := u.Posterior.Variance
			return []float64{u.Posterior.Mean, u.Posterior.Count, variance.Shape, variance.Scale}, u.Evidence
		}
	},
}

func positives(rng *rand.Rand, n int) []float64 {
	return draws(rng, dist.Gamma{Shape: 1.5, Rate: 0.5}, n)
}

// The evidence multiplies too: p(y₁, y₂) = p(y₁) p(y₂ | y₁).
func TestTwoUpdatesEqualOne(t *testing.T) {
	for name, model := range models {
		rng := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			prior, update := model(rng)
			cut := rng.IntN(observations + 1)
			want, whole := update(prior, 0, observations)
			halfway, first := update(prior, 0, cut)
			got, second := update(halfway, cut, observations)
			evidenceAddsUp := scalar.EqualWithinRel(first.LogEvidence+second.LogEvidence, whole.LogEvidence, 1e-12)
			if !floats.EqualApprox(got, want, 1e-12) || !evidenceAddsUp {
				t.Fatalf("%s, prior %v cut at %d: %v with evidence %v + %v, want %v with %v",
					name, prior, cut, got, first.LogEvidence, second.LogEvidence, want, whole.LogEvidence)
			}
			if !scalar.EqualWithinRel(first.PriorWeight*second.PriorWeight, whole.PriorWeight, 1e-12) {
				t.Fatalf("%s: prior weights %v × %v, want %v",
					name, first.PriorWeight, second.PriorWeight, whole.PriorWeight)
			}
		}
	}
}

func TestTwoMultinomialUpdatesEqualOne(t *testing.T) {
	halfway := must(Multinomial([]float64{0.5, 2, 1}, []float64{3, 0, 4}))
	got := must(Multinomial(halfway.Posterior, []float64{1, 5, 0})).Posterior
	if want := []float64{4.5, 7, 5}; !floats.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Under a uniform prior, every way of splitting n among k categories is equally likely.
func TestMultinomialEvidenceUnderUniformPrior(t *testing.T) {
	const n = 5e11 + 3
	got := must(Multinomial([]float64{1, 1, 1}, []float64{2e11, 3, 3e11})).LogEvidence
	if want := -math.Log((n + 1) * (n + 2) / 2); !scalar.EqualWithinRel(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestJointDrawsMatchTheMarginals(t *testing.T) {
	const n = 20_000
	evidences := map[string]Evidence{"multinomial": must(Multinomial([]float64{1, 1, 1, 1}, []float64{40, 0, 900, 7})).Evidence}
	for name, model := range models {
		prior, update := model(rand.New(rand.NewPCG(3, 4)))
		_, evidences[name] = update(prior, 0, observations)
	}
	for name, evidence := range evidences {
		rng, joint := rand.New(rand.NewPCG(5, 6)), evidence.Quantities
		draw := make([]float64, len(joint.Quantities))
		ranks := make([][]float64, len(draw))
		for range n {
			joint.Draw(rng, draw)
			for i, q := range joint.Quantities {
				rank, _ := q.Tails(draw[i])
				ranks[i] = append(ranks[i], rank)
			}
		}
		for i, q := range joint.Quantities {
			mean, variance := stat.MeanVariance(ranks[i], nil)
			if !(math.Abs(mean-0.5) <= 4*math.Sqrt(1.0/12/n)) || !(math.Abs(variance-1.0/12) <= 4*math.Sqrt(1.0/180/n)) {
				t.Errorf("%s, %s: ranks have mean %v and variance %v, so are not uniform", name, q.Name, mean, variance)
			}
		}
	}
}
