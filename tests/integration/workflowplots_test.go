package integration

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func requireOrder(t *testing.T, words string, wanted ...string) {
	t.Helper()
	lines, last := strings.Split(words, "\n"), -1
	for _, want := range wanted {
		place := slices.Index(lines, want)
		if place <= last {
			t.Fatalf("%q is absent or out of order in %q", want, lines)
		}
		last = place
	}
}

// Half the rows are Normal(0, 1) and half Normal(100, 1), so 2.5% lie below −1.645, and as many above 101.645.
func TestThePriorPredictiveIsPooledOverRows(t *testing.T) {
	request := modelRequest(t, "y ~ Normal(a + x, 0.8); a ~ Normal(0, 0.6)", `{"x":[0,100,0,100]}`)
	words := wordsOf(t, start(t).accepting(svg, simulateRoute+"?width=2000", request))
	ends := regexp.MustCompile(`from (\S+) to (\S+)\.`).FindStringSubmatch(words)
	if ends == nil {
		t.Fatal(words)
	}
	for i, want := range []float64{-1.645, 101.645} {
		if got, _ := strconv.ParseFloat(ends[i+1], 64); !(math.Abs(got-want) <= 0.2) {
			t.Errorf("an end is %v, want %v", got, want)
		}
	}
}

func TestPlotsOfAPrior(t *testing.T) {
	const walk = "y[t] ~ Normal(y[t-1], s); y[first] ~ Normal(0, 1); s ~ Exponential(1)"
	s := start(t)
	for _, c := range []struct{ model, data, options, says string }{
		{dosed, dosedData, `"plot":"forest"`, "a[<img onerror=x>"},
		{dosed, `{"x":[1,2,3],"g":["u","u","v"]}`, `"predictor":"x"`, "prior mean"},
		{dosed, dosedData, `"plot":"derived","derive":"odds = exp(b)"`, "odds"},
		{walk, `{"t":["2026-03-01","2026-03-02","2026-03-03","2026-03-04","2026-03-05"]}`, `"plot":"series"`, "2026-03-04"},
		{"y ~ x + g", `{"y":[1,2,4,3,5],"x":[1,null,3,4,5],"g":["u","u",null,"v","u"]}`, `"seed":1`, "Pooled over 3 of 3 rows"},
		{"lone ~ Normal(0, 1)", "{}", `"seed":1`, "lone"},
	} {
		requireText(t, wordsOf(t, s.accepting(svg, simulateRoute, modelRequest(t, c.model, c.data, c.options))), c.says, "This is the prior")
	}
}

func TestPlotsThatDoNotSuitTheRoute(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ route, model, plot, says string }{
		{simulateRoute, dosed, "rank", "needs a fit to data"},
		{simulateRoute, dosed, "series", "depends on a lag"},
		{fitRoute, dosed, "predictive", "of a simulation"},
		{fitRoute, dosed, "derived", "needs questions"},
		{fitRoute, "y ~ Bernoulli(p); p ~ Beta(1, 1)", "rank", "no Markov chains"},
	} {
		got := s.accepting(svg, c.route, modelRequest(t, c.model, dosedData, `"plot":"`+c.plot+`"`))
		if got.status != http.StatusUnprocessableEntity || !got.mentions(c.says) {
			t.Errorf("%s of %s: status %d: %.300s", c.plot, c.route, got.status, got.body)
		}
	}
}

func TestPredictionsLieAlongWhatVaries(t *testing.T) {
	s := start(t)
	stored := func(model, data string) string {
		return encode(t, s.answer(fitRoute, modelRequest(t, model, data, `"include":["fit"],"draws":100`)).at("/fit"))
	}
	drawn := func(fit, rows string) reply { return s.accepting(svg, predictRoute, predictRequest(fit, rows)) }
	fit := stored(dosed, dosedData)
	for rows, wanted := range map[string][]string{
		`{"x":[100,300,500],"g":["b","b","b"],"id":[1,2,3]}`: {"x", "400", "y", "p"},
		`{"x":[1,1],"g":["b","<img onerror=x>\u0001&"]}`:     {"y", "b", `<img onerror=x>\x01&`, "p"},
		`{"x":[1,2],"g":["b","<img onerror=x>\u0001&"]}`:     {"row", "y", "p"},
		`{"x":[1],"g":["b"]},"derive":"odds = exp(b)"`:       {"row", "odds"},
	} {
		requireOrder(t, wordsOf(t, drawn(fit, rows)), wanted...)
	}
	many := drawn(fit, `{"g":"b","x":[`+listOf(5000, func(i int) string { return fmt.Sprint(float64(i) / 1000) })+`]}`)
	if requireText(t, wordsOf(t, many), "200 of 5000 rows"); len(many.body) > 50_000 {
		t.Errorf("%d bytes", len(many.body))
	}
	dated := stored("y ~ day", `{"y":[1,3,2,5],"day":["2026-01-01","2026-01-02","2026-01-03","2026-01-04"]}`)
	requireText(t, wordsOf(t, drawn(dated, `{"day":["2026-02-01","2026-02-05"]}`)), "2026-02-03")
}

func TestAComparisonPutsTheBestFirst(t *testing.T) {
	const request = `{"models":[{"name":"<flat>","model":"y ~ 1"},{"name":"line","model":"y ~ x"}],
		"data":{"x":[0,1,2,3,4,5,6,7],"y":[1.2,3.9,4.6,7.1,7.8,9.9,10.4,13]}}`
	words := wordsOf(t, start(t).accepting(svg, compareModelsRoute, request))
	requireOrder(t, words, "elpd difference from the best", "line", "<flat>", "stacking weight")
}

func TestAFormulasPlotsLeadWithItsCoefficients(t *testing.T) {
	const rows = 320
	gappy := func(i int) string { return []string{`"a"`, `"b"`, `"a"`, `"c"`, `"b"`, `"c"`, "null"}[i%7] }
	data := fmt.Sprintf(`{"x":[%s],"g":[%s],"site":[%s],"y":[%s]}`, listOf(rows, func(i int) string { return fmt.Sprint(math.Sin(float64(i))) }), listOf(rows, gappy),
		listOf(rows, func(i int) string { return fmt.Sprint(i % 80) }), listOf(rows, func(i int) string { return fmt.Sprint(math.Cos(float64(i*i)) + float64(i%80%3)) }))
	request := modelRequest(t, "y ~ x * g + (x | site)", data, `"include":["plots"],"draws":100,"chains":2,"derive":"slope = b_x"`)
	words := map[string]string{}
	for _, p := range decodeAt[[]includedPlot](t, start(t).answer(fitRoute, request), "/plots") {
		words[p.Plot] = wordsOf(t, reply{status: http.StatusOK, body: []byte(p.SVG)})
	}
	requireOrder(t, words["forest"], "b_Intercept", "b_x_g[c]", "sigma", "sd_site_Intercept", "r_site_centre[0]")
	requireText(t, words["curve"], "holds g = ")
	requireText(t, words["derived"], "slope")
	requireText(t, words["rank"], "chain 2", "R-hat")
	requireText(t, words["checks"], "mean of y")
}

func TestTextLeavesLongListsToTheJSON(t *testing.T) {
	options := `"derive":"odds = exp(b)","predict":{"data":{"x":[1],"g":["b"]}},"include":["log_likelihood","prediction_draws"]`
	text := start(t).asText(fitRoute, modelRequest(t, dosed, dosedData, options))
	if requireText(t, text, "\nodds ", "only in the JSON reply: log_likelihood, prediction_draws"); len(text) > 3000 {
		t.Errorf("%d bytes", len(text))
	}
}
