package posterior

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/table"
)

var (
	listX = []float64{-1, 0.5, 2, 0.1}
	listY = []float64{0.3, -0.2, 1.4, 0.9}
	listK = []float64{1, 3, 2, 3}
)

// logMultiNormal takes the correlations row by row.
func logMultiNormal(x, means, sds []float64, correlations ...float64) float64 {
	covariance := mat.NewSymDense(len(x), nil)
	for i := range x {
		covariance.SetSym(i, i, sds[i]*sds[i])
		for j := i + 1; j < len(x); j++ {
			covariance.SetSym(i, j, sds[i]*sds[j]*correlations[0])
			correlations = correlations[1:]
		}
	}
	var gap, solved mat.VecDense
	gap.SubVec(mat.NewVecDense(len(x), x), mat.NewVecDense(len(x), means))
	if solved.SolveVec(covariance, &gap) != nil {
		return math.NaN()
	}
	return -(mat.Dot(&gap, &solved) + math.Log(mat.Det(covariance)) + float64(len(x))*math.Log(2*math.Pi)) / 2
}

func overRows(f func(x, y float64, k int) float64) (sum float64) {
	for i, x := range listX {
		sum += f(x, listY[i], int(listK[i]))
	}
	return sum
}

var listCases = []struct {
	text     string
	logPlain func(v values) float64
}{
	{"c(x, y) ~ MultiNormal(c(m, 1), R, s); m ~ Normal(0, 1); s ~ Exponential(1); R ~ LKJcorr(2)", func(v values) float64 {
		r := v["R[1,2]"]
		logPrior := logPDF(normal(0, 1), v["m"]) - v["s[1]"] - v["s[2]"] + math.Log(0.75*(1-r*r))
		return logPrior + overRows(func(x, y float64, _ int) float64 {
			return logMultiNormal([]float64{x, y}, []float64{v["m"], 1}, []float64{v["s[1]"], v["s[2]"]}, r)
		})
	}},
	{"c(x, y, k) ~ MultiNormal(0, R, c(1, 2, 3)); R ~ LKJcorr(2)", func(v values) float64 {
		a, b, c := v["R[1,2]"], v["R[1,3]"], v["R[2,3]"]
		const integralOfDeterminant = 3 * math.Pi * math.Pi / 16
		return math.Log((1+2*a*b*c-a*a-b*b-c*c)/integralOfDeterminant) + overRows(func(x, y float64, k int) float64 {
			return logMultiNormal([]float64{x, y, float64(k)}, []float64{0, 0, 0}, []float64{1, 2, 3}, a, b, c)
		})
	}},
	{"y ~ Normal(a[g] + b[g] * x + d[g] * k, 1); c(a, b, d)[g] ~ MultiNormal(c(1, 0, -1), R, c(s, 2, 3)); R ~ LKJcorr(1); " +
		"s ~ Exponential(1)", func(v values) float64 {
		effects := []float64{v["a[7]"], v["b[7]"], v["d[7]"]}
		return -v["s"] - math.Log(math.Pi*math.Pi/2) +
			logMultiNormal(effects, []float64{1, 0, -1}, []float64{v["s"], 2, 3}, v["R[1,2]"], v["R[1,3]"], v["R[2,3]"]) +
			overRows(func(x, y float64, k int) float64 {
				return logPDF(normal(effects[0]+effects[1]*x+effects[2]*float64(k), 1), y)
			})
	}},
	{"k ~ Categorical(p); p ~ Dirichlet(c(1, 2, 3))", func(v values) float64 {
		return math.Log(60 * v["p[1]"] * v["p[2]"] * v["p[2]"] * math.Pow(v["p[3]"], 4))
	}},
	{"k ~ Categorical(softmax(0, a, b * x)); a ~ Normal(0, 1); b ~ Normal(0, 1)", func(v values) float64 {
		return logPDF(normal(0, 1), v["a"]) + logPDF(normal(0, 1), v["b"]) + overRows(func(x, _ float64, k int) float64 {
			weights := []float64{1, math.Exp(v["a"]), math.Exp(v["b"] * x)}
			return math.Log(weights[k-1] / (weights[0] + weights[1] + weights[2]))
		})
	}},
	{"k ~ OrderedLogit(b * x, cut); cut ~ Normal(0, 2); b ~ Normal(0, 1)", func(v values) float64 {
		cuts := []float64{math.Inf(-1), v["cut[1]"], v["cut[2]"], math.Inf(1)}
		logPrior := logPDF(normal(0, 1), v["b"]) + logPDF(normal(0, 2), cuts[1]) + logPDF(normal(0, 2), cuts[2])
		return logPrior + overRows(func(x, _ float64, k int) float64 {
			return math.Log(invLogit(cuts[k]-v["b"]*x) - invLogit(cuts[k-1]-v["b"]*x))
		})
	}},
	{"y ~ Normal(b * w, 1); w = gappy^2; gappy ~ Normal(0, 2); b ~ Normal(0, 1)", func(v values) float64 {
		return logPDF(normal(0, 1), v["b"]) + overRows(func(x, y float64, k int) float64 {
			if k == 2 {
				x = v["gappy[3]"]
			}
			return logPDF(normal(0, 2), x) + logPDF(normal(v["b"]*x*x, 1), y)
		})
	}},
}

func TestListsAndImputedValuesMatchThePlainDensity(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	data := table.New(table.FromNumbers("x", listX), table.FromNumbers("y", listY), table.FromNumbers("k", listK),
		table.FromNumbers("g", []float64{7, 7, 7, 7}), table.FromNumbers("gappy", []float64{-1, 0.5, math.NaN(), 0.1}))
	for _, c := range listCases {
		bound := bind(t, c.text, data)
		for _, purpose := range []Purpose{ForMode, ForSampling} {
			posterior := bailout.Must(Compile(bound, purpose))
			target, n := posterior.NewTarget(), posterior.Dimension
			x, gradient, named := make([]float64, n), make([]float64, n), values{}
			for j := range x {
				x[j] = rng.Float64() - 0.5
			}
			// The last share is fixed by the others, so has no part in the Jacobian.
			natural := func(free, x []float64) {
				draws := bound.NewDraws(1)
				target.Store(x, draws, 0, nil)
				free = free[:0]
				for q, quantity := range bound.Quantities {
					named[quantity.Name] = draws[q][0]
					if quantity.Name != "p[3]" {
						free = append(free, draws[q][0])
					}
				}
			}
			natural(make([]float64, n), x)
			want := c.logPlain(named)
			if purpose == ForSampling {
				jacobian := mat.NewDense(n, n, nil)
				fd.Jacobian(jacobian, natural, x, &fd.JacobianSettings{Formula: fd.Central})
				logDet, _ := mat.LogDet(jacobian)
				want += logDet
			}
			if got := target.Gradient(x, gradient); !(math.Abs(got-want) <= 1e-7) {
				t.Errorf("%s\npurpose %d: log density %v, want %v", c.text, purpose, got, want)
			}
			differences := fd.Gradient(nil, func(x []float64) float64 { return target.Gradient(x, make([]float64, n)) }, x,
				&fd.Settings{Formula: fd.Central})
			if !mat.EqualApprox(mat.NewVecDense(n, gradient), mat.NewVecDense(n, differences), 1e-6) {
				t.Errorf("%s\npurpose %d: gradient %v, want %v", c.text, purpose, gradient, differences)
			}
		}
	}
}
