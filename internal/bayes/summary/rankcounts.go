package summary

import (
	"cmp"
	"slices"
	"sort"
)

// RankCounts ranks the draws of all the chains together, and counts each chain's in equal bins of rank (Vehtari et al. 2021).
// The chains lie one after another.
func RankCounts(draws []float64, chains, bins int) [][]float64 {
	sorted, rng := slices.Sorted(slices.Values(draws)), NewRand(0, 0)
	var counts [][]float64
	for chain := range slices.Chunk(draws, len(draws)/chains) {
		inBins := make([]float64, bins)
		for _, x := range chain {
			below, _ := slices.BinarySearch(sorted, x)
			ties := sort.Search(len(sorted)-below, func(i int) bool { return cmp.Less(x, sorted[below+i]) })
			// A point at random among its ties' ranks leaves even bins to be expected, of whole numbers too.
			rank := float64(below) + rng.Float64()*float64(ties)
			inBins[min(int(rank*float64(bins)/float64(len(sorted))), bins-1)]++
		}
		counts = append(counts, inBins)
	}
	return counts
}
