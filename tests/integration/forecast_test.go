package integration

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// half is a parameter that is as good as known, so that predictions have closed forms.
const half = "\nh ~ Normal(0.5, 1e-7)"

const (
	wordChain = "s[t] ~ Categorical(P[s[t-1]]); P[j] ~ Dirichlet(c(1, 1))"
	weather   = `{"t":[1,2,3,4,5],"s":["rain","sun","sun","sun","sun"]}`
)

// moments are the mean and sd of a prediction, known by its row and name.
type moments map[string][2]float64

func (m moments) check(t *testing.T, got reply) {
	t.Helper()
	m.checkUnder(t, "/predictions/", got)
}

func (m moments) checkUnder(t *testing.T, pointer string, got reply) {
	t.Helper()
	const standardErrors = 5 / 44.0 // of a mean, in sds, where 2,000 draws are effective
	for name, want := range m {
		got.within(t, pointer+name+"/mean", want[0], standardErrors*want[1]+1e-4)
		got.within(t, pointer+name+"/sd", want[1], standardErrors*want[1]+1e-4)
	}
}

func bernoulli(p float64) [2]float64 { return [2]float64{p, math.Sqrt(p * (1 - p))} }

func TestForecastsAgreeWithClosedFormsAndWithTheStoredFit(t *testing.T) {
	const series = `{"t":[3,1,2],"y":[8,1,2],"x":[4,0,2]}`
	s := start(t)
	for _, c := range []struct {
		name, model, data, rows string
		want                    moments
		warning                 string
	}{
		{"an autoregression, with rows in any order", "y[t] ~ Normal(h * y[t-1], 1)" + half, series, `{"t":[6,4,5]}`,
			moments{"1/y": {4, 1}, "2/y": {2, math.Sqrt(1.25)}, "0/y": {1, math.Sqrt(1.3125)}}, ""},
		{"two lags, in the order of the file", "y[s] ~ Normal(h * y[s-1] + y[s-2] + x, 1)" + half, series, `{"x":[1,0]}`,
			moments{"0/y": {3, 1}, "1/y": {3.5, math.Sqrt(1.25)}}, ""},
		{"outcomes that are given", "y[t] ~ Normal(h * y[t-1], 1)" + half, series, `{"t":[4,5,6],"y":[20,null,null]}`,
			moments{"0/y": {4, 1}, "1/y": {10, 1}, "2/y": {5, math.Sqrt(1.25)}}, "one_step_ahead"},
		{"the fitted rows again", "y[t] ~ Normal(m, 1); m = h * y[t-1]" + half, series, series,
			moments{"1/y": {1, 0}, "2/y": {0.5, 1}, "0/m": {1, 0}}, "no_past"},
		{"a lag of a predictor", "y[t] ~ Normal(h * log(1 + x[t-1]), 1)" + half, series, `{"t":[4,5],"x":[9,0]}`,
			moments{"0/y": {math.Log(5) / 2, 1}, "1/y": {math.Log(10) / 2, 1}}, ""},
		{"a recursion", "y ~ Normal(stock, 1); stock[t] = x + h * stock[t-1]; stock[first] = x" + half, series, `{"t":[4,5],"x":[1,0]}`,
			moments{"0/stock": {3.5, 0}, "1/y": {1.75, 1}}, ""},
		// The errors were 1, 1.5 and 7.25.
		{"a moving average", "y ~ Normal(m, 1); e[t] = y - m; m[t] = h * e[t-1]; m[first] = 0" + half, series, `{"t":[4,5,6]}`,
			moments{"0/y": {3.625, 1}, "1/y": {0, math.Sqrt(1.25)}, "2/y": {0, math.Sqrt(1.25)}}, ""},
		// The last error was 8 − 4.
		{"errors that are correlated", "y ~ Normal(x + h * e[t-1], 1); e[t] = y - x" + half, series, `{"t":[4,5],"x":[1,0]}`,
			moments{"0/y": {3, 1}, "1/y": {1, math.Sqrt(1.25)}}, ""},
		// The last difference was 6.
		{"differences", "dy[t] = y - y[t-1]; dy ~ Normal(h * dy[t-1], 1)" + half, series, `{"t":[4,5]}`,
			moments{"0/dy": {3, 1}, "1/dy": {1.5, math.Sqrt(1.25)}}, ""},
		{"steps that were fitted empty", "y[t] ~ Normal(h * y[t-1], 1)" + half, `{"t":[1,2,3,4],"y":[1,8,null,null]}`, `{"t":[3,4,5]}`,
			moments{"0/y": {4, 1}, "1/y": {2, math.Sqrt(1.25)}, "2/y": {1, math.Sqrt(1.3125)}}, ""},
		{"counts whose last is missing", "y[t] ~ Poisson(1 + h * y[t-1])" + half, `{"t":[1,2,3],"y":[1,8,null]}`, `{"t":[3,4]}`,
			moments{"0/y": {5, math.Sqrt(5)}, "1/y": {3.5, math.Sqrt(3.5 + 1.25)}}, ""},
		{"panels", "y[g, t] ~ Normal(h * y[g, t-1], 1)" + half, `{"g":["a","a","b","b","b"],"t":[1,2,1,2,3],"y":[1,2,3,4,12]}`,
			`{"g":["b","a","a"],"t":[4,4,3]}`, moments{"0/y": {6, 1}, "2/y": {1, 1}, "1/y": {0.5, math.Sqrt(1.25)}}, ""},
		// By the Kalman filter, the last level has a mean of 7/5 and a variance of 3/5.
		{"a hidden level", "y ~ Normal(level[day], 2 * h); level[day] ~ Normal(level[day-1], 1); level[first] ~ Normal(0, 1)" + half,
			`{"day":["2024-02-27","2024-02-28"],"y":[1,2]}`, `{"day":["2024-02-29","2024-03-01","2024-02-28"]}`,
			moments{"1/level": {1.4, math.Sqrt(2.6)}, "1/y": {1.4, math.Sqrt(3.6)}, "2/level": {1.4, math.Sqrt(0.6)}}, ""},
		{"a hidden chain", "y ~ Normal(10 * z[t], h); z[t] ~ Bernoulli(0.1 + 0.8 * z[t-1]); on = z[t] == 1" + half,
			`{"t":[1,2,3],"y":[0,10,10]}`, `{"t":[4,5,1]}`, moments{"0/on": bernoulli(0.9), "1/on": bernoulli(0.82), "2/on": {0, 0}}, ""},
		{"a chain that is seen", "k[t] ~ Bernoulli(p[k[t-1]]); p ~ Beta(1, 1)", `{"t":[1,2,3,4,5],"k":[0,1,1,1,1]}`, `{"t":[6]}`,
			moments{"0/k": bernoulli(0.8)}, ""},
		{"a chain that is seen, from its start", "k[t] ~ Bernoulli(p[k[t-1]]); p ~ Beta(1, 1)", `{"t":[1,2,3,4,5],"k":[0,1,1,1,1]}`,
			`{"t":[1,2],"k":[0,1]}`, moments{"0/k": {0, 0}, "1/k": bernoulli(2.0 / 3)}, "no_past"},
		// Rain follows rain with a probability that is Beta(1, 2), and follows sun with one that is Beta(1, 4).
		{"a chain of words", wordChain + `; wet = s == "rain"`, weather, `{"t":[6,7]}`,
			moments{"0/s[rain]": {0.2, math.Sqrt(4.0 / 150)}, "0/wet": bernoulli(0.2), "1/wet": bernoulli(0.2/3 + 4.0/30)}, ""},
		{"a word that is given", wordChain, weather, `{"t":[6,7],"s":["rain",null]}`,
			moments{"1/s[rain]": {1.0 / 3, math.Sqrt(2.0 / 36)}}, "one_step_ahead"},
		// Sun has odds of 3 after rain, and of 1 after sun.
		{"a word that is compared", `s[t] ~ Categorical(softmax(0, log(6 * h) * (s[t-1] == "rain"))); wet = s != "sun"` + half, weather,
			`{"t":[6,7]}`, moments{"0/wet": bernoulli(0.5), "1/wet": bernoulli(0.375)}, ""},
		{"a word as an index", `s[t] ~ Categorical(softmax(0, b[s[t-1]])); b[s] ~ Normal(log(3) * (s == "rain"), 1e-7); wet = s != "sun"`, weather,
			`{"t":[6,7]}`, moments{"0/wet": bernoulli(0.5), "1/wet": bernoulli(0.375)}, ""},
		{"a state that a word tells of", "u ~ Categorical(softmax(0, log(9) * (2 * z_i - 1))); v ~ Bernoulli(z_i); z_i ~ Bernoulli(h)" + half,
			`{"u":["b","a"],"v":[1,0]}`, `{"u":["b","a"]}`, moments{"0/v": bernoulli(0.9), "1/v": bernoulli(0.1)}, ""},
		{"a mixture", "y_i ~ Normal(m[z_i], 2 * h); z_i ~ Categorical(c(0.25, 0.75)); m[1] ~ Normal(0, 1e-7); m[2] ~ Normal(4, 1e-7)" + half,
			series, `{"x":[0]}`, moments{"0/y": {3, 2}}, ""},
		// A site with one miss is occupied with probability 1/3.
		{"the states of groups", "k ~ Bernoulli(z[g] * h); z[g] ~ Bernoulli(0.5)" + half, `{"g":["a","b"],"k":[1,0]}`, `{"g":["a","b","c"]}`,
			moments{"0/k": bernoulli(0.5), "1/k": bernoulli(1.0 / 6), "2/k": bernoulli(0.25)}, "new_groups"},
		{"a state that another outcome tells of", "u ~ Bernoulli(0.1 + 0.8 * z_i); v ~ Bernoulli(z_i); z_i ~ Bernoulli(h)" + half,
			`{"u":[1,0],"v":[1,0]}`, `{"u":[1,0]}`, moments{"0/v": bernoulli(0.9), "1/v": bernoulli(0.1)}, ""},
		{"a change point", "y ~ Normal(10 * (t >= change), h); change ~ DiscreteUniform(1, 3)" + half, `{"t":[1,2,3],"y":[0,10,10]}`, `{"t":[1,2]}`,
			moments{"0/y": {0, 0.5}, "1/y": {10, 0.5}}, ""},
		// With k = exp(−1/2), the mean is k y/2 and the variance 1 − k²/2. The other point is too far to count.
		{"a Gaussian process", "y ~ Normal(f[x], 2 * h); f[x] ~ GP(1, 1)" + half, `{"x":[0,100],"y":[2,0]}`, `{"x":[1,0]}`,
			moments{"0/f": {math.Exp(-0.5), math.Sqrt(1 - math.Exp(-1)/2)}, "1/f": {1, math.Sqrt(0.5)}}, ""},
		{"a differential equation", "y ~ Normal(C, 1); d(C)/d(t) = -h * C; C[g, first] = x" + half, `{"g":["a","a"],"t":[1,2],"x":[8,8],"y":[8,5]}`,
			`{"g":["a","new","new"],"t":[5,2,0],"x":[8,3,3]}`, moments{"0/C": {8 * math.Exp(-2), 0}, "1/C": {3 * math.Exp(-1), 0}, "2/y": {3, 1}}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := s.answer(fitRoute, modelRequest(t, c.model, c.data, `"include":["fit","checks","loo"],"predict":{"data":`+c.rows+`}`))
			c.want.check(t, got)
			if c.warning != "" && !got.mentions(c.warning) {
				t.Errorf("no warning %s among %v", c.warning, got.at("/warnings"))
			}
			later := s.answer(predictRoute, predictRequest(encode(t, got.at("/fit")), c.rows))
			if fmt.Sprint(later.at("/predictions")) != fmt.Sprint(got.at("/predictions")) {
				t.Errorf("the stored fit predicts %v, and the fit %v", later.at("/predictions"), got.at("/predictions"))
			}
		})
	}
}

