package posterior

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/table"
)

// The models here all have the same two parameters, whose priors are these.
const commonPriors = "\nb ~ Beta(2, 2); s ~ Exponential(1)"

func logCommonPriors(b, s float64) float64 { return math.Log(6*b*(1-b)) - s }

// observation is a row of a few short series, of different lengths.
type observation struct {
	g, t    int
	x, y, k float64
}

// panels are by series and then by time. Their table is shuffled.
type panels [][]observation

func newPanels(rng *rand.Rand) (panels, *table.Table) {
	all := panels{}
	for g, steps := range []int{5, 3} {
		var series []observation
		for t := 1; t <= steps; t++ {
			x := float64(t) + float64(g)/2
			series = append(series, observation{g, t, x, rng.NormFloat64(), float64(rng.IntN(5))})
		}
		all = append(all, series)
	}
	rows := slices.Concat(all...)
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	column := func(name string, of func(observation) float64) *table.Column {
		var numbers []float64
		for _, o := range rows {
			numbers = append(numbers, of(o))
		}
		return table.FromNumbers(name, numbers)
	}
	return all, table.New(
		column("g", func(o observation) float64 { return float64(o.g) }),
		column("t", func(o observation) float64 { return float64(o.t) }),
		column("x", func(o observation) float64 { return o.x }),
		column("y", func(o observation) float64 { return o.y }),
		column("k", func(o observation) float64 { return o.k }),
	)
}

// seriesCase is a model, with its log density in one series as a plain loop.
type seriesCase struct {
	name, text string
	log        func(series []observation, b, s float64, v values) float64
}

// aboutCurve is the log likelihood of y ~ Normal(curve, s).
func aboutCurve(curve func(o observation, b float64) float64) func([]observation, float64, float64, values) float64 {
	return func(series []observation, b, s float64, _ values) (sum float64) {
		for _, o := range series {
			sum += logPDF(normal(curve(o, b), s), o.y)
		}
		return sum
	}
}

func levelOf(v values, o observation) float64 { return v[fmt.Sprintf("level[%d,%d]", o.g, o.t)] }

