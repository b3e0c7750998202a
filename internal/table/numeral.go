package table

import (
	"math"
	"strconv"
	"strings"
)

// numeral is a number and the way it was written.
type numeral struct {
	value    float64 // infinite if too large
	decimals int     // digits after the mark
	mark     byte    // '.', ',' or 0
	// ambiguous is whether the mark could also separate thousands, as in 1,234.
	ambiguous bool
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

// parseNumeral reads a decimal number with either mark. Unlike strconv.ParseFloat it
// refuses Inf, NaN and hexadecimal.
func parseNumeral(text string) (n numeral, ok bool) {
	body, sign := cutSign(text)
	var mantissa uint64
	end, markAt := 0, 0
	for ; end < len(body); end++ {
		if b := body[end]; isDigit(b) {
			mantissa = 10*mantissa + uint64(b-'0')
		} else if (b == '.' || b == ',') && n.mark == 0 {
			n.mark, markAt = b, end
		} else {
			break
		}
	}
	digits := end
	if n.mark != 0 {
		digits, n.decimals = end-1, end-1-markAt
		n.ambiguous = n.decimals == 3 && end == len(body) && 1 <= markAt && markAt <= 3 && body[0] != '0'
	}
	switch {
	case digits == 0, end < len(body) && !isExponent(body[end:]):
		return numeral{}, false
	case end == len(body) && digits <= exactDigits:
		// Both operands are exact, so the quotient is correctly rounded.
		n.value = sign * float64(mantissa) / math.Pow10(n.decimals)
		return n, true
	case n.mark == ',':
		body = strings.Replace(body, ",", ".", 1)
	}
	magnitude, _ := strconv.ParseFloat(body, 64) // well formed, so at worst infinite
	n.value = sign * magnitude
	return n, true
}

func cutSign(text string) (body string, sign float64) {
	const typesetMinus = "−"
	switch {
	case strings.HasPrefix(text, "-"):
		return text[1:], -1
	case strings.HasPrefix(text, "+"):
		return text[1:], 1
	case strings.HasPrefix(text, typesetMinus):
		return text[len(typesetMinus):], -1
	}
	return text, 1
}

func isExponent(text string) bool {
	if text[0] != 'e' && text[0] != 'E' {
		return false
	}
	power := text[1:]
	if power != "" && (power[0] == '+' || power[0] == '-') {
		power = power[1:]
	}
	return power != "" && strings.TrimLeft(power, "0123456789") == ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

// NumberLabel is the label of a number: 3 for 3.0.
func NumberLabel(x float64) string {
	switch size := math.Abs(x); {
	case size == 0:
		return "0"
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
