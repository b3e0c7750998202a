package dist

import (
	"slices"
	"testing"

	"bayesd/internal/bayes/ir"
)

func TestFunctionsDoNotAllocate(t *testing.T) {
	args := []float64{3, 9, 0.4, 0.6}
	slopes := make([]float64, 4)
	wanted := slices.Repeat([]bool{true}, 4)
	for _, f := range []*ir.Function{
		ir.LogRising, logLowerGamma, logUpperGamma, logLowerBeta, logLowerStudentT,
		logLowerBetaBinomial, logInflated, logTailDifference,
	} {
		if count := testing.AllocsPerRun(3, func() { f.At(args, slopes, wanted) }); count > 0 {
			t.Errorf("%s allocates %v times", f.Name, count)
		}
	}
}
