package pool

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/vector"
)

// groupedUnits is the units of a request. Equal units share their work.
type groupedUnits struct {
	distinct      []observation
	repeats       []float64 // of each distinct observation
	distinctIndex []int     // each unit's index in distinct
}

func group(units []observation) groupedUnits {
	s := groupedUnits{distinctIndex: make([]int, len(units))}
	seen := make(map[observation]int, len(units))
	for i, unit := range units {
		kind, ok := seen[unit]
		if !ok {
			kind = len(s.distinct)
			seen[unit] = kind
			s.distinct = append(s.distinct, unit)
			s.repeats = append(s.repeats, 0)
		}
		s.distinctIndex[i] = kind
		s.repeats[kind]++
	}
	return s
}

// informative counts the units that have data.
func informative(units []observation) (count int) {
	for _, unit := range units {
		if unit.size > 0 {
			count++
		}
	}
	return count
}

// columnar is a family whose evidence the column kernels can compute, at a tenth of the cost. Its terms cancel, so
// that it loses as many digits as the counts have.
type columnar[D dist.Distribution] interface {
	// greatestCount is the largest count that enters a unit's evidence.
	greatestCount(unit observation) float64
	// addLogEvidences adds each unit's logEvidence to c.sum, up to another term in the unit alone.
	addLogEvidences(c *columns, population D)
}

// columns is units side by side, with room to compute. It serves one goroutine.
type columns struct {
	units                   []observation
	values, sizes, failures []float64 // failures is size − value
	sum                     []float64
	argument, value, slope  []float64
	keepsDigits             bool
}

func newColumns[D dist.Distribution](f family[D], units []observation) *columns {
	const mostCount = 1e9 // in root sum of squares, at which a log density is good to about 1e-5
	column := func() []float64 { return make([]float64, len(units)) }
	c := &columns{
		units: units, values: column(), sizes: column(), failures: column(),
		sum: column(), argument: column(), value: column(), slope: column(),
	}
	for i, unit := range units {
		c.values[i] = unit.value
		c.sizes[i] = unit.size
		c.failures[i] = unit.size - unit.value
	}
	if fast, ok := f.(columnar[D]); ok {
		for i, unit := range units {
			c.argument[i] = fast.greatestCount(unit)
		}
		c.keepsDigits = vector.Dot(c.argument, c.argument) < mostCount*mostCount
	}
	return c
}

// logEvidences is log p(unit | population) for each unit, up to a term in the unit alone. It lasts until c is used
// again.
func logEvidences[D dist.Distribution](f family[D], c *columns, population D) []float64 {
	clear(c.sum)
	if fast, ok := f.(columnar[D]); ok && c.keepsDigits {
		fast.addLogEvidences(c, population)
		return c.sum
	}
	for i, unit := range c.units {
		c.sum[i] = logEvidence(f, population, unit)
	}
	return c.sum
}

func logEvidence[D dist.Distribution](f family[D], population D, unit observation) float64 {
	if unit.size == 0 {
		return 0
	}
	return f.logEvidence(population, unit)
}

// addLogRising adds sign·log(Γ(a+k) / (Γ(a)·aᵏ)) for each count k. For a large a, where the log gammas would cancel,
// Stirling's series makes that (a + k − ½)·log(1 + k/a) − k − k/(12a(a+k)), to within 1/(360a³).
func (c *columns) addLogRising(sign, a float64, counts []float64) {
	// From here the series is good to 2e-11.
	const large = 500
	if a < large {
		copy(c.argument, counts)
		floats.AddConst(a, c.argument)
		vector.LogGamma(c.value, c.slope, c.argument)
		logGamma, _ := math.Lgamma(a)
		vector.Combine(c.sum, -sign*logGamma, []float64{1, sign, -sign * math.Log(a)}, [][]float64{c.sum, c.value, counts})
		return
	}
	floats.ScaleTo(c.argument, 1/a, counts)
	vector.Log1p(c.value, c.slope, c.argument) // the slope is a/(a+k)
	vector.Mul(c.argument, c.value, counts)
	weights := []float64{1, sign * (a - 0.5), -sign, sign, sign / (12 * a)}
	vector.Combine(c.sum, -sign/(12*a), weights, [][]float64{c.sum, c.value, counts, c.argument, c.slope})
}
