package table

import (
	"math"
	"slices"
)

// stretch describes some of a column's observations.
type stretch struct{ count, sum float64 }

func (a stretch) minus(b stretch) stretch { return stretch{a.count - b.count, a.sum - b.sum} }

// audit is what one column holds in the summary rows, and in the observations around them.
type audit struct {
	claims map[int]amount  // by row
	before map[int]stretch // the observations above each
	all    stretch
	span   // of the observations
}

func (s *sheet) audit(column int, summaries []summaryRow) audit {
	a := audit{claims: map[int]amount{}, before: map[int]stretch{}, span: emptySpan()}
	valueAt := s.amounts(column)
	if !slices.ContainsFunc(summaries, func(r summaryRow) bool { _, ok := valueAt(r.row); return ok }) {
		return a
	}
	for row := 0; row < s.rows && interrupted(s.ctx, row) == nil; row++ {
		value, ok := valueAt(row)
		switch {
		case len(summaries) > 0 && summaries[0].row == row:
			summaries, a.before[row] = summaries[1:], a.all
			if ok {
				a.claims[row] = value
			}
		case ok:
			a.all = stretch{a.all.count + 1, a.all.sum + value.value}
			a.span = a.with(value.value)
		}
	}
	return a
}

// The chance that an observation would match as well as a supposed summary does.
const (
	beyondChance = 0.001 // one column is enough
	unlikely     = 0.05  // most columns must agree
)

// summaryCase gathers what the columns say of a class of rows.
type summaryCase struct {
	class   []summaryRow
	isPivot bool // no two rows have the same labels
	// mayBeWeighted lets any value within a column's range agree. A pivot's margin may be its greatest, or a mean that is
	// weighted by sizes that it does not show.
	mayBeWeighted bool

	agreeing, differing int     // columns
	chance              float64 // of all those that agree
	isCertain           bool
}

func (c *summaryCase) hear(a audit) {
	chance, agrees, speaks := a.judge(c.class)
	if !speaks {
		return
	}
	c.isCertain = c.isCertain || agrees && chance <= beyondChance
	if claim := a.claims[c.class[0].row].value; c.mayBeWeighted && a.least <= claim && claim <= a.greatest {
		agrees, chance = true, 0
	}
	if agrees {
		c.agreeing++
		c.chance *= chance
	} else {
		c.differing++
	}
}

func (c *summaryCase) isProved() bool {
	return c.isCertain || c.agreeing > c.differing && (c.isPivot || c.chance <= unlikely)
}

// judge reports whether each row of the class sums up the observations above it, those below it, or all of them. A column does
// not speak if it has no number in those rows, or none that could tell.
func (a audit) judge(class []summaryRow) (chance float64, agrees, speaks bool) {
	const ample = 8 // after so many, a row that does not is forgiven
	confirmed := 0
	chance = 1
	for i, r := range class {
		claim, isClaimed := a.claims[r.row]
		if !isClaimed || a.width() == 0 && claim.value == a.least { // a column of one value is its own average
			continue
		}
		above, below := a.before[r.row], a.all.minus(a.before[r.row])
		if i > 0 {
			above = above.minus(a.before[class[i-1].row])
		}
		if i+1 < len(class) {
			below = a.before[class[i+1].row].minus(a.before[r.row])
		}
		terms, least := 0.0, 1.0
		for _, of := range []stretch{a.all, above, below} {
			if byChance, ok := a.sumsUp(claim, r.kind, of); ok {
				terms = max(terms, of.count)
				least = min(least, byChance)
			}
		}
		if terms == 0 {
			return chance, confirmed > ample, true
		}
		if terms > 1 && claim.value != 0 {
			confirmed++
			chance *= least
		}
	}
	return chance, confirmed > 0, confirmed > 0
}

// sumsUp allows for cells that were rounded for display: by 1% in a total, and by a last digit in an average.
func (a audit) sumsUp(claim amount, kind summaryKind, of stretch) (chance float64, ok bool) {
	size := math.Abs(claim.value)
	if of.count == 0 {
		return 1, false
	}
	if kind != average && math.Abs(of.sum-claim.value) <= 0.01*size {
		return 0, true
	}
	digit, gap := claim.lastDigit(), math.Abs(of.sum/of.count-claim.value)
	chance = digit / a.width()
	switch {
	case gap <= 1e-9*size:
		return min(chance, unlikely), true
	case gap > min(digit, 0.05*size):
		return 1, false
	case gap > digit/2: // cut short, not rounded
		return min(4*chance, 1), true
	}
	return min(chance, 1), true
}

// lastDigit is what one is worth in the amount's last place.
func (a amount) lastDigit() float64 {
	if a.unit == percent {
		return math.Pow10(-a.decimals - 2)
	}
	return math.Pow10(-a.decimals)
}
