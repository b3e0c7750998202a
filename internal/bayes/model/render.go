package model

import (
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Understood is the model in the plain spelling, with every implied truncation and respelt name
// written out. It resolves to the same model.
func (m *Model) Understood() *syntax.Model {
	understood := &syntax.Model{}
	for _, s := range m.statements {
		if s.random && s.law.isImplied {
			continue
		}
		if s.random && s.law.written != nil {
			understood.Statements = append(understood.Statements, *s.law.written)
			continue
		}
		statement := syntax.Statement{Left: s.left(), Random: s.random}
		if s.random {
			statement.Right = s.law.tree(s.Variable)
		} else if statement.Right = s.formula.tree(s.Variable); s.link != nil {
			statement.Left = &syntax.Call{Name: s.link.name, Args: []syntax.Arg{{Value: statement.Left}}}
		}
		understood.Statements = append(understood.Statements, statement)
	}
	return understood
}

// Written is the variable as it stands on the left: a, or a[group].
func (v *Variable) Written() string { return syntax.Print(v.left()) }

func (v *Variable) left() syntax.Expr {
	if v.indexText == nil {
		return v.reference()
	}
	return &syntax.Index{Base: v.reference(), Indexes: v.leftIndex()}
}

func (v *Variable) leftIndex() []syntax.Expr {
	index := make([]syntax.Expr, len(v.indexText))
	for i, text := range v.indexText {
		if index[i] = syntax.NameOf(text); v.subscript != nil {
			index[i] = v.subscript[i].tree(nil)
		}
	}
	return index
}

func (v *Variable) reference() syntax.Expr {
	if v.element != nil {
		return v.element
	}
	return syntax.NameOf(v.Name)
}

func (l *law) tree(owner *Variable) syntax.Expr {
	call := &syntax.Call{Name: l.form.Name}
	for i, e := range l.args {
		arg := syntax.Arg{Value: e.tree(owner)}
		if argument := l.form.Arguments[i]; l.form.NamedOnly || argument.IsSD && (e.looksLikeVariance() || e.looksLikePrecision()) {
			arg.Name = argument.Name
		}
		call.Args = append(call.Args, arg)
	}
	wrap := func(wrapper string, names []string, options ...*expr) {
		args := []syntax.Arg{{Value: call}}
		for i, option := range options {
			if option != nil {
				args = append(args, syntax.Arg{Name: names[i], Value: option.tree(owner)})
			}
		}
		if len(args) > 1 {
			call = &syntax.Call{Name: wrapper, Args: args}
		}
	}
	wrap("Truncated", []string{"lower", "upper"}, l.lower, l.upper)
	wrap("Censored", []string{"right", "left", "upper"}, l.right, l.left, l.until)
	return call
}

// tree is the syntax of e, within a statement of owner, which may be nil.
func (e *expr) tree(owner *Variable) syntax.Expr {
	var args []syntax.Expr
	for _, arg := range e.args {
		args = append(args, arg.tree(owner))
	}
	switch {
	case e.kind == kindNumber && e.name == "":
		return &syntax.Number{Value: e.number}
	case e.kind == kindText:
		return &syntax.Text{Value: e.name}
	case e.kind == kindNumber || e.kind == kindColumn:
		return syntax.NameOf(e.name)
	case e.kind == kindVariable:
		if e.own && owner != nil {
			args = owner.leftIndex()
		}
		if args == nil {
			return e.variable.reference()
		}
		return &syntax.Index{Base: e.variable.reference(), Indexes: args}
	case e.function == negation:
		return &syntax.Unary{X: args[0]}
	case e.function == operators[e.function.name]:
		return &syntax.Binary{Op: e.function.name, X: args[0], Y: args[1]}
	}
	call := &syntax.Call{Name: e.function.name}
	for _, arg := range args {
		call.Args = append(call.Args, syntax.Arg{Value: arg})
	}
	return call
}

func (e *expr) text() string { return syntax.Print(e.tree(nil)) }

// String is e as a message shows it.
func (e *expr) String() string { return fault.Clip(e.text()) }
