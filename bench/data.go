package main

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"bayesd/internal/bayes/dist"
)

// row is one observation, by column.
type row = map[string]float64

// dataset is columns, and the sizes that a Stan program is told.
type dataset struct {
	columns map[string][]float64
	sizes   map[string]int
}

func simulate(rows int, sizes map[string]int, makeRow func(i int) row) dataset {
	d := dataset{map[string][]float64{}, map[string]int{"N": rows}}
	maps.Copy(d.sizes, sizes)
	for i := range rows {
		for name, value := range makeRow(i) {
			d.columns[name] = append(d.columns[name], math.Round(value*1e4)/1e4)
		}
	}
	return d
}

// json serves both programs, each of which ignores what it does not name. Stan takes x1, x2, … as a matrix X.
func (d dataset) json() ([]byte, error) {
	var matrix [][]float64
	for k := 1; d.columns["x"+strconv.Itoa(k)] != nil; k++ {
		matrix = slices.Grow(matrix, d.sizes["N"])[:d.sizes["N"]]
		for i, x := range d.columns["x"+strconv.Itoa(k)] {
			matrix[i] = append(matrix[i], x)
		}
	}
	object := map[string]any{"X": matrix}
	for name, column := range d.columns {
		object[name] = column
	}
	for name, size := range d.sizes {
		object[name] = size
	}
	return json.Marshal(object, json.Deterministic(true))
}

func (d dataset) csv() string {
	names := slices.Sorted(maps.Keys(d.columns))
	var text []byte
	for i := -1; i < d.sizes["N"]; i++ {
		for _, name := range names {
			if i < 0 {
				text = append(text, name...)
			} else {
				text = strconv.AppendFloat(text, d.columns[name][i], 'f', -1, 64)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return string(text)
}

// source draws the parts of simulated data.
type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(1, 2))} }

func (s source) normal(mean, sd float64) float64 { return mean + sd*s.NormFloat64() }

func (s source) normals(n int, mean, sd float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = s.normal(mean, sd)
	}
	return values
}

func (s source) successes(trials, logOdds float64) float64 {
	return dist.Binomial{Trials: trials, Prob: 1 / (1 + math.Exp(-logOdds))}.Rand(s.Rand)
}

// predictors fills x1 to xk with normals that share a common part, and returns a linear predictor of them.
func (s source) predictors(r row, k int, common float64) (linear float64) {
	shared := s.normal(0, common)
	for j := 1; j <= k; j++ {
		x := shared + s.NormFloat64()
		r[fmt.Sprint("x", j)], linear = x, linear+x/float64(j+1)
	}
	return linear
}

