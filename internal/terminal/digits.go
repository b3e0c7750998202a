package terminal

import (
	"math"
	"strconv"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/summary"
)

// absent stands for a figure that does not exist, which is null in JSON.
const absent = "-"

func magnitude(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)))) }

// toPlace rounds x to the digit for 10^place, with an exponent only where zeros would crowd the digits out.
func toPlace(x float64, place int) string {
	switch {
	case !special.IsFinite(x):
		return absent
	case place >= -7 && math.Abs(x) < 1e10:
		text := strconv.FormatFloat(x, 'f', max(0, -place), 64)
		if rounded, _ := strconv.ParseFloat(text, 64); rounded == 0 { // not -0.00
			return strconv.FormatFloat(0, 'f', max(0, -place), 64)
		}
		return text
	case x == 0:
		return "0"
	}
	return strconv.FormatFloat(x, 'e', min(16, max(0, magnitude(x)-place)), 64)
}

// figure gives a number of unknown precision to so many digits. A probability short of 1 never reads as 1.
func figure(x float64, digits int) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e10 {
		return toPlace(x, 0)
	}
	if !special.IsFinite(x) {
		return absent
	}
	place := magnitude(x) - digits + 1
	if x > 0.9 && x < 1 {
		if 1-x < 1e-6 {
			return ">0.999999"
		}
		place = min(place, magnitude(1-x))
	}
	return toPlace(x, place)
}

// chance writes a probability, which may have rounded to 1 although its complement is not 0.
func chance(p, complement float64) string {
	if complement > 0 {
		p = min(p, math.Nextafter(1, 0))
	}
	return figure(p, 3)
}

// rounding returns how to write the values of a quantity: to a hundredth of its spread, or to the first digit of its Monte
// Carlo error if that is coarser. The spread is judged by the interval too, since a heavy tail inflates the sd.
func rounding(s *summary.Summary) func(float64) string {
	spread := (s.Interval.Upper - s.Interval.Lower) / 4
	if !(spread > 0) || s.SD < spread {
		spread = s.SD
	}
	if !(spread > 0) || !special.IsFinite(spread) {
		return func(x float64) string { return figure(x, 6) }
	}
	place := magnitude(spread) - 2
	if s.Convergence != nil && s.MCSEMean > 0 {
		place = min(place+1, max(place, magnitude(s.MCSEMean)))
	}
	return func(x float64) string {
		if s.Interval.Lower >= 0 && x > 0 { // a positive quantity never reads as 0
			return toPlace(x, min(place, magnitude(x)))
		}
		return toPlace(x, place)
	}
}
