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

// Ranks come from as many draws as make rankBudget values, within these bounds.
const rankBudget, fewestRankDraws, mostRankDraws = 1_000_000, 400, 20_000

// drawPopulation draws the sd from its curve, and the mean from the nearest row, slid along
// the ridge of the posterior to that sd.
func (p *posterior[D]) drawPopulation(rng *rand.Rand) D {
	for {
		index := p.sd.drawIndex(rng)
		below := min(int(index), len(p.rows)-2)
		nearest := math.Round(index)
		mean := p.rows[int(nearest)].mean
		u := mean.position(mean.drawIndex(rng)) + (index-nearest)*(p.rows[below+1].top.at-p.rows[below].top.at)
		if population, logPrior := p.family.population(u, p.sd.position(index)); logPrior > math.Inf(-1) {
			return population
		}
	}
}

// league is room to draw the value of every unit. It serves one goroutine.
type league struct {
	columns  *columns
	values   []float64
	entrants []entrant
}

func (p *posterior[D]) newLeague() league {
	l := league{values: make([]float64, len(p.kinds)), entrants: make([]entrant, len(p.kinds))}
	if p.outliers != nil {
		l.columns = newColumns(p.family, p.distinct)
	}
	return l
}

// drawUnits fills the league's values.
func (p *posterior[D]) drawUnits(l league, population D, rng *rand.Rand) {
	var ordinary []float64
	if p.outliers != nil {
		_, ordinary = p.outliers.mix(l.columns, logEvidences(p.family, l.columns, population))
	}
	for i, kind := range p.kinds {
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
	l := p.newLeague()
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

// entrant is a unit in one draw of the league table. The lowest score ranks first.
type entrant struct {
	score float64
	unit  int32
	lot   uint32 // settles ties, as between rates that underflow to 0
}

func (a entrant) compare(b entrant) int {
	switch {
	case a.score < b.score:
		return -1
	case a.score > b.score:
		return 1
	}
	return cmp.Compare(a.lot, b.lot)
}

func (p *posterior[D]) addRanks(ctx context.Context, result *Result, o Options) error {
	units := len(p.kinds)
	sign := -1.0
	if o.Minimize {
		sign = 1
	}
	draws := min(max(rankBudget/units, fewestRankDraws), mostRankDraws)
	ranks := make([]int32, units*draws) // draw by draw
	err := parallel.WithState(ctx, draws, p.newLeague, func(l league, draw int) error {
		rng := summary.NewRand(o.Seed, uint64(draw)+1)
		p.drawUnits(l, p.drawPopulation(rng), rng)
		for i, value := range l.values {
			l.entrants[i] = entrant{sign * value, int32(i), rng.Uint32()}
		}
		slices.SortFunc(l.entrants, entrant.compare)
		for place, e := range l.entrants {
			ranks[draw*units+int(e.unit)] = int32(place) + 1
		}
		return nil
	})
	if err != nil {
		return err
	}

	outside := int(float64(draws) * (1 - result.NewUnit[0].Interval.Level) / 2)
	top := int32(min(max(o.Top, 1), units))
	return parallel.WithState(ctx, units, func() []int32 { return make([]int32, draws) }, func(own []int32, i int) error {
		for draw := range own {
			own[draw] = ranks[draw*units+i]
		}
		slices.Sort(own)
		inTop, _ := slices.BinarySearch(own, top+1)
		result.Units[i].Rank = Rank{Median: int(own[(draws-1)/2]), Lower: int(own[outside]), Upper: int(own[draws-1-outside])}
		result.Units[i].ProbTop = float64(inTop) / float64(draws)
		return nil
	})
}
