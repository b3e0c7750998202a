package marginal_test

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/modeltest"
)

const rows = `{"y": [0.3, 2.1, -0.4, 1.7, 2.6, 0.1], "k": [0, 2, 0, 0, 1, 3], "g": [1, 1, 2, 2, 3, 3], "t": [2, 1, 1, 2, 1, 2],
	"x": [4, 1, 2.5, 6, 4, 9], "seen": [1, null, 0, null, 1, 0], "kind": ["u", null, "v", "w", null, "u"]}`

var (
	y = []float64{0.3, 2.1, -0.4, 1.7, 2.6, 0.1}
	k = []float64{0, 2, 0, 0, 1, 3}
	x = []float64{4, 1, 2.5, 6, 4, 9}

	values = map[string]float64{
		"a": 0.2, "b": 1.9, "c": -0.7, "p": 0.35, "q": 0.8, "mu[1]": -0.1, "mu[2]": 2.2, "mu[3]": 1, "mu[u]": -0.1, "mu[v]": 2.2, "mu[w]": 1,
		"u[1]": 0.4, "u[2]": -1, "u[3]": 1.5, "P[1,1]": 0.7, "P[1,2]": 0.3, "P[2,1]": 0.4, "P[2,2]": 0.6,
	}
	mu         = []float64{-0.1, 2.2, 1}
	transition = [][]float64{{0.7, 0.3}, {0.4, 0.6}}
)

const a, b, c, p, q = 0.2, 1.9, -0.7, 0.35, 0.8

func normal(x, mean float64) float64 { return math.Exp(-(x-mean)*(x-mean)/2) / math.Sqrt(2*math.Pi) }

func poisson(k, rate float64) float64 { return math.Pow(rate, k) * math.Exp(-rate) / math.Gamma(k+1) }

func binomial(k, n, p float64) float64 {
	if k > n {
		return 0
	}
	return math.Gamma(n+1) / math.Gamma(k+1) / math.Gamma(n-k+1) * math.Pow(p, k) * math.Pow(1-p, n-k)
}

func bernoulli(state int, p float64) float64 { return binomial(float64(state), 1, p) }

func choose(condition bool, ifSo, ifNot float64) float64 {
	if condition {
		return ifSo
	}
	return ifNot
}

func product(count int, factor func(i int) float64) float64 {
	total := 1.0
	for i := range count {
		total *= factor(i)
	}
	return total
}

func repeat(states, elements int) []int { return slices.Repeat([]int{states}, elements) }

// withPriors gives one to each parameter that lacks it.
func withPriors(text string) string {
	const normal, beta = "Normal(0, 1)", "Beta(2, 2)"
	priors := map[string]string{"a": normal, "b": normal, "c": normal, "mu": normal, "p": beta, "q": beta, "P": "Dirichlet(c(1, 1))"}
	for _, name := range slices.Sorted(maps.Keys(priors)) {
		isNamed := regexp.MustCompile(`\b` + name + `([^\w(]|$)`).MatchString(text)
		if isNamed && !regexp.MustCompile(`\b`+name+`(\[\w\])? ~`).MatchString(text) {
			text += "; " + name + " ~ " + priors[name]
		}
	}
	return text
}

