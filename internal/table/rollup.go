package table

import (
	"math"
	"slices"
)

// SQL's ROLLUP and CUBE leave the labels of their totals missing, and put those rows anywhere.

// findRollup returns the row that lacks the most cells, if it sums up the others. A group whose own label is missing may tie with it.
func (s *sheet) findRollup() (row int, ok bool) {
	const mostTies = 2
	if s.rows*s.width > searchedCells { // it is no table of groups
		return 0, false
	}
	blankest, keys := s.blankestRows()
	if len(keys) == 0 || len(blankest) > mostTies {
		return 0, false
	}
	for _, row := range blankest {
		if s.isRollup(row, keys) {
			return row, true
		}
	}
	return 0, false
}

// blankestRows lists the rows that lack the most cells, and the columns that the first of them lacks. It ignores empty columns.
func (s *sheet) blankestRows() (rows, columns []int) {
	var used []int
	for column := range s.width {
		for row := range s.rows {
			if s.at(row, column).kind != missing {
				used = append(used, column)
				break
			}
		}
	}
	var blanks []int
	for row := range s.rows {
		blanks = blanks[:0]
		for _, column := range used {
			if s.at(row, column).kind == missing {
				blanks = append(blanks, column)
			}
		}
		switch {
		case len(blanks) > len(columns):
			rows, columns = []int{row}, slices.Clone(blanks)
		case len(blanks) == len(columns) && len(blanks) > 0:
			rows = append(rows, row)
		}
	}
	return rows, columns
}

// isRollup is whether a row that is blank in the key columns sums up those that are not.
func (s *sheet) isRollup(row int, keys []int) bool {
	var partial []summaryRow // the row itself, and the subtotals
	detail := -1
	for other := range s.rows {
		if slices.ContainsFunc(keys, func(column int) bool { return s.at(other, column).kind == missing }) {
			partial = append(partial, summaryRow{row: other})
		} else {
			detail = other
		}
	}
	if detail < 0 {
		return false
	}
	hasLabels := slices.ContainsFunc(keys, func(column int) bool { return !isAmount(s.at(detail, column).text) })
	distinct, areUnique := s.distinctKeys(keys)
	if hasLabels && areUnique && s.hasEverySubtotal(distinct, keys) {
		return true
	}
	agreeing, differing, isShown := 0, 0, false
	for column := 0; column < s.width && s.ctx.Err() == nil; column++ {
		a := s.audit(column, partial)
		claim, isClaimed := a.claims[row]
		switch {
		case !isClaimed:
		case a.rollsUp(row, hasLabels, areUnique):
			agreeing++
			isShown = true
		case a.least <= claim.value && claim.value <= a.greatest: // some other statistic, perhaps
			agreeing++
		default:
			differing++
		}
	}
	return isShown && agreeing > differing
}

// hasEverySubtotal recognises a rollup of several keys by its labels, whatever its statistic: each row has another for its group.
func (s *sheet) hasEverySubtotal(distinct map[uint64]bool, keys []int) bool {
	const fewestRows = 6
	if len(keys) < 2 || s.rows < fewestRows {
		return false
	}
	outer, inner := keys[:len(keys)-1], keys[len(keys)-1]
	details := 0
	for row := range s.rows {
		if !distinct[s.key(row, outer)] {
			return false
		}
		if s.at(row, inner).kind != missing {
			details++
		}
	}
	return details < s.rows-2
}

// rollsUp is whether a row holds the exact sum or mean of the others. No label says so, so chance must be ruled out.
func (a audit) rollsUp(row int, hasLabels, areUnique bool) bool {
	const tolerance, smallCount = 1e-9, 20
	claim := a.claims[row]
	size := math.Abs(claim.value)
	equals := func(x float64) bool { return math.Abs(x-claim.value) <= tolerance*size }
	unlabelled := -claim.value // the rest of them, which may be observations too
	for _, other := range a.claims {
		unlabelled += other.value
	}
	isSum := equals(a.all.sum) || equals(a.all.sum+unlabelled)
	if isSum && a.all.count > 1 && size > max(a.greatest, -a.least) {
		return hasLabels && areUnique || a.all.count > 2 && (size >= smallCount || claim.decimals > 0)
	}
	isPrecise := claim.lastDigit() <= beyondChance*a.width()
	return hasLabels && isPrecise && (isSum || equals(a.all.sum/a.all.count))
}
