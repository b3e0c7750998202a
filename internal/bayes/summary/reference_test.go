package summary

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// slowConvergence follows Vehtari et al. (2021) formula by formula, with no thought of speed.
func slowConvergence(draws []float64, length int) Convergence {
	sorted, n := slices.Sorted(slices.Values(draws)), len(draws)
	lower, upper := sorted[(n-1)/2], sorted[n/2]
	median := lower + (upper-lower)/2
	_, meanESS := slowSplit(draws, length)
	bulkRHat, bulkESS := slowSplit(slowScores(draws), length)
	foldedRHat, _ := slowSplit(slowScores(mapped(draws, func(x float64) float64 { return math.Abs(x - median) })), length)
	tailESS := math.Inf(1)
	for _, p := range []float64{0.05, 0.95} {
		_, ess := slowSplit(mapped(draws, func(x float64) float64 {
			if x <= sorted[int(p*float64(n-1))] {
				return 1
			}
			return 0
		}), length)
		tailESS = min(tailESS, ess)
	}
	return Convergence{stat.StdDev(draws, nil) / math.Sqrt(meanESS), bulkESS, tailESS, max(bulkRHat, foldedRHat)}
}

func slowScores(draws []float64) []float64 {
	sorted := slices.Sorted(slices.Values(draws))
	return mapped(draws, func(x float64) float64 {
		below, _ := slices.BinarySearch(sorted, x)
		through, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		rank := float64(below+1+through) / 2
		return distuv.UnitNormal.Quantile((rank - 0.375) / (float64(len(draws)) + 0.25))
	})
}

func slowSplit(draws []float64, length int) (rHat, ess float64) {
	n := length / 2
	var halves [][]float64
	for chain := range slices.Chunk(draws, length) {
		halves = append(halves, chain[:n], chain[length-n:])
	}
	var means, variances []float64
	for _, half := range halves {
		means = append(means, stat.Mean(half, nil))
		variances = append(variances, stat.Variance(half, nil))
	}
	size, within := float64(n*len(halves)), stat.Mean(variances, nil)
	pooled := within*float64(n-1)/float64(n) + stat.Variance(means, nil)
	rho := []float64{1}
	for lag := 1; lag < n; lag++ {
		sum := 0.0
		for h, half := range halves {
			for i := lag; i < n; i++ {
				sum += (half[i] - means[h]) * (half[i-lag] - means[h])
			}
		}
		rho = append(rho, 1-(within-sum/size)/pooled)
	}
	var pairs []float64
	tau := -1.0
	for lag := 0; lag < n-3; lag += 2 {
		pairs = append(pairs, rho[lag]+rho[lag+1])
		if slices.Min(pairs) <= 0 {
			tau += max(rho[lag], 0)
			break
		}
		tau += 2 * slices.Min(pairs)
	}
	return math.Sqrt(pooled / within), min(size/max(tau, 0), size*math.Log10(size))
}
