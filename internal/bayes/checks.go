package bayes

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// OutcomeCheck holds an outcome against data that the fitted model would have given.
type OutcomeCheck struct {
	Name   string `member:"name"`
	Checks Checks `member:"value"`
}

// Checks are those of one outcome.
type Checks struct {
	Mean       Statistic  `json:"mean"`
	SD         Statistic  `json:"sd"`
	Min        Statistic  `json:"min"`
	Max        Statistic  `json:"max"`
	ShareZeros Statistic  `json:"share_of_zeros"`
	Coverage   []Coverage `json:"coverage"`
}

// Statistic is a figure of the data, beside its distribution over replicated data.
type Statistic struct {
	Observed   float64         `json:"observed"`
	Replicated summary.Summary `json:"replicated"`
	// AtLeast and AtMost are the shares of the replicates that are as high, and as low.
	AtLeast float64 `json:"at_least"`
	AtMost  float64 `json:"at_most"`
}

// Coverage is the share of the rows that lie in their equal-tailed predictive interval.
type Coverage struct {
	Level float64 `json:"level"`
	Share float64 `json:"share"`
}

// tally accumulates the statistics of several data sets at once, a row at a time. Values are taken from an origin
// near them, so that their squares do not cancel.
type tally struct {
	origin, rows                        float64
	sum, squares, least, greatest, zero []float64
}

func newTally(sets int, origin float64) *tally {
	filled := func(x float64) []float64 { return slices.Repeat([]float64{x}, sets) }
	return &tally{origin, 0, filled(0), filled(0), filled(math.Inf(1)), filled(math.Inf(-1)), filled(0)}
}

func (t *tally) add(row []float64) {
	t.rows++
	for set, y := range row {
		t.sum[set], t.squares[set] = t.sum[set]+(y-t.origin), t.squares[set]+(y-t.origin)*(y-t.origin)
		t.least[set], t.greatest[set] = min(t.least[set], y), max(t.greatest[set], y)
		if y == 0 {
			t.zero[set]++
		}
	}
}

// statistics are the mean, sd, least, greatest and share of zeros of each set.
func (t *tally) statistics() [5][]float64 {
	n := len(t.sum)
	mean, sd, zeros := make([]float64, n), make([]float64, n), make([]float64, n)
	for set, sum := range t.sum {
		mean[set], zeros[set] = t.origin+sum/t.rows, t.zero[set]/t.rows
		sd[set] = math.Sqrt(max(t.squares[set]-sum*sum/t.rows, 0) / (t.rows - 1))
	}
	return [5][]float64{mean, sd, t.least, t.greatest, zeros}
}

// shares are those of the values that are at least, and at most, x.
func shares(values []float64, x float64) (atLeast, atMost float64) {
	for _, value := range values {
		if value >= x {
			atLeast++
		}
		if value <= x {
			atMost++
		}
	}
	return atLeast / float64(len(values)), atMost / float64(len(values))
}

// RoughChecks are good enough to draw. Of many rows they replicate fewer data sets than there are draws, but at least 200.
func (r *Result) RoughChecks(ctx context.Context) ([]OutcomeCheck, []fault.Warning, error) {
	const values, leastDraws = 4_000_000, 200
	rough, err := r.thinned(ctx, min(curveDraws, max(leastDraws, values/max(1, r.Rows()))))
	if err != nil {
		return nil, nil, err
	}
	if err := rough.admitExamining(ctx); err != nil {
		return nil, nil, err
	}
	err = rough.examine(ctx, Request{Settings: r.Settings, Checks: true})
	return rough.Checks, rough.Warnings, err
}

func (r *Result) check(ctx context.Context, examiner *model.Examiner) error {
	r.Checks = []OutcomeCheck{}
	for _, o := range examiner.Outcomes {
		if o.Censored {
			r.Warnings = append(r.Warnings, fault.Warn("not_checked", "%s is left out of the checks, since a censored outcome's bounds are not its values", fault.Quote(o.Name)))
			continue
		}
		var rows []int
		for row, y := range o.Values {
			if !math.IsNaN(y) {
				rows = append(rows, row)
			}
		}
		if rows == nil {
			continue
		}
		checks, err := r.checkOutcome(ctx, examiner, o, rows)
		if err != nil {
			return err
		}
		r.Checks = append(r.Checks, OutcomeCheck{o.Name, checks})
	}
	return nil
}

func (r *Result) checkOutcome(ctx context.Context, examiner *model.Examiner, o model.Observed, rows []int) (c Checks, err error) {
	observed, replicated := newTally(1, o.Values[rows[0]]), newTally(r.Draws.Count(), o.Values[rows[0]])
	for _, level := range slices.Compact([]float64{0.5, r.Settings.Summary.IntervalLevel()}) {
		c.Coverage = append(c.Coverage, Coverage{Level: level})
	}
	// Rows are replicated in parallel but tallied in order, a batch at a time, to bound memory and fix the rounding.
	const batchValues = 1 << 20
	for batch := range slices.Chunk(rows, max(batchValues/r.Draws.Count(), 1)) {
		replicates, tails := make([][]float64, len(batch)), make([]float64, len(batch))
		if err := parallel.For(ctx, len(batch), func(i int) (err error) {
			replicates[i], err = examiner.Replicate(o, batch[i])
			tails[i] = min(shares(replicates[i], o.Values[batch[i]]))
			return err
		}); err != nil {
			return c, err
		}
		for i, row := range batch {
			observed.add(o.Values[row : row+1])
			replicated.add(replicates[i])
			for k, coverage := range c.Coverage {
				if tails[i] >= (1-coverage.Level)/2 {
					c.Coverage[k].Share++
				}
			}
		}
	}
	for k := range c.Coverage {
		c.Coverage[k].Share /= float64(len(rows))
	}
	summarizer := summary.NewSummarizer(summary.Options{Level: r.Settings.Summary.Level}, 1, r.Draws.Count())
	seen, expected := observed.statistics(), replicated.statistics()
	for i, s := range []*Statistic{&c.Mean, &c.SD, &c.Min, &c.Max, &c.ShareZeros} {
		s.Observed, s.Replicated = seen[i][0], summarizer.Describe(expected[i])
		s.AtLeast, s.AtMost = shares(expected[i], s.Observed)
	}
	return c, nil
}
