package metric

import (
	"math"

	"bayesd/internal/bayes/vector"
)

// FarVariance is the most that the tails beyond four standard deviations add to the variance of u along a line through the centre, which
// must be a mode. That is nothing for a normal distribution, about 0.2 for Student's t with 6 degrees of freedom, and 2 with 3.
//
// The lines are the ridges of the dense coordinates, and an even sample of the others.
func (m *Metric) FarVariance() (most float64) {
	const mostOthers = 32
	u, gradient := make([]float64, m.Dimension()), make([]float64, m.Dimension())
	peak := m.Gradient(u, gradient)
	along := func(line []float64) float64 {
		return farVariance(func(distance float64) float64 {
			vector.Combine(u, 0, []float64{distance}, [][]float64{line})
			return peak - m.Gradient(u, gradient)
		})
	}
	for j := range m.Dense() {
		most = max(most, along(m.ridge(j)))
	}
	axis := make([]float64, m.Dimension())
	for j := m.Dense(); j < len(axis); j += (len(m.scales) + mostOthers - 1) / mostOthers {
		axis[j] = 1
		most = max(most, along(axis))
		axis[j] = 0
	}
	return most
}

// farVariance is ∫ r² exp(−fall(r)) dr / √(2π) over both tails, by the midpoint rule in log |r|.
func farVariance(fall func(distance float64) float64) (variance float64) {
	// A tail is followed no further once it has fallen nearly as far as a normal's has at the nearest point, which is by 18.
	const nearest, farthest, steep = 6.0, 1000, 15
	for _, side := range []float64{-1, 1} {
		for r := nearest; r < farthest; r *= 2 {
			fallen := fall(side * r)
			if !(fallen < steep) {
				break
			}
			variance += r * r * r * math.Ln2 * math.Exp(-fallen) / math.Sqrt(2*math.Pi)
		}
	}
	return variance
}
