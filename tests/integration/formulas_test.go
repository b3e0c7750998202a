package integration

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// survey is simulated rows, with an outcome for each family.
type survey struct {
	X      []float64 `json:"x"`
	Z      []float64 `json:"z"`
	G      []string  `json:"g"`
	H      []string  `json:"h"`
	Site   []int     `json:"site"`
	Y      []float64 `json:"y"`
	Count  []float64 `json:"count"`
	Answer []string  `json:"answer"`
	Rating []int     `json:"rating"`
}

func newSurvey(rows int) (s survey) {
	rng := rand.New(rand.NewPCG(5, 6))
	for i := range rows {
		x, z, g, site := 3+rng.NormFloat64(), rng.Float64(), i%3, i/3%10
		eta := 0.5*(x-3) + z*float64(g-1) + 0.5*math.Sin(float64(site))*(x-2)
		s.X, s.Z, s.Site = append(s.X, x), append(s.Z, z), append(s.Site, site)
		s.G, s.H = append(s.G, "abc"[g:g+1]), append(s.H, "uv"[i%2:i%2+1])
		s.Y = append(s.Y, 5+eta+0.3*x*x+rng.NormFloat64())
		s.Count = append(s.Count, math.Floor(math.Exp(eta)*2*rng.ExpFloat64()))
		latent := eta + math.Log(1/rng.Float64()-1)
		s.Answer = append(s.Answer, map[bool]string{false: "no", true: "yes"}[latent > 0])
		s.Rating = append(s.Rating, int(min(max(math.Floor(latent+2), 0), 3)))
	}
	return s
}

func indicator(holds bool) float64 { return map[bool]float64{true: 1}[holds] }

// columns are those of R's model matrix, by the name of the coefficient.
type columns map[string]func(i int) float64

func TestFormulasAgreeWithLeastSquares(t *testing.T) {
	d := newSurvey(120)
	one, x, z := func(int) float64 { return 1 }, func(i int) float64 { return d.X[i] }, func(i int) float64 { return d.Z[i] }
	is := func(label string) func(int) float64 {
		return func(i int) float64 { return indicator(d.G[i] == label || d.H[i] == label) }
	}
	times := func(f, g func(int) float64) func(int) float64 { return func(i int) float64 { return f(i) * g(i) } }
	s := start(t)
	for formula, matrix := range map[string]columns{
		"y ~ x * z":      {"b_Intercept": one, "b_x": x, "b_z": z, "b_x_z": times(x, z)},
		"y ~ x + I(x^2)": {"b_Intercept": one, "b_x": x, "b_x_2": times(x, x)},
		"y ~ 0 + g + x":  {"b_g[a]": is("a"), "b_g[b]": is("b"), "b_g[c]": is("c"), "b_x": x},
		"y ~ x - 1":      {"b_x": x},
		"y ~ h / x":      {"b_Intercept": one, "b_h[v]": is("v"), "b_h_x[u]": times(is("u"), x), "b_h_x[v]": times(is("v"), x)},
		"y ~ x * h":      {"b_Intercept": one, "b_x": x, "b_h[v]": is("v"), "b_x_h[v]": times(is("v"), x)},
		"y ~ g * h": {
			"b_Intercept": one, "b_g[b]": is("b"), "b_g[c]": is("c"), "b_h[v]": is("v"),
			"b_g_h[b,v]": times(is("b"), is("v")), "b_g_h[c,v]": times(is("c"), is("v")),
		},
		"y ~ (x + z + h)^2 - x:h - z:h":            {"b_Intercept": one, "b_x": x, "b_z": z, "b_h[v]": is("v"), "b_x_z": times(x, z)},
		`y ~ relevel(g, "b") + log(z)`:             {"b_Intercept": one, "b_g[a]": is("a"), "b_g[c]": is("c"), "b_log_z": func(i int) float64 { return math.Log(d.Z[i]) }},
		`y ~ factor(g, levels = c("c", "a", "b"))`: {"b_Intercept": one, "b_g[a]": is("a"), "b_g[b]": is("b")},
		"w = 2 * z\nY ~ w, family=gaussian":        {"b_Intercept": one, "b_w": func(i int) float64 { return 2 * d.Z[i] }},
	} {
		t.Run(formula, func(t *testing.T) {
			names := slices.Sorted(maps.Keys(matrix))
			design := mat.NewDense(len(d.Y), len(names), nil)
			design.Apply(func(i, j int, _ float64) float64 { return matrix[names[j]](i) }, design)
			var want mat.VecDense
			if err := want.SolveVec(design, mat.NewVecDense(len(d.Y), d.Y)); err != nil {
				t.Fatal(err)
			}
			got := s.answer(fitRoute, modelRequest(t, formula, encode(t, d), `"method":"quap","draws":100`))
			for j, name := range names {
				got.within(t, "/summary/"+name+"/mean", want.AtVec(j), 0.02*decodeAt[float64](t, got, "/summary/"+name+"/sd"))
			}
			again := s.answer(fitRoute, modelRequest(t, decodeAt[string](t, got, "/model"), encode(t, d), `"method":"quap","draws":100`))
			if encode(t, again.at("/summary")) != encode(t, got.at("/summary")) {
				t.Errorf("the expansion means something else: %s", got.at("/model"))
			}
		})
	}
}

