package main

import "math"

const (
	mantissaBits = 52
	exponentBias = 1023
	signBit      = 1 << 63

	// log 2 in two parts, the first so short that its product with any exponent is exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// The polynomials are Chebyshev fits, by mpmath's chebyfit at 50 digits, lowest power first.
var (
	// 1 + r + r²·p(r), where p fits (eʳ − 1 − r)/r² on |r| ≤ ½ log 2.
	expSeries = []float64{
		1, 1, 0.5000000000000001, 0.16666666666666669, 0.04166666666662413, 0.008333333333330062,
		0.0013888888917213717, 0.00019841269863053618, 2.4801521295954376e-05,
		2.7557268459997064e-06, 2.7620088445409746e-07, 2.510038549551032e-08,
	}
	// (2 artanh(s)/s − 2)/s² in powers of s², on |s| ≤ 3 − 2√2, which serves √½ ≤ 1 + f ≤ √2.
	artanhNarrow = []float64{
		0.666666666666667, 0.39999999999899444, 0.2857142862600327, 0.22222211130259878,
		0.18182889455674947, 0.15331710618210773, 0.14616585424888623,
	}
	// The same on |s| ≤ ⅓, which serves 0 ≤ f ≤ 1.
	artanhWide = []float64{
		0.6666666666666666, 0.40000000000014585, 0.2857142856710876, 0.22222222717427864,
		0.18181789436132859, 0.15385570064958623, 0.13314144209654935, 0.12001072809590713,
		0.08800738486144674, 0.1616404561194353,
	}
)

// exponential is eˣ = 2ᵏ·eʳ with r = x − k log 2 (Cody and Waite), for x ≤ 710 or NaN.
func exponential(x pack) pack {
	// Adding this rounds to a whole number, and leaves k and two biases in the lowest bits.
	rounder := number(3<<(mantissaBits-1) + 2*exponentBias)
	r := greatest(number(-746), x)
	biased := rounder.copies(len(x)).addProduct(r, number(math.Log2E))
	k := sub(biased, rounder)
	r.subProduct(k, number(ln2High)).subProduct(k, number(ln2Low))
	y := polynomial(r, expSeries)
	// 2ᵏ goes in as two normal factors, so that the last product overflows or underflows as eˣ does.
	half := shiftRight(biased, 1)
	rest := subBits(biased, half)
	y = mul(y, shiftLeft(half, mantissaBits))
	return mul(y, shiftLeft(rest, mantissaBits))
}

// logNearOne is log(1 + f) = 2 artanh s, with s = f/(2 + f), in the range of series. As
// 2s = f − s·f, it is f less a correction, which damps the rounding in s. It overwrites f.
func logNearOne(f pack, series []float64) pack {
	s := div(f, add(f, number(2)))
	square := mul(s, s)
	return f.subProduct(s, polynomial(square, series).mulSubFrom(square, f))
}

// logNormal is log(x·2⁻ˢᶜᵃˡᵉ) for a positive normal x, which is 2ᵏ·m with √½ ≤ m < √2.
// scale may be nil.
func logNormal(x, scale pack) pack {
	lowest := math.Float64bits(math.Sqrt2 / 2)
	carried := addBits(x, bits(math.Float64bits(1)-lowest))
	// An integer in the mantissa of 2⁵² is added to it.
	k := or(shiftRight(carried, mantissaBits), number(1<<mantissaBits))
	k = sub(k, number(1<<mantissaBits+exponentBias))
	if scale != nil {
		k = sub(k, scale)
	}
	m := addBits(and(carried, bits(1<<mantissaBits-1)), bits(lowest))
	y := logNearOne(sub(m, number(1)), artanhNarrow)
	return y.addProduct(k, number(ln2Low)).addProduct(k, number(ln2High))
}

// logPositive is log x for a positive finite x, which may be subnormal.
func logPositive(x pack) pack {
	const scale = 54
	subnormal := less(x, number(0x1p-1022))
	factor := addBits(and(subnormal, bits(scale<<mantissaBits)), number(1))
	return logNormal(mul(x, factor), and(subnormal, number(scale)))
}

// withLogLimits is y where x is positive and finite, and log x elsewhere.
func withLogLimits(y, x pack) pack {
	y = choose(equal(x, number(0)), number(math.Inf(-1)), y)
	y = choose(equal(x, number(math.Inf(1))), x, y)
	return or(y, lessOrNaN(x, number(0))) // all ones is a NaN
}
