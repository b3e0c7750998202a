package summary

import (
	"context"
	"runtime"
	"time"

	"bayesd/internal/budget"
)

// CodeUndefined warns of a quantity that has no summary, since it is NaN in some draws.
const CodeUndefined = "undefined_quantity"

// ReserveForDraws is Reserve for summaries of draws. It also asks for each core's scratch space, with that many more columns of
// draws in it.
func (o Options) ReserveForDraws(ctx context.Context, quantities, draws, columns int) error {
	const scratchPerDraw, timePerDraw = 200, 15 * time.Nanosecond
	cores := min(runtime.GOMAXPROCS(0), quantities)
	if err := budget.Spend(ctx, cores*draws*(scratchPerDraw+8*columns), "its draws"); err != nil {
		return err
	}
	return o.Reserve(ctx, quantities, time.Duration(draws)*timePerDraw)
}
