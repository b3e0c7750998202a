package markov

import (
	"math"
	"slices"
)

// logSumExp is log Σ exp(x) = m + log Σ exp(x − m), where m is the greatest x.
func logSumExp(terms []float64) float64 {
	greatest := math.Inf(-1)
	for _, x := range terms {
		greatest = max(greatest, x)
	}
	if math.IsInf(greatest, 0) {
		return greatest
	}
	sum := 0.0
	for _, x := range terms {
		if !isImpossible(x) {
			sum += math.Exp(x - greatest)
		}
	}
	return greatest + math.Log(sum)
}

// filterInLogs is filterScaled for weights of any range. It leaves the whole of each increment in shift.
func (f *filter) filterInLogs(path []int32) {
	for t, position := range path {
		predicted, filtered := f.row(f.predicted, position), f.row(f.filtered, position)
		for k := range predicted {
			predicted[k] = 0
			if t > 0 {
				for j, logAlpha := range f.row(f.filtered, path[t-1]) {
					f.work[j] = logAlpha + at(f.logTransition[j*f.states+k], position)
				}
				predicted[k] = logSumExp(f.work)
			}
			filtered[k] = predicted[k] + at(f.logEmission[k], position)
		}
		increment := logSumExp(filtered)
		f.shift[position], f.scale[position] = increment, 1
		if isImpossible(increment) {
			continue
		}
		for k := range filtered {
			filtered[k] -= increment
		}
	}
}

// smoothInLogs adds weight × the smoothed probabilities to the adjoints, after filterInLogs.
func (f *filter) smoothInLogs(path []int32, weight float64, emissionAdjoints, transitionAdjoints [][]float64) {
	smoothed, earlier := f.smoothed, f.work
	for k, logAlpha := range f.row(f.filtered, path[len(path)-1]) {
		smoothed[k] = math.Exp(logAlpha)
	}
	for t, position := range slices.Backward(path) {
		clear(earlier)
		for k, logPredicted := range f.row(f.predicted, position) {
			addAt(emissionAdjoints[k], position, weight*smoothed[k])
			if t == 0 || smoothed[k] == 0 {
				continue
			}
			for j, logAlpha := range f.row(f.filtered, path[t-1]) {
				xi := smoothed[k] * math.Exp(logAlpha+at(f.logTransition[j*f.states+k], position)-logPredicted)
				addAt(transitionAdjoints[j*f.states+k], position, weight*xi)
				earlier[j] += xi
			}
		}
		smoothed, earlier = earlier, smoothed
	}
}
