package mode

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/metric/metrictest"
)

// Under the exact metric, a unit step along any axis is a unit step of the standardised variables.
func TestFindsTheModeAndCurvatureOfANormal(t *testing.T) {
	for _, shape := range [][2]int{{1, 0}, {8, 0}, {0, 30}, {4, 200}} {
		rng := rand.New(rand.NewPCG(1, 1))
		target := metrictest.NewNormal(rng, shape[0], shape[1])
		n := shape[0] + shape[1]
		m := metric.New(target, make([]float64, n), []int{shape[1]})
		result := Find(m, rng, Settings{Tolerance: 1e-6, Rounds: 20, Probe: metric.Precise})
		if !result.Settled || !result.Concave {
			t.Fatalf("%v: %+v", shape, result)
		}
		if distance := floats.Norm(target.Standardise(m.Centre), 2); !(distance <= 1e-5) {
			t.Errorf("%v: %v standard deviations from the mode", shape, distance)
		}
		for k := range n {
			u := make([]float64, n)
			u[k] = 1
			if length := floats.Norm(target.Standardise(m.Position(u)), 2); !(math.Abs(length-1) <= 1e-5) {
				t.Errorf("%v: axis %d is %v standard deviations long", shape, k, length)
			}
		}
	}
}

type function func(x float64) (value, slope float64)

func (f function) Gradient(x, gradient []float64) (density float64) {
	density, gradient[0] = f(x[0])
	return density
}

func TestClimbsDownAnExponentialFlank(t *testing.T) {
	target := function(func(x float64) (float64, float64) { return 5*x - math.Exp(x), 5 - math.Exp(x) })
	m := metric.New(target, []float64{600}, nil)
	result := Find(m, nil, Settings{Tolerance: 1e-6, Rounds: 12})
	if !result.Settled || !(math.Abs(m.Centre[0]-math.Log(5)) <= 1e-6) {
		t.Errorf("%+v at %v", result, m.Centre)
	}
}

// The density creeps up towards 0 for ever.
func TestAHopelessClimbIsGivenUp(t *testing.T) {
	gradientsUnder := func(floor float64) (gradients int) {
		creeping := function(func(x float64) (float64, float64) {
			gradients++
			return -1 / math.Log(x), 1 / (x * math.Log(x) * math.Log(x))
		})
		isHopeless := func(density float64) bool { return density < floor }
		Find(metric.New(creeping, []float64{3}, nil), nil, Settings{Tolerance: 1e-6, Rounds: 20, IsHopeless: isHopeless})
		return gradients
	}
	if hopeless, hopeful := gradientsUnder(100), gradientsUnder(-100); 2*hopeless > hopeful {
		t.Errorf("%d gradients when it is hopeless, and %d when it is not", hopeless, hopeful)
	}
}

func TestAWideProbeSeesThroughACusp(t *testing.T) {
	const scale = 1e-4
	laplace := function(func(x float64) (float64, float64) { return -math.Abs(x-3) / scale, math.Copysign(1/scale, 3-x) })
	m := metric.New(laplace, []float64{0}, nil)
	Find(m, nil, Settings{Tolerance: 0.1, Rounds: 24, Probe: metric.Wide})
	width := math.Exp(m.LogVolume([]int{0})) / scale
	if !(math.Abs(m.Centre[0]-3) <= scale) || !(width >= 0.2) || !(width <= 5) {
		t.Errorf("at %v, with a width of %v scales", m.Centre, width)
	}
}
