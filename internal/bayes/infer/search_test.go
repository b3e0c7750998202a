package infer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/posterior"
)

// fitWith is fit with other settings.
func fitWith(t *testing.T, text string, data columns, change func(*Settings)) *Result {
	t.Helper()
	settings := DefaultSettings()
	change(&settings)
	r, err := Posterior(t.Context(), bind(t, text, data), settings)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}

func searchOf(t *testing.T, text string, data columns, seed uint64) *modeSearch {
	t.Helper()
	p, err := posterior.Compile(bind(t, text, data), posterior.ForSampling)
	if err != nil {
		t.Fatal(err)
	}
	s, err := newModeSearch(t.Context(), p, 4, seed)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// waves has a frequency of 1 + g/3 in each group g.
func waves(groups int, span float64) columns {
	return simulated(6, 30*groups, func(rng *rand.Rand, i int) map[string]float64 {
		g, t := float64(i%groups), span*rng.Float64()
		return map[string]float64{"g": g, "t": t, "y": math.Sin((1+g/3)*t) + 0.3*rng.NormFloat64()}
	})
}

func TestTheHighestOfManyModesIsFound(t *testing.T) {
	for _, c := range []struct {
		text, name string
		data       columns
		want       float64
	}{
		{"y ~ Normal(sin(w * t), 0.3); w ~ Uniform(0, 10)", "w", waves(1, 1000), 1},
		{"y ~ Normal(sin(w[g] * t), 0.3); w ~ Uniform(0, 10)", "w[21]", waves(22, 15), 8},
	} {
		for seed := range uint64(2) {
			for _, method := range []Method{NUTS, Quap} {
				r := fitWith(t, c.text, c.data, func(s *Settings) { s.Seed, s.Method = seed, method })
				if got := r.of(c.name); !r.Diagnostics.Converged || !(math.Abs(got.Mean-c.want) < 5*got.SD && got.SD < 0.2) {
					t.Errorf("%s by %s with seed %d: %v ± %v; %v", c.text, method, seed, got.Mean, got.SD, r.Warnings)
				}
			}
			if testing.Short() {
				break
			}
		}
	}
}

func TestModesThatMatterAreNeverCalledConverged(t *testing.T) {
	for _, c := range []struct {
		text string
		data columns
	}{
		{"y ~ Cauchy(m, 0.1); m ~ Normal(0, 50)", columns{"y": {15, 14.9, 35, 35.1}}},
		// No start from the prior comes near the data's mode, which has a tenth of the mass.
		{"y ~ Cauchy(m, 0.1); m ~ Normal(0, 1)", columns{"y": {8, 8.1, 7.9, 8.05}}},
	} {
		for _, change := range []func(*Settings){
			func(*Settings) {},
			func(s *Settings) { s.Chains, s.Draws = 1, 4000 },
			func(s *Settings) { s.Method = Quap },
		} {
			if r := fitWith(t, c.text, c.data, change); r.Diagnostics.Converged || !r.warns("several_modes", "near") {
				t.Errorf("%s by %s: %v", c.text, r.Method, r.Warnings)
			}
		}
	}
}

func TestChainsStartInEachModeThatMatters(t *testing.T) {
	r := fit(t, "y ~ Normal((m - 5)^2, 0.1); m ~ Normal(0, 10)", columns{"y": {4, 4.1}}, Auto)
	if !r.warns("high_rhat", "several modes") {
		t.Error(r.Warnings)
	}
}

// Eight precise studies agree, and six vague ones do not. Nearly all the mass is where tau is far below its prior's bulk.
func TestAPooledScalesModeNearZeroIsFound(t *testing.T) {
	studies := simulated(0, 14, func(_ *rand.Rand, i int) map[string]float64 {
		sign := float64(1 - 2*(i%2))
		if i < 8 {
			return map[string]float64{"g": float64(i), "y": 0.001 * sign, "se": 0.001}
		}
		return map[string]float64{"g": float64(i), "y": 3.6 * sign, "se": 1}
	})
	r := fit(t, "y ~ Normal(theta[g], se); theta ~ Normal(0, tau); tau ~ HalfCauchy(1)", studies, Auto)
	mean, sd := moments(0, 0.02, func(tau float64) (sum float64) {
		for i, y := range studies["y"] {
			variance := tau*tau + studies["se"][i]*studies["se"][i]
			sum -= (math.Log(variance) + y*y/variance) / 2
		}
		return sum
	})
	agrees(t, "tau", r.of("tau"), mean, sd)
}

// No scan through a lesser spot passes the greatest, and few of the first climbs reach it.
func TestAPeakOffEveryLineIsFound(t *testing.T) {
	spots := simulated(7, 400, func(rng *rand.Rand, i int) map[string]float64 {
		x, z := float64(i%20), float64(i/20)
		spot := func(atX, atZ float64) float64 { return math.Exp(-(x-atX)*(x-atX)/2 - (z-atZ)*(z-atZ)/2) }
		return map[string]float64{"x": x, "z": z, "y": 3*spot(16, 3) + 2*spot(8, 11) + 2*spot(4, 16) + 0.3*rng.NormFloat64()}
	})
	for seed := range uint64(5) {
		s := searchOf(t, "y ~ Normal(3 * exp(-((x - m)^2 + (z - n)^2) / 2), 0.3); m ~ Uniform(0, 20); n ~ Uniform(0, 20)", spots, seed)
		if got := s.modes[0].values; !floats.EqualApprox(got, []float64{16, 3}, 0.3) {
			t.Errorf("seed %d: the best mode is at %v", seed, got)
		}
	}
}

// Both signs must change at once, so no scan joins the two modes.
func TestAModesMirrorImageIsAlwaysFound(t *testing.T) {
	for seed := range uint64(40) {
		s := searchOf(t, "y ~ Normal((m + n)^2, 1); z ~ Normal(m - n, 0.01); m ~ Normal(0, 3); n ~ Normal(0, 3)",
			columns{"y": {36}, "z": {0}}, seed)
		if len(s.modes) != 2 {
			t.Errorf("seed %d: %d modes", seed, len(s.modes))
		}
	}
}

func TestAClimbAveragesLatentValuesOutInAnyUnits(t *testing.T) {
	for _, unit := range []float64{1e-6, 1, 1e9} {
		data := columns{"id": measured["id"], "x": slices.Clone(measured["x"]), "y": slices.Clone(measured["y"])}
		floats.Scale(unit, data["x"])
		floats.Scale(unit, data["y"])
		text := fmt.Sprintf("y ~ Normal(z[id], sigma); x ~ Normal(z[id], %g / 2); sigma ~ HalfNormal(%[1]g); z ~ Flat()", unit)
		s := searchOf(t, text, data, 1)
		if best := s.modes[0]; s.isMultimodal || !best.Settled || !(math.Abs(best.values[0]/unit-0.75) < 0.25) {
			t.Errorf("in units of %v, after %d climbs: %+v at sigma = %v", unit, s.climbs, best.Result, best.values[0])
		}
	}
}

// At the first spread of the slopes, the rates overflow.
func TestAClimbFitsItsSpreadsToTheLatentValues(t *testing.T) {
	data := columns{"g": {1, 2, 3}, "salary": {4e4, 6e4, 9e4}, "k": {2, 5, 9}}
	if s := searchOf(t, "k ~ Poisson(exp(b[g] * salary)); b ~ Flat()", data, 1); !s.modes[0].Settled {
		t.Errorf("%+v", s.modes[0].Result)
	}
}

func TestAClimbSettlesOnACusp(t *testing.T) {
	// The posterior is a Laplace distribution about 3, with an sd of 0.001 √2.
	best := searchOf(t, "y ~ Laplace(m, 0.001); m ~ Uniform(0, 10)", columns{"y": {3}}, 1).modes[0]
	if !best.Settled || !(math.Abs(best.values[0]-3) < 0.001 && best.sds[0] > 0.0005 && best.sds[0] < 0.003) {
		t.Errorf("%+v at %v ± %v", best.Result, best.values, best.sds)
	}
}

func TestWhichModesAreIgnored(t *testing.T) {
	at := func(settled bool, height, logMass float64) *localMode {
		return &localMode{Result: mode.Result{Settled: settled, Density: height}, logMass: logMass}
	}
	for name, c := range map[string]struct {
		best, other *localMode
		ignored     bool
	}{
		"a mode with no mass":              {at(true, 0, 0), at(true, 5, -20), true},
		"a low but wide mode":              {at(true, 0, 0), at(true, -20, -1), false},
		"a climb that is still on its way": {at(true, 0, 0), at(false, -5, 30), true},
		"a climb that got as high":         {at(true, 0, 0), at(false, 0, -300), false},
		"a wide mode below a spike":        {at(false, 50, -10), at(true, 0, 0), false},
		"a mode far below a cusp":          {at(false, 50, 45), at(true, 0, 0), true},
	} {
		if c.best.dwarfs(c.other) != c.ignored {
			t.Errorf("%s: want ignored = %v", name, c.ignored)
		}
	}
}

func TestARidgeUnderFlatPriorsIsFollowedToItsEnd(t *testing.T) {
	counts := columns{"g": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, "k": {1, 9, 4, 15, 7, 12, 3, 18, 10, 6}}
	const flat = "; a ~ HalfFlat(); b ~ HalfFlat()"
	for _, text := range []string{"k ~ Binomial(20, p[g]); p ~ Beta(a, b)", "k ~ Poisson(p[g]); p ~ Gamma(a, b)"} {
		if r := fit(t, text+flat, counts, Auto); r.Diagnostics.Converged || !r.warns("improper_posterior", `"a"`) {
			t.Errorf("%s: %v", text, r.Warnings)
		}
		// Chains need not drift along it, so it must be known before they run.
		if found, err := searchOf(t, text+flat, counts, 1).impropriety(); err != nil || found.endless == nil {
			t.Errorf("%s: %+v, %v", text, found, err)
		}
	}
	// The same ridge falls away when the values themselves are seen.
	if r := fit(t, "k ~ Gamma(a, b)"+flat, counts, Auto); !r.Diagnostics.Converged {
		t.Error(r.Warnings)
	}
}

func TestExactDataAreNamedAsTheCause(t *testing.T) {
	line := columns{"x": {1, 2, 3, 4, 5, 6, 7, 8}, "y": {3, 5, 7, 9, 11, 13, 15, 17}}
	const priors = "; a ~ Normal(0, 10); b ~ Normal(0, 10); s ~ Exponential(1)"
	for _, text := range []string{"y ~ Normal(a + b * x, s)", "y ~ StudentT(3, a + b * x, s)"} {
		if r := fit(t, text+priors, line, Auto); r.Diagnostics.Converged || len(r.Warnings) != 1 || !r.warns("exact_fit", `"y"`) {
			t.Errorf("%s: %v", text, r.Warnings)
		}
		if _, err := tryFit(t, text+priors, line, Quap); err == nil || !strings.Contains(err.Error(), "exactly") {
			t.Errorf("%s by quap: %v", text, err)
		}
	}
	line["y"][3] += 1e-7
	if r := fit(t, "y ~ Normal(a + b * x, s)"+priors, line, Auto); !r.Diagnostics.Converged {
		t.Errorf("with a tiny error: %v", r.Warnings)
	}
}

func TestQuapDeclinesAModeThatIsFarFromTheMass(t *testing.T) {
	_, err := tryFit(t, "y ~ Normal(z[id], sigma); x ~ Normal(z[id], 0.5); sigma ~ InvGamma(2, 1); z ~ Normal(0, 1)", measured, Quap)
	if err == nil || !strings.Contains(err.Error(), `far from where the mass is`) {
		t.Error(err)
	}
}

// With as many coefficients as rows any data are fitted exactly, and yet the posterior is proper.
func TestASpikeWithNoMassIsNotAnExactFit(t *testing.T) {
	r := fit(t, "y ~ Normal(a, s); a ~ Normal(0, 5); s ~ Exponential(1)", columns{"y": {1.1}}, Auto)
	if r.warns("exact_fit", "") {
		t.Error(r.Warnings)
	}
	tied := columns{"g": {1, 1, 1, 2, 2, 2, 3, 3, 3}, "y": {1, 2, 4, 4, 4, 4, 7, 3, 5}}
	if r := fit(t, "y ~ Normal(a[g], s[g]); a ~ Normal(0, 5); s ~ Exponential(1)", tied, Auto); !r.warns("exact_fit", "row 4") {
		t.Error(r.Warnings)
	}
}

// The curve is the same if the two rates swap and the volume changes to match.
func TestModesThatDifferInSeveralParametersAreFound(t *testing.T) {
	times := []float64{0.25, 0.5, 1, 2, 3, 5, 7, 9, 12, 24}
	data := simulated(9, len(times), func(rng *rand.Rand, i int) map[string]float64 {
		curve := 10 * 1.5 / 1.4 * (math.Exp(-0.1*times[i]) - math.Exp(-1.5*times[i]))
		return map[string]float64{"t": times[i], "y": curve * math.Exp(0.1*rng.NormFloat64())}
	})
	for seed := range uint64(20) {
		s := searchOf(t, `y ~ LogNormal(log(10 / V * ka / (ka - ke) * (exp(-ke * t) - exp(-ka * t))), s)
			ka ~ LogNormal(0, 1.5); ke ~ LogNormal(-1, 1.5); V ~ LogNormal(-1, 2); s ~ Exponential(1)`, data, seed)
		if len(s.rivals()) != 1 {
			t.Errorf("seed %d: %+v", seed, s.rivals())
		}
	}
}

func TestAMinorModeIsNamedAndGetsNoChain(t *testing.T) {
	r := fit(t, "y ~ Normal(w^2, 0.5); w ~ Normal(0.8, 1)", columns{"y": {16, 16.2, 15.8}}, Auto)
	if r.Diagnostics.Converged || !r.warns("several_modes", "0.17%") || !(math.Abs(r.of("w").Median-4) < 0.02) {
		t.Errorf("median %v; %v", r.of("w").Median, r.Warnings)
	}
}

// The first climbs end on slow swings, which take few steps to solve. The true ones are fast, with under three readings in a cycle.
func TestAModeThatTakesMoreStepsThanTheFirstIsFound(t *testing.T) {
	const frequency = 12
	data := simulated(2, 20, func(rng *rand.Rand, _ int) map[string]float64 {
		time := 4 * rng.Float64()
		return map[string]float64{"t": time, "y": math.Sin(frequency*time) + 0.1*rng.NormFloat64()}
	})
	s := searchOf(t, `y ~ Normal(p, 0.1); w ~ LogNormal(0, 1)
		d(p)/d(t) = v; d(v)/d(t) = -w^2 * p * (1 + p^2 / 1000); p[0] = 0; v[0] = w`, data, 1)
	if got := s.modes[0].values[0]; !(math.Abs(got-frequency) < 0.1) {
		t.Errorf("the best mode is at %v", got)
	}
}

// By quadrature, 1.7% of the mass is where both factors are negative. That is outside the middle 80% of each prior.
func TestAModeInThePriorsTailsIsUsuallyFound(t *testing.T) {
	const seeds = 20
	found := 0
	for seed := range uint64(seeds) {
		found += len(searchOf(t, "y ~ Normal(a * b, 0.3); a ~ Normal(1, 1); b ~ Normal(1, 1)", columns{"y": {1}}, seed).rivals())
	}
	if found <= seeds/2 {
		t.Errorf("it was found by %d of %d searches", found, seeds)
	}
}
