package integration

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/handlers"
)

func benchmarkPost(b *testing.B, path, body string) {
	server, err := handlers.New(b.Context(), handlers.DefaultConfig(), slog.New(slog.DiscardHandler))
	if err != nil {
		b.Fatal(err)
	}
	reader := strings.NewReader(body)
	request := httptest.NewRequest(http.MethodPost, path, reader)
	b.ReportAllocs()
	for b.Loop() {
		reader.Reset(body)
		recorder := &httptest.ResponseRecorder{}
		if server.ServeHTTP(recorder, request); recorder.Code != http.StatusOK {
			b.Fatalf("status %d", recorder.Code)
		}
	}
}

func BenchmarkExact(b *testing.B) {
	for _, c := range []struct{ path, body string }{
		{poisson, asthma},
		{"/v1/posterior/binomial", `{"data":{"successes":3,"trials":1e10},"summary":{"thresholds":[1e-8]}}`},
		{"/v1/posterior/normal", `{"data":{"n":25,"mean":212.4,"sd":18.1}}`},
		{"/v1/predictive/negbin", asthma},
		{compareBinomial, arms("", trials(120, 2400), trials(153, 2380))},
		{"/v1/batch", `{"requests":[` + strings.Repeat(`{"path":"`+poisson+`","body":`+asthma+`},`, 999) + `{"path":"` + poisson + `","body":` + asthma + `}]}`},
		{"/v1/predictive/betabinomial", `{"data":{"successes":53,"trials":1e5},"future":{"trials":1e9}}`},
	} {
		b.Run(c.path[len("/v1/"):], func(b *testing.B) { benchmarkPost(b, c.path, c.body) })
	}
}

func BenchmarkManyObservations(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		rng := rand.New(rand.NewPCG(1, 1))
		column := func(d dist.Distribution) string {
			values := make([]float64, n)
			for i := range values {
				values[i] = d.Rand(rng)
			}
			return encode(b, values)
		}
		counts, amounts := column(dist.Poisson{Rate: 20}), column(dist.Gamma{Shape: 1, Rate: 1})
		for _, c := range []struct{ model, body string }{
			{"poisson", `{"prior":{"shape":1,"rate":1},"data":{"counts":` + counts + `,"exposures":` + amounts + `}}`},
			{"exponential", `{"data":{"times":` + amounts + `}}`},
			{"normal", `{"data":{"values":` + amounts + `}}`},
		} {
			b.Run(fmt.Sprint(c.model, "/", n), func(b *testing.B) { benchmarkPost(b, "/v1/posterior/"+c.model, c.body) })
		}
	}
}
