package summary

import (
	"cmp"
	"math"
	"slices"
)

// ranking lists values in ascending order, each with its position among the draws.
type ranking struct {
	values    []float64
	positions []uint32
}

func newRanking(size int) ranking {
	return ranking{make([]float64, size), make([]uint32, size)}
}

const (
	digitBits = 11 // the two tables of counts then take 16 KiB, and fit a level-1 cache
	digitMask = 1<<digitBits - 1
	lastCell  = 1<<(2*digitBits) - 1
	// Up to this many draws, comparing them is quicker than clearing the radix counts.
	fewDraws = 48
)

// sorter is a radix sort on a coarse key: the range of the draws is cut into 2²² equal cells,
// which two passes put in order. The few draws that share a cell are then sorted in turn.
type sorter struct {
	items, spare []uint64 // a cell in the upper 32 bits, a position in the lower
}

func newSorter(size int) sorter {
	return sorter{make([]uint64, size), make([]uint64, size)}
}

// rank sorts the draws into r. It reports false, and does not sort, if any is NaN.
func (s sorter) rank(r ranking, draws []float64) bool {
	for i, x := range draws {
		if math.IsNaN(x) {
			return false
		}
		s.items[i] = uint64(i)
	}
	s.sort(s.items, draws)
	for i, item := range s.items {
		r.values[i], r.positions[i] = draws[uint32(item)], uint32(item)
	}
	return true
}

func (s sorter) sort(items []uint64, draws []float64) {
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, item := range items {
		// Predictable branches are quicker than min and max, which must look for NaN.
		x := draws[uint32(item)]
		if x < least {
			least = x
		}
		if x > greatest {
			greatest = x
		}
	}
	if least == greatest {
		return
	}
	cellsPerUnit := lastCell / (greatest - least)
	if len(items) <= fewDraws || cellsPerUnit == 0 || math.IsInf(cellsPerUnit, 0) {
		slices.SortFunc(items, func(a, b uint64) int { return cmp.Compare(draws[uint32(a)], draws[uint32(b)]) })
		return
	}
	s.sortByCell(items, draws, least, cellsPerUnit)
	for end := 1; end < len(items); end++ {
		if start, cell := end-1, items[end]>>32; items[start]>>32 == cell {
			for end < len(items) && items[end]>>32 == cell {
				end++
			}
			s.sort(items[start:end], draws)
		}
	}
}

func (s sorter) sortByCell(items []uint64, draws []float64, least, cellsPerUnit float64) {
	var low, high [digitMask + 1]uint32
	for i, item := range items {
		position := uint32(item)
		cell := int64((draws[position] - least) * cellsPerUnit)
		items[i] = uint64(cell)<<32 | uint64(position)
		low[cell&digitMask]++
		high[cell>>digitBits&digitMask]++
	}
	spare := s.spare[:len(items)]
	radixPass(spare, items, &low, 32)
	radixPass(items, spare, &high, 32+digitBits)
}

// radixPass copies items to dst in the stable order of one digit, and uses up its counts.
func radixPass(dst, items []uint64, counts *[digitMask + 1]uint32, shift uint) {
	start := uint32(0)
	for digit := range counts {
		counts[digit], start = start, start+counts[digit]
	}
	for _, item := range items {
		next := &counts[item>>(shift&63)&digitMask]
		dst[*next] = item
		*next++
	}
}

// fold ranks the distances from a finite centre into dst. The farthest draw that remains
// is always at one end or the other, so a merge takes the place of a second sort.
func (r ranking) fold(dst ranking, centre float64) {
	left, right := 0, len(r.values)-1
	for i := right; i >= 0; i-- {
		// Arithmetic chooses the side, since a branch would be mispredicted half the time.
		fromLeft := 0
		if centre-r.values[left] > r.values[right]-centre {
			fromLeft = 1
		}
		farthest := right - i&-fromLeft // right − left = i
		dst.values[i] = math.Abs(r.values[farthest] - centre)
		dst.positions[i] = r.positions[farthest]
		left, right = left+fromLeft, right+fromLeft-1
	}
}