// Each has the joint probability of the data and of all its unknowns' elements, in the order of the text and with states from 0.
var cases = []struct {
	name, text string
	counts     []int
	joint      func(z []int) float64
}{
	{"mixture", "y_i ~ Normal(mu[z_i], 1); z_i ~ Categorical(c(p / 2, p / 2, 1 - p))", repeat(3, 6), func(z []int) float64 {
		return product(6, func(i int) float64 { return choose(z[i] < 2, p/2, 1-p) * normal(y[i], mu[z[i]]) })
	}},
	{"occupancy", "k ~ Poisson(z[g] * b); z[g] ~ Bernoulli(p)", repeat(2, 3), func(z []int) float64 {
		return product(3, func(g int) float64 { return bernoulli(z[g], p) }) *
			product(6, func(i int) float64 { return poisson(k[i], float64(z[i/2])*b) })
	}},
	{"abundance", "k ~ Binomial(n[g], p); n[g] ~ Truncated(Poisson(b), upper = 4)", repeat(5, 3), func(z []int) float64 {
		mass := poisson(0, b) + poisson(1, b) + poisson(2, b) + poisson(3, b) + poisson(4, b)
		return product(3, func(g int) float64 { return poisson(float64(z[g]), b) / mass }) *
			product(6, func(i int) float64 { return binomial(k[i], float64(z[i/2]), p) })
	}},
	{"group effects", "y ~ Normal(u[g], 1); u[g] ~ Normal(mu[z[g] + 1], 1); z[g] ~ Bernoulli(p)", repeat(2, 3),
		func(z []int) float64 { // given u, the outcome has no unknown
			return product(3, func(g int) float64 { return bernoulli(z[g], p) * normal([]float64{0.4, -1, 1.5}[g], mu[z[g]]) })
		}},
	{"rows within groups within a whole", "y_i ~ Normal(a * s + b * w[g] + c * z_i, 1); s ~ Bernoulli(p); w[g] ~ Bernoulli(q); " +
		"z_i ~ Bernoulli(p)", repeat(2, 10), func(z []int) float64 {
		return bernoulli(z[0], p) * product(3, func(g int) float64 { return bernoulli(z[1+g], q) }) * product(6, func(i int) float64 {
			return bernoulli(z[4+i], p) * normal(y[i], a*float64(z[0])+b*float64(z[1+i/2])+c*float64(z[4+i]))
		})
	}},
	{"a missing predictor", "y ~ Normal(b * seen, 1); seen ~ Bernoulli(p)", repeat(2, 2), func(z []int) float64 {
		seen := []int{1, z[0], 0, z[1], 1, 0}
		return product(6, func(i int) float64 { return bernoulli(seen[i], p) * normal(y[i], b*float64(seen[i])) })
	}},
	{"a missing label", `y ~ Normal(mu[kind] + c * (kind != "v"), 1); kind ~ Categorical(c(p / 2, p / 2, 1 - p))`,
		repeat(3, 2), func(z []int) float64 {
			kind := []int{0, z[0], 1, 2, z[1], 0}
			return product(6, func(i int) float64 {
				return choose(kind[i] < 2, p/2, 1-p) * normal(y[i], mu[kind[i]]+choose(kind[i] != 1, c, 0))
			})
		}},
	{"a change point", "y ~ Normal(ifelse(x < s, a, b) + c * (s == x), 1); s ~ DiscreteUniform(2, 8)", []int{7}, func(z []int) float64 {
		s := float64(2 + z[0])
		return product(6, func(i int) float64 { return normal(y[i], choose(x[i] < s, a, b)+choose(x[i] == s, c, 0)) }) / 7
	}},
	{"a change point that the data bound", "k ~ Poisson(b * (x <= s)); s ~ DiscreteUniform(0, 11)", []int{12}, func(z []int) float64 {
		return product(6, func(i int) float64 { return poisson(k[i], choose(x[i] <= float64(z[0]), b, 0)) }) / 12
	}},
	{"a change point on either side", "y ~ Normal(a * (s < x) + b * (s >= x) + c * (x <= r), 1); c(s, r) ~ DiscreteUniform(3, 7)", []int{5, 5},
		func(z []int) float64 {
			s, r := float64(3+z[0]), float64(3+z[1])
			return product(6, func(i int) float64 { return normal(y[i], choose(s < x[i], a, b)+choose(x[i] <= r, c, 0)) }) / 25
		}},
	{"a bend", "y ~ Normal(a * max(x - s, 0), 1); s ~ DiscreteUniform(0, 5)", []int{6}, func(z []int) float64 {
		return product(6, func(i int) float64 { return normal(y[i], a*max(x[i]-float64(z[0]), 0)) }) / 6
	}},
	{"two change points", "y ~ Normal(a * (x > s) + b * (x >= r), 1); s ~ DiscreteUniform(0, 6); r ~ DiscreteUniform(3, 10)",
		[]int{7, 8}, func(z []int) float64 {
			s, r := float64(z[0]), float64(3+z[1])
			return product(6, func(i int) float64 { return normal(y[i], choose(x[i] > s, a, 0)+choose(x[i] >= r, b, 0)) }) / 56
		}},
	{"change points in order", "y ~ Normal(ifelse(x < s, a, ifelse(x < r, b, c)), 1); s ~ DiscreteUniform(1, 7); " +
		"r ~ DiscreteUniform(s + 1, 8)", []int{7, 7}, func(z []int) float64 {
		s, r := float64(1+z[0]), float64(2+z[1])
		return choose(r > s, 1/(8-s), 0) / 7 * product(6, func(i int) float64 { return normal(y[i], choose(x[i] < s, a, choose(x[i] < r, b, c))) })
	}},
	{"a chain", "y[s] ~ Normal(mu[z[s]], 1); z[s] ~ Categorical(P[z[s-1]])", repeat(2, 6), func(z []int) float64 {
		return product(5, func(i int) float64 { return transition[z[i]][z[i+1]] }) / 2 *
			product(6, func(i int) float64 { return normal(y[i], mu[z[i]]) })
	}},
	{"panels with a start", "y ~ Normal(b * z[g, t], 1); z[g, t] ~ Bernoulli(ifelse(z[g, t-1], q, p)); z[g, first] ~ Bernoulli(0.1)", repeat(2, 6), func(z []int) float64 {
		element := []int{1, 0, 2, 3, 4, 5} // the first two rows are out of order
		return product(3, func(g int) float64 { return bernoulli(z[2*g], 0.1) * bernoulli(z[2*g+1], choose(z[2*g] == 1, q, p)) }) *
			product(6, func(i int) float64 { return normal(y[i], b*float64(z[element[i]])) })
	}},
}

