package assess

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/predict"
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
		t.sum[set] += y - t.origin
		t.squares[set] += (y - t.origin) * (y - t.origin)
		t.least[set] = min(t.least[set], y)
		t.greatest[set] = max(t.greatest[set], y)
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
		mean[set] = t.origin + sum/t.rows
		zeros[set] = t.zero[set] / t.rows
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

// Check holds each outcome against its replicates, with intervals at the level that the options give.
func Check(
	ctx context.Context, fit *predict.InSample, options summary.Options,
) (all []OutcomeCheck, warnings []fault.Warning, err error) {
	all = []OutcomeCheck{}
	for _, o := range fit.Outcomes {
		name := o.Variable.Name
		if o.IsCensored {
			warnings = append(warnings, fault.Warn("not_checked",
				"%s is left out of the checks, since a censored outcome's bounds are not its values", fault.Quote(name)))
			continue
		}
		rows, isWhole := repeated(o.Without(fit.RowsWithoutLabels()))
		if !isWhole {
			warnings = append(warnings, fault.Warn("not_checked", "%s is left out of the checks, since its weights are not whole numbers "+
				"that add up to %d or less, and so stand for no data set that can be replicated", fault.Quote(name), mostRepeats))
			continue
		}
		if len(rows) == 0 {
			continue
		}
		checks, err := checkOutcome(ctx, fit, o, rows, summary.Options{Level: options.Level})
		if err != nil {
			return nil, nil, err
		}
		all = append(all, OutcomeCheck{name, checks})
	}
	return all, warnings, nil
}

// repeat is one of the times that a row counts.
type repeat struct{ row, number int }

// mostRepeats bounds the work that a few rows with great weights can ask for.
const mostRepeats = 100_000

// repeated lists each row that is scored as often as its weight says, if that is possible.
func repeated(o design.Observed) (rows []repeat, isWhole bool) {
	for row, y := range o.Values {
		weight := 1.0
		if o.Weights != nil {
			weight = o.Weights[row]
		}
		if weight != math.Trunc(weight) || o.Weights != nil && float64(len(rows))+weight > mostRepeats {
			return nil, false
		}
		for number := 0; number < int(weight) && !math.IsNaN(y); number++ {
			rows = append(rows, repeat{row, number})
		}
	}
	return rows, true
}

// batchValues bounds the replicates that are held at once.
const batchValues = 1 << 20

func checkOutcome(
	ctx context.Context, fit *predict.InSample, o design.Observed, rows []repeat, options summary.Options,
) (c Checks, err error) {
	origin := o.Values[rows[0].row]
	observed, replicated := newTally(1, origin), newTally(fit.Draws(), origin)
	for _, level := range slices.Compact([]float64{0.5, options.IntervalLevel()}) {
		c.Coverage = append(c.Coverage, Coverage{Level: level})
	}
	// Rows are replicated in parallel but tallied in order, so that the rounding does not depend on the cores.
	for batch := range slices.Chunk(rows, max(batchValues/fit.Draws(), 1)) {
		replicates := make([][]float64, len(batch))
		tails := make([]float64, len(batch))
		err := parallel.For(ctx, len(batch), func(i int) (err error) {
			replicates[i], err = fit.Replicate(o, batch[i].row, batch[i].number)
			tails[i] = min(shares(replicates[i], o.Values[batch[i].row]))
			return err
		})
		if err != nil {
			return c, err
		}
		for i, repeat := range batch {
			observed.add(o.Values[repeat.row : repeat.row+1])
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
	summarizer := summary.NewSummarizer(options, 1, fit.Draws())
	seen, expected := observed.statistics(), replicated.statistics()
	for i, s := range []*Statistic{&c.Mean, &c.SD, &c.Min, &c.Max, &c.ShareZeros} {
		s.Observed = seen[i][0]
		s.Replicated = summarizer.Describe(expected[i])
		s.AtLeast, s.AtMost = shares(expected[i], s.Observed)
	}
	return c, nil
}
