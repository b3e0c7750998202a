package regression

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// writer holds the lines of an expansion. Its methods may bail out.
type writer struct {
	*reader
	at             syntax.Pos
	variables      map[string]*variable
	outcomeColumns []string
	// isRemoved holds the columns that are taken from ".", which need never be read.
	isRemoved map[string]bool
	// isTaken holds, in lower case, the columns and the names that have been given out. isAuthors holds those that the author defines.
	isTaken, isAuthors map[string]bool
	// replaceable are the names that have a default prior.
	replaceable []string
	// The lines come in this order.
	likelihood, predictors, priors, derived []string
}

func newWriter(r *reader, at syntax.Pos) *writer {
	w := &writer{reader: r, at: at, variables: map[string]*variable{}, isTaken: map[string]bool{}, isAuthors: map[string]bool{}}
	w.isRemoved = map[string]bool{}
	for _, column := range r.schema.Columns {
		w.isTaken[strings.ToLower(column)] = true
	}
	for _, s := range r.statements {
		for _, name := range definedBy(s) {
			w.isAuthors[name] = true
		}
	}
	return w
}

// parameter joins the words' letters and digits into a name that no column has. The author may give it a prior.
func (w *writer) parameter(words ...string) string {
	const longest = 100
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' }
	letters := []rune(strings.Join(strings.FieldsFunc(strings.Join(words, "_"), isSeparator), "_"))
	name := string(letters[:min(len(letters), longest)])
	for w.isTaken[strings.ToLower(name)] || strings.HasSuffix(name, "_i") { // a final _i would be read as a subscript
		name += "_"
	}
	w.isTaken[strings.ToLower(name)] = true
	return name
}

// own is a name that the author has not used.
func (w *writer) own(words ...string) string {
	for {
		if name := w.parameter(words...); !w.isAuthors[name] {
			return name
		}
	}
}

// prior gives a name its default, unless the author has given it another.
func (w *writer) prior(name, format string, args ...any) {
	w.replaceable = append(w.replaceable, name)
	if !w.isAuthors[name] {
		w.priors = append(w.priors, name+" ~ "+fmt.Sprintf(format, args...))
	}
}

func (w *writer) derive(name, format string, args ...any) {
	w.derived = append(w.derived, name+" = "+fmt.Sprintf(format, args...))
}

// written are the lines, all at the formula's place.
func (w *writer) written() []syntax.Statement {
	tree, err := syntax.Parse(strings.Join(slices.Concat(w.likelihood, w.predictors, w.priors, w.derived), "\n"))
	if err != nil {
		bailout.Fail(w.at.Errorf("this formula is too long to write out, or names something that has a line break").WithKind(fault.TooLarge))
	}
	for _, s := range tree.Statements {
		s.Move(w.at)
	}
	return tree.Statements
}

// product leaves out the factors that are empty or 1.
func product(factors ...string) string {
	factors = slices.DeleteFunc(slices.Clone(factors), func(f string) bool { return f == "" || f == "1" })
	if len(factors) == 0 {
		return "1"
	}
	return strings.Join(factors, " * ")
}

func sum(terms ...string) string {
	if len(terms) == 0 {
		return "0"
	}
	return strings.Join(terms, " + ")
}

// less is the first, less each of the others, which must be products.
func less(first string, others ...string) string {
	if first == "0" && len(others) > 0 {
		return "-" + strings.Join(others, " - ")
	}
	return strings.Join(append([]string{first}, others...), " - ")
}

func power(base string, exponent int) string {
	switch exponent {
	case 0:
		return "1"
	case 1:
		return base
	}
	return fmt.Sprintf("%s^%d", base, exponent)
}
