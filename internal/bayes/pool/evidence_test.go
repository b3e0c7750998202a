package pool

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// checkEvidence compares both forms of a family's evidence with a closed form. Each is known up to a term in the unit,
// so what is compared is the change from the first population.
func checkEvidence[D dist.Distribution](t *testing.T, f family[D], populations []D, want func(D, observation) float64) {
	units := []observation{{0, 3}, {0.4, 2.5}, {7, 7}, {130.5, 900.25}, {2e4, 1e5}}
	c := newColumns(f, units)
	first := slices.Clone(logEvidences(f, c, populations[0]))
	for _, population := range populations[1:] {
		for i, inColumn := range logEvidences(f, c, population) {
			change := want(population, units[i]) - want(populations[0], units[i])
			alone := f.logEvidence(population, units[i]) - f.logEvidence(populations[0], units[i])
			if !(math.Abs(inColumn-first[i]-change) < 1e-7 && math.Abs(alone-change) < 1e-7) {
				t.Errorf("%v, %v: %v in a column and %v alone, want %v",
					population, units[i], inColumn-first[i], alone, change)
			}
		}
	}
}

func TestEvidenceOfFractionalCounts(t *testing.T) {
	rising := func(a, k float64) float64 {
		after, _ := math.Lgamma(a + k)
		before, _ := math.Lgamma(a)
		return after - before
	}
	gammas := []dist.Gamma{{Shape: 2, Rate: 9}, {Shape: 0.01, Rate: 3}, {Shape: 499, Rate: 2e3},
		{Shape: 501, Rate: 3e3}, {Shape: 1e6, Rate: 5e6}}
	checkEvidence(t, gammaPoisson{0.2}, gammas, func(g dist.Gamma, unit observation) float64 {
		return rising(g.Shape, unit.value) - g.Shape*math.Log1p(unit.size/g.Rate) - unit.value*math.Log(g.Rate+unit.size)
	})
	betas := []dist.Beta{{Alpha: 2, Beta: 9}, {Alpha: 0.01, Beta: 0.3}, {Alpha: 90, Beta: 501}, {Alpha: 1e5, Beta: 1e6}}
	checkEvidence(t, betaBinomial{}, betas, func(b dist.Beta, unit observation) float64 {
		return rising(b.Alpha, unit.value) + rising(b.Beta, unit.size-unit.value) - rising(b.Alpha+b.Beta, unit.size)
	})
}

func TestMedian(t *testing.T) {
	rng := summary.NewRand(1, 0)
	var values []float64
	for range 200 {
		values = append(values, float64(rng.IntN(30)))
		if got, want := median(values), slices.Sorted(slices.Values(values))[(len(values)-1)/2]; got != want {
			t.Fatalf("%v: %v, want %v", values, got, want)
		}
	}
}

func TestStandInsAreAlike(t *testing.T) {
	events, exposures := make([]float64, 200), make([]float64, 200)
	for i := range exposures {
		exposures[i] = 1 + float64(i)/100
	}
	f, _ := newGammaPoisson(events, exposures, "")
	p, err := integrate(t.Context(), f, observations(events, exposures), "")
	if err != nil {
		t.Fatal(err)
	}
	standIns := p.standIns(t.Context())
	for kind, standIn := range standIns {
		own, got := p.marginal(p.distinct[kind]), p.marginal(p.distinct[standIn])
		if !(math.Abs(got.Mean()-own.Mean()) < 0.001*own.SD() && math.Abs(got.SD()/own.SD()-1) < 0.01) {
			t.Errorf("unit %d: %v ± %v, want %v ± %v", kind, got.Mean(), got.SD(), own.Mean(), own.SD())
		}
	}
	if distinct := len(slices.Compact(standIns)); distinct > len(events)/2 {
		t.Errorf("%d summaries serve %d units", distinct, len(events))
	}
}