// enumerate gives the sum of a joint probability, and each element's probabilities.
func enumerate(counts []int, joint func([]int) float64) (total float64, shares [][]float64) {
	combinations := 1
	for _, count := range counts {
		shares = append(shares, make([]float64, count))
		combinations *= count
	}
	z := make([]int, len(counts))
	for combination := range combinations {
		for j, count := range counts {
			z[j], combination = combination%count, combination/count
		}
		probability := joint(z)
		total += probability
		for j, state := range z {
			shares[j][state] += probability
		}
	}
	for _, row := range shares {
		for state := range row {
			row[state] /= total
		}
	}
	return total, shares
}

// frameOfInputs reads each parameter from the inputs that its quantities have.
func frameOfInputs(d *design.Design) *design.Frame {
	frame := d.NewFrame()
	for _, v := range d.Model.With(graph.Parameter) {
		frame.Set(v, ir.Input(d.First(v), d.Size(v)))
	}
	return frame
}

func evaluatorOf(t *testing.T, d *design.Design, terms []density.Term) *density.Evaluator {
	t.Helper()
	program, err := density.Compile(t.Context(), len(d.Quantities), terms, nil)
	if err != nil {
		t.Fatal(err)
	}
	return program.NewEvaluator()
}

func TestSumsAndSlopesAgreeWithEnumeration(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			d := modeltest.Bind(t, withPriors(c.text), rows)
			e := evaluatorOf(t, d, marginal.Terms(d, frameOfInputs(d), marginal.Options{}))
			for q, quantity := range d.Quantities {
				e.Inputs[q] = values[quantity.Name]
			}
			total, _ := enumerate(c.counts, c.joint)
			if got := e.Run(); !(math.Abs(got-math.Log(total)) <= 1e-10) {
				t.Errorf("got %v, want %v", got, math.Log(total))
			}
			for q, slope := range slices.Clone(e.Gradient) {
				const step = 1e-6
				e.Inputs[q] += step
				above := e.Run()
				e.Inputs[q] -= 2 * step
				want := (above - e.Run()) / (2 * step)
				e.Inputs[q] += step
				if !(math.Abs(slope-want) <= 1e-6) {
					t.Errorf("the slope in %s is %v, want %v", d.Quantities[q].Name, slope, want)
				}
			}
		})
	}
}

func TestProbabilitiesAgreeWithEnumeration(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			d := modeltest.Bind(t, withPriors(c.text), rows)
			var draws design.Draws
			for _, quantity := range d.Quantities {
				draws = append(draws, []float64{values[quantity.Name]})
			}
			unknowns, err := ancestral.Probabilities(d, draws)
			if err != nil {
				t.Fatal(err)
			}
			var got [][]float64
			for _, unknown := range unknowns {
				got = append(got, unknown.Table.Probabilities...)
			}
			_, want := enumerate(c.counts, c.joint)
			isNear := func(a, b float64) bool { return math.Abs(a-b) <= 1e-10 }
			if !slices.EqualFunc(got, want, func(a, b []float64) bool { return slices.EqualFunc(a, b, isNear) }) {
				t.Errorf("got %v\nwant %v", got, want)
			}
		})
	}
}

func TestOnlyAComparisonMayHaveAStateForEachOfManyRows(t *testing.T) {
	columns := `{"y": [` + strings.Repeat("1, ", 4999) + `2], "x": [` + strings.Repeat("3, ", 4999) + `4]}`
	for mean, isRefused := range map[string]bool{"a * (x > s)": false, "a * max(x - s, 0)": true} {
		d := modeltest.Bind(t, withPriors("y ~ Normal("+mean+", 1); s ~ DiscreteUniform(1, 5000)"), columns)
		err := func() (err error) {
			defer bailout.Catch(&err)
			marginal.Terms(d, frameOfInputs(d), marginal.Options{})
			return nil
		}()
		if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "only compare it with one column") {
			t.Errorf("%s: %v", mean, err)
		}
	}
}
