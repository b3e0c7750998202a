package integration

import (
	"encoding/csv"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

const (
	simulateRoute      = "/v1/models/simulate"
	compareModelsRoute = "/v1/models/compare"
)

func TestSimulationIgnoresTheOutcome(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ outcome, data string }{
		{"", `{"x":[0,2]}`},
		{"", `{"x":[0,2],"y":[90,91]}`},
		{"y = log(price); ", `{"x":[0,2]}`},
	} {
		got := s.answer(simulateRoute, modelRequest(t, c.outcome+"y ~ Normal(a + b * x, 2); a ~ Normal(1, 1); b ~ Normal(3, 1)", c.data))
		got.hasMoments(t, "/summary/b", 3, 1)
		got.hasMoments(t, "/predictions/1/y", 7, 3)
	}
	checkRefusals(t, []refusal{
		{simulateRoute, modelRequest(t, "y ~ Normal(slope * x, 1); slope ~ Flat()", `{"x":[1,2]}`), 422, "/model", `"slope" is improper`},
		{simulateRoute, modelRequest(t, "k ~ OrderedLogit(x, cut); cut ~ Normal(0, 1)", `{"x":[1,2]}`), 422, "/model", "needs that column"},
	})
}

func TestPredictiveChecks(t *testing.T) {
	s := start(t)
	check := func(model, data string) reply {
		return s.answer(fitRoute, modelRequest(t, model, data, `"include":["checks"]`))
	}
	// The rate is Gamma(9, 5), and a replicated mean adds the noise of four counts.
	got := check("y ~ Poisson(rate); rate ~ Gamma(1, 1)", `{"y":[0,2,null,0,6]}`)
	for name, want := range map[string]float64{"mean": 2, "sd": math.Sqrt(8), "min": 0, "max": 6, "share_of_zeros": 0.5} {
		got.within(t, "/checks/y/"+name+"/observed", want, 1e-12)
	}
	got.hasMoments(t, "/checks/y/mean/replicated", 1.8, math.Sqrt(9.0/25+1.8/4))
	got.within(t, "/checks/y/share_of_zeros/replicated/mean", math.Pow(5.0/6, 9), 0.02)

	// A standard normal cut at 0 is half-normal, whatever the one row says.
	got = check("y ~ Truncated(Normal(m, 1), lower = 0); m ~ Normal(0, 0.001)", `{"y":[0.7]}`)
	got.hasMoments(t, "/checks/y/min/replicated", math.Sqrt(2/math.Pi), math.Sqrt(1-2/math.Pi))
	got.within(t, "/checks/y/coverage/0/share", 1, 0)

	got = check("y ~ Censored(Exponential(rate), right = alive); rate ~ Gamma(1, 1)", `{"y":[1,2],"alive":[0,1]}`)
	if got.at("/checks/y") != (missing{}) || !got.mentions("not_checked") {
		t.Errorf("a censored outcome is checked: %v", got.at("/checks"))
	}
}

// Without a row the rate is Gamma(shape, total), under which that row's time is Lomax.
func TestLOOMatchesLeavingEachRowOut(t *testing.T) {
	times, alive := []float64{0.4, 1.1, 2.3, 0.2, 1.7, 0.9, 2, 0.6}, []float64{0, 0, 1, 0, 0, 0, 1, 0}
	want := 0.0
	for i, y := range times {
		shape, total := 5+6-(1-alive[i]), 5+9.2-y
		want += shape*math.Log(total/(total+y)) + (1-alive[i])*math.Log(shape/(total+y))
	}
	data := `{"y":[null,` + encode(t, times)[1:] + `,"alive":[0,` + encode(t, alive)[1:] + `}`
	s := start(t)
	for _, method := range []string{"auto", "nuts"} {
		got := s.answer(fitRoute, modelRequest(t, "y ~ Censored(Exponential(rate), right = alive); rate ~ Gamma(5, 5)", data, `"include":["loo"],"method":"`+method+`"`))
		got.within(t, "/loo/elpd", want, 0.06)
		got.within(t, "/loo/waic/elpd", want, 0.1)
		got.within(t, "/loo/rows", 8, 0)
	}
}

// The priors pin b at 1, so each row's score is its log probability, which is far too small to be held as a probability.
func TestLOOScoresRowsThatALinkRoundsAway(t *testing.T) {
	s := start(t)
	for model, want := range map[string]float64{
		"y ~ Bernoulli(p); logit(p) = b * x":    -50 - 800,
		"y ~ Binomial(2, p); logit(p) = b * x":  -100 + math.Ln2 - 800,
		"y ~ Poisson(m); log(m) = b * (x - 50)": -1 - 850,
	} {
		got := s.answer(fitRoute, modelRequest(t, model+"; b ~ Normal(1, 0.000001)", `{"y":[0,1],"x":[50,-800]}`, `"include":["loo"]`))
		got.within(t, "/loo/elpd", want, 0.01)
	}
}

