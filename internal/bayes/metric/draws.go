package metric

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// Window collects draws of u, and their gradients, to fit a metric to.
type Window struct {
	draws, gradients [][]float64 // by coordinate
	count, offered   int
	every            int
}

// windowNumbers bounds a window's draws to 16 MiB, and its gradients to the same. A large model's window is thinned
// to fit.
const windowNumbers = 1 << 21

// NewWindow has room for that many draws of m.
func (m *Metric) NewWindow(draws int) *Window {
	// However large the model, a variance needs some draws: from 30, an sd is good to about 13%.
	const leastKept = 30
	n := m.Dimension()
	kept := min(draws, max(windowNumbers/n, leastKept))
	return &Window{draws: matrix(n, kept), gradients: matrix(n, kept), every: (draws + kept - 1) / kept}
}

// Add records a draw.
func (w *Window) Add(u, gradient []float64) {
	w.offered++
	if (w.offered-1)%w.every == 0 {
		for j := range u {
			w.draws[j][w.count], w.gradients[j][w.count] = u[j], gradient[j]
		}
		w.count++
	}
}

// priorDraws is the weight, in draws, of the belief that the metric already has the right correlations. The value is
// a judgement: it keeps the covariance of a short window invertible, and a greater one would slow the learning.
const priorDraws = 3

// FitDraws rescales so that the window's draws and gradients have the same covariance, as a standard
// normal's do. That minimises the Fisher divergence from one (Seyboldt, Carlson and Carpenter 2026),
// and for a normal target it is exact from very few draws, because their sampling errors cancel. It uses up the window.
func (m *Metric) FitDraws(w *Window) {
	for _, series := range [][][]float64{w.draws, w.gradients} {
		for j, values := range series {
			series[j] = values[:w.count]
			mean := vector.Sum(series[j]) / float64(w.count)
			for i := range series[j] {
				values[i] -= mean
			}
		}
	}
	c := w.fitRest(m.Dense())
	if m.Dense() > 0 {
		c.factor = w.fitDense(m.Dense(), c.slopes)
	}
	m.compose(c)
}

// matchingScale is the scale at which a coordinate's draws and gradients vary equally. It is 1 if either does not
// vary.
func matchingScale(draws, gradients []float64) float64 {
	scale := math.Sqrt(math.Sqrt(vector.Dot(draws, draws) / vector.Dot(gradients, gradients)))
	if scale == 0 || !special.IsFinite(scale) {
		return 1
	}
	return scale
}

// fitRest regresses each coordinate that is not dense, and its gradient, on the dense ones. Under a
// normal target, gradient = −(u − slopes·u_dense)/scale², so u + scale²·gradient gives the slopes
// with no noise. What noise there is sets how far each axis's slopes are shrunk (James–Stein): summed
// over thousands of groups, it would otherwise swamp the dense coordinates.
func (w *Window) fitRest(dense int) correction {
	rest := len(w.draws) - dense
	c := correction{scales: make([]float64, rest), slopes: matrix(dense, rest)}
	if rest == 0 {
		return c
	}
	var regress [][]float64 // the rows of (XᵀX)⁻¹Xᵀ
	if dense > 0 && w.count > 2*dense {
		regress = w.regression(dense)
	}
	coefficients := make([]float64, len(regress))
	combined := make([]float64, w.count)
	residual := func(dst, y []float64) []float64 {
		vector.Dots(coefficients, y, regress)
		vector.Combine(dst, 0, coefficients, w.draws)
		vector.AddScaled(dst, -1, y)
		return dst
	}
	first := make([]float64, w.count)
	second := make([]float64, w.count)
	noise := 0.0
	for j := range rest {
		draws, gradients := w.draws[dense+j], w.gradients[dense+j]
		scale := matchingScale(residual(first, draws), residual(second, gradients))
		c.scales[j] = scale
		copy(combined, draws)
		vector.AddScaled(combined, scale*scale, gradients)
		residual(first, combined)
		noise += vector.Dot(first, first) / float64(w.count-len(regress)) / (scale * scale)
		for k, coefficient := range coefficients {
			c.slopes[k][j] = coefficient
		}
	}
	for k, row := range regress {
		const autocorrelation = 2 // about the most that the variance of a regression on these draws is inflated
		signal := 0.0
		for j, slope := range c.slopes[k] {
			signal += slope * slope / (c.scales[j] * c.scales[j])
		}
		kept := max(0, 1-autocorrelation*noise*vector.Dot(row, row)/(signal+math.SmallestNonzeroFloat64))
		vector.Combine(c.slopes[k], 0, []float64{kept}, c.slopes[k:])
	}
	return c
}

func (w *Window) regression(dense int) [][]float64 {
	var gram mat.Cholesky
	var inverse mat.SymDense
	if !gram.Factorize(crossProducts(w.draws[:dense], 0)) || gram.InverseTo(&inverse) != nil {
		return nil
	}
	rows := matrix(dense, w.count)
	for k, row := range rows {
		vector.Combine(row, 0, mat.Row(nil, k, &inverse), w.draws)
	}
	return rows
}

// crossProducts is XᵀX, with its diagonal larger by the given share.
func crossProducts(columns [][]float64, share float64) *mat.SymDense {
	products := mat.NewSymDense(len(columns), nil)
	for k, x := range columns {
		for l, y := range columns[:k] {
			products.SetSym(k, l, vector.Dot(x, y))
		}
		products.SetSym(k, k, vector.Dot(x, x)*(1+share))
	}
	return products
}

// fitDense returns a square root of the geometric mean of A, the draws' covariance, and the inverse
// of the gradients', UᵀU. That is U⁻¹ (U A Uᵀ)^¼.
func (w *Window) fitDense(dense int, slopes [][]float64) *mat.Dense {
	// Moving a dense coordinate now moves the rest, so its gradient gains theirs.
	for k, slope := range slopes {
		for j, s := range slope {
			vector.AddScaled(w.gradients[k], s, w.gradients[dense+j])
		}
	}
	share := (priorDraws + float64(max(0, 2*dense-w.count))) / float64(w.count)
	var gradients mat.Cholesky
	var inverse mat.TriDense
	factor := mat.NewDense(dense, dense, nil)
	if !gradients.Factorize(crossProducts(w.gradients[:dense], share)) || inverse.InverseTri(gradients.RawU()) != nil {
		for k := range dense {
			factor.Set(k, k, matchingScale(w.draws[k], w.gradients[k]))
		}
		return factor
	}
	var product mat.Dense
	product.Product(gradients.RawU(), crossProducts(w.draws[:dense], share), gradients.RawU().T())
	root, _ := eigenPower(mat.NewSymDense(dense, product.RawMatrix().Data), 0.25, 0)
	factor.Mul(&inverse, root)
	return factor
}
