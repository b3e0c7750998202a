package infer

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

type columns map[string][]float64

func (c columns) table() *table.Table {
	var list []*table.Column
	for name, values := range c {
		list = append(list, table.FromNumbers(name, values))
	}
	return table.New(list...)
}

// simulated has that many rows, each made by a call of row.
func simulated(seed uint64, rows int, row func(rng *rand.Rand, i int) map[string]float64) columns {
	rng, c := rand.New(rand.NewPCG(seed, 0)), columns{}
	for i := range rows {
		for name, value := range row(rng, i) {
			c[name] = append(c[name], value)
		}
	}
	return c
}

func bind(t testing.TB, text string, data columns) *design.Design {
	t.Helper()
	rows := data.table()
	model, err := resolve.Model(text, resolve.SchemaOf(rows))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	d, err := design.Bind(t.Context(), model, rows)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return d
}

func tryFit(t testing.TB, text string, data columns, method Method) (*Result, error) {
	t.Helper()
	settings := DefaultSettings()
	settings.Method = method
	return Posterior(t.Context(), bind(t, text, data), settings)
}

func fit(t testing.TB, text string, data columns, method Method) *Result {
	t.Helper()
	r, err := tryFit(t, text, data, method)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}

func (r *Result) of(name string) summary.Summary {
	return r.Summary[slices.IndexFunc(r.Summary, func(e summary.Entry) bool { return e.Name == name })].Summary
}

// warns reports whether a warning of that code mentions the text.
func (r *Result) warns(code, text string) bool {
	return slices.ContainsFunc(r.Warnings, func(w fault.Warning) bool { return w.Code == code && strings.Contains(w.Detail, text) })
}

// agrees holds sampled figures to exact ones, within four Monte Carlo standard errors.
func agrees(t *testing.T, what string, got summary.Summary, mean, sd float64) {
	t.Helper()
	if !(math.Abs(got.Mean-mean) <= 4*got.MCSEMean && math.Abs(got.SD/sd-1) <= 4*math.Sqrt(2/got.ESSTail)) {
		t.Errorf("%s: mean %v ± %v and sd %v, want %v and %v", what, got.Mean, got.MCSEMean, got.SD, mean, sd)
	}
}

func TestSamplingAgreesWithTheExactAnswers(t *testing.T) {
	data := columns{"k": {3, 0, 7, 2}, "n": {10, 4, 12, 9}, "t": {0.4, 2.5, 1.1, 6}, "over": {0, 0, 1, 0}}
	for _, text := range []string{
		"k ~ Poisson(p * t); p ~ Gamma(2, 1)",
		"k ~ Poisson(p); p ~ HalfFlat()",
		"t ~ Censored(Exponential(p / n), right = over); p ~ Exponential(0.5)",
		"k ~ Binomial(n, p); p ~ Beta2(0.3, 5)",
		"over ~ Bernoulli(p); k ~ Binomial(n, p); p ~ Uniform(0, 1)",
		"t ~ Normal(p, n / 4); p ~ Normal(1, 3)",
		"t ~ Normal(k, sqrt(p)); p ~ ScaledInvChi2(12, 2)",
	} {
		exact, sampled := fit(t, text, data, Auto), fit(t, text, data, NUTS)
		if exact.Method != Exact || sampled.Method != NUTS || !sampled.Diagnostics.Converged {
			t.Errorf("%s: methods %s and %s, %v", text, exact.Method, sampled.Method, sampled.Warnings)
		}
		agrees(t, text, sampled.of("p"), exact.of("p").Mean, exact.of("p").SD)
	}
}

// Estimates and standard errors of the eight schools (Rubin 1981).
var schools = columns{"school": {1, 2, 3, 4, 5, 6, 7, 8}, "y": {28, 8, -3, 7, -1, 1, 18, 12}, "se": {15, 10, 16, 11, 9, 11, 10, 18}}

const schoolsModel = "y ~ Normal(theta[school], se); theta[school] ~ Normal(mu, tau); mu ~ Flat(); tau ~ HalfNormal(10)"

func TestACentredHierarchyAgreesWithQuadrature(t *testing.T) {
	// With theta and mu integrated out, tau's posterior is known up to a constant (Gelman et al., §5.4).
	var mass, first, second float64
	for tau := 0.005; tau < 80; tau += 0.01 {
		var precision, weighted, squares, logDensity float64
		for j, y := range schools["y"] {
			w := 1 / (schools["se"][j]*schools["se"][j] + tau*tau)
			precision, weighted, squares, logDensity = precision+w, weighted+w*y, squares+w*y*y, logDensity+math.Log(w)/2
		}
		p := math.Exp(logDensity - math.Log(precision)/2 - (squares-weighted*weighted/precision)/2 - tau*tau/200)
		mass, first, second = mass+p, first+p*tau, second+p*tau*tau
	}
	r := fit(t, schoolsModel, schools, Auto)
	if !r.Diagnostics.Converged || r.Diagnostics.Divergences > 0 || len(r.Warnings) > 0 {
		t.Errorf("%+v %v", r.Diagnostics, r.Warnings)
	}
	agrees(t, "tau", r.of("tau"), first/mass, math.Sqrt(second/mass-first*first/mass/mass))
}

