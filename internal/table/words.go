package table

import (
	"slices"
	"strings"
)

// isMissing holds for what is missing in any column of a CSV.
func isMissing(text string) bool {
	switch text {
	case "", "NA", "NaN", "NULL", `\N`, "#N/A":
		return true
	}
	return false
}

// gaps are missing among numbers or dates. Among labels they may be meant.
var gaps = []string{"na", "nan", "nat", "n/a", "#n/a", "n.a.", "<na>", "null", `\n`, "."}

func isGap(text string) bool {
	return len(text) <= len("null") && slices.ContainsFunc(gaps, func(gap string) bool { return strings.EqualFold(gap, text) })
}

// parseTruth reads true and false, as programs write them.
func parseTruth(text string) (value float64, ok bool) {
	switch text {
	case "true", "TRUE", "True":
		return 1, true
	case "false", "FALSE", "False":
		return 0, true
	}
	return 0, false
}

// answers has each word for no, and then its word for yes. The last are those of spreadsheets in other languages.
var answers = strings.Fields("false true  no yes  f t  n y  falsch wahr  faux vrai  falso verdadero")

// parseAnswer reads yes and no, as people write them.
func parseAnswer(text string) (value float64, ok bool) {
	i := slices.IndexFunc(answers, func(word string) bool { return strings.EqualFold(word, text) })
	return float64(i % 2), i >= 0
}