func TestSimulationsGoForwardFromThePriors(t *testing.T) {
	s := start(t)
	for model, want := range map[string]moments{
		"y[t] ~ Normal(h * y[t-1], 1); y[first] ~ Normal(8, 1)":                                  {"2/y": {2, math.Sqrt(1.3125)}},
		"y ~ Normal(l[t], 2 * h); l[t] ~ Normal(l[t-1], 1); l[first] ~ Normal(3, 1)":             {"2/y": {3, 2}, "0/l": {3, 1}},
		"y ~ Normal(f[t] - f[1], 2 * h); f[t] ~ GP(1, 1)":                                        {"1/y": {0, math.Sqrt(3 - 2*math.Exp(-0.5))}},
		"y ~ Normal(C, 1); d(C)/d(t) = h * C; C[0] = 1":                                          {"1/C": {math.E, 0}},
		"y ~ Normal(4 * z[t], 2 * h); z[t] ~ Bernoulli(0.5 * z[t-1])":                            {"0/y": {2, math.Sqrt(5)}, "1/y": {1, 2}},
		"y ~ Normal(4 * z_i, 2 * h); z_i ~ Bernoulli(0.25)":                                      {"0/y": {1, 2}},
		"y ~ Normal(4 * (t >= change), 2 * h); change ~ DiscreteUniform(1, 4)":                   {"0/y": {1, 2}},
		"y ~ Mixture(c(0.75, 0.25), Normal(0, 2 * h), Normal(4, 1))":                             {"0/y": {1, 2}},
		"y ~ ZeroInflated(h, Poisson(2))":                                                        {"0/y": {1, math.Sqrt2}},
		"y ~ Normal(stock, 1); stock[t] = 1 + h * stock[t-1]; stock[first] = h":                  {"2/y": {1.625, 1}},
		"y ~ Normal(m[z_i], 2 * h); z_i ~ Categorical(c(0.5, 0.5)); m ~ Normal(0, 1); m[1]<m[2]": {"0/y": {0, math.Sqrt2}},
	} {
		t.Run(model, func(t *testing.T) {
			want.check(t, s.answer("/v1/models/simulate", modelRequest(t, model+half, `{"t":[1,2,3]}`)))
		})
	}
}

