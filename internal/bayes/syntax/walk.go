package syntax

import "iter"

// Walk yields the expressions, each before all that are within it.
func Walk(roots ...Expr) iter.Seq[Expr] {
	return func(yield func(Expr) bool) { walk(roots, yield) }
}

// Move puts every part of a statement at one place, which is for one that was not written by the model's author.
func (s Statement) Move(to Pos) {
	for e := range Walk(s.Left, s.Right) {
		e.moveTo(to)
	}
}

func walk(list []Expr, yield func(Expr) bool) bool {
	for _, e := range list {
		if !yield(e) || !walk(children(e), yield) {
			return false
		}
	}
	return true
}

func children(e Expr) (inner []Expr) {
	switch e := e.(type) {
	case *Index:
		return append([]Expr{e.Base}, e.Indexes...)
	case *Unary:
		return []Expr{e.X}
	case *Binary:
		return []Expr{e.X, e.Y}
	case *Call:
		for _, arg := range e.Args {
			inner = append(inner, arg.Value)
		}
	}
	return inner
}
