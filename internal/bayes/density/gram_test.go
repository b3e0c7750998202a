package density

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"bayesd/internal/budget"
)

// Among 300 groups the matrix is kept. Among 3,000 few pairs meet twice, and it is not worth having.
func TestAMatrixTakesNoMoreMemoryThanItReserves(t *testing.T) {
	const rows, factors, slack = 100_000, 6, 2 << 20
	for groups, wantKept := range map[int]bool{300: true, 3000: false} {
		g := &generator{Rand: rand.New(rand.NewPCG(5, 5)), rows: rows}
		var terms []rowTerm
		for range factors {
			terms = append(terms, rowTerm{k: 1, index: g.index(int32(groups)), size: groups})
		}
		shared := budget.New(budget.Limits{Cores: 1, Memory: 1 << 30}, func(time.Duration) {})
		ticket := shared.Open(t.Context(), time.Hour)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		isKept := newGram(terms, sum{k: 1, atom: &node{length: rows}}).multiplyOut(ticket, 2*factors*rows)
		runtime.ReadMemStats(&after)
		if taken := int64(after.TotalAlloc - before.TotalAlloc); isKept != wantKept || taken > shared.Reserved()+slack {
			t.Errorf("%d groups: kept is %v, with %d bytes taken and %d reserved", groups, isKept, taken, shared.Reserved())
		}
		ticket.Close()
	}
}
