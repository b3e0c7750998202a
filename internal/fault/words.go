package fault

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestEcho is the most characters of a user's text that a message repeats.
const longestEcho = 64

// Clip shortens a user's text to a length fit for a message.
func Clip(text string) string {
	count := 0
	for i := range text {
		if count++; count > longestEcho {
			return text[:i] + "…"
		}
	}
	return text
}

// Visible escapes whatever a terminal would obey or a page hide, such as escape sequences, line breaks and changes of direction.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return shown.String()
}

// Quote clips and quotes a user's text.
func Quote(text string) string {
	return strconv.Quote(Clip(text))
}

// Number writes x as a person would: 1000000, not 1e+06.
func Number(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e10 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// List joins words as "a, b and c", with the given conjunction.
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Count is "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// CaseTwin is the one candidate that equals name apart from letter case, if there is exactly one.
func CaseTwin(name string, candidates []string) (twin string, found bool) {
	for _, candidate := range candidates {
		if !strings.EqualFold(candidate, name) {
			continue
		}
		if found {
			return "", false
		}
		twin, found = candidate, true
	}
	return twin, found
}

// Some lists the first few of the items, as "a, b, c and 9 more".
func Some[Item any](items []Item, word func(Item) string) string {
	const mostNamed = 8
	var words []string
	for _, item := range items[:min(len(items), mostNamed)] {
		words = append(words, word(item))
	}
	if len(items) > mostNamed {
		words = append(words, strconv.Itoa(len(items)-mostNamed)+" more")
	}
	return List(words, "and")
}

// statistics are names that differ by a letter or two and mean different numbers. Whoever wrote one did not misspell another, and
// renaming it would turn a refusal into a wrong answer.
var statistics = strings.Fields(`n sum total count mean median mode min max sd se sem var variance scale shape rate size df
	sum_squares sumsq ss sse ssq sum_x sum_y sum_xx sum_yy sum_xy mean_squared_deviation scale_squared lower upper sin`)

func isStatistic(name string) bool { return slices.Contains(statistics, name) }

// Nearest returns the candidate that name is most likely a misspelling of, if any is
// close: no more than about a third of its letters differ, case aside.
func Nearest(name string, candidates []string) (nearest string, found bool) {
	folded := strings.ToLower(Clip(name))
	length := utf8.RuneCountInString(folded)
	best := min((length+3)/3, length-1) + 1
	for _, candidate := range candidates {
		if isStatistic(folded) && isStatistic(strings.ToLower(candidate)) && !strings.EqualFold(name, candidate) {
			continue
		}
		if d := levenshtein.ComputeDistance(folded, strings.ToLower(Clip(candidate))); d < best {
			nearest, best, found = candidate, d, true
		}
	}
	return nearest, found
}

// Suggest is "; did you mean …?" for the nearest candidate, or nothing.
func Suggest(name string, candidates []string) string {
	if nearest, found := Nearest(name, candidates); found {
		return "; did you mean " + Quote(nearest) + "?"
	}
	return ""
}

// Percent writes a share as a percentage, without the noise of its last bits.
func Percent(share float64) string { return strconv.FormatFloat(100*share, 'g', 10, 64) + "%" }
