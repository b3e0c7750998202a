// Package summary takes a distribution in closed form, or draws from one, and gives the Summary that every route
// answers with: moments, intervals, quantiles, tail probabilities and a density.
//
//   - summary.go and thresholds.go have the options and the result.
//   - exact.go summarises a closed form.
//   - draws.go summarises draws: it sorts them (ranking.go), reads off quantiles (empirical.go) and estimates their
//     density (density.go).
//   - convergence.go adds R-hat and effective sample sizes, from normal scores (scores.go) of split chains
//     (split.go). The autocovariances are in series.go, and for zeros and ones in indicator.go.
//   - rankcounts.go counts the ranks of each chain, for a plot.
package summary

import (
	"math/rand/v2"
	"strings"
)

// Options choose what a summary holds beyond its moments and intervals.
type Options struct {
	Level         float64    `json:"level"` // zero means DefaultLevel
	Quantiles     []float64  `json:"quantiles"`
	Thresholds    Thresholds `json:"thresholds"`
	DensityPoints int        `json:"density_points"`
	Draws         int        `json:"draws"`
}

// DefaultLevel is the mass of an interval unless the caller says otherwise.
const DefaultLevel = 0.95

// IntervalLevel is the mass of an interval.
func (o Options) IntervalLevel() float64 {
	if o.Level == 0 {
		return DefaultLevel
	}
	return o.Level
}

// Summary describes one quantity. A figure that does not exist is NaN or infinite.
type Summary struct {
	Mean       float64     `json:"mean"`
	SD         float64     `json:"sd"`
	Median     float64     `json:"median"`
	Mode       *float64    `json:"mode,omitzero"` // draws have none
	Interval   Interval    `json:"interval"`      // equal-tailed
	HDI        *Interval   `json:"hdi,omitzero"`
	Quantiles  []Quantile  `json:"quantiles"`
	Thresholds []Threshold `json:"thresholds"`
	Density    []Point     `json:"density,omitzero"`
	Draws      []float64   `json:"draws,omitzero"`

	*Convergence // only for draws from Markov chains
}

// Convergence says how far a summary of Markov chains can be trusted. A figure is NaN where
// it is undefined: for a constant quantity, or for too few draws.
type Convergence struct {
	MCSEMean float64 `json:"mcse_mean"`
	ESSBulk  float64 `json:"ess_bulk"`
	ESSTail  float64 `json:"ess_tail"`
	RHat     float64 `json:"rhat"`
}

// Interval holds a quantity with probability Level.
type Interval struct {
	Level float64 `json:"level"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
}

// Quantile is the smallest Value with P(X ≤ Value) ≥ P. Between draws that are not
// whole numbers it is interpolated.
type Quantile struct {
	P     float64 `json:"p"`
	Value float64 `json:"value"`
}

// Threshold gives P(X < Value), P(X = Value) and P(X > Value).
type Threshold struct {
	Value float64 `json:"value"`
	Below float64 `json:"below"`
	At    float64 `json:"at"`
	Above float64 `json:"above"`
}

// Point is the density, or for a count the probability, at Value.
type Point struct {
	Value   float64 `json:"value"`
	Density float64 `json:"density"`
}

// Entry is a quantity's name and summary.
type Entry struct {
	Name    string `member:"name"`
	Summary `member:"value"`
}

// Variable is the a of a[north].
func (e Entry) Variable() string {
	name, _, _ := strings.Cut(e.Name, "[")
	return name
}

// Table summarises several quantities, in the order that their model gives them.
type Table []Entry

// NewRand returns the generator for one numbered stream of a seed.
func NewRand(seed, stream uint64) *rand.Rand {
	// PCG takes its two words as raw state, and neighbouring states give related
	// sequences, so each word is first scrambled by one step of another generator.
	return rand.New(rand.NewPCG(rand.NewPCG(seed, stream).Uint64(), rand.NewPCG(^stream, seed).Uint64()))
}
