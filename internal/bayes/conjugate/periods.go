package conjugate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/dist"
)

// The rows of arms are often the same days, and those of units the same months. A busy day is then busy in every arm,
// and says nothing against a difference between them.

// sharePeriodEffects reports whether the members' rows clearly share their ups and downs. It is the F test for rows in
// a two-way analysis of variance, on the roots of the counts, with each member scaled to one variance.
func sharePeriodEffects(members []Rows) bool {
	// These values are judgements. Removing period effects that are not there costs degrees of freedom, and leaving
	// real ones in costs power, which TestDaysThatTheArmsShareCostNoPower in package compare measures.
	const (
		fewestRows      = 4
		fewestEvents    = 5 // in an average row; sparser ones are users, not periods
		chance          = 0.002
		leastSharedPart = 0.3 // of the variance
	)
	rows := len(members[0].events)
	if rows < fewestRows || slices.ContainsFunc(members, func(m Rows) bool { return len(m.events) != rows }) {
		return false
	}
	// Users who are listed by their counts would seem to move together too.
	if !slices.ContainsFunc(members, func(m Rows) bool { return !m.isSorted() }) {
		return false
	}
	sums, residuals := make([]float64, rows), make([]float64, rows)
	informative := 0.0
	for _, m := range members {
		if m.total.Events < fewestEvents*float64(rows) {
			continue
		}
		for row, events := range m.events {
			residuals[row] = math.Sqrt(events) - math.Sqrt(m.total.rate()*m.size(row))
		}
		if mean, sd := stat.MeanStdDev(residuals, nil); sd > 0 {
			floats.AddConst(-mean, residuals)
			floats.AddScaled(sums, 1/sd, residuals)
			informative++
		}
	}
	if informative < 2 {
		return false
	}
	rowDF := float64(rows - 1)
	explained := min(floats.Dot(sums, sums)/informative/(informative*rowDF), 1)
	_, byChance := dist.Beta{Alpha: rowDF / 2, Beta: rowDF * (informative - 1) / 2}.Tails(explained)
	return byChance < chance && (informative*explained-1)/(informative-1) > leastSharedPart
}

// isSorted reports whether the rows are in order, either way, of their counts or their rates.
func (r Rows) isSorted() bool {
	rates := make([]float64, len(r.events))
	for row, events := range r.events {
		rates[row] = -events / r.size(row)
	}
	isMonotone := func(values []float64) bool {
		reversed := slices.Clone(values)
		slices.Reverse(reversed)
		return slices.IsSorted(values) || slices.IsSorted(reversed)
	}
	return isMonotone(r.events) || isMonotone(rates)
}

// withoutPeriodEffects fits expected events = member's rate × period's factor × size, by iterative proportional
// fitting, and multiplies the sizes by the factors (indirect standardisation). It also gives each member's share of
// the events.
func withoutPeriodEffects(members []Rows) (adjusted []Rows, shares []float64) {
	// A fixed number of rounds bounds the time. When the members' sizes are proportional, one round is exact.
	const rounds = 20
	rows := len(members[0].events)
	events, sizes := make([]float64, rows), make([]float64, rows)
	for _, m := range members {
		for row := range rows {
			events[row] += m.events[row]
			sizes[row] += m.size(row)
		}
	}
	factors := slices.Repeat([]float64{1}, rows)
	expected := make([]float64, rows)
	for range rounds {
		clear(expected)
		for _, m := range members {
			size := 0.0
			for row, factor := range factors {
				size += factor * m.size(row)
			}
			for row := 0; row < rows && size > 0; row++ {
				expected[row] += m.total.Events / size * m.size(row)
			}
		}
		for row := range factors {
			if expected[row] > 0 {
				factors[row] = events[row] / expected[row]
			}
		}
	}
	floats.Scale(sum(sizes)/floats.Dot(factors, sizes), factors)

	for _, m := range members {
		standard := m.mapRows(func(row int) Tally { return Tally{m.events[row], factors[row] * m.size(row)} })
		if m.areTrials {
			standard.total.Size = max(standard.total.Size, standard.total.Events)
		}
		adjusted = append(adjusted, standard)
		shares = append(shares, m.total.Events/sum(events))
	}
	return adjusted, shares
}
