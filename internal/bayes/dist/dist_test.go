package dist

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// examples is the table that every property test runs through.
var examples = []Distribution{
	Gamma{6, 7}, Gamma{0.001, 5}, Gamma{0.1, 1}, Gamma{1, 2}, Gamma{1.001, 1}, Gamma{50, 1e-9}, Gamma{1e12, 4230},
	InverseGamma{9, 2}, InverseGamma{0.5, 3}, InverseGamma{1e10, 1e11},
	RootInverseGamma{9, 2}, RootInverseGamma{0.5, 3}, RootInverseGamma{1e10, 1e11},
	Beta{438, 544}, Beta{1, 1}, Beta{0.5, 0.5}, Beta{0.001, 0.001}, Beta{0.5, 1}, Beta{3, 0.7}, Beta{1.001, 4},
	Beta{1.2, 1.1}, Beta{1.001, 1.002}, Beta{41, 5e7}, Beta{3.5, 1e15}, Beta{1e6, 2}, Beta{1e12, 3e12},
	Normal{0, 1}, Normal{-3, 0.01},
	StudentT{0.3, 0, 1}, StudentT{1, 0, 2}, StudentT{9, 26, 1.3}, StudentT{1e12, 0, 1},
	Lomax{0.5, 2}, Lomax{11, 379}, Lomax{1e12, 1e10},
	Laplace{0, 1}, Laplace{-3, 0.01}, Logistic{0, 1}, Logistic{40, 7},
	LogNormal{0, 1}, LogNormal{3, 0.05}, Weibull{0.7, 2}, Weibull{1, 3}, Weibull{2.5, 10}, Weibull{40, 1},
	Categorical{[]float64{0.25, 0.75}}, Categorical{[]float64{0.125, 0, 0.5, 0.375}}, Categorical{[]float64{0.11, 0.62, 0.27}},
	Uniform{0, 1}, Uniform{-3, 50},
	ZIPoisson{0, 4}, ZIPoisson{1, 4}, ZIPoisson{0.3, 1.5}, ZIPoisson{0.01, 3.5}, ZIPoisson{0.4, 900},
	Poisson{0}, Poisson{0.01}, Poisson{3}, Poisson{17.5}, Poisson{100}, Poisson{1e15},
	Binomial{0, 0.5}, Binomial{5, 0}, Binomial{5, 1}, Binomial{9, 0.5}, Binomial{80, 0.7},
	Binomial{1e9, 0.3}, Binomial{1e15, 1e-14},
	NegativeBinomial{6, 12.0 / 7}, NegativeBinomial{2, 0}, NegativeBinomial{0.01, 50}, NegativeBinomial{40, 300},
	NegativeBinomial{3.5, 1e8}, NegativeBinomial{1e10, 1.4}, NegativeBinomial{1e12, 1e12},
	BetaBinomial{0, 2, 3}, BetaBinomial{1, 0.5, 0.7}, BetaBinomial{19, 2.41, 5.19}, BetaBinomial{16, 0.5, 0.5},
	BetaBinomial{9, 1, 1}, BetaBinomial{30, 4, 0.6}, BetaBinomial{1000, 333.5, 1952.5}, BetaBinomial{5000, 0.01, 0.02},
	BetaBinomial{1e6, 1e12, 2e12}, BetaBinomial{1e9, 53.5, 8e8}, BetaBinomial{1e12, 0.5, 30}, BetaBinomial{1e15, 2, 3},
	BetaBinomial{1e12, 1e12, 1e12},
}

var probabilities = []float64{1e-300, 1e-50, 1e-12, 1e-4, 0.025, 0.3, 0.5, 0.8, 0.999}

func forEachExample(t *testing.T, check func(t *testing.T, d Distribution)) {
	for _, d := range examples {
		t.Run(fmt.Sprintf("%T%v", d, d), func(t *testing.T) { check(t, d) })
	}
}

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*math.Abs(want)
}

