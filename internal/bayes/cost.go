package bayes

import (
	"context"
	"runtime"
	"time"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/budget"
)

// What the steps of a fit are estimated to cost, from measurements. The estimates decide only when a request runs,
// never what it answers.

// admitModel asks for what parsing and resolving take.
func admitModel(ctx context.Context, text string) error {
	const bytesPerCharacter, least, timePerCharacter = 600, 5 * time.Millisecond, 5 * time.Microsecond
	if err := budget.Spend(ctx, bytesPerCharacter*min(len(text), 1<<17), "its model"); err != nil { // a longer one is refused unread
		return err
	}
	return budget.Admit(ctx, least+time.Duration(len(text))*timePerCharacter)
}

// reserveDraws asks for the draws, their text if they are returned, and their summaries.
func reserveDraws(ctx context.Context, request Request, quantities int) error {
	count, bytesEach := request.Chains*request.Draws, 8
	if request.ReturnsDraws {
		bytesEach += 60
	}
	if err := budget.Spend(ctx, quantities*count*bytesEach, "its draws"); err != nil {
		return err
	}
	return reserveSummaries(ctx, request.Summary, quantities, count, 0)
}

// reserveSummaries asks for summaries of draws, and for each core's scratch space, with that many more columns of draws in it.
func reserveSummaries(ctx context.Context, options summary.Options, quantities, draws, columns int) error {
	const scratchPerDraw, timePerDraw = 200, 15 * time.Nanosecond
	if err := budget.Spend(ctx, min(runtime.GOMAXPROCS(0), quantities)*draws*(scratchPerDraw+8*columns), "its draws"); err != nil {
		return err
	}
	return options.Reserve(ctx, quantities, time.Duration(draws)*timePerDraw)
}

func gradientTime(p *model.Posterior) time.Duration {
	return 500*time.Nanosecond + time.Duration(p.Cost()/2)
}

// admitGradients asks for the time of that many gradients.
func admitGradients(ctx context.Context, p *model.Posterior, gradients int) error {
	return budget.Admit(ctx, time.Duration(gradients)*gradientTime(p))
}

// admitExamining asks for what evaluating every row in every draw takes.
func (r *Result) admitExamining(ctx context.Context) error {
	const bytesPerRow, batchBytes, timePerValue = 150, 16 << 20, 40 * time.Nanosecond
	rows, draws := r.Rows(), r.Draws.Count()
	if err := budget.Spend(ctx, rows*bytesPerRow+min(batchBytes, 16*rows*draws)+runtime.GOMAXPROCS(0)*draws*8*r.Size(), "its checks"); err != nil {
		return err
	}
	return budget.Admit(ctx, time.Duration(rows*draws)*timePerValue)
}

// Rows counts those of all the outcomes.
func (r *Result) Rows() (rows int) {
	for _, o := range r.Observations {
		rows += o.Rows
	}
	return rows
}

// thinned is the fit with at most so many draws, and none of its warnings.
func (r *Result) thinned(ctx context.Context, most int) (*Result, error) {
	if r.Draws.Count() > most {
		if err := budget.Spend(ctx, 8*most*len(r.Draws), "its plot"); err != nil {
			return nil, err
		}
	}
	thin := *r
	thin.Draws, thin.Warnings = r.Draws.Thinned(most), nil
	return &thin, nil
}
