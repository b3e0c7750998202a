package integration

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bayesd/internal/handlers"
)

const (
	poisson = "/v1/posterior/poisson"
	asthma  = `{"prior":{"shape":3,"rate":5},"data":{"counts":3,"exposures":2}}`
)

// refusal is a request that must be refused at a pointer, in words that help.
type refusal struct {
	path, body string
	status     int
	pointer    string
	words      string
}

func checkRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	s := start(t)
	for _, c := range refusals {
		got := s.post(c.path, c.body)
		if got.status != c.status || got.at("/errors/0/pointer") != c.pointer || !got.mentions(c.words) || len(got.body) > 4000 {
			t.Errorf("%s %.100s\nwant %d at %q with %q\n got %.600s", c.path, c.body, c.status, c.pointer, c.words, got.body)
		}
	}
}

func TestUnreadableBodies(t *testing.T) {
	checkRefusals(t, []refusal{
		{poisson, ``, 400, "", "empty"},
		{poisson, `counts=3`, 400, "", "line 1, column 1"},
		{poisson, "{\"data\":\n  {'counts':3}}", 400, "/data", "line 2, column 4"},
		{poisson, `{"data":{"counts":[1,2,]}}`, 400, "/data/counts", "column 23"},
		{poisson, `{"data":{"counts":[1,NaN]}}`, 400, "/data/counts/1", "column 22"},
		{poisson, `{"data":{"counts":3}`, 400, "", "ends before"},
		{poisson, asthma + ` {}`, 400, "", "more follows"},
		{poisson, "{\"caf\xe9\":1}", 400, "", "not UTF-8"},
	})
}

func TestWrongRequests(t *testing.T) {
	long := strings.Repeat("1,", 5000)
	checkRefusals(t, []refusal{
		{poisson, `[]`, 422, "", "must be an object"},
		{poisson, `null`, 422, "", "not null"},
		{poisson, `{"data":{"counts":-1},"data":{}}`, 422, "/data", "twice"},
		{poisson, `{"data":{"counts":1,"count\u0073":2}}`, 422, "/data/counts", "twice"},
		{poisson, `{"Data":{"counts":1}}`, 422, "/Data", `did you mean "data"`},
		{poisson, `{"data":{"counts":1,"exposure":2}}`, 422, "/data/exposure", `did you mean "exposures"`},
		{poisson, `{"data":{"counts":1},"prior":{"shape":1,"scale":2}}`, 422, "/prior/scale", "reciprocal of the scale"},
		{poisson, `{"data":{"counts":1},"prior":{"family":"beta","alpha":1,"beta":2}}`, 422, "/prior/family", `"gamma"`},
		{poisson, `{"data":{"counts":1},"prior":null}`, 422, "/prior", "not null"},
		{poisson, `{"data":{"counts":1,"exposures":null}}`, 422, "/data/exposures", "not null"},
		{poisson, `{"data":{"counts":[` + long + `null,` + long + `1]}}`, 422, "/data/counts/5000", "not null"},
		{poisson, `{"data":{"counts":[0,9,` + long + `2.5]}}`, 422, "/data/counts/5002", "whole number"},
		{poisson, `{"data":{"counts":[` + long + `1e16,3]}}`, 422, "/data/counts/5000", "to 1e+15"},
		{poisson, `{"data":{"counts":[[1,2]]}}`, 422, "/data/counts/0", "not a list"},
		{poisson, `{"data":{"counts":true}}`, 422, "/data/counts", "not true"},
		{poisson, `{"data":{"counts":1,"exposures":1e999}}`, 422, "/data/exposures", "too large"},
		{poisson, `{"data":{"counts":[1,1],"exposures":[1e308,1e308]}}`, 422, "/data", "other units"},
		{poisson, `{"data":{"counts":[1,2],"exposures":[]}}`, 422, "/data/exposures", "length 0"},
		{poisson, `{"data":{"counts":[]}}`, 422, "/prior", "improper"},
		{poisson, `{"data":{"counts":1},"summary":{"level":95}}`, 422, "/summary/level", "above 0 and below 1"},
		{poisson, `{"data":{"counts":1},"summary":{"draws":1e30}}`, 422, "/summary/draws", "to 1000000"},
		{poisson, `{"data":{"counts":1},"summary":{"thresholds":[` + long + `1]}}`, 422, "/summary/thresholds", "at most 1000"},
		{poisson, `{"` + strings.Repeat("x", 1<<20) + `":1}`, 422, "/" + strings.Repeat("x", 64) + "…", "unknown field"},
		{poisson + "?seed=3", asthma, 422, "", "only timeout"},
		{poisson + "?width=50", asthma, 422, "", "from 280 to 2000"},
		{"/v1/batch?width=500", `{"requests":[]}`, 422, "", "draws no plot"},
		{poisson + "?timeout=2", asthma, 422, "", "such as 2s"},
		{"/v1/posterior/exponential", `{"data":{"times":[1,2],"censored":[2,1]}}`, 422, "/data/censored/0", "true or false"},
		{"/v1/posterior/exponential", `{"data":{"times":1,"events":2,"total_time":3}}`, 422, "/data/times", "does not go with"},
		{"/v1/posterior/exponential", `{"data":{"times":[` + long + `-1]}}`, 422, "/data/times/5000", "at least 0"},
		{"/v1/posterior/normal-variance", `{"known_mean":0,"data":{"values":1},"prior":{"family":"inverse_gamma","df":1,"scale_squared":1}}`, 422, "/prior/df", "does not go with"},
		{"/v1/posterior/normal", `{"data":{"values":[1e200,-1e200]}}`, 422, "/data", "other units"},
		{"/v1/posterior/multinomial", `{"data":{"counts":4}}`, 422, "/data/counts", "at least 2"},
		{"/v1/predictive/student-t", `{"known_mean":0,"data":{"n":5,"mean":1,"sd":2}}`, 422, "/data", "mean_squared_deviation"},
		{"/v1/predictive/student-t", `{"prior":{"df":3,"scale_squared":1}}`, 422, "/prior", "known_mean"},
		{"/v1/posterior/poison", asthma, 404, "", poisson},
		{"/healthz", asthma, 405, "", "takes GET"},
	})
}

