package graph

import (
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Understood is the model in the plain spelling, with every implied truncation and respelt name written out. It resolves to the
// same model.
func (m *Model) Understood() *syntax.Model {
	understood := &syntax.Model{}
	for _, s := range m.Statements {
		understood.Statements = append(understood.Statements, s.syntax())
	}
	return understood
}

func (s Statement) syntax() syntax.Statement {
	v := s.Variable
	switch {
	case s.Written != nil:
		return *s.Written
	case s.IsLaw:
		return syntax.Statement{Left: v.left(), Random: true, Right: v.Law.syntax(v)}
	case v.Link != nil:
		linked := &syntax.Call{Name: v.Link.Name, Args: []syntax.Arg{{Value: v.left()}}}
		return syntax.Statement{Left: linked, Right: v.Formula.syntax(v)}
	}
	return syntax.Statement{Left: v.left(), Right: v.Formula.syntax(v)}
}

// Written is the variable as it stands on the left: a, or a[group].
func (v *Variable) Written() string { return syntax.Print(v.left()) }

func (v *Variable) left() syntax.Expr {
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

func (l *Law) syntax(owner *Variable) syntax.Expr {
	call := &syntax.Call{Name: l.Form.Name}
	if l.Inner != nil {
		call.Args = []syntax.Arg{{Value: l.Inner.syntax(owner)}}
	}
	for i, e := range l.Args {
		if e == nil {
			continue
		}
		arg := syntax.Arg{Value: e.syntax(owner)}
		if l.Inner != nil || l.IsNamed[i] {
			arg.Name = l.Form.Arguments[i].Name
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

// syntax is that of e within a statement of owner, which may be nil.
func (e *Expr) syntax(owner *Variable) syntax.Expr {
	var args []syntax.Expr
	for _, arg := range e.Args {
		args = append(args, arg.syntax(owner))
	}
	if e.HasOwnIndex && owner != nil {
		args = owner.leftIndex()
	}
	switch {
	case e.Kind == Number && e.Name == "":
		return &syntax.Number{Value: e.Number}
	case e.Kind == Text:
		return &syntax.Text{Value: e.Name}
	case e.Kind == Number || e.Kind == Column || e.Kind == Row:
		return syntax.NameOf(e.Name)
	case e.Variable != nil && args == nil:
		return e.Variable.reference()
	case e.Variable != nil:
		return &syntax.Index{Base: e.Variable.reference(), Indexes: args}
	case e.Function == Negation:
		return &syntax.Unary{X: args[0]}
	case e.Function == Operators[e.Function.Name]:
		return &syntax.Binary{Op: e.Function.Name, X: args[0], Y: args[1]}
	}
	call := &syntax.Call{Name: e.Function.Name}
	for _, arg := range args {
		call.Args = append(call.Args, syntax.Arg{Value: arg})
	}
	return call
}

// Text is e in the plain spelling.
func (e *Expr) Text() string { return syntax.Print(e.syntax(nil)) }

// String is e as a message shows it.
func (e *Expr) String() string { return fault.Clip(e.Text()) }
