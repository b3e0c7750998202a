// Package lower takes an expression or a law of a model, and gives an expression of package ir, or a distribution made of those.
//
// It is the one walk over a model's expressions that computes. What a column and a parameter are is up to an Environment, of which
// there are three:
//
//   - design.Data: every row of a table, with no parameters, so that all results are constants;
//   - design.Scope: some rows or groups of the fitted data, with parameters that are expressions of a program's inputs;
//   - predict's row: one row, with each parameter a column of its draws.
//
// All that is here may bail out.
package lower

import (
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Environment gives meaning to what an expression names.
type Environment interface {
	// Known is asked first about every expression, and must know every column. It returns nil for one that is to be taken apart.
	Known(e *graph.Expr) *ir.Expr
	// Reference is the value of a variable, or of an element of one.
	Reference(e *graph.Expr) *ir.Expr
	// Choice is the value of a function that Chooses.
	Choice(e *graph.Expr) *ir.Expr
	// Lag is the value of what it lags, in an earlier row.
	Lag(e *graph.Expr) *ir.Expr
	// Category is the number, from 1, of the word that a lagged outcome holds. It is nil if e is neither such an outcome nor its lag.
	Category(e *graph.Expr) *ir.Expr
	// Table is what functions may ask of the data as a whole.
	Table() Table
}

// Table answers for graph.Invocation.
type Table interface {
	Statistic(name string, of *graph.Expr) float64
	// ZoneOffsets are what to add to a date for the time as it was written. It refuses an expression that is no date.
	ZoneOffsets(date *graph.Expr) *ir.Expr
}

// Expr is the value of e.
func Expr(e *graph.Expr, env Environment) *ir.Expr {
	if known := env.Known(e); known != nil {
		return known
	}
	return FromParts(e, env)
}

// FromParts is the value of e from those of its parts. An environment may call it from Known, to check or keep the result.
func FromParts(e *graph.Expr, env Environment) *ir.Expr {
	switch {
	case e.Kind == graph.Number:
		return ir.Number(e.Number)
	case e.Kind == graph.Text:
		return date(e)
	case e.Kind == graph.Reference:
		return env.Reference(e)
	case e.Kind == graph.Lag:
		return env.Lag(e)
	case e.Kind == graph.Pick:
		return pick(e, env)
	case e.IsChoice():
		return env.Choice(e)
	case e.Kind == graph.Call:
		return e.Function.Lower(invocation{e, env})
	}
	panic("lower: the environment does not know " + e.String())
}

func pick(e *graph.Expr, env Environment) *ir.Expr {
	picker := env.Category(e.Args[0])
	if picker == nil {
		picker = Expr(e.Args[0], env)
	}
	index, count := picker.Plus(-e.Number), len(e.Args)-1
	for _, x := range index.Values {
		if x < 0 || x >= float64(count) || x > math.Floor(x) {
			bailout.Fail(e.Errorf("%s is %s, but there is no statement for %s[%[2]s]", e.Args[0], fault.Number(x+e.Number), fault.Clip(e.Name)))
		}
	}
	options := make([]*ir.Expr, count)
	for k := range options {
		options[k] = Expr(e.Args[1+k], env)
	}
	return ir.Pick(index, options...)
}

func date(e *graph.Expr) *ir.Expr {
	days, isDate := table.ParseISO(e.Name)
	if !isDate {
		bailout.Fail(e.Errorf("%s is a label, where a number is needed; labels go in comparisons, as in g == %s, and in indexes, "+
			`and a date is written "2025-01-31"`, e, e))
	}
	return ir.Number(days)
}

type invocation struct {
	call *graph.Expr
	env  Environment
}

func (i invocation) Arg(k int) *ir.Expr { return Expr(i.call.Args[k], i.env) }

func (i invocation) Statistic(name string) float64 {
	return i.env.Table().Statistic(name, i.call.Args[0])
}

func (i invocation) WallClock() *ir.Expr {
	return i.Arg(0).Add(i.env.Table().ZoneOffsets(i.call.Args[0]))
}

func (i invocation) Refuse(complaint string) {
	bailout.Fail(i.call.Errorf("%s %s", i.call.Args[0], complaint))
}

// LawEnvironment is one in which laws can be lowered too.
type LawEnvironment interface {
	Environment
	// Elements are those of a variable, each by itself.
	Elements(v *graph.Variable) []*ir.Expr
	// OutOfDomain is told of an argument whose value is a constant, and not within its domain at every position.
	OutOfDomain(bad BadArgument)
}

// BadArgument is a constant that has left its domain.
type BadArgument struct {
	Expr   *graph.Expr
	Value  *ir.Expr
	Domain dist.Domain
	// Complaint is about the first Position at which it has.
	Position  int
	Complaint string
}

// Law is the distribution that l stands for.
func Law(l *graph.Law, env LawEnvironment) dist.Conditional {
	if l.Inners == nil {
		return l.Form.Apply(Arguments(l, env))
	}
	inners := make([]dist.Conditional, len(l.Inners))
	for i, inner := range l.Inners {
		inners[i] = Law(inner, env)
	}
	return l.Form.Wrapper.Wrap(inners, Arguments(l, env))
}

// Arguments are a law's own, with nil for a wrapper's options that were left out.
func Arguments(l *graph.Law, env LawEnvironment) (args []*ir.Expr) {
	for i, e := range l.Args {
		switch {
		case e == nil:
			args = append(args, nil)
		case e.Kind == graph.Elements:
			args = append(args, env.Elements(e.Variable)...)
		default:
			args = append(args, checked(l, i, env))
		}
	}
	return args
}

func checked(l *graph.Law, i int, env LawEnvironment) *ir.Expr {
	value, argument := Expr(l.Args[i], env), l.Argument(i)
	at := slices.IndexFunc(value.Values, func(x float64) bool { return !argument.Domain.Holds(x) })
	if at >= 0 && l.Form != dist.TruncatedForm { // a bound may be infinite
		complaint := "the " + argument.Name + " of " + l.Form.Name + " must be " + argument.Domain.String() +
			", not " + fault.Number(value.Values[at])
		env.OutOfDomain(BadArgument{l.Args[i], value, argument.Domain, at, complaint})
	}
	return value
}