func TestAForecastWithNoPastIsRefusedWithTheRemedy(t *testing.T) {
	const series = `{"t":[1,2,3],"y":[1,2,8]}`
	const level = "y ~ Normal(l[t], h); l[t] ~ Normal(l[t-1], 1); l[first] ~ Normal(0, 1)"
	s := start(t)
	for _, c := range []struct{ route, model, data, rows, words string }{
		{fitRoute, "y[t] ~ Normal(h * y[t-1], 1)", series, `{"t":[6]}`, "every step after 3"},
		{fitRoute, "y[t] ~ Normal(h * y[t-1], 1)", series, `{"t":[4,6]}`, "every step after 3"},
		{fitRoute, "y[t] ~ Normal(h * y[t-1], 1)", series, `{"x":[4]}`, `needs the column \"t\"`},
		{fitRoute, level, series, `{"t":[5]}`, "every step after 3"},
		{fitRoute, wordChain + "; twice = 2 * h", weather, `{"t":[7]}`, "every step after 5"},
		{fitRoute, wordChain + "; twice = 2 * h", weather, `{"t":[6,7],"s":["snow",null]}`, "has not seen the label"},
		{fitRoute, "y ~ Normal(z[t], h); z[t] ~ Bernoulli(p[z[t-1]]); p ~ Beta(2, 2)", series, `{"t":[5]}`, "every step after 3"},
		{fitRoute, "y ~ Normal(h * e[t-1], 1); e[t] = y - z[g]; z[g] ~ Bernoulli(0.5)", `{"g":[1,1],"t":[1,2],"y":[1,2]}`, `{"g":1,"t":3}`,
			"lag the data alone"},
		{fitRoute, level, series, `{"t":[1.2]}`, "no row has that step"},
		{fitRoute, level, `{"t":["2024-01-01","2024-01-02"],"y":[1,2]}`, `{"t":["2024-01-01T00:00:00"]}`, "written another way"},
		{fitRoute, "y[t] ~ Poisson(1 + h * y[t-1])", `{"t":[1,2,3],"y":[1,8,null]}`, `{"t":[4]}`, "after the last outcome that was observed"},
		{fitRoute, "y ~ Normal(m, 1); m[t] = h * m[t-1]; m[first] = 1", series, `{"t":[2]}`, "no row has that step"},
		{"/v1/models/simulate", "y[t] ~ Normal(h * y[t-1], 1)", `{"t":[1,2]}`, `{"t":[1,2]}`, "y[first] ~"},
	} {
		got := s.post(c.route, modelRequest(t, c.model+half, c.data, `"predict":{"data":`+c.rows+`}`))
		if got.status != 422 || !strings.Contains(string(got.body), c.words) {
			t.Errorf("%s for %s: %d %s", c.model, c.rows, got.status, got.body)
		}
	}
}

