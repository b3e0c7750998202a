package summary

import "math/bits"

// indicator finds the autocovariances of zeros and ones in split chains, 64 draws at a time.
type indicator struct {
	layout
	sets  []bitSet // by half
	ones  []float64
	means []float64
}

func newIndicator(l layout) indicator {
	sets := make([]bitSet, l.halves())
	words := (l.halfLength()+63)/64 + 1
	for half := range sets {
		sets[half] = make(bitSet, words)
	}
	return indicator{l, sets, make([]float64, l.halves()), make([]float64, l.halves())}
}

// ess is the effective size of the series that is 1 at the marked positions. It gives up
// where a Fourier transform would be quicker.
func (d *indicator) ess(marked []uint32) (ess float64, ok bool) {
	for _, set := range d.sets {
		clear(set)
	}
	length, halfLength := uint32(d.length), uint32(d.halfLength())
	for _, position := range marked {
		chain, iteration := position/length, position%length
		if iteration < halfLength {
			d.sets[2*chain].add(iteration)
		} else if secondStart := length - halfLength; iteration >= secondStart {
			d.sets[2*chain+1].add(iteration - secondStart)
		}
	}
	for half, set := range d.sets {
		d.ones[half] = float64(set.countFrom(0))
		d.means[half] = d.ones[half] / float64(halfLength)
	}
	// This is a judgement of how much cheaper a lag is in bits than in floats. It decides only which method is used.
	const speedup = 8
	return d.effectiveSize(d.variances(d.autocovariance(0), d.means), speedup*d.directLags(), d.autocovariance)
}

// autocovariance expands Σ (xᵢ − m)(xᵢ₊ₜ − m) to Σ xᵢxᵢ₊ₜ − m·(Σ xᵢ + Σ xᵢ₊ₜ) + (n − t)·m²,
// each sum over i < n − t.
func (d *indicator) autocovariance(lag int) float64 {
	n := d.halfLength()
	sum := 0.0
	for half, set := range d.sets {
		mean := d.ones[half] / float64(n)
		early, late := d.ones[half]-float64(set.countFrom(n-lag)), float64(set.countFrom(lag))
		sum += float64(set.countPairs(lag)) - mean*(early+late) + float64(n-lag)*mean*mean
	}
	return sum / float64(d.halves()*n)
}

// bitSet ends in a spare word of zeros, which a shift may read.
type bitSet []uint64

func (b bitSet) add(member uint32) { b[member/64] |= 1 << (member % 64) }

// countFrom counts the members that are at least start.
func (b bitSet) countFrom(start int) int {
	count := bits.OnesCount64(b[start/64] >> (start % 64))
	for _, word := range b[start/64+1:] {
		count += bits.OnesCount64(word)
	}
	return count
}

// countPairs counts the members i for which i + lag is a member too.
func (b bitSet) countPairs(lag int) int {
	later := b[lag/64:]
	shift := uint(lag) % 64
	count := 0
	for i := range len(later) - 1 {
		count += bits.OnesCount64(b[i] & (later[i]>>shift | later[i+1]<<(64-shift)))
	}
	return count
}