// neighbours returns the values on either side of x, as close as ought to be told from it.
func neighbours(d Distribution, x float64) (before, after float64) {
	if d.Support().Discrete {
		return x - 1, x
	}
	if math.IsInf(x, 0) {
		return min(x, 1e150), max(x, -1e150)
	}
	margin := max(1e-14*math.Abs(x), 1e-300)
	return x - margin, x + margin
}

// massBetween is P(from < X ≤ to), from whichever tails are smaller.
func massBetween(d Distribution, from, to float64) float64 {
	belowFrom, aboveFrom := d.Tails(from)
	belowTo, aboveTo := d.Tails(to)
	if belowTo < aboveFrom {
		return belowTo - belowFrom
	}
	return aboveFrom - aboveTo
}

func TestQuantilesInvertTails(t *testing.T) {
	forEachExample(t, func(t *testing.T, d Distribution) {
		for _, p := range probabilities {
			least, greatest := p*(1-1e-11), p*(1+1e-11)

			before, after := neighbours(d, d.Quantile(p))
			short, _ := d.Tails(before)
			enough, _ := d.Tails(after)
			if !(short <= greatest && enough >= least) {
				t.Errorf("Quantile(%v) = %v, where the lower tail goes from %v to %v", p, d.Quantile(p), short, enough)
			}

			before, after = neighbours(d, d.UpperQuantile(p))
			_, short = d.Tails(before)
			_, enough = d.Tails(after)
			if !(short >= least && enough <= greatest) {
				t.Errorf("UpperQuantile(%v) = %v, where the upper tail goes from %v to %v",
					p, d.UpperQuantile(p), short, enough)
			}
		}
	})
}

func TestTailsSumToOne(t *testing.T) {
	forEachExample(t, func(t *testing.T, d Distribution) {
		for _, p := range probabilities {
			for _, x := range []float64{d.Quantile(p), d.UpperQuantile(p)} {
				if lower, upper := d.Tails(x); !(lower >= 0) || !(upper >= 0) || !near(lower+upper, 1, 1e-15) {
					t.Errorf("Tails(%v) = %v, %v", x, lower, upper)
				}
			}
		}
	})
}

func TestNothingLiesOutsideTheSupport(t *testing.T) {
	forEachExample(t, func(t *testing.T, d Distribution) {
		below, above := d.Support().Lower-1, d.Support().Upper+1
		if lower, upper := d.Tails(below); lower != 0 || upper != 1 {
			t.Errorf("Tails(%v) = %v, %v", below, lower, upper)
		}
		if lower, upper := d.Tails(above); lower != 1 || upper != 0 {
			t.Errorf("Tails(%v) = %v, %v", above, lower, upper)
		}
		impossible := []float64{below, above}
		if d.Support().Discrete {
			impossible = append(impossible, 0.5)
		}
		for _, x := range impossible {
			if got := d.LogDensity(x); !math.IsInf(got, -1) {
				t.Errorf("LogDensity(%v) = %v", x, got)
			}
		}
	})
}

func TestDensityAgreesWithTails(t *testing.T) {
	forEachExample(t, func(t *testing.T, d Distribution) {
		for _, p := range []float64{1e-6, 0.1, 0.6, 0.99} {
			from, to := d.Quantile(p), d.Quantile(p+1e-3*min(p, 1-p))
			var mass float64
			switch width := to - from; {
			case d.Support().Discrete && width < 1000:
				for k := from; k <= to; k++ {
					mass += math.Exp(d.LogDensity(k))
				}
				from--
			case d.Support().Discrete:
				mass = width * math.Exp(d.LogDensity(math.Ceil(from+width/2)))
			case width > 1e-300 && width < 0.1*math.Abs(from) && to < 0.9999*d.Support().Upper:
				middle := math.Exp(d.LogDensity(from + width/2))
				mass = width / 6 * (math.Exp(d.LogDensity(from)) + 4*middle + math.Exp(d.LogDensity(to)))
			default:
				continue // the density changes too fast here for Simpson's rule
			}
			if want := massBetween(d, from, to); !near(mass, want, 1e-5) {
				t.Errorf("from %v to %v the density gives %v and the tails %v", from, to, mass, want)
			}
		}
	})
}