func TestHierarchiesAreSampledEfficientlyAtAnyStrength(t *testing.T) {
	for _, spread := range []float64{0, 0.3, 30} {
		effects := simulated(1, 30, func(rng *rand.Rand, _ int) map[string]float64 {
			return map[string]float64{"a": spread * rng.NormFloat64(), "b": spread * rng.NormFloat64() / 20}
		})
		data := simulated(2, 240, func(rng *rand.Rand, i int) map[string]float64 {
			g, day := i%30, float64(3+3*(i/30))
			return map[string]float64{"g": float64(g), "day": day, "y": effects["a"][g] + effects["b"][g]*day + rng.NormFloat64()}
		})
		r := fit(t, `y ~ Normal(a[g] + b[g] * day, s); a ~ Normal(am, at); b ~ Normal(bm, bt)
			am ~ Normal(0, 50); bm ~ Normal(0, 5); at ~ HalfCauchy(10); bt ~ HalfCauchy(1); s ~ Exponential(1)`, data, Auto)
		if d := r.Diagnostics; !d.Converged || !(d.MinESSBulk/float64(d.GradientEvaluations) >= 0.01) {
			t.Errorf("spread %v: %+v %+v", spread, d, *d.Sampling)
		}
	}
}

// people have salaries in dollars and calendar years.
var people = simulated(3, 150, func(rng *rand.Rand, _ int) map[string]float64 {
	salary, year := 6e4+15e3*rng.NormFloat64(), float64(1990+rng.IntN(35))
	row := map[string]float64{
		"salary": salary, "year": year, "z": (salary - 6e4) / 15e3, "decade": (year - 2000) / 10, "noise": 500 * rng.NormFloat64(),
	}
	row["bought"] = math.Floor(rng.Float64() + 1/(1+math.Exp(-row["z"]-row["decade"])))
	row["rich"] = math.Floor(min(salary/6e4, 1))
	return row
})

func TestUnitsOfAPredictorDoNotMatter(t *testing.T) {
	const priors = "; a ~ Flat(); b ~ Flat(); c ~ Flat(); bought ~ Bernoulli(p)"
	raw, scaled := "logit(p) = a + b * salary + c * year; slope = b * 15000"+priors, "logit(p) = a + b * z + c * decade"+priors

	sampled, reference := fit(t, raw, people, Auto), fit(t, scaled, people, Auto)
	if d := sampled.Diagnostics; !d.Converged || d.GradientEvaluations > 2*reference.Diagnostics.GradientEvaluations {
		t.Errorf("%+v", d)
	}
	got, want := sampled.of("slope"), reference.of("b")
	got.MCSEMean = math.Hypot(got.MCSEMean, want.MCSEMean)
	agrees(t, "slope", got, want.Mean, want.SD)

	got, want = fit(t, raw, people, Quap).of("b"), fit(t, scaled, people, Quap).of("b")
	if !(math.Abs(got.Mean*15e3/want.Mean-1) <= 1e-6 && math.Abs(got.SD*15e3/want.SD-1) <= 1e-5) {
		t.Errorf("quap: %v ± %v, want %v ± %v", got.Mean*15e3, got.SD*15e3, want.Mean, want.SD)
	}
}

func TestBadPosteriorsAreNamedAndNotConverged(t *testing.T) {
	few := columns{"z": people["z"][:20], "rich": people["rich"][:20], "noise": people["noise"][:20]}
	heavy := simulated(4, 60, func(rng *rand.Rand, _ int) map[string]float64 {
		return map[string]float64{"y": rng.NormFloat64() / rng.NormFloat64()}
	})
	for _, c := range []struct {
		text       string
		data       columns
		code, name string
	}{
		{"rich ~ Bernoulli(p); logit(p) = a + b * z; a ~ Flat(); b ~ Flat()", few, "improper_posterior", `"b"`},
		{"noise ~ Normal(a + c, 500); a ~ Flat(); c ~ Flat()", few, "improper_posterior", `"c"`},
		{"y ~ StudentT(nu, 0, 1); nu ~ HalfFlat()", heavy, "improper_posterior", `"nu"`},
		{"y ~ Normal(a^2, 0.1); a ~ Normal(0, 3)", columns{"y": {4, 4.1}}, "high_rhat", `"a"`},
		{"y ~ Poisson(a + 0); a ~ Normal(0, 3)", columns{"y": {0, 0}}, "divergences", `"a" is low`},
	} {
		if r := fit(t, c.text, c.data, Auto); r.Diagnostics.Converged || !r.warns(c.code, c.name) {
			t.Errorf("%s: converged %v, %v", c.text, r.Diagnostics.Converged, r.Warnings)
		}
	}
}

