package regression

import (
	"slices"
	"strings"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// refuseStrays finds the author's statements that were meant for the formula, and would miss it.
func (w *writer) refuseStrays(written []syntax.Statement) {
	isUsed := map[string]bool{}
	for _, s := range slices.Concat(written, w.statements) {
		for _, name := range namesIn(s.Right) {
			isUsed[name] = true
		}
	}
	isUnknown := func(name string) bool { return !isColumn(w.schema, name) }
	for _, s := range w.statements {
		names := definedBy(s)
		if len(names) != 1 || isUsed[names[0]] || !isUnknown(names[0]) {
			continue
		}
		_, isFamily := families[strings.ToLower(wordOf(s.Right))]
		switch name := names[0]; {
		case name == "family" && isFamily:
			fail(s.Left, "the family ends the formula, after a comma, as in y ~ x, family = %s", show(s.Right))
		case s.Random && !w.schema.IsOpen && !slices.ContainsFunc(namesIn(s.Right), isUnknown):
			fail(s.Left, "%s is neither a column nor a parameter of the formula, whose priors are for %s%s", fault.Quote(name),
				fault.Some(w.replaceable, fault.Quote), fault.Suggest(name, w.replaceable))
		}
	}
}
