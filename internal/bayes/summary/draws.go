package summary

import (
	"math"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Summarizer summarises random draws, one quantity after another. It holds scratch space,
// so each goroutine needs its own.
type Summarizer struct {
	options    Options
	layout     layout
	thresholds []float64 // of the quantity in hand
	sorter     sorter
	ranking    ranking
	// deviations are the draws less their mean, in a unit that keeps their squares in range.
	deviations []float64
	diagnoser  *diagnoser // made on first use: predictions need none
}

// NewSummarizer returns a Summarizer for that many chains of length draws each.
func NewSummarizer(options Options, chains, length int) *Summarizer {
	size := chains * length
	return &Summarizer{
		options:    options,
		thresholds: options.Thresholds.All,
		layout:     layout{chains, length},
		sorter:     newSorter(size),
		ranking:    newRanking(size),
		deviations: make([]float64, size),
	}
}

// Of makes the next summaries those of the named quantity, which may have thresholds of its own.
func (s *Summarizer) Of(quantity string) *Summarizer {
	s.thresholds = s.options.Thresholds.of(quantity)
	return s
}

// Describe summarises draws, given by chain and then by iteration, and leaves them as they are.
// An infinite draw makes the mean and sd NaN. A NaN draw makes every figure NaN, and leaves
// out the thresholds and the density.
func (s *Summarizer) Describe(draws []float64) Summary {
	summary, _ := s.describe(draws)
	return summary
}

// Diagnose is Describe with the Convergence of the chains.
func (s *Summarizer) Diagnose(draws []float64) Summary {
	summary, ranked := s.describe(draws)
	nan := math.NaN()
	sorted := s.ranking.values
	summary.Convergence = &Convergence{nan, nan, nan, nan}
	if !ranked || s.layout.length < minChainLength || sorted[0] == sorted[len(sorted)-1] {
		return summary
	}
	if s.diagnoser == nil {
		s.diagnoser = newDiagnoser(s.layout)
	}
	*summary.Convergence = s.diagnoser.diagnose(s.ranking, s.deviations, summary.SD)
	return summary
}

// describe also reports whether the draws could be ranked.
func (s *Summarizer) describe(draws []float64) (summary Summary, ranked bool) {
	if len(draws) != len(s.deviations) {
		panic("summary: the draws do not fill the chains")
	}
	ranked = len(draws) > 0 && s.sorter.rank(s.ranking, draws)
	e := empirical{sorted: []float64{math.NaN()}} // every quantile of which is NaN
	if ranked {
		e = newEmpirical(s.ranking.values)
	}
	level := s.options.IntervalLevel()
	tail := (1 - level) / 2
	summary = Summary{
		Median:   e.quantile(0.5),
		Interval: Interval{level, e.quantile(tail), e.quantile(1 - tail)},
		HDI:      new(e.shortest(level)),
		Draws:    thin(draws, s.options.Draws),
	}
	summary.Mean, summary.SD = s.moments(draws, e.sorted)
	summary.Quantiles = make([]Quantile, len(s.options.Quantiles))
	for i, p := range s.options.Quantiles {
		summary.Quantiles[i] = Quantile{p, e.quantile(p)}
	}
	if ranked {
		summary.Thresholds = make([]Threshold, len(s.thresholds))
		for i, value := range s.thresholds {
			summary.Thresholds[i] = e.threshold(value)
		}
		summary.Density = e.density(s.options.DensityPoints, summary.SD)
	}
	return summary, ranked
}

// moments sums differences from the median, which lose nothing to a large common offset,
// in a unit that is a power of two, which rounds nothing.
func (s *Summarizer) moments(draws, sorted []float64) (mean, sd float64) {
	least, greatest := sorted[0], sorted[len(sorted)-1]
	magnitude := max(-least, greatest)
	switch {
	case !special.IsFinite(magnitude):
		return math.NaN(), math.NaN()
	case least == greatest:
		return least, 0
	}
	_, exponent := math.Frexp(magnitude)
	scale := math.Ldexp(1, min(-exponent, 1023))
	median := scale * sorted[len(sorted)/2]
	deviations := s.deviations[:len(draws)]
	for i, x := range draws {
		deviations[i] = scale*x - median
	}
	offset := centre(deviations)
	return (median + offset) / scale, math.Sqrt(vector.Dot(deviations, deviations)/float64(len(draws)-1)) / scale
}

// thin picks count evenly spaced draws, or all if there are no more.
func thin(draws []float64, count int) []float64 {
	if count == 0 {
		return nil
	}
	kept := make([]float64, min(count, len(draws)))
	for i := range kept {
		kept[i] = draws[i*len(draws)/len(kept)]
	}
	return kept
}

// centre subtracts the mean of x, and returns it. A constant x becomes exactly zero.
func centre(x []float64) float64 {
	mean := x[0]
	for _, v := range x {
		if v != mean {
			mean = vector.Sum(x) / float64(len(x))
			break
		}
	}
	for i := range x {
		x[i] -= mean
	}
	return mean
}
