package pool

import (
	"math"
	"slices"
)

// median is the lower of two middle values. It is found by selection (Hoare 1961), since a sort would be much of an
// alert's cost.
func median(values []float64) float64 {
	values = slices.Clone(values)
	middle := (len(values) - 1) / 2
	for first, last := 0, len(values)-1; first < last; {
		pivot := values[middle]
		i := first
		j := last
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for pivot < values[j] {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < middle {
			first = i
		}
		if middle < i {
			last = j
		}
	}
	return values[middle]
}

// medianAndSD takes the sd from the median absolute deviation, as for a normal distribution.
func medianAndSD(values []float64) (centre, sd float64) {
	const quartile = 0.6745
	centre = median(values)
	deviations := make([]float64, len(values))
	for i, x := range values {
		deviations[i] = math.Abs(x - centre)
	}
	return centre, median(deviations) / quartile
}
