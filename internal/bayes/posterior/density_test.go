package posterior

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/table"
)

// A generated model is put together from pieces, each of which is both text and plain Go. The Go computes the
// log density row by row from the distributions' own densities, with none of the formulas or their rewrites.

type values map[string]float64

// row is one observation's data, and the parameters.
type row struct {
	values
	x, z, y, flag float64
	g             int
}

func (r row) of(name string) float64 { return r.values[fmt.Sprintf("%s[%d]", name, r.g)] }

const generatedGroups = 3

type predictorPiece struct {
	text, priors string
	value        func(row) float64
	logPrior     func(values) float64
}

func eachGroup(v values, f func(row) float64) (sum float64) {
	for g := range generatedGroups {
		sum += f(row{values: v, g: g})
	}
	return sum
}

func logPDF(d dist.Distribution, x float64) float64 { return d.LogDensity(x) }
func normal(mu, sigma float64) dist.Normal          { return dist.Normal{Mu: mu, Sigma: sigma} }
func exponential(rate float64) dist.Gamma           { return dist.Gamma{Shape: 1, Rate: rate} }
func invLogit(x float64) float64                    { return 1 / (1 + math.Exp(-x)) }

func logMass(d dist.Distribution, above, upTo float64) float64 {
	low, _ := d.Tails(above)
	high, _ := d.Tails(upTo)
	return math.Log(high - low)
}

var predictorPieces = []predictorPiece{
	{"a", "a ~ Normal(0.3, 2)", func(r row) float64 { return r.values["a"] },
		func(v values) float64 { return logPDF(normal(0.3, 2), v["a"]) }},
	{"b * (x - 0.5) / 3", "b ~ Laplace(0, 1)", func(r row) float64 { return r.values["b"] * (r.x - 0.5) / 3 },
		func(v values) float64 { return -math.Abs(v["b"]) - math.Ln2 }},
	{"c * (z == 1)", "c ~ Uniform(-1, 2)", func(r row) float64 { return r.values["c"] * graph.Indicator(r.z == 1) },
		func(values) float64 { return -math.Log(3) }},
	{"ifelse(z > 0, (z / 2)^d, -d)", "d ~ Truncated(Normal(1, 1), lower = 0.2)",
		func(r row) float64 {
			if r.z > 0 {
				return math.Pow(r.z/2, r.values["d"])
			}
			return -r.values["d"]
		},
		func(v values) float64 { return logPDF(normal(1, 1), v["d"]) - logMass(normal(1, 1), 0.2, math.Inf(1)) }},
	{"u[g] + w[g] * z", "u ~ Normal(m, tau); w[j] ~ StudentT(4, 0, tau); m ~ Normal(0, 1); tau ~ Cauchy(0, 1)",
		func(r row) float64 { return r.of("u") + r.of("w")*r.z },
		func(v values) float64 {
			return logPDF(normal(0, 1), v["m"]) + math.Log(2/math.Pi/(1+v["tau"]*v["tau"])) + eachGroup(v, func(r row) float64 {
				return logPDF(normal(v["m"], v["tau"]), r.of("u")) + logPDF(dist.StudentT{DF: 4, Scale: v["tau"]}, r.of("w"))
			})
		}},
	{"lift[g] + tilt[g] * x", "c(lift, tilt)[g] ~ MultiNormal(c(1, 0), 0.6, c(tp, 2)); tp ~ Exponential(1)",
		func(r row) float64 { return r.of("lift") + r.of("tilt")*r.x },
		func(v values) float64 {
			return -v["tp"] + eachGroup(v, func(r row) float64 {
				return logMultiNormal([]float64{r.of("lift"), r.of("tilt")}, []float64{1, 0}, []float64{v["tp"], 2}, 0.6)
			})
		}},
	{"inner[g, flag]", "inner[g, flag] ~ Laplace(outer[g] / 2, ti); outer[g] ~ Normal(0, ti); ti ~ Exponential(2)",
		func(r row) float64 { return r.values[fmt.Sprintf("inner[%d,%v]", r.g, r.flag)] },
		func(v values) float64 {
			return logPDF(exponential(2), v["ti"]) + eachGroup(v, func(r row) float64 {
				sum := logPDF(normal(0, v["ti"]), r.of("outer"))
				for flag := range 2 {
					if inner, occurs := v[fmt.Sprintf("inner[%d,%d]", r.g, flag)]; occurs {
						sum += logPDF(dist.Laplace{Location: r.of("outer") / 2, Scale: v["ti"]}, inner)
					}
				}
				return sum
			})
		}},
	{"log(f[g]) / 2", "f[g] ~ Gamma(k, k + g); k ~ Exponential(0.5)", func(r row) float64 { return math.Log(r.of("f")) / 2 },
		func(v values) float64 {
			return logPDF(exponential(0.5), v["k"]) + eachGroup(v, func(r row) float64 {
				return logPDF(dist.Gamma{Shape: v["k"], Rate: v["k"] + float64(r.g)}, r.of("f"))
			})
		}},
}

