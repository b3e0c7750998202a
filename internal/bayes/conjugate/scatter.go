package conjugate

import (
	"math"
	"slices"
)

// Tally is events over an exposure, or successes in trials.
type Tally struct{ Events, Size float64 }

func (t Tally) rate() float64 { return t.Events / t.Size }

// Rows are the counts of one arm or unit, each with its exposure or its trials.
type Rows struct {
	events    []float64
	sizes     []float64 // nil if each is 1
	areTrials bool
	total     Tally
}

// Rows checks the data as Totals does, and returns them by row.
func (c Counts) Rows() (Rows, error) {
	events, exposure, err := c.Totals()
	return Rows{events: c.Counts, sizes: c.Exposures, total: Tally{events, exposure}}, err
}

// Rows checks the data as Totals does, and returns them by row.
func (b Batches) Rows() (Rows, error) {
	successes, trials, err := b.Totals()
	return Rows{events: b.Successes, sizes: b.Trials, areTrials: true, total: Tally{successes, trials}}, err
}

func (r Rows) size(row int) float64 {
	if r.sizes == nil {
		return 1
	}
	return r.sizes[row]
}

// mapRows returns a copy in which each row has the events and the size that change gives it.
func (r Rows) mapRows(change func(row int) Tally) Rows {
	other := Rows{events: make([]float64, len(r.events)), sizes: make([]float64, len(r.events)), areTrials: r.areTrials}
	for row := range r.events {
		t := change(row)
		other.events[row], other.sizes[row] = t.Events, t.Size
	}
	other.total = Tally{sum(other.events), sum(other.sizes)}
	return other
}

// failures counts the other outcome of the same trials.
func (r Rows) failures() Rows {
	return r.mapRows(func(row int) Tally { return Tally{r.sizes[row] - r.events[row], r.sizes[row]} })
}

// winsorised cuts the rows that lie far above the rest down to eight robust sds above the median rate.
func (r Rows) winsorised() Rows {
	// The quartile of the standard normal turns a median absolute deviation into an sd. The fence is a judgement, set
	// far out so that ordinary skewness is left alone.
	const fence, quartile = 8, 0.6745
	var rates []float64
	for row, events := range r.events {
		if r.size(row) > 0 {
			rates = append(rates, events/r.size(row))
		}
	}
	centre := lowerMedian(rates)
	for i, rate := range rates {
		rates[i] = math.Abs(rate - centre)
	}
	spread := lowerMedian(rates) / quartile
	return r.mapRows(func(row int) Tally {
		size := r.size(row)
		sd := max(spread*size, math.Sqrt(centre*size+1))
		return Tally{min(r.events[row], centre*size+fence*sd), size}
	})
}

// lowerMedian sorts the values, of which there must be some.
func lowerMedian(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// scatter is how the rows of one arm or unit vary about its own overall rate.
type scatter struct {
	test dispersion
	// The variance of the total: as the model has it, and as the rows show it (the sandwich estimate HC2).
	modelled, observed float64
	// excess is Σ variance² over the rows. If the rows' own log rates vary with variance v, the variance of the total
	// grows by v × excess.
	excess float64
	// df is the effective number of rows (Kish 1965), less what was estimated from them.
	df float64
}

// scatter measures how the rows vary. periodShare is the share that they had in estimating the effects of their
// periods, and 0 if there are none. A row's leverage h is given by 1 − h = (1 − periodShare)(1 − its share of the
// size).
func (r Rows) scatter(periodShare float64) (s scatter) {
	squaredShares := 0.0
	for row, events := range r.events {
		expected := r.total.rate() * r.size(row)
		p := 0.0
		trials := math.Inf(1)
		if r.areTrials {
			p, trials = r.total.rate(), r.size(row)
		}
		residual := events - expected
		variance := expected * (1 - p)
		share := r.size(row) / r.total.Size
		if !(variance > 0) {
			continue
		}
		unexplained := (1 - share) * (1 - periodShare)
		s.test.add(residual, variance, 1-unexplained, p, trials)
		s.modelled += variance
		s.excess += variance * variance * max(1-1/trials, 0)
		squaredShares += share * share
		if unexplained > 0 {
			s.observed += residual * residual / unexplained
		}
	}
	if s.modelled > 0 {
		s.df = max(1/squaredShares-1, 0) * (1 - periodShare)
	}
	return s
}

// rowVariance is about the model's variance for a typical row.
func (s scatter) rowVariance() float64 {
	if s.modelled == 0 {
		return 0
	}
	return s.excess / s.modelled
}
