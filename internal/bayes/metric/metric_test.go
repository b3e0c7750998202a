package metric

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/metric/metrictest"
)

type function func(x, gradient []float64) float64

func (f function) Gradient(x, gradient []float64) float64 { return f(x, gradient) }

// widths are the least and the greatest standard deviation of a normal target, over all directions of u.
func widths(t *testing.T, m *Metric) (least, greatest float64) {
	t.Helper()
	n := m.Dimension()
	curvature := mat.NewDense(n, n, nil)
	u := make([]float64, n)
	centre := make([]float64, n)
	m.Gradient(u, centre)
	for k := range n {
		u[k] = 1
		m.Gradient(u, curvature.RawRowView(k))
		floats.SubTo(curvature.RawRowView(k), centre, curvature.RawRowView(k))
		u[k] = 0
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, curvature.RawMatrix().Data), false) {
		t.Fatal("the curvature is not finite")
	}
	values := eigen.Values(nil)
	return 1 / math.Sqrt(values[n-1]), 1 / math.Sqrt(values[0])
}

func expectStandard(t *testing.T, m *Metric, factor float64) {
	t.Helper()
	if least, greatest := widths(t, m); !(least > 1/factor && greatest < factor) {
		t.Errorf("the standard deviations run from %v to %v, and should be within a factor of %v of 1",
			least, greatest, factor)
	}
}

func TestCurvatureMakesANormalStandard(t *testing.T) {
	for _, shape := range [][2]int{{1, 0}, {6, 0}, {0, 20}, {3, 40}} {
		rng := rand.New(rand.NewPCG(1, 1))
		target := metrictest.NewNormal(rng, shape[0], shape[1])
		m := New(target, target.Mean, []int{shape[1]})
		for range 3 {
			m.FitCurvature(rng, Precise)
		}
		expectStandard(t, m, 1.0001)
	}
}

// The sampling errors of draws and gradients cancel, so that a metric which is already near is put right by a few
// draws.
func TestDrawsMakeANormalStandard(t *testing.T) {
	for _, shape := range [][2]int{{5, 0}, {0, 20}, {2, 30}} {
		rng, n := rand.New(rand.NewPCG(2, 2)), shape[0]+shape[1]
		target := metrictest.NewNormal(rng, shape[0], shape[1])
		m := NewDiagonal(target, target.Mean, []int{shape[1]}, rng)
		for range 4 {
			window := m.NewWindow(200)
			u := make([]float64, n)
			gradient := make([]float64, n)
			for range 200 {
				offset := mat.NewVecDense(n, target.Draw(rng))
				offset.SubVec(offset, mat.NewVecDense(n, m.Centre))
				if err := mat.NewVecDense(n, u).SolveVec(m.factor(), offset); err != nil {
					t.Fatal(err)
				}
				m.Gradient(u, gradient)
				window.Add(u, gradient)
			}
			m.FitDraws(window)
		}
		expectStandard(t, m, 1.02)
	}
}

// factor is F.
func (m *Metric) factor() *mat.Dense {
	n := m.Dimension()
	factor, x := mat.NewDense(n, n, nil), make([]float64, n)
	for k := range n {
		u := make([]float64, n)
		u[k] = 1
		m.apply(x, u)
		factor.SetCol(k, x)
	}
	return factor
}

// crossed is an intercept and two factors with standard normal priors, and precise data on the sum for most of their
// pairs.
func crossed(first, second int) function {
	const precision = 20
	return func(x, gradient []float64) (density float64) {
		floats.ScaleTo(gradient, -1, x)
		density = -floats.Dot(x, x) / 2
		for i := 1; i <= first; i++ {
			for j := first + 1; j <= first+second; j++ {
				if (i*j)%7 == 3 {
					continue
				}
				sum := x[0] + x[i] + x[j]
				density -= precision * sum * sum / 2
				for _, k := range []int{0, i, j} {
					gradient[k] -= precision * sum
				}
			}
		}
		return density
	}
}

// One factor can rise as the other falls, in a direction that is over 20 times as wide as any effect given the others.
func TestCurvatureFindsTheRidgesOfCrossedFactors(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	m := New(crossed(30, 25), make([]float64, 56), []int{30, 25})
	m.FitCurvature(rng, Precise)
	expectStandard(t, m, 1.5)
	expectStandard(t, m.CopyFor(crossed(30, 25)), 1.5)
}

// ridge has a line a + 10 b = 10 through many rows, for a positive slope b whose coordinate is its log.
func ridge(x, gradient []float64) float64 {
	const precision, shape = 400, 4
	b := math.Exp(x[1])
	residual := x[0] + 10*b - 10
	gradient[0], gradient[1] = -precision*residual, -precision*residual*10*b+shape*(1-b)
	return -precision*residual*residual/2 + shape*(x[1]-b)
}

func TestAShearStraightensARidgeThatALogCurves(t *testing.T) {
	m := New(function(ridge), []float64{0, 0}, nil)
	for range 2 {
		m.FitCurvature(nil, Precise)
	}
	m.FitShears([]Transform{{Coordinate: 1, At: func(x float64) (float64, float64) { return math.Exp(x), math.Exp(x) }}})

	gradient := make([]float64, 2)
	peak := m.Gradient([]float64{0, 0}, gradient)
	for angle := 0.0; angle < 2*math.Pi; angle += 0.3 {
		u := []float64{2 * math.Cos(angle), 2 * math.Sin(angle)}
		// A standard normal falls by 2. The log of a gamma of shape 4 falls by up to 2.9 on its steep side.
		if fall := peak - m.Gradient(u, gradient); !(fall > 1 && fall < 3) {
			t.Errorf("at %v the density has fallen by %v", u, fall)
		}
		density := func(u []float64) float64 { return m.Gradient(u, make([]float64, 2)) }
		want := fd.Gradient(nil, density, u, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(gradient, want, 1e-6) {
			t.Errorf("at %v the gradient is %v, want %v", u, gradient, want)
		}
	}
}

func TestADiagonalMetricSeesThroughCusps(t *testing.T) {
	scales := []float64{1e-5, 1, 3e4, 0.02}
	laplace := function(func(x, gradient []float64) (density float64) {
		for j, scale := range scales {
			density -= math.Abs(x[j]) / scale
			gradient[j] = -math.Copysign(1/scale, x[j])
		}
		return density
	})
	m := NewDiagonal(laplace, make([]float64, 4), []int{2}, rand.New(rand.NewPCG(4, 4)))
	for j, scale := range scales {
		if ratio := m.SD(j) / scale; !(ratio > 1.0/3 && ratio < 3) {
			t.Errorf("coordinate %d has a width of %v scales", j, ratio)
		}
	}
}

func TestLogVolumeIsThatOfAMarginal(t *testing.T) {
	covariance := mat.NewSymDense(3, []float64{4, 1, 0.5, 1, 9, -2, 0.5, -2, 1})
	var precision mat.Dense
	if err := precision.Inverse(covariance); err != nil {
		t.Fatal(err)
	}
	m := New(function(func(x, gradient []float64) float64 {
		mat.NewVecDense(3, gradient).MulVec(&precision, mat.NewVecDense(3, x))
		floats.Scale(-1, gradient)
		return floats.Dot(x, gradient) / 2
	}), make([]float64, 3), nil)
	m.FitCurvature(nil, Precise)
	if got, want := m.LogVolume([]int{0, 2}), math.Log(4*1-0.5*0.5)/2; !(math.Abs(got-want) < 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}
