package conjugate

import (
	"math"
	"slices"

	"bayesd/internal/fault"
)

// Sample is the sufficient statistics of normal measurements.
type Sample struct {
	N float64
	// The mean is origin + offset, kept apart so that values near 1e9 that differ in
	// their decimals keep those digits.
	origin, offset float64
	// SumSquares is Σ(y − ȳ)², or NaN if unknown.
	SumSquares float64
}

// SampleOf reduces values in two passes. Identical values have exactly no spread.
func SampleOf(values []float64) Sample {
	if len(values) == 0 {
		return Sample{}
	}
	s := Sample{N: float64(len(values)), origin: values[0]}
	var offsets, squares compensatedSum
	for _, y := range values {
		offsets.add(y - s.origin)
	}
	s.offset = offsets.value() / s.N
	for _, y := range values {
		squares.add(square((y - s.origin) - s.offset))
	}
	s.SumSquares = squares.value()
	return s
}

// WeightedSampleOf reduces values with an sd each to a sample with one sd that says as much about their mean.
func WeightedSampleOf(values, sds []float64) (s Sample, sd float64) {
	if len(values) == 0 {
		return Sample{}, 1
	}
	s = Sample{N: float64(len(values)), origin: values[0]}
	least := slices.Min(sds)
	var weights, offsets, squares compensatedSum
	for i, y := range values {
		weights.add(square(least / sds[i]))
		offsets.add(square(least/sds[i]) * (y - s.origin))
	}
	s.offset = offsets.value() / weights.value()
	sd = least * math.Sqrt(s.N/weights.value())
	for i, y := range values {
		squares.add(square(((y - s.origin) - s.offset) * (sd / sds[i])))
	}
	s.SumSquares = squares.value()
	return s, sd
}

// SampleWith is n values with that mean and sd (n−1 divisor). The sd is NaN if unknown.
func SampleWith(n, mean, sd float64) Sample {
	return Sample{N: n, origin: mean, SumSquares: (n - 1) * sd * sd}
}

// SumsRounding is the share of a sum of squares by which it may be off, as when a database keeps it to the cent or as
// a float32.
const SumsRounding = 1e-4

// SampleOfSums is n values with that sum and sum of squares. A refusal has the given pointer.
func SampleOfSums(n, sum, sumSquares float64, pointer string) (Sample, error) {
	s := Sample{N: n, origin: sum / n}
	least := sum * s.origin
	if !(sumSquares >= least*(1-SumsRounding)) {
		return s, fault.At(pointer,
			"%s values that add up to %s have squares that add up to at least %.6g, not %s; "+
				"give the sum of each value squared",
			fault.Number(n), fault.Number(sum), least, fault.Number(sumSquares))
	}
	// A difference below this share, some tens of ulps, is only the rounding of the subtraction.
	const cancelled = 1e-14
	if sumSquares-least > cancelled*sumSquares {
		s.SumSquares = sumSquares - least
	}
	return s, nil
}

// Mean is ȳ.
func (s Sample) Mean() float64 { return s.origin + s.offset }

// meanMinus is ȳ − x.
func (s Sample) meanMinus(x float64) float64 { return (s.origin - x) + s.offset }

// SumSquaresAbout is Σ(y − x)².
func (s Sample) SumSquaresAbout(x float64) float64 {
	if s.N == 0 {
		return 0
	}
	return s.SumSquares + s.N*square(s.meanMinus(x))
}

// shrunk is the weighted mean of a prior mean and ȳ. It starts from whichever has the greater
// weight, so that a distant one with little weight costs no digits.
func (s Sample) shrunk(priorMean, priorWeight, dataWeight float64) float64 {
	if priorWeight > dataWeight {
		return priorMean + dataWeight*s.meanMinus(priorMean)
	}
	return s.origin + (s.offset - priorWeight*s.meanMinus(priorMean))
}

// normalLogLikelihood is that of n values whose squared deviations from the mean add up to sumSquares.
func normalLogLikelihood(n, sumSquares, sd float64) float64 {
	return -n*math.Log(math.Sqrt(2*math.Pi)*sd) - sumSquares/sd/sd/2
}

func square(x float64) float64 { return x * x }
