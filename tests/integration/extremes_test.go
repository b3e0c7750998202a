package integration

import (
	"math"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var jsonNumber = regexp.MustCompile(`([:,\[] ?)-?[0-9][0-9.e+-]*`)

// extreme replaces some of a request's numbers by ones from the far ends of float64.
func extreme(rng *rand.Rand, request string) string {
	return jsonNumber.ReplaceAllStringFunc(request, func(match string) string {
		if rng.IntN(3) > 0 {
			return match
		}
		choices := []float64{
			0, 1, 5e-324, 1e15, math.MaxFloat64, -math.MaxFloat64, 1 - 0x1p-53,
			math.Round(math.Pow(10, 15*rng.Float64())), math.Pow(10, -20*rng.Float64()), math.Pow(10, 600*rng.Float64()-300),
		}
		return match[:1] + strconv.FormatFloat(choices[rng.IntN(len(choices))], 'g', -1, 64)
	})
}

func TestExtremeNumbersGetAnAnswerOrARefusal(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(1, 1))
	for _, c := range readCases(t, "testdata/exact.jsonl") {
		if c.Status != http.StatusOK || len(c.Request) > 400 {
			continue
		}
		for range 10 {
			request := extreme(rng, string(c.Request))
			got := s.post(c.Path+"?timeout=10s", request)
			if got.status != http.StatusOK && got.status != http.StatusUnprocessableEntity || strings.Contains(string(got.body), "NaN") {
				t.Errorf("%.300s", got.body)
			}
			if t.Failed() {
				t.Fatal(c.Path, request)
			}
		}
	}
}
