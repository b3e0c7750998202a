package draft

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

var (
	outcomeName    = regexp.MustCompile(`(?i)^(y|outcome|result|response|target|passed|converted|renewed|churn(ed)?|survived|died|success)\??$`)
	identifierName = regexp.MustCompile(`(?i:(^|[\W_])id)$|[a-z]I[dD]$`)
	yearName       = regexp.MustCompile(`(?i)^year$`)
	// answerWord is one of two labels that say whether something happened, as two names of groups do not.
	answerWord = regexp.MustCompile(`(?i)^(yes|y|true|pass(ed)?|won|win|success|died|dead|ja|oui|s[ií])$`)
)

// guess chooses an outcome and, unless some are named, a date, a number and a label to predict it.
func guess(ctx context.Context, data *table.Table, r Regression) (Regression, error) {
	const mostConsidered = 100
	var columns []column
	for _, name := range data.Names()[:min(len(data.Names()), mostConsidered)] {
		c, err := readColumn(data, name, "")
		if ctx.Err() != nil {
			return r, ctx.Err()
		}
		if err == nil && c.isInformative() && !slices.Contains(r.Predictors, name) && !slices.Contains(r.Groups, name) {
			columns = append(columns, c)
		}
	}
	place := likeliestOutcome(columns)
	if place < 0 {
		return r, fault.At("/outcome", "no outcome can be guessed: the table needs more rows, or a column of numbers that vary or of labels that repeat")
	}
	r.Outcome = columns[place].Name
	if len(r.Predictors)+len(r.Groups) == 0 {
		r.Predictors, r.Groups = likeliestPredictors(slices.Delete(columns, place, place+1))
	}
	return r, nil
}

// likeliestOutcome is the place of the last column of the likeliest kind, or −1.
func likeliestOutcome(columns []column) int {
	for _, isOfKind := range []func(column) bool{
		func(c column) bool { return outcomeName.MatchString(c.Name) && (c.isNumbers() || c.isCategories()) },
		func(c column) bool { return c.isMeasured() && !yearName.MatchString(c.Name) || c.isAnswer() },
		column.isCategories,
		column.isNumbers,
	} {
		for place, c := range slices.Backward(columns) {
			if isOfKind(c) {
				return place
			}
		}
	}
	return -1
}

func likeliestPredictors(columns []column) (predictors, groups []string) {
	first := func(kinds ...func(column) bool) []string {
		for _, isOfKind := range kinds {
			if place := slices.IndexFunc(columns, isOfKind); place >= 0 {
				return []string{columns[place].Name}
			}
		}
		return nil
	}
	isX := func(c column) bool { return strings.EqualFold(c.Name, "x") && c.isNumbers() }
	predictors = slices.Concat(
		first(column.IsDates),
		first(isX, column.isMeasured),
		first(func(c column) bool { return c.labels != nil && c.repeats() }),
	)
	groups = first(func(c column) bool { return c.isNumbers() && identifierName.MatchString(c.Name) && c.repeats() })
	if predictors == nil {
		predictors = first(func(c column) bool { return c.countsRows() && !identifierName.MatchString(c.Name) })
	}
	return predictors, groups
}

func (c column) isInformative() bool { return c.distinct() > 1 && 2*c.gaps < c.Len() }

func (c column) isNumbers() bool { return c.Holds() == table.HoldsNumbers }

// isMeasured holds for numbers that are not there only to name the rows.
func (c column) isMeasured() bool {
	return c.isNumbers() && !identifierName.MatchString(c.Name) && !c.countsRows()
}

// countsRows holds for 0, 1, 2, … and 1, 2, 3, ….
func (c column) countsRows() bool {
	const leastRows = 5
	if !c.isNumbers() || len(c.numbers) < leastRows || c.numbers[0] != 0 && c.numbers[0] != 1 {
		return false
	}
	for row, x := range c.numbers {
		if x != c.numbers[0]+float64(row) {
			return false
		}
	}
	return true
}

func (c column) repeats() bool { return 2*c.distinct() <= c.Len() }

func (c column) isCategories() bool {
	return c.labels != nil && len(c.labels) <= graph.MaxCategories && c.repeats()
}

func (c column) isAnswer() bool {
	return len(c.labels) == 2 && slices.ContainsFunc(c.labels, answerWord.MatchString)
}
