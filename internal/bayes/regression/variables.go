package regression

import (
	"math"
	"slices"
	"strings"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/syntax"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/design"
)

// kind is how a variable enters a linear predictor.
type kind uint8

const (
	slope     kind = iota // as a number
	factor                // with an effect for each label
	smooth                // s(x)
	monotonic             // mo(x)
)

// variable is an expression of the data that stands in a formula.
type variable struct {
	expr syntax.Expr // without I, factor and the like
	kind kind
	contents
	place int // among the formula's
	// reference is a factor's first label, if the formula names one.
	reference string
	// order has a factor's levels, if the formula gives them.
	order []string
	// title stands for it in the names of coefficients, where its expression is not the author's.
	title string
}

var termFunctions = []string{"I", "s", "mo", "offset", "factor", "as.factor", "C", "ordered", "relevel", "scale", "poly", "bs", "ns", "te", "t2", "gp"}

func isTermFunction(name string) bool { return slices.Contains(termFunctions, name) }

// variableOf gives the same variable for expressions that are written alike.
func (w *writer) variableOf(e syntax.Expr) *variable {
	key := syntax.Print(e)
	if w.variables[key] == nil {
		v := w.newVariable(e)
		v.place = len(w.variables)
		w.variables[key] = v
		v.requireVariation()
	}
	return w.variables[key]
}

func (w *writer) newVariable(e syntax.Expr) *variable {
	call, isCall := e.(*syntax.Call)
	if !isCall || !isTermFunction(call.Name) {
		v := &variable{expr: e, contents: w.read(e, asItIs)}
		if v.labels != nil {
			v.kind = factor
		}
		return v
	}
	only := func() syntax.Expr { return argumentsOf(call, 1, call.Name+"(x)")[0] }
	switch call.Name {
	case "I":
		return w.newVariable(only())
	case "factor", "as.factor", "C":
		return w.factorOf(call)
	case "relevel":
		return w.releveled(call)
	case "ordered":
		fail(call, "for an effect that follows the order of the labels, write mo(%s); for a free effect of each, write factor for ordered", show(call))
	case "scale":
		v := w.numbers(&syntax.Call{Pos: call.Pos, Name: "standardize", Args: []syntax.Arg{{Value: only()}}})
		v.title = syntax.Print(call)
		return v
	case "s":
		return &variable{expr: only(), kind: smooth, contents: w.read(only(), asNumbers)}
	case "mo":
		return w.inOrder(call, only())
	case "offset":
		fail(call, "an offset must be added by itself, as in y ~ x + offset(log(hours))")
	}
	fail(call, "there is no %s; for a curve write s(x) or x + I(x^2), or use GP in the full notation", call.Name)
	return nil
}

func (w *writer) numbers(e syntax.Expr) *variable {
	return &variable{expr: e, contents: w.read(e, asNumbers)}
}

// inOrder reads the argument of mo.
func (w *writer) inOrder(mo *syntax.Call, e syntax.Expr) (v *variable) {
	if call, isCall := e.(*syntax.Call); isCall && hasLevels(call) {
		v = w.numbered(w.factorOf(call))
	} else {
		e = withoutFactor(e)
		v = &variable{expr: e, contents: w.read(e, asItIs)}
	}
	if v.labels != nil {
		fail(mo, "labels have no order of their own, so give it, as in mo(%s)", orderedExample(e))
	}
	v.kind = monotonic
	return v
}

func (v *variable) requireVariation() {
	switch values := design.SortedPresent(v.numbers); {
	case v.rows() == 0:
	case v.labels != nil && len(v.labels.Levels) == 0, v.labels == nil && len(values) == 0:
		fail(v.expr, "%s has no values", show(v.expr))
	case v.labels != nil && len(v.labels.Levels) == 1, v.labels == nil && values[0] == values[len(values)-1]:
		fail(v.expr, "%s does not vary, so a regression can learn nothing from it", show(v.expr))
	case v.labels == nil && !(special.IsFinite(stat.StdDev(values, nil)) && stat.StdDev(values, nil) > 0):
		fail(v.expr, "the numbers of %s are too large or too small to scale priors by; change its unit", show(v.expr))
	}
}

// text is the variable in the notation, and operand the same with any brackets that a product needs.
func (v *variable) text() string    { return syntax.Print(v.expr) }
func (v *variable) operand() string { return operand(v.expr) }

func operand(e syntax.Expr) string {
	switch e.(type) {
	case *syntax.Binary, *syntax.Unary:
		return "(" + syntax.Print(e) + ")"
	}
	return syntax.Print(e)
}

// words are what a coefficient's name takes from it.
func (v *variable) words() string {
	if v.title != "" {
		return v.title
	}
	if name, isName := v.expr.(*syntax.Name); isName {
		return name.Text
	}
	return v.text()
}

func quoted(label string) string { return syntax.Print(&syntax.Text{Value: label}) }

// levelsOf are a factor's labels in the rows that are fitted, with the reference first.
func (w *writer) levelsOf(v *variable) (levels []string) {
	if v.labels == nil {
		return []string{"1", "2"}
	}
	isFitted := make([]bool, len(v.labels.Levels))
	for row, code := range v.labels.Codes {
		if code >= 0 && !w.isDropped[row] {
			isFitted[code] = true
		}
	}
	for code, label := range v.labels.Levels {
		if label == v.reference {
			levels = slices.Insert(levels, 0, label)
		} else if isFitted[code] {
			levels = append(levels, label)
		}
	}
	if len(levels) < 2 {
		fail(v.expr, "%s does not vary among the complete rows, so a regression can learn nothing from it", show(v.expr))
	}
	if len(syntax.Lines(levels[0])) > 1 {
		fail(v.expr, "the first label of %s has a line break, which a model cannot name; rename it", show(v.expr))
	}
	return levels
}

// powers are the exponents of a product of numbers, by the text of each.
type powers map[string]int

// add takes x^2 * z apart, so that centring can see that it holds x.
func (p powers) add(e syntax.Expr, times int) {
	const highest = 10
	b, isBinary := e.(*syntax.Binary)
	if isBinary && b.Op == "*" && len(namesIn(b.X)) > 0 && len(namesIn(b.Y)) > 0 {
		p.add(b.X, times)
		p.add(b.Y, times)
		return
	}
	if isBinary && b.Op == "^" {
		if k, isNumber := b.Y.(*syntax.Number); isNumber && k.Value == math.Trunc(k.Value) && k.Value >= 1 && k.Value*float64(times) <= highest {
			p.add(b.X, times*int(k.Value))
			return
		}
	}
	p[syntax.Print(e)] += times
}

func (t term) powers() powers {
	p := powers{}
	for _, v := range t.of(slope) {
		p.add(v.expr, 1)
	}
	return p
}

func (t term) of(k kind) term {
	return slices.DeleteFunc(slices.Clone(t), func(v *variable) bool { return v.kind != k })
}

func (t term) words() string {
	if len(t) == 0 {
		return "Intercept"
	}
	return t.join("_", (*variable).words)
}

func (t term) join(between string, text func(*variable) string) string {
	parts := make([]string, len(t))
	for i, v := range t {
		parts[i] = text(v)
	}
	return strings.Join(parts, between)
}
