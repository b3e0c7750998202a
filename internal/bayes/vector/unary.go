package vector

import (
	"math"

	"bayesd/internal/bayes/special"
)

// ExpAt is Exp of one number.
func ExpAt(x float64) (value, slope float64) {
	if x > 709 { // math.Exp overflows early on amd64
		y := math.Exp(x-1) * math.E
		return y, y
	}
	y := math.Exp(x)
	return y, y
}

// LogAt is Log of one number.
func LogAt(x float64) (value, slope float64) { return special.Log(x), 1 / x }

// Log1pAt is Log1p of one number.
func Log1pAt(x float64) (value, slope float64) { return math.Log1p(x), 1 / (1 + x) }

// SoftplusAt is Softplus of one number: max(x, 0) + log(1 + e^−|x|), which cannot overflow.
func SoftplusAt(x float64) (value, slope float64) {
	small := math.Exp(-math.Abs(x))
	if x < 0 {
		return math.Log1p(small), small / (1 + small)
	}
	return x + math.Log1p(small), 1 / (1 + small)
}

// InvLogitAt is InvLogit of one number.
func InvLogitAt(x float64) (value, slope float64) {
	small := math.Exp(-math.Abs(x))
	large := 1 / (1 + small)
	if x < 0 {
		return small * large, small * large * large
	}
	return large, small * large * large
}

// SquareAt is Square of one number.
func SquareAt(x float64) (value, slope float64) { return x * x, 2 * x }

// ReciprocalAt is Reciprocal of one number.
func ReciprocalAt(x float64) (value, slope float64) {
	y := 1 / x
	return y, -y * y
}

// SqrtAt is Sqrt of one number.
func SqrtAt(x float64) (value, slope float64) {
	root := math.Sqrt(x)
	return root, 0.5 / root
}

// InverseSqrtAt is InverseSqrt of one number.
func InverseSqrtAt(x float64) (value, slope float64) {
	y := 1 / math.Sqrt(x)
	return y, -0.5 * y * y * y
}

func expGo(value, slope, x []float64)         { apply(ExpAt, value, slope, x) }
func logGo(value, slope, x []float64)         { apply(LogAt, value, slope, x) }
func log1pGo(value, slope, x []float64)       { apply(Log1pAt, value, slope, x) }
func softplusGo(value, slope, x []float64)    { apply(SoftplusAt, value, slope, x) }
func invLogitGo(value, slope, x []float64)    { apply(InvLogitAt, value, slope, x) }
func logGammaGo(value, slope, x []float64)    { apply(special.LogGammaAndDigamma, value, slope, x) }
func squareGo(value, slope, x []float64)      { apply(SquareAt, value, slope, x) }
func reciprocalGo(value, slope, x []float64)  { apply(ReciprocalAt, value, slope, x) }
func sqrtGo(value, slope, x []float64)        { apply(SqrtAt, value, slope, x) }
func inverseSqrtGo(value, slope, x []float64) { apply(InverseSqrtAt, value, slope, x) }

func apply(at func(float64) (float64, float64), value, slope, x []float64) {
	slope = prefix(slope, len(value))
	for i, v := range prefix(x, len(value)) {
		value[i], slope[i] = at(v)
	}
}
