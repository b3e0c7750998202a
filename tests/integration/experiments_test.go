package integration

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"gonum.org/v1/gonum/stat"
)

const compareNormal = "/v1/compare/normal"

func decoded[T any](t *testing.T, r reply) (value T) {
	t.Helper()
	if err := json.Unmarshal(r.body, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

type drawn map[string]struct {
	Draws []float64 `json:"draws"`
}

type withDraws struct {
	Summary drawn `json:"summary"`
}

func expectIndependent(t *testing.T, what string, a, b []float64) {
	t.Helper()
	if r := stat.Correlation(a, b, nil); !(math.Abs(r) < 4/math.Sqrt(float64(len(a)))) {
		t.Errorf("%s correlate at %v", what, r)
	}
}

func TestDrawsWithNoSeedAreIndependentAndRepeatable(t *testing.T) {
	s := start(t)
	body := func(count int) string { return fmt.Sprintf(`{"data":{"counts":%d},"summary":{"draws":1000}}`, count) }
	var items []string
	for _, count := range []int{100, 101, 100} {
		items = append(items, fmt.Sprintf(`{"path":%q,"body":%s}`, poisson, body(count)))
	}
	replies := decoded[struct {
		Replies []struct {
			Body withDraws `json:"body"`
		} `json:"replies"`
	}](t, s.answer("/v1/batch", `{"requests":[`+strings.Join(items, ",")+`]}`)).Replies
	first := replies[0].Body.Summary["rate"].Draws
	expectIndependent(t, "different items", first, replies[1].Body.Summary["rate"].Draws)
	expectIndependent(t, "equal items", first, replies[2].Body.Summary["rate"].Draws)
	respelt := decoded[withDraws](t, s.answer(poisson, `{"summary": {"draws": 1e3}, "data": {"counts": [100]}}`))
	if got := respelt.Summary["rate"].Draws; got[9] != first[9] {
		t.Errorf("an equal request drew %v, not %v", got[9], first[9])
	}

	fit := func(count int) []float64 {
		request := `{"model":"y ~ Poisson(rate); rate ~ Gamma(1, 0.01)","data":{"y":[%d]},"summary":{"draws":1000}}`
		return decoded[withDraws](t, s.answer("/v1/models/fit", fmt.Sprintf(request, count))).Summary["rate"].Draws
	}
	expectIndependent(t, "fits to different data", fit(100), fit(101))
}

func TestAContrastsDrawsAreThoseOfItsArms(t *testing.T) {
	s := start(t)
	for path, c := range map[string]struct{ quantity, data string }{
		compareBinomial: {"probability", trials(30, 100)},
		compareNormal:   {"mean", `"data":{"n":20,"mean":50,"sd":3}`},
	} {
		got := decoded[struct {
			Arms []struct {
				withDraws
				VsControl withDraws `json:"vs_control"`
			} `json:"arms"`
		}](t, s.answer(path, arms(`,"summary":{"draws":500}`, c.data, c.data))).Arms
		control, arm, contrasts := got[0].Summary[c.quantity].Draws, got[1].Summary[c.quantity].Draws, got[1].VsControl.Summary
		expectIndependent(t, "the arms", control, arm)
		for i := range arm {
			if contrasts["difference"].Draws[i] != arm[i]-control[i] || contrasts["ratio"].Draws[i] != arm[i]/control[i] {
				t.Fatalf("%s: draw %d", path, i)
			}
		}
	}
}

func TestEachFormOfAnArmsDataGivesTheSameAnswer(t *testing.T) {
	s := start(t)
	for path, forms := range map[string][]string{
		compareNormal:          {`{"values":[2,3,7,8]}`, `{"n":4,"sum":20,"sum_squares":126}`},
		"/v1/compare/revenue":  {`{"values":[0,2,0,3,7,0,8]}`, `{"visitors":7,"buyers":4,"sum":20,"sum_squares":126}`},
		"/v1/compare/ratio":    {`{"y":[2,3,7,8],"x":[9,10,10,11]}`, `{"n":4,"sum_y":20,"sum_x":40,"sum_yy":126,"sum_xx":402,"sum_xy":206}`},
		"/v1/compare/adjusted": {`{"y":[2,3,7,8],"x":[9,10,10,11]}`, `{"n":4,"sum_y":20,"sum_x":40,"sum_yy":126,"sum_xx":402,"sum_xy":206}`},
	} {
		got := s.answer(path, arms("", `"data":`+forms[0], `"data":`+forms[1]))
		if p, _ := got.at("/arms/1/vs_control/prob_better").(float64); !(math.Abs(p-0.5) < 1e-9) {
			t.Errorf("%s: %s", path, got.body)
		}
	}
}

func TestThresholdsByQuantity(t *testing.T) {
	s := start(t)
	estimates := func(control float64) string {
		return arms(`,"summary":{"thresholds":{"ratio":[1.02]}}`, fmt.Sprintf(`"data":{"estimate":%v,"se":1}`, control), `"data":{"estimate":102,"se":1}`)
	}
	got := s.answer(compareNormal, estimates(100))
	if above, _ := got.at("/arms/1/vs_control/summary/ratio/thresholds/0/above").(float64); !(math.Abs(above-0.5) < 1e-9) ||
		got.at("/arms/1/vs_control/summary/difference/thresholds/0") != (missing{}) {
		t.Errorf("%s", got.body)
	}
	if got := s.answer(compareNormal, estimates(1)); got.at("/warnings/0/code") != "no_ratio" {
		t.Errorf("%s", got.body)
	}
	got = s.answer("/v1/models/fit", `{"model":"y ~ Normal(a[g], s); a ~ Normal(0, 9); s ~ Gamma(9, 9)","data":{"y":[1,2,3,5],"g":[1,1,2,2]},
		"summary":{"thresholds":{"a":[0],"y":[4]}},"predict":{"data":{"g":[1]}}}`)
	if got.at("/summary/a[2]/thresholds/0/value") != 0.0 || got.at("/summary/s/thresholds/0") != (missing{}) || got.at("/predictions/0/y/thresholds/0/value") != 4.0 {
		t.Errorf("%s", got.body)
	}
}

func TestNormalPointsToRevenue(t *testing.T) {
	s := start(t)
	for data, code := range map[string]string{
		`{"values":[0,0,0,0,0,0,35,0,0,12]}`:       "mostly_zeros",
		`{"n":1000,"sum":900,"sum_squares":90000}`: "mostly_zeros",
		`{"values":[0,0,0,0,0,0,35,0,0,-12]}`:      "",
		`{"n":1000,"mean":50,"sd":30}`:             "",
	} {
		got := s.answer(compareNormal, arms("", `"data":`+data, `"data":`+data))
		if seen, _ := got.at("/warnings/0/code").(string); seen != code {
			t.Errorf("%s: %v", data, got.at("/warnings"))
		}
	}
}

func TestNumbersAsNamesAndFlags(t *testing.T) {
	got := start(t).answer("/v1/compare/exponential", `{"goal":"minimize","arms":[
		{"name": 12345678901234567890, "data":{"times":[1,2,3],"censored":[0,1,0]}},
		{"name":2.50,"data":{"times":[1,2,3],"censored":[false,true,0]}}]}`)
	if got.at("/arms/0/name") != "12345678901234567890" || got.at("/arms/1/name") != "2.50" || got.at("/arms/0/posterior/shape") != 2.0 || got.at("/arms/1/posterior/shape") != 2.0 {
		t.Errorf("%s", got.body)
	}
}

func TestABatchGivesBackIDsAndWhatFinishedByItsDeadline(t *testing.T) {
	quick := fmt.Sprintf(`{"id": 9007199254740993, "path":%q,"body":{"data":{"counts":3}}}`, poisson)
	// Each of these takes seconds.
	slow := `,{"id":"slow","path":"` + compareBinomial + `","body":` + arms(`,"summary":{"density_points":10000}`, trials(0, 1000), trials(25, 1000)) + `}`
	got := start(t).answer("/v1/batch?timeout=2s", `{"requests":[`+quick+strings.Repeat(slow, 40)+`]}`)
	if !strings.HasPrefix(string(got.body), `{"replies":[{"id":9007199254740993,"status":200,`) || got.at("/replies/40/status") != 503.0 || got.at("/replies/40/id") != "slow" {
		t.Errorf("%.300s", got.body)
	}
}

func TestRefusedExperiments(t *testing.T) {
	both := func(data string) string { return arms("", `"data":`+data, `"data":`+data) }
	const revenue, ratio = "/v1/compare/revenue", "/v1/compare/ratio"
	checkRefusals(t, []refusal{
		{"/v1/compare/poisson", arms("", `"data":{"counts":4}`, `"data":{"counts":4,"exposures":9}`), 422, "/arms/0/data/exposures", "same unit"},
		{compareNormal, both(`{"n":10,"sum":100,"sum_squares":50}`), 422, "/arms/0/data/sum_squares", "at least 1000"},
		{compareNormal, arms("", `"data":{"estimate":1,"se":1},"prior":{"mean":0,"count":1,"df":1,"scale_squared":1}`, `"data":{"estimate":1,"se":1}`), 422, "/arms/0/prior", "no prior"},
		{revenue, both(`{"values":[0,0]}`), 422, "/arms", "no visitor"},
		{revenue, both(`{"values":[0,-3]}`), 422, "/arms/0/data/values/1", "at least 0"},
		{revenue, both(`{"visitors":3,"buyers":5,"sum":5,"sum_squares":5}`), 422, "/arms/0/data/buyers", "cannot come from"},
		{revenue, both(`{"visitors":3,"buyers":0,"sum":5,"sum_squares":25}`), 422, "/arms/0/data/sum", "cannot have spent"},
		{ratio, both(`{"y":[1,2],"x":[1]}`), 422, "/arms/0/data/x", "length 1"},
		{ratio, both(`{"y":[1,2,3],"x":[-1,1,0]}`), 422, "/arms/0/data", "not clearly above 0"},
		{ratio, both(`{"y":[0,0,0],"x":[5,6,5]}`), 422, "/arms/0/data", "no variation"},
		{ratio, both(`{"n":4,"sum_y":20,"sum_x":40,"sum_yy":126,"sum_xx":402,"sum_xy":800}`), 422, "/arms/0/data/sum_xy", "greater than 1"},
		{poisson, `{"data":{"counts":1},"summary":{"thresholds":{"ratio":[1]}}}`, 422, "/summary/thresholds/ratio", `has "rate"`},
		{poisson, `{"data":{"counts":1},"summary":{"thresholds":{"rate":1}}}`, 422, "/summary/thresholds/rate", "a list"},
		{"/v1/posterior/exponential", `{"data":{"times":[1,2],"censored":[1,2]}}`, 422, "/data/censored/1", "from 0 to 1"},
		{"/v1/plan/binomial", `{"baseline":0.5}`, 422, "/lift", "either"},
		{"/v1/plan/binomial", `{"baseline":0.5,"lift":10}`, 422, "/lift", "2% is 0.02"},
		{"/v1/plan/normal", `{"baseline":0,"sd":1,"lift":0.1}`, 422, "/baseline", "relative"},
	})
}

func TestNoHintOffersAnotherStatistic(t *testing.T) {
	s := start(t)
	for _, field := range []string{"sum", "se", "median"} {
		if got := s.post("/v1/posterior/normal", `{"data":{"n":5,"`+field+`":3}}`); got.status != 422 || strings.Contains(string(got.body), "did you mean") {
			t.Errorf("%s", got.body)
		}
	}
}
