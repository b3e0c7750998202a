package infer

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/hmc"
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/vector"
)

const salaryModel = "noise ~ Normal(a + b * salary, 500); a ~ Normal(0, 1000); b ~ Normal(0, 1)"

// A slope from the prior would make the rate e to the power of thousands.
func TestAStartIsPulledInUntilItIsFinite(t *testing.T) {
	s := searchOf(t, "rich ~ Poisson(exp(b * salary)); b ~ Normal(0, 1)", people, 1)
	for seed := range uint64(10) {
		start, err := s.chains[0].findStart(s.centre, s.radius, rand.New(rand.NewPCG(seed, 0)), 1)
		if err != nil || !(math.Abs(start[0]) < 1e-4) {
			t.Errorf("%v, %v", start, err)
		}
	}
}

func TestChainsStartAtDrawsAndNotAtTheMode(t *testing.T) {
	s := searchOf(t, salaryModel, people, 1)
	c, gradient, sum := s.chains[0], make([]float64, 2), 0.0
	const starts = 400
	for range starts {
		if err := c.startAt(s.modes[0], false); err != nil {
			t.Fatal(err)
		}
		c.metric.Gradient(make([]float64, 2), gradient)
		sum += vector.Dot(gradient, gradient)
	}
	// The squared distance is chi-squared with 2 degrees of freedom, whose mean and sd are 2.
	if !(math.Abs(sum/starts-2) < 4*2/math.Sqrt(starts)) {
		t.Errorf("the mean squared distance is %v", sum/starts)
	}
}

func TestAStalledChainStartsAgain(t *testing.T) {
	s := searchOf(t, salaryModel, people, 1)
	c, settings := s.chains[0], firstNUTS
	c.metric = metric.New(c, s.modes[0].metric.Centre, nil) // the two scales differ by a factor of 60,000
	settings.Draws = 1000
	stats, err := c.sample(settings, hmc.Observer{Keep: func(int, []float64) {}})
	if err != nil || c.timesStalled != 1 || stats.Saturated > 0 || !(stats.StepSize >= 0.3) || c.gradients > 40_000 {
		t.Errorf("%v: stalled %d times, with a step of %v after %d gradients", err, c.timesStalled, stats.StepSize, c.gradients)
	}
}

func TestAHopelessFitEndsSoon(t *testing.T) {
	// At the full depth, 1,160 iterations of four chains may take five million gradients. At the wary one they take 300,000.
	for text, most := range map[string]int{
		"noise ~ Normal(a + c, 500); a ~ Flat(); c ~ Flat()": 700_000,
		// This is known to be improper before any chain stalls.
		"noise ~ Normal(a + c, 500); a ~ Flat(); c ~ Flat(); salary ~ StudentT(nu, 6e4, 15e3); nu ~ HalfFlat()": 500_000,
	} {
		if d := fit(t, text, people, Auto).Diagnostics; d.Converged || d.Tries > 1 || d.GradientEvaluations > most {
			t.Errorf("%s: %+v %+v", text, d, d.Sampling)
		}
	}
}

// The slope's coordinate is its log, in which its ridge with the intercept is curved.
func TestAPositiveSlopeOnCalendarYearsIsSampledEfficiently(t *testing.T) {
	d := fit(t, "noise ~ Normal(a + b * year, 500); a ~ Normal(0, 1e5); b ~ LogNormal(1, 1)", people, Auto).Diagnostics
	if !d.Converged || !(d.MinESSBulk/float64(d.GradientEvaluations) >= 0.02) {
		t.Errorf("%+v %+v", d, d.Sampling)
	}
}

func TestTheMetricOfAModeThatDidNotSettleIsNotUsed(t *testing.T) {
	s := searchOf(t, "noise ~ Normal(a, 500); a ~ Flat()", people, 1)
	c, unsettled := s.chains[0], *s.modes[0]
	unsettled.Settled, unsettled.metric = false, metric.New(nil, unsettled.metric.Centre, nil)
	if err := c.startAt(&unsettled, false); err != nil || !(math.Abs(c.metric.SD(0)/(500/math.Sqrt(150))-1) < 0.01) {
		t.Errorf("%v: the width is %v", err, c.metric.SD(0))
	}
}