var seriesCases = []seriesCase{
	{"lags", "y[g, t] ~ Normal(b * y[g, t-1] - x[g, t-2] / 4, s)", func(series []observation, b, s float64, _ values) (sum float64) {
		for t := 2; t < len(series); t++ {
			sum += logPDF(normal(b*series[t-1].y-series[t-2].x/4, s), series[t].y)
		}
		return sum
	}},
	{"moving average", "y ~ Normal(m, s); m[g, t] = b * shock[g, t-1]; shock = y - m; m[g, first] = x[g, first]",
		func(series []observation, b, s float64, _ values) (sum float64) {
			m := series[0].x
			for _, o := range series {
				sum += logPDF(normal(m, s), o.y)
				m = b * (o.y - m)
			}
			return sum
		}},
	{"changing variance", "y ~ Normal(0, sqrt(h)); h[g, t] = s + y[g, t-1]^2 / 4 + b * h[g, t-1]; h[g, first] = s",
		func(series []observation, b, s float64, _ values) (sum float64) {
			h := s
			for _, o := range series {
				sum += logPDF(normal(0, math.Sqrt(h)), o.y)
				h = s + o.y*o.y/4 + b*h
			}
			return sum
		}},
	{"a level under counts", "k ~ Poisson(exp(level[g, t])); level[g, t] ~ Normal(b * level[g, t-1], s); level[first] ~ Normal(1, 2)",
		func(series []observation, b, s float64, v values) (sum float64) {
			prior := normal(1, 2)
			for _, o := range series {
				level := levelOf(v, o)
				sum += logPDF(prior, level) + logPDF(dist.Poisson{Rate: math.Exp(level)}, o.k)
				prior = normal(b*level, s)
			}
			return sum
		}},
	{"volatility with heavy steps", "y ~ Normal(0, exp(level[g, t] / 2)); level[g, t] ~ StudentT(4, b * level[g, t-1], s)\n" +
		"level[first] ~ Normal(0, s)",
		func(series []observation, b, s float64, v values) (sum float64) {
			var prior dist.Distribution = normal(0, s)
			for _, o := range series {
				level := levelOf(v, o)
				sum += logPDF(prior, level) + logPDF(normal(0, math.Exp(level/2)), o.y)
				prior = dist.StudentT{DF: 4, Location: b * level, Scale: s}
			}
			return sum
		}},
	{"a positive level", "k ~ Poisson(level[g, t]); level[g, t] ~ LogNormal(b * log(level[g, t-1]), s); level[first] ~ LogNormal(0, 1)",
		func(series []observation, b, s float64, v values) (sum float64) {
			ofLog := normal(0, 1)
			for _, o := range series {
				level := levelOf(v, o)
				sum += logPDF(ofLog, math.Log(level)) - math.Log(level) + logPDF(dist.Poisson{Rate: level}, o.k)
				ofLog = normal(b*math.Log(level), s)
			}
			return sum
		}},
	{"a level that is integrated out", "y ~ Normal(level[g, t], s); level[g, t] ~ Normal(level[g, t-1], b); level[first] ~ Normal(0, 2)",
		func(series []observation, b, s float64, _ values) float64 {
			return logJointNormal(series, s, func(p, q observation) float64 { return 4 + b*b*float64(min(p.t, q.t)-1) })
		}},
	{"a level that is integrated out, given its rows' volatility", "y ~ Normal(m[g, t], exp(level[g, t]))\n" +
		"m[g, t] ~ Normal(m[g, t-1], b); m[first] ~ Normal(0, 2); level[g, t] ~ Normal(level[g, t-1], s); level[first] ~ Normal(0, s)",
		func(series []observation, b, s float64, v values) (sum float64) {
			before := 0.0
			for _, o := range series {
				sum += logPDF(normal(before, s), levelOf(v, o))
				before = levelOf(v, o)
			}
			return sum + logJointNormal(series, 0, func(p, q observation) float64 {
				return 4 + b*b*float64(min(p.t, q.t)-1) + graph.Indicator(p == q)*math.Exp(2*levelOf(v, p))
			})
		}},
	{"compartments", "y ~ Normal(B, s); d(A)/d(t) = -2 * A; d(B)/d(t) = 2 * A - b * B; A[g, 0] = 1 + g; B[g, 0] = 0",
		aboutCurve(func(o observation, b float64) float64 {
			t := float64(o.t)
			return float64(1+o.g) * 2 / (2 - b) * (math.Exp(-b*t) - math.Exp(-2*t))
		})},
	{"logistic growth", "y ~ Normal(N, s); d(N)/d(t) = b * N * (1 - N); N[g, first] = 0.25",
		aboutCurve(func(o observation, b float64) float64 { return 1 / (1 + 3*math.Exp(-b*float64(o.t-1))) })},
	{"time in the rate", "y ~ Normal(N, s); d(N)/d(t) = -b * t * N; N[g, 0] = 2",
		aboutCurve(func(o observation, b float64) float64 { return 2 * math.Exp(-b*float64(o.t*o.t)/2) })},
}

// logJointNormal is the log density of y, with mean 0, a dense covariance, and independent noise.
func logJointNormal(rows []observation, noise float64, covariance func(p, q observation) float64) float64 {
	matrix, y := mat.NewSymDense(len(rows), nil), mat.NewVecDense(len(rows), nil)
	for i, p := range rows {
		for j, q := range rows {
			matrix.SetSym(i, j, covariance(p, q))
		}
		y.SetVec(i, p.y)
	}
	for i := range rows {
		matrix.SetSym(i, i, matrix.At(i, i)+noise*noise)
	}
	var solved mat.VecDense
	if solved.SolveVec(matrix, y) != nil {
		return math.NaN()
	}
	logDet, _ := mat.LogDet(matrix)
	return -(mat.Dot(y, &solved) + logDet + float64(len(rows))*math.Log(2*math.Pi)) / 2
}

func TestSeriesMatchPlainLoops(t *testing.T) {
	for _, c := range seriesCases {
		t.Run(c.name, func(t *testing.T) {
			matchesPlain(t, c.text, func(all panels, b, s float64, v values) (sum float64) {
				for _, series := range all {
					sum += c.log(series, b, s, v)
				}
				return sum
			})
		})
	}
}

