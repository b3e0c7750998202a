package chart

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/summary"
)

func TestRanksStartWithTheWorstAndSkipConstants(t *testing.T) {
	var entries summary.Table
	for _, rHat := range []float64{1.001, math.NaN(), 1.4, 1.02} {
		entries = append(entries, summary.Entry{Summary: summary.Summary{Convergence: &summary.Convergence{RHat: rHat}}})
	}
	if got := worstMixed(entries); !slices.Equal(got, []int{2, 3, 0}) {
		t.Errorf("order %v", got)
	}
}
