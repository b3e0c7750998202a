package summary

import (
	"math"
	"sort"
)

// gridTail is the mass left out at each end of a density grid. With less, a heavy tail would take most of the points.
const gridTail = 0.001

// densityGrid spaces its points evenly. Those of a count are whole numbers, so may be fewer.
func densityGrid(lower, upper float64, points int, discrete bool, density func(x float64) float64) []Point {
	grid := make([]Point, 0, points)
	for i := range points {
		share := float64(i) / float64(max(points-1, 1))
		x := lower*(1-share) + upper*share
		if discrete {
			x = math.Round(x)
		}
		if i == 0 || x > grid[len(grid)-1].Value {
			grid = append(grid, Point{x, density(x)})
		}
	}
	return grid
}

// density estimates the density of the draws, or for counts gives their shares. Infinite draws
// hold their share of the mass but have no place on the grid.
func (e empirical) density(points int, sd float64) []Point {
	finite := e.sorted[e.countThrough(math.Inf(-1)):e.countBelow(math.Inf(1))]
	if points == 0 || len(finite) == 0 {
		return nil
	}
	least, greatest := finite[0], finite[len(finite)-1]
	finiteQuantile := func(p float64) float64 { return min(max(e.quantile(p), least), greatest) }
	lower, upper := finiteQuantile(gridTail), finiteQuantile(1-gridTail)
	if points == 1 || lower == upper {
		points = 1
		lower = finiteQuantile(0.5)
	}
	switch {
	case e.discrete:
		return densityGrid(lower, upper, points, true, func(x float64) float64 { return e.threshold(x).At })
	case least == greatest:
		return []Point{{least, math.Inf(1)}}
	}

	// Silverman (1986), Density Estimation, eq. 3.31: h = 0.9·min(sd, IQR/1.34)·n^(−1/5).
	// Ties can make the IQR zero, and infinite draws leave no sd.
	spread := greatest - least
	for _, estimate := range []float64{sd, (finiteQuantile(0.75) - finiteQuantile(0.25)) / 1.34} {
		if estimate > 0 {
			spread = min(spread, estimate)
		}
	}
	kernels := newKernelSum(finite, 0.9*spread*math.Pow(float64(len(finite)), -0.2))
	return densityGrid(lower, upper, points, false, func(x float64) float64 {
		// Reflection (ibid., §2.10) returns the mass that would spill past a boundary.
		sum := kernels.at(x) + kernels.at(least-(x-least)) + kernels.at(greatest+(greatest-x))
		return sum / float64(len(e.sorted))
	})
}

// kernelSum is Σ φ((x − draw)/h)/h. Close draws share one kernel at their mean, so that a
// point costs the same however many draws there are.
type kernelSum struct {
	bandwidth float64
	clusters  []cluster // ascending
}

type cluster struct{ centre, draws float64 }

// Both are in bandwidths. Merging a cluster of this width changes a kernel by under 0.2% of its peak, and at this
// reach a kernel has fallen to 4e-6 of its peak.
const clusterWidth, kernelReach = 0.125, 5

func newKernelSum(sorted []float64, bandwidth float64) kernelSum {
	k := kernelSum{bandwidth: bandwidth}
	for len(sorted) > 0 {
		size := 1
		offsets := 0.0
		for ; size < len(sorted) && sorted[size]-sorted[0] <= clusterWidth*bandwidth; size++ {
			offsets += sorted[size] - sorted[0]
		}
		k.clusters = append(k.clusters, cluster{sorted[0] + offsets/float64(size), float64(size)})
		sorted = sorted[size:]
	}
	return k
}

func (k kernelSum) at(x float64) float64 {
	reach := kernelReach * k.bandwidth
	first := sort.Search(len(k.clusters), func(i int) bool { return k.clusters[i].centre >= x-reach })
	sum := 0.0
	for _, c := range k.clusters[first:] {
		if c.centre > x+reach {
			break
		}
		z := (x - c.centre) / k.bandwidth
		sum += c.draws * math.Exp(-z*z/2)
	}
	return sum / (k.bandwidth * math.Sqrt(2*math.Pi))
}
