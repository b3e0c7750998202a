package integration

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	lagged     = "y[g, day] ~ Normal(a + b * y[g, day-1] + x, 1); a ~ Normal(0, 2); b ~ Normal(0, 1)"
	twoStates  = "y_i ~ Normal(3 * z_i, 1); z_i ~ Bernoulli(0.3)" // has no quantity
	decaying   = "y ~ Normal(C, 1); d(C)/d(day) = -k * C; C[first] = dose; k ~ Exponential(5)"
	splined    = "y ~ Normal(f[day], 1); f[day] ~ Spline(1)"
	datedRows  = `{"y":[3,0,0,3,0,1],"x":[1,2,3,1,2,4],"dose":[3,3,3,3,3,3],"g":["<b>&","<b>&","<b>&","c","c","c"],` + datedTimes
	datedTimes = `"day":["2025-03-01","2025-03-02","2025-03-03","2025-03-01","2025-03-02","2025-03-03"]}`
)

func TestEachKindOfModelListsThePlotsThatSuitIt(t *testing.T) {
	s := start(t)
	for model, want := range map[string][]string{
		lagged:    {"series", "forest", "trace", "rank", "checks"},
		twoStates: {"mixture", "checks"},
		decaying:  {"curveday", "forest", "trace", "rank", "checks"},
		splined:   {"curveday", "forest", "trace", "rank", "checks"},
	} {
		var names []string
		for _, p := range decodeAt[[]includedPlot](t, s.answer(fitRoute, modelRequest(t, model, datedRows, `"include":["plots"]`)), "/plots") {
			names = append(names, p.Plot+p.Predictor)
			if wordsOf(t, reply{status: http.StatusOK, body: []byte(p.SVG)}) == "" {
				t.Errorf("%s: %s is not drawn", model, p.Plot)
			}
		}
		if !slices.Equal(names, want) {
			t.Errorf("%s: plots %q", model, names)
		}
	}
}

func TestASeriesAndAMixtureTellWhatTheyShow(t *testing.T) {
	s := start(t)
	const future = `"predict":{"data":{"g":["c","c"],"x":[0,0],"day":["2025-03-04","2025-03-05"]}}`
	requireText(t, wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, lagged, datedRows, `"plot":"series"`, future))),
		"y[<b>&]", "y[c]", "2025-03-05", "one step ahead", "95% for the forecast")
	requireText(t, wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, twoStates, datedRows, `"plot":"mixture"`))),
		"z = 0: 70%", "z = 1: 30%", "total")
}

func TestAPlotThatDoesNotSuitIsRefusedWithTheReason(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ model, options, says string }{
		{splined, `"plot":"series"`, "depends on a lag"},
		{lagged, `"plot":"mixture"`, "is a Mixture"},
		{lagged, `"plot":"mixture","predict":{"data":{"q":[1]}}`, "is a Mixture"}, // before the new rows, which are checked before the fit
		{lagged, `"predictor":"x"`, `the plot "series"`},
		{decaying, `"predictor":"dose"`, `runs along "day"`},
		{"y ~ Censored(Mixture(c(p, 1 - p), Normal(0, 1), Normal(3, 1)), right = x > 3); p ~ Beta(1, 1)", `"plot":"mixture"`, "is censored"},
	} {
		got := s.accepting(svg, fitRoute, modelRequest(t, c.model, datedRows, c.options))
		if got.status != http.StatusUnprocessableEntity || !got.mentions(c.says) {
			t.Errorf("%s: status %d: %.300s", c.options, got.status, got.body)
		}
	}
}

func TestAFitWithNoQuantityHasEveryView(t *testing.T) {
	s := start(t)
	for _, plot := range []string{`"plot":"forest"`, `"plot":"trace"`} {
		requireText(t, wordsOf(t, s.accepting(svg, fitRoute, modelRequest(t, twoStates, datedRows, plot))), "no quantity")
	}
	draws := string(s.accepting("text/csv", fitRoute, modelRequest(t, twoStates, datedRows, `"chains":2,"draws":100`)).body)
	if !strings.HasPrefix(draws, ".chain,.iteration,.draw\n1,1,1\n") || !strings.HasSuffix(draws, "\n2,100,200\n") {
		t.Errorf("draws %.200s", draws)
	}
	// At y = 3 the odds of z = 1 are 3/7 × exp(4.5).
	requireText(t, s.asText(fitRoute, modelRequest(t, twoStates, datedRows, `"include":["states"]`)), "z[1]    1 (0.975)  0 (0.025)")
}

func TestTheTextOfASeriesSaysWhatWasNotScored(t *testing.T) {
	text := start(t).asText(fitRoute, modelRequest(t, lagged, datedRows, `"include":["loo"]`))
	requireText(t, text, "conditioned\ny                6        0            2\n", "left_out each step")
}
