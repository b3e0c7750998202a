// Package vector takes columns of numbers, and gives their sums, products and elementwise functions, the last with
// derivatives. No kernel allocates. The first slice sets the length, and a kernel panics if another is shorter.
//
// vector.go has the kernels' signatures. On amd64 with AVX2 and FMA they are assembly, written by the program in gen.
// Each also has a version in Go (linear.go and unary.go), with the suffix Go, for other CPUs and the purego build
// tag. The two round differently, but neither depends on alignment or on anything else besides its arguments.
package vector

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vector

// Unshared makes n zeros that have their cache lines to themselves. It is for what a chain writes at every gradient: the allocator
// would otherwise pack that beside another chain's, and their cores would take the line from each other.
func Unshared(n int) []float64 {
	const perPair = 16 // lines are fetched in pairs, and the allocator aligns a small object to a power of two that divides its size
	return make([]float64, (n+perPair-1)/perPair*perPair)[:n:n]
}

// Sum is Σ x[i].
func Sum(x []float64) float64 { return sum(x) }

// Dot is Σ x[i]·y[i].
func Dot(x, y []float64) float64 { return dot(x, y) }

// AddScaled adds a·x to dst.
func AddScaled(dst []float64, a float64, x []float64) { addScaled(dst, a, x) }

// Mul sets dst to x·y. dst may be x or y.
func Mul(dst, x, y []float64) { mul(dst, x, y) }

// AddProduct adds x·y to dst.
func AddProduct(dst, x, y []float64) { addProduct(dst, x, y) }

// Combine sets dst to base + Σ weights[k]·columns[k]. dst may be one of the columns only if it is the first.
func Combine(dst []float64, base float64, weights []float64, columns [][]float64) {
	combine(dst, base, weights, columns)
}

// Dots sets dst[k] to the dot product of x and columns[k].
func Dots(dst, x []float64, columns [][]float64) { dots(dst, x, columns) }

// Gather sets dst[i] to x[index[i]].
func Gather(dst, x []float64, index []int32) {
	for i, j := range prefix(index, len(dst)) {
		dst[i] = x[j]
	}
}

// AddScattered adds each x[i] to dst[index[i]].
func AddScattered(dst, x []float64, index []int32) {
	for i, j := range prefix(index, len(x)) {
		dst[j] += x[i]
	}
}

// SparseExchange is one row of a symmetric sparse product. It adds a·entries[i] to dst[index[i]], and returns Σ entries[i]·x[index[i]].
func SparseExchange(dst, x []float64, a float64, entries []float64, index []int32) float64 {
	dst, index = prefix(dst, len(x)), prefix(index, len(entries))
	var even, odd float64 // two sums, so that neither addition waits for the other
	i := 1
	for ; i < len(entries); i += 2 {
		j, k, first, second := index[i-1], index[i], entries[i-1], entries[i]
		even += first * x[j]
		odd += second * x[k]
		dst[j] += a * first
		dst[k] += a * second
	}
	if i == len(entries) {
		even += entries[i-1] * x[index[i-1]]
		dst[index[i-1]] += a * entries[i-1]
	}
	return even + odd
}

// Exp sets value, and slope, to eˣ.
func Exp(value, slope, x []float64) { exp(value, slope, x) }

// Log sets value to log x and slope to 1/x.
func Log(value, slope, x []float64) { log(value, slope, x) }

// Log1p sets value to log(1 + x) and slope to 1/(1 + x).
func Log1p(value, slope, x []float64) { log1p(value, slope, x) }

// Softplus sets value to log(1 + eˣ) and slope to 1/(1 + e⁻ˣ).
func Softplus(value, slope, x []float64) { softplus(value, slope, x) }

// InvLogit sets value to 1/(1 + e⁻ˣ) and slope to its derivative.
func InvLogit(value, slope, x []float64) { invLogit(value, slope, x) }

// LogGamma sets value to log Γ(x) and slope to ψ(x), each good to 1e-14 of the greater of itself
// and 1. Both are NaN for x < 0.
func LogGamma(value, slope, x []float64) { logGamma(value, slope, x) }

// Square sets value to x² and slope to 2x.
func Square(value, slope, x []float64) { square(value, slope, x) }

// Reciprocal sets value to 1/x and slope to −1/x².
func Reciprocal(value, slope, x []float64) { reciprocal(value, slope, x) }

// Sqrt sets value to √x and slope to its derivative.
func Sqrt(value, slope, x []float64) { sqrt(value, slope, x) }

// InverseSqrt sets value to 1/√x and slope to its derivative.
func InverseSqrt(value, slope, x []float64) { inverseSqrt(value, slope, x) }

// prefix is x[:n], but panics rather than reach into spare capacity.
func prefix[T any](x []T, n int) []T { return x[:n:len(x)] }