// So few rows leave the priors much to say.
func TestDefaultPriorsDependOnNeitherUnitsNorOrigins(t *testing.T) {
	d := newSurvey(30)
	moved := d
	moved.X, moved.Z, moved.Y = nil, nil, nil
	for i := range d.X {
		moved.X, moved.Z, moved.Y = append(moved.X, 2000+d.X[i]*10), append(moved.Z, d.Z[i]/1e4-1), append(moved.Y, 1e6+d.Y[i]*500)
	}
	s := start(t)
	for formula, quantity := range map[string]string{
		"y ~ x * z + I(x^2)":                   "mu",
		"y ~ g * x + (x | site)":               "mu",
		"answer ~ x * z, family = bernoulli":   "mu",
		"answer ~ h / x, family = binomial":    "mu",
		"count ~ 0 + g * x, family = poisson":  "mu",
		"rating ~ x * h, family = cumulative":  "rating_rank",
		"count ~ s(x), family = negbinomial()": "log(mu)",
	} {
		t.Run(formula, func(t *testing.T) {
			ask := derive(t, fmt.Sprintf("q[site] = mean(%s)", quantity))
			got, other := s.answer(fitRoute, modelRequest(t, formula, encode(t, d), ask)), s.answer(fitRoute, modelRequest(t, formula, encode(t, moved), ask))
			origin, unit := 0.0, 1.0
			if formula[0] == 'y' {
				origin, unit = 1e6, 500
			}
			for site := range 10 {
				at := fmt.Sprintf("/derived/q[%d]/", site)
				mean, sd := decodeAt[float64](t, got, at+"mean"), decodeAt[float64](t, got, at+"sd")
				other.within(t, at+"mean", origin+unit*mean, 0.2*unit*sd)
				other.within(t, at+"sd", unit*sd, 0.2*unit*sd)
			}
		})
	}
}

func TestFormulasAreTheModelsThatTheyName(t *testing.T) {
	data := encode(t, newSurvey(60))
	s := start(t)
	for formula, parts := range map[string][]string{
		"count | trials(count + 3) ~ x, family = binomial(link = 'probit')": {"count ~ Binomial(count + 3, mu)", "probit(mu) ="},
		"cbind(count, site) ~ 1, family = binomial":                         {"count ~ Binomial(count + site, mu)"},
		"answer ~ x, family = bernoulli":                                    {`is_yes = answer == "yes"`},
		"log(y) ~ offset(z)":                                                {"log_y = log(y)", "mu = b_Intercept + z"},
		"y | se(z) ~ (1 | g/h)":                                             {"Normal(mu, z)", "r_g_h_Intercept[g, h] ~ Normal(0, sd_g_h_Intercept)"},
		"y | cens(rating > 2) + weights(z) ~ 1, family = weibull":           {"Weighted(Censored(Weibull(shape, mu), right=(rating > 2) == 1), z)"},
		"count ~ x, family = hurdle_poisson\nhu ~ z":                        {"Hurdle(hu, Poisson(mu))", "logit(hu) = b_hu_Intercept + b_hu_z * z"},
		"y ~ g; b_g[c] ~ Normal(1, 2)":                                      {`Normal(ifelse(g == "c", 1, 0), ifelse(g == "c", 2, 20 * sd(y)))`},
		"y ~ factor(site); b_site[3] ~ Normal(1, 2)":                        {`ifelse(site == "3", 1, 0)`},
		"y ~ . - g - h - site - count - answer - rating":                    {"mu = b_Intercept + b_x * x + b_z * z\n"},
		"y ~ (x || site)":                                                   {"r_site_x[site] ~ Normal(0, sd_site_x)"},
		"y ~ (x | site); sd_site_Intercept ~ Exponential(1)":                {"c(r_site_Intercept, r_site_x)[site]", "sd_site_Intercept ~ Exponential(1)"},
		"g ~ x, family = categorical":                                       {"softmax(0, mu_b, mu_c)", "b_c_x * x"},
		"y ~ scale(x)":                                                      {"b_scale_x * standardize(x)"},
		"y ~ mo(ordered(g, c('c', 'a', 'b')))":                              {`g_rank = (g == "c") + 2 * (g == "a") + 3 * (g == "b")`, "b_g * 2 * mo_g[factor(g_rank)]"},
		"factor(answer, c('yes', 'no')) ~ x, family = bernoulli":            {`is_no = answer == "no"`},
		"y ~ mo(rating)":                                                    {"b_rating * 3 * mo_rating[factor(rating)]", "Dirichlet(c(1, 1, 1))"},
	} {
		model := decodeAt[string](t, s.answer(modelCheckPath, modelRequest(t, formula, data)), "/model")
		for _, part := range parts {
			if !strings.Contains(model, part) {
				t.Errorf("%s has no %s in\n%s", formula, part, model)
			}
		}
	}
}

