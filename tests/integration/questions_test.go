package integration

import (
	"encoding/csv"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// known is a model whose parameters are as good as known: mu = 1 + 2 x + a[g], where a is 10 in the north and 20 in the south.
const (
	known = "y ~ Normal(mu, 3); mu = c + 2 * x + a[g]; c ~ Normal(1, 1e-7); a[g] ~ Normal(ifelse(g == 'north', 10, 20), 1e-7)"

	knownRows = `{"y":[11,13,27,29],"x":[0,1,3,4],"g":["north","north","south","south"],"size":[1,1,1,5]}`
	otherRows = `{"x":[1,2,2],"g":["north","south","north"],"N":[100,300,100],"state":["NY","TX","TX"]}`
)

func derive(t *testing.T, questions string) string { return `"derive":` + encode(t, questions) }

func TestQuestionsAgreeWithClosedFormsAndWithTheStoredFit(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		questions, rows string
		want            moments
	}{
		{"all = sum(N * mu) / sum(N); by[state] = sum(N * mu) / sum(N); gap = by['TX'] - by['NY']; rel[state] = by[state] / all", otherRows,
			moments{"all": {20.6, 0}, "by[NY]": {13, 0}, "by[TX]": {22.5, 0}, "gap": {9.5, 0}, "rel[NY]": {13 / 20.6, 0}}},
		{"total = sum(y); each[state, g] = sum(y)", otherRows, moments{"total": {53, math.Sqrt(27)}, "each[TX,south]": {25, 3}}},
		{"m = mean(mu); w = sum(size * mu); s = sd(mu); error = mean(observed(y) - mu)", "",
			moments{"m": {20, 0}, "w": {196, 0}, "s": {math.Sqrt(260.0 / 3), 0}, "error": {0, 0}}},
		{"total = sum(y)", "", moments{"total": {80, 6}}},
		{"lift = given(mu, x = x + 1) - mu; effect = mean(lift); moved = mean(given(y, g = 'south') - y)", "", moments{"effect": {2, 0}, "moved": {5, 0}}},
		{"both = given(sum(given(mu, x = 0)), g = 'north')", otherRows, moments{"both": {33, 0}}},
		{"d = a['south'] - a['north']; twice = 2 * a; middle = mean(a); off[j] = a[j] - middle; big = d > 5", "",
			moments{"d": {10, 0}, "twice[south]": {40, 0}, "middle": {15, 0}, "off[north]": {-5, 0}, "big": {1, 0}}},
		{"low = mean(given(mu, x = mean(x))); up = mean(given(mu, x = x + sd(x)) - mu); m = mean(x); at[g] = mean(given(mu, x = mean(x) + m))", "",
			moments{"low": {20, 0}, "up": {2 * math.Sqrt(10.0/3), 0}, "at[north]": {16, 0}, "at[south]": {32, 0}}},
		{"at = given(mu, x = 5, g = 'south'); gap = at - given(mu, `x` = mean(x), g = 'north')", otherRows, moments{"at": {31, 0}, "gap": {50.0 / 3, 0}}},
		{"top = max(mu); least[state] = min(mu); best[g] = a[g] >= max(a); capped = sum(min(mu, 14))", otherRows,
			moments{"top": {25, 0}, "least[TX]": {15, 0}, "best[north]": {0, 0}, "best[south]": {1, 0}, "capped": {41, 0}}},
		// The greater of two standard normals has the mean 1/√π and the variance 1 − 1/π.
		{"peak = max(y)", `{"x":[1,1],"g":"north"}`, moments{"peak": {13 + 3/math.Sqrt(math.Pi), 3 * math.Sqrt(1-1/math.Pi)}}},
		{"share = N / sum(N); top[g] = sum(share); texans = sum(N * (state == 'TX'))", otherRows, moments{"top[north]": {0.4, 0}, "texans": {400, 0}}},
	} {
		t.Run(c.questions, func(t *testing.T) {
			members := []string{`"include":["fit"]`, derive(t, c.questions)}
			if c.rows != "" {
				members = append(members, `"predict":{"data":`+c.rows+`}`)
			}
			got := s.answer(fitRoute, modelRequest(t, known, knownRows, members...))
			c.want.checkUnder(t, "/derived/", got)
			if c.rows == "" {
				return
			}
			later := s.answer(predictRoute, fmt.Sprintf(`{"fit":%s,"data":%s,%s}`, encode(t, got.at("/fit")), c.rows, members[1]))
			if encode(t, later.at("/derived")) != encode(t, got.at("/derived")) {
				t.Errorf("the stored fit answers %v, and the fit %v", later.at("/derived"), got.at("/derived"))
			}
		})
	}
}

