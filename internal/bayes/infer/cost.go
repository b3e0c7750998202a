package infer

import (
	"context"
	"time"

	"bayesd/internal/bayes/posterior"
	"bayesd/internal/budget"
)

// samplingGradients is the budget within which a further try is made: about half a minute of one core.
func samplingGradients(p *posterior.Posterior) int {
	const fewest, most, operations = 250_000, 4_000_000, 6e10
	return min(max(int(operations/float64(p.Cost())), fewest), most)
}

// searchGradients is the budget of a wide search for modes, and of one for endless ridges: about half a second.
func searchGradients(p *posterior.Posterior) int {
	const fewest, most, operations = 4000, 100_000, 1e9
	return min(max(int(operations/float64(p.Cost())), fewest), most)
}

// gradientTime is fitted to the benchmarks. It decides only when a request runs, never what it answers.
func gradientTime(p *posterior.Posterior) time.Duration {
	return 500*time.Nanosecond + time.Duration(p.Cost()/2)
}

// admitGradients asks for the time of that many gradients.
func admitGradients(ctx context.Context, p *posterior.Posterior, gradients int) error {
	return budget.Admit(ctx, time.Duration(gradients)*gradientTime(p))
}
