package integration

import (
	"strings"
	"testing"
)

func (s service) accepting(mediaType, path, body string) reply {
	s.t.Helper()
	return s.post(path, body, "Accept", mediaType)
}

func (s service) asText(path, body string) string {
	s.t.Helper()
	return string(s.accepting("text/plain", path, body).body)
}

func requireText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing\n%s\nfrom\n%s", want, text)
		}
	}
}

func TestEveryRouteButTheBatchHasAText(t *testing.T) {
	s := start(t)
	for path, example := range exampleRequests(t) {
		want := "97.5%"
		switch {
		case path == "/v1/batch":
			want = "406 Not Acceptable"
		case path == "/v1/models/check":
			want = "parameters: a, b, sigma"
		case path == "/v1/data/preview":
			want = "rows: 3"
		case path == "/v1/models/draft":
			want = "height ~ Normal(mu, sigma)"
		case path == "/v1/models/compare":
			want = "elpd_difference"
		case strings.HasPrefix(path, "/v1/plan/"):
			want = "size_per_arm"
		case strings.Contains(example, `"level"`) || strings.HasPrefix(path, "/v1/elicit"):
			want = "50%"
		}
		requireText(t, s.asText(path, example), want)
	}
}

// The figures are those of a Gamma(6, 7).
func TestASummaryAsText(t *testing.T) {
	requireText(t, start(t).asText(poisson, `{"prior":{"shape":3,"rate":5},"data":{"counts":3,"exposures":2},"summary":{"thresholds":[1]}}`),
		"summary   mean     sd   2.5%    50%  97.5%  P(<1)  P(>1)\nrate     0.857  0.350  0.315  0.810  1.667  0.699  0.301\n",
		"posterior: family gamma, shape 6, rate 7\n")
}

func TestTextGivesTheVerdictAndWhatItLeavesOut(t *testing.T) {
	requireText(t, start(t).asText(fitRoute, modelRequest(t, "y ~ StudentT(3, m, 1); m ~ Normal(0, 5)", `{"y":[1,2]}`, `"draws":20,"include":["draws"]`)),
		"did NOT converge", "Warning (", "only in the JSON reply: draws")
}

func TestACaretMarksThePlace(t *testing.T) {
	s := start(t)
	requireText(t, s.asText(fitRoute, modelRequest(t, "y ~ Normal(東, 1)\r\n東 ~\tNormol(0, 1)", `{"y":[1]}`, `"seed":1`)),
		"422 Unprocessable Entity\n", "\n  2 | 東 ~ Normol(0, 1)\n           ^\n")
	requireText(t, s.asText(compareModelsRoute, comparing(t, "y ~ Normal(m, 9)", "y ~ Normol(m, 9)")),
		"at /models/1/model\n  1 | y ~ Normol(m, 9); m ~ Normal(0, 0.001)\n          ^\n")
	requireText(t, s.asText(fitRoute, modelRequest(t, "y ~ Normal("+strings.Repeat("1 + ", 500)+"?, 1)", `{"y":[1]}`, `"seed":1`)),
		"| …"+strings.Repeat("1 + ", 15)+"?, 1)\n")
}

func TestLabelsCannotCommandATerminal(t *testing.T) {
	s := start(t)
	const name = `"a\u001b[2J\n\u202eb"`
	for _, text := range []string{
		s.asText("/v1/compare/binomial", `{"arms":[{"name":`+name+`,"data":{"successes":1,"trials":9}},{"name":"c","data":{"successes":2,"trials":9}}]}`),
		s.asText(fitRoute, modelRequest(t, "y ~ Normal(a[g], 1); a[g] ~ Normal(0, 1)", `{"y":[1,2],"g":[`+name+`,"c"]}`, `"seed":1`)),
		s.asText(poisson, `{`+name+`:1}`),
	} {
		if requireText(t, text, `[2J\n`); strings.ContainsAny(text, "\x1b\u202e") {
			t.Errorf("%q", text)
		}
	}
}

func TestJSONWinsATieWithText(t *testing.T) {
	for accept, want := range map[string]string{
		"text/plain, application/json, */*":  "application/json",
		"application/json, text/plain, */*":  "application/json",
		"text/plain, application/json;q=0.5": "text/plain; charset=utf-8",
	} {
		if got := start(t).postWith("Accept", accept).header.Get("Content-Type"); got != want {
			t.Errorf("%s: %s", accept, got)
		}
	}
}
