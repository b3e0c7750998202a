package pool

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// standIns gives, for each distinct unit, the one whose summary serves for it. That is itself, except among many units
// without events. Their population may be vague, which makes summaries slow, and then their sizes hardly matter.
func (p *posterior[D]) standIns(ctx context.Context) []int {
	// Both are in posterior sds, and TestStandInsAreAlike holds the result to them. The second is looser because the
	// sd of so vague a posterior depends on its far tail.
	const meanTolerance, sdTolerance = 0.001, 0.01
	standIns := make([]int, len(p.distinct))
	var eventless []int
	for kind, unit := range p.distinct {
		standIns[kind] = kind
		if unit.value == 0 {
			eventless = append(eventless, kind)
		}
	}
	if len(eventless) < sketchFrom {
		return standIns
	}
	slices.SortFunc(eventless, func(a, b int) int { return cmp.Compare(p.distinct[a].size, p.distinct[b].size) })

	scratch := new(mixture[D])
	momentsOf := func(kind int) moments { return p.marginalIn(scratch, p.distinct[kind]).moments }
	// The moments move one way with the size, so those at the ends of a run bound all between.
	var share func(run []int, first, last moments)
	share = func(run []int, first, last moments) {
		const shortest = 4 // below which looking costs more than it saves
		middle := len(run) / 2
		meansAgree := math.Abs(first.Mean()-last.Mean()) < meanTolerance*last.SD()
		sdsAgree := math.Abs(first.SD()-last.SD()) < sdTolerance*last.SD()
		if meansAgree && sdsAgree {
			for _, kind := range run {
				standIns[kind] = run[middle]
			}
		} else if len(run) >= shortest && ctx.Err() == nil {
			between := momentsOf(run[middle])
			share(run[:middle], first, between)
			share(run[middle:], between, last)
		}
	}
	share(eventless, momentsOf(eventless[0]), momentsOf(eventless[len(eventless)-1]))
	return standIns
}
