package infer

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/resolve"
)

// The priors of every calibrated kind.
const calibratedPriors = "\nb ~ Uniform(0.2, 0.9); s ~ LogNormal(-1, 0.4)"

// calibratedKind is a model, and a plain simulation of it. That may add hidden values to the truth.
type calibratedKind struct {
	name, text string
	simulate   func(rng *rand.Rand, truth map[string]float64) columns
}

// steps has a row for each t from 1, with the y that next gives.
func steps(count int, next func(t float64) float64) columns {
	c := columns{}
	for t := 1.0; t <= float64(count); t++ {
		c["t"], c["y"] = append(c["t"], t), append(c["y"], next(t))
	}
	return c
}

// gaussianProcess is a draw at 1, 2, and so on, with sd 1 and the Matérn 3/2 kernel.
func gaussianProcess(rng *rand.Rand, points int, length float64) []float64 {
	covariance, z := mat.NewSymDense(points, nil), mat.NewVecDense(points, nil)
	for i := range points {
		for j := range i + 1 {
			r := math.Sqrt(3) * float64(i-j) / length
			covariance.SetSym(i, j, (1+r)*math.Exp(-r))
		}
		z.SetVec(i, rng.NormFloat64())
	}
	var cholesky mat.Cholesky
	cholesky.Factorize(covariance)
	var f mat.VecDense
	f.MulVec(cholesky.RawU().T(), z)
	return f.RawVector().Data
}

var calibratedKinds = []calibratedKind{
	{"moving average", "y ~ Normal(m, s); m[t] = b * (y[t-1] - m[t-1]); m[first] = 0",
		func(rng *rand.Rand, truth map[string]float64) columns {
			shock := 0.0
			return steps(15, func(float64) float64 {
				m := truth["b"] * shock
				shock = truth["s"] * rng.NormFloat64()
				return m + shock
			})
		}},
	{"level", "y ~ Normal(level[t], s); level[t] ~ Normal(level[t-1], b); level[first] ~ Normal(0, b)",
		func(rng *rand.Rand, truth map[string]float64) columns {
			return steps(10, func(float64) float64 {
				truth["level[10]"] += truth["b"] * rng.NormFloat64()
				return truth["level[10]"] + truth["s"]*rng.NormFloat64()
			})
		}},
	{"level under counts", "y ~ Poisson(exp(1 + level[t])); level[t] ~ Normal(b * level[t-1], s); level[first] ~ Normal(0, s)",
		func(rng *rand.Rand, truth map[string]float64) columns {
			return steps(10, func(float64) float64 {
				truth["level[10]"] = truth["b"]*truth["level[10]"] + truth["s"]*rng.NormFloat64()
				return dist.Poisson{Rate: math.Exp(1 + truth["level[10]"])}.Rand(rng)
			})
		}},
	{"smooth function", `y ~ Normal(f[t], s); f[t] ~ GP(1, 5 * b, kernel = "matern32")`,
		func(rng *rand.Rand, truth map[string]float64) columns {
			f := gaussianProcess(rng, 8, 5*truth["b"])
			truth["f[3]"] = f[2]
			return steps(len(f), func(t float64) float64 { return f[int(t)-1] + truth["s"]*rng.NormFloat64() })
		}},
	{"smooth function under counts", `y ~ Poisson(exp(1 + s * f[t])); f[t] ~ GP(1, 5 * b, kernel = "matern32")`,
		func(rng *rand.Rand, truth map[string]float64) columns {
			f := gaussianProcess(rng, 8, 5*truth["b"])
			truth["f[3]"] = f[2]
			return steps(len(f), func(t float64) float64 { return dist.Poisson{Rate: math.Exp(1 + truth["s"]*f[int(t)-1])}.Rand(rng) })
		}},
	{"differential equation", "y ~ Normal(N, s); d(N)/d(t) = b * N * (1 - N / 4); N[0] = 1",
		func(rng *rand.Rand, truth map[string]float64) columns {
			return steps(4, func(t float64) float64 { return 4/(1+3*math.Exp(-truth["b"]*t)) + truth["s"]*rng.NormFloat64() })
		}},
}

