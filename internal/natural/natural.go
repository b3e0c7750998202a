// Package natural puts names in the order in which people look for them, with Store 2 before Store 10. It is for display only.
package natural

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bayesd/internal/bayes/summary"
)

var piece = regexp.MustCompile(`\d+(\.\d+)?|\D+`)

// Order gives the places of entries such as a[Store 10] in the order to show them. Only the elements of one variable change places,
// and only if they were sorted as text: numbers and dates are in order already.
func Order(entries summary.Table) []int {
	order, names := make([]int, len(entries)), make([]string, len(entries))
	for i, e := range entries {
		order[i], names[i] = i, e.Name
	}
	for start := 0; start < len(names); {
		variable, end := entries[start].Variable(), start
		var labels []string
		for ; end < len(names) && strings.HasPrefix(names[end], variable+"["); end++ {
			labels = append(labels, strings.TrimSuffix(names[end][len(variable)+1:], "]"))
		}
		if slices.IsSorted(labels) {
			pieces := make([][]string, len(labels))
			for i, label := range labels {
				pieces[i] = piece.FindAllString(label, -1)
			}
			slices.SortStableFunc(order[start:end], func(i, j int) int { return slices.CompareFunc(pieces[i-start], pieces[j-start], compare) })
		}
		start = max(end, start+1)
	}
	return order
}

func compare(a, b string) int {
	if !isNumber(a) || !isNumber(b) {
		return cmp.Compare(a, b)
	}
	x, _ := strconv.ParseFloat(a, 64) // too many digits give infinity, which still sorts
	y, _ := strconv.ParseFloat(b, 64)
	return cmp.Compare(x, y)
}

func isNumber(piece string) bool { return piece[0] >= '0' && piece[0] <= '9' }
