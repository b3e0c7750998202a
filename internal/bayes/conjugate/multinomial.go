package conjugate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
)

// MaxCategories bounds a multinomial, each of whose categories gets a summary.
const MaxCategories = 100_000

// JeffreysMultinomial is the default prior of the probabilities of that many categories.
func JeffreysMultinomial(categories int) []float64 {
	return slices.Repeat([]float64{0.5}, categories)
}

// Multinomial updates the probabilities θ of y ~ Multinomial(Σy, θ): Dirichlet(α) becomes
// Dirichlet(α + y).
func Multinomial(prior, counts []float64) (Update[[]float64], error) {
	var update Update[[]float64]
	switch {
	case len(counts) < 2:
		return update, fault.At("/data/counts", "counts needs at least 2 categories, and has %d", len(counts))
	case len(counts) > MaxCategories:
		return update, fault.At("/data/counts",
			"counts has %d categories, and the limit is %d", len(counts), MaxCategories).WithKind(fault.TooLarge)
	case len(prior) != len(counts):
		return update, fault.At("/prior/concentration",
			"concentration has length %d but counts has length %d; give one for each category",
			len(prior), len(counts))
	}
	posterior := make([]float64, len(counts))
	for i, count := range counts {
		posterior[i] = prior[i] + count
		if posterior[i] == 0 {
			return update, improper(fmt.Sprintf("give category %d a count or a concentration above 0", i+1))
		}
	}
	if err := checkSize("concentration", slices.Min(posterior), sum(posterior)); err != nil {
		return update, err
	}

	update.Posterior = posterior
	update.PriorWeight = sum(prior) / sum(posterior)
	update.Quantities.Draw = dirichletSampler(posterior)
	marginals := dirichletMarginals(posterior)
	for i, marginal := range marginals {
		quantity := summary.Quantity{Name: fmt.Sprintf("probability[%d]", i+1), Distribution: marginal}
		update.Quantities.Quantities = append(update.Quantities.Quantities, quantity)
	}
	update.LogEvidence = math.NaN()
	if slices.Min(prior) == 0 {
		return update, nil
	}

	// Each count, given those before it, is beta-binomial among the trials that are left.
	var logEvidence compensatedSum
	laterPrior, laterCounts := laterSums(prior), laterSums(counts)
	for i, count := range counts[:len(counts)-1] {
		conditional := dist.BetaBinomial{Trials: count + laterCounts[i], Alpha: prior[i], Beta: laterPrior[i]}
		logEvidence.add(conditional.LogDensity(count))
	}
	update.LogEvidence = logEvidence.value()
	update.Warnings = categoryConflict(update.Quantities.Quantities, dirichletMarginals(prior), marginals, counts)
	return update, nil
}

// categoryConflict tests the one category whose count is the most standard deviations from
// what the prior expected, and allows for having chosen it (Bonferroni).
func categoryConflict(quantities []summary.Quantity, priors, posteriors []dist.Beta, counts []float64) []fault.Warning {
	trials := sum(counts)
	worst, farthest := 0, 0.0
	for i, count := range counts {
		expected := PredictSuccesses(priors[i], trials)
		if z := math.Abs(count-expected.Mean()) / expected.SD(); z > farthest {
			worst, farthest = i, z
		}
	}
	return priorConflict(quantities[worst].Name, counts[worst]/trials, posteriors[worst], func() float64 {
		return float64(len(counts)) * successTail(priors[worst], posteriors[worst], counts[worst], trials)
	})
}

// laterSums[i] is the sum of values after the i-th. Subtracting from the total instead would
// lose a rare category beside a huge one.
func laterSums(values []float64) []float64 {
	sums := make([]float64, len(values))
	var later compensatedSum
	for i, x := range slices.Backward(values) {
		sums[i] = later.value()
		later.add(x)
	}
	return sums
}

func dirichletMarginals(concentration []float64) []dist.Beta {
	marginals := make([]dist.Beta, len(concentration))
	later := laterSums(concentration)
	var earlier compensatedSum
	for i, alpha := range concentration {
		marginals[i] = dist.Beta{Alpha: alpha, Beta: earlier.value() + later[i]}
		earlier.add(alpha)
	}
	return marginals
}

func dirichletSampler(concentration []float64) func(*rand.Rand, []float64) {
	return func(rng *rand.Rand, draw []float64) { dist.DrawDirichlet(rng, concentration, draw) }
}
