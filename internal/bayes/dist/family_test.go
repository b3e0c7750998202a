package dist

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

// formCase is a form at given arguments. Those from testdata/forms.py have reference values too.
type formCase struct {
	Name              string
	Arguments         []string
	Values            []float64
	X, Density, Upper float64
}

// edgeCases are legal arguments at which a careless formula fails.
var edgeCases = []formCase{
	{Name: "Gamma", Values: []float64{1, 2}}, {Name: "Weibull", Values: []float64{1, 2}},
	{Name: "Beta", Values: []float64{1, 1}}, {Name: "Poisson", Values: []float64{0}},
	{Name: "Binomial", Values: []float64{5, 0}}, {Name: "Binomial", Values: []float64{5, 1}},
	{Name: "Binomial", Values: []float64{0, 0.5}},
	{Name: "ZIPoisson", Values: []float64{0, 1000}}, {Name: "ZIPoisson", Values: []float64{0.3, 0}},
	{Name: "GammaPoisson", Values: []float64{4, 1e8}}, {Name: "GammaPoisson", Values: []float64{0, 2}},
	{Name: "StudentT", Values: []float64{1e8, 1, 2}}, {Name: "BetaBinomial", Values: []float64{40, 0.3, 1e8}},
}

func readFormCases(t *testing.T) (cases []formCase) {
	t.Helper()
	text, err := os.ReadFile("testdata/forms.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

func (c formCase) form(t *testing.T) *Form {
	t.Helper()
	for _, form := range Lookup(c.Name) {
		isCalled := func(a Argument, name string) bool { return a.Name == name }
		if c.Arguments == nil || slices.EqualFunc(form.Arguments, c.Arguments, isCalled) {
			return form
		}
	}
	t.Fatalf("no form %s%v", c.Name, c.Arguments)
	return nil
}

// instance is a family at a case's arguments: as constants, as inputs, and as a Distribution.
type instance struct {
	*Family
	fixed, free []*ir.Expr
	inputs      []float64
	d           Distribution
}

func (c formCase) instance(t *testing.T) instance {
	t.Helper()
	form := c.form(t)
	in := instance{Family: form.Family, inputs: c.Values}
	for k, value := range c.Values {
		in.fixed, in.free = append(in.fixed, ir.Number(value)), append(in.free, ir.Input(k, 1))
		if form.Arguments[k].Domain.MustBeData() {
			in.free[k] = in.fixed[k]
		}
	}
	if form.Convert != nil {
		in.fixed, in.free = form.Convert(in.fixed), form.Convert(in.free)
	}
	var p []float64
	for _, parameter := range in.fixed {
		p = append(p, parameter.At(0))
	}
	in.d = in.New(p)
	return in
}

func forEachInstance(t *testing.T, cases []formCase, check func(t *testing.T, in instance)) {
	for _, c := range cases {
		t.Run(fmt.Sprint(c.Name, c.Values), func(t *testing.T) { check(t, c.instance(t)) })
	}
}

// points are values across the support, and its ends.
func (in instance) points() []float64 {
	xs := []float64{
		in.d.Quantile(1e-12),
		in.d.Quantile(0.2),
		in.d.Quantile(0.7),
		in.d.UpperQuantile(1e-12),
		in.d.Support().Lower,
		in.d.Support().Upper,
	}
	return slices.DeleteFunc(xs, func(x float64) bool { return math.IsInf(in.d.LogDensity(x), 0) })
}

// bounds are places to cut at: within the support, at its ends and beyond them.
func (in instance) bounds() []float64 {
	return append(in.points(), -1, 0, 0.5, 1, 2.5, min(in.d.Support().Upper+1, 20))
}

func expectNear(t *testing.T, what string, e *ir.Expr, want float64) {
	t.Helper()
	if got := e.Values[0]; !irtest.Near(got, want, 1e-11) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestFormsMeanWhatSciPyDoes(t *testing.T) {
	covered := map[*Form]bool{}
	for _, c := range readFormCases(t) {
		form, in, x := c.form(t), c.instance(t), ir.Number(c.X)
		covered[form] = true
		kept := ir.Number(0)
		if form.Half {
			kept = in.LogMass(kept, nil, in.fixed)
		}
		expectNear(t, c.Name+"'s log density", in.LogDensity(x, in.fixed).Sub(kept), math.Log(c.Density))
		expectNear(t, c.Name+"'s log tail", in.LogTail(x, in.fixed, true).Sub(kept), math.Log(c.Upper))
	}
	for _, name := range Names() {
		for _, form := range Lookup(name) {
			if !covered[form] && form.Family != FlatFamily && form.Wrapper == nil && !form.Family.IsSmooth && !form.TakesLists() {
				t.Errorf("%s has no case in testdata/forms.py", name)
			}
		}
	}
}

func TestSpellingsAreUnambiguous(t *testing.T) {
	for key, list := range forms {
		for _, form := range list[1:] {
			if !slices.ContainsFunc(form.Arguments, func(a Argument) bool { return a.IsNamedOnly }) {
				t.Errorf("%s has several meanings", key)
			}
			var names []string
			for _, argument := range form.Arguments {
				names = append(append(names, argument.Name), argument.Aliases...)
			}
			slices.Sort(names)
			if len(slices.Compact(slices.Clone(names))) < len(names) {
				t.Errorf("%s repeats one of %v", form.Name, names)
			}
		}
	}
}

func TestFormulasAgreeWithDistributions(t *testing.T) {
	forEachInstance(t, append(readFormCases(t), edgeCases...), func(t *testing.T, in instance) {
		support := Support{Lower: math.Inf(-1), Upper: math.Inf(1), Discrete: in.Discrete}
		if in.Bounds != nil {
			lower, upper := in.Bounds(in.fixed)
			support.Lower = lower.At(0)
			if upper != nil {
				support.Upper = upper.At(0)
			}
		}
		if support != in.d.Support() {
			t.Errorf("the support is %v, want %v", support, in.d.Support())
		}
		for _, x := range in.points() {
			expectNear(t, fmt.Sprint("the log density at ", x), in.LogDensity(ir.Number(x), in.fixed), in.d.LogDensity(x))
		}
		for _, x := range in.bounds() {
			lower, upper := in.d.Tails(x)
			for isUpper, tail := range map[bool]float64{false: lower, true: upper} {
				if got := in.LogTail(ir.Number(x), in.fixed, isUpper); tail > 1e-300 || !(got.At(0) <= -690) {
					expectNear(t, fmt.Sprint("the log tail at ", x, isUpper), got, math.Log(tail))
				}
			}
		}
	})
}

func TestLogMass(t *testing.T) {
	forEachInstance(t, readFormCases(t), func(t *testing.T, in instance) {
		for _, lower := range in.bounds() {
			for _, upper := range in.bounds() {
				before := lower
				if in.Discrete {
					before = math.Ceil(lower) - 1
				}
				got := in.LogMass(ir.Number(lower), ir.Number(upper), in.fixed)
				want := math.Log(max(massBetween(in.d, before, upper), 0))
				if !irtest.Near(got.At(0), want, 1e-11) {
					t.Errorf("the log mass from %v to %v is %v, want %v", lower, upper, got.At(0), want)
				}
			}
		}
	})
}

func TestLogMassInFarTails(t *testing.T) {
	mass := func(name string, lower, upper float64, values ...float64) *ir.Expr {
		in := formCase{Name: name, Values: values}.instance(t)
		return in.LogMass(ir.Number(lower), ir.Number(upper), in.fixed)
	}
	inf := math.Inf(1) // the decimals below are from mpmath
	expectNear(t, "a normal above", mass("Normal", 45, 45.01, 0, 1), -1018.2407002377319)
	expectNear(t, "a normal below", mass("Normal", -45.01, -45, 0, 1), -1018.2407002377319)
	expectNear(t, "a nearly normal t", mass("StudentT", 45, inf, 1e8, 0, 1), -1017.215832695439)
	expectNear(t, "a gamma", mass("Gamma", 2000, inf, 2, 1), math.Log(2001)-2000)
	expectNear(t, "a Weibull", mass("Weibull", -inf, 1e-10, 50, 1), -500*math.Ln10)
	expectNear(t, "a Poisson above", mass("Poisson", 499.5, 500.5, 1), Poisson{1}.LogDensity(500))
	expectNear(t, "a Poisson below", mass("Poisson", -1, 1, 5000), math.Log(5001)-5000)
	expectNear(t, "a binomial", mass("Binomial", 5000, inf, 5000, 0.5), -5000*math.Ln2)
	expectNear(t, "an improper family", FlatFamily.LogMass(ir.Number(0), nil, nil), 0)
}

func TestHalfNormalisersFold(t *testing.T) {
	for _, c := range readFormCases(t) {
		in := c.instance(t)
		if c.form(t).Half && c.form(t).Convert != nil && c.Name != "dhalfcauchy" {
			expectNear(t, c.Name, in.LogMass(ir.Number(0), nil, in.free), -math.Ln2)
		}
	}
}

func TestSlopes(t *testing.T) {
	forEachInstance(t, readFormCases(t), func(t *testing.T, in instance) {
		points := []float64{in.d.Quantile(0.01), in.d.Quantile(0.45), in.d.UpperQuantile(0.01)}
		for _, at := range points {
			x, inputs := ir.Number(at), in.inputs
			if !in.Discrete {
				x, inputs = ir.Input(len(inputs), 1), append(slices.Clone(inputs), at)
			}
			irtest.CheckGradient(t, "the log density", in.LogDensity(x, in.free), inputs)
			irtest.CheckGradient(t, "the mass below", in.LogMass(nil, x, in.free), inputs)
			irtest.CheckGradient(t, "the mass above", in.LogMass(x, nil, in.free), inputs)
			irtest.CheckGradient(t, "the mass between", in.LogMass(ir.Number(in.d.Quantile(0.002)), x, in.free), inputs)
		}
	})
}

func TestSlopesAreFiniteAtEdges(t *testing.T) {
	forEachInstance(t, append(readFormCases(t), edgeCases...), func(t *testing.T, in instance) {
		for _, at := range in.bounds() {
			xs := []*ir.Expr{ir.Number(at)}
			if !in.Discrete {
				xs = append(xs, ir.Input(len(in.inputs), 1))
			}
			inputs := append(slices.Clone(in.inputs), at)
			for _, x := range xs {
				for _, e := range []*ir.Expr{in.LogTail(x, in.free, false), in.LogTail(x, in.free, true), in.LogMass(x, x.Plus(1), in.free)} {
					value, gradient := irtest.Value(e, 0, inputs), irtest.Gradient(e, 0, inputs)
					isNotFinite := func(slope float64) bool { return math.IsNaN(slope) || math.IsInf(slope, 0) }
					if !(value <= 1e-15) || slices.ContainsFunc(gradient, isNotFinite) {
						t.Errorf("at %v a log probability is %v, with the gradient %v", at, value, gradient)
					}
				}
			}
		}
	})
}

func TestGammaPoissonUnderALogLink(t *testing.T) {
	e := gammaPoissonFamily.LogDensity(ir.Number(7), []*ir.Expr{ir.Input(0, 1).Exp(), ir.Input(1, 1)})
	for _, phi := range []float64{0.01, 3, 1e8} {
		inputs := []float64{1.5, phi}
		if got, want := irtest.Value(e, 0, inputs), (NegativeBinomial{phi, math.Exp(1.5)}).LogDensity(7); !irtest.Near(got, want, 1e-12) {
			t.Errorf("at phi = %v: got %v, want %v", phi, got, want)
		}
		irtest.CheckGradient(t, "the log density", e, inputs)
	}
}

func TestHumpsAndStandardDensities(t *testing.T) {
	forEachInstance(t, readFormCases(t), func(t *testing.T, in instance) {
		if in.LocationScale == nil {
			return
		}
		location, scale := in.LocationScale(in.fixed)
		for _, z := range []float64{-1, 0.3, 1} {
			x, stretch := location.At(0)+z*scale.At(0), scale.At(0)
			if support := in.d.Support(); support.Upper == 1 {
				x = 1 / (1 + math.Exp(-x))
			} else if support.Lower == 0 {
				x, stretch = math.Exp(x), stretch*math.Exp(x)
			}
			if lower, upper := in.d.Tails(x); !(min(lower, upper) >= 0.05) || (lower < upper) != (z < 0) && z != 0.3 {
				t.Errorf("%v widths from the centre the tails are %v and %v", z, lower, upper)
			}
			if in.Standard != nil {
				expectNear(t, "the standard density", in.Standard(ir.Number(z), in.fixed), in.d.LogDensity(x)+math.Log(stretch))
			}
		}
	})
}
