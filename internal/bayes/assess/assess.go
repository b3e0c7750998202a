// Package assess takes a fit with the data that it was fitted to, and says how well it predicts them: by posterior predictive checks
// (checks.go), and by leave-one-out cross-validation (crossvalidate.go, of the units that units.go finds).
//
// Both go through the rows one at a time, so their memory is that of the rows plus that of the draws.
package assess

import (
	"context"
	"runtime"
	"time"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/predict"
	"bayesd/internal/budget"
)

// Begin asks for what evaluating every row in every draw takes. The design must not be used until the assessment is over.
func Begin(ctx context.Context, d *design.Design, draws design.Draws, seed uint64) (*predict.InSample, error) {
	const bytesPerRow, timePerValue = 150, 40 * time.Nanosecond // from BenchmarkLOO
	rows := d.OutcomeRows()
	values := rows * draws.Count()
	scratch := runtime.GOMAXPROCS(0) * draws.Count() * 8 * d.Model.Size()
	if err := budget.Spend(ctx, rows*bytesPerRow+16*min(batchValues, values)+scratch, "its checks"); err != nil {
		return nil, err
	}
	if err := budget.Admit(ctx, time.Duration(values)*timePerValue); err != nil {
		return nil, err
	}
	return predict.NewInSample(d, draws, seed)
}
