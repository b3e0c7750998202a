package model

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

func (r *resolver) categorical(l *law, arg syntax.Expr) {
	l.form.Family = dist.SoftmaxFamily
	if scores := listed(arg, "softmax"); len(scores) >= 2 && len(scores) <= maxCategories {
		l.add("score", dist.Real, r.exprs(scores)...)
		return
	}
	shares, prior := r.namedParameter(arg)
	if prior != "Dirichlet" {
		fail(arg.Position().Errorf("Categorical takes softmax(s1, s2, …) of 2 to %d scores, or a parameter with a Dirichlet prior", maxCategories))
	}
	dirichlet, _ := severalCall(shares.statements.law.Right)
	l.add("p", dist.Real, r.list(arg, len(concentrations(dirichlet)), "shares")...)
	l.form.Convert = func(p []*ir.Expr) []*ir.Expr {
		scores := make([]*ir.Expr, len(p))
		for k, share := range p {
			scores[k] = share.Log()
		}
		return scores
	}
}

// orderedLogit has only the first cutpoint for now. The data will say how many there are.
func (r *resolver) orderedLogit(l *law, args []syntax.Expr) {
	l.form.Family = dist.OrderedLogitFamily
	l.add("phi", dist.Real, r.expr(args[0]))
	cutpoints, prior := r.namedParameter(args[1])
	if cutpoints == nil || prior != "" {
		fail(args[1].Position().Errorf("the cutpoints of OrderedLogit must be a parameter with a prior of its own, as in cutpoints ~ Normal(0, 1.5)"))
	}
	cutpoints.isOrdered, l.cutpoints = true, cutpoints
	r.groupOf(cutpoints)
	l.add("cutpoint", dist.Real, itemOf(cutpoints, args[1].Position(), 0))
}

// setCutpoints gives every OrderedLogit its cutpoints, now that their number is known.
func (m *Model) setCutpoints(countOf func(cutpoints *Variable) int) {
	for _, v := range m.Variables {
		if v.law == nil || v.law.cutpoints == nil {
			continue
		}
		cutpoints := v.law.cutpoints
		cutpoints.group.numbered = numerals(countOf(cutpoints))
		for k := 1; k < len(cutpoints.group.numbered); k++ {
			item := itemOf(cutpoints, v.law.args[1].Pos, k)
			cutpoints.group.indexes = append(cutpoints.group.indexes, item.args)
			v.law.add("cutpoint", dist.Real, item)
		}
	}
}

// countCutpoints is one less than the greatest outcome that uses them.
func (b *Bound) countCutpoints(cutpoints *Variable) int {
	greatest := 0.0
	for _, v := range b.With(Outcome) {
		if v.law.cutpoints != cutpoints {
			continue
		}
		for row, y := range b.data.values(v.formula).Values {
			if y > maxCategories {
				fail(b.data.errorInRow(v.formula, row, "OrderedLogit takes categories from 1 to at most %d, not %s", maxCategories, fault.Number(y)))
			} else if y > greatest {
				greatest = y
			}
		}
		if !b.schema.Simulating {
			b.checkForStrays(v)
		}
	}
	if greatest < 2 && b.schema.Simulating {
		fail(cutpoints.errorf("the greatest outcome of OrderedLogit says how many cutpoints %s has, so even a simulation needs that column; any values will do if the greatest is the number of categories", fault.Quote(cutpoints.Name)))
	}
	if greatest < 2 {
		fail(cutpoints.errorf("OrderedLogit needs outcomes numbered from 1 up to at least 2, since the greatest says how many cutpoints %s has", fault.Quote(cutpoints.Name)))
	}
	return int(greatest) - 1
}

// checkForStrays refuses a category that lies far above the rest, as do the 9 and the 99 by which surveys mark "no answer". Few
// rows leave gaps by chance, so with those the gap must be wider than the scale below it.
func (b *Bound) checkForStrays(v *Variable) {
	const leastGap, manyRows = 3, 30
	values := b.data.values(v.formula).Values
	seen := present(values)
	categories := slices.Compact(slices.Clone(seen))
	for i := 1; i < len(categories); i++ {
		below, above := categories[i-1], categories[i]
		gap := above - below - 1
		rowsBelow, _ := slices.BinarySearch(seen, above)
		isFew := 4*(len(seen)-rowsBelow) <= len(seen)
		if gap >= leastGap && (gap > below+leastGap || rowsBelow >= manyRows && isFew && 2*gap > below) {
			fail(b.data.errorInRow(v.formula, slices.Index(values, above),
				"%s lies far above the categories up to %s, as a code for no answer would; leave such cells empty, or number the categories without the gap",
				fault.Number(above), fault.Number(below)))
		}
	}
}