func TestModeIsHighest(t *testing.T) {
	forEachExample(t, func(t *testing.T, d Distribution) {
		mode := d.Mode()
		step := 1.0
		if !d.Support().Discrete {
			step = 1e-4 * (d.Quantile(0.75) - d.Quantile(0.25))
		}
		for _, x := range []float64{mode - step, mode + step, d.Quantile(0.1), d.Quantile(0.9)} {
			if !math.IsNaN(mode) && !(d.LogDensity(x) <= d.LogDensity(mode)+1e-13) {
				t.Errorf("the density is higher at %v than at the mode %v", x, mode)
			}
		}
	})
}

func TestDrawsMatchMomentsAndTails(t *testing.T) {
	const n = 20000
	forEachExample(t, func(t *testing.T, d Distribution) {
		rng := rand.New(rand.NewPCG(1, 2))
		draws := make([]float64, n)
		for i := range draws {
			draws[i] = d.Rand(rng)
			if math.IsNaN(draws[i]) || d.Support().excludes(draws[i]) {
				t.Fatalf("drew %v", draws[i])
			}
		}
		expect := func(what string, want float64, of func(x float64) float64) {
			var sum, squares float64
			for _, x := range draws {
				sum += of(x) - want
				squares += (of(x) - want) * (of(x) - want)
			}
			if !(math.Abs(sum) <= 4.5*math.Sqrt(squares)) {
				t.Errorf("%s of the draws is %v, want %v", what, want+sum/n, want)
			}
		}
		if mean, sd := d.Mean(), d.SD(); sd < math.Inf(1) {
			expect("the mean", mean, func(x float64) float64 { return x })
			expect("the variance", sd*sd, func(x float64) float64 { return (x - mean) * (x - mean) })
		}
		slices.Sort(draws)
		for _, p := range []float64{0.01, 0.2, 0.5, 0.8, 0.99} {
			before, after := neighbours(d, draws[int(p*n)])
			least, _ := d.Tails(before)
			greatest, _ := d.Tails(after)
			if margin := 4.5 * math.Sqrt(p*(1-p)/n); !(p >= least-margin) || !(p <= greatest+margin) {
				t.Errorf("the draws' %v quantile has the lower tail %v", p, greatest)
			}
		}
	})
}

// Every field of every family takes each hostile value in turn: nothing may hang or panic.
func TestInvalidParametersReturn(*testing.T) {
	hostile := []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1, 0, 5e-324, 1e-300, 1e300, math.MaxFloat64}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, example := range examples {
		for field := range reflect.TypeOf(example).NumField() {
			for _, value := range hostile {
				changed := reflect.New(reflect.TypeOf(example)).Elem()
				changed.Set(reflect.ValueOf(example))
				if c, isList := example.(Categorical); isList {
					changed.Set(reflect.ValueOf(Categorical{append([]float64{value}, c.Probs[1:]...)}))
				} else {
					changed.Field(field).SetFloat(value)
				}
				d := changed.Interface().(Distribution)
				d.LogDensity(d.Mean() + d.SD())
				d.Tails(value)
				d.Quantile(value)
				d.UpperQuantile(0.3)
				d.Rand(rng)
				HDI(d, 0.9)
			}
		}
	}
}

