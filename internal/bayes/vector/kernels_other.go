//go:build !amd64 || purego

package vector

func sum(x []float64) float64                         { return sumGo(x) }
func dot(x, y []float64) float64                      { return dotGo(x, y) }
func addScaled(dst []float64, a float64, x []float64) { addScaledGo(dst, a, x) }
func mul(dst, x, y []float64)                         { mulGo(dst, x, y) }
func addProduct(dst, x, y []float64)                  { addProductGo(dst, x, y) }
func combine(dst []float64, base float64, weights []float64, columns [][]float64) {
	combineGo(dst, base, weights, columns)
}
func dots(dst, x []float64, columns [][]float64) { dotsGo(dst, x, columns) }
func exp(value, slope, x []float64)              { expGo(value, slope, x) }
func log(value, slope, x []float64)              { logGo(value, slope, x) }
func log1p(value, slope, x []float64)            { log1pGo(value, slope, x) }
func softplus(value, slope, x []float64)         { softplusGo(value, slope, x) }
func invLogit(value, slope, x []float64)         { invLogitGo(value, slope, x) }
func logGamma(value, slope, x []float64)         { logGammaGo(value, slope, x) }
func square(value, slope, x []float64)           { squareGo(value, slope, x) }
func reciprocal(value, slope, x []float64)       { reciprocalGo(value, slope, x) }
func sqrt(value, slope, x []float64)             { sqrtGo(value, slope, x) }
func inverseSqrt(value, slope, x []float64)      { inverseSqrtGo(value, slope, x) }