// No climb settles with a cusp for each group.
func TestEffectsWithLaplacePriorsConverge(t *testing.T) {
	data := simulated(8, 200, func(rng *rand.Rand, i int) map[string]float64 {
		g, day := float64(i%20), float64(i/20)
		return map[string]float64{"g": g, "day": day, "y": 250 + 25*math.Sin(g) + (10+6*math.Cos(3*g))*day + 25*rng.NormFloat64()}
	})
	r := fit(t, `y ~ Normal(a[g] + b[g] * day, s); a ~ Laplace(am, at); b ~ Laplace(bm, bt)
		am ~ Normal(250, 100); bm ~ Normal(0, 20); at ~ HalfNormal(50); bt ~ HalfNormal(50); s ~ HalfNormal(50)`, data, Auto)
	if d := r.Diagnostics; !d.Converged || d.GradientEvaluations > 500_000 {
		t.Errorf("%+v %+v", d, d.Sampling)
	}
}

func TestEachFaultHasItsRemedy(t *testing.T) {
	healthy := verdict{job: job{settings: DefaultSettings()}, search: &modeSearch{}, ebfmi: 1, iterations: 4000}
	healthy.rhat.value, healthy.bulk.value, healthy.tail.value = 1, 2000, 2000
	for name, c := range map[string]struct {
		fault  func(*verdict)
		remedy func(*hmc.Settings)
	}{
		"none":           {func(*verdict) {}, func(*hmc.Settings) {}},
		"divergences":    {func(v *verdict) { v.divergences = 1 }, func(s *hmc.Settings) { s.Accept = 0.95 }},
		"a low ESS":      {func(v *verdict) { v.tail.value = 300 }, func(s *hmc.Settings) { s.WarmUp, s.Thin = 600, 3 }},
		"a low E-BFMI":   {func(v *verdict) { v.ebfmi = 0.1 }, func(s *hmc.Settings) { s.WarmUp = 600 }},
		"chains apart":   {func(v *verdict) { v.rhat.value, v.isUnmixed = 2, true }, func(s *hmc.Settings) { s.WarmUp = 600 }},
		"an endless one": {func(v *verdict) { v.improper.exactFit, v.divergences = &posterior.Collapse{}, 1 }, func(*hmc.Settings) {}},
	} {
		v, want := healthy, firstNUTS
		c.fault(&v)
		c.remedy(&want)
		if got, growth := v.remedy(firstNUTS); got != want || (growth == 0) != (want == firstNUTS) {
			t.Errorf("%s: %+v at %v times the cost, want %+v", name, got, growth, want)
		}
	}
}

func TestTurnsThatAreOnlySlowAreThinnedAndOthersGiveWayToNUTS(t *testing.T) {
	healthy := verdict{job: job{settings: DefaultSettings()}, search: &modeSearch{}, ebfmi: 1, iterations: 4000}
	healthy.rhat.value, healthy.bulk.value, healthy.tail.value = 1, 2000, 2000
	turns, nuts := turnsIn(1), healthy.withDraws(firstNUTS)
	thinned := turns
	thinned.Thin = 3
	for name, c := range map[string]struct {
		fault      func(*verdict)
		last, next hmc.Settings
	}{
		"a low ESS":        {func(v *verdict) { v.tail.value = 300 }, turns, thinned},
		"a low ESS, again": {func(v *verdict) { v.tail.value = 300 }, thinned, nuts},
		"a very low ESS":   {func(v *verdict) { v.tail.value = 30 }, turns, nuts},
		"divergences":      {func(v *verdict) { v.divergences = 1 }, turns, nuts},
	} {
		v := healthy
		c.fault(&v)
		if got, _ := v.remedy(c.last); got != c.next {
			t.Errorf("%s: %+v, want %+v", name, got, c.next)
		}
	}
}

func TestAFitIsTriedAgainUntilItConverges(t *testing.T) {
	// Chains cross between these modes, but seldom.
	r := fit(t, "y ~ StudentT(2, m, 1); m ~ StudentT(2, 0, 1)", columns{"y": {16}}, Auto)
	if d := r.Diagnostics; !d.Converged || d.Tries == 1 || !(math.Abs(r.of("m").Mean-8) < 4*r.of("m").MCSEMean) {
		t.Errorf("mean %v; %+v %v", r.of("m").Mean, d.Sampling, r.Warnings)
	}
}

func TestAdviceNamesARidge(t *testing.T) {
	r := fit(t, "y ~ Normal(c - a^3, 0.0001); a ~ Normal(1, 1); c ~ Normal(0, 3)", columns{"y": {1}}, Auto)
	if r.Diagnostics.Converged || !r.warns("high_rhat", "trades off against") {
		t.Error(r.Warnings)
	}
}