// outcomePiece is a likelihood of the predictor eta and, if it uses one, a positive parameter s.
type outcomePiece struct {
	text string
	draw dist.Distribution
	log  func(r row, eta, s float64) float64
}

var outcomePieces = []outcomePiece{
	{"y ~ Normal(eta, s)", normal(0, 2), func(r row, eta, s float64) float64 { return logPDF(normal(eta, s), r.y) }},
	{"y ~ Normal(eta, s * (1 + z))", normal(0, 2), func(r row, eta, s float64) float64 { return logPDF(normal(eta, s*(1+r.z)), r.y) }},
	{"y ~ StudentT(3 + s, eta, s)", normal(0, 2), func(r row, eta, s float64) float64 {
		return logPDF(dist.StudentT{DF: 3 + s, Location: eta, Scale: s}, r.y)
	}},
	{"y ~ LogNormal(eta, s)", exponential(1), func(r row, eta, s float64) float64 {
		return logPDF(normal(eta, s), math.Log(r.y)) - math.Log(r.y)
	}},
	{"y ~ Gamma(s, s / mu); log(mu) = eta", exponential(1), func(r row, eta, s float64) float64 {
		return logPDF(dist.Gamma{Shape: s, Rate: s / math.Exp(eta)}, r.y)
	}},
	{"y ~ Censored(Weibull(s, exp(eta)), right = flag)", exponential(1), func(r row, eta, s float64) float64 {
		hazard := math.Pow(r.y/math.Exp(eta), s)
		return (1-r.flag)*math.Log(s*hazard/r.y) - hazard
	}},
	{"y ~ Censored(Truncated(Normal(eta, s), lower = -1), left = flag)", exponential(1), func(r row, eta, s float64) float64 {
		d := normal(eta, s)
		return r.flag*logMass(d, -1, r.y) + (1-r.flag)*logPDF(d, r.y) - logMass(d, -1, math.Inf(1))
	}},
	{"y ~ Beta2(p, s); logit(p) = eta", dist.Beta{Alpha: 2, Beta: 2}, func(r row, eta, s float64) float64 {
		return logPDF(dist.Beta{Alpha: invLogit(eta) * s, Beta: invLogit(-eta) * s}, r.y)
	}},
	{"y ~ Bernoulli(p); logit(p) = eta * s", dist.Binomial{Trials: 1, Prob: 0.4}, func(r row, eta, s float64) float64 {
		return logPDF(dist.Binomial{Trials: 1, Prob: invLogit(eta * s)}, r.y)
	}},
	{"y ~ Binomial(4 + z, p); probit(p) = eta * s / 4", dist.Binomial{Trials: 4, Prob: 0.4}, func(r row, eta, s float64) float64 {
		p, _ := normal(0, 1).Tails(eta * s / 4)
		return logPDF(dist.Binomial{Trials: 4 + r.z, Prob: p}, r.y)
	}},
	{"y ~ BetaBinomial(4, p, s); cloglog(p) = eta / 4", dist.Binomial{Trials: 4, Prob: 0.4}, func(r row, eta, s float64) float64 {
		q := math.Exp(-math.Exp(eta / 4))
		return logPDF(dist.BetaBinomial{Trials: 4, Alpha: (1 - q) * s, Beta: q * s}, r.y)
	}},
	{"y ~ Truncated(Poisson(s * (1 + z) * exp(eta)), upper = 20)", dist.Poisson{Rate: 2}, func(r row, eta, s float64) float64 {
		d := dist.Poisson{Rate: s * (1 + r.z) * math.Exp(eta)}
		return logPDF(d, r.y) - logMass(d, -1, 20)
	}},
	{"y ~ GammaPoisson(mu, s); log(mu) = eta", dist.Poisson{Rate: 2}, func(r row, eta, s float64) float64 {
		return logPDF(dist.NegativeBinomial{Size: s, Mu: math.Exp(eta)}, r.y)
	}},
	{"y ~ ZIPoisson(inv_logit(-s), exp(eta))", dist.Poisson{Rate: 1}, func(r row, eta, s float64) float64 {
		return math.Log(invLogit(-s)*graph.Indicator(r.y == 0) + invLogit(s)*math.Exp(logPDF(dist.Poisson{Rate: math.Exp(eta)}, r.y)))
	}},
}

func bind(t *testing.T, text string, data *table.Table) *design.Design {
	t.Helper()
	model, err := resolve.Model(text, resolve.SchemaOf(data))
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	d, err := design.Bind(t.Context(), model, data)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return d
}