func TestASeriesWithAStartConditionsOnNoRow(t *testing.T) {
	got := start(t).answer(fitRoute, modelRequest(t, "y[t] ~ Normal(h * y[t-1], 1); y[first] ~ Normal(0, 1)"+half, `{"y":[1,2,3]}`))
	if strings.Contains(string(got.body), "missing_outcomes") || strings.Contains(string(got.body), `"conditioned":3`) {
		t.Error(got.at("/observations"), got.at("/warnings"))
	}
}

func TestASolutionThatBlowsUpIsSaidTo(t *testing.T) {
	// C is 1/(1 − t/2).
	got := start(t).answer(fitRoute, modelRequest(t, "y ~ Normal(C, 1); d(C)/d(t) = h * C^2; C[0] = 1"+half, `{"t":[1],"y":[2]}`,
		`"chains":1,"draws":20,"predict":{"data":{"t":[1.5,3]}}`))
	got.within(t, "/predictions/0/C/mean", 4, 1e-4)
	if !strings.Contains(string(got.body), "new row 2, since in some draws a solution cannot be followed") {
		t.Error(got.at("/warnings"))
	}
}

// A statistic of the outcome is no feedback, so the formula keeps an element for each label, and no row is conditioned on.
func TestAGroupedFormulaOfAStatisticIsNotLagged(t *testing.T) {
	model := "y ~ Normal(a[k-1], 1); a[g] = mean(y) + h" + half
	got := start(t).answer(fitRoute, modelRequest(t, model, `{"g":[1,2],"k":[2,3],"y":[1,3]}`, `"include":["loo"]`))
	got.within(t, "/loo/rows", 2, 0)
}