// datasets has, for each pair of programs in the models folder, data of about the size and strength of the
// published study after which its columns are named.
var datasets = map[string]func(source) dataset{
	"linear": func(s source) dataset {
		return simulate(100, nil, func(int) row {
			x := 10 * s.Float64()
			return row{"x": x, "y": s.normal(2+1.5*x, 2)}
		})
	},
	"uncentred-interaction": func(s source) dataset {
		return simulate(434, nil, func(int) row {
			school, iq := s.successes(1, 1.3), s.normal(100, 15)
			return row{"mom_hs": school, "mom_iq": iq, "kid_score": s.normal(-10+50*school+iq-0.5*school*iq, 18)}
		})
	},
	"collinear": func(s source) dataset {
		return simulate(5000, nil, func(int) row {
			r := row{}
			r["y"] = s.normal(s.predictors(r, 12, 10), 1)
			return r
		})
	},
	"student-t": func(s source) dataset {
		return simulate(21, nil, func(int) row {
			air := s.normal(60, 9)
			water := s.normal(3+0.3*air, 2)
			return row{"air": air, "water": water, "acid": s.normal(86, 5), "loss": dist.StudentT{DF: 4, Location: 0.8*air + water - 50, Scale: 2.5}.Rand(s.Rand)}
		})
	},
	"logistic": func(s source) dataset {
		return simulate(3020, nil, func(int) row {
			distance, arsenic, education := 50*s.ExpFloat64(), math.Exp(s.normal(0.3, 0.6)), float64(s.IntN(13))
			return row{"distance": distance, "arsenic": arsenic, "education": education, "switched": s.successes(1, 0.3-distance/100+0.9*math.Log(arsenic)+education/25)}
		})
	},
	"gamma-poisson": func(s source) dataset {
		return simulate(146, map[string]int{"F": 4}, func(i int) row {
			r := row{"form": float64(1 + i%4), "x1": s.successes(1, 0), "x2": s.successes(1, 0), "x3": s.successes(1, 0)}
			r["days"] = dist.NegativeBinomial{Size: 1.3, Mu: math.Exp(2.6 + r["form"]/10 - r["x1"]/2 + r["x3"]/4)}.Rand(s.Rand)
			return r
		})
	},
	"nonlinear-poisson": func(s source) dataset {
		return simulate(10, nil, func(i int) row {
			population := math.Round(math.Exp(s.normal(9, 1.5)))
			return row{"contact": float64(1 + i%2), "population": population, "tools": dist.Poisson{Rate: 3 * math.Pow(population, 0.26)}.Rand(s.Rand)}
		})
	},
	"eight-schools": func(s source) dataset {
		return simulate(8, nil, func(i int) row {
			se := 9 + 9*s.Float64()
			return row{"school": float64(i + 1), "se": se, "effect": s.normal(s.normal(8, 4), se)}
		})
	},
	"binomial-groups": func(s source) dataset {
		return simulate(48, nil, func(i int) row {
			trials := []float64{10, 25, 35}[i%3]
			return row{"tank": float64(i + 1), "tadpoles": trials, "survived": s.successes(trials, s.normal(1.3, 1.6))}
		})
	},
	"normal-groups": func(s source) dataset {
		const counties = 85
		effect, uranium := s.normals(counties, 1.5, 0.17), s.normals(counties, 0, 0.4)
		return simulate(919, map[string]int{"J": counties}, func(i int) row {
			county, floor := i, s.successes(1, -1.6)
			if i >= counties { // a few counties have most of the homes
				county = int(counties * math.Pow(s.Float64(), 3))
			}
			return row{"county": float64(county + 1), "first_floor": floor, "log_uranium": uranium[county],
				"radon": math.Exp(s.normal(effect[county]-0.65*floor+0.7*uranium[county], 0.73))}
		})
	},
	"correlated-slopes": func(s source) dataset {
		const districts = 60
		rural, own := s.normals(districts, 0, 0.55), s.normals(districts, 0.7, 0.55)
		return simulate(1934, map[string]int{"J": districts}, func(i int) row {
			d, urban := i%districts, s.successes(1, -0.9)
			return row{"district": float64(d + 1), "urban": urban, "use": s.successes(1, -0.7+rural[d]+(own[d]-0.9*rural[d])*urban)}
		})
	},
	"cross-classified": func(s source) dataset {
		actor, block, treatment := s.normals(7, 0.6, 1.8), s.normals(6, 0, 0.15), s.normals(4, 0, 0.4)
		return simulate(504, map[string]int{"A": 7, "B": 6, "T": 4}, func(i int) row {
			a, b, t := i/72, i/12%6, i%4
			return row{"actor": float64(a + 1), "block": float64(b + 1), "treatment": float64(t + 1), "pulled_left": s.successes(1, actor[a]+block[b]+treatment[t])}
		})
	},
	"mixture": func(s source) dataset {
		return simulate(1000, nil, func(int) row {
			second := s.successes(1, -0.5)
			return row{"y": s.normal(-2+4.5*second, 1+second/2)}
		})
	},
	"volatility": func(s source) dataset {
		variance := 1.0
		return simulate(300, nil, func(i int) row {
			y := s.normal(0, math.Sqrt(variance))
			variance = 0.3 + 0.3*y*y + 0.45*variance
			return row{"t": float64(i + 1), "y": y}
		})
	},
	"hidden-level": func(s source) dataset {
		level := 2.0
		return simulate(150, nil, func(i int) row {
			level = s.normal(level, 0.12)
			return row{"t": float64(i + 1), "y": dist.Poisson{Rate: math.Exp(level)}.Rand(s.Rand)}
		})
	},
	"epidemic": func(s source) dataset {
		const stepsPerDay = 1000
		susceptible, infected := 1.0, 0.005
		return simulate(25, nil, func(i int) row {
			r := row{"day": float64(i), "ill": dist.Poisson{Rate: 1000 * infected}.Rand(s.Rand)}
			for range stepsPerDay {
				infections := 0.9 * susceptible * infected / stepsPerDay
				susceptible -= infections
				infected += infections - 0.3*infected/stepsPerDay
			}
			return r
		})
	},
}
