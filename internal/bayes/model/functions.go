package model

import (
	"math"

	"bayesd/internal/bayes/ir"
)

// function is an operator or a built-in function.
type function struct {
	name  string
	arity int
	// apply is nil for those that need more than their arguments' values: ifelse, the statistics and the parts of a date.
	apply func(args []*ir.Expr) *ir.Expr
	// onData means that no argument may depend on a parameter.
	onData bool
}

func unary(name string, f func(*ir.Expr) *ir.Expr) *function {
	return &function{name: name, arity: 1, apply: func(args []*ir.Expr) *ir.Expr { return f(args[0]) }}
}

func binary(name string, f func(x, y *ir.Expr) *ir.Expr) *function {
	return &function{name: name, arity: 2, apply: func(args []*ir.Expr) *ir.Expr { return f(args[0], args[1]) }}
}

func comparison(name string, holds func(x, y float64) bool) *function {
	f := binary(name, func(x, y *ir.Expr) *ir.Expr {
		return ir.Zip(x, y, func(x, y float64) float64 {
			if math.IsNaN(x) || math.IsNaN(y) {
				return math.NaN()
			}
			return indicator(holds(x, y))
		})
	})
	f.onData = true
	return f
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// product is Mul, except that in data 0 × log 0 is not 0 but a mistake.
func product(x, y *ir.Expr) *ir.Expr {
	if x.IsConstant() && y.IsConstant() {
		return ir.Zip(x, y, func(x, y float64) float64 { return x * y })
	}
	return x.Mul(y)
}

func byName(list ...*function) map[string]*function {
	named := map[string]*function{}
	for _, f := range list {
		named[f.name] = f
	}
	return named
}

var negation = unary("-", (*ir.Expr).Neg)

var operators = byName(
	binary("+", (*ir.Expr).Add),
	binary("-", (*ir.Expr).Sub),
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

var functions = byName(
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
	&function{name: "ifelse", arity: 3},
	&function{name: "mean", arity: 1, onData: true},
	&function{name: "sd", arity: 1, onData: true},
	&function{name: "center", arity: 1, onData: true},
	&function{name: "standardize", arity: 1, onData: true},
	&function{name: "year", arity: 1, onData: true},
	&function{name: "month", arity: 1, onData: true},
	&function{name: "weekday", arity: 1, onData: true},
	&function{name: "hour", arity: 1, onData: true},
)

// constants are the values of names that neither the model nor the data define.
var constants = map[string]float64{"pi": math.Pi, "π": math.Pi, "Inf": math.Inf(1), "TRUE": 1, "true": 1, "FALSE": 0, "false": 0}

// link is a function that may stand on the left of a formula.
type link struct {
	name    string
	inverse *ir.Unary
}

var links = map[string]*link{
	"logit":   {"logit", ir.InvLogit},
	"log":     {"log", ir.Exp},
	"probit":  {"probit", ir.Phi},
	"cloglog": {"cloglog", ir.InvCloglog},
}

// unlinked is a variable's value, given that of its formula.
func (v *Variable) unlinked(value *ir.Expr) *ir.Expr {
	if v.link == nil {
		return value
	}
	return v.link.inverse.Of(value)
}