func TestLOONamesTheRowsThatItCannotTrust(t *testing.T) {
	got := start(t).answer(fitRoute, modelRequest(t, "y ~ Normal(m, 1); m ~ Normal(0, 10)", `{"y":[null,0,0.1,-0.1,0,0,0,0,0,0,16]}`, `"include":["loo"]`))
	got.within(t, "/loo/high_pareto_k/0/row", 11, 0)
}

func comparing(t *testing.T, first, second string) string {
	const prior = "; m ~ Normal(0, 0.001)"
	return `{"models":[{"name":"first","model":` + encode(t, first+prior) + `},{"name":"second","model":` + encode(t, second+prior) + `}],
		"data":{"y":[1,1,1,21],"short":[1,1,1],"gappy":[1,null,1,21],"near":[2,2,2,22],"far":[5,5,5,25]}}`
}

// Each model has all the density of its own rows, so stacking gives it their share.
func TestComparingModels(t *testing.T) {
	got := start(t).answer(compareModelsRoute, comparing(t, "y ~ Normal(21 + m, 4)", "y ~ Normal(1 + m, 4)"))
	got.within(t, "/models/0/elpd_difference", -25, 0.01)
	got.within(t, "/models/0/se_difference", 25, 0.01)
	got.within(t, "/models/0/weight", 0.25, 0.001)
	got.within(t, "/models/1/loo/elpd", -12.5-2*math.Log(32*math.Pi), 0.01)
	got.within(t, "/models/1/elpd_difference", 0, 0)
	got.within(t, "/models/1/weight", 0.75, 0.001)

	const plain, at = "y ~ Normal(m, 9)", "/models/1/model"
	checkRefusals(t, []refusal{
		{compareModelsRoute, comparing(t, plain, "z = log(y); z ~ Normal(m, 1)"), 422, at, "different scales"},
		{compareModelsRoute, comparing(t, plain, "short ~ Normal(m, 1)"), 422, at, "different rows"},
		{compareModelsRoute, comparing(t, plain, "gappy ~ Normal(m, 1)"), 422, at, "missing"},
		{compareModelsRoute, comparing(t, "y ~ Censored(Normal(m, 9), upper = near)", "y ~ Censored(Normal(m, 9), upper = far)"), 422, at, "censored"},
		{compareModelsRoute, comparing(t, plain, "y ~ Normal(n, 1)"), 422, at, `in the model "second"`},
	})
}

func (s service) fitAs(mediaType, body string) string {
	request, recorder := httptest.NewRequest(http.MethodPost, fitRoute, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Accept", mediaType)
	s.Server.ServeHTTP(recorder, request)
	if got := recorder.Header().Get("Content-Type"); !strings.HasPrefix(got, mediaType) {
		s.t.Fatalf("asked for %s, got %s: %.300s", mediaType, got, recorder.Body)
	}
	return recorder.Body.String()
}

func TestAStreamEndsInOneResultOrProblem(t *testing.T) {
	s := start(t)
	request := modelRequest(t, "y ~ Normal(m, 1); m ~ Cauchy(0, 1)", `{"y":[1,2]}`)
	for body, want := range map[string]string{
		request: "event: result\ndata: " + strings.TrimSpace(string(s.answer(fitRoute, request).body)),
		modelRequest(t, "y ~ Normal(m, 1)", `{"y":[1,2]}`): "event: problem\ndata: {",
	} {
		events := strings.Split(strings.TrimSpace(s.fitAs("text/event-stream", body)), "\n\n")
		events = slices.DeleteFunc(events, func(event string) bool { return strings.HasPrefix(event, "event: progress\n") })
		if len(events) != 1 || !strings.HasPrefix(events[0], want) {
			t.Errorf("got %.200q, want %.200q", events, want)
		}
	}
}

func TestDrawsAsATable(t *testing.T) {
	text := start(t).fitAs("text/csv", modelRequest(t, "y ~ Normal(`=cmd` + a[g], 1); `=cmd` ~ Normal(0, 1); a ~ Normal(0, 1)",
		`{"y":[1,2],"g":["n, \"e\"","s;=1+1"]}`, `"chains":2,"draws":20`))
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) != 41 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if want := []string{".chain", ".iteration", ".draw", "'=cmd", `a[n, "e"]`, "a[s;'=1+1]"}; !slices.Equal(rows[0], want) {
		t.Errorf("header %q, want %q", rows[0], want)
	}
	if want := []string{"2", "3", "23"}; !slices.Equal(rows[23][:3], want) {
		t.Errorf("row 23 is %q", rows[23])
	}
}
