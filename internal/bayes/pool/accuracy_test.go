package pool

import (
	"math"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// TestAgreesWithDenseGrid integrates the Poisson model in its own coordinates, log μ and log s,
// with no adaptation and no merging.
func TestAgreesWithDenseGrid(t *testing.T) {
	events := []float64{3, 11, 0, 25, 9, 14, 6, 31}
	exposures := []float64{1, 2, 0.5, 3, 2.5, 1.5, 2, 4}
	got, err := Poisson(t.Context(), events, exposures, Options{})
	if err != nil {
		t.Fatal(err)
	}
	typical := 99.5 / 16.5
	var mean, sd moments
	var unit mixture[dist.Gamma]
	for u := -4.0; u < 8; u += 0.02 {
		for v := -14.0; v < 3; v += 0.1 {
			mu, s := math.Exp(u), math.Exp(v)
			logWeight := u/2 - mu/(20*typical) + v - s
			for i, y := range events {
				logWeight += dist.NegativeBinomial{Size: 1 / (s * s), Mu: mu * exposures[i]}.LogDensity(y)
			}
			weight := math.Exp(logWeight)
			mean.add(weight, mu, 0)
			sd.add(weight, mu*s, 0)
			unit.include(weight, dist.Gamma{Shape: 1/(s*s) + events[0], Rate: 1/(s*s*mu) + exposures[0]})
		}
	}
	first := got.Units[0].Summary[0]
	below, _ := unit.Tails(first.Interval.Lower)
	_, above := unit.Tails(first.Interval.Upper)
	for name, ratio := range map[string]float64{
		"mean of the mean": got.Population[0].Mean / mean.Mean(), "sd of the mean": got.Population[0].SD / mean.SD(),
		"mean of the sd": got.Population[1].Mean / sd.Mean(), "sd of the sd": got.Population[1].SD / sd.SD(),
		"mean of a unit": first.Mean / unit.Mean(), "sd of a unit": first.SD / unit.SD(),
		"lower tail": below / 0.025, "upper tail": above / 0.025,
	} {
		t.Logf("%s is off by %.1e", name, ratio-1)
		if !(math.Abs(ratio-1) < 0.005) {
			t.Fail()
		}
	}
}

func TestSketchKeepsQuantiles(t *testing.T) {
	for _, units := range []int{40, 300} {
		for _, spread := range []float64{0.01, 0.3, 2} {
			_, values, sizes := scenarios[0].simulate(summary.NewRand(5, 0), units, spread)
			f, _ := newGammaPoisson(values, sizes, "")
			p, err := integrate(t.Context(), f, observations(values, sizes), "")
			if err != nil {
				t.Fatal(err)
			}
			worst := 0.0
			for _, unit := range p.distinct[:20] {
				d := p.unitDistribution(new(mixture[dist.Gamma]), unit, 0.95)
				for _, want := range []float64{0.025, 0.5, 0.975} {
					got, _ := d.Tails(d.Quantile(want))
					worst = max(worst, math.Abs(got-want))
				}
			}
			t.Logf("%d units, spread %v: off by %.1e in probability", units, spread, worst)
			if !(worst < 0.002) {
				t.Fail()
			}
		}
	}
}
