package vector

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

type unaryKernel func(value, slope, x []float64)

// The twins are package math and package special, but for a line or two of arithmetic.
var unaries = []struct {
	name         string
	chosen, twin unaryKernel
	ulps         float64 // allowed between any two of kernel, twin and truth
	floor        float64 // smaller results are held to the ulp of this
}{
	{"Exp", Exp, expGo, 2, 0},
	{"Log", Log, logGo, 2, 0},
	{"Log1p", Log1p, log1pGo, 2, 0},
	{"Softplus", Softplus, softplusGo, 4, 0},
	{"InvLogit", InvLogit, invLogitGo, 6, 0},
	{"LogGamma", LogGamma, logGammaGo, 64, 1},
	{"Square", Square, squareGo, 0, 0},
	{"Reciprocal", Reciprocal, reciprocalGo, 0, 0},
	{"Sqrt", Sqrt, sqrtGo, 0, 0},
	{"InverseSqrt", InverseSqrt, inverseSqrtGo, 0, 0},
}

func (k unaryKernel) at(x float64) (value, slope float64) {
	var out [2]float64
	k(out[:1], out[1:], []float64{x})
	return out[0], out[1]
}

// ulpsApart is infinite where only one is NaN or infinite, and for zeros of opposite sign.
func ulpsApart(got, want, floor float64) float64 {
	if math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	size := max(math.Abs(want), floor)
	if apart := math.Abs(got-want) / (math.Nextafter(size, math.Inf(1)) - size); apart > 0 {
		return apart
	}
	return math.Inf(1)
}

var edges = []float64{
	0, 5e-324, 1e-310, 0x1p-1022, 1e-160, 1e-17, 0x1p-53, 0.5, math.Sqrt2 / 2, 1 - 0x1p-53, 1, 1 + 0x1p-52,
	math.Sqrt2, 2, 4 - 0x1p-51, 4, 37, 708.3, 709.5, 709.78, 709.79, 710, 720, 744, 745.1, 745.2, 746, 1e4,
	0x1p53, 1e160, 1e300, math.MaxFloat64, math.Inf(1), math.NaN(),
}

func argument(rng *rand.Rand) float64 {
	sign := float64(1 - 2*rng.IntN(2))
	switch rng.IntN(5) {
	case 0:
		return math.Copysign(edges[rng.IntN(len(edges))], sign)
	case 1:
		return math.Float64frombits(rng.Uint64())
	case 2:
		return sign * 750 * rng.Float64()
	}
	return sign * math.Exp(2*rng.NormFloat64())
}

func TestUnaryKernelsAgreeWithTheirTwins(t *testing.T) {
	for _, u := range unaries {
		t.Run(u.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(3, 4))
			for _, n := range append(lengths(), 50_000) {
				column := func() []float64 { return fenced(t, rng, n, func() float64 { return argument(rng) }) }
				values, slopes, xs := column(), column(), column()
				u.chosen(values, slopes, xs)
				for i, x := range xs {
					value, slope := u.twin.at(x)
					if max(ulpsApart(values[i], value, u.floor), ulpsApart(slopes[i], slope, u.floor)) > u.ulps {
						t.Fatalf("at %v: %v, %v, but the twin gives %v, %v", x, values[i], slopes[i], value, slope)
					}
					value, slope = u.chosen.at(x)
					if max(ulpsApart(values[i], value, 0), ulpsApart(slopes[i], slope, 0)) > 0 {
						t.Fatalf("at %v: %v, %v in row %d of %d, but %v, %v alone",
							x, values[i], slopes[i], i, n, value, slope)
					}
				}
			}
		})
	}
}

func TestUnaryKernelsAgreeWithMpmath(t *testing.T) {
	reference, err := os.ReadFile("testdata/reference.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range unaries {
		if u.ulps == 0 { // plain IEEE arithmetic, which the twin shows bit for bit
			continue
		}
		for kind, k := range map[string]unaryKernel{"chosen": u.chosen, "twin": u.twin} {
			var worstValue, worstSlope float64
			for line := range strings.Lines(string(reference)) {
				figures, ok := strings.CutPrefix(line, u.name+" ")
				if !ok {
					continue
				}
				var x, wantValue, wantSlope float64
				if _, err := fmt.Sscan(figures, &x, &wantValue, &wantSlope); err != nil {
					t.Fatal(err)
				}
				value, slope := k.at(x)
				worstValue = max(worstValue, ulpsApart(value, wantValue, u.floor))
				worstSlope = max(worstSlope, ulpsApart(slope, wantSlope, u.floor))
			}
			report := t.Logf
			if max(worstValue, worstSlope) > u.ulps {
				report = t.Errorf
			}
			report("%s, %s: values within %.3g ulp, slopes within %.3g", u.name, kind, worstValue, worstSlope)
		}
	}
}

func BenchmarkUnary(b *testing.B) {
	run := func(name string, k unaryKernel, x []float64) {
		value, slope := make([]float64, len(x)), make([]float64, len(x))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				k(value, slope, x)
			}
		})
	}
	for _, u := range unaries {
		for _, n := range benchmarkLengths {
			x := tabulate(n, func(i int) float64 { return 4 + 3.9*math.Sin(float64(i)) })
			run(fmt.Sprintf("%s/%d/chosen", u.name, n), u.chosen, x)
			run(fmt.Sprintf("%s/%d/twin", u.name, n), u.twin, x)
		}
	}
	underflowing := tabulate(512, func(i int) float64 { return -709 - float64(i)/10 })
	run("Exp/subnormal", Exp, underflowing)
	run("Softplus/subnormal", Softplus, underflowing)
}