func TestKnownValues(t *testing.T) {
	upperTail := func(d Distribution, x float64) float64 { _, upper := d.Tails(x); return upper }
	for _, c := range []struct {
		name                 string
		got, want, tolerance float64
	}{
		{"a narrow beta's centre", upperTail(Beta{1e9, 1e9}, 0.5), 0.5, 1e-15},
		{"a large binomial's centre", upperTail(Binomial{1e9, 0.5}, 5e8), 0.5 - 0.5/math.Sqrt(math.Pi*5e8), 1e-13},
		{"a far beta quantile", Beta{41, 5e7}.UpperQuantile(1e-12), 2.066e-6, 1e-3},
		{"a far t quantile", StudentT{1000, 0, 1}.Quantile(1e-17), -8.65, 1e-3},
		{"a Cauchy quantile whose square overflows", StudentT{1, 0, 1}.UpperQuantile(1e-300), 1e300 / math.Pi, 1e-12},
		{"a far normal tail", upperTail(Normal{0, 1}, 9), 1.13e-19, 5e-3},
		{"a far Poisson tail", upperTail(Poisson{100}, 299), 1.82e-58, 5e-3},
		{"a quantile that underflows", Gamma{0.001, 1}.Quantile(0.025), 0, 0},
		{"a tail at a subnormal point", upperTail(Gamma{0.001, 1}, 0x1p-1070), 1 - math.Exp2(-1.07)/math.Gamma(1.001), 1e-13},
		{"a certain Poisson", Poisson{0}.LogDensity(0), 0, 0},
		{"a certain binomial", Binomial{5, 1}.LogDensity(5), 0, 0},
		{"a J-shaped mode", Beta{0.5, 1}.Mode(), 0, 0},
		{"tied Poisson modes", Poisson{3}.Mode(), 2, 0},
		{"tied negative binomial modes", NegativeBinomial{6, 6 / 5.0 * 7}.Mode(), 6, 0},
		{"tied beta-binomial modes", BetaBinomial{9, 3, 3}.Mode(), 4, 0},
		{"a tied median, summed", BetaBinomial{9, 1, 1}.Quantile(0.5), 4, 0},
		{"a tied decile, summed", BetaBinomial{999, 1, 1}.Quantile(0.9), 899, 0},
		{"a tied median, integrated", BetaBinomial{1e10 - 1, 1, 1}.Quantile(0.5), 5e9 - 1, 0},
		{"a quantile above 2⁵³", NegativeBinomial{1, 1e20}.Quantile(0.5), 1e20 * math.Ln2, 1e-12},
		{"the mean of an sd", RootInverseGamma{1.5, 1}.Mean(), 2 / math.SqrtPi, 1e-14},
		{"the sd of an sd", RootInverseGamma{1.5, 1}.SD(), math.Sqrt(2 - 4/math.Pi), 1e-14},
		{"the mean of a narrow sd", RootInverseGamma{1e10, 1e10}.Mean(), 1 + 3/8e10, 1e-14},
		{"the sd of a narrow sd", RootInverseGamma{1e10, 1e10}.SD(), 0.5e-5 * (1 + 15/16e10), 1e-14},
	} {
		if !near(c.got, c.want, c.tolerance) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}

func BenchmarkSummary(b *testing.B) {
	for _, d := range []Distribution{
		Gamma{6, 7}, Gamma{1e9, 7}, Beta{438, 544}, Beta{4, 20}, StudentT{9, 0, 1}, NegativeBinomial{6, 1.7},
		BetaBinomial{4000, 2, 3}, BetaBinomial{1e9, 53.5, 8e8}, BetaBinomial{1e15, 2, 3}, BetaBinomial{1e6, 0.5, 1e5},
	} {
		b.Run(fmt.Sprintf("%T%v", d, d), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				d.Quantile(0.5)
				equalTailed(d, 0.95)
				HDI(d, 0.95)
			}
		})
	}
}

func BenchmarkLogDensity(b *testing.B) {
	for _, d := range []Distribution{Poisson{4.2}, Poisson{1e9}, Binomial{20, 0.3}, Binomial{1e9, 0.3}} {
		b.Run(fmt.Sprintf("%T%v", d, d), func(b *testing.B) {
			x := d.Quantile(0.9)
			for b.Loop() {
				d.LogDensity(x)
			}
		})
	}
}
