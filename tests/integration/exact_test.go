package integration

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"bayesd/internal/bayes/summary"
)

func TestAPosteriorIsValidAsTheNextPrior(t *testing.T) {
	s := start(t)
	for path, example := range exampleRequests(t) {
		if !strings.HasPrefix(path, "/v1/posterior/") {
			continue
		}
		var request map[string]value
		if err := json.Unmarshal([]byte(example), &request); err != nil {
			t.Fatal(err)
		}
		request["prior"] = s.answer(path, example).at("/posterior")
		if got, want := encode(t, s.answer(path, encode(t, request)).at("/prior")), encode(t, request["prior"]); got != want {
			t.Errorf("%s echoes the prior %s as %s", path, want, got)
		}
	}
}

func TestPriorsAndTheirWeights(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		model, request, prior string
		weight                float64
	}{
		{"poisson", `{"prior":{"shape":3,"rate":5},"data":{"counts":3,"exposures":2}}`, `{"family":"gamma","rate":5,"shape":3}`, 5.0 / 7},
		{"poisson", `{"data":{"counts":3}}`, `{"family":"gamma","rate":0,"shape":0.5}`, 0},
		{"exponential", `{"prior":{"shape":1,"rate":2},"data":{"times":[1,5]}}`, `{"family":"gamma","rate":2,"shape":1}`, 0.25},
		{"binomial", `{"data":{"successes":1,"trials":9}}`, `{"alpha":0.5,"beta":0.5,"family":"beta"}`, 0.1},
		{"normal-mean", `{"data":{"values":1},"known_sd":1}`, `null`, 0},
		{"normal-mean", `{"prior":{"mean":0,"sd":1},"data":{"n":12,"mean":1},"known_sd":2}`, `{"family":"normal","mean":0,"sd":1}`, 0.25},
		{"normal-variance", `{"data":{"values":1},"known_mean":0}`, `{"df":0,"family":"scaled_inv_chi2","scale_squared":0}`, 0},
		{"normal-variance", `{"prior":{"shape":1,"scale":3},"data":{"values":[1,2]},"known_mean":0}`, `{"family":"inverse_gamma","scale":3,"shape":1}`, 0.5},
		{"normal", `{"data":{"values":[1,2]}}`, `null`, 0},
		{"normal", `{"prior":{"mean":1,"count":6,"df":3,"scale_squared":0.1},"data":{"values":[1,2]}}`, `{"count":6,"df":3,"family":"normal_inv_chi2","mean":1,"scale_squared":0.1}`, 0.75},
		{"multinomial", `{"data":{"counts":[1,2]}}`, `{"concentration":[0.5,0.5],"family":"dirichlet"}`, 0.25},
	} {
		got := s.answer("/v1/posterior/"+c.model, c.request)
		if prior := encode(t, got.at("/prior")); prior != c.prior || !scalar.EqualWithinRel(decodeAt[float64](t, got, "/prior_weight"), c.weight, 1e-14) {
			t.Errorf("%s: prior %s of weight %v, want %s of weight %v", c.request, prior, got.at("/prior_weight"), c.prior, c.weight)
		}
	}
}

func TestDrawsFollowTheSeedAndAreJoint(t *testing.T) {
	s := start(t)
	request := func(seed string) reply {
		return s.answer("/v1/posterior/multinomial", `{"data":{"counts":[5,0,9]},"summary":{"draws":50}`+seed+`}`)
	}
	unseeded := request("")
	if !bytes.Equal(unseeded.body, request("").body) || bytes.Equal(request(`,"seed":1`).body, request(`,"seed":0`).body) {
		t.Error("equal requests should give equal draws, and another seed other draws")
	}
	sums := make([]float64, 50)
	for category := 1; category <= 3; category++ {
		floats.Add(sums, decodeAt[[]float64](t, unseeded, fmt.Sprintf("/summary/probability[%d]/draws", category)))
	}
	if !floats.EqualApprox(sums, slices.Repeat([]float64{1}, 50), 1e-14) {
		t.Errorf("the shares of a draw add up to %v", sums)
	}
}

func TestDensityGrids(t *testing.T) {
	s := start(t)
	rate := decodeAt[[]summary.Point](t, s.answer("/v1/posterior/poisson",
		`{"prior":{"shape":1,"rate":1},"data":{"counts":1,"exposures":2},"summary":{"density_points":9}}`), "/summary/rate/density")
	count := decodeAt[[]summary.Point](t, s.answer("/v1/predictive/negbin",
		`{"prior":{"shape":1,"rate":1},"summary":{"density_points":500}}`), "/summary/outcome/density")
	if len(rate) != 9 || len(count) != 10 {
		t.Fatalf("%d and %d points, want 9 and the whole numbers 0 to 9", len(rate), len(count))
	}
	for _, p := range rate {
		if want := 9 * p.Value * math.Exp(-3*p.Value); !scalar.EqualWithinRel(p.Density, want, 1e-12) {
			t.Errorf("Gamma(2, 3) at %v is %v, want %v", p.Value, p.Density, want)
		}
	}
	for k, p := range count {
		if want := math.Ldexp(0.5, -k); p.Value != float64(k) || !scalar.EqualWithinRel(p.Density, want, 1e-12) {
			t.Errorf("point %d is %v, want %v", k, p, want)
		}
	}
}

func TestWarningsReachTheCaller(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ path, request, code string }{
		{"/v1/posterior/poisson", `{"data":{"counts":[2,90,4,1,60]}}`, "overdispersion"},
		{"/v1/predictive/negbin", `{"data":{"counts":[2,90,4,1,60]}}`, "overdispersion"},
		{"/v1/predictive/betabinomial", `{"prior":{"alpha":50,"beta":50},"data":{"successes":5,"trials":1000}}`, "prior_data_conflict"},
		{"/v1/posterior/exponential", `{"data":{"times":[9.8,10,10.1,10.3,9.9,10.2]}}`, "hazard_not_constant"},
		{"/v1/posterior/exponential", `{"data":{"times":[10,10,10,10,10,10]}}`, "hazard_not_constant"},
	} {
		if got := s.answer(c.path, c.request); got.at("/warnings/0/code") != c.code {
			t.Errorf("%s: warnings %v, want %s", c.request, got.at("/warnings"), c.code)
		}
	}
}