func TestRowsWithAnEmptyPredictorAreLeftOutAndCounted(t *testing.T) {
	const gappy = `{"y":[1,3,50,6,8,70,2],"g":["a","a",null,"b","b","b","a"],"k":[0,1,0,0,1,null,0]}`
	got := start(t).answer(fitRoute, modelRequest(t, "y ~ g + k; sigma = 0.01", gappy))
	got.within(t, "/summary/b_g[b]/mean", 33.0/7, 0.01) // by least squares, in the other five rows
	got.within(t, "/observations/0/incomplete", 2, 0)
	if !got.mentions("row 3 and row 6") {
		t.Errorf("%v", got.at("/warnings"))
	}
	simulated := start(t).answer("/v1/models/simulate", modelRequest(t, "y ~ g + k", gappy))
	if simulated.at("/predictions/2/y/mean") != nil || simulated.at("/predictions/3/y/mean") == nil || !simulated.mentions("incomplete_rows") {
		t.Errorf("%v", simulated.at("/warnings"))
	}
}

func TestMistakesInFormulasHaveTheirPlaceAndRemedy(t *testing.T) {
	data := encode(t, newSurvey(30))
	s := start(t)
	for _, c := range []struct {
		formula string
		column  float64
		words   string
	}{
		{"y ~ x + sight", 9, "not in the data"},
		{"y ~ x^2", 5, "I(x^2)"},
		{"y ~ g; b_g['a'] ~ Normal(0, 1)", 12, "only for"},
		{"y ~ x + 2", 9, "offset"},
		{"y ~ x, family = poison", 17, "did you mean"},
		{"y ~ x, family = Gamma", 17, "inverse link"},
		{"g ~ x", 1, "family = categorical"},
		{"count ~ x, family = binomial", 1, "trials(n)"},
		{"y ~ mo(g)", 5, "no order"},
		{"g ~ x, family = cumulative", 1, "ordered(g, levels"},
		{"ordered(g, c('a', 'b')) ~ x, family = cumulative", 12, "not among the levels"},
		{"count / z ~ x, family = binomial", 1, "count | trials(z)"},
		{"Surv(y, z) ~ x, family = weibull", 1, "cens(1 - event)"},
		{"y ~ cut(x, 3)", 5, "no function"},
		{"fit <- lmer(y ~ x + (1 | g))", 8, "without lmer"},
		{"bf(y | weights(z) ~ x, sigma ~ z)", 1, "without bf"},
		{"y ~ x, weights = z", 8, "y | weights(w)"},
		{"count ~ x; family = 'poisson'", 12, "after a comma"},
		{"y ~ x; b_z ~ Normal(0, 1)", 8, `priors are for \"b_Intercept\", \"b_x\" and \"sigma\"`},
		{"y ~ x; prior(normal(0, 1), class = b)", 8, "b_x ~ Normal"},
		{"y ~ x * (1 | g)", 10, "by itself"},
		{"y ~ (1 | g) + (x | g)", 16, "two terms"},
		{"y ~ log(x - 3)", 5, "undefined"},
		{"y ~ I(0 * x)", 7, "does not vary"},
		{"y ~ x; count ~ z", 8, "one outcome"},
		{"y ~ Normal(mu, 1); mu ~ x", 25, "write ="},
		{"y ~ a + b * x; a ~ Normal(0, 1); b ~ Normal(0, 1)", 5, "write ="},
	} {
		got := s.post(fitRoute, modelRequest(t, c.formula, data))
		if got.status != 422 || got.at("/errors/0/column") != c.column || !strings.Contains(string(got.body), c.words) {
			t.Errorf("%s: %d %.400s", c.formula, got.status, got.body)
		}
	}
}

