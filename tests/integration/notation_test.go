package integration

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

const (
	modelFitPath   = "/v1/models/fit"
	modelCheckPath = "/v1/models/check"

	flats = "\na ~ Flat(); b ~ Flat()"

	// The means of y are 2, 5 and 8 by g, and 3.5 and 8 by h.
	sixRows = `{"y":[1,3,4,6,7,9],"x":[1,2,3,4,5,6],"g":["a","a","b","b","c","c"],"h":["u","u","u","u","v","v"],
		"w":[1,1,2,2,3,3],"k":[0,1,0,1,1,1],"gap":[1,null,3,4,5,6],"x0":2}`
)

// modelRequest takes further members of the request as JSON.
func modelRequest(t *testing.T, model, data string, members ...string) string {
	t.Helper()
	members = append(members, `"model":`+encode(t, model))
	if data != "" {
		members = append(members, `"data":`+data)
	}
	return "{" + strings.Join(members, ",") + "}"
}

type expected = map[string]value

func TestNotationCases(t *testing.T) {
	s := start(t)
	for _, c := range readCases(t, "testdata/notation.jsonl") {
		c.check(t, s.post(c.Path, string(c.Request)))
	}
}

func TestConjugateModelsInEverySpelling(t *testing.T) {
	s := start(t)
	for model, mean := range map[string]float64{
		"y ~ Poisson(t * x); t ~ Gamma(2, 3)":                             32.0 / 24,
		"y_i ~ Poisson(λ_i); λ_i = t x_i; t ~ Gamma(2, 3)":                32.0 / 24,
		"m <- alist(y ~ dpois(l), l <- x * t, t ~ dgamma2(2/3, 1/3))":     32.0 / 24,
		"Y[i] ~ poisson(X[i] * t); t ~ gamma(rate = 3, 2)":                32.0 / 24,
		"gap ~ Poisson(t); t ~ Exponential(1)":                            20.0 / 6,
		"y ~ Censored(Exponential(t), right = k); t ~ Gamma(1, 1)":        3.0 / 31,
		"alist(k ~ dbern(t), t ~ dunif(0, 1))":                            5.0 / 8,
		"z ~ Bernoulli(t); z = g == 'A'; t ~ Beta(1, 1)":                  3.0 / 8,
		"w_i ~ Binomial(x_i, t); t ~ Beta(2, 2)":                          14.0 / 25,
		"y ~ Normal(t, x0); t ~ Normal(0, 2)":                             30.0 / 7,
		"y ~ Normal(t, sd = x0^2); t ~ Normal(0, 4)":                      30.0 / 7,
		"y ~ Normal(5, s); s = sqrt(t); t ~ InvGamma(2, 3)":               24.0 / 4,
		"y ~ Poisson(t); k ~ Poisson(t * mean(w)); t ~ Gamma(shape=1, 2)": 35.0 / 20,
	} {
		want := referenceCase{Name: model, Status: 200, Relative: 1e-10, Expect: expected{"/method": "exact", "/summary/t/mean": mean}}
		want.check(t, s.post(modelFitPath, modelRequest(t, model, sixRows)))
	}
}

// With normal priors and a known sd the posterior is normal, so that quap gives its means exactly.
func TestMeanings(t *testing.T) {
	s := start(t)
	for model, means := range map[string]map[string]float64{
		"y ~ Normal(a[g], 1); a[j] ~ Normal(0, 1)":                              {"a[a]": 4.0 / 3, "a[c]": 16.0 / 3},
		"y_i ~ Normal(a[g_i], 1); a ~ Flat()":                                   {"a[b]": 5},
		"y ~ Normal(a[w], 1); a[w] ~ Normal(3 * w, 1)":                          {"a[1]": 7.0 / 3, "a[3]": 25.0 / 3},
		"y ~ Normal(a[g], 1); a[j] ~ Normal(3 * w[j], 1)":                       {"a[a]": 7.0 / 3},
		"y ~ Normal(a[g, h], 1); a ~ Flat(); d = a['C', 'v']":                   {"a[a,u]": 2, "a[c,v]": 8},
		"y ~ Normal(a[g] - a[h], 1e9); a ~ Normal(1, 1)":                        {"a[a]": 1, "a[v]": 1},
		"y ~ Normal(m[g], 1); m[j] = 1 + 2 * z[j]; z[j] ~ Normal(0, 1)":         {"z[c]": 28.0 / 9},
		"y ~ Normal(a[g], 1); a[g] ~ Normal(b[h], 1); b ~ Flat()":               {"b[u]": 3.5, "b[v]": 8, "a[a]": 2.5},
		"y ~ Normal(b[1] + b[2] * (h != 'u'), 1); b[1] ~ Flat(); b[2] ~ Flat()": {"b[1]": 3.5, "b[2]": 4.5},
		"y ~ Normal(ifelse(h == 'u', a, b * log(w - 1) / log(2)), 1)" + flats:   {"a": 3.5, "b": 8},
		"y ~ Normal(a + b * standardize(w), 1)" + flats:                         {"a": 5, "b": 3 * math.Sqrt(0.8)},
		"k ~ Bernoulli(p); logit(p) = a; a ~ Flat()":                            {"a": math.Ln2},
		"k ~ Bernoulli(p); cloglog(p) = a; a ~ Flat()":                          {"a": math.Log(math.Log(3))},
		"y ~ Poisson(r); log(r) = a + log(x); a ~ Flat()":                       {"a": math.Log(30.0 / 21)},
	} {
		want := referenceCase{Name: model, Status: 200, Absolute: 1e-4, Expect: expected{}}
		for name, mean := range means {
			want.Expect["/summary/"+name+"/mean"] = mean
		}
		got := s.post(modelFitPath, modelRequest(t, model, sixRows, `"method":"quap","draws":100`))
		want.check(t, got)
		if understood, answered := got.at("/model").(string); answered {
			want.Expect["/model"] = understood
			want.check(t, s.post(modelFitPath, modelRequest(t, understood, sixRows, `"method":"quap","draws":100`)))
		}
	}
}