func TestQuestionsOfOtherKindsOfModel(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		route, model, data, rows, questions string
		want                                [2]float64
	}{
		// The sum is 1.75 × 4 + 1.75 e₁ + 1.5 e₂ + e₃.
		{fitRoute, "y[t] ~ Normal(h * y[t-1], 1)", `{"t":[1,2],"y":[1,8]}`, `{"t":[3,4,5]}`, "q = sum(y)", [2]float64{7, math.Sqrt(6.3125)}},
		{fitRoute, "y[t] ~ Normal(m, 1); m = h * y[t-1]", `{"y":[2,4,9]}`, "", "q = sum(m)", [2]float64{3, 0}},
		{fitRoute, "y ~ Normal(20 * z_i, 1); z_i ~ Bernoulli(h)", `{"y":[0,20,20]}`, "", "q = sum(z_i)", [2]float64{2, 0}},
		// The data say nothing, and steps k apart have the covariance 0.9ᵏ/4.
		{fitRoute, "y[t] ~ Normal((h - 0.5) * z[t], 1); z[t] ~ Bernoulli(0.05 + 0.9 * z[t-1]); z[first] ~ Bernoulli(0.5)", `{"y":[0,1,0]}`, "",
			"q = sum(z)", [2]float64{1.5, math.Sqrt((3 + 4*0.9 + 2*0.81) / 4)}},
		{fitRoute, "y_i ~ Normal(theta_i, 2 * h); theta_i ~ Normal(0, 1)", `{"y":[2,6]}`, "", "q = sum(theta_i)", [2]float64{4, 1}},
		{fitRoute, "m ~ Categorical(softmax(0, h - 0.5))", `{"m":["bus","car"]}`, "", "q = sum(m == 'bus')", [2]float64{1, math.Sqrt(0.5)}},
		{fitRoute, "k ~ Bernoulli(h); y ~ Normal(4, 2 * h); r = k * y", `{"k":[0,1],"y":[3,4]}`, `{"u":[1]}`, "q = sum(r)", [2]float64{2, math.Sqrt(4.5)}},
		{fitRoute, "y ~ CompleteRows(Normal(m, 1)); m = h * x", `{"x":[2,null,4],"y":[1,2,3]}`, "", "q = mean(m)", [2]float64{1.5, 0}},
		{fitRoute, "y ~ Normal(a[g], 1); a[g] = h * w", `{"g":[1,2],"w":[2,4],"y":[1,2]}`, "", "q = sum(given(a[g], w = 10))", [2]float64{10, 0}},
		{fitRoute, "k = a == 'yes'; k ~ Bernoulli(h)", `{"a":["yes","yes"]}`, "", "q = sum(a == 'yes')", [2]float64{1, math.Sqrt(0.5)}},
		{fitRoute, "z = log(y); z ~ Normal(h, 1e-6)", `{"y":[1.6487213]}`, "", "q = mean(y) + mean(observed(y))", [2]float64{2 * math.Exp(0.5), 0}},
		// Raising the chance from 0.45 to 0.55 turns one row in ten, and none the other way.
		{fitRoute, "k ~ Bernoulli(h + x)", `{"x":[0],"k":[1]}`, "", "q = sum(given(k, x = 0.05) - given(k, x = -0.05))", [2]float64{0.1, 0.3}},
		{fitRoute, "y ~ k; sigma = 1e-6 * h", `{"k":["FALSE","TRUE"],"y":[1,4]}`, "", "q = given(mu, k = TRUE) - given(mu, k = false)", [2]float64{3, 0}},
		{fitRoute, "y ~ Normal(m, 1); m = a[g]; a[g] = h + z[g]; z[g] ~ Normal(0, 4 * h)", `{"g":["a"],"y":[1]}`, "", "q = given(m, g = 'b')", [2]float64{0.5, 2}},
		// The rows share one new group, whose sd is 3.
		{fitRoute, "y ~ Normal(m, 1); m = a[g]; a[g] ~ Normal(h, 6 * h)", `{"g":["a","b"],"y":[1,2]}`, "", "q = mean(given(m, g = 'new'))", [2]float64{0.5, 3}},
		{fitRoute, "y ~ CompleteRows(Normal(m, 1)); m = h * x", `{"x":[null,2,4],"y":[1,2,3]}`, "", "q = given(m, x = mean(x))", [2]float64{1.5, 0}},
		{"/v1/models/simulate", "y ~ Normal(h * x, 1)", `{"x":[2,4]}`, "", "q = sum(y)", [2]float64{3, math.Sqrt2}},
	} {
		t.Run(c.model, func(t *testing.T) {
			members := []string{derive(t, c.questions)}
			if c.rows != "" {
				members = append(members, `"predict":{"data":`+c.rows+`}`)
			}
			moments{"q": c.want}.checkUnder(t, "/derived/", s.answer(c.route, modelRequest(t, c.model+half, c.data, members...)))
		})
	}
}

