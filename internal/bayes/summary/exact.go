package summary

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// MaxNumbers bounds the size of a reply: quantities × optional figures for each.
const MaxNumbers = 5_000_000

// Quantity is a name and its marginal distribution.
type Quantity struct {
	Name string
	dist.Distribution
	// OmitPeak leaves out the mode and the HDI, for a density whose shape is not known.
	OmitPeak bool
}

// Joint is a distribution of several quantities, known in closed form.
type Joint struct {
	Quantities []Quantity
	// Draw fills draw with one value for each quantity, drawn together.
	Draw func(rng *rand.Rand, draw []float64)
}

// Single is the Joint of one quantity.
func Single(name string, d dist.Distribution) Joint {
	return Joint{
		Quantities: []Quantity{{Name: name, Distribution: d}},
		Draw:       func(rng *rand.Rand, draw []float64) { draw[0] = d.Rand(rng) },
	}
}

// Exact summarises each quantity from its closed form. Only the draws depend on the seed.
func Exact(ctx context.Context, joint Joint, options Options, seed uint64) (Table, error) {
	if err := options.Reserve(ctx, len(joint.Quantities), timePerEvaluation); err != nil {
		return nil, err
	}
	table := make(Table, len(joint.Quantities))
	for i, quantity := range joint.Quantities {
		table[i] = Entry{quantity.Name, describe(ctx, quantity, options)}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if options.Draws > 0 {
		rng := NewRand(seed, 0)
		draw := make([]float64, len(table))
		for i := range table {
			table[i].Draws = make([]float64, options.Draws)
		}
		for n := range options.Draws {
			joint.Draw(rng, draw)
			for i, x := range draw {
				table[i].Draws[n] = x
			}
		}
	}
	return table, nil
}

// timePerEvaluation is the time allowed for one tail or quantile. Most take about a microsecond, and a
// beta-binomial's far more.
const timePerEvaluation = 20 * time.Microsecond

// Evaluations is about how many tails and quantiles one summary takes.
func (o Options) Evaluations() int {
	// Every summary has a median and two intervals. A draw or a point of the density is counted as a hundredth of an
	// evaluation, since it needs no search.
	const always, drawsEach = 5, 100
	return always + len(o.Quantiles) + o.Thresholds.most() + (o.DensityPoints+o.Draws)/drawsEach
}

func (o Options) numbers() int {
	return 2*len(o.Quantiles) + 4*o.Thresholds.most() + 2*o.DensityPoints + o.Draws
}

// Reserve checks the size of that many summaries, and asks for the memory to hold and write them, and for the time to
// make them.
func (o Options) Reserve(ctx context.Context, quantities int, perEvaluation time.Duration) error {
	const perSummary, perNumber = 1500, 100 // bytes
	if err := o.CheckSize(quantities); err != nil {
		return err
	}
	if err := budget.Spend(ctx, quantities*(perSummary+perNumber*o.numbers()), "its summaries"); err != nil {
		return err
	}
	return budget.Admit(ctx, time.Duration(quantities*o.Evaluations())*perEvaluation)
}

// CheckSize refuses options that would make too large a reply for that many quantities.
func (o Options) CheckSize(quantities int) error {
	numbers := quantities * o.numbers()
	if numbers > MaxNumbers {
		return fault.At("/summary",
			"the summaries of %d quantities would hold %d numbers, and the limit is %d; ask for fewer draws, "+
				"quantiles, thresholds or density points",
			quantities, numbers, MaxNumbers).WithKind(fault.TooLarge)
	}
	return nil
}

// describe leaves its lists unfinished if ctx ends: each item of a beta-binomial's can take milliseconds.
func describe(ctx context.Context, quantity Quantity, options Options) Summary {
	d := quantity.Distribution
	level := options.IntervalLevel()
	tail := (1 - level) / 2
	s := Summary{
		Mean:     d.Mean(),
		SD:       d.SD(),
		Median:   d.Quantile(0.5),
		Interval: Interval{level, d.Quantile(tail), d.UpperQuantile(tail)},
		Density:  exactDensity(ctx, d, options.DensityPoints),
	}
	if !quantity.OmitPeak {
		s.Mode = new(d.Mode())
		s.HDI = &Interval{Level: level}
		s.HDI.Lower, s.HDI.Upper = dist.HDI(d, level)
	}
	for i := 0; i < len(options.Quantiles) && ctx.Err() == nil; i++ {
		s.Quantiles = append(s.Quantiles, Quantile{options.Quantiles[i], d.Quantile(options.Quantiles[i])})
	}
	thresholds := options.Thresholds.of(quantity.Name)
	for i := 0; i < len(thresholds) && ctx.Err() == nil; i++ {
		s.Thresholds = append(s.Thresholds, threshold(d, thresholds[i]))
	}
	return s
}

func threshold(d dist.Distribution, value float64) Threshold {
	t := Threshold{Value: value}
	t.Below, t.Above = d.Tails(value)
	if d.Support().Discrete && value == math.Floor(value) {
		t.Below, _ = d.Tails(value - 1)
		t.At = math.Exp(d.LogDensity(value))
	}
	return t
}

func exactDensity(ctx context.Context, d dist.Distribution, points int) []Point {
	if points == 0 {
		return nil
	}
	lower, upper := d.Quantile(gridTail), d.UpperQuantile(gridTail)
	lower, upper = max(lower, -math.MaxFloat64), min(upper, math.MaxFloat64)
	if points == 1 {
		lower = d.Quantile(0.5)
	}
	return densityGrid(lower, upper, points, d.Support().Discrete, func(x float64) float64 {
		if ctx.Err() != nil {
			return math.NaN()
		}
		return math.Exp(d.LogDensity(x))
	})
}
