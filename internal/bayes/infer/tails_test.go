package infer

import (
	"math"
	"testing"
)

// The posterior is nearly the likelihood: a standard normal, with 4% of its mass in another that is 17 times as wide. The sd is 3.5, and a
// chain that never leaves the core finds 1.
func TestAFaintWideTailIsNotLeftOut(t *testing.T) {
	d := bind(t, "y ~ Mixture(c(0.95, 0.05), Normal(m, 1), Normal(m, 20)); m ~ Normal(0, 30)", columns{"y": {0}})
	core, tail := 0.95/math.Hypot(1, 30), 0.05/math.Hypot(20, 30)
	want := (core/(1+1.0/900) + tail/(1.0/400+1.0/900)) / (core + tail)

	const seeds = 10
	settings, variance := DefaultSettings(), 0.0
	for settings.Seed = range seeds {
		r, err := Posterior(t.Context(), d, settings)
		if err != nil {
			t.Fatal(err)
		}
		sd := r.of("m").SD
		if r.Diagnostics.Converged && sd < 1.3 {
			t.Errorf("seed %d converged with an sd of %v", settings.Seed, sd)
		}
		variance += sd * sd / seeds
	}
	if !(math.Abs(variance/want-1) < 0.3) {
		t.Errorf("the variance averages %v, want %v", variance, want)
	}
}
