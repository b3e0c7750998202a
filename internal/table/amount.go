package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// amount is a number as reports write it: $1,074.26, 5.094,57 €, (380) or 12.5%.
type amount struct {
	numeral
	unit      string // a currency, a percent sign, or nothing
	thousands rune   // what certainly separates its thousands, or 0
}

const percent = "%"

// decimalMark is the mark that the amount shows its writer to use for decimals, or 0 if it does not.
func (a amount) decimalMark() byte {
	switch {
	case a.mark != 0 && !a.ambiguous:
		return a.mark
	case a.thousands == '.' || a.thousands == ',':
		return otherMark(byte(a.thousands))
	}
	return 0
}

func otherMark(mark byte) byte {
	if mark == '.' {
		return ','
	}
	return '.'
}

// parseAmount takes an ambiguous mark for a decimal one.
func parseAmount(text string) (a amount, ok bool) {
	if a.numeral, ok = parseNumeral(text); ok {
		return a, true
	}
	if hasLongWord(text) {
		return amount{}, false
	}
	body, unit, sign := undress(text)
	if sign == 0 {
		return amount{}, false
	}
	if body == "-" && unit != "" && unit != percent { // 0, in a spreadsheet's format for accounts
		return amount{unit: unit}, true
	}
	if body == "" || !isDigit(body[0]) && body[0] != '.' && body[0] != ',' {
		return amount{}, false
	}
	if a.numeral, ok = parseNumeral(body); !ok {
		body, a.thousands = ungroup(body)
		a.numeral, ok = parseNumeral(body)
		a.ambiguous = false
	}
	if !ok || unit == percent && strings.ContainsAny(body, "eE") {
		return amount{}, false
	}
	if unit == percent {
		a.value, _ = strconv.ParseFloat(strings.Replace(body, ",", ".", 1)+"e-2", 64) // dividing would round twice
	}
	a.value, a.unit = sign*a.value, unit
	return a, true
}

// hasLongWord is whether text starts with more letters than any currency has. That is quick to see, and holds for most labels.
func hasLongWord(text string) bool {
	const longestCurrency = len("USD")
	letters := 0
	for letters < len(text) && isLetter(text[letters]) {
		letters++
	}
	return letters > longestCurrency
}

// undress takes a unit and a sign from around a number, in any order. The sign is 0 if there is more than one of either.
func undress(text string) (body, unit string, sign float64) {
	sign = 1
	isSigned := false
	for body = text; body != "-"; {
		body = zeroCents(body)
		rest, found := cutUnit(body)
		if found != "" {
			if unit != "" {
				return "", "", 0
			}
			body, unit = trim(rest), found
			continue
		}
		rest, outer := cutOuterSign(body)
		if len(rest) == len(body) {
			break
		}
		if isSigned {
			return "", "", 0
		}
		body, sign, isSigned = trim(rest), outer, true
	}
	return body, unit, sign
}

// zeroCents replaces the dash that stands for no cents, as in 12,- and 12.--. It keeps the mark, which settles 1.200,-.
func zeroCents(text string) string {
	whole := strings.TrimRight(text, "-–—")
	if len(whole) < len(text) && len(whole) > 1 && strings.ContainsAny(whole[len(whole)-1:], ".,") {
		return whole + "00"
	}
	return text
}

// cutOuterSign also knows the brackets of accountants, and the minus that ledgers put after the cents.
func cutOuterSign(text string) (body string, sign float64) {
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		return text[1 : len(text)-1], -1
	}
	if body, isCut := strings.CutSuffix(text, "-"); isCut && strings.ContainsAny(body, ".,") {
		return body, -1
	}
	return cutSign(text)
}

// currencyWords are common ones only. Many codes of ISO 4217 are also words, as in TOP 10.
var currencyWords = strings.Fields(`USD EUR GBP JPY CHF CAD AUD NZD CNY INR SEK NOK DKK PLN CZK HUF BRL MXN ZAR SGD HKD
	US$ CA$ AU$ NZ$ HK$ MX$ NT$ R$ A$ C$ S$ Fr. kr zł Kč Ft 円 元`)

func cutUnit(text string) (rest, unit string) {
	first, firstSize := utf8.DecodeRuneInString(text)
	last, lastSize := utf8.DecodeLastRuneInString(text)
	switch {
	case last == '%':
		return text[:len(text)-1], percent
	case unicode.Is(unicode.Sc, first):
		return text[firstSize:], text[:firstSize]
	case !unicode.IsLetter(first) && !unicode.IsLetter(last) && !unicode.Is(unicode.Sc, last):
		return text, ""
	}
	for _, word := range currencyWords {
		if rest, found := strings.CutPrefix(text, word); found {
			return rest, word
		}
		if rest, found := strings.CutSuffix(text, word); found {
			return rest, word
		}
	}
	if unicode.Is(unicode.Sc, last) {
		return text[:len(text)-lastSize], text[len(text)-lastSize:]
	}
	return text, ""
}

// ungroup takes the separators out of 1,234,567.8, or India's 12,34,567.8. It returns nothing for any other text.
func ungroup(text string) (plain string, separator rune) {
	isOther := func(r rune) bool { return r < '0' || r > '9' }
	first := strings.IndexFunc(text, isOther)
	if first < 1 || first > 3 || text[0] == '0' {
		return "", 0
	}
	separator, _ = utf8.DecodeRuneInString(text[first:])
	if !strings.ContainsRune(",.'’", separator) && !unicode.Is(unicode.Zs, separator) {
		return "", 0
	}
	whole, fraction := text, ""
	if end := strings.IndexFunc(text, func(r rune) bool { return isOther(r) && r != separator }); end >= 0 {
		whole, fraction = text[:end], text[end:]
	}
	const mostGroups = 8
	groups := strings.SplitN(whole, string(separator), mostGroups)
	middle, last := groups[1:len(groups)-1], groups[len(groups)-1]
	allHave := func(digits int) bool {
		return !slices.ContainsFunc(middle, func(g string) bool { return len(g) != digits })
	}
	isIndian := separator == ',' && first <= 2 && allHave(2)
	if len(last) != 3 || !allHave(3) && !isIndian || strings.ContainsAny(fraction, "eE"+string(separator)) {
		return "", 0
	}
	return strings.Join(groups, "") + fraction, separator
}

func isAmount(text string) bool {
	_, ok := parseAmount(text)
	return ok
}

// isNumber is whether text is a number with no unit or brackets. Others are often names, as 2.5% is of a column.
func isNumber(text string) bool {
	body, _ := cutSign(text)
	if body == "" || !isDigit(body[0]) && body[0] != '.' && body[0] != ',' {
		return false
	}
	a, ok := parseAmount(text)
	return ok && a.unit == ""
}
