// Package vector holds the kernels that work on whole columns. None allocates. The first
// slice sets the length, and the others must be at least as long.
package vector

import "math"

// Sum is Σ x[i].
func Sum(x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	return sum
}

// Dot is Σ x[i]·y[i].
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	sum := 0.0
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// AddScaled adds a·x to dst.
func AddScaled(dst []float64, a float64, x []float64) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i] += a * x[i]
	}
}

// Mul sets dst to x·y.
func Mul(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// AddProduct adds x·y to dst.
func AddProduct(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] += x[i] * y[i]
	}
}

// Combine sets dst to base + Σ weights[k]·columns[k]. dst may be one of the columns only if it is the first.
func Combine(dst []float64, base float64, weights []float64, columns [][]float64) {
	if len(weights) == 0 {
		for i := range dst {
			dst[i] = base
		}
		return
	}
	first := columns[0][:len(dst)]
	for i := range dst {
		dst[i] = base + weights[0]*first[i]
	}
	for k := 1; k < len(weights); k++ {
		AddScaled(dst, weights[k], columns[k])
	}
}

// Dots sets dst[k] to the dot product of x and columns[k].
func Dots(dst, x []float64, columns [][]float64) {
	for k := range dst {
		dst[k] = Dot(x, columns[k])
	}
}

// Gather sets dst[i] to x[index[i]].
func Gather(dst, x []float64, index []int32) {
	index = index[:len(dst)]
	for i := range dst {
		dst[i] = x[index[i]]
	}
}

// AddScattered adds each x[i] to dst[index[i]].
func AddScattered(dst, x []float64, index []int32) {
	for i, j := range index[:len(x)] {
		dst[j] += x[i]
	}
}

// Exp sets value, and slope, to eˣ.
func Exp(value, slope, x []float64) {
	for i := range value {
		value[i] = math.Exp(x[i])
		slope[i] = value[i]
	}
}

// Log sets value to log x and slope to 1/x.
func Log(value, slope, x []float64) {
	for i := range value {
		value[i], slope[i] = math.Log(x[i]), 1/x[i]
	}
}

// Softplus sets value to log(1 + eˣ) and slope to 1/(1 + e⁻ˣ).
func Softplus(value, slope, x []float64) {
	for i := range value {
		value[i], slope[i] = SoftplusAt(x[i])
	}
}

// SoftplusAt is Softplus of one number: max(x, 0) + log(1 + e^−|x|), which cannot overflow.
func SoftplusAt(x float64) (value, slope float64) {
	small := math.Exp(-math.Abs(x))
	if x < 0 {
		return math.Log1p(small), small / (1 + small)
	}
	return x + math.Log1p(small), 1 / (1 + small)
}
