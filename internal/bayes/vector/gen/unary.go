package main

import "math"

func unaryKernels() {
	// The numbers of vectors to interleave are the most that the registers hold, or that pay.
	unary("exp", []int{4, 2}, func(x pack) (value, slope pack) {
		value = exponential(least(number(710), x))
		return value, value
	})
	unary("log", []int{2}, func(x pack) (value, slope pack) {
		return withLogLimits(logPositive(x), x), div(number(1), x)
	})
	unary("log1p", []int{2}, log1p)
	unary("softplus", []int{3, 2}, softplus)
	unary("invLogit", []int{3, 2}, invLogit)
	unary("logGamma", []int{2}, logGamma)
	unary("square", []int{4}, func(x pack) (value, slope pack) { return mul(x, x), add(x, x) })
	unary("reciprocal", nil, func(x pack) (value, slope pack) {
		value = div(number(1), x)
		return value, mul(xor(value, bits(signBit)), value)
	})
	unary("sqrt", nil, func(x pack) (value, slope pack) {
		value = sqrt(x)
		return value, div(number(0.5), value)
	})
	unary("inverseSqrt", nil, func(x pack) (value, slope pack) {
		value = div(number(1), sqrt(x))
		return value, mul(mul(mul(value, number(-0.5)), value), value)
	})
}

func unary(name string, widths []int, f func(x pack) (value, slope pack)) {
	kernel(name, "(value, slope, x []float64)", func() {
		values, length := leading("value")
		slopes, x := following("slope", length), following("x", length)
		sweep(length, widths, func(b block) {
			value, slope := f(b.of(x))
			b.store(values, value)
			b.store(slopes, slope)
		})
	})
}

// log1p is log u + (x − (u − 1))/u, with u = 1 + x as rounded: the second term restores what
// the rounding lost. u is never subnormal.
func log1p(x pack) (value, slope pack) {
	u := add(x, number(1))
	value = logNormal(u, nil)
	slope = div(number(1), u)
	value.addProduct(sub(x, sub(u, number(1))), slope)
	return or(withLogLimits(value, u), and(x, bits(signBit))), slope // keeps the sign of −0
}

// softplus is max(x, 0) + log(1 + e^−|x|). The slope has a division of its own, which is
// cheaper and more exact than the four products that sharing one would take.
func softplus(x pack) (value, slope pack) {
	small := exponential(or(x, bits(signBit)))
	slope = div(choose(x, small, number(1)), add(small, number(1)))
	return add(logNearOne(small, artanhWide), greatest(x, number(0))), slope
}

// invLogit works from the odds e^−|x| of the less likely outcome, which cannot overflow.
func invLogit(x pack) (value, slope pack) {
	small := exponential(or(x, bits(signBit)))
	large := div(number(1), add(small, number(1)))
	unlikely := mul(small, large)
	return choose(x, unlikely, large), mul(unlikely, large)
}

// What Stirling's series adds to its leading terms (DLMF 5.11.1–2), in powers of 1/y². These are
// Chebyshev fits on y ≥ 4, where the series itself would need a longer shift.
var (
	// y·(log Γ(y) − (y − ½) log y + y − ½ log 2π)
	logGammaSeries = []float64{
		0.08333333333333302, -0.00277777777714881, 0.0007936505792475166, -0.0005952098662897389,
		0.0008398890452701349, -0.0018485657084907699, 0.004897400222972809, -0.009270537961723677,
	}
	// y²·(log y − 1/2y − ψ(y))
	digammaSeries = []float64{
		0.0833333333333288, -0.008333333324038556, 0.003968250794862893, -0.004166247559344269,
		0.007547968675167764, -0.02005399419388151, 0.060156789876368126, -0.12187734127140076,
	}
)

// logGamma is log Γ(x) and ψ(x) for x ≥ 0. Below 4 it uses Γ(x) = Γ(x + 4)/p, where
// p = x(x + 1)(x + 2)(x + 3) = u(u + 2) with u = x(x + 3), and p′ = (4x + 6)(u + 1).
func logGamma(x pack) (value, slope pack) {
	x = or(and(x, bits(signBit-1)), less(x, number(0))) // −0 becomes 0, and negatives NaN
	shifted := less(x, number(4))
	u := mul(x, add(x, number(3)))
	p := choose(shifted, mul(u, add(u, number(2))), number(1))
	rise := mul(number(6).copies(len(x)).addProduct(x, number(4)), add(u, number(1)))
	slope = div(and(shifted, rise), p)
	value = logPositive(p)
	value = choose(equal(x, number(0)), number(math.Inf(-1)), value)
	value = sub(number((math.Log(2*math.Pi)-1)/2), value)

	y := add(x, and(less(x, number(4)), number(4)))
	logY := logNormal(y, nil)
	logY = choose(less(y, number(math.Inf(1))), logY, y)
	inverse := div(number(1), y)
	square := mul(inverse, inverse)
	value.addProduct(inverse, polynomial(square, logGammaSeries))
	value.addProduct(sub(y, number(0.5)), sub(logY, number(1)))
	slope.addProduct(square, polynomial(square, digammaSeries)).addProduct(inverse, number(0.5))
	return value, sub(logY, slope)
}
