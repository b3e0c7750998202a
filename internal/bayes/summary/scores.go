package summary

import (
	"sync"
	"sync/atomic"

	"bayesd/internal/bayes/special"
)

// normalScores holds Φ⁻¹((r − 3/8)/(n + 1/4)) for the ranks r = 1, 1½, 2, … n
// (Vehtari et al. 2021, eq. 14). The halves are for ties, which take their average rank.
type normalScores []float64

func newNormalScores(n int) normalScores {
	scores := make(normalScores, 2*n-1)
	for i := range n - 1 {
		p := (1 + float64(i)/2 - 0.375) / (float64(n) + 0.25)
		scores[i] = special.NormalInverse(p, 1-p)
		scores[len(scores)-1-i] = -scores[i]
	}
	return scores
}

// assign writes each draw's score at its position in dst.
func (scores normalScores) assign(dst []float64, r ranking) {
	values, positions := r.values, r.positions[:len(r.values)]
	for first := 0; first < len(values); {
		last := first
		for last+1 < len(values) && values[last+1] == values[first] {
			last++
		}
		for score := scores[first+last]; first <= last; first++ {
			dst[positions[first]] = score
		}
	}
}

type scoreTable struct {
	draws  int
	scores func() normalScores
}

// The latest table is kept, unless it is large: the workers of one fit all want the same one,
// as do all fits with the default settings.
var latestScores atomic.Pointer[scoreTable]

// maxSharedScores is the most draws whose table is kept, which then takes 4 MiB.
const maxSharedScores = 1 << 18

func sharedNormalScores(draws int) normalScores {
	table := latestScores.Load()
	if table == nil || table.draws != draws {
		table = &scoreTable{draws, sync.OnceValue(func() normalScores { return newNormalScores(draws) })}
		if draws <= maxSharedScores {
			latestScores.Store(table)
		}
	}
	return table.scores()
}
