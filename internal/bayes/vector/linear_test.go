package vector

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// lengths reaches every combination of wide blocks, single vectors and tails.
func lengths() []int {
	all := []int{127, 511, 512, 1001}
	for n := range 71 {
		all = append(all, n)
	}
	return all
}

// fenced is a column at an arbitrary alignment between canaries, which are checked when the test ends.
func fenced(t *testing.T, rng *rand.Rand, n int, draw func() float64) []float64 {
	const canary = 1.2345e67
	start := 4 + rng.IntN(4)
	all := slices.Repeat([]float64{canary}, start+n+4)
	for i := range n {
		all[start+i] = draw()
	}
	t.Cleanup(func() {
		if slices.ContainsFunc(slices.Concat(all[:start], all[start+n:]), func(v float64) bool { return v != canary }) {
			t.Errorf("wrote outside a column of %d", n)
		}
	})
	return all[start : start+n]
}

type linearKernels struct {
	name            string
	sum             func(x []float64) float64
	dot             func(x, y []float64) float64
	addScaled       func(dst []float64, a float64, x []float64)
	mul, addProduct func(dst, x, y []float64)
	combine         func(dst []float64, base float64, weights []float64, columns [][]float64)
	dots            func(dst, x []float64, columns [][]float64)
}

var linears = []linearKernels{
	{"chosen", Sum, Dot, AddScaled, Mul, AddProduct, Combine, Dots},
	{"twin", sumGo, dotGo, addScaledGo, mulGo, addProductGo, combineGo, dotsGo},
}

func tabulate(n int, f func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func sumOver(n int, term func(i int) float64) (total float64) {
	for i := range n {
		total += term(i)
	}
	return total
}

// Small whole numbers make every order of summation exact, with or without infinities and NaNs.
func TestLinearKernelsAreExactOnWholeNumbers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, k := range linears {
		for _, n := range lengths() {
			for _, oddity := range []float64{0, math.Inf(1), math.NaN()} {
				checkLinear(t, k, n, func(n int) []float64 {
					return fenced(t, rng, n, func() float64 {
						if rng.IntN(3*n) == 0 {
							return oddity
						}
						return float64(rng.IntN(201) - 100)
					})
				})
			}
		}
	}
}

func checkLinear(t *testing.T, k linearKernels, n int, column func(n int) []float64) {
	check := func(name string, got []float64, want func(i int) float64, run func()) {
		wanted := tabulate(len(got), want)
		run()
		if slices.Compare(got, wanted) != 0 {
			t.Fatalf("%s %s of %d rows = %v, want %v", k.name, name, n, got, wanted)
		}
	}
	x, y, one, a := column(n), column(n), column(1), column(1)[0]
	dotWithX := func(y []float64) float64 { return sumOver(n, func(i int) float64 { return x[i] * y[i] }) }
	check("Sum", one, func(int) float64 { return sumOver(n, func(i int) float64 { return x[i] }) }, func() { one[0] = k.sum(x) })
	check("Dot", one, func(int) float64 { return dotWithX(y) }, func() { one[0] = k.dot(x, y) })
	dst := column(n)
	check("AddScaled", dst, func(i int) float64 { return dst[i] + a*x[i] }, func() { k.addScaled(dst, a, x) })
	check("Mul", dst, func(i int) float64 { return x[i] * y[i] }, func() { k.mul(dst, x, y) })
	check("Mul in place", dst, func(i int) float64 { return dst[i] * y[i] }, func() { k.mul(dst, dst, y) })
	check("AddProduct", dst, func(i int) float64 { return dst[i] + x[i]*y[i] }, func() { k.addProduct(dst, x, y) })

	var columns [][]float64
	for count := range 10 {
		columns = append(columns, column(n))
		weights, dots := column(count), column(count)
		check("Dots", dots, func(j int) float64 { return dotWithX(columns[j]) }, func() { k.dots(dots, x, columns) })
		combined := func(i int) float64 {
			return 7 + sumOver(count, func(j int) float64 { return weights[j] * columns[j][i] })
		}
		check("Combine", dst, combined, func() { k.combine(dst, 7, weights, columns) })
		check("Combine in place", columns[0], combined, func() { k.combine(columns[0], 7, weights, columns) })
		columns[0] = column(n)
	}
}

func TestShortArgumentsPanic(t *testing.T) {
	long, short := make([]float64, 5), make([]float64, 4, 8)
	calls := []func(){
		func() { Dot(long, short) },
		func() { AddScaled(long, 1, short) },
		func() { Combine(long, 0, long[:2], [][]float64{long, short}) },
		func() { Combine(long, 0, long[:2], [][]float64{long}) },
		func() { Dots(long[:2], long, [][]float64{long, short}) },
		func() { Dots(long[:2], long, [][]float64{long}) },
		func() { Gather(long, long, make([]int32, 4, 8)) },
		func() { AddScattered(long, long, make([]int32, 4, 8)) },
	}
	for _, f := range []func(a, b, c []float64){
		Mul, AddProduct, Exp, Log, Log1p, Softplus, InvLogit, LogGamma, Square, Reciprocal, Sqrt, InverseSqrt,
	} {
		calls = append(calls, func() { f(long, short, long) }, func() { f(long, long, short) })
	}
	for i, call := range calls {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("call %d did not panic", i)
				}
			}()
			call()
		}()
	}
}

var benchmarkLengths = []int{3, 5, 10, 50, 512}

func BenchmarkLinear(b *testing.B) {
	const count = 8
	for _, n := range benchmarkLengths {
		column := func() []float64 { return tabulate(n, func(i int) float64 { return float64(i) }) }
		dst, x, y, weights := column(), column(), column(), make([]float64, count)
		var columns [][]float64
		for range count {
			columns = append(columns, column())
		}
		for _, k := range linears {
			run := func(name string, call func()) {
				b.Run(fmt.Sprintf("%s/%d/%s", name, n, k.name), func(b *testing.B) {
					for b.Loop() {
						call()
					}
				})
			}
			run("Sum", func() { k.sum(x) })
			run("Dot", func() { k.dot(x, y) })
			run("AddScaled", func() { k.addScaled(dst, 2, x) })
			run("Mul", func() { k.mul(dst, x, y) })
			run("AddProduct", func() { k.addProduct(dst, x, y) })
			run("Combine", func() { k.combine(dst, 1, weights, columns) })
			run("Dots", func() { k.dots(weights, x, columns) })
		}
	}
}