func TestCheckWithoutData(t *testing.T) {
	s := start(t)
	for model, want := range map[string]string{
		"y ~ Normal(a[g] + b * x, 1)":                  "[a b] [y] [g x y] nuts",
		"y ~ Normal(a + b * x, 1); residual = y - a":   "[a b] [y] [x y] nuts",
		"y ~ Normal(a * m, 1); m ~ Normal(b * x, 1)":   "[a b] [y m] [x y m] nuts",
		"y ~ Normal(m[g], 1); m[g] ~ Normal(a * w, b)": "[m[g] a b] [y] [g w y] nuts",
	} {
		got := s.answer(modelCheckPath, modelRequest(t, model+flats, ""))
		if read := fmt.Sprintln(got.at("/parameters"), got.at("/outcomes"), got.at("/columns_needed"), got.at("/method")); read != want+"\n" {
			t.Errorf("%s: got %s, want %s", model, read, want)
		}
	}
}

func TestPredictionsOfNewRows(t *testing.T) {
	s := start(t)
	const (
		line   = "y ~ Normal(m, 0.001); m = a + b * (center(w) - x0)" + flats // 3w − 1 while x0 is 2
		groups = "y ~ Normal(m, 0.001); m = a[g]; a[g] ~ Normal(b * w, 0.001); b ~ Normal(3, 1e-6)"
	)
	for _, c := range []struct {
		model, rows string
		referenceCase
	}{
		{line, `{"w":[0,10]}`, referenceCase{Status: 200, Expect: expected{"/predictions/0/m/mean": -1.0, "/predictions/1/y/mean": 29.0}}},
		{line, `{"W":10,"x0":3}`, referenceCase{Status: 200, Expect: expected{"/predictions/0/m/mean": 26.0, "/predictions/1": missing{}}}},
		{line, `{"w":[]}`, referenceCase{Status: 200, Expect: expected{"/predictions/0": missing{}}}},
		{line, `{"w":[1,null]}`, referenceCase{Status: 422, Expect: expected{"/errors/0/row": 2.0}}},
		{line, `{"x":[1]}`, referenceCase{Status: 422, Mentions: []string{`column "w"`}}},
		{groups, `{"g":["new"],"w":[10]}`, referenceCase{Status: 200, Mentions: []string{"new_groups"}, Expect: expected{"/predictions/0/m/mean": 30.0}}},
		{groups, `{"g":["new"]}`, referenceCase{Status: 422, Mentions: []string{`"new"`, `column "w"`}}},
		{"y ~ Normal(a[g], 1); a ~ Flat()", `{"g":["a","new"]}`, referenceCase{Status: 422, Expect: expected{"/errors/0/row": 2.0}}},
		{"y ~ Normal(a + b * (h == 'u'), 1)" + flats, `{"h":["U"]}`, referenceCase{Status: 200, Mentions: []string{"letter_case"}}},
	} {
		c.Name, c.Absolute = c.model+" on "+c.rows, 0.01
		c.check(t, s.post(modelFitPath, modelRequest(t, c.model, sixRows, `"method":"quap","draws":100,"predict":{"data":`+c.rows+`}`)))
	}
}

// Work that doubled with every link of these chains would never end.
func TestLongChainsOfFormulas(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		link, row     string
		links, status int
	}{
		{"m%d = (m%d + m%[2]d) / 2", `{"x":1}`, 3000, 200},
		{"z%d = w; z%[1]d ~ Normal(m%[2]d + m%[2]d, 1); m%[1]d = a + z%[1]d / 2", `{"x":1}`, 60, 200},
		{"m%d = ifelse(k, m%d, 0) + ifelse(w > 1, m%[2]d, 0) + ifelse(x == 1 + %[1]d / 4, 0, m%[2]d)", sixRows, 60, 413},
	} {
		lines := []string{"m0 = a * x; a ~ Normal(0, 1)", fmt.Sprintf("y ~ Normal(m%d, 1)", c.links)}
		for i := range c.links {
			lines = append(lines, fmt.Sprintf(c.link, i+1, i))
		}
		model := strings.Join(lines, "\n")
		want := referenceCase{Name: c.link, Status: c.status}
		want.check(t, s.post(modelFitPath, modelRequest(t, model, sixRows, `"method":"quap","draws":100,"chains":1,"predict":{"data":`+c.row+`}`)))
	}
}
