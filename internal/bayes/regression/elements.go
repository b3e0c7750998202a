package regression

import (
	"fmt"
	"slices"
	"strings"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// The elements of a parameter share one statement. So an author's prior for one label's coefficient, as in b_plan["pro"] ~ Normal(1, 2),
// becomes a case within that.

// withElementPriors gives the mean and the sd of a factor's coefficients, from the default ones. It takes over the author's statements.
func (p *predictor) withElementPriors(c coefficient, mean, sd string) (string, string) {
	factors := c.term.of(factor)
	p.statements = slices.DeleteFunc(p.statements, func(s syntax.Statement) bool {
		left, isIndexed := s.Left.(*syntax.Index)
		if !isIndexed || wordOf(left.Base) != c.name || len(left.Indexes) != len(factors) || p.standsForAnyLabel(factors, left.Indexes) {
			return false
		}
		var tests []string
		for k, f := range factors {
			tests = append(tests, "("+f.operand()+" == "+p.literalOf(f, c.isContrast[f], left.Indexes[k])+")")
		}
		args := normalArguments(s)
		test := strings.Join(tests, " * ")
		mean, sd = fmt.Sprintf("ifelse(%s, %s, %s)", test, args[0], mean), fmt.Sprintf("ifelse(%s, %s, %s)", test, args[1], sd)
		return true
	})
	p.isAuthors[c.name] = slices.ContainsFunc(p.statements, func(s syntax.Statement) bool { return slices.Contains(definedBy(s), c.name) })
	return mean, sd
}

// standsForAnyLabel holds for b[j] and b[plan], but not for b[pro], which is how an element is reported.
func (p *predictor) standsForAnyLabel(factors term, index []syntax.Expr) bool {
	for k, e := range index {
		name, isName := e.(*syntax.Name)
		if !isName || slices.Contains(p.levelsOf(factors[k]), name.Text) {
			return false
		}
		if len(name.Text) > 1 && !p.isKnown(name.Text) {
			return false // a label that is misspelt
		}
	}
	return true
}

// literalOf is the label that an index names, as a comparison takes it.
func (p *predictor) literalOf(f *variable, isContrast bool, index syntax.Expr) string {
	label, levels := wordOf(index), p.levelsOf(f)
	if isContrast {
		levels = levels[1:]
	}
	if !slices.Contains(levels, label) && f.labels != nil {
		fail(index, "%s has a coefficient only for %s%s", show(f.expr), fault.Some(levels, fault.Quote), fault.Suggest(label, levels))
	}
	return quoted(label)
}

func normalArguments(s syntax.Statement) (args []string) {
	call, isCall := s.Right.(*syntax.Call)
	isNormal := isCall && s.Random && slices.ContainsFunc(dist.Lookup(call.Name), func(f *dist.Form) bool { return f.Family == dist.NormalFamily })
	if !isNormal || len(call.Args) != 2 || call.Args[0].Name != "" || call.Args[1].Name != "" {
		fail(s.Right, `the prior of one label's coefficient is written Normal(mean, sd); for another, give the label a term, as in I(plan == "pro")`)
	}
	return []string{syntax.Print(call.Args[0].Value), syntax.Print(call.Args[1].Value)}
}
