package dist

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
	"bayesd/internal/bayes/special"
)

func law(name string, args ...*ir.Expr) Conditional { return Lookup(name)[0].Apply(args) }

func wrapped(form *Form, d Conditional, options ...*ir.Expr) Conditional {
	return form.Wrapper.Wrap([]Conditional{d}, options)
}

// checkCompiled holds the sum of e's rows to want at the inputs 0.3 and 2, and its gradient to central differences.
// Where want is −∞ the gradient need only be finite.
func checkCompiled(t *testing.T, name string, e *ir.Expr, want float64) {
	t.Helper()
	program, err := density.Compile(t.Context(), 2, []density.Term{{Expr: e, Rows: e.Len}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	run := program.NewEvaluator()
	at := func(input int, step float64) float64 {
		copy(run.Inputs, []float64{0.3, 2})
		run.Inputs[input] += step
		return run.Run()
	}
	for input := range 2 {
		slope := (at(input, 1e-6) - at(input, -1e-6)) / 2e-6
		if got := at(input, 0); !irtest.Near(got, want, 1e-10) {
			t.Errorf("%s is %v, want %v", name, got, want)
			return
		}
		if got := run.Gradient[input]; !special.IsFinite(got) || special.IsFinite(want) && !irtest.Near(got, slope, 1e-5) {
			t.Errorf("%s has slope %d of %v, want %v", name, input, got, slope)
		}
	}
}

// wrapperCase is a distribution of the inputs p = 0.3 and r = 2, with its density and P(X ≤ x) worked out by hand.
type wrapperCase struct {
	name     string
	d        Conditional
	pdf, cdf func(x float64) float64
	mean     float64
}

func wrapperCases() []wrapperCase {
	p, r, n := ir.Input(0, 1), ir.Input(1, 1), ir.Number
	type curve = func(float64) float64
	plain := func(d Conditional, at Distribution) wrapperCase {
		cdf := func(x float64) float64 { lower, _ := at.Tails(x); return lower }
		return wrapperCase{"", d, func(x float64) float64 { return math.Exp(at.LogDensity(x)) }, cdf, at.Mean()}
	}
	average := func(f, g curve) curve { return func(x float64) float64 { return 0.3*f(x) + 0.7*g(x) } }
	mixed := func(name string, a, b wrapperCase) wrapperCase {
		d := MixtureForm.Wrapper.Wrap([]Conditional{a.d, b.d}, []*ir.Expr{p.Scale(0.5), p.Complement().Scale(0.5)})
		return wrapperCase{name, d, average(a.pdf, b.pdf), average(a.cdf, b.cdf), 0.3*a.mean + 0.7*b.mean}
	}
	above := func(name string, c wrapperCase, lower float64) wrapperCase {
		lost := c.cdf(justBelow(lower))
		pdf := func(x float64) float64 { return math.Exp(logCertainty(x >= lower)) * c.pdf(x) / (1 - lost) }
		cdf := func(x float64) float64 { return max(c.cdf(x)-lost, 0) / (1 - lost) }
		return wrapperCase{name, wrapped(TruncatedForm, c.d, n(lower), nil), pdf, cdf, math.NaN()}
	}
	zero := plain(nil, DiscreteUniform{})
	zeros := func(name string, form *Form, inner, rest wrapperCase) wrapperCase {
		pdf := func(x float64) float64 {
			if x == 0 && !inner.d.Base().Family.Discrete {
				return 0.3
			}
			return average(zero.pdf, rest.pdf)(x)
		}
		return wrapperCase{name, wrapped(form, inner.d, p), pdf, average(zero.cdf, rest.cdf), 0.7 * rest.mean}
	}
	poisson := plain(law("Poisson", r), Poisson{2})
	normal := plain(law("Normal", p, r), Normal{0.3, 2})
	gamma := plain(law("Gamma", r, p), Gamma{Shape: 2, Rate: 0.3})
	counts := mixed("counts", plain(law("Binomial", n(2), p), Binomial{2, 0.3}), poisson)
	signed := mixed("signed", plain(law("DiscreteUniform", n(-2), n(1)), DiscreteUniform{-2, 1}), poisson)
	amounts := mixed("amounts", gamma, normal)
	counted := above("", poisson, 1)
	counted.mean = 2 / -math.Expm1(-2)
	hurdle := zeros("hurdle count", HurdleForm, poisson, counted)
	inflatedNormal := zeros("inflated normal", ZeroInflatedForm, normal, normal)
	return []wrapperCase{
		counts, signed, amounts, hurdle, inflatedNormal,
		mixed("bounded", plain(law("Beta", r, r), Beta{2, 2}), plain(law("Uniform", p, r.Plus(0.5)), Uniform{0.3, 2.5})),
		mixed("with a truncation", above("", normal, 1), gamma),
		zeros("inflated count", ZeroInflatedForm, poisson, poisson),
		zeros("inflated mixture", ZeroInflatedForm, counts, counts),
		zeros("hurdle gamma", HurdleForm, gamma, gamma),
		zeros("hurdle normal", HurdleForm, normal, above("", normal, 0)),
		zeros("hurdle mixture", HurdleForm, signed, above("", signed, 1)),
		above("truncated mixture", amounts, 0.5),
		above("mixture in its tail", counts, 6),
		above("truncated hurdle", hurdle, 1.5),
		above("truncated at its zeros", inflatedNormal, 0),
	}
}

func TestWrapperLikelihoods(t *testing.T) {
	for _, c := range wrapperCases() {
		var possible []float64
		total := 0.0
		for _, y := range []float64{-1, 0, 0, 1, 2, 3, 7} {
			name, want := fmt.Sprint(c.name, " at ", y), math.Log(c.pdf(y))
			checkCompiled(t, name, c.d.LogLikelihood(ir.Number(y)), want)
			checkCompiled(t, name+" or below", c.d.LogMass(nil, ir.Number(y)), math.Log(c.cdf(y)))
			if special.IsFinite(want) {
				possible, total = append(possible, y), total+want
			}
		}
		checkCompiled(t, c.name, c.d.LogLikelihood(ir.Column(possible)), total)
		if _, parts := Components(c.d); parts != nil && !c.d.Base().Family.Discrete {
			for _, x := range []float64{-0.5, 0.6, 1.5} {
				checkCompiled(t, c.name+" as a prior", c.d.LogDensity(ir.Input(1, 1).Plus(x-2)), math.Log(c.pdf(x)))
			}
		}
		if family, _, _ := Plain(c.d); family != nil {
			t.Errorf("%s is plain", c.name)
		}
	}
}

func TestWrapperVariates(t *testing.T) {
	const draws = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range wrapperCases() {
		var values []float64
		for _, input := range c.d.Inputs() {
			values = append(values, irtest.Value(input, 0, []float64{0.3, 2}))
		}
		v := c.d.At(values)
		if got := v.Mean(); math.IsNaN(got) != math.IsNaN(c.mean) || !math.IsNaN(got) && !irtest.Near(got, c.mean, 1e-12) {
			t.Errorf("%s has the mean %v, want %v", c.name, got, c.mean)
		}
		for _, p := range []float64{0.11, 0.52, 0.93} {
			x := v.Quantile(p)
			lower, upper := v.Tails(x)
			isFirst := lower >= p-1e-9 && c.cdf(x-1e-6) < p
			if !isFirst || !irtest.Near(lower, c.cdf(x), 1e-10) || !irtest.Near(upper, 1-lower, 1e-10) {
				t.Errorf("%s has the %v quantile %v, with tails %v and %v", c.name, p, x, lower, upper)
			}
			share := 0.0
			for range draws {
				if v.Rand(rng) <= x {
					share += 1.0 / draws
				}
			}
			if !irtest.Near(share, lower, 0.045) {
				t.Errorf("%s has %v of its draws up to %v, want %v", c.name, share, x, lower)
			}
		}
	}
}

func TestWeights(t *testing.T) {
	d := wrapped(WeightedForm, law("Poisson", ir.Input(1, 1)), ir.Column([]float64{0, 2.5, 1}))
	want := 2.5*Poisson{2}.LogDensity(3) + Poisson{2}.LogDensity(0)
	checkCompiled(t, "the weighted sum", d.LogLikelihood(ir.Column([]float64{-1, 3, 0})), want)
}

func TestImpossibleCounts(t *testing.T) {
	p, r, n := ir.Input(0, 1), ir.Input(1, 1), ir.Number
	never := n(math.Inf(-1))
	cannotGiveThree := []Conditional{
		law("Binomial", n(1), p), law("Binomial", n(2), n(1)), law("Binomial", n(5), n(0)), law("Binomial", n(5), n(1)),
		law("Bernoulli", n(0)), law("Poisson", n(0)), law("ZIPoisson", p, n(0)), law("ZIPoisson", n(1), r),
		law("GammaPoisson", n(0), r), Lookup("GammaPoisson")[1].Apply([]*ir.Expr{n(0), r}),
		Lookup("NegBinomial")[1].Apply([]*ir.Expr{r, n(1)}),
		law("BetaBinomial", n(1), p, r), law("BetaBinomial", n(5), n(0), r), law("BetaBinomial", n(5), n(1), r),
		law("Categorical", p, r), law("Categorical", never, p, never, r), law("OrderedLogit", p, r),
		law("DiscreteUniform", n(-1), n(2)), law("DiscreteUniform", n(5), n(1)),
		wrapped(HurdleForm, law("Poisson", n(0)), p), wrapped(HurdleForm, law("Binomial", n(0), p), p),
		wrapped(TruncatedForm, law("Poisson", n(0)), n(1), nil),
	}
	for i, d := range cannotGiveThree {
		for _, y := range []*ir.Expr{n(3), ir.Column([]float64{3, 0, 1})} {
			checkCompiled(t, fmt.Sprint("case ", i), d.LogLikelihood(y), math.Inf(-1))
			total := ir.LogSumExp(d.LogLikelihood(y).Scatter(make([]int32, y.Len), 1), p)
			checkCompiled(t, fmt.Sprint("case ", i, " beside a possible one"), total, 0.3)
		}
	}
	certainOfZero := []Conditional{
		law("Poisson", n(0)), law("Binomial", n(0), p), law("Bernoulli", n(0)), law("GammaPoisson", n(0), r),
		law("BetaBinomial", n(5), n(0), r), law("ZIPoisson", n(1), r),
	}
	for i, d := range certainOfZero {
		checkCompiled(t, fmt.Sprint("certain case ", i), d.LogLikelihood(n(0)), 0)
	}
}

func TestWhatMayGoRoundWhat(t *testing.T) {
	wrappers := []*Form{TruncatedForm, CensoredForm, WeightedForm, MixtureForm, ZeroInflatedForm, HurdleForm}
	for _, outer := range wrappers {
		for _, inner := range append(Lookup("Normal")[:1:1], wrappers...) {
			isRefused := inner == WeightedForm ||
				inner == CensoredForm && outer != WeightedForm ||
				inner == TruncatedForm && outer == TruncatedForm
			if objection := outer.Wrapper.Objection(inner); (objection != "") != isRefused {
				t.Errorf("%s round %s meets the objection %q", outer.Name, inner.Name, objection)
			}
		}
	}
}