// This is TestRanksOfTheTruthAreUniform for rows in order, smooth functions and differential equations.
func TestRanksAreUniformInSeriesAndCurves(t *testing.T) {
	const bins, thin, ranks = 5, 3, 50
	runs := 120
	if testing.Short() {
		runs = 25
	}
	for k, kind := range calibratedKinds {
		t.Run(kind.name, func(t *testing.T) {
			rng, counts := rand.New(rand.NewPCG(uint64(k), 5)), map[string][bins]float64{}
			for run := range runs {
				truth := map[string]float64{"b": 0.2 + 0.7*rng.Float64(), "s": math.Exp(-1 + 0.4*rng.NormFloat64())}
				d := bind(t, kind.text+calibratedPriors, kind.simulate(rng, truth))
				r, err := Posterior(t.Context(), d, Settings{Method: NUTS, Chains: 1, Draws: thin * (ranks - 1), Seed: uint64(run)})
				if err != nil {
					t.Fatal(err)
				}
				for q, quantity := range r.Summary {
					value, isKnown := truth[quantity.Name]
					if !isKnown {
						continue
					}
					rank, count := 0, counts[quantity.Name]
					for i := 0; i < len(r.Draws[q]); i += thin {
						if r.Draws[q][i] < value {
							rank++
						}
					}
					count[rank*bins/ranks]++
					counts[quantity.Name] = count
				}
				if len(counts) != len(truth) {
					t.Fatalf("not all of %v are reported", truth)
				}
			}
			for name, count := range counts {
				expected, chiSquare := float64(runs)/bins, 0.0
				for _, seen := range count {
					chiSquare += (seen - expected) * (seen - expected) / expected
				}
				if _, p := (dist.Gamma{Shape: (bins - 1) / 2.0, Rate: 0.5}).Tails(chiSquare); !(p >= 0.001) {
					t.Errorf("%s: ranks fall as %v (p = %.2g)", name, count, p)
				}
			}
		})
	}
}

// A smooth function can stand in for what the groups have in common, which must not hide how well each group is known.
func TestGroupEffectsBesideASmoothFunctionConverge(t *testing.T) {
	effects := []float64{-0.9, 0.4, 0.1, 1.1, -0.3, -0.6, 0.7, -0.2}
	data := simulated(1, 320, func(rng *rand.Rand, i int) map[string]float64 {
		x, g := float64(rng.IntN(12)), i%len(effects)
		return map[string]float64{"x": x, "g": float64(g), "y": math.Sin(x/2) + effects[g] + 0.1*rng.NormFloat64()}
	})
	r := fit(t, "y ~ Normal(a + f[x] + u[g], s); f[x] ~ GP(eta, 3); u[g] ~ Normal(0, tau)\n"+
		"a ~ Normal(0, 2); s ~ HalfNormal(1); eta ~ HalfNormal(2); tau ~ HalfNormal(1)", data, Auto)
	if d := r.Diagnostics; !d.Converged || d.Tries > 1 {
		t.Errorf("%d tries; %v", d.Tries, r.Warnings)
	}
	if gap, want := r.of("u[3]").Mean-r.of("u[0]").Mean, effects[3]-effects[0]; !(math.Abs(gap-want) < 0.1) {
		t.Errorf("groups are %v apart, want %v", gap, want)
	}
}

var decaying = steps(10, func(t float64) float64 { return 1/(1+t) + math.Sin(7*t)/50 })

func TestAStiffSystemIsRefused(t *testing.T) {
	_, err := tryFit(t, "y ~ Normal(N, 0.1); d(N)/d(t) = -k * (N^2 - 1 / (1 + t)^2); N[0] = 1; k ~ Uniform(1e8, 1e9)", decaying, Auto)
	if err == nil || !strings.Contains(err.Error(), "too stiff") {
		t.Error(err)
	}
}

func TestASolveStopsAtTheDeadline(t *testing.T) {
	const text = "y ~ Normal(N, 0.1); d(N)/d(t) = -k * (N^2 - 1 / (1 + t)^2); N[0] = 1; k ~ Uniform(500, 600)"
	rows := decaying.table()
	model, err := resolve.Model(text, resolve.SchemaOf(rows))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	d, err := design.Bind(ctx, model, rows)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Posterior(ctx, d, DefaultSettings()); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}
