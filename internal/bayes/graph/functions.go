package graph

import (
	"math"
	"time"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/table"
)

// Function is an operator or a built-in function. Its entry in Functions or Operators is all that the passes know of it.
type Function struct {
	Name  string
	Arity int
	// Lower gives its value. It is nil for one that Chooses, since each environment has its own way to spare the other branch.
	Lower func(Invocation) *ir.Expr

	// OfData means that no argument may depend on a parameter.
	OfData bool
	// Learns names the statistics of its argument that a fit must keep from the fitted data.
	Learns []string
	// IsStatistic means that it reads all the rows, and gives one number.
	IsStatistic bool
	// Compares means that it gives 0 or 1. It has no gradient, so a law may use it only on data.
	Compares bool
	// Chooses means that it is its second argument where its first is not 0, and its third elsewhere.
	Chooses bool
	// FixesLabels means that it stands only as an index, whose labels are those of the fit and no others.
	FixesLabels bool
	// Gives says what it is besides a number, given what its arguments are. Nil means nothing more.
	Gives func(args []Content) Content
}

// Content is what a value is besides a number. A column of dates is both text and a date.
type Content struct{ IsText, IsDate bool }

// Invocation is a call that is being lowered. Its methods may bail out.
type Invocation interface {
	Arg(i int) *ir.Expr
	// Statistic is one that the function Learns.
	Statistic(name string) float64
	// WallClock is the first argument, which must be a date, as days since 1970 in its own zone.
	WallClock() *ir.Expr
	// Refuse says what is wrong with the first argument.
	Refuse(complaint string)
}

// The statistics that a fit can keep.
const (
	Mean = "mean"
	SD   = "sd"
)

// StatisticKey is the text by which a statistic is known, in a stored fit too.
func StatisticKey(name string, of *Expr) string { return name + "(" + of.Text() + ")" }

// Functions are those that are called by name.
var Functions = byName(
	unary("exp", (*ir.Expr).Exp),
	unary("log", (*ir.Expr).Log),
	unary("log10", ir.Log10.Of),
	unary("log1p", ir.Log1p.Of),
	unary("sqrt", ir.Sqrt.Of),
	unary("abs", ir.Abs.Of),
	unary("logit", (*ir.Expr).Logit),
	unary("inv_logit", ir.InvLogit.Of),
	unary("logistic", ir.InvLogit.Of),
	unary("Phi", ir.Phi.Of),
	unary("softplus", ir.Softplus.Of),
	unary("sin", ir.Sin.Of),
	unary("cos", ir.Cos.Of),
	unary("tanh", ir.Tanh.Of),
	binary("pow", (*ir.Expr).Pow),
	binary("min", (*ir.Expr).Min).giving(bothDates),
	binary("max", (*ir.Expr).Max).giving(bothDates),
	&Function{Name: "ifelse", Arity: 3, Chooses: true, Gives: func(args []Content) Content {
		return Content{IsText: args[1].IsText || args[2].IsText, IsDate: args[1].IsDate && args[2].IsDate}
	}},

	statistic(Mean).giving(func(args []Content) bool { return args[0].IsDate }),
	statistic(SD),
	&Function{Name: "center", Arity: 1, OfData: true, Learns: []string{Mean}, Lower: func(call Invocation) *ir.Expr {
		return call.Arg(0).Plus(-call.Statistic(Mean))
	}},
	&Function{Name: "standardize", Arity: 1, OfData: true, Learns: []string{Mean, SD}, Lower: func(call Invocation) *ir.Expr {
		x, sd := call.Arg(0), call.Statistic(SD)
		if sd == 0 {
			call.Refuse("is the same in every row, so cannot be standardized")
		}
		return x.Plus(-call.Statistic(Mean)).Div(ir.Number(sd))
	}},

	fixedLabels("factor", 1),
	fixedLabels(Contrast, 2),

	datePart("year", time.Time.Year),
	datePart("month", func(t time.Time) int { return int(t.Month()) }),
	datePart("weekday", func(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }), // from Monday
	datePart("hour", time.Time.Hour),
)

// Negation is the one operator that takes one argument.
var Negation = unary("negative", (*ir.Expr).Neg)

