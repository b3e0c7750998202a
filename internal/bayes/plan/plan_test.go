package plan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
)

// experiment gives the posteriors of a control and of an arm with a true lift, as a comparison would with its default
// priors.
func experiment(rng *rand.Rand, metric Metric, lift, size float64) (arms [2]dist.Distribution) {
	var tallies [2]conjugate.Tally
	for i, factor := range []float64{1, 1 + lift} {
		switch m := metric.(type) {
		case Binomial:
			tallies[i] = conjugate.Tally{Events: dist.Binomial{Trials: size, Prob: float64(m) * factor}.Rand(rng), Size: size}
		case Poisson:
			tallies[i] = conjugate.Tally{Events: dist.Poisson{Rate: float64(m) * factor * size}.Rand(rng), Size: size}
		case Normal:
			variance := m.SD * m.SD * dist.Gamma{Shape: (size - 1) / 2, Rate: (size - 1) / 2}.Rand(rng)
			sample := conjugate.SampleWith(size, m.Mean*factor+m.SD/math.Sqrt(size)*rng.NormFloat64(), math.Sqrt(variance))
			update, _ := conjugate.Normal(conjugate.ReferenceNormal, sample)
			arms[i] = update.Quantities.Quantities[0].Distribution
		}
	}
	for i, t := range tallies {
		switch metric.(type) {
		case Binomial:
			prior := compare.BetaPriors(tallies[:], compare.PriorEvents)[i]
			arms[i] = dist.Beta{Alpha: prior.Alpha + t.Events, Beta: prior.Beta + t.Size - t.Events}
		case Poisson:
			prior := compare.GammaPriors(tallies[:], compare.PriorEvents)[i]
			arms[i] = dist.Gamma{Shape: prior.Shape + t.Events, Rate: prior.Rate + t.Size}
		}
	}
	return arms
}

func TestAPlannedComparisonHasItsPower(t *testing.T) {
	runs := 3000.0
	if testing.Short() {
		runs = 200
	}
	for _, c := range []struct {
		metric                  Metric
		lift, confidence, power float64
	}{
		{Binomial(0.05), 0.1, 0.95, 0.8},
		{Binomial(0.001), 2, 0.95, 0.8},
		{Binomial(0.9), -0.2, 0.99, 0.9},
		{Poisson(3), 0.05, 0.9, 0.6},
		{Poisson(0.01), -0.7, 0.95, 0.8},
		{Normal{50, 10}, 0.02, 0.95, 0.8},
		{Normal{50, 10}, 0.3, 0.95, 0.8},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			design, goal := Design{c.metric, c.confidence}, compare.Maximize
			if c.lift < 0 {
				goal = compare.Minimize
			}
			size, err := design.Size(c.lift, c.power)
			if err != nil {
				t.Fatal(err)
			}
			rng, found := rand.New(rand.NewPCG(1, 1)), 0.0
			for range int(runs) {
				arms := experiment(rng, c.metric, c.lift, size)
				contrasts, err := compare.Against(arms[1], arms[0])
				if err != nil {
					t.Fatal(err)
				}
				if contrasts.ProbBetter(goal) > c.confidence {
					found++
				}
			}
			// A whole size may have more power than was asked for.
			want := design.Power(c.lift, size)
			t.Logf("size %.0f: found in %.3f, planned %.3f", size, found/runs, want)
			if !(want >= c.power-1e-9 && math.Abs(found/runs-want) < 4*math.Sqrt(want*(1-want)/runs)) {
				t.Fail()
			}
		})
	}
}

func TestALiftIsFoundAtTheSizeThatWasPlannedForIt(t *testing.T) {
	for _, metric := range []Metric{Binomial(0.02), Binomial(0.97), Poisson(40), Normal{-3, 9}} {
		design := Design{metric, 0.95}
		size, _ := design.Size(0.01, 0.8)
		if lift, err := design.Lift(size, 0.8); err != nil || !(math.Abs(lift/0.01-1) < 1e-3) {
			t.Errorf("%v at a size of %v: %v, %v", metric, size, lift, err)
		}
	}
	if lift, err := (Design{Binomial(0.97), 0.95}).Lift(10, 0.8); err == nil {
		t.Errorf("ten trials find a lift of %v", lift)
	}
}