// With every parameter known, the ELPD is the log likelihood, and leaving a row out changes nothing.
func TestWhatCrossValidationLeavesOut(t *testing.T) {
	normal := distuv.UnitNormal
	s := start(t)
	for _, c := range []struct {
		model, data, words string
		rows               int
		elpd               float64
	}{
		{"y[t] ~ Normal(h * y[t-1], 1)", `{"y":[2,1,3]}`, "steps before it", 2, normal.LogProb(0) + normal.LogProb(2.5)},
		{"y ~ Weighted(Normal(h, 1), w)", `{"y":[0.5,1.5,9],"w":[3,2,0]}`, "each row", 2, 3*normal.LogProb(0) + 2*normal.LogProb(1)},
		{"y ~ Normal(2 * z_i, 1); z_i ~ Bernoulli(h)", `{"y":[0,1]}`, "each row", 2,
			math.Log((normal.Prob(0)+normal.Prob(2))/2) + normal.LogProb(1)},
		{"y ~ Bernoulli(z[g] * h); z[g] ~ Bernoulli(0.5)", `{"g":["a","b","a","b"],"y":[1,0,0,0]}`, "each group of g", 2,
			math.Log(0.125) + math.Log(0.625)},
		{"y ~ Bernoulli(h * z[t]); z[t] ~ Bernoulli(0.2 + 0.6 * z[t-1])", `{"y":[1,1]}`, "steps before it", 2, math.Log(0.25) + math.Log(0.4)},
	} {
		got := s.answer(fitRoute, modelRequest(t, c.model+half, c.data, `"include":["loo"]`))
		got.within(t, "/loo/elpd", c.elpd, 1e-5)
		got.within(t, "/loo/rows", float64(c.rows), 0)
		if said := decodeAt[string](t, got, "/loo/left_out"); !strings.Contains(said, c.words) {
			t.Errorf("%s: left out %q", c.model, said)
		}
	}
}

