package compare

import (
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
)

// experiment shows decide the two posteriors after each of 20 days of 500 visitors an arm, until it says to stop.
func experiment(rng *rand.Rand, rates [2]float64, decide func(day int, arms []dist.Distribution) (stop bool)) {
	const days, visitors = 20, 500
	tallies := make([]conjugate.Tally, len(rates))
	for day := 1; day <= days; day++ {
		for i, rate := range rates {
			tallies[i].Events += dist.Binomial{Trials: visitors, Prob: rate}.Rand(rng)
			tallies[i].Size += visitors
		}
		if decide(day, probabilities(tallies...)) {
			return
		}
	}
}

// The manual quotes these figures.
func TestRepeatedLooksInflateFalseWinners(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulation")
	}
	const runs = 1000
	rng := rand.New(rand.NewPCG(1, 1))
	var atAnyLook, atTheEnd float64
	for range runs {
		won := false
		experiment(rng, [2]float64{0.05, 0.05}, func(day int, arms []dist.Distribution) bool {
			if (!won || day == 20) && against(t, arms[1], arms[0]).ProbBetter(Maximize) > 0.95 {
				won = true
				if day == 20 {
					atTheEnd++
				}
			}
			return false
		})
		if won {
			atAnyLook++
		}
	}
	t.Logf("equal arms: the variant passes 95%% in %.1f%% of tests at the end, and in %.1f%% at some look",
		100*atTheEnd/runs, 100*atAnyLook/runs)
	if !(math.Abs(atTheEnd/runs-0.05) <= 0.025) || !(atAnyLook/runs >= 0.17) || !(atAnyLook/runs <= 0.3) {
		t.Error("want about 5% and four or five times that")
	}
}

func TestStoppingOnExpectedLossBoundsTheLoss(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulation")
	}
	const runs, bearable = 400, 0.0005
	rng := rand.New(rand.NewPCG(2, 2))
	var lost, days float64
	for range runs {
		rates := [2]float64{0.05, 0.05 + 0.01*rng.NormFloat64()}
		experiment(rng, rates, func(day int, arms []dist.Distribution) bool {
			verdicts, err := Rank(t.Context(), arms, Maximize)
			if err != nil {
				t.Fatal(err)
			}
			chosen := 0
			if verdicts[1].ExpectedLoss < verdicts[0].ExpectedLoss {
				chosen = 1
			}
			if verdicts[chosen].ExpectedLoss >= bearable && day < 20 {
				return false
			}
			lost = lost + max(rates[0], rates[1]) - rates[chosen]
			days += float64(day)
			return true
		})
	}
	t.Logf("stopped after %.1f days on average, having lost %.5f", days/runs, lost/runs)
	if !(lost/runs <= 2*bearable) {
		t.Errorf("want a loss of the order of %v", bearable)
	}
}