// generated is a random model, bound to random data.
type generated struct {
	*design.Design
	text     string
	logPlain func(values) float64
}

func generate(t *testing.T, rng *rand.Rand, outcome outcomePiece) generated {
	t.Helper()
	var pieces []predictorPiece
	var terms, priors []string
	for _, i := range rng.Perm(len(predictorPieces))[:1+rng.IntN(4)] {
		p := predictorPieces[i]
		pieces, terms, priors = append(pieces, p), append(terms, p.text), append(priors, p.priors)
	}
	text := strings.Join(append(priors, outcome.text, "s ~ LogNormal(0, 1)", "eta = "+strings.Join(terms, " + ")), "\n")

	rows, columns := make([]row, 30), map[string][]float64{}
	for i := range rows {
		r := row{
			x:    rng.NormFloat64(),
			z:    float64(rng.IntN(3)),
			y:    outcome.draw.Rand(rng),
			flag: float64(rng.IntN(2)),
			g:    i % generatedGroups,
		}
		if i == 7 {
			r.y = math.NaN()
		}
		rows[i] = r
		for name, x := range (values{"x": r.x, "z": r.z, "y": r.y, "flag": r.flag, "g": float64(r.g)}) {
			columns[name] = append(columns[name], x)
		}
	}
	var list []*table.Column
	for _, name := range []string{"x", "z", "y", "flag", "g"} {
		list = append(list, table.FromNumbers(name, columns[name]))
	}
	return generated{bind(t, text, table.New(list...)), text, func(v values) float64 {
		sum := logPDF(normal(0, 1), math.Log(v["s"])) - math.Log(v["s"])
		for _, p := range pieces {
			sum += p.logPrior(v)
		}
		for _, r := range rows {
			eta := 0.0
			for _, p := range pieces {
				r.values = v
				eta += p.value(r)
			}
			if !math.IsNaN(r.y) {
				sum += outcome.log(r, eta, v["s"])
			}
		}
		return sum
	}}
}

// parametersAt fills natural with the parameters at the coordinates x, and returns them by name.
func (g generated) parametersAt(target *Target, natural, x []float64) values {
	draws, named := g.NewDraws(1), values{}
	target.Store(x, draws, 0, nil)
	for i, s := range target.Supports() {
		natural[i] = draws[s.Quantity][0]
		named[g.Quantities[s.Quantity].Name] = natural[i]
	}
	return named
}

// The density of the coordinates is the plain one times a Jacobian, which is found here by finite differences.
func TestCompiledModelsMatchThePlainDensity(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 20 * len(outcomePieces) {
		g := generate(t, rng, outcomePieces[i%len(outcomePieces)])
		for _, purpose := range []Purpose{ForMode, ForSampling} {
			posterior, err := Compile(g.Design, purpose)
			if err != nil {
				t.Fatalf("%s\n%v", g.text, err)
			}
			target, n := posterior.NewTarget(), posterior.Dimension
			x, natural, gradient := make([]float64, n), make([]float64, n), make([]float64, n)
			for j := range x {
				x[j] = rng.Float64() - 0.5
			}
			want := g.logPlain(g.parametersAt(target, natural, x))

			before := slices.Clone(natural)
			target.Tune(x, nil, target)
			g.parametersAt(target, natural, x)
			if !mat.EqualApprox(mat.NewVecDense(n, natural), mat.NewVecDense(n, before), 1e-9) {
				t.Fatalf("%s\ntuning moved the parameters from %v to %v", g.text, before, natural)
			}

			tolerance := 1e-10 * (1 + math.Abs(want))
			if purpose == ForSampling {
				jacobian := mat.NewDense(n, n, nil)
				fd.Jacobian(jacobian, func(natural, x []float64) { g.parametersAt(target, natural, x) }, x,
					&fd.JacobianSettings{Formula: fd.Central})
				logDet, _ := mat.LogDet(jacobian)
				want, tolerance = want+logDet, tolerance+1e-6
			}
			if got := target.Gradient(x, gradient); !(math.Abs(got-want) <= tolerance) {
				t.Fatalf("%s\npurpose %d: log density %v, want %v", g.text, purpose, got, want)
			}
			differences := fd.Gradient(nil, func(x []float64) float64 { return target.Gradient(x, make([]float64, n)) }, x,
				&fd.Settings{Formula: fd.Central})
			for j := range gradient {
				if !(math.Abs(gradient[j]-differences[j]) <= 1e-6*(1+math.Abs(want)+math.Abs(gradient[j]))) {
					t.Fatalf("%s\npurpose %d: gradient %v, want %v", g.text, purpose, gradient, differences)
				}
			}
		}
	}
}
