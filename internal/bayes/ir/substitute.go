package ir

import "slices"

// Substitution puts expressions in the places of others. It remembers what it has rewritten, so shared parts stay
// shared, and a replacement must be set before any expression that holds its placeholder is rewritten.
type Substitution map[*Expr]*Expr

// In is e with the replacements made. Each must be as long as its placeholder, and not constant.
func (s Substitution) In(e *Expr) *Expr {
	if rewritten, known := s[e]; known {
		return rewritten
	}
	args := make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = s.In(arg)
	}
	s[e] = e
	if !slices.Equal(args, e.Args) {
		copied := *e
		copied.Args = args
		s[e] = &copied
	}
	return s[e]
}

// Subexpressions lists the roots and all the expressions within them, once each, and each after its arguments.
func Subexpressions(roots ...*Expr) []*Expr {
	var parts []*Expr
	seen := map[*Expr]bool{}
	var visit func(e *Expr)
	visit = func(e *Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		for _, arg := range e.Args {
			visit(arg)
		}
		parts = append(parts, e)
	}
	for _, root := range roots {
		visit(root)
	}
	return parts
}

// Inputs are the Subexpressions that are inputs.
func Inputs(roots ...*Expr) []*Expr {
	return slices.DeleteFunc(Subexpressions(roots...), func(e *Expr) bool { return e.Op != OpInput })
}
