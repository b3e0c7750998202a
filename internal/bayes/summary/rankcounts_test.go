package summary

import (
	"math"
	"reflect"
	"testing"
)

func TestRankCountsPoolTheChains(t *testing.T) {
	got := RankCounts([]float64{-5, 30, 1, 2, 4, 1e9, 50, 60}, 2, 4)
	if want := [][]float64{{2, 1, 1, 0}, {0, 1, 1, 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A count is about Binomial(4000, 1/4), whose sd is 27.
func TestTiesLeaveRankCountsEven(t *testing.T) {
	draws := make([]float64, 8000)
	for i := 0; i < len(draws); i += 10 {
		draws[i] = 1
	}
	for _, chain := range RankCounts(draws, 2, 4) {
		for _, count := range chain {
			if !(math.Abs(count-1000) <= 110) {
				t.Errorf("counts %v", chain)
			}
		}
	}
}