// The refusals of models are tested in the packages that make them. These show that their places reach the reply.
func TestPlacesInAModelAndItsData(t *testing.T) {
	s := start(t)
	for model, place := range map[string]expected{
		"y ~ Normal(a, 1)\na ~ Normal(0, 1))":         {"/errors/0/pointer": "/model", "/errors/0/line": 2.0, "/errors/0/column": 17.0},
		"a ~ Normal(0, 1)\ny ~ Normal(a + b, 1)":      {"/errors/0/pointer": "/model", "/errors/0/line": 2.0, "/errors/0/column": 16.0},
		"a ~ Normal(0, 1)\ny ~ Normal(a * log(x), 1)": {"/errors/0/line": 2.0, "/errors/0/column": 16.0, "/errors/0/row": 2.0},
		"a ~ Exponential(1)\ny ~ Poisson(a)":          {"/errors/0/pointer": "/data/y/2", "/errors/0/row": 3.0},
	} {
		want := referenceCase{Name: model, Status: 422, Expect: place}
		want.check(t, s.post(modelCheckPath, modelRequest(t, model, `{"y":[1,2,2.5],"x":[1,0,2]}`)))
	}
}

func TestLimits(t *testing.T) {
	var members []byte
	for i := range 110_000 {
		members = fmt.Appendf(members, `"%d":1,`, i)
	}
	checkRefusals(t, []refusal{
		{poisson, `{` + string(members) + `"data":1}`, 413, "", "100000 members"},
		{poisson, `{"unknown":{` + string(members) + `"data":1}}`, 413, "", "100000 members"},
		{poisson, `{"data":` + strings.Repeat("[", 1e6), 413, "/data" + strings.Repeat("/0", 31), "32 deep"},
		{poisson, `{"summary":{"quantiles":[` + strings.Repeat("1,", 2e5) + `1]}}`, 413, "/summary/quantiles", "at most"},
		{"/v1/posterior/multinomial", `{"data":{"counts":[1,2,3,4,5,6]},"summary":{"draws":1e6}}`, 413, "/summary", "fewer draws"},
		{poisson + "?timeout=1ns", asthma, 503, "", "deadline"},
	})

	config := handlers.DefaultConfig()
	config.MaxBodyBytes = int64(len(asthma))
	s := startWith(t, config, io.Discard)
	s.answer(poisson, asthma)
	for _, length := range []int64{config.MaxBodyBytes + 1, -1} {
		request := httptest.NewRequest(http.MethodPost, poisson, strings.NewReader(asthma+" "))
		request.ContentLength = length
		if got := s.do(request); got.status != http.StatusRequestEntityTooLarge {
			t.Errorf("Content-Length %d: status %d", length, got.status)
		}
	}
}

func TestSpellingsOfOneRequest(t *testing.T) {
	s := start(t)
	want := s.answer(poisson, asthma).body
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asthma + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, body := range []string{
		"\ufeff" + asthma,
		utf16,
		`{"data":{"exposures":[2.0],"counts":[3e0]},"prior":{"family":"gamma","shape":3,"rate":5},"summary":{}}`,
	} {
		request := httptest.NewRequest(http.MethodPost, poisson+"?timeout=1h", strings.NewReader(body))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as curl -d sends
		if got := s.do(request); !bytes.Equal(got.body, want) {
			t.Errorf("%q: %s", body, got.body)
		}
	}
}
