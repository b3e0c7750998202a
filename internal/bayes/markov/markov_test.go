package markov

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bayesd/internal/bayes/density/densitytest"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

var never = math.Inf(-1)

// enumerate is the log of the sum of the weights of every sequence of states along a path, given the state before, if any.
func enumerate(c Chain, path []int32, before int) float64 {
	if len(path) == 0 {
		return 0
	}
	total := never
	for k, emission := range c.Emission {
		term := emission.At(int(path[0])) + enumerate(c, path[1:], k)
		if before >= 0 {
			term += c.Transition[before][k].At(int(path[0]))
		}
		if term != never {
			total = max(total, term) + math.Log1p(math.Exp(-math.Abs(total-term)))
		}
	}
	return total
}

// randomChains are one chain as constants and as inputs. A share of its weights are −∞, and a share of its transitions vary.
func randomChains(
	random *rand.Rand, shape Chain, states int, spread, zeros, varying float64,
) (fixed, free Chain, inputs []float64) {
	weights := func(length int, spread float64) (constant, input *ir.Expr) {
		mask := make([]float64, length)
		for i := range mask {
			inputs = append(inputs, spread*random.NormFloat64())
			if random.Float64() < zeros {
				mask[i] = never
			}
		}
		offset := len(inputs) - length
		return ir.Column(inputs[offset:]).Add(ir.Column(mask)), ir.Input(offset, length).Add(ir.Column(mask))
	}
	fixed, free = shape, shape
	for range states {
		constant, input := weights(shape.Positions, spread)
		fixed.Emission, free.Emission = append(fixed.Emission, constant), append(free.Emission, input)
		constants, unknowns := make([]*ir.Expr, states), make([]*ir.Expr, states)
		for k := range states {
			length := 1
			if random.Float64() < varying {
				length = shape.Positions
			}
			constants[k], unknowns[k] = weights(length, 1)
		}
		fixed.Transition, free.Transition = append(fixed.Transition, constants), append(free.Transition, unknowns)
	}
	return fixed, free, inputs
}

func TestAgainstEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shape := Chain{Paths: [][]int32{{4, 0, 2, 6}, {}, {1}, {3, 5}}, Positions: 8}
	for trial := range 120 {
		states, spread, zeros := []int{2, 3, 4, 3, 9}[trial%5], []float64{1, 100, 2000}[trial%3], []float64{0, 0.3}[trial%2]
		fixed, free, inputs := randomChains(random, shape, states, spread, zeros, 0.3)
		totals, increments := fixed.LogLikelihood().Values, fixed.Increments().Values
		for i, path := range shape.Paths {
			if want := enumerate(fixed, path, -1); !irtest.Near(totals[i], want, 1e-11) {
				t.Errorf("trial %d: path %d has %v, want %v", trial, i, totals[i], want)
			}
			sum := 0.0
			for step, position := range path {
				sum += increments[position]
				if want := enumerate(fixed, path[:step+1], -1); !irtest.Near(sum, want, 1e-11) {
					t.Errorf("trial %d: the increments to position %d sum to %v, want %v", trial, position, sum, want)
				}
			}
		}
		if !slices.Contains(totals, never) {
			densitytest.CheckGradient(t, free.LogLikelihood(), inputs)
			continue
		}
		evaluator := densitytest.EvaluatorOf(t, free.LogLikelihood(), inputs)
		evaluator.Run()
		if slices.ContainsFunc(evaluator.Gradient, math.IsNaN) {
			t.Errorf("trial %d: an impossible path has NaN in its gradient", trial)
		}
	}
}

// Each whole path must be drawn as often as its weight says, and not only each of its steps.
func TestPathsAreDrawnInProportionToTheirWeights(t *testing.T) {
	const states, draws = 2, 20_000
	random := rand.New(rand.NewPCG(3, 4))
	shape := Chain{Paths: [][]int32{{2, 0, 1}}, Positions: 3}
	for _, extreme := range []float64{0, 2000} { // the second takes the filter into logs
		fixed, free, inputs := randomChains(random, shape, states, 1, 0, 0.5)
		for _, c := range []Chain{fixed, free} {
			c.Emission[0] = c.Emission[0].Add(ir.Column([]float64{0, 0, -extreme}))
			c.Transition[0][1] = c.Transition[0][1].Plus(extreme)
			c.Transition[0][1] = c.Transition[0][1].Add(ir.Column([]float64{0, -extreme, 0}))
		}
		e := densitytest.EvaluatorOf(t, free.WithDrawnPath(ir.Setting(len(inputs), 3)), append(inputs, 0, 0, 0))
		secondState := e.Gradient[ir.Inputs(free.Emission[1])[0].Offset:]
		counts := map[[3]int]float64{}
		for range draws {
			copy(e.Inputs[len(inputs):], []float64{random.Float64(), random.Float64(), random.Float64()})
			e.Run()
			counts[[3]int{int(math.Ceil(secondState[2])), int(math.Ceil(secondState[0])), int(math.Ceil(secondState[1]))}]++
		}
		for code := range 8 {
			a, b, c := code&1, code>>1&1, code>>2
			logWeight := fixed.Emission[a].At(2) + fixed.Transition[a][b].At(0) + fixed.Emission[b].At(0) +
				fixed.Transition[b][c].At(1) + fixed.Emission[c].At(1)
			want := math.Exp(logWeight - enumerate(fixed, shape.Paths[0], -1))
			if got := counts[[3]int{a, b, c}] / draws; !(math.Abs(got-want) <= 4*math.Sqrt(want/draws)) {
				t.Errorf("the path %d, %d, %d is drawn with probability %v, want %v", a, b, c, got, want)
			}
		}
	}
}

func onePath(positions int) Chain {
	path := make([]int32, positions)
	for i := range path {
		path[i] = int32(i)
	}
	return Chain{Paths: [][]int32{path}, Positions: positions}
}

// The first state underflows at once, and then wins by degrees, so no scale is ever small.
func TestLostStateRecovers(t *testing.T) {
	c := onePath(301)
	first, second := make([]float64, 301), slices.Repeat([]float64{-10}, 301)
	first[0], second[0] = -2000, 0
	c.Emission = []*ir.Expr{ir.Column(first), ir.Column(second)}
	c.Transition = [][]*ir.Expr{{ir.Number(0), ir.Number(0)}, {ir.Number(never), ir.Number(0)}}
	// The chain moves on for its last n steps, at a weight of e^(−10n).
	if got, want := c.LogLikelihood().Values[0], -2000-math.Log1p(-math.Exp(-10)); !irtest.Near(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkChain1000(b *testing.B) {
	for _, states := range []int{2, 4, 20, 100} {
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			_, free, inputs := randomChains(rand.New(rand.NewPCG(1, 2)), onePath(1000), states, 1, 0, 0)
			evaluator := densitytest.EvaluatorOf(b, free.LogLikelihood(), inputs)
			for b.Loop() {
				evaluator.Run()
			}
		})
	}
}