// The kernels are those of Rasmussen and Williams (2006), section 4.2.
func TestSmoothFunctionsMatchADenseCovariance(t *testing.T) {
	squaredExponential := func(r float64) float64 { return math.Exp(-r * r / 2) }
	along := func(correlation func(r float64) float64) func(p, q observation, b float64) float64 {
		return func(p, q observation, b float64) float64 { return 4 * correlation(math.Abs(p.x-q.x)/b) }
	}
	for text, covariance := range map[string]func(p, q observation, b float64) float64{
		`y ~ Normal(f[x], s); f[x] ~ GP(2, b)`:                      along(squaredExponential),
		`y ~ Normal(f[x], s); f[x] ~ GP(2, b, kernel = "matern12")`: along(func(r float64) float64 { return math.Exp(-r) }),
		`y ~ Normal(f[x], s); f[x] ~ GP(2, b, kernel = "matern32")`: along(func(r float64) float64 {
			return (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r)
		}),
		`y ~ Normal(f[x], s); f[x] ~ GP(2, b, kernel = "matern52")`: along(func(r float64) float64 {
			return (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r)
		}),
		`y ~ Normal(f[x], s); f[x] ~ GP(1, b, period = 2.3)`: func(p, q observation, b float64) float64 {
			return math.Exp(-2 * math.Pow(math.Sin(math.Pi*(p.x-q.x)/2.3)/b, 2))
		},
		`y ~ Normal(f[g, t], s); f[g, t] ~ GP(1, 3 * b)`: func(p, q observation, b float64) float64 {
			return squaredExponential(math.Hypot(float64(p.g-q.g), float64(p.t-q.t)) / (3 * b))
		},
		`y ~ Normal(f[x] + k * h[t], s); f[x] ~ GP(1, b); h[t] ~ GP(b, 2)`: func(p, q observation, b float64) float64 {
			return squaredExponential((p.x-q.x)/b) + p.k*q.k*b*b*squaredExponential(float64(p.t-q.t)/2)
		},
	} {
		t.Run(text, func(t *testing.T) {
			matchesPlain(t, text, func(all panels, b, s float64, _ values) float64 {
				return logJointNormal(slices.Concat(all...), s, func(p, q observation) float64 { return covariance(p, q, b) })
			})
		})
	}
}

// matchesPlain holds a model's density and gradient to a plain density and finite differences, before tuning and after. The density of
// the coordinates is the plain one times a Jacobian.
func matchesPlain(t *testing.T, text string, logPlain func(all panels, b, s float64, v values) float64) {
	t.Helper()
	const tolerance = 1e-5 // above a solver's error, and a kernel's jitter
	rng := rand.New(rand.NewPCG(3, 4))
	all, data := newPanels(rng)
	d := bind(t, text+commonPriors, data)
	posterior, err := Compile(d, ForSampling)
	if err != nil {
		t.Fatal(err)
	}
	target, n := posterior.NewTarget(), posterior.Dimension
	x, gradient := make([]float64, n), make([]float64, n)
	for range 3 {
		for j := range x {
			x[j] = rng.Float64() - 0.5
		}
		v := values{}
		for j, value := range target.Values(x) {
			v[d.Quantities[target.Supports()[j].Quantity].Name] = value
		}
		jacobian := mat.NewDense(n, n, nil)
		fd.Jacobian(jacobian, func(natural, x []float64) { copy(natural, target.Values(x)) }, x, &fd.JacobianSettings{Formula: fd.Central})
		logDet, _ := mat.LogDet(jacobian)
		want := logCommonPriors(v["b"], v["s"]) + logPlain(all, v["b"], v["s"], v) + logDet
		want += float64(posterior.noise.Size) * logPDF(normal(0, 1), 0) // what is integrated out stands at 0
		if got := target.Gradient(x, gradient); !(math.Abs(got-want) <= tolerance) {
			t.Errorf("log density %v, want %v", got, want)
		}
		differences := fd.Gradient(nil, func(x []float64) float64 { return target.Gradient(x, make([]float64, n)) }, x,
			&fd.Settings{Formula: fd.Central})
		for j := range gradient {
			if !(math.Abs(gradient[j]-differences[j]) <= tolerance*(1+math.Abs(gradient[j]))) {
				t.Fatalf("gradient %v, want %v", gradient, differences)
			}
		}
		target.Tune(x, nil, target)
	}
}
