package regression

import (
	"cmp"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// maxTerms bounds those of one right side, which double with every *.
const maxTerms = 500

// term is a product of variables, in the order in which the formula first names them. The intercept is the empty one.
type term []*variable

func (t term) equals(other term) bool { return slices.Equal(t, other) }

// rightSide is that of a formula, or of a bar within one, multiplied out.
type rightSide struct {
	// terms go from the fewest variables to the most, as in R.
	terms   []term
	offsets []*variable
	bars    []*syntax.Binary
}

func (s rightSide) hasIntercept() bool { return len(s.terms) > 0 && len(s.terms[0]) == 0 }

// rightSideOf follows Wilkinson and Rogers (1973), Symbolic description of factorial models for analysis of variance.
func (w *writer) rightSideOf(e syntax.Expr) (side rightSide) {
	for part := range syntax.Walk(e) {
		if b, isBinary := part.(*syntax.Binary); isBinary && b.Op == "-" && slices.Contains(namesIn(b.X), syntax.AllOthers) {
			w.isRemoved[syntax.Print(b.Y)] = true
		}
	}
	side.terms = []term{{}}
	w.addTo(&side, e, true)
	slices.SortStableFunc(side.terms, func(a, b term) int { return cmp.Compare(len(a), len(b)) })
	return side
}

// addTo adds the parts of a sum, or takes them away.
func (w *writer) addTo(side *rightSide, e syntax.Expr, adds bool) {
	var terms []term
	switch e := e.(type) {
	case *syntax.Name:
		if !adds && w.isRemoved[syntax.Print(e)] {
			w.requireKnown(e)
			return
		}
	case *syntax.Unary:
		w.addTo(side, e.X, !adds)
		return
	case *syntax.Number:
		if e.Value != 0 && e.Value != 1 {
			fail(e, "a number in a formula is 1 for an intercept or 0 for none; for a known amount, write offset(…)")
		}
		terms, adds = []term{{}}, adds == (e.Value == 1)
	case *syntax.Call:
		if e.Name == "offset" && adds {
			side.offsets = append(side.offsets, w.numbers(argumentsOf(e, 1, "offset(log(hours))")[0]))
			return
		}
	case *syntax.Binary:
		switch {
		case e.Op == "+" || e.Op == "-":
			w.addTo(side, e.X, adds)
			w.addTo(side, e.Y, adds == (e.Op == "+"))
			return
		case adds && (e.Op == "|" || e.Op == "||"):
			side.bars = append(side.bars, e)
			return
		}
	}
	if terms == nil {
		terms = w.termsOf(e)
	}
	if adds {
		side.terms = union(e, side.terms, terms)
	} else {
		side.terms = without(side.terms, terms)
	}
}

func (w *writer) termsOf(e syntax.Expr) (terms []term) {
	if name, isName := e.(*syntax.Name); isName && name.Text == syntax.AllOthers && !name.Quoted {
		return w.allOtherColumns(name)
	}
	b, isBinary := e.(*syntax.Binary)
	if !isBinary {
		return []term{{w.variableOf(e)}}
	}
	switch b.Op {
	case "+":
		return union(e, w.termsOf(b.X), w.termsOf(b.Y))
	case "-":
		return without(w.termsOf(b.X), w.termsOf(b.Y))
	case ":":
		return crossed(e, w.termsOf(b.X), w.termsOf(b.Y))
	case "*":
		x, y := w.termsOf(b.X), w.termsOf(b.Y)
		return union(e, x, y, crossed(e, x, y))
	case "/":
		outer := w.termsOf(b.X)
		return union(e, outer, crossed(e, []term{productOf(outer...)}, w.termsOf(b.Y)))
	case "^":
		return w.interactionsUpTo(b)
	case "|", "||":
		fail(e, "%s must be added by itself, as in y ~ x + (1 + x | g)", show(e))
	}
	return []term{{w.variableOf(e)}}
}

// interactionsUpTo is (a + b + c)^2. R takes x^2 for x, which nobody means.
func (w *writer) interactionsUpTo(power *syntax.Binary) []term {
	base := w.termsOf(power.X)
	order, isNumber := power.Y.(*syntax.Number)
	if len(base) < 2 || !isNumber || order.Value < 1 || order.Value != math.Trunc(order.Value) {
		fail(power, "in a formula, ^ crosses the terms of a sum, as in (a + b + c)^2; for a power, write I(%s)", show(power))
	}
	terms := base
	for range int(min(order.Value, float64(len(base)))) - 1 {
		terms = union(power, terms, crossed(power, terms, base))
	}
	return terms
}

func (w *writer) allOtherColumns(at *syntax.Name) (terms []term) {
	if w.schema.IsOpen {
		fail(at, `"." stands for the other columns of the data, so it needs the data`)
	}
	for _, column := range w.schema.Columns {
		name := syntax.NameOf(column)
		name.Pos = at.Pos
		if !slices.Contains(w.outcomeColumns, column) && !slices.Contains(w.schema.Constants, column) && !w.isRemoved[syntax.Print(name)] {
			terms = union(at, terms, []term{{w.variableOf(name)}})
		}
	}
	return terms
}

func productOf(terms ...term) term {
	product := slices.Concat(terms...)
	slices.SortFunc(product, func(a, b *variable) int { return cmp.Compare(a.place, b.place) })
	return slices.Compact(product)
}

func crossed(at syntax.Expr, xs, ys []term) (terms []term) {
	for _, x := range xs {
		for _, y := range ys {
			terms = union(at, terms, []term{productOf(x, y)})
		}
	}
	return terms
}

func union(at syntax.Expr, first []term, others ...[]term) []term {
	all := slices.Clip(first)
	for _, t := range slices.Concat(others...) {
		if !slices.ContainsFunc(all, t.equals) {
			all = append(all, t)
		}
		if len(all) > maxTerms {
			bailout.Fail(at.Position().Errorf("this multiplies out to more than the limit of %d terms", maxTerms).WithKind(fault.TooLarge))
		}
	}
	return all
}

func without(terms, dropped []term) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return slices.ContainsFunc(dropped, t.equals) })
}

// argumentsOf refuses a call that has another number of them.
func argumentsOf(call *syntax.Call, count int, example string) (args []syntax.Expr) {
	if len(call.Args) != count {
		fail(call, "%s takes %s here, as in %s", call.Name, fault.Count(count, "argument"), example)
	}
	for _, arg := range call.Args {
		args = append(args, arg.Value)
	}
	return args
}