func TestMistakesInQuestionsHaveTheirPlaceAndRemedy(t *testing.T) {
	s := start(t)
	for questions, words := range map[string]string{
		"q = sum(mu":                      "not closed",
		"q = sum(M * mu)":                 `\"M\" is neither`,
		"# nothing":                       "no question",
		"q = mu":                          "within sum",
		"q[state] = mu":                   "can differ among",
		"q[region] = sum(mu)":             `no column \"region\"`,
		"q = mean(given(mu, N = 1))":      "would change nothing",
		"q = mean(given(mu, g = 'Nrth'))": `did you mean \"north\"`,
		"q = mean(given(mu, x = c))":      "only to data",
		"q = mean(given(mu, x = sd(y)))":  "observed(y)",
		"q = given(mu, x = 1)":            "within sum",
		"q = a['nrth']":                   `did you mean \"north\"`,
		"q = sum(state == 'tx')":          "never holds",
		"q = sum(N * a)":                  "say which",
		"q = c[1]":                        "one number",
		"mu = 1":                          "choose another",
		"q ~ Normal(0, 1)":                "belongs in the model",
		"a['north'] > a['south']":         "needs a name",
		"q = sum(observed(y))":            `column \"y\"`,
		"p[state] = sum(N); q = p['CA']":  "no element",
	} {
		got := s.post(fitRoute, modelRequest(t, known, knownRows, derive(t, questions), `"predict":{"data":`+otherRows+`}`))
		if got.status != 422 || got.at("/errors/0/pointer") != "/derive" || !strings.Contains(string(got.body), words) {
			t.Errorf("%s: %d %.400s", questions, got.status, got.body)
		}
	}
}

func TestQuestionsOverNoRowsAreRefused(t *testing.T) {
	got := start(t).post(fitRoute, modelRequest(t, known, knownRows, derive(t, "q = mean(mu)"), `"predict":{"data":{"x":[],"g":[]}}`))
	if got.status != 422 || !got.mentions("there are none") {
		t.Errorf("%d %s", got.status, got.body)
	}
}

func TestQuestionsLeaveTheFitAsItWas(t *testing.T) {
	s := start(t)
	plain := s.answer(fitRoute, modelRequest(t, known, knownRows, `"include":["fit"]`))
	asked := s.answer(fitRoute, modelRequest(t, known, knownRows, `"include":["fit"]`, derive(t, "q[g] = sum(size * a[g]) + a['north']")))
	if encode(t, plain.at("/fit")) != encode(t, asked.at("/fit")) {
		t.Error("the stored fits differ")
	}
	later := s.answer(predictRoute, `{"fit":`+encode(t, plain.at("/fit"))+`,`+derive(t, "q = a['south'] - c; at = given(mu, x = 2, g = 'north')")+`}`)
	later.within(t, "/derived/at/mean", 15, 1e-4)
	later.within(t, "/derived/q/mean", 19, 1e-4)
}

