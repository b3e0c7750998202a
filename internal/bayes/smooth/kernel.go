// Package smooth takes the distinct points at which a smooth function is needed, and gives it as f = W g, where W is a fixed
// sparse matrix, g ~ Normal(0, sd² L Lᵀ), and L is an ir expression. It also draws f at new points, given its values at the
// fitted ones.
//
// Points are finite and come by dimension, as points[d][i]. There are 1 to 3 dimensions, and one for Periodic and Spline.
//
//   - kernel.go has the correlations of the Gaussian processes.
//   - basis.go has W and L, from the knots of grid.go or the B-splines of spline.go.
//   - extend.go has the draws at new points.
package smooth

import (
	"math"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// Kind is a prior for a smooth function.
type Kind uint8

// The kinds, with their correlations at distance d for a length ℓ > 0 (Rasmussen and Williams 2006, Gaussian Processes for
// Machine Learning, section 4.2).
const (
	SquaredExponential Kind = iota // exp(−d²/2ℓ²)
	Matern12                       // exp(−r), where r = d/ℓ
	Matern32                       // (1 + r) exp(−r), where r = √3 d/ℓ
	Matern52                       // (1 + r + r²/3) exp(−r), where r = √5 d/ℓ
	Periodic                       // exp(−2 sin²(π d/period)/ℓ²)
	Spline                         // a penalised cubic spline, which has no length
)

// jitter is added to the diagonal of a correlation matrix, which rounding would otherwise leave indefinite.
const jitter = 1e-8

// maternRate is √(2ν).
var maternRate = [...]float64{Matern12: 1, Matern32: math.Sqrt(3), Matern52: math.Sqrt(5)}

// correlation is that of a Gaussian process at constant distances.
func (k Kind) correlation(distance, length, period *ir.Expr) *ir.Expr {
	inverseLength := length.Reciprocal()
	switch k {
	case SquaredExponential:
		return distance.Square().Scale(-0.5).Mul(inverseLength.Square()).Exp()
	case Periodic:
		sine := ir.Sin.Of(distance.Scale(math.Pi).Div(period))
		return sine.Square().Mul(inverseLength.Square().Scale(-2)).Exp()
	}
	r := distance.Scale(maternRate[k]).Mul(inverseLength)
	decay := r.Neg().Exp()
	switch k {
	case Matern32:
		return r.Plus(1).Mul(decay)
	case Matern52:
		return r.Add(r.Square().Scale(1.0 / 3)).Plus(1).Mul(decay)
	}
	return decay
}

// correlate is correlation in plain floats, without allocating. It overwrites distances and scratch.
func (k Kind) correlate(dst, distances, scratch []float64, length, period float64) {
	exponents := distances
	switch k {
	case SquaredExponential:
		rate := 0.5 / (length * length)
		for i, d := range distances {
			exponents[i] = -rate * d * d
		}
	case Periodic:
		rate, frequency := 2/(length*length), math.Pi/period
		for i, d := range distances {
			sine := math.Sin(frequency * d)
			exponents[i] = -rate * sine * sine
		}
	default:
		rate := maternRate[k] / length
		for i, d := range distances {
			exponents[i] = -rate * d
		}
	}
	vector.Exp(dst, scratch, exponents)
	switch k {
	case Matern32:
		for i, x := range exponents {
			dst[i] *= 1 - x
		}
	case Matern52:
		for i, x := range exponents {
			dst[i] *= 1 - x + x*x*(1.0/3)
		}
	}
}

// squaredDistance is that between two of the points.
func squaredDistance(points [][]float64, i, j int) float64 {
	sum := 0.0
	for _, x := range points {
		sum += (x[i] - x[j]) * (x[i] - x[j])
	}
	return sum
}
