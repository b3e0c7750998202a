package integration

import (
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var jsonNumber = regexp.MustCompile(`([:,\[] ?)-?[0-9][0-9.e+-]*`)

// extreme replaces some of a request's numbers by ones from the far ends of float64.
func extreme(rng *rand.Rand, request string) string {
	// A long request gets few changes, or it would nearly always be refused.
	odds := max(3, len(jsonNumber.FindAllString(request, -1))/2)
	return jsonNumber.ReplaceAllStringFunc(request, func(match string) string {
		if rng.IntN(odds) > 0 {
			return match
		}
		choices := []float64{
			0, 1, 5e-324, 1e15, math.MaxFloat64, -math.MaxFloat64, 1 - 0x1p-53,
			math.Round(math.Pow(10, 15*rng.Float64())), math.Pow(10, -20*rng.Float64()), math.Pow(10, 600*rng.Float64()-300),
		}
		return match[:1] + strconv.FormatFloat(choices[rng.IntN(len(choices))], 'g', -1, 64)
	})
}

// answersOrRefuses fails the test, and shows the request, for a failure, a hang, a NaN or a reply that breaks the spec.
func (s service) answersOrRefuses(path, request string) {
	s.t.Helper()
	got := s.post(path+"?timeout=30s", request)
	if !slices.Contains([]int{http.StatusOK, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, got.status) ||
		got.status == http.StatusOK && strings.Contains(string(got.body), "NaN") {
		s.t.Errorf("%.300s", got.body)
	}
	if s.t.Failed() {
		s.t.Fatal(path, request)
	}
}

func TestExtremeNumbersInTheCases(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(1, 1))
	for _, c := range readCases(t, "testdata/exact.jsonl") {
		if c.Status == http.StatusOK && len(c.Request) <= 400 {
			for range 10 {
				s.answersOrRefuses(c.Path, extreme(rng, string(c.Request)))
			}
		}
	}
}

func TestExtremeNumbersOnEveryRoute(t *testing.T) {
	if testing.Short() {
		t.Skip("some extreme requests take seconds")
	}
	for path, example := range exampleRequests(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			s, rng := start(t), rand.New(rand.NewPCG(1, 2))
			for range 30 {
				s.answersOrRefuses(path, extreme(rng, example))
			}
		})
	}
}

// FuzzRequest sends any bytes to any route. A short deadline keeps the search on decoding, not on long answers.
func FuzzRequest(f *testing.F) {
	examples := exampleRequests(f)
	paths := slices.Sorted(maps.Keys(examples))
	for i, path := range paths {
		f.Add(uint8(i), examples[path])
	}
	server := start(f).Server
	f.Fuzz(func(t *testing.T, route uint8, body string) {
		got := service{server, t}.post(paths[int(route)%len(paths)]+"?timeout=100ms", body)
		if got.status == http.StatusInternalServerError {
			t.Errorf("%s", got.body)
		}
	})
}
