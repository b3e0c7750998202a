package graph

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Understood is the model in the plain spelling, with every implied truncation and respelt name written out. It resolves to the
// same model.
func (m *Model) Understood() *syntax.Model {
	understood := &syntax.Model{Orders: m.OrderStatements}
	for _, s := range m.Statements {
		understood.Statements = append(understood.Statements, s.syntax())
	}
	return understood
}

func (s Statement) syntax() syntax.Statement {
	v := s.Variable
	left, law, formula, link := v.left(), v.Law, v.Formula, v.Link
	switch {
	case s.Written != nil:
		return *s.Written
	case s.Start != nil:
		left = &syntax.Index{Base: v.reference(), Indexes: s.Start.Index}
		law, formula, link = s.Start.Law, s.Start.Formula, s.Start.Link
	case v.System != nil:
		left = &syntax.Binary{Op: "/", X: callOf(Differential, left), Y: callOf(Differential, v.System.Time.syntax(nil))}
	}
	if s.IsLaw {
		return syntax.Statement{Left: left, Random: true, Right: law.syntax(v)}
	}
	if link != nil {
		left = callOf(link.Name, left)
	}
	return syntax.Statement{Left: left, Right: formula.syntax(v)}
}

// Differential is the d of d(x)/d(t).
const Differential = "d"

func callOf(name string, args ...syntax.Expr) *syntax.Call {
	call := &syntax.Call{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, syntax.Arg{Value: arg})
	}
	return call
}

func syntaxOf(list []*Expr, owner *Variable) (all []syntax.Expr) {
	for _, e := range list {
		all = append(all, e.syntax(owner))
	}
	return all
}

// Written is the variable as it stands on the left: a, or a[group].
func (v *Variable) Written() string { return syntax.Print(v.left()) }

func (v *Variable) left() syntax.Expr {
	if v.Clock != nil {
		return &syntax.Index{Base: v.reference(), Indexes: syntaxOf(v.Clock.Index, nil)}
	}
	if v.IndexNames == nil {
		return v.reference()
	}
	return &syntax.Index{Base: v.reference(), Indexes: v.leftIndex()}
}

func (v *Variable) leftIndex() []syntax.Expr {
	index := make([]syntax.Expr, len(v.IndexNames))
	for i, name := range v.IndexNames {
		if v.Subscript != nil {
			index[i] = v.Subscript[i].syntax(nil)
		} else {
			index[i] = syntax.NameOf(name)
		}
	}
	return index
}

func (v *Variable) reference() syntax.Expr {
	if v.Element != nil {
		return v.Element
	}
	return syntax.NameOf(v.Name)
}

// Text is the law in the plain spelling, but for one that takes lists, which is given item by item.
func (l *Law) Text() string { return syntax.Print(l.syntax(nil)) }

func (l *Law) syntax(owner *Variable) syntax.Expr {
	call := &syntax.Call{Name: l.Form.Name}
	next := 0 // among the Args
	for _, argument := range l.Form.Arguments {
		switch {
		case argument.Kind == dist.Inner || argument.Kind == dist.Inners:
			for _, inner := range l.Inners {
				call.Args = append(call.Args, syntax.Arg{Value: inner.syntax(owner)})
			}
			continue
		case argument.Kind == dist.List && l.Inners != nil:
			call.Args = append(call.Args, syntax.Arg{Value: callOf("c", syntaxOf(l.Args, owner)...)})
		case l.Args[next] == nil:
		case argument.IsNamedOnly || l.IsNamed != nil && l.IsNamed[next]:
			call.Args = append(call.Args, syntax.Arg{Name: argument.Name, Value: l.Args[next].syntax(owner)})
		default:
			call.Args = append(call.Args, syntax.Arg{Value: l.Args[next].syntax(owner)})
		}
		next++
	}
	if l.Kernel != "" {
		call.Args = append(call.Args, syntax.Arg{Name: dist.KernelArgument, Value: &syntax.Text{Value: l.Kernel}})
	}
	return call
}

// syntax is that of e within a statement of owner, which may be nil.
func (e *Expr) syntax(owner *Variable) syntax.Expr {
	switch e.Kind {
	case Text:
		return &syntax.Text{Value: e.Name}
	case Reference, Elements:
		return e.referenceSyntax(owner)
	case Call:
		return e.callSyntax(syntaxOf(e.Args, owner))
	case Lag:
		index := syntaxOf(e.Clock.Index, nil)
		time := &index[len(index)-1]
		*time = &syntax.Binary{Op: "-", X: *time, Y: &syntax.Number{Value: float64(e.Steps)}}
		return &syntax.Index{Base: syntax.NameOf(e.Name), Indexes: index}
	case Pick:
		return &syntax.Index{Base: syntax.NameOf(e.Name), Indexes: syntaxOf(e.Args[:1], owner)}
	case Reduction:
		return callOf(e.Name, e.Reduced().syntax(owner))
	case Given:
		call := callOf("given", e.Args[0].syntax(owner))
		for column, value := range e.Settings {
			call.Args = append(call.Args, syntax.Arg{Name: column.Name, Value: value.syntax(owner)})
		}
		return call
	case Number, Column, Row:
	}
	if e.Name == "" {
		return &syntax.Number{Value: e.Number}
	}
	return syntax.NameOf(e.Name)
}

func (e *Expr) referenceSyntax(owner *Variable) syntax.Expr {
	v, index := e.Variable, syntaxOf(e.Args, owner)
	switch {
	case e.HasOwnIndex && owner != nil:
		index = owner.leftIndex()
	case v.Clock != nil && v.Axis == nil:
		index = syntaxOf(v.Clock.Index, nil)
	}
	switch {
	case index == nil:
		return v.reference()
	case v.Element != nil:
		return &syntax.Index{Base: v.Element.Base, Indexes: slices.Concat(v.Element.Indexes, index)}
	}
	return &syntax.Index{Base: v.reference(), Indexes: index}
}

func (e *Expr) callSyntax(args []syntax.Expr) syntax.Expr {
	switch e.Function {
	case Negation:
		return &syntax.Unary{X: args[0]}
	case Operators[e.Function.Name]:
		return &syntax.Binary{Op: e.Function.Name, X: args[0], Y: args[1]}
	}
	return callOf(e.Function.Name, args...)
}

// Syntax is e as a tree.
func (e *Expr) Syntax() syntax.Expr { return e.syntax(nil) }

// Text is e in the plain spelling.
func (e *Expr) Text() string { return syntax.Print(e.syntax(nil)) }

// String is e as a message shows it.
func (e *Expr) String() string { return fault.Clip(e.Text()) }