func TestWeightsCountAsRepeatedRows(t *testing.T) {
	const rest = `"include":["loo","checks"]`
	s := start(t)
	weighted := s.answer(fitRoute, modelRequest(t, "y ~ Weighted(Normal(h, 1), w)"+half, `{"y":[0,3],"w":[3,1]}`, rest))
	repeated := s.answer(fitRoute, modelRequest(t, "y ~ Normal(h, 1)"+half, `{"y":[0,0,0,3]}`, rest))
	for _, pointer := range []string{"/loo/elpd", "/loo/se", "/checks/y/mean/observed", "/checks/y/sd/observed"} {
		weighted.within(t, pointer, decodeAt[float64](t, repeated, pointer), 1e-5)
	}
	weighted.within(t, "/checks/y/mean/replicated/sd", 0.5, 0.03)
}

func TestSeriesAreComparedOnTheRowsThatAllScore(t *testing.T) {
	compare := func(first, second string) reply {
		models := fmt.Sprintf(`[{"name":"a","model":%q},{"name":"b","model":%q}]`, first+half, second+half)
		return start(t).post("/v1/models/compare", `{"models":`+models+`,"data":{"g":[1,1,2,2],"y":[2,1,3,0]}}`)
	}
	const lagged = "y[t] ~ Normal(h * y[t-2], 1)"
	got := compare("y ~ Normal(h, 1)", lagged)
	got.within(t, "/models/0/loo/elpd", distuv.UnitNormal.LogProb(2.5)+distuv.UnitNormal.LogProb(0.5), 1e-5)
	got.within(t, "/models/1/loo/elpd", distuv.UnitNormal.LogProb(2)+distuv.UnitNormal.LogProb(0.5), 1e-5)
	for other, words := range map[string]string{
		"y ~ Normal(l[t], h); l[t] ~ Normal(l[t-1], 1); l[first] ~ Normal(0, 1)":    "unfairly",
		"y ~ Normal(l, h); l[t] = l[t-1] + e[t]; l[first] = 0; e[t] ~ Normal(0, 1)": "unfairly",
		"y ~ Normal(z[g], h); z[g] ~ Bernoulli(0.5)":                                "same units",
	} {
		if got := compare(lagged, other); got.status != 422 || !strings.Contains(string(got.body), words) {
			t.Errorf("%s: %d %s", other, got.status, got.body)
		}
	}
}

func TestStatesAreReportedOnRequest(t *testing.T) {
	model := "k ~ Bernoulli(z[g] * h); z[g] ~ Bernoulli(0.5)" + half
	got := start(t).answer(fitRoute, modelRequest(t, model, `{"g":["a","b"],"k":[1,0]}`, `"include":["states"]`))
	got.within(t, "/states/z/probabilities/0/1", 1, 1e-9)
	got.within(t, "/states/z/probabilities/1/1", 1.0/3, 1e-6)
	if labels := fmt.Sprint(got.at("/states/z/labels"), got.at("/states/z/states")); labels != "[a b] [0 1]" {
		t.Error(labels)
	}
}
