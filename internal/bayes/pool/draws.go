package pool

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/summary"
	"bayesd/internal/parallel"
)

// Ranks come from as many draws as make rankBudget values, within these bounds. The budget bounds the time, and the
// bounds give a probability a standard error of at most 2.5% and 0.35% respectively.
const rankBudget, fewestRankDraws, mostRankDraws = 1_000_000, 400, 20_000

// drawPopulation draws the sd from its marginal posterior, and the mean from the nearest row, slid along
// the ridge of the posterior to that sd.
func (p *posterior[D]) drawPopulation(rng *rand.Rand) D {
	for {
		index := p.sd.drawIndex(rng)
		below := min(int(index), len(p.rows)-2)
		nearest := math.Round(index)
		mean := p.rows[int(nearest)].mean
		ridgeSlope := p.rows[below+1].top.at - p.rows[below].top.at
		u := mean.position(mean.drawIndex(rng)) + (index-nearest)*ridgeSlope
		if population, logPrior := p.family.population(u, p.sd.position(index)); logPrior > math.Inf(-1) {
			return population
		}
	}
}

// unitDraws is scratch space for a draw of the value of every unit. It serves one goroutine.
type unitDraws struct {
	columns *columns
	values  []float64
	ranked  []rankedUnit
}

func (p *posterior[D]) newUnitDraws() unitDraws {
	l := unitDraws{values: make([]float64, len(p.distinctIndex)), ranked: make([]rankedUnit, len(p.distinctIndex))}
	if p.outliers != nil {
		l.columns = newColumns(p.family, p.distinct)
	}
	return l
}

// drawUnits draws the value of every unit into l.
func (p *posterior[D]) drawUnits(l unitDraws, population D, rng *rand.Rand) {
	var ordinary []float64
	if p.outliers != nil {
		_, ordinary = p.outliers.mix(l.columns, logEvidences(p.family, l.columns, population))
	}
	for i, kind := range p.distinctIndex {
		if ordinary != nil && rng.Float64() >= ordinary[kind] {
			l.values[i] = p.outliers.draw(p.family, p.distinct[kind], rng)
		} else {
			l.values[i] = p.family.update(population, p.distinct[kind]).Rand(rng)
		}
	}
}

func (p *posterior[D]) drawNewUnit(population D, rng *rand.Rand) float64 {
	if p.outliers != nil && rng.Float64() < p.outliers.share {
		return p.outliers.draw(p.family, observation{}, rng)
	}
	return population.Rand(rng)
}

// addDraws gives every summary its share of the same joint draws.
func (p *posterior[D]) addDraws(ctx context.Context, result *Result, o Options) error {
	rng := summary.NewRand(o.Seed, 0)
	l := p.newUnitDraws()
	keep := func(entry *summary.Entry, x float64) { entry.Draws = append(entry.Draws, x) }
	for range o.Summary.Draws {
		if err := ctx.Err(); err != nil {
			return err
		}
		population := p.drawPopulation(rng)
		keep(&result.Population[0], o.reportedDraw(population.Mean()))
		keep(&result.Population[1], population.SD())
		keep(&result.NewUnit[0], o.reportedDraw(p.drawNewUnit(population, rng)))
		p.drawUnits(l, population, rng)
		for i, unit := range result.Units {
			keep(&unit.Summary[0], o.reportedDraw(l.values[i]))
		}
	}
	return nil
}

// rankedUnit is a unit in one draw of the ranking. The lowest score ranks first.
type rankedUnit struct {
	score    float64
	unit     int32
	tieBreak uint32 // settles ties, as between rates that underflow to 0
}

func (a rankedUnit) compare(b rankedUnit) int {
	switch {
	case a.score < b.score:
		return -1
	case a.score > b.score:
		return 1
	}
	return cmp.Compare(a.tieBreak, b.tieBreak)
}

func (p *posterior[D]) addRanks(ctx context.Context, result *Result, o Options) error {
	units := len(p.distinctIndex)
	sign := -1.0
	if o.Minimize {
		sign = 1
	}
	draws := min(max(rankBudget/units, fewestRankDraws), mostRankDraws)
	ranks := make([]int32, units*draws) // draw by draw
	err := parallel.WithState(ctx, draws, p.newUnitDraws, func(l unitDraws, draw int) error {
		rng := summary.NewRand(o.Seed, uint64(draw)+1)
		p.drawUnits(l, p.drawPopulation(rng), rng)
		for i, value := range l.values {
			l.ranked[i] = rankedUnit{sign * value, int32(i), rng.Uint32()}
		}
		slices.SortFunc(l.ranked, rankedUnit.compare)
		for place, e := range l.ranked {
			ranks[draw*units+int(e.unit)] = int32(place) + 1
		}
		return nil
	})
	if err != nil {
		return err
	}

	outside := int(float64(draws) * (1 - result.NewUnit[0].Interval.Level) / 2)
	top := int32(min(max(o.Top, 1), units))
	newScratch := func() []int32 { return make([]int32, draws) }
	return parallel.WithState(ctx, units, newScratch, func(own []int32, i int) error {
		for draw := range own {
			own[draw] = ranks[draw*units+i]
		}
		slices.Sort(own)
		inTop, _ := slices.BinarySearch(own, top+1)
		lower := int(own[outside])
		upper := int(own[draws-1-outside])
		result.Units[i].Rank = Rank{Median: int(own[(draws-1)/2]), Lower: lower, Upper: upper}
		result.Units[i].ProbTop = float64(inTop) / float64(draws)
		return nil
	})
}