func TestRowsThatCannotBePredictedStillServeQuestions(t *testing.T) {
	got := start(t).answer(fitRoute, modelRequest(t, "k ~ Binomial(n, p); logit(p) = x + h"+half, `{"k":[1],"n":[2],"x":[0]}`,
		derive(t, "q = mean(p)"), `"predict":{"data":{"x":[-0.5]}}`))
	got.within(t, "/derived/q/mean", 0.5, 1e-5)
	if !got.mentions("not_predicted") {
		t.Errorf("%s", got.body)
	}
}

func TestDrawsGoOutToOtherTools(t *testing.T) {
	got := start(t).answer(fitRoute, modelRequest(t, known, knownRows, derive(t, "total = sum(y)"), `"predict":{"data":`+otherRows+`}`,
		`"chains":2,"draws":50,"include":["prediction_draws","derived_draws","log_likelihood"]`))
	total := 0.0
	for row := range 3 {
		chains := decodeAt[[][]float64](t, got, fmt.Sprintf("/prediction_draws/%d/y", row))
		got.within(t, fmt.Sprintf("/predictions/%d/y/mean", row), stat.Mean(append(chains[0], chains[1]...), nil), 1e-9)
		total += chains[1][49]
	}
	got.within(t, "/derived_draws/total/1/49", total, 1e-9)
	got.within(t, "/log_likelihood/3/1/49", -math.Log(3*math.Sqrt(2*math.Pi)), 1e-6)
}

func TestPredictionsAsCSV(t *testing.T) {
	s := start(t)
	fit := encode(t, s.answer(fitRoute, modelRequest(t, known, knownRows, `"include":["fit"]`)).at("/fit"))
	request := `{"fit":` + fit + `,"data":` + otherRows + `,"summary":{"thresholds":[20]}}`
	got, want := s.post(predictRoute, request, "Accept", "text/csv"), s.answer(predictRoute, request)
	records, err := csv.NewReader(strings.NewReader(string(got.body))).ReadAll()
	if err != nil || len(records) != 4 || got.header.Get("Bayesd-Converged") != "true" {
		t.Fatalf("%v: %s", err, got.body)
	}
	cells := map[string]string{}
	for i, name := range records[0] {
		cells[name] = records[2][i]
	}
	if cells[".row"] != "2" || cells["mu.above_20"] != "1" || cells["y.upper"] != encode(t, want.at("/predictions/1/y/interval/upper")) {
		t.Error(cells)
	}
	for _, figure := range []string{"mean", "sd", "median"} {
		if cell := cells["y."+figure]; cell != encode(t, want.at("/predictions/1/y/"+figure)) {
			t.Errorf("the %s is %s", figure, cell)
		}
	}
	if got := s.post(predictRoute, `{"fit":`+fit+`,"data":{"x":[],"g":[]}}`, "Accept", "text/csv"); string(got.body) != ".row\n" {
		t.Errorf("with no rows: %s", got.body)
	}
}

func TestCSVTakesMoreRowsThanJSON(t *testing.T) {
	const rows = 250_001 // with two quantities in each
	s := start(t)
	fit := encode(t, s.answer(fitRoute, modelRequest(t, known, knownRows, `"include":["fit"],"chains":1,"draws":10`)).at("/fit"))
	request := predictRequest(fit, `{"g":"north","x":[`+strings.Repeat("1,", rows-1)+`2]}`)
	if got := s.post(predictRoute, request); got.status == 200 || !got.mentions("CSV") {
		t.Errorf("as JSON: %d %.300s", got.status, got.body)
	}
	if got := s.post(predictRoute, request, "Accept", "text/csv"); strings.Count(string(got.body), "\n") != 1+rows {
		t.Errorf("as CSV: %d %.300s", got.status, got.body)
	}
}