func TestAPosteriorPiledAgainstItsBound(t *testing.T) {
	const piled = `"sigma" is piled against its prior's upper bound, 50`
	if r := fit(t, "noise ~ Normal(0, sigma); sigma ~ Uniform(0, 50)", people, Auto); !r.warns("prior_bound", piled) {
		t.Error(r.Warnings)
	}
	if r := fit(t, strings.Replace(schoolsModel, "HalfNormal(10)", "Uniform(0, 100)", 1), schools, Auto); r.warns("prior_bound", "") {
		t.Errorf("a scale near 0 is no pile-up: %v", r.Warnings)
	}
}

func TestTheEndOfAUniform(t *testing.T) {
	// Under a flat prior the posterior is Pareto, from the greatest value, with shape n − 1.
	y := []float64{1, 7, 3, 10, 2, 6, 4, 9, 5, 8, 2, 7}
	r := fit(t, "y ~ Uniform(0, top); top ~ HalfFlat()", columns{"y": y}, Auto)
	if s := r.of("top"); !r.Diagnostics.Converged || !(math.Abs(s.Mean-11) <= 4*s.MCSEMean) {
		t.Errorf("mean %v, want 11; %v", s.Mean, r.Warnings)
	}
}

func TestQuap(t *testing.T) {
	// On its own scale a normal's sd has its mode at the root mean square deviation, with an sd of that over √(2n).
	y := []float64{1, 3, 4, 8, 9, 2, 6, 7}
	r := fit(t, "y ~ Normal(mu, sigma); mu ~ Flat(); sigma ~ Uniform(0, 50)", columns{"y": y}, Quap)
	sigma := math.Sqrt(60.0 / 8)
	for name, want := range map[string][2]float64{"mu": {5, sigma / math.Sqrt(8)}, "sigma": {sigma, sigma / 4}} {
		if got := r.of(name); !(math.Abs(got.Mean-want[0]) <= 1e-6 && math.Abs(got.SD/want[1]-1) <= 1e-5) {
			t.Errorf("%s: %v ± %v, want %v", name, got.Mean, got.SD, want)
		}
	}
	const mirrored = "y ~ Normal(a^2, 0.1); a ~ Normal(0, 3)"
	if r := fit(t, mirrored, columns{"y": {4, 4.1}}, Quap); r.Diagnostics.Converged || !r.warns("several_modes", `"a"`) {
		t.Errorf("two modes: %v", r.Warnings)
	}

	for _, c := range []struct {
		text  string
		data  columns
		words string
	}{
		{schoolsModel, schools, "without bound"},
		{"k ~ Binomial(9, p); p ~ Uniform(0, 1)", columns{"k": {0}}, "edge"},
		{"k ~ Binomial(9, p); p ~ Uniform(0, 1)", columns{"k": {1}}, "outside its range"},
		{"noise ~ Normal(0, sigma); sigma ~ Uniform(0, 50)", people, "edge"},
		{"rich ~ Bernoulli(p); logit(p) = a + b * z; a ~ Flat(); b ~ Flat()", people, "no smooth interior mode"},
		{"noise ~ Normal(a + c, 500); a ~ Flat(); c ~ Flat()", people, "no smooth interior mode"},
	} {
		if _, err := tryFit(t, c.text, c.data, Quap); err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%s: %v", c.text, err)
		}
	}
}

func TestDrawsDoNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fit(t, schoolsModel, schools, Auto)
	runtime.GOMAXPROCS(5)
	if five := fit(t, schoolsModel, schools, Auto); !reflect.DeepEqual(one.Draws, five.Draws) {
		t.Error("the draws differ")
	}
}

// countdown ends after it has been asked a number of times.
type countdown struct {
	context.Context
	left *int
}

func (c countdown) Err() error {
	*c.left--
	if *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAFitIsCancelledInAnyPhase(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, method := range []Method{NUTS, Quap} {
		for _, checks := range []int{0, 5, 40, 150} {
			left := checks
			d := bind(t, "noise ~ StudentT(3, a + b * z, s); a ~ Flat(); b ~ Flat(); s ~ HalfFlat()", people)
			settings := DefaultSettings()
			settings.Method = method
			if _, err := Posterior(countdown{t.Context(), &left}, d, settings); !errors.Is(err, context.Canceled) {
				t.Errorf("%s after %d checks: %v", method, checks, err)
			}
		}
	}
}
