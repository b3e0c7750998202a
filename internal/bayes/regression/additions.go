package regression

import (
	"maps"
	"slices"
	"strings"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// additions are what brms writes after an outcome's |, each as text in the notation.
type additions struct {
	trials          string
	areAllSuccesses bool
	weights         string
	se              string
	addsSigma       bool
	// censoring and truncation are the named arguments of their wrappers.
	censoring, truncation []string
}

// additionsOf takes the failures of cbind(yes, no) too, which may be nil.
func (w *writer) additionsOf(y *outcome, written, failures syntax.Expr) (a additions) {
	if failures != nil {
		w.addTrials(&a, y, &syntax.Binary{Pos: failures.Position(), Op: "+", X: y.expr, Y: failures})
		if b, isBinary := failures.(*syntax.Binary); isBinary && b.Op == "-" && syntax.Print(b.Y) == y.text() {
			w.addTrials(&a, y, b.X) // so that new rows need no outcome
		}
	}
	var isGiven []string
	for written != nil {
		next := written
		written = nil
		if b, isBinary := next.(*syntax.Binary); isBinary && b.Op == "+" {
			written, next = b.X, b.Y
		}
		call, isCall := next.(*syntax.Call)
		if !isCall || slices.Contains(isGiven, call.Name) || !w.add(&a, y, call) {
			fail(next, "after an outcome's | come trials(n), weights(w), se(s), cens(c) or trunc(lb = 0), each once, with + between")
		}
		isGiven = append(isGiven, call.Name)
		w.outcomeColumns = append(w.outcomeColumns, slices.DeleteFunc(namesIn(call), func(name string) bool { return name == "TRUE" })...)
	}
	return a
}

// add reports whether it knows the addition.
func (w *writer) add(a *additions, y *outcome, call *syntax.Call) bool {
	switch call.Name {
	case "trials":
		w.addTrials(a, y, argumentsOf(call, 1, "trials(n)")[0])
	case "weights":
		a.weights = w.numbers(argumentsOf(call, 1, "weights(w)")[0]).text()
	case "se":
		if y.family.support != anyNumber {
			fail(call, "se goes with the family gaussian or student")
		}
		args := argumentsOf(call, min(max(len(call.Args), 1), 2), "se(s) or se(s, sigma = TRUE)")
		a.se = w.numbers(args[0]).operand()
		a.addsSigma = len(args) == 2 && slices.Contains([]string{"TRUE", "true", "T", "1"}, syntax.Print(args[1]))
	case "cens":
		a.censoring = w.censoring(y, argumentsOf(call, min(max(len(call.Args), 1), 2), "cens(c) or cens(c, upper)"))
	case "trunc":
		for _, arg := range call.Args {
			bound, isBound := map[string]string{"lb": "lower", "ub": "upper"}[arg.Name]
			if !isBound {
				return false
			}
			a.truncation = append(a.truncation, bound+" = "+w.numbers(arg.Value).text())
		}
	default:
		return false
	}
	return true
}

func (w *writer) addTrials(a *additions, y *outcome, e syntax.Expr) {
	trials := w.numbers(e)
	a.trials, a.areAllSuccesses = trials.text(), y.numbers != nil
	for row, successes := range y.numbers {
		if successes < trials.numbers[min(row, len(trials.numbers)-1)] {
			a.areAllSuccesses = false
		}
	}
}

// censoring reads brms's marks: none, right, left and interval, or 0, 1, −1 and 2.
func (w *writer) censoring(y *outcome, args []syntax.Expr) (options []string) {
	meanings := map[string]string{
		"none": "", "0": "", "false": "", "no": "", "right": "right", "1": "right", "true": "right", "yes": "right",
		"left": "left", "-1": "left", "interval": "upper", "2": "upper",
	}
	marks := &variable{expr: args[0], contents: w.read(args[0], asItIs)}
	tests := map[string]string{} // by the mark
	switch {
	case marks.rows() == 0:
		tests["1"] = marks.operand() + " == 1"
	case marks.labels != nil:
		for _, label := range marks.labels.Levels {
			tests[label] = marks.operand() + " == " + quoted(label)
		}
	}
	for _, value := range marks.distinct() {
		tests[fault.Number(value)] = marks.operand() + " == " + fault.Number(value)
	}
	for _, mark := range slices.Sorted(maps.Keys(tests)) {
		switch option, isKnown := meanings[strings.ToLower(mark)]; {
		case !isKnown || option == "upper" && len(args) < 2:
			fail(args[0], "%s holds %s, but cens takes none, right and left, or 0, 1 and -1; and interval or 2 with the upper end, as in cens(c, upper)",
				show(args[0]), fault.Quote(mark))
		case option == "upper":
			options = append(options, "upper = ifelse("+tests[mark]+", "+syntax.Print(args[1])+", "+y.text()+")")
		case option != "":
			options = append(options, option+" = "+tests[mark])
		}
	}
	return options
}

// wrap puts a family's law within those that the additions call for.
func (a additions) wrap(law string) string {
	if a.truncation != nil {
		law = "Truncated(" + law + ", " + strings.Join(a.truncation, ", ") + ")"
	}
	if a.censoring != nil {
		law = "Censored(" + law + ", " + strings.Join(a.censoring, ", ") + ")"
	}
	if a.weights != "" {
		law = "Weighted(" + law + ", " + a.weights + ")"
	}
	return law
}