func TestAnUnseenLabelIsRefusedInAFixedTermOnly(t *testing.T) {
	data := encode(t, newSurvey(30))
	s := start(t)
	for formula, status := range map[string]int{"y ~ g": 422, "y ~ 0 + g + x": 422, "y ~ x:g": 422, "y ~ (1 | g)": 200} {
		fit := encode(t, s.answer(fitRoute, modelRequest(t, formula, data, `"include":["fit"],"draws":100`)).at("/fit"))
		s.answer(predictRoute, predictRequest(fit, `{"g":["a"],"x":1}`))
		if got := s.post(predictRoute, predictRequest(fit, `{"g":["new"],"x":1}`)); got.status != status || !got.mentions("new") {
			t.Errorf("%s: %d %.300s", formula, got.status, got.body)
		}
	}
}

func TestALabelOnlyOfRowsThatAreLeftOutIsUnseen(t *testing.T) {
	const rows = `{"g":["a","b","b","c","c","d"],"x":[null,0,1,0,1,1],"y":[9,1,2,5,6,null]}`
	s := start(t)
	got := s.answer(fitRoute, modelRequest(t, "y ~ g * x; sigma = 0.01", rows, `"include":["fit"]`))
	got.within(t, "/summary/b_g[c]/mean", 4, 0.01)
	for _, label := range []string{"a", "d"} {
		refusal := s.post(predictRoute, predictRequest(encode(t, got.at("/fit")), `{"x":1,"g":["`+label+`"]}`))
		if refusal.status != 422 || !refusal.mentions("has not seen") {
			t.Errorf("%s: %d %.300s", label, refusal.status, refusal.body)
		}
	}
}

// With one predictor of two labels, the fit is that of each label's shares: 1/4, 1/4 and 1/2 in u, and 1/2, 1/4 and 1/4 in v.
func TestOutcomesOfCategoriesTakeWeightsAndEmptyCells(t *testing.T) {
	const rows = `{"h":["u","u","u","v","v","v",null],"w":[1000,1000,2000,2000,1000,1000,9000],
		"word":["low","mid","high","low","mid","high","low"],"score":[10,20,30,10,20,30,10],"none":[null,null,null,null,null,null,null]}`
	s := start(t)
	got := s.answer(fitRoute, modelRequest(t, "word | weights(w) ~ h, family = categorical", rows, `"predict":{"data":{"h":["u"]}}`))
	got.within(t, "/predictions/0/word[high]/mean", 0.5, 0.002)
	got.within(t, "/summary/b_low_h[v]/mean", math.Log(4), 0.01)
	for _, outcome := range []string{"ordered(word, levels = c('low', 'mid', 'high'))", "score", "I(score / 20)"} {
		got := s.answer(fitRoute, modelRequest(t, outcome+" | weights(w) ~ h, family = cumulative", rows))
		got.within(t, "/summary/b_Intercept[1]/mean", -math.Log(3), 0.01)
		got.within(t, "/summary/b_Intercept[2]/mean", 0, 0.01)
		got.within(t, "/summary/b_h[v]/mean", -math.Log(3), 0.01)
	}
	for _, family := range []string{"cumulative", "bernoulli"} {
		if got := s.post(fitRoute, modelRequest(t, "none ~ h, family = "+family, rows)); got.status != 422 || !got.mentions("no values") {
			t.Errorf("%s: %d %.300s", family, got.status, got.body)
		}
	}
}

func TestCollinearTermsAreNamed(t *testing.T) {
	data := encode(t, newSurvey(60))
	s := start(t)
	for formula, redundant := range map[string]string{
		"y ~ x + z + I(x - 2 * z)":         `"b_x_2_z"`,
		"y ~ g:h":                          `"b_g_h[c,v]"`,
		"y ~ factor(site) + I(site > 4)":   `"b_site_4"`,
		"y ~ g * h * x + I(x^2)":           "",
		"y ~ 0 + g + h":                    "",
		"far = x + 1e9; y ~ far * z * g":   "",
		"y ~ I(site > 4) + x + (x | site)": "",
	} {
		warnings := decodeAt[[]map[string]string](t, s.answer(modelCheckPath, modelRequest(t, formula, data)), "/warnings")
		isNamed := len(warnings) == 1 && warnings[0]["code"] == "collinear_terms" && strings.Contains(warnings[0]["detail"], "tell "+redundant+" from")
		if redundant == "" && len(warnings) > 0 || redundant != "" && !isNamed {
			t.Errorf("%s: %v", formula, warnings)
		}
	}
}

func TestSimulatingAPriorBesideUnrelatedDataSaysWhatIsWrong(t *testing.T) {
	got := start(t).post("/v1/models/simulate", modelRequest(t, "a ~ Normal(0, 1)", `{"x":[1,2]}`))
	if got.status != 422 || !got.mentions("is not in the data") {
		t.Errorf("%d %s", got.status, got.body)
	}
}