// Operators are those that stand between two arguments.
var Operators = byName(
	binary("+", (*ir.Expr).Add).giving(func(args []Content) bool { return args[0].IsDate != args[1].IsDate }),
	binary("-", (*ir.Expr).Sub).giving(func(args []Content) bool { return args[0].IsDate && !args[1].IsDate }),
	binary("*", product),
	binary("/", (*ir.Expr).Div),
	binary("^", (*ir.Expr).Pow),
	comparison("==", func(x, y float64) bool { return x == y }),
	comparison("!=", func(x, y float64) bool { return x != y }),
	comparison("<", func(x, y float64) bool { return x < y }),
	comparison("<=", func(x, y float64) bool { return x <= y }),
	comparison(">", func(x, y float64) bool { return x > y }),
	comparison(">=", func(x, y float64) bool { return x >= y }),
)

// Constants are the values of names that neither the model nor the data define.
var Constants = map[string]float64{"pi": math.Pi, "π": math.Pi, "Inf": math.Inf(1), "TRUE": 1, "true": 1, "FALSE": 0, "false": 0}

// Link is a function that may stand on the left of a formula.
type Link struct {
	Name    string
	Inverse func(*ir.Expr) *ir.Expr
}

// Links are all of those.
var Links = map[string]*Link{
	"logit":   {"logit", ir.InvLogit.Of},
	"log":     {"log", ir.Exp.Of},
	"exp":     {"exp", (*ir.Expr).Log},
	"probit":  {"probit", ir.Phi.Of},
	"cloglog": {"cloglog", ir.InvCloglog.Of},
}

// Undo is a variable's value, given that of its formula. A nil link leaves it as it is.
func (l *Link) Undo(value *ir.Expr) *ir.Expr {
	if l == nil {
		return value
	}
	return l.Inverse(value)
}

func byName(list ...*Function) map[string]*Function {
	named := map[string]*Function{}
	for _, f := range list {
		named[f.Name] = f
	}
	return named
}

func unary(name string, f func(*ir.Expr) *ir.Expr) *Function {
	return &Function{Name: name, Arity: 1, Lower: func(call Invocation) *ir.Expr { return f(call.Arg(0)) }}
}

func binary(name string, f func(x, y *ir.Expr) *ir.Expr) *Function {
	return &Function{Name: name, Arity: 2, Lower: func(call Invocation) *ir.Expr { return f(call.Arg(0), call.Arg(1)) }}
}

// giving says when the function's value is a date.
func (f *Function) giving(isDate func(args []Content) bool) *Function {
	f.Gives = func(args []Content) Content { return Content{IsDate: isDate(args)} }
	return f
}

func bothDates(args []Content) bool { return args[0].IsDate && args[1].IsDate }

// product is Mul, except that in data 0 × log 0 is not 0 but a mistake.
func product(x, y *ir.Expr) *ir.Expr {
	if x.IsConstant() && y.IsConstant() {
		return ir.Zip(x, y, func(x, y float64) float64 { return x * y })
	}
	return x.Mul(y)
}

func comparison(name string, holds func(x, y float64) bool) *Function {
	indicator := &ir.Function{Name: name, At: func(args, slopes []float64, _ []bool) float64 {
		clear(slopes)
		if math.IsNaN(args[0]) || math.IsNaN(args[1]) {
			return math.NaN()
		}
		return Indicator(holds(args[0], args[1]))
	}}
	f := binary(name, func(x, y *ir.Expr) *ir.Expr { return indicator.Of(x, y) })
	f.Compares = true
	return f
}

// Indicator is 1 for true, and 0 for false.
func Indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func statistic(name string) *Function {
	lower := func(call Invocation) *ir.Expr { return ir.Number(call.Statistic(name)) }
	return &Function{Name: name, Arity: 1, OfData: true, IsStatistic: true, Learns: []string{name}, Lower: lower}
}

// Contrast is an index that has no element for the label that it names, whose effect is 0.
const Contrast = "contrast"

func fixedLabels(name string, arity int) *Function {
	return &Function{
		Name: name, Arity: arity, FixesLabels: true,
		Gives: func([]Content) Content { return Content{IsText: true} },
		Lower: func(call Invocation) *ir.Expr {
			call.Refuse("is in " + name + "(…), which can stand only as an index")
			return nil
		},
	}
}

func datePart(name string, part func(time.Time) int) *Function {
	const mostDays = 1e7 // 27,000 years
	ofDays := &ir.Unary{Name: name, At: func(days float64) (value, slope float64) {
		if !(math.Abs(days) < mostDays) {
			return math.NaN(), 0
		}
		return float64(part(table.Time(days))), 0
	}}
	return &Function{Name: name, Arity: 1, OfData: true, Lower: func(call Invocation) *ir.Expr { return ofDays.Of(call.WallClock()) }}
}
