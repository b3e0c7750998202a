package pool

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// Units at both extremes bend the posterior into a horseshoe, which a row of the grid cuts twice.
func TestUnitsAtBothExtremes(t *testing.T) {
	for _, c := range []struct {
		none, all    int
		trials, slip float64 // slip counts each unit's exceptions
	}{{1, 1, 1e3, 0}, {1, 1, 1e9, 0}, {5, 5, 1e9, 0}, {3, 7, 1e9, 0},
		{20, 20, 1e6, 0}, {45, 55, 1e9, 0}, {200, 200, 1e9, 0}, {10, 10, 1e9, 2}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			// The reference is a dense grid in logit μ and log s, where the posterior is one plain hump.
			var means, weights []float64
			for u := -8.0; u <= 8; u += 1.0 / 16 {
				for logS := -2.0; logS <= 5; logS += 1.0 / 32 {
					mu, s := 1/(1+math.Exp(-u)), math.Exp(logS)
					alpha, beta := 1/(s*s*(1-mu)), 1/(s*s*mu)
					evidence := func(few, many float64) float64 {
						return mathext.Lbeta(few+c.slip, many+c.trials-c.slip) - mathext.Lbeta(few, many)
					}
					means = append(means, mu)
					logPrior := math.Log(mu*(1-mu))/2 + logS - s
					weights = append(weights, logPrior+float64(c.none)*evidence(alpha, beta)+float64(c.all)*evidence(beta, alpha))
				}
			}
			total := floats.LogSumExp(weights)
			for i := range weights {
				weights[i] = math.Exp(weights[i] - total)
			}
			mean, sd := stat.PopMeanStdDev(means, weights)

			nearlyNone := slices.Repeat([]float64{c.slip}, c.none)
			successes := slices.Concat(nearlyNone, slices.Repeat([]float64{c.trials - c.slip}, c.all))
			trials := slices.Repeat([]float64{c.trials}, len(successes))
			p, err := integrate(t.Context(), newBetaBinomial(successes, trials), observations(successes, trials), "")
			if err != nil {
				t.Fatal(err)
			}
			got, newUnit := p.populationMean(), p.marginal(observation{})
			if !(math.Abs(got.Mean()-mean) <= 2e-5) || !(math.Abs(got.SD()-sd) <= 2e-5) ||
				!(math.Abs(newUnit.Mean()-mean) <= 2e-5) {
				t.Errorf("the mean is %v ± %v, and a new unit's %v; want %v ± %v",
					got.Mean(), got.SD(), newUnit.Mean(), mean, sd)
			}
			below, _ := got.Tails(0.5 - 2*sd)
			if _, above := got.Tails(0.5 + 2*sd); c.none == c.all && !(math.Abs(below-above) <= 1e-4) {
				t.Errorf("equal tails hold %v and %v", below, above)
			}
		})
	}
}
