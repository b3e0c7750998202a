package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const compareBinomial = "/v1/compare/binomial"

func arms(rest string, data ...string) string {
	var list []string
	for i, d := range data {
		list = append(list, fmt.Sprintf(`{"name":"arm %d",%s}`, i, d))
	}
	return `{"arms":[` + strings.Join(list, ",") + `]` + rest + `}`
}

func trials(successes, trials int) string {
	return fmt.Sprintf(`"data":{"successes":%d,"trials":%d}`, successes, trials)
}

func TestWarningsOfAComparison(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ request, code string }{
		{arms(`,"allocation":[50,50]`, trials(500, 10_000), trials(530, 10_080)), ""},
		{arms(`,"allocation":[9,1]`, trials(900, 18_000), trials(110, 2030)), ""},
		{arms(`,"allocation":[1,1]`, trials(500, 10_000), trials(530, 9400)), "sample_ratio_mismatch"},
		{arms("", trials(50, 1000), `"prior":{"alpha":300,"beta":700},`+trials(3, 10)), ""},
		{arms("", `"prior":{"alpha":500.5,"beta":9500.5},`+trials(50, 1000), `"prior":{"alpha":600.5,"beta":9400.5},`+trials(52, 1000)), ""},
		{arms("", trials(20, 1000), trials(0, 20)), ""},
		{arms("", trials(20, 1000), `"prior":{"alpha":1,"beta":1},`+trials(0, 20)), "prior_sensitive"},
		{arms("", trials(20, 1000), `"data":{"successes":[1,90],"trials":[100,100]}`), "overdispersion"},
	} {
		got := s.answer(compareBinomial, c.request)
		if code := got.at("/warnings/0/code"); code != c.code && (c.code != "" || code != missing{}) {
			t.Errorf("%s: %v, want %q", c.request, got.at("/warnings"), c.code)
		}
	}
}

func TestRefusedDecisions(t *testing.T) {
	const time = `"data":{"events":3,"total_time":5}`
	checkRefusals(t, []refusal{
		{compareBinomial, arms("", trials(1, 2)), 422, "/arms", "at least 2"},
		{compareBinomial, arms("", trials(1, 2), trials(3, 2)), 422, "/arms/1/data/successes", "cannot come from"},
		{compareBinomial, strings.ReplaceAll(arms("", trials(1, 2), trials(1, 2)), "arm 1", "arm 0"), 422, "/arms/1/name", "also the name"},
		{compareBinomial, arms(`,"allocation":[1]`, trials(1, 2), trials(1, 2)), 422, "/allocation", "2 arms"},
		{compareBinomial, arms("", strings.Split(strings.Repeat(trials(1, 2)+";", 100)+trials(1, 2), ";")...), 413, "/arms", "limit is 100"},
		{"/v1/compare/exponential", arms("", time, time), 422, "/goal", "required"},
		{"/v1/compare/exponential", arms(`,"goal":"minimize","allocation":[1,1]`, time, time), 422, "/allocation", "cannot be checked"},
		{"/v1/pool/poisson", `{"units":[{"name":"a","data":{"counts":1,"exposures":1}},{"name":"b","data":{"counts":1,"exposures":0}}]}`, 422, "/units/1/data/exposures", "above 0"},
		{"/v1/pool/normal", `{"units":[{"name":"a","data":{"estimate":1,"se":1}},{"name":"b","data":{"estimate":1,"se":1}}],"top":3}`, 422, "/top", "only 2"},
		{"/v1/anomaly/poisson", `{"history":{"counts":[1,2],"exposures":[1]},"current":{"counts":1}}`, 422, "/history/exposures", "length 1"},
		{"/v1/anomaly/poisson", `{"history":{"counts":[1,2],"exposures":[24,24]},"current":{"counts":1}}`, 422, "/current/exposures", "same unit"},
		{"/v1/elicit/gamma", `{"lower":0,"upper":1}`, 422, "/lower", "above 0"},
		{"/v1/elicit/gamma", `{"lower":2,"upper":1}`, 422, "/upper", "above lower"},
		{"/v1/elicit/gamma", `{"lower":1,"upper":1.000000000001}`, 422, "/upper", "too narrow"},
		{"/v1/elicit/gamma", `{"lower":1,"upper":2,"mean":1}`, 422, "/mean", "does not go with"},
		{"/v1/elicit/beta", `{"lower":2,"upper":10}`, 422, "/lower", "0.05, not as 5"},
		{"/v1/elicit/beta", `{"mean":0.1,"sd":0.4}`, 422, "/sd", "below 0.3"},
		{"/v1/batch", `{"requests":[{"path":"a","path":"b","body":{}}]}`, 422, "/requests/0/path", "twice"},
		{"/v1/batch", `{"requests":[` + strings.Repeat(`{"path":"a","body":{}},`, 10_000) + `{"path":"a","body":{}}]}`, 413, "/requests", "limit"},
		{"/v1/batch?timeout=1ns", `{"requests":[]}`, 503, "", "deadline"},
	})
}

func TestABatchAnswersAsTheRoutesDo(t *testing.T) {
	s := start(t)
	calls := [][2]string{
		{poisson, `{"data":{"counts":1,"counts":2}}`}, {poisson, `{"data":{"counts":[1,null]}}`}, {poisson, `7`}, {"/v1/posterior/poison", asthma},
	}
	for path, example := range exampleRequests(t) {
		if path != "/v1/batch" && !strings.HasPrefix(path, "/v1/models/") && !strings.HasPrefix(path, "/v1/data/") {
			calls = append(calls, [2]string{path, example})
		}
	}
	var requests []string
	for _, call := range calls {
		requests = append(requests, fmt.Sprintf(`{"path":%q,"body":%s}`, call[0], call[1]))
	}
	var batch struct {
		Replies []struct {
			Status int            `json:"status"`
			Body   jsontext.Value `json:"body"`
		} `json:"replies"`
	}
	barred := `,{"path":"/v1/batch","body":{"requests":[]}},{"path":"/v1/models/fit","body":{"model":"a ~ Normal(0, 1)"}}`
	if err := json.Unmarshal(s.answer("/v1/batch", `{"requests":[`+strings.Join(requests, ",")+barred+`]}`).body, &batch); err != nil {
		t.Fatal(err)
	}
	for i, call := range calls {
		if got, want := batch.Replies[i], s.post(call[0], call[1]); got.Status != want.status || string(got.Body)+"\n" != string(want.body) {
			t.Errorf("%s %s\n got %d %.200s\nwant %d %.200s", call[0], call[1], got.Status, got.Body, want.status, want.body)
		}
	}
	for _, got := range batch.Replies[len(calls):] {
		if got.Status != 422 || !strings.Contains(string(got.Body), "cannot be part of a batch") {
			t.Errorf("%d %s", got.Status, got.Body)
		}
	}
}
