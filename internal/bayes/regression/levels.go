package regression

import (
	"math"
	"slices"
	"strconv"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Labels are sorted, unless a formula gives them an order, as R does: factor(rating, levels = c("low", "mid", "high")).

func isFactorCall(call *syntax.Call) bool {
	return slices.Contains([]string{"factor", "as.factor", "C", "ordered"}, call.Name)
}

func hasLevels(call *syntax.Call) bool { return isFactorCall(call) && len(call.Args) > 1 }

// withoutFactor is x for factor(x), where the order of numbers is all that counts.
func withoutFactor(e syntax.Expr) syntax.Expr {
	if call, isCall := e.(*syntax.Call); isCall && isFactorCall(call) {
		return argumentsOf(call, 1, call.Name+"(x)")[0]
	}
	return e
}

// orderedExample is how to give the labels of an expression an order.
func orderedExample(e syntax.Expr) string {
	return "ordered(" + show(e) + `, levels = c("low", "mid", "high"))`
}

// factorOf reads such a call. The levels must name every label that the data hold.
func (w *writer) factorOf(call *syntax.Call) *variable {
	if !hasLevels(call) {
		e := argumentsOf(call, 1, call.Name+"(x)")[0]
		return &variable{expr: e, kind: factor, contents: w.read(e, asLabels)}
	}
	e, levels := call.Args[0].Value, call.Args[1]
	list, isCall := levels.Value.(*syntax.Call)
	if len(call.Args) > 2 || !isCall || list.Name != "c" || len(list.Args) < 2 || levels.Name != "" && levels.Name != "levels" {
		fail(call, "after the labels come only their levels, as in %s", orderedExample(e))
	}
	v := &variable{expr: e, kind: factor, contents: w.read(e, asLabels)}
	for _, arg := range list.Args {
		if slices.Contains(v.order, labelOf(arg.Value)) {
			fail(arg.Value, "%s is among the levels twice", show(arg.Value))
		}
		v.order = append(v.order, labelOf(arg.Value))
	}
	if v.labels == nil {
		return v
	}
	for _, label := range v.labels.Levels {
		if !slices.Contains(v.order, label) {
			fail(list, "%s holds %s, which is not among the levels%s", show(e), fault.Quote(label), fault.Suggest(label, v.order))
		}
	}
	if held := v.heldInOrder(); len(held) > 0 {
		v.reference = held[0]
	}
	return v
}

func (w *writer) releveled(call *syntax.Call) *variable {
	args := argumentsOf(call, 2, `relevel(plan, "free")`)
	args[0] = withoutFactor(args[0])
	v := &variable{expr: args[0], kind: factor, contents: w.read(args[0], asLabels), reference: labelOf(args[1])}
	if v.labels != nil && !slices.Contains(v.labels.Levels, v.reference) {
		fail(args[1], "%s never holds the label %s, only %s%s", show(args[0]), fault.Quote(v.reference),
			fault.Some(v.labels.Levels, fault.Quote), fault.Suggest(v.reference, v.labels.Levels))
	}
	return v
}

func labelOf(e syntax.Expr) string {
	if text, isText := e.(*syntax.Text); isText {
		return text.Value
	}
	return syntax.Print(e)
}

// heldInOrder are the labels that the data hold. Without data, they are all the levels.
func (v *variable) heldInOrder() []string {
	switch {
	case v.labels == nil:
		return v.order
	case v.order == nil:
		return v.labels.Levels
	}
	return slices.DeleteFunc(slices.Clone(v.order), func(label string) bool { return !slices.Contains(v.labels.Levels, label) })
}

// placeAmongLevels is a formula for that of each row's label, from 1.
func (v *variable) placeAmongLevels() string {
	var parts []string
	for _, label := range v.heldInOrder() {
		parts = append(parts, product(strconv.Itoa(1+slices.Index(v.order, label)), "("+v.operand()+" == "+quoted(label)+")"))
	}
	return sum(parts...)
}

// numbered is a variable with levels as those places, under a name of its own.
func (w *writer) numbered(v *variable) *variable {
	name := &syntax.Name{Pos: v.expr.Position(), Text: w.own(v.words(), "rank")}
	w.derive(name.Text, "%s", v.placeAmongLevels())
	places := slices.Repeat([]float64{math.NaN()}, v.rows())
	for row := range places {
		if !v.isMissing(row) {
			places[row] = float64(1 + slices.Index(v.order, v.labels.Levels[v.labels.Codes[row]]))
		}
	}
	return &variable{expr: name, contents: contents{numbers: places}, title: v.words()}
}
